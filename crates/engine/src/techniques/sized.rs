//! All the subsets, fish and finned fish of one size, which Berthier's levels take as one kind of step.

use serde::{Deserialize, Serialize};

use super::marked::{MarkedPosition, Marks, bits, constraint, house_set, size};
use super::sets::Lock;
use super::{Flow, fish, subsets};
use crate::grid::{Candidates, Cells, Constraint, Digit, Digits, House, HouseKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LockedKind {
    NakedSubset,
    HiddenSubset,
    Fish,
    FinnedFish,
}

/// Some variables, the base, whose candidates lie within as many others, the cover, or are fins.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Locked {
    #[serde(rename = "technique")]
    pub kind: LockedKind,
    pub base: Vec<Constraint>,
    pub cover: Vec<Constraint>,
    #[serde(default, skip_serializing_if = "Candidates::is_empty")]
    pub fins: Candidates,
    /// The cover's other candidates that are linked to all the fins.
    pub eliminations: Candidates,
}

impl Locked {
    /// Those that remove something, in a position where no smaller one does.
    pub(crate) fn all(marked: &MarkedPosition, count: usize) -> Vec<Self> {
        let mut all = Vec::new();
        let mut offer = |kind, lock: Lock, fins: Candidates| {
            let eliminations =
                lock.eliminations(marked) & Candidates::product(Digits::ALL, fins.cells().common_peers());
            if !eliminations.is_empty() {
                let [base, cover] =
                    [lock.base, lock.cover].map(|sets| sets.into_iter().map(constraint).collect());
                all.push(Self { kind, base, cover, fins, eliminations });
            }
            Flow::Continue(())
        };
        let (marks, none) = (&marked.marks, Candidates::default());
        let _ = subsets::each_naked(marks, count, |subset| {
            offer(LockedKind::NakedSubset, subset.naked_lock(), none)
        });
        let _ = subsets::each_hidden(marks, count, |subset| {
            offer(LockedKind::HiddenSubset, subset.hidden_lock(), none)
        });
        let _ = fish::each(marks, count, |lock, _| offer(LockedKind::Fish, lock, none));
        for (along, digit) in [HouseKind::Row, HouseKind::Column]
            .into_iter()
            .flat_map(|along| Digit::all().map(move |digit| (along, digit)))
        {
            let lines = Lines {
                marks,
                along,
                digit,
                places: std::array::from_fn(|line| marks.places(House::new(along, line), digit)),
            };
            lines.each_finned(count, 0, 0, &mut |lock, fins| _ = offer(LockedKind::FinnedFish, lock, fins));
        }
        all
    }
}

/// A digit's places in each row, or in each column.
struct Lines<'a> {
    marks: &'a Marks,
    along: HouseKind,
    digit: Digit,
    places: [u16; 9],
}

impl Lines<'_> {
    /// Adds lines to `base` until it lacks only the one with the fins. The others then reach the whole
    /// cover, or they would be a smaller fish.
    fn each_finned(&self, count: usize, base: u16, cover: u16, found: &mut dyn FnMut(Lock, Candidates)) {
        if size(base) + 1 < count {
            for line in (16 - base.leading_zeros() as usize..9).filter(|&line| self.places[line] != 0) {
                if size(cover | self.places[line]) <= count {
                    self.each_finned(count, base | 1 << line, cover | self.places[line], found);
                }
            }
            return;
        }
        let across = if self.along == HouseKind::Row { HouseKind::Column } else { HouseKind::Row };
        for line in bits(if size(cover) == count { !base & 0o777 } else { 0 }) {
            let fins = self.places[line] & !cover;
            let Some(stack) = [0o7, 0o70, 0o700].into_iter().find(|stack| fins != 0 && fins & !stack == 0)
            else {
                continue;
            };
            let (base, band) = (base | 1 << line, 7 << (line / 3 * 3));
            if bits(cover & stack).any(|crossing| {
                self.marks.places(House::new(across, crossing), self.digit) & band & !base != 0
            }) {
                let sets =
                    |kind, lines| bits(lines).map(move |line| house_set(House::new(kind, line), self.digit));
                let fins: Cells =
                    bits(fins).map(|place| House::new(self.along, line).members()[place]).collect();
                let lock =
                    Lock { base: sets(self.along, base).collect(), cover: sets(across, cover).collect() };
                found(lock, Candidates::product(Digits::of(self.digit), fins));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::grid::{Candidate, Position, Set};
    use crate::testing;

    /// What fish of a size remove, with fins or without, by trying every base with every cover.
    fn plain_fish(position: &Position, count: usize) -> Candidates {
        let choices = |kind| {
            let lines = move |choice: u16| {
                bits(choice).map(|line| House::new(kind, line).cells()).collect::<Vec<Cells>>()
            };
            (0..512).filter(|&choice| size(choice) == count).map(lines).collect::<Vec<_>>()
        };
        let (rows, columns, mut removed) =
            (choices(HouseKind::Row), choices(HouseKind::Column), Candidates::default());
        for (digit, (bases, covers)) in
            Digit::all().flat_map(|digit| [(digit, (&rows, &columns)), (digit, (&columns, &rows))])
        {
            let places = position.candidates()[digit];
            for base in bases.iter().filter(|base| base.iter().all(|line| line.meets(places))) {
                for cover in covers {
                    let [in_base, in_cover] =
                        [base, cover].map(|lines| places & lines.iter().copied().collect());
                    let fins = in_base - in_cover;
                    let boxes = (0..9)
                        .map(|block| House::block(block).cells())
                        .filter(|&block| fins.is_subset(block));
                    if base.iter().any(|&line| fins.is_subset(line)) {
                        removed[digit] |= (in_cover - in_base) & boxes.fold(Set(0), |all, block| all | block);
                    }
                }
            }
        }
        removed
    }

    #[test]
    fn fish_remove_what_the_definition_does() {
        let mut sizes = BTreeSet::new();
        for unique in testing::unsolved_puzzles(4).take(25) {
            let mut position = unique.position().clone();
            for count in 2..=4 {
                let is_fish = |locked: &Locked| locked.kind >= LockedKind::Fish;
                let all = Locked::all(&MarkedPosition::new(&position), count).into_iter().filter(is_fish);
                let removed: Candidates = all.map(|locked| locked.eliminations).collect();
                assert_eq!(removed, plain_fish(&position, count), "{position}");
                assert!(
                    removed
                        .iter()
                        .all(|Candidate { cell, digit }| unique.solution().get(cell) != Some(digit))
                );
                sizes.extend((!removed.is_empty()).then_some(count));
                // A larger fish is looked for only where there is no smaller.
                position.eliminate(&removed);
                position = crate::solve::basics(&position).unwrap();
                if (2..=count).any(|count| !plain_fish(&position, count).is_empty()) {
                    break;
                }
            }
        }
        assert!(sizes.is_superset(&[2, 3].into()), "{sizes:?}");
    }
}
