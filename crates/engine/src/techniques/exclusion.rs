//! Aligned pair and triple exclusion.
//!
//! Go through the ways to fill two or three cells. A way is out if it puts a digit twice in a house
//! or takes every candidate from a cell that sees them all, an excluder. What no way uses is false.

use std::hint::select_unpredictable;

use super::marked::{MarkedPosition, peers_in_order};
use super::step::Why;
use super::{Flow, Found, Hint, Technique};
use crate::grid::{Candidates, Cell, Cells, Digits, Houses, Set};
use crate::words::listed;

/// Finds exclusions in one position after another.
#[derive(Default)]
pub struct Exclusion {
    /// For pairs and for triples, the last candidates in which there was none.
    barren: [Candidates; 2],
}

impl Exclusion {
    /// `count` is two or three.
    pub fn aligned(&mut self, marked: &MarkedPosition, count: usize, found: Found<'_>) -> Flow {
        let (now, before) = (marked.position().candidates(), self.barren[count - 2]);
        let mut any = false;
        search(marked, count, ((now - before) | (before - now)).cells(), &mut |hint| {
            any = true;
            found(hint)
        })?;
        if !any {
            self.barren[count - 2] = now;
        }
        Flow::Continue(())
    }
}

/// The cells that see two of these.
#[inline]
fn seeing_two(cells: Cells) -> Cells {
    let add =
        |(once, twice): (Cells, Cells), cell: Cell| (once | cell.peers(), twice | (once & cell.peers()));
    cells.iter().fold((Cells::none(), Cells::none()), add).1
}

/// Only the exclusions in which a `changed` cell takes part.
fn search(marked: &MarkedPosition, count: usize, changed: Cells, found: Found<'_>) -> Flow {
    let small: Cells = (2..=count).map(|size| marked.cells_with(size)).collect();
    let mut earlier = Cells::none();
    for second in marked.position().open() {
        for first in earlier & seeing_two(second.peers() & small) {
            let excluders = first.peers() & second.peers() & small;
            let is_new = changed.meets(excluders.with(first).with(second));
            if count == 2 {
                if is_new {
                    let ways = Ways::of(marked, first, second).sparing(marked, excluders);
                    exclude(marked, &[first, second], ways.digits(0), excluders, found)?;
                }
                continue;
            }
            // A third cell is small itself, and sees one of the others and two of their excluders.
            let near = ((first.peers() | second.peers()) & small).without(first).without(second);
            let thirds = near & seeing_two(excluders) & if is_new { Cells::ALL } else { changed };
            let ways = Ways::of(marked, first, second);
            let used = |third: Cell| ways.with(marked, [first, second, third], excluders & third.peers());
            let thirds = thirds
                .filter(|third| used(third) != [first, second, third].map(|cell| marked.digits(cell).0));
            if thirds.is_empty() {
                continue;
            }
            for third in peers_in_order(first, thirds).chain(peers_in_order(second, thirds - first.peers())) {
                exclude(marked, &[first, second, third], used(third), excluders & third.peers(), found)?;
            }
        }
        earlier.insert(second);
    }
    Flow::Continue(())
}

/// Ways to fill two cells: for each digit of the first, ten bits that hold the digits of the second.
#[derive(Clone, Copy)]
struct Ways(u128);

/// For each set of digits, the lowest of the ten bits of each.
static ROWS: [u128; 512] = {
    let (mut rows, mut digits) = ([0; 512], 1_usize);
    while digits < 512 {
        rows[digits] = rows[digits & (digits - 1)] | 1 << (10 * digits.trailing_zeros());
        digits += 1;
    }
    rows
};

/// For each set of digits, the ways that take them all.
static TAKING: [u128; 512] = {
    let (mut taking, mut digits) = ([0; 512], 0_usize);
    while digits < 512 {
        let mut way = 0;
        while way < 81 {
            if digits & !(1 << (way / 9) | 1 << (way % 9)) == 0 {
                taking[digits] |= 1 << (10 * (way / 9) + way % 9);
            }
            way += 1;
        }
        digits += 1;
    }
    taking
};

impl Ways {
    const TWICE_THE_SAME: u128 = ((1 << 99) - 1) / ((1 << 11) - 1);

    #[inline]
    fn product(firsts: u16, seconds: u16) -> u128 {
        ROWS[usize::from(firsts) % 512] * u128::from(seconds)
    }

    #[inline]
    fn of(marked: &MarkedPosition, first: Cell, second: Cell) -> Self {
        let barred = select_unpredictable(first.sees(second), Self::TWICE_THE_SAME, 0);
        Self(Self::product(marked.digits(first).0, marked.digits(second).0) & !barred)
    }

    /// Those that empty no excluder.
    #[inline]
    fn sparing(self, marked: &MarkedPosition, excluders: Cells) -> Self {
        let emptying = |cell: Cell| TAKING[usize::from(marked.digits(cell).0) % 512];
        Self(excluders.iter().fold(self.0, |ways, cell| ways & !emptying(cell)))
    }

