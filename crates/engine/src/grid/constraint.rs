//! The 324 sets of candidates of which exactly one is true.

use super::{Candidate, Candidates, Cell, Cells, Digit, Digits, House};

/// A set of candidates of which exactly one is true: what rank-0 logic takes as a truth or a link.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Constraint {
    /// A digit within a house, written `7R4`.
    House(House, Digit),
    /// The digits of a cell, written `r4c2`.
    Cell(Cell),
}

impl Constraint {
    /// The four that a candidate lies in: its cell, then its digit's row, column and box.
    #[inline]
    pub fn around(Candidate { cell, digit }: Candidate) -> [Self; 4] {
        let [row, column, block] = cell.houses().map(|house| Self::House(house, digit));
        [Self::Cell(cell), row, column, block]
    }

    /// Its nine candidates on an empty board.
    pub fn candidates(self) -> Candidates {
        match self {
            Self::House(house, digit) => Candidates::product(Digits::of(digit), house.cells()),
            Self::Cell(cell) => Candidates::product(Digits::ALL, Cells::of(cell)),
        }
    }
}
