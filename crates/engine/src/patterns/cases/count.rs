//! Finds truths and links. Floating point only suggests the links: the cover is counted in integers.

use super::simplex::lightest_cover;
use super::tree::Count;
use crate::grid::{Candidate, Candidates, Constraint};

impl Count {
    /// A count that removes the `goals`. If there are none, it has fewer links than truths.
    pub fn find(truths: &[Constraint], live: &Candidates, goals: &Candidates) -> Option<Self> {
        let most = truths.len().checked_sub(usize::from(goals.is_empty()))?;
        let held = truths.iter().map(|truth| truth.candidates()).collect::<Candidates>() & *live;
        let candidates: Vec<Candidate> = (held | *goals).iter().collect();
        let mut needs: Vec<usize> = candidates
            .iter()
            .map(|&each| times_in(truths, each) + usize::from(goals.contains(each)))
            .collect();
        let (sets, members) = links_of(&candidates);
        let (mut truths, mut links) = (truths.to_vec(), Vec::new());
        while needs.iter().any(|&need| need > 0) {
            let taken = lightest_cover(&members, &needs, most.checked_sub(links.len())?)?;
            let mut whole: Vec<usize> = (0..sets.len()).filter(|&link| taken[link] >= 1.0).collect();
            if whole.is_empty() {
                whole.extend((0..sets.len()).max_by(|&one, &other| taken[one].total_cmp(&taken[other])));
            }
            for link in whole {
                members[link].iter().for_each(|&each| needs[each] = needs[each].saturating_sub(1));
                links.push(sets[link]);
            }
        }
        // A truth that is its own link adds nothing.
        truths
            .retain(|truth| links.iter().position(|link| link == truth).map(|at| links.remove(at)).is_none());
        links.sort_unstable();
        (links.len() + usize::from(goals.is_empty()) <= truths.len()).then_some(Self { truths, links })
    }

    /// The same with as few truths as dropping them one by one leaves.
    pub fn least(mut self, live: &Candidates, goals: &Candidates) -> Self {
        let goals = if self.is_short() { Candidates::default() } else { *goals & *live };
        for spare in self.truths.clone().into_iter().rev() {
            let fewer: Vec<_> = self.truths.iter().copied().filter(|&truth| truth != spare).collect();
            self = Self::find(&fewer, live, &goals).unwrap_or(self);
        }
        self
    }

    pub fn is_short(&self) -> bool {
        self.links.len() < self.truths.len()
    }

    /// Whether it closes a case that has these candidates.
    pub fn holds(&self, live: &Candidates, goals: &Candidates) -> bool {
        let goals = if self.is_short() { Candidates::default() } else { *goals };
        let held: Candidates = self.truths.iter().map(|truth| truth.candidates()).collect();
        ((held | goals) & *live).iter().all(|each| {
            times_in(&self.links, each) >= times_in(&self.truths, each) + usize::from(goals.contains(each))
        })
    }
}

fn times_in(sets: &[Constraint], Candidate { cell, digit }: Candidate) -> usize {
    let has = |set: &&Constraint| match **set {
        Constraint::House(house, own) => own == digit && house.cells().contains(cell),
        Constraint::Cell(own) => own == cell,
    };
    sets.iter().filter(has).count()
}

/// The links worth taking, and the places of their members among the candidates.
fn links_of(candidates: &[Candidate]) -> (Vec<Constraint>, Vec<Vec<usize>>) {
    let all: Candidates = candidates.iter().copied().collect();
    let mut memberships = Vec::new();
    for (index, &candidate) in candidates.iter().enumerate() {
        let Candidate { cell, digit } = candidate;
        let shared = cell.houses().into_iter().filter(|house| (all[digit] & house.cells()).len() > 1);
        let before = memberships.len();
        memberships.extend(shared.map(|house| (Constraint::House(house, digit), index)));
        if memberships.len() == before || all.digits_in(cell).len() > 1 {
            memberships.push((Constraint::Cell(cell), index));
        }
    }
    memberships.sort_unstable();
    let links = memberships.chunk_by(|one, other| one.0 == other.0);
    links.map(|link| (link[0].0, link.iter().map(|&(_, index)| index).collect())).unzip()
}
