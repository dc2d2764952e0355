//! Patterns that users define in files, and the search for them.

mod definition;
mod file;
mod review;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::ControlFlow;
use std::sync::Arc;

pub use definition::{Definition, Kind, Written};
pub use file::{parse_file, write_file};
pub use review::{Review, review};

use super::context::Context;
use super::guardians::report_in_order;
use super::sink::Sink;
use super::{Evidence, Frame, NamedFrame};
use crate::grid::{Candidate, Candidates, Cells, Digits, Outline};
use crate::solve::{Budget, Frames, GaveUp};

type Flow = Result<ControlFlow<()>, GaveUp>;

/// The most occurrences of impossible patterns that are held in memory to be put in order.
const MOST_OCCURRENCES: usize = 1_000_000;

/// The patterns of one name, which share their columns.
#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub definitions: Vec<Definition>,
}

/// Patterns by name, in the order in which the names first came. A clone is cheap.
#[derive(Clone, Debug, Default)]
pub struct Defined(Arc<[Named]>);

impl Defined {
    pub fn new(definitions: Vec<Definition>) -> Self {
        let (mut all, mut places) = (Vec::new(), HashMap::new());
        for definition in definitions {
            let place = *places.entry(definition.written.name.clone()).or_insert_with_key(|name| {
                all.push(Named { name: name.clone(), definitions: Vec::new() });
                all.len() - 1
            });
            all[place].definitions.push(definition);
        }
        Self(all.into())
    }

    /// From a table's metadata.
    pub fn of_written(written: &[Written]) -> Result<Self, String> {
        let mut budget = Budget::default();
        let define = |each: &Written| {
            Definition::new(each.clone(), &mut budget)
                .map_err(|(_, cause)| format!("pattern {:?}: {cause}", each.name))
        };
        written.iter().map(define).collect::<Result<_, _>>().map(Self::new)
    }

    pub fn names(&self) -> &[Named] {
        &self.0
    }

    /// All that decides where the impossible ones occur. It is empty if there are none.
    pub fn impossible_essence(&self) -> String {
        let all = self.0.iter().flat_map(|named| named.of_kind(Kind::Impossible));
        Vec::from_iter(all.map(Definition::essence).collect::<BTreeSet<_>>()).join("\n")
    }

    pub fn written(&self) -> impl Iterator<Item = &Written> {
        self.0.iter().flat_map(|named| &named.definitions).map(|definition| &definition.written)
    }

    pub fn filter(&self, keep: impl Fn(&Named) -> bool) -> Self {
        Self(self.0.iter().filter(|named| keep(named)).cloned().collect())
    }

    /// These, and then those of `other` that have other names.
    pub fn or(&self, other: &Self) -> Self {
        let taken: HashSet<&str> = self.0.iter().map(|named| named.name.as_str()).collect();
        let more = other.0.iter().filter(|named| !taken.contains(named.name.as_str()));
        Self(self.0.iter().chain(more).cloned().collect())
    }

    /// The frames name by name, then the impossible patterns with the fewest guardians first.
    pub(super) fn detect(&self, context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
        self.0.iter().try_for_each(|named| sink.attempt(|sink| named.report_frames(context, sink)))?;
        let search = |most| {
            let mut found = Vec::new();
            for (index, named) in self.0.iter().enumerate() {
                for definition in named.of_kind(Kind::Impossible) {
                    let flow = definition.each_impossible(context, most, &mut |digits, cells, _| {
                        found.push((index, digits, cells));
                        if found.len() > MOST_OCCURRENCES {
                            ControlFlow::Break(())
                        } else {
                            ControlFlow::Continue(most)
                        }
                    })?;
                    if flow.is_break() {
                        return Err(GaveUp::Work);
                    }
                }
            }
            Ok(found)
        };
        sink.attempt(|sink| {
            report_in_order(context.position(), sink, search, |(index, digits, cells), scenarios| {
                let (evidence, removed) = scenarios.study(Some(&self.0[index].name), digits, cells);
                (Evidence::FileImpossible(evidence), removed)
            })
        })
    }
}

