//! Takes out of a tree the truths and the singles that it does not need.

use super::tree::{End, Group, Split, Tree};
use super::truths::{Truths, pairs_in};
use crate::grid::Candidates;

impl Tree {
    pub fn prune(&mut self, truths: &Truths, start: &Candidates, goals: &Candidates) {
        let live = self.singles.iter().fold(*start, |live, single| single.left.narrowed(live));
        match &mut self.end {
            End::Count(count) => *count = count.clone().least(&live, goals),
            End::Cases(_, cases) => {
                cases.iter_mut().for_each(|(group, tree)| tree.prune(truths, &group.narrowed(live), goals));
            }
            End::Empty(_) | End::Gone | End::Rectangle(_) => {}
        }
        for index in (0..self.singles.len()).rev() {
            let spare = self.singles.remove(index);
            if !self.holds(truths, *start, goals) {
                self.singles.insert(index, spare);
            }
        }
    }

    fn holds(&self, truths: &Truths, mut live: Candidates, goals: &Candidates) -> bool {
        for single in &self.singles {
            if !Group::of(single.truth, &live).is_within(single.left) {
                return false;
            }
            single.left.narrow(&mut live);
        }
        match &self.end {
            End::Empty(truth) => Group::of(*truth, &live).size() == 0,
            End::Gone => (*goals & live).is_empty(),
            End::Count(count) => count.holds(&live, goals),
            End::Rectangle(cells) => truths.fill(*cells, &live),
            End::Cases(split, cases) => {
                let groups = || cases.iter().map(|&(group, _)| group);
                let is_complete = match *split {
                    Split::Truth(truth) => {
                        ((truth.candidates() & live) - groups().map(Group::candidates).collect()).is_empty()
                    }
                    Split::Pair(cells) => groups().eq(pairs_in(cells, &live)),
                };
                is_complete
                    && cases.iter().all(|(group, tree)| tree.holds(truths, group.narrowed(live), goals))
            }
        }
    }
}
