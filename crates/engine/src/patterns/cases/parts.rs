//! Shares out what is to be proved among trees. Each may use what those before it have removed.

use super::search::Search;
use super::tree::{Count, Group, Tree};
use super::truths::Truths;
use crate::grid::{Candidates, Cells, Digits, Position};

/// Nobody would follow a proof of more cases.
pub(super) const MOST_CASES: usize = 100;

/// So many cases are looked at to shorten a tree.
const SHORTENING: usize = 200;

/// Once so many cases have been looked at, no more candidates are tried one by one.
const MOST_WORK: usize = 5_000;

pub(super) enum Claim {
    /// Every case is impossible or removes these.
    Removed(Candidates),
    /// Every case of this is impossible.
    Refuted(Group),
}

impl Claim {
    /// The candidates that its tree starts with, and those that it has to remove.
    fn task(&self, live: &Candidates) -> (Candidates, Candidates) {
        match self {
            Self::Removed(goals) => (*live, *goals),
            Self::Refuted(group) => (group.narrowed(*live), Candidates::default()),
        }
    }

    fn removed(&self) -> Candidates {
        match self {
            Self::Removed(goals) => *goals,
            Self::Refuted(group) if group.cells.len() == 1 => group.candidates(),
            Self::Refuted(_) => Candidates::default(),
        }
    }
}

pub(super) struct Part {
    pub claim: Claim,
    pub tree: Tree,
}

#[derive(Default)]
pub struct Proof {
    pub(super) parts: Vec<Part>,
    /// What no tree was found for.
    pub(super) unproven: Vec<Group>,
}

impl Proof {
    /// That the truths remove these candidates.
    pub fn of_removals(truths: &Truths, position: &Position, goals: &Candidates) -> Self {
        let (mut prover, mut live) = (Prover { truths, spent: 0 }, places(position));
        let goals = *goals & live;
        let mut proof = prover.one_by_one(live, goals);
        // One tree may do for all that a first count leaves, or for all.
        let has_count = proof.parts.first().is_some_and(|part| matches!(part.claim, Claim::Removed(_)));
        for kept in (0..=usize::from(has_count)).rev() {
            let (first, rest) = proof.parts.split_at(kept);
            let removed: Candidates = first.iter().map(|part| part.claim.removed()).collect();
            let most = match proof.unproven.is_empty() {
                true if rest.len() < 2 => continue,
                true => cases(rest),
                false => MOST_CASES - cases(first),
            };
            if let Some(part) =
                prover.part(&(live - removed), Claim::Removed(goals - removed), most, SHORTENING)
            {
                proof.parts.splice(kept.., [part]);
                proof.unproven.clear();
            }
        }
        for part in &mut proof.parts {
            part.prune(truths, &live);
            live = live - part.claim.removed();
        }
        proof
    }

    /// Adds that the two digits of the truths cannot fill these two cells.
    pub fn add_pair(&mut self, truths: &Truths, position: &Position, cells: Cells) {
        let (live, pair) = (places(position), Group { digits: truths.digits, cells });
        let mut prover = Prover { truths, spent: 0 };
        match prover.part(&live, Claim::Refuted(pair), MOST_CASES - self.cases(), SHORTENING) {
            Some(mut part) => {
                part.prune(truths, &live);
                self.parts.push(part);
            }
            None => self.unproven.push(pair),
        }
    }

    pub(super) fn cases(&self) -> usize {
        cases(&self.parts)
    }
}

impl Part {
    fn prune(&mut self, truths: &Truths, live: &Candidates) {
        let (start, goals) = self.claim.task(live);
        self.tree.prune(truths, &start, &goals);
    }
}

struct Prover<'a> {
    truths: &'a Truths,
    /// How many cases have been looked at.
    spent: usize,
}

impl Prover<'_> {
    fn part(&mut self, live: &Candidates, claim: Claim, most: usize, shortening: usize) -> Option<Part> {
        let (start, goals) = claim.task(live);
        let mut search = Search::new(self.truths, goals);
        let tree = search.tree(&start, most, shortening);
        self.spent += search.spent();
        Some(Part { claim, tree: tree? })
    }

    /// The easiest first, for it may help with the others.
    fn one_by_one(&mut self, mut live: Candidates, goals: Candidates) -> Proof {
        let mut parts = Vec::new();
        loop {
            let (left, most) = (goals & live, MOST_CASES - cases(&parts));
            let groups = groups(self.truths.digits, &left);
            let counted = Some(self.counted(live, &left)).filter(|counted| !counted.is_empty());
            let part = counted.and_then(|counted| self.part(&live, Claim::Removed(counted), most.min(1), 0));
            let Some(part) = part.or_else(|| self.easiest(&live, &groups, most)) else {
                return Proof { parts, unproven: groups };
            };
            live = live - part.claim.removed();
            parts.push(part);
        }
    }

    /// Those of the goals that singles and one count remove.
    fn counted(&mut self, mut live: Candidates, goals: &Candidates) -> Candidates {
        self.truths.follow(&mut live, drop);
        let open: Vec<_> = self.truths.open(&live).collect();
        let mut removed = Candidates::default();
        for group in groups(self.truths.digits, &(*goals & live)) {
            self.spent += 1;
            if Count::find(&open, &live, &(removed | group.candidates())).is_some() {
                removed |= group.candidates();
            }
        }
        removed | (*goals - live)
    }

    fn easiest(&mut self, live: &Candidates, groups: &[Group], most: usize) -> Option<Part> {
        // Small trees are looked for first, so that little is spent on a candidate that has none.
        for limit in [1, 4, 16, MOST_CASES] {
            for &group in groups {
                if self.spent > MOST_WORK {
                    return None;
                }
                if let Some(part) = self.part(live, Claim::Refuted(group), limit.min(most), 0) {
                    return self.part(live, part.claim, part.tree.cases(), SHORTENING / groups.len());
                }
            }
        }
        None
    }
}

/// With the placed digits, so that a truth that is met has its one candidate.
fn places(position: &Position) -> Candidates {
    Candidates::from_fn(|digit| position.places(digit))
}

fn cases(parts: &[Part]) -> usize {
    parts.iter().map(|part| part.tree.cases()).sum()
}

/// What is supposed in turn. To the truths, all the other digits of a cell are alike.
fn groups(digits: Digits, goals: &Candidates) -> Vec<Group> {
    let of_cell = |cell| {
        let held = goals.digits_in(cell);
        let each = (held & digits).iter().map(Digits::of).chain([held - digits]);
        each.filter(|digits| !digits.is_empty()).map(move |digits| Group { digits, cells: Cells::of(cell) })
    };
    goals.cells().iter().flat_map(of_cell).collect()
}
