//! The relations of a position: sets of guardians, at least one of which is true.

use std::collections::{HashSet, VecDeque};

use super::Unrated;
use super::guardians::MOST_GUARDIANS;
use super::step::Step;
use crate::Control;
use crate::grid::{Candidate, Candidates, Constraint, Morph, Position};
use crate::patterns::{Sighting, Source};

/// Each split may double the relations, and strange pencil marks allow dozens.
pub(super) const MOST_RELATIONS: usize = 100_000;

/// Where a relation comes from.
pub(super) enum Origin {
    Pattern(Sighting),
    /// The relation that was split, and the path from the guardian that it lost to the one that it kept.
    Split(usize, Vec<Candidate>),
}

pub(super) struct Record {
    pub origin: Origin,
    /// As they were at first.
    pub guardians: Vec<Candidate>,
    /// The number of steps before it.
    pub after: usize,
}

#[derive(Default)]
pub(super) struct Relations {
    /// All that there have been. A relation's number is its place here.
    pub records: Vec<Record>,
    /// Those that hold now, with the guardians that they have left. No two have the same.
    open: Vec<(usize, Vec<Candidate>)>,
    /// Their guardians again, to tell what is new.
    known: HashSet<Vec<Candidate>>,
    /// Whether those that an OR-whip may use have changed since they were last asked for.
    is_changed: bool,
}

impl Relations {
    /// Those that an OR-whip may use, if they have changed.
    pub fn changed(&mut self) -> Option<impl Iterator<Item = (usize, Candidates)>> {
        let small = self.open.iter().filter(|(_, guardians)| guardians.len() <= MOST_GUARDIANS);
        std::mem::take(&mut self.is_changed)
            .then(|| small.map(|(number, guardians)| (*number, guardians.iter().copied().collect())))
    }

    /// Adds a relation for each pattern.
    pub fn record(
        &mut self,
        sightings: Vec<Sighting>,
        position: &Position,
        after: usize,
    ) -> Result<(), Unrated> {
        sightings.into_iter().try_for_each(|sighting| {
            let guardians = position.candidates_among(!sighting.digits, sighting.cells).iter().collect();
            self.add(Record { origin: Origin::Pattern(sighting), guardians, after })
        })
    }

    fn add(&mut self, record: Record) -> Result<(), Unrated> {
        if self.known.insert(record.guardians.clone()) {
            self.is_changed |= record.guardians.len() <= MOST_GUARDIANS;
            self.open.push((self.records.len(), record.guardians.clone()));
            self.records.push(record);
        }
        if self.records.len() > MOST_RELATIONS { Err(Unrated::TooManyRelations) } else { Ok(()) }
    }

    /// An eliminated guardian leaves its relations, and a placed one ends them.
    pub fn update(&mut self, position: &Position) {
        let (candidates, mut has_shrunk) = (position.candidates(), false);
        self.open.retain_mut(|(_, guardians)| {
            let before = guardians.len();
            let is_met = guardians.iter().any(|each| position.value(each.cell) == Some(each.digit));
            guardians.retain(|&guardian| candidates.contains(guardian));
            has_shrunk |= guardians.len() < before;
            self.is_changed |= guardians.len() < before && guardians.len() <= MOST_GUARDIANS;
            !is_met
        });
        if has_shrunk {
            self.known.clear();
            self.open.retain(|(_, guardians)| self.known.insert(guardians.clone()));
        }
    }

    /// The step of a relation that has one guardian left, or of a tridagon that has all of them in one cell.
    pub fn in_one_cell(&self, position: &Position, morph: &Morph) -> Option<Step> {
        let is_tridagon = |number: usize| {
            matches!(self.records[number].origin, Origin::Pattern(Sighting { source: Source::Tridagon, .. }))
        };
        let lone = self.open.iter().filter(|(number, guardians)| {
            guardians.len() == 1
                || (guardians[0].cell == guardians[guardians.len() - 1].cell && is_tridagon(*number))
        });
        let steps = lone.filter_map(|(relation, guardians)| {
            let (cell, guardians) =
                (Constraint::Cell(guardians[0].cell), guardians.iter().copied().collect());
            let eliminations = (cell.candidates() & position.candidates()) - guardians;
            (!eliminations.is_empty()).then_some(Step::Guardians {
                relation: *relation,
                guardians,
                eliminations,
            })
        });
        steps.min_by_key(|step| in_order(&step.eliminations(), morph))
    }

