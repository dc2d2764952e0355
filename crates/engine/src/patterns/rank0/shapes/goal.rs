//! A position as the shapes see it: what stays, and what a shape is wanted to remove.

use crate::grid::{Candidates, Cells, Digit, Digits, Houses, Set};
use crate::patterns::rank0::decide::{Limit, Reach, strongest};
use crate::patterns::rank0::weights::Weights;

pub(super) struct Goal {
    pub candidates: Candidates,
    /// The candidates that no rank-0 logic removes.
    pub staying: Candidates,
    /// Those that it can remove and no fish does. A shape must remove one.
    pub wanted: Candidates,
    /// Some that every certificate removes.
    pub sure: Candidates,
    solution: Candidates,
    houses: [Houses; 9],
    /// For each three digits and each set of them, the cells of those candidates and of those that stay.
    cells: [[[Cells; 2]; 8]; 3],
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
        let houses = std::array::from_fn(|index| candidates[Digit::from_index(index)].houses());
        let mut cells = [[[Cells::none(); 2]; 8]; 3];
        for (three, cells) in cells.iter_mut().enumerate() {
            for set in 1..8_usize {
                let (digit, rest) =
                    (Digit::from_index(3 * three + set.trailing_zeros() as usize), cells[set & (set - 1)]);
                cells[set] = [rest[0] | candidates[digit], rest[1] | staying[digit]];
            }
        }
        Self {
            candidates: *candidates,
            staying,
            wanted,
            sure: Candidates::default(),
            solution: *solution,
            houses,
            cells,
        }
    }

    /// The goal for logic with this reach, or `None` if that removes nothing wanted.
    pub fn within(&self, Reach { sure, may }: Reach) -> Option<Self> {
        let wanted = may & self.wanted;
        (!wanted.is_empty())
            .then(|| Self { sure, ..Self::new(&self.candidates, &self.solution, &may, wanted) })
    }

    /// One certificate for all that rank-0 logic can remove within these limits.
    pub fn strongest(&self, limits: &[Limit]) -> Option<Weights> {
        strongest(&self.candidates, &self.solution, Digits::ALL, limits)
    }

    /// The houses in which a digit is not yet placed.
    #[inline]
    pub fn houses(&self, digit: Digit) -> Houses {
        self.houses[digit.index()]
    }

    /// The candidates of these cells.
    #[inline(always)]
    pub fn digits_in(&self, cells: Cells) -> Digits {
        let bit = |digit: Digit| u16::from(self.candidates[digit].meets(cells)) << digit.index();
        Set(Digit::all().fold(0, |bits, digit| bits | bit(digit)))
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
