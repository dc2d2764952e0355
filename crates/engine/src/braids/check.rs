//! A plain check of a path, step by step against the definitions. It shares nothing with the search.

use std::collections::HashMap;

use super::{Chain, Path, Right, Scale, Step, Variable};
use crate::grid::{Candidate, Candidates, Cell, Cells, Constraint, Digits, House, Position};
use crate::patterns::listed;
use crate::techniques::{Locked, LockedKind};

pub(super) fn linked(one: Candidate, other: Candidate) -> bool {
    one != other && (one.cell == other.cell || (one.digit == other.digit && one.cell.sees(other.cell)))
}

/// Whether a candidate is linked to a right object: to its candidate, or to all of its group.
pub(super) fn kills(object: &[Candidate], candidate: Candidate) -> bool {
    object.iter().all(|&own| linked(own, candidate))
}

pub(super) fn is_group(candidates: &[Candidate]) -> bool {
    let cells: Cells = candidates.iter().map(|candidate| candidate.cell).collect();
    let houses = House::all().filter(|house| cells.is_subset(house.cells()));
    candidates.len() > 1
        && candidates.iter().all(|each| each.digit == candidates[0].digit)
        && houses.count() == 2
}

pub(super) fn members(position: &Position, variable: Constraint) -> Vec<Candidate> {
    (variable.candidates() & position.candidates()).iter().collect()
}

fn can_fill(cells: Cells, digits: Digits, taken: &[Candidate]) -> bool {
    let free = |cell: Cell| {
        digits
            .iter()
            .map(move |digit| Candidate { cell, digit })
            .filter(|&own| !taken.iter().any(|&other| linked(own, other)))
    };
    let Some(cell) = cells.iter().min_by_key(|&cell| free(cell).count()) else { return true };
    free(cell).any(|candidate| can_fill(cells.without(cell), digits, &[taken, &[candidate]].concat()))
}

struct Replay {
    position: Position,
    relations: HashMap<usize, Candidates>,
}

/// Panics unless every step is sound and is one of the scale's, and the path attains its rating.
pub(super) fn check(start: &Position, scale: &Scale, path: &Path) {
    let mut replay = Replay { position: start.clone(), relations: HashMap::new() };
    for step in &path.steps {
        match (step, scale) {
            (Step::Single(single), _) => {
                assert_eq!(members(&replay.position, single.variable), [single.candidate]);
                replay.position.place(single.candidate);
            }
            (Step::Chain(chain), _) => {
                let is_level = matches!(scale, Scale::Level { .. });
                assert_eq!(chain.rules.whip, !matches!(scale, Scale::B | Scale::GB), "{chain:?}");
                assert!(
                    (scale.has_groups() || !chain.rules.groups) && (is_level || !chain.rules.relation),
                    "{chain:?}"
                );
                replay.chain(chain);
            }
            (Step::Locked(locked), Scale::Level { .. }) => replay.locked(locked),
            (
                &Step::Pattern { relation, ref name, digits, cells, missing, guardians },
                Scale::Level { sought, .. },
            ) => {
                assert!(cells.is_subset(replay.position.open()) && !can_fill(cells, digits, &[]), "{step:?}");
                assert_eq!(guardians, replay.position.candidates_among(!digits, cells));
                assert_eq!(missing, Candidates::product(digits, cells) - replay.position.candidates());
                let own = listed(cells).filter(|_| missing.is_empty()).map(|listed| listed.name.as_str());
                let is_tridagon = name == "tridagon" && own == Some("EL12c38");
                let is_sought = (sought.listed && own == Some(name))
                    || (sought.cyclic && name == "cyclic tridagon")
                    || sought.named().iter().any(|named| named.name == *name)
                    || sought.all.is_some_and(|most| missing.len() <= most);
                assert!(is_tridagon || (is_sought && guardians.len() <= 8), "{step:?}");
                assert!(replay.relations.insert(relation, guardians).is_none());
            }
            (Step::Split { relation, of, candidates, variables, guardians }, _) => {
                assert!(
                    variables.len().is_multiple_of(2) && candidates.len() == variables.len() + 1,
                    "{step:?}"
                );
                for (at, &variable) in variables.iter().enumerate() {
                    let mut pair = [candidates[at], candidates[at + 1]];
                    pair.sort();
                    assert!(
                        members(&replay.position, variable) == pair && !variables[..at].contains(&variable)
                    );
                }
                let (whole, dropped, kept) =
                    (replay.guardians(*of), candidates[0], candidates[variables.len()]);
                assert!(dropped != kept && whole.contains(&dropped) && whole.contains(&kept), "{step:?}");
                assert!(guardians.iter().eq(whole.into_iter().filter(|&guardian| guardian != dropped)));
                assert!(replay.relations.insert(*relation, *guardians).is_none());
            }
            (Step::Guardians { relation, guardians, eliminations }, _) => {
                let left = replay.guardians(*relation);
                assert!(guardians.iter().eq(left.iter().copied()) && guardians.cells().len() == 1);
                assert!(eliminations.iter().all(|candidate| kills(&left, candidate)), "{step:?}");
            }
            _ => panic!("{step:?} is not a step of {scale:?}"),
        }
        assert!((step.eliminations() - replay.position.candidates()).is_empty());
        replay.position.eliminate(&step.eliminations());
    }
    assert_eq!(replay.position, path.end);
    let highest = path.steps.iter().map(Step::length).max().unwrap_or(0);
    assert_eq!(path.rating, Ok(path.end.open().is_empty().then_some(highest)), "{start}");
}