    /// Splits each relation by all paths of at most so many variables, and says whether there was any.
    pub fn split(
        &mut self,
        position: &Position,
        morph: &Morph,
        length: usize,
        after: usize,
        control: &Control,
    ) -> Result<bool, Unrated> {
        let guardians: Candidates = self.open.iter().flat_map(|(_, guardians)| guardians).copied().collect();
        let mut paths: Vec<Vec<Candidate>> = Vec::new();
        for guardian in guardians.iter() {
            let is_wanted = |end| guardians.contains(end) && morph.candidate(guardian) < morph.candidate(end);
            paths.extend(even_paths(position, guardian, length, is_wanted));
        }
        paths.sort_by_key(|path| [path[0], path[path.len() - 1]].map(|end| morph.candidate(end)));
        let mut is_split = false;
        for path in paths.iter().take_while(|_| !control.is_over()) {
            let is_joined = |(_, guardians): &mut (usize, Vec<Candidate>)| {
                guardians.contains(&path[0]) && guardians.contains(&path[path.len() - 1])
            };
            let joined: Vec<_> = self.open.extract_if(.., is_joined).collect();
            for (number, guardians) in &joined {
                self.known.remove(guardians);
                self.is_changed |= guardians.len() <= MOST_GUARDIANS;
                is_split = true;
                for path in [path.clone(), path.iter().rev().copied().collect()] {
                    let guardians =
                        guardians.iter().copied().filter(|&guardian| guardian != path[0]).collect();
                    self.add(Record { origin: Origin::Split(*number, path), guardians, after })?;
                }
            }
        }
        Ok(is_split)
    }
}

/// Candidates as they are after a morph, to choose between steps alike in every morph.
pub(super) fn in_order(candidates: &Candidates, morph: &Morph) -> Vec<Candidate> {
    let mut all: Vec<Candidate> = candidates.iter().map(|candidate| morph.candidate(candidate)).collect();
    all.sort_unstable();
    all
}

/// The other candidate of a variable that has just this one and one more.
pub(super) fn partner(position: &Position, candidate: Candidate, variable: Constraint) -> Option<Candidate> {
    let Candidate { cell, digit } = candidate;
    Some(match variable {
        Constraint::Cell(_) => Candidate { cell, digit: position.digits(cell).without(digit).single()? },
        Constraint::House(house, _) => {
            Candidate { cell: (position.places(digit) & house.cells()).without(cell).single()?, digit }
        }
    })
}

/// A shortest path to each wanted end, if it has an even number of variables of two candidates and at most `length`.
///
/// Truth alternates along a path, so all paths between two candidates are even if one is.
fn even_paths(
    position: &Position,
    start: Candidate,
    length: usize,
    is_wanted: impl Fn(Candidate) -> bool,
) -> Vec<Vec<Candidate>> {
    let (mut found, mut seen) = (Vec::new(), Candidates::from_iter([start]));
    let mut queue = VecDeque::from([vec![start]]);
    while let Some(path) = queue.pop_front().filter(|path| path.len() <= length) {
        let last = path[path.len() - 1];
        for next in
            Constraint::around(last).into_iter().filter_map(|variable| partner(position, last, variable))
        {
            if !seen.contains(next) {
                seen.insert(next);
                let longer = [&path[..], &[next]].concat();
                found.extend((path.len() % 2 == 0 && is_wanted(next)).then(|| longer.clone()));
                queue.push_back(longer);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use crate::verify::path::members;

    /// Adds the ends of all paths of so many more different variables.
    fn ends(position: &Position, last: Candidate, used: &[Constraint], more: usize, found: &mut Candidates) {
        if more == 0 {
            return found.insert(last);
        }
        for variable in Constraint::around(last).into_iter().filter(|variable| !used.contains(variable)) {
            if let [one, other] = members(position, variable)[..] {
                ends(
                    position,
                    if one == last { other } else { one },
                    &[used, &[variable]].concat(),
                    more - 1,
                    found,
                );
            }
        }
    }

    #[test]
    fn the_shortest_even_paths_reach_what_all_even_paths_do() {
        let mut count = 0;
        for unique in testing::unsolved_puzzles(1).take(4) {
            for start in unique.position().candidates().iter() {
                let mut expected = Candidates::from_iter([start]);
                for length in [2, 4, 6] {
                    ends(unique.position(), start, &[], length, &mut expected);
                    let paths = even_paths(unique.position(), start, length, |_| true);
                    assert_eq!(
                        Candidates::from_iter(paths.iter().map(|path| path[path.len() - 1]).chain([start])),
                        expected
                    );
                    count += paths.len();
                }
            }
        }
        assert!(count > 100, "{count}");
    }
}
