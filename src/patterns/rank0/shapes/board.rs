//! A position as the shapes see it: what stays, and what a shape is wanted to remove.

use crate::grid::{Candidates, Cell, Cells, Digit, Digits};
use crate::patterns::rank0::decide::{Limit, strongest};
use crate::patterns::rank0::weights::Weights;

pub(super) struct Board {
    pub candidates: Candidates,
    /// The candidates that no rank-0 logic removes.
    pub staying: Candidates,
    /// Those that it can remove and no fish does. A shape must remove one.
    pub wanted: Candidates,
    solution: Candidates,
    spots: [Vec<Spot>; 9],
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

impl Board {
    pub fn new(
        candidates: &Candidates,
        solution: &Candidates,
        removable: &Candidates,
        wanted: Candidates,
    ) -> Self {
        let staying = *candidates - *removable;
        let mut of_cell = [(Digits::none(), Digits::none()); 81];
        candidates
            .cells()
            .iter()
            .for_each(|cell| of_cell[cell.index()] = (candidates.digits_in(cell), staying.digits_in(cell)));
        let spots = std::array::from_fn(|index| {
            let spot = |cell: Cell| {
                let (digits, staying) = of_cell[cell.index()];
                let houses = cell.houses().map(|house| house.index() as u8);
                Spot { houses, stays: staying.contains(Digit::from_index(index)), digits, staying }
            };
            candidates[Digit::from_index(index)].iter().map(spot).collect()
        });
        Self { candidates: *candidates, staying, wanted, solution: *solution, spots }
    }

    /// The board for logic on these digits alone, or `None` if that removes nothing wanted.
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

    pub fn scope(&self, digits: Digits) -> Scope {
        let others = |set: &Candidates| (!digits).iter().map(|digit| set[digit]).collect::<Cells>();
        let open = self.candidates.cells();
        Scope {
            digits,
            truth_cells: open - others(&self.candidates),
            link_cells: open - others(&self.staying),
        }
    }
}