    /// The digits of each of three cells that some way of filling them all uses.
    #[inline]
    fn with(self, marked: &MarkedPosition, [first, second, third]: [Cell; 3], excluders: Cells) -> [u16; 3] {
        // The third cell has two digits or three. With two, one of them is tried twice.
        let all = marked.digits(third).0;
        let (low, high) = (all & all.wrapping_neg(), 1 << (all | 1).ilog2());
        let digits = [low, (all ^ low ^ high).max(low), high];
        let [first, second] = [first, second].map(|cell| select_unpredictable(cell.sees(third), all, 0));
        let mut ways =
            digits.map(|digit| self.0 & Self::product(!(first & digit), !(second & digit) & 0o777));
        for excluder in excluders {
            let own = marked.digits(excluder).0;
            (0..3).for_each(|nth| ways[nth] &= !TAKING[usize::from(own & !digits[nth]) % 512]);
        }
        let thirds = (0..3).fold(0, |used, nth| used | select_unpredictable(ways[nth] != 0, digits[nth], 0));
        Self(ways[0] | ways[1] | ways[2]).digits(thirds)
    }

    /// The digits that they use in each cell, and those of a third.
    #[inline]
    fn digits(self, thirds: u16) -> [u16; 3] {
        const LOWEST: u64 = ((1 << 50) - 1) / ((1 << 10) - 1);
        let (low, high) = (self.0 as u64 & ((1 << 50) - 1), (self.0 >> 50) as u64);
        // A row that has a digit carries into its tenth bit, and the product gathers those bits.
        let rows =
            |five: u64| ((five + 0o777 * LOWEST) >> 9 & LOWEST).wrapping_mul(0o1_001_001_001_001) >> 36 & 31;
        let seconds = (0..5).fold(0, |all, row| all | (low | high) >> (10 * row));
        [(rows(low) | rows(high) << 5) as u16, seconds as u16 & 0o777, thirds]
    }
}

fn exclude(
    marked: &MarkedPosition,
    cells: &[Cell],
    used: [u16; 3],
    excluders: Cells,
    found: Found<'_>,
) -> Flow {
    if cells.iter().zip(used).all(|(&cell, used)| marked.digits(cell).0 == used) {
        return Flow::Continue(());
    }
    let unused = |(&cell, used): (&Cell, u16)| marked.among(!Set(used), Cells::of(cell));
    let eliminations: Candidates = cells.iter().zip(used).map(unused).collect();
    let why = || {
        let cells: Cells = cells.iter().copied().collect();
        let (names, culprits) = (listed(cells, "and"), listed(eliminations.iter(), "or"));
        let reason = format!(
            "Every way to fill {names} with {culprits} repeats a digit in a house or empties {}.",
            listed(excluders, "or")
        );
        Why::new(marked.among(Digits::ALL, cells | excluders), Houses::none(), reason)
    };
    let technique = [Technique::AlignedPair, Technique::AlignedTriple][cells.len() - 2];
    found(Hint::removing(technique, eliminations, &why))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Digit;

    /// The digits of each cell that some way uses, by trying every way.
    fn plain_usable(marked: &MarkedPosition, cells: &[Cell], excluders: Cells) -> [u16; 3] {
        let mut used = [0; 3];
        for way in 0..9_usize.pow(cells.len() as u32) {
            let digit = |nth: usize| Digit::from_index(way / 9_usize.pow(nth as u32) % 9);
            let fits = |nth: usize| {
                marked.digits(cells[nth]).contains(digit(nth))
                    && (0..nth).all(|other| digit(other) != digit(nth) || !cells[other].sees(cells[nth]))
            };
            let taken: Digits = (0..cells.len()).map(digit).collect();
            if (0..cells.len()).all(fits)
                && excluders.iter().all(|cell| !marked.digits(cell).is_subset(taken))
            {
                (0..cells.len()).for_each(|nth| used[nth] |= 1 << digit(nth).index());
            }
        }
        used
    }

    #[test]
    fn the_ways_use_the_digits_that_the_plain_ones_do() {
        let (mut random, mut fewer) = (fastrand::Rng::with_seed(2), 0);
        for unique in crate::testing::unsolved_puzzles(3).take(20) {
            let marked = MarkedPosition::new(unique.position());
            let small = marked.cells_with(2) | marked.cells_with(3);
            for third in small {
                let pair = random.choose_multiple(marked.position().open().without(third).iter(), 2);
                let excluders: Cells = random.choose_multiple(small.iter(), 5).into_iter().collect();
                let (cells, ways) = ([pair[0], pair[1], third], Ways::of(&marked, pair[0], pair[1]));
                let plain = plain_usable(&marked, &cells, excluders);
                assert_eq!(ways.with(&marked, cells, excluders), plain);
                assert_eq!(
                    ways.sparing(&marked, excluders).digits(0),
                    plain_usable(&marked, &pair, excluders)
                );
                fewer += usize::from(plain != cells.map(|cell| marked.digits(cell).0));
            }
        }
        assert!(fewer > 20, "{fewer}");
    }
}
