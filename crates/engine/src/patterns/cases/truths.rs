//! What a proof may use, and the singles and the splits that follow from it.

use super::tree::{Group, Single, Split};
use crate::grid::{Candidates, Cell, Cells, Constraint, Digits, HouseKind, Outline};

pub struct Truths {
    pub(super) digits: Digits,
    pub(super) sets: Vec<Constraint>,
    /// The cells among them, two by two, that see each other.
    pairs: Vec<Cells>,
    /// Those that the two digits must not fill.
    pub(super) rectangles: Vec<Cells>,
}

impl Truths {
    pub fn new(digits: Digits, Outline { houses, cells }: Outline, rectangles: Vec<Cells>) -> Self {
        let in_houses =
            houses.iter().flat_map(|house| digits.iter().map(move |digit| Constraint::House(house, digit)));
        let pairs = cells.pairs().filter(|[one, other]| one.sees(*other)).map(Cells::from_iter).collect();
        Self {
            digits,
            sets: cells.iter().map(Constraint::Cell).chain(in_houses).collect(),
            pairs,
            rectangles,
        }
    }

    /// Follows singles to their end, or to a truth that has no candidate.
    pub(super) fn follow(&self, live: &mut Candidates, mut each: impl FnMut(Single)) -> Option<Constraint> {
        // A mini-line is used only when no truth is down to one candidate.
        let mut most = 1;
        loop {
            let mut has_moved = false;
            for &truth in &self.sets {
                let left = Group::of(truth, live);
                if left.size() == 0 {
                    return Some(truth);
                }
                if left.size() <= most && left.narrow(live) {
                    each(Single { truth, left });
                    has_moved = true;
                }
            }
            if !has_moved && most > 1 {
                return None;
            }
            most = if has_moved { 1 } else { 3 };
        }
    }

    /// Those that still have a choice.
    pub(super) fn open(&self, live: &Candidates) -> impl Iterator<Item = Constraint> {
        self.sets.iter().copied().filter(|&truth| Group::of(truth, live).size() > 1)
    }

    /// Whether two rows or two columns have the digits only in the rectangle.
    pub(super) fn fill(&self, rectangle: Cells, live: &Candidates) -> bool {
        let places: Cells = self.digits.iter().map(|digit| live[digit]).collect();
        [HouseKind::Row, HouseKind::Column]
            .iter()
            .any(|&kind| (places & rectangle.houses().cells_of(kind)).is_subset(rectangle))
    }

    /// Every way to split, with its cases.
    pub(super) fn splits(&self, live: &Candidates) -> Vec<(Split, Vec<Group>)> {
        let mut splits: Vec<_> =
            self.pairs.iter().map(|&cells| (Split::Pair(cells), pairs_in(cells, live))).collect();
        for truth in self.open(live) {
            let left = Group::of(truth, live);
            let each = left.candidates().iter().map(|candidate| Group {
                digits: Digits::of(candidate.digit),
                cells: Cells::of(candidate.cell),
            });
            splits.push((Split::Truth(truth), each.collect()));
            for kind in HouseKind::ALL {
                let crossing = left.cells.houses() & kind.houses();
                if crossing.len() < left.cells.len() {
                    let each =
                        crossing.iter().map(|house| Group { cells: left.cells & house.cells(), ..left });
                    splits.push((Split::Truth(truth), each.collect()));
                }
            }
        }
        splits.retain(|(_, cases)| cases.len() > 1);
        splits
    }
}

/// The pairs of digits that can fill two cells.
pub(super) fn pairs_in(cells: Cells, live: &Candidates) -> Vec<Group> {
    let held = |cell: Cell| live.digits_in(cell);
    let pairs = cells.iter().map(held).collect::<Digits>().pairs().map(Digits::from_iter);
    pairs
        .filter(|&digits| cells.iter().all(|cell| held(cell).meets(digits)))
        .map(|digits| Group { digits, cells })
        .collect()
}
