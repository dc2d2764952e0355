//! A position as the shapes see it: what stays, and what a shape is wanted to remove.

use crate::grid::{Candidates, Cell, Cells, Digit, Digits};
use crate::patterns::rank0::decide::{Limit, strongest};
use crate::patterns::rank0::weights::Weights;

pub(super) struct Goal {
    pub candidates: Candidates,
    /// The candidates that no rank-0 logic removes.
    pub staying: Candidates,
    /// Those that it can remove and no fish does. A shape must remove one.
    pub wanted: Candidates,
    solution: Candidates,
    spots: [Vec<Spot>; 9],
    /// For each three digits and each set of them, the cells of those candidates and of those that stay.
    cells: [[[Cells; 2]; 8]; 3],
    /// The candidates of each cell.
    digits: [Digits; 81],
}

/// One candidate, laid out for the sieve.
pub(super) struct Spot {
    pub houses: [u8; 3],
    pub stays: bool,
    /// The candidates of its cell.
    pub digits: Digits,
    /// Those of them that stay.
    pub staying: Digits,
}

/// What a set of digits allows.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub digits: Digits,
    /// The cells that may be truths: they hold no other digit.
    pub truth_cells: Cells,
    /// The cells that may be links: they hold no other digit that stays.
    pub link_cells: Cells,
}

impl Goal {
    pub fn new(
        candidates: &Candidates,
        solution: &Candidates,
        removable: &Candidates,
        wanted: Candidates,
    ) -> Self {
        let staying = *candidates - *removable;
        let mut of_cell = [(Digits::none(), Digits::none()); 81];
        for digit in Digit::all() {
            candidates[digit].iter().for_each(|cell| of_cell[cell.index()].0.insert(digit));
            staying[digit].iter().for_each(|cell| of_cell[cell.index()].1.insert(digit));
        }
        let spots = std::array::from_fn(|index| {
            let spot = |cell: Cell| {
                let (digits, staying) = of_cell[cell.index()];
                let houses = cell.houses().map(|house| house.index() as u8);
                Spot { houses, stays: staying.contains(Digit::from_index(index)), digits, staying }
            };
            candidates[Digit::from_index(index)].iter().map(spot).collect()
        });
        let mut cells = [[[Cells::none(); 2]; 8]; 3];
        for (three, cells) in cells.iter_mut().enumerate() {
            for set in 1..8_usize {
                let (digit, rest) =
                    (Digit::from_index(3 * three + set.trailing_zeros() as usize), cells[set & (set - 1)]);
                cells[set] = [rest[0] | candidates[digit], rest[1] | staying[digit]];
            }
        }
        let digits = of_cell.map(|(digits, _)| digits);
        Self { candidates: *candidates, staying, wanted, solution: *solution, spots, cells, digits }
    }

    /// The goal for logic on these digits alone, or `None` if that removes nothing wanted.
    pub fn within(&self, digits: Digits) -> Option<Self> {
        let removable = strongest(&self.candidates, &self.solution, digits, &[])?.proven(&self.candidates);
        let wanted = removable & self.wanted;
        (!wanted.is_empty()).then(|| Self::new(&self.candidates, &self.solution, &removable, wanted))
    }

    /// One certificate for all that rank-0 logic can remove within these limits.
    pub fn strongest(&self, limits: &[Limit]) -> Option<Weights> {
        strongest(&self.candidates, &self.solution, Digits::ALL, limits)
    }

    #[inline]
    pub fn spots(&self, digit: Digit) -> &[Spot] {
        &self.spots[digit.index()]
    }

    /// The candidates of these cells.
    #[inline]
    pub fn digits_in(&self, cells: Cells) -> Digits {
        cells.iter().map(|cell| self.digits[cell.index()]).collect()
    }

    #[inline]
    pub fn scope(&self, digits: Digits) -> Scope {
        let of = |digits: Digits, kind: usize| -> Cells {
            (0..3).map(|three| self.cells[three][usize::from(digits.0) >> (3 * three) & 7][kind]).collect()
        };
        let open = of(Digits::ALL, 0);
        Scope { digits, truth_cells: open - of(!digits, 0), link_cells: open - of(!digits, 1) }
    }
}