impl Replay {
    /// Those that are left of a relation, none of which may have been placed.
    fn guardians(&self, relation: usize) -> Vec<Candidate> {
        let all = self.relations[&relation];
        assert!(all.iter().all(|guardian| self.position.value(guardian.cell) != Some(guardian.digit)));
        (all & self.position.candidates()).iter().collect()
    }

    fn chain(&self, chain @ Chain { rules, length, target, links, empty, left }: &Chain) {
        let rights = links.iter().map(|link| match &link.right {
            Right::Candidate(candidate) => (link.variable, link.left, vec![*candidate]),
            Right::Group(group) if is_group(group) => (link.variable, link.left, group.clone()),
            Right::Group(_) => panic!("{link:?} has no group"),
        });
        let (mut objects, mut variables, mut lefts) = (vec![vec![*target]], Vec::new(), Vec::new());
        let (mut counted, mut relations) = (0, 0);
        for (variable, left, right) in rights.chain([(*empty, *left, Vec::new())]) {
            let own = match variable {
                Variable::Plain(variable) => members(&self.position, variable),
                Variable::Relation(number) => self.guardians(number),
            };
            let is_alive = |objects: &[Vec<Candidate>], candidate| {
                !objects.iter().any(|object| kills(object, candidate))
            };
            let alive: Vec<Candidate> =
                own.iter().copied().filter(|&each| is_alive(&objects, each)).collect();
            assert!(!own.is_empty() && alive == right, "{variable} in {chain:?}");
            assert!(right.len() < 2 || (rules.groups && !objects.contains(&right)), "{chain:?}");
            assert!(!objects.iter().any(|object| object.len() == 1 && own.contains(&object[0])), "{chain:?}");
            // Only a variable that gave a group may come again, and not at once.
            let mut earlier = (1..).zip(&variables).filter(|(_, other)| **other == variable);
            assert!(
                earlier.all(|(at, _)| objects[at].len() > 1 && at < variables.len() && right.len() < 2),
                "{chain:?}"
            );
            let before = &objects[objects.len() - 1];
            if let Variable::Relation(_) = variable {
                assert!(
                    own.len() <= 5 && right.len() < 2 && own.iter().any(|&each| kills(before, each)),
                    "{chain:?}"
                );
                let needs_target = right.is_empty()
                    && objects.len() > 1
                    && own.iter().any(|&each| is_alive(&objects[1..], each));
                (counted, relations) = (counted + usize::from(needs_target), relations + 1);
            } else if rules.whip {
                let left = left.expect("a whip has left candidates");
                assert!(own.contains(&left) && kills(before, left) && !lefts.contains(&left), "{chain:?}");
                lefts.push(left);
            }
            counted += 1;
            variables.push(variable);
            objects.push(right);
        }
        assert_eq!((counted, relations), (*length, usize::from(rules.relation)), "{chain:?}");
    }

    /// The base has as many true candidates as the cover has room for, unless a fin is true.
    fn locked(&self, locked @ Locked { kind, base, cover, fins, eliminations }: &Locked) {
        let all = |variables: &[Constraint]| {
            variables.iter().flat_map(|&each| members(&self.position, each)).collect::<Vec<_>>()
        };
        let (in_base, in_cover) = (Candidates::from_iter(all(base)), Candidates::from_iter(all(cover)));
        assert!(
            base.len() == cover.len() && base.len() <= 4 && all(base).len() == in_base.len(),
            "{locked:?}"
        );
        assert!(base.iter().all(|&variable| !members(&self.position, variable).is_empty()), "{locked:?}");
        assert_eq!((in_base - in_cover, fins.is_empty()), (*fins, *kind != LockedKind::FinnedFish));
        let in_a_line = base.iter().any(|line| (*fins - line.candidates()).is_empty());
        assert!(
            in_a_line && (0..9).any(|block| fins.cells().is_subset(House::block(block).cells())),
            "{locked:?}"
        );
        let is_false = |each| (in_cover - in_base).contains(each) && fins.iter().all(|fin| linked(fin, each));
        assert!(eliminations.iter().all(is_false), "{locked:?}");
    }
}
