//! Locked candidates: within one house, a digit is confined to where another house crosses it.

use super::marked::{MarkedPosition, Marks, house_set, size};
use super::sets::Lock;
use super::step::Why;
use super::{Flow, Found, Hint, Technique};
use crate::grid::{Candidate, Digit, Digits, House, HouseKind, Houses, Set};

/// A box and a line, in either order.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    base: House,
    cover: House,
    /// Nine times the third of the line that the box has, plus the line's number.
    place: u8,
}

/// Boxes with columns, boxes with rows, columns with boxes, rows with boxes.
static CROSSINGS: [Crossing; 108] = {
    let mut all = [Crossing { base: House::row(0), cover: House::row(0), place: 0 }; 108];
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
        let place = (9 * if by_column { block / 3 } else { block % 3 } + line) as u8;
        let line = if by_column { House::column(line) } else { House::row(line) };
        let block = House::block(block);
        all[index] = match pointing {
            true => Crossing { base: block, cover: line, place },
            false => Crossing { base: line, cover: block, place },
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

/// For each line of a grid of cells' digits, and each box along it: the digits that point, and those that claim.
#[inline(always)]
fn locked_digits(digits: impl Fn(usize, usize) -> u16) -> [[[u16; 9]; 3]; 2] {
    let mut locked = [[[0; 9]; 3]; 2];
    for band in 0..3 {
        let (mut once, mut twice) = ([[0; 3]; 3], [[0; 3]; 3]);
        for line in 0..3 {
            for third in 0..3 {
                let digits = |place| digits(3 * band + line, 3 * third + place);
                let (a, b, c) = (digits(0), digits(1), digits(2));
                (once[line][third], twice[line][third]) = (a | b | c, (a & b) | ((a | b) & c));
            }
        }
        for line in 0..3 {
            for third in 0..3 {
                let in_box = once[(line + 1) % 3][third] | once[(line + 2) % 3][third];
                let in_line = once[line][(third + 1) % 3] | once[line][(third + 2) % 3];
                locked[0][third][3 * band + line] = twice[line][third] & in_line & !in_box;
                locked[1][third][3 * band + line] = twice[line][third] & in_box & !in_line;
            }
        }
    }
    locked
}

/// Every digit and crossing that removes something.
#[inline]
pub(super) fn each(marks: &Marks, mut found: impl FnMut(Crossing, Digit) -> Flow) -> Flow {
    let in_columns = locked_digits(|column, row| marks.0[9 * row + column]);
    let in_rows = locked_digits(|row, column| marks.0[9 * row + column]);
    let groups = [&in_columns[0], &in_rows[0], &in_columns[1], &in_rows[1]];
    for (crossings, locked) in CROSSINGS.chunks(27).zip(groups) {
        let locked = locked.as_flattened();
        if locked.iter().fold(0, |any, digits| any | digits) == 0 {
            continue;
        }
        for &crossing in crossings {
            let digits: Digits = Set(locked[usize::from(crossing.place)]);
            digits.iter().try_for_each(|digit| found(crossing, digit))?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_locked_digits_are_those_that_each_crossing_shows() {
        let (mut random, mut count) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20 {
            let marked = MarkedPosition::new(&crate::testing::rough_position(&mut random));
            let mut fast = Vec::new();
            let _ = each(&marked.marks, |Crossing { base, cover, .. }, digit| {
                fast.push((base, cover, digit));
                Flow::Continue(())
            });
            let all =
                CROSSINGS.iter().flat_map(|each| Digit::all().map(|digit| (each.base, each.cover, digit)));
            let locks = |&(base, cover, digit): &(House, House, Digit)| {
                let [base, cover] = [base, cover].map(|house| marked.places(digit) & house.cells());
                base.len() > 1 && base.is_subset(cover) && base != cover
            };
            assert_eq!(fast, all.filter(locks).collect::<Vec<_>>(), "{}", marked.position());
            count += fast.len();
        }
        assert!(count > 50, "{count}");
    }
}
