//! Locked candidates: within one house, a digit is confined to where another house crosses it.

use super::marked::{MarkedPosition, Marks, house_set, size};
use super::sets::Lock;
use super::step::Why;
use super::{Flow, Found, Hint, Technique};
use crate::grid::{Candidate, Digit, Digits, House, HouseKind, Houses};

/// A box and a line, in either order, with the places of their three shared cells in each.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    base: House,
    cover: House,
    in_base: u16,
    in_cover: u16,
}

/// Boxes with columns, boxes with rows, columns with boxes, rows with boxes.
static CROSSINGS: [Crossing; 108] = {
    let mut all = [Crossing { base: House::row(0), cover: House::row(0), in_base: 0, in_cover: 0 }; 108];
    let mut index = 0;
    while index < 108 {
        let (pointing, by_column) = (index < 54, index / 27 % 2 == 0);
        let (base, nth) = (index % 27 / 3, index % 3);
        let (block, line) = match (pointing, by_column) {
            (true, true) => (base, base % 3 * 3 + nth),
            (true, false) => (base, base / 3 * 3 + nth),
            (false, true) => (3 * nth + base / 3, base),
            (false, false) => (base / 3 * 3 + nth, base),
        };
        let (line, in_box, in_line) = match by_column {
            true => (House::column(line), 0o111 << (line % 3), 0o7 << (block / 3 * 3)),
            false => (House::row(line), 0o7 << (line % 3 * 3), 0o7 << (block % 3 * 3)),
        };
        let block = House::block(block);
        all[index] = match pointing {
            true => Crossing { base: block, cover: line, in_base: in_box, in_cover: in_line },
            false => Crossing { base: line, cover: block, in_base: in_line, in_cover: in_box },
        };
        index += 1;
    }
    all
};

impl Crossing {
    pub fn lock(self, digit: Digit) -> Lock {
        let only = |house| [house_set(house, digit)].into_iter().collect();
        Lock { base: only(self.base), cover: only(self.cover) }
    }

    pub fn technique(self) -> Technique {
        if self.base.kind() == HouseKind::Box { Technique::Pointing } else { Technique::Claiming }
    }

    fn premise(self, digit: Digit) -> String {
        format!("In {} every {digit} lies in {}", self.base.name(), self.cover.name())
    }
}

/// Every digit and crossing that removes something.
#[inline]
pub(super) fn each(marks: &Marks, mut found: impl FnMut(Crossing, Digit) -> Flow) -> Flow {
    for &crossing in &CROSSINGS {
        let (base, cover) = (marks.of_house(crossing.base), marks.of_house(crossing.cover));
        let locks = |digit: usize| {
            let places = base[digit];
            (places & !crossing.in_base == 0)
                & (places & places.wrapping_sub(1) != 0)
                & (cover[digit] & !crossing.in_cover != 0)
        };
        if (0..9).fold(false, |any, digit| any | locks(digit)) {
            Digit::all().filter(|digit| locks(digit.index())).try_for_each(|digit| found(crossing, digit))?;
        }
    }
    Flow::Continue(())
}

pub fn candidates(marked: &MarkedPosition, found: Found<'_>) -> Flow {
    each(&marked.marks, |crossing, digit| {
        let (lock, Crossing { base, cover, .. }) = (crossing.lock(digit), crossing);
        let why = || {
            let reason = format!("{}, so the rest of {} has none.", crossing.premise(digit), cover.name());
            Why::new(lock.candidates(marked), Houses::of(base).with(cover), reason)
        };
        found(Hint::removing(crossing.technique(), lock.eliminations(marked), &why))
    })
}

/// Locked candidates that leave a hidden single in a house parallel to the base. Only that is placed.
pub(crate) fn direct(marked: &MarkedPosition, found: Found<'_>) -> Flow {
    each(&marked.marks, |crossing, digit| {
        let Crossing { base, cover, .. } = crossing;
        for house in (cover.cells().houses() & base.kind().houses()).without(base) {
            let left = (marked.places(digit) & house.cells()) - cover.cells();
            let Some(cell) = left.single().filter(|_| size(marked.marks.places(house, digit)) > 1) else {
                continue;
            };
            let why = || {
                let premise = crossing.premise(digit);
                let reason = format!("{premise}, which leaves {cell} as its only place in {}.", house.name());
                let houses = Houses::of(base).with(cover).with(house);
                Why::new(marked.among(Digits::of(digit), base.cells()), houses, reason)
            };
            let pointing = crossing.technique() == Technique::Pointing;
            let technique = if pointing { Technique::DirectPointing } else { Technique::DirectClaiming };
            found(Hint::placing(technique, Candidate { cell, digit }, &why))?;
        }
        Flow::Continue(())
    })
}
