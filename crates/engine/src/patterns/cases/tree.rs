//! A tree of cases.

use crate::grid::{Candidates, Cells, Constraint, Digits};

/// A digit in one of some cells, one of some digits in a cell, or two digits in two cells of a house.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub digits: Digits,
    pub cells: Cells,
}

impl Group {
    /// What is left of a truth.
    pub fn of(truth: Constraint, live: &Candidates) -> Self {
        match truth {
            Constraint::House(house, digit) => {
                Self { digits: Digits::of(digit), cells: live[digit] & house.cells() }
            }
            Constraint::Cell(cell) => Self { digits: live.digits_in(cell), cells: Cells::of(cell) },
        }
    }

    pub fn size(self) -> usize {
        self.digits.len() * self.cells.len()
    }

    pub fn candidates(self) -> Candidates {
        Candidates::product(self.digits, self.cells)
    }

    pub fn is_within(self, other: Self) -> bool {
        self.size() == 0 || self.digits.is_subset(other.digits) && self.cells.is_subset(other.cells)
    }

    /// Takes it as true, and says whether that removes anything.
    pub fn narrow(self, live: &mut Candidates) -> bool {
        let mut removes = false;
        let mut remove = |digits: Digits, cells: Cells| {
            for digit in digits {
                removes |= live[digit].meets(cells);
                live[digit] -= cells;
            }
        };
        if self.cells.len() <= self.digits.len() {
            remove(!self.digits, self.cells);
        }
        if self.digits.len() <= self.cells.len() {
            remove(self.digits, self.cells.common_peers());
        }
        removes
    }

    pub fn narrowed(self, mut live: Candidates) -> Candidates {
        self.narrow(&mut live);
        live
    }
}

/// A truth that has one candidate left, or only some of a mini-line.
#[derive(Clone, Copy, Debug)]
pub struct Single {
    pub truth: Constraint,
    pub left: Group,
}

/// Every candidate is in at least as many of the links as of the truths. A link may be listed twice.
#[derive(Clone, Debug)]
pub struct Count {
    pub truths: Vec<Constraint>,
    pub links: Vec<Constraint>,
}

/// What the cases fill in every way.
#[derive(Clone, Copy, Debug)]
pub enum Split {
    Truth(Constraint),
    /// Two cells of a house.
    Pair(Cells),
}

#[derive(Clone, Debug)]
pub enum End {
    /// A truth has no candidate.
    Empty(Constraint),
    /// The candidates to be ruled out are gone.
    Gone,
    /// It has too few links, or it is rank 0 and removes the candidates.
    Count(Count),
    Rectangle(Cells),
    Cases(Split, Vec<(Group, Tree)>),
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub singles: Vec<Single>,
    pub end: End,
}

impl Tree {
    /// Those that are not split further.
    pub fn cases(&self) -> usize {
        match &self.end {
            End::Cases(_, cases) => cases.iter().map(|(_, tree)| tree.cases()).sum(),
            _ => 1,
        }
    }
}
