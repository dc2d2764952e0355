//! Naked and hidden subsets: so many cells of a house hold just so many digits.

use super::marked::{
    MarkedPosition, Marks, SEARCH_ORDER, bits, cell_set, cells_at, house_set, shared_houses, size,
};
use super::sets::{Lock, each_useful_set};
use super::step::Why;
use super::{Flow, Found, Hint, Technique};
use crate::grid::{Candidate, Cells, Digit, Digits, House, HouseKind, Houses, Set};
use crate::words::listed;

#[derive(Clone, Copy)]
pub(super) struct Subset {
    pub house: House,
    digits: Digits,
    places: u16,
}

impl Subset {
    fn cells(self) -> Cells {
        cells_at(self.house, self.places)
    }

    pub fn naked_lock(self) -> Lock {
        Lock {
            base: bits(self.places).map(|place| cell_set(self.house.members()[place])).collect(),
            cover: self.digits.iter().map(|digit| house_set(self.house, digit)).collect(),
        }
    }

    pub fn hidden_lock(self) -> Lock {
        let Lock { base, cover } = self.naked_lock();
        Lock { base: cover, cover: base }
    }

    fn hidden_premise(self) -> String {
        format!(
            "In {} the digits {} fit only in {}",
            self.house.name(),
            listed(self.digits, "and"),
            self.cells()
        )
    }
}

/// Every naked subset of a size that removes something, and perhaps others.
#[inline]
pub(super) fn each_naked(marks: &Marks, count: usize, mut found: impl FnMut(Subset) -> Flow) -> Flow {
    SEARCH_ORDER.iter().try_for_each(|&house| {
        each_useful_set(&marks.of_cells(house), count, |places, digits| {
            found(Subset { house, digits: Set(digits), places })
        })
    })
}

/// Every hidden subset of a size that removes something, and perhaps others.
#[inline]
pub(super) fn each_hidden(marks: &Marks, count: usize, mut found: impl FnMut(Subset) -> Flow) -> Flow {
    SEARCH_ORDER.iter().try_for_each(|&house| {
        each_useful_set(&marks.of_house(house), count, |digits, places| {
            found(Subset { house, digits: Set(digits), places })
        })
    })
}

fn offer_naked(
    marked: &MarkedPosition,
    technique: Technique,
    subset: Subset,
    houses: Houses,
    found: Found<'_>,
) -> Flow {
    let (cells, digits) = (subset.cells(), subset.digits);
    let why = || {
        let (names, houses_named) = (listed(digits, "and"), listed(houses.iter().map(House::name), "and"));
        let reason = format!("{cells} hold only {names}, so those digits leave the rest of {houses_named}.");
        Why::new(marked.among(digits, cells), houses, reason)
    };
    Hint::removing(technique, marked.among(digits, houses.cells() - cells), &why).offer(found)
}

pub(crate) fn naked(marked: &MarkedPosition, count: usize, found: Found<'_>) -> Flow {
    let technique = [Technique::NakedPair, Technique::NakedTriple, Technique::NakedQuad][count - 2];
    each_naked(&marked.marks, count, |subset| {
        if subset.digits.iter().all(|digit| marked.marks.places(subset.house, digit) & !subset.places == 0) {
            return Flow::Continue(());
        }
        offer_naked(marked, technique, subset, Houses::of(subset.house), found)
    })
}

/// Naked subsets that lie in a box and a line, and remove candidates from both.
pub fn locked(marked: &MarkedPosition, count: usize, found: Found<'_>) -> Flow {
    let technique = [Technique::LockedPair, Technique::LockedTriple][count - 2];
    each_naked(&marked.marks, count, |subset| {
        let (cells, houses) = (subset.cells(), shared_houses(subset.cells()).collect::<Houses>());
        let gains = |house: House| !marked.among(subset.digits, house.cells() - cells).is_empty();
        if subset.house.kind() != HouseKind::Box || houses.filter(gains).len() < 2 {
            return Flow::Continue(());
        }
        offer_naked(marked, technique, subset, houses, found)
    })
}

pub fn hidden(marked: &MarkedPosition, count: usize, found: Found<'_>) -> Flow {
    let technique = [Technique::HiddenPair, Technique::HiddenTriple, Technique::HiddenQuad][count - 2];
    each_hidden(&marked.marks, count, |subset| {
        let why = || {
            let reason = format!("{}, so those cells hold nothing else.", subset.hidden_premise());
            Why::new(marked.among(subset.digits, subset.cells()), Houses::of(subset.house), reason)
        };
        Hint::removing(technique, marked.among(!subset.digits, subset.cells()), &why).offer(found)
    })
}

/// Hidden subsets that leave a hidden single in their house. Only that is placed.
pub(crate) fn direct(marked: &MarkedPosition, count: usize, found: Found<'_>) -> Flow {
    let technique = [Technique::DirectHiddenPair, Technique::DirectHiddenTriple][count - 2];
    each_hidden(&marked.marks, count, |subset| {
        let single = |digit: Digit| {
            let places = marked.marks.places(subset.house, digit);
            let left = places & !subset.places;
            (size(places) > 1 && size(left) == 1)
                .then(|| Candidate { cell: subset.house.members()[left.trailing_zeros() as usize], digit })
        };
        let Some(single @ Candidate { cell, digit }) = (!subset.digits).iter().find_map(single) else {
            return Flow::Continue(());
        };
        let why = || {
            let reason =
                format!("{}, which leaves {cell} as the only place for {digit}.", subset.hidden_premise());
            Why::new(marked.among(subset.digits, subset.cells()), Houses::of(subset.house), reason)
        };
        found(Hint::placing(technique, single, &why))
    })
}