impl PartialEq for Defined {
    fn eq(&self, other: &Self) -> bool {
        self.written().eq(other.written())
    }
}

impl Eq for Defined {}

impl Named {
    /// The column that says whether a puzzle has it.
    pub fn flag(&self) -> String {
        format!("has_{}", self.name)
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Definition> {
        self.definitions.iter().filter(move |definition| definition.written.kind == kind)
    }

    fn report_frames(&self, context: &Context<'_>, sink: &mut Sink<'_>) -> Flow {
        let mut seen = HashSet::new();
        for definition in self.of_kind(Kind::Frame) {
            let flow = definition.each_frame(context, &mut |frames, outline, tight_for, budget| {
                if !seen.insert((frames.digits, outline)) {
                    return Ok(ControlFlow::Continue(()));
                }
                let frame = NamedFrame {
                    name: self.name.clone(),
                    frame: Frame::new(frames.digits, outline, tight_for),
                };
                Ok(sink.put(
                    Evidence::FileFrame(frame),
                    frames.removed(outline, &Candidates::default(), budget)?,
                ))
            })?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Definition {
    /// Hands on each placement of a frame that is tight for a candidate of its digits' own potential.
    pub fn each_frame(
        &self,
        context: &Context<'_>,
        found: &mut dyn FnMut(&Frames, Outline, Candidate, &mut Budget) -> Flow,
    ) -> Flow {
        let mut budget = context.budget();
        for frames in context.frames(self.written.digits)?.iter_mut() {
            let flow =
                self.placements.each(frames.whole(), &mut budget, &mut |outline, budget| match frames
                    .tight_for(outline, budget)?
                {
                    Some(candidate) => found(frames, outline, candidate, budget),
                    None => Ok(ControlFlow::Continue(())),
                })?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    pub fn has_frame(&self, context: &Context<'_>) -> Result<bool, GaveUp> {
        Ok(self.each_frame(context, &mut |_, _, _, _| Ok(ControlFlow::Break(())))?.is_break())
    }

    /// Hands on each occurrence of an impossible pattern that has at most `most` guardians, with their
    /// number. `found` says how many the next may have.
    pub fn each_impossible(
        &self,
        context: &Context<'_>,
        most: usize,
        found: &mut dyn FnMut(Digits, Cells, usize) -> ControlFlow<(), usize>,
    ) -> Flow {
        let (position, size, mut budget) = (context.position(), self.written.digits, context.budget());
        let allowed = self.written.max_guardians.unwrap_or(usize::MAX);
        let mut most = most.min(allowed);
        let missing = self.written.max_missing.unwrap_or(0);
        for &(digits, core) in context.unfillable(size, missing)? {
            let (whole, guardians) =
                (position.holding_all(digits), |cell| (position.digits(cell) - digits).len());
            let cells = if self.is_core { core } else { position.holding(digits, missing) };
            let mut counts: Vec<usize> = (cells - whole).iter().map(guardians).collect();
            counts.sort_unstable();
            counts.truncate(missing);
            counts.extend((cells & whole).iter().map(guardians));
            counts.sort_unstable();
            if counts.get(..self.outline.cells.len()).is_none_or(|fewest| fewest.iter().sum::<usize>() > most)
            {
                continue;
            }
            let within = Outline::of_cells(cells.filter(|cell| guardians(cell) <= most));
            let flow = self.placements.each(within, &mut budget, &mut |Outline { cells, .. }, _| {
                let count = cells.iter().map(guardians).sum();
                let next = if count <= most && (cells - whole).len() <= missing {
                    found(digits, cells, count)
                } else {
                    ControlFlow::Continue(most)
                };
                Ok(next.map_continue(|next| most = next.min(allowed)))
            })?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    pub fn fewest_guardians(&self, context: &Context<'_>) -> Result<Option<usize>, GaveUp> {
        let mut fewest = None;
        let _ = self.each_impossible(context, usize::MAX, &mut |_, _, guardians| {
            fewest = Some(guardians);
            // The position has a solution, so there is a guardian.
            ControlFlow::Continue(guardians - 1)
        })?;
        Ok(fewest)
    }
}
