//! Filling cells of an empty board with a few digits, no digit twice in a house.

use super::budget::{Budget, GaveUp};
use super::filling::MOST_DIGITS;
use crate::grid::{Cell, Cells};

/// Some cells, each with one of a few digits. Which digits they are does not matter.
///
/// It has room for `N` digits. A search that copies it often takes no more room than it needs.
#[derive(Clone, Copy)]
pub struct Colouring<const N: usize = MOST_DIGITS> {
    /// How many digits are in use. The others are alike, so a search tries one of those only.
    used: usize,
    /// The cells that each digit has.
    pub cells: [Cells; N],
    /// The cells that see none of those.
    free: [Cells; N],
}

impl Colouring {
    /// Some way for so many digits to fill the cells.
    pub fn of(cells: Cells, digits: usize, budget: &mut Budget) -> Result<Option<Self>, GaveUp> {
        Self::empty(digits).complete(cells, budget)
    }

    /// Whether the digits cannot fill the cells, but can once any one cell is left out.
    pub fn is_minimal_unfillable(cells: Cells, digits: usize, budget: &mut Budget) -> Result<bool, GaveUp> {
        Ok(Self::of(cells, digits, budget)?.is_none() && Self::spare_cell(cells, digits, budget)?.is_none())
    }

    /// A cell without which the digits still cannot fill the rest.
    pub fn spare_cell(cells: Cells, digits: usize, budget: &mut Budget) -> Result<Option<Cell>, GaveUp> {
        for cell in cells {
            if Self::of(core(cells.without(cell), digits), digits, budget)?.is_none() {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }
}

impl<const N: usize> Colouring<N> {
    pub(super) fn empty(digits: usize) -> Self {
        let free = std::array::from_fn(|digit| if digit < digits { Cells::ALL } else { Cells::none() });
        Self { used: 0, cells: [Cells::none(); N], free }
    }

    #[inline(always)]
    fn put(&mut self, cell: Cell, digit: usize) {
        self.cells[digit].insert(cell);
        self.free[digit] -= cell.peers();
        self.used = self.used.max(digit + 1);
    }

    /// The cells that can take at least one digit, at least two, and at least three.
    #[inline(always)]
    fn choices(&self) -> [Cells; 3] {
        let add = |[once, twice, thrice]: [Cells; 3], &free: &Cells| {
            [once | free, twice | (once & free), thrice | (twice & free)]
        };
        self.free.iter().fold([Cells::none(); 3], add)
    }

    /// Some way to fill these cells too, and leave the others as they are.
    pub(super) fn complete(mut self, mut rest: Cells, budget: &mut Budget) -> Result<Option<Self>, GaveUp> {
        loop {
            let [once, twice, thrice] = self.choices();
            if !rest.is_subset(once) {
                return Ok(None);
            }
            let Some(cell) = [rest - twice, rest - thrice, rest].into_iter().find_map(Cells::first) else {
                return Ok(Some(self));
            };
            budget.step()?;
            rest.remove(cell);
            let mut digits = (0..N).filter(|&digit| digit <= self.used && self.free[digit].contains(cell));
            let last = digits.next_back().expect("the cell can take a digit");
            for digit in digits {
                let mut trial = self;
                trial.put(cell, digit);
                if let Some(whole) = trial.complete(rest, budget)? {
                    return Ok(Some(whole));
                }
            }
            self.put(cell, last);
        }
    }

    /// Those of `rest` that a greedy choice cannot fill too.
    #[inline(always)]
    pub(super) fn left_over(mut self, mut rest: Cells) -> Cells {
        loop {
            let [once, twice, thrice] = self.choices();
            let open = rest & once;
            let Some(cell) = [open - twice, open - thrice, open].into_iter().find_map(Cells::first) else {
                return rest;
            };
            rest.remove(cell);
            let digits = (0..N).filter(|&digit| self.free[digit].contains(cell));
            let digit = digits.min_by_key(|&digit| (self.free[digit] & cell.peers() & rest).len());
            self.put(cell, digit.expect("the cell can take a digit"));
        }
    }
}

/// What is left when cells that see fewer others than there are digits are dropped, again and
/// again. Such a cell can always be filled last.
pub(crate) fn core(mut cells: Cells, digits: usize) -> Cells {
    let mut doubtful = cells;
    while let Some(cell) = doubtful.first() {
        doubtful.remove(cell);
        let seen = cell.peers() & cells;
        if seen.len() < digits {
            cells.remove(cell);
            doubtful |= seen;
        }
    }
    cells
}
