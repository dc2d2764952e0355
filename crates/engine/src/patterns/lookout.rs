//! Finding the impossible patterns of a position again and again, as it loses candidates.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::impossible::TWO_CHUTES;
use super::{Context, Defined, Kind, Named, tridagon};
use crate::grid::{Candidates, Cells, Digits};
use crate::solve::{GaveUp, Scope, each_unfillable};

/// A pattern other than the tridagon counts with at most so many guardians.
const MOST_WHEN_SEEN: usize = 8;

/// The patterns that are looked for besides tridagons.
#[derive(Clone, Debug, Default)]
pub struct Sought {
    /// eleven's 630.
    pub listed: bool,
    pub cyclic: bool,
    /// Of these, the impossible ones.
    pub defined: Option<Defined>,
    /// Every minimal one of three digits with at most three cells in a house, of whose cells so many may lack a digit.
    pub all: Option<usize>,
}

impl Sought {
    pub(crate) fn named(&self) -> &[Named] {
        self.defined.as_ref().map_or(&[], Defined::names)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Tridagon,
    Listed,
    Cyclic,
    /// By the place of its name.
    Defined(usize),
    All,
}

/// Cells that some digits cannot fill.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    pub source: Source,
    pub digits: Digits,
    pub cells: Cells,
}

#[derive(Default)]
pub(crate) struct Lookout {
    seen: HashSet<(Digits, Cells)>,
    has_tridagons: bool,
    /// The candidates at the last look for the other patterns.
    before: Option<Candidates>,
}

impl Lookout {
    /// Those that it has not given before. The tridagons come by themselves, before any other is looked for.
    pub fn new_ones(&mut self, sought: &Sought, context: &Context<'_>) -> Result<Vec<Sighting>, GaveUp> {
        let (position, mut found, mut budget) = (context.position(), Vec::new(), context.budget());
        let mut see = |source, digits, cells| {
            found.extend(self.seen.insert((digits, cells)).then_some(Sighting { source, digits, cells }));
            ControlFlow::Continue(MOST_WHEN_SEEN)
        };
        // No tridagon arises later, for it may have any number of guardians.
        let tridagons = if std::mem::replace(&mut self.has_tridagons, true) {
            Vec::new()
        } else {
            tridagon::all(position)
        };
        tridagons.iter().for_each(|each| _ = see(Source::Tridagon, each.digits, each.cells));
        let candidates = position.candidates();
        if !tridagons.is_empty() || self.before == Some(candidates) {
            return Ok(found);
        }
        let lost = self.before.replace(candidates).map(|before| before - candidates);
        // A pattern is new only if one of its cells has lost a guardian.
        let changed = |digits: Digits| {
            lost.map_or(Cells::ALL, |lost| (!digits).iter().map(|digit| lost[digit]).collect())
        };
        let mut search =
            |source,
             scope: Scope<'_>,
             see: &mut dyn FnMut(Source, Digits, Cells) -> ControlFlow<(), usize>| {
                for digits in Digits::of_size(3)
                    .filter(|&digits| changed(digits).meets(position.holding(digits, scope.missing)))
                {
                    let _ = each_unfillable(
                        position,
                        digits,
                        Scope { meeting: changed(digits), ..scope },
                        MOST_WHEN_SEEN,
                        &mut budget,
                        &mut |cells, _| see(source, digits, cells),
                    )?;
                }
                Ok(())
            };
        if sought.listed {
            search(Source::Listed, TWO_CHUTES, &mut see)?;
        }
        for digits in Digits::of_size(3).filter(|_| sought.cyclic) {
            let _ = tridagon::cyclic(position, digits, |cells| {
                if position.candidates_among(!digits, cells).len() <= MOST_WHEN_SEEN {
                    let _ = see(Source::Cyclic, digits, cells);
                }
                ControlFlow::Continue(())
            });
        }
        for (place, named) in sought.named().iter().enumerate() {
            for definition in named.of_kind(Kind::Impossible) {
                let found = &mut |digits, cells, _| see(Source::Defined(place), digits, cells);
                let _ = definition.each_impossible(context, MOST_WHEN_SEEN, found)?;
            }
        }
        if let Some(missing) = sought.all {
            search(Source::All, Scope { missing, ..Scope::ANYWHERE }, &mut see)?;
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Outline, Position};
    use crate::patterns::{IMPOSSIBLE_PATTERNS, Written, listed};
    use crate::solve::unique;

    /// All that a lookout gives in a position.
    fn all(lookout: &mut Lookout, sought: &Sought, context: &Context<'_>) -> HashSet<(Digits, Cells)> {
        let twice = [(); 2].map(|()| lookout.new_ones(sought, context).unwrap());
        twice.iter().flatten().map(|each| (each.digits, each.cells)).collect()
    }

    #[test]
    fn looking_again_finds_what_a_fresh_look_does_and_a_file_what_the_search_does() {
        let unique =
            unique(&include_str!("../../../../examples/tridagons.txt")[..81].parse().unwrap()).unwrap();
        let written = IMPOSSIBLE_PATTERNS.iter().map(|listed| Written {
            max_missing: Some(1),
            ..Written::new(&listed.name, Kind::Impossible, 3, Outline::of_cells(listed.cells))
        });
        let of_file = Sought {
            defined: Some(Defined::of_written(&written.collect::<Vec<_>>()).unwrap()),
            ..Sought::default()
        };
        // Without some clues there are more guardians to lose.
        let mut fewer = *unique.puzzle();
        fewer.clues().iter().step_by(9).for_each(|cell| fewer.set(cell, None));
        let (every, mut position) = (Sought { all: Some(1), ..Sought::default() }, Position::new(&fewer));
        let (mut lookout, mut seen, mut random) =
            (Lookout::default(), HashSet::new(), fastrand::Rng::with_seed(1));
        let (mut later, mut lacking) = (0, 0);
        for look in 0..4 {
            let context = Context::with(None, &position, *unique.solution());
            let (new, mut fresh) =
                (all(&mut lookout, &every, &context), all(&mut Lookout::default(), &every, &context));
            assert_eq!(new, &fresh - &seen);
            later += usize::from(look > 0) * new.len();
            seen.extend(new);
            fresh.retain(|&(_, cells)| listed(cells).is_some());
            assert_eq!(fresh, all(&mut Lookout::default(), &of_file, &context));
            lacking += fresh
                .iter()
                .filter(|&&(digits, cells)| !cells.is_subset(position.holding_all(digits)))
                .count();
            let false_ones = position.candidates() - unique.solution().givens().collect();
            position.eliminate(&random.choose_multiple(false_ones.iter(), 10).into_iter().collect());
        }
        assert!(later > 0 && lacking > 0, "{later} {lacking}");
    }
}
