//! The shapes that are searched for, and the best certificate of one so far.

use crate::grid::{Candidate, Constraint, Digits, HouseKind, Houses};
use crate::patterns::rank0::weights::Weights;

/// How many branches the search may take to a first certificate before the SAT solver takes over.
const BUDGET: usize = 30_000;
/// How many of them may go to one demand before its digits are left to the SAT solver.
const TURN: usize = 500;
/// How many more it may spend on a smaller one.
const PATIENCE: usize = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// A multi-fish in rows, or in columns.
    Lines(HouseKind),
    Rectangle(Overlap),
    Msls,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Overlap {
    No,
    Allowed,
}

/// A certificate. If it is a multi-fish, these are its digits and lines.
pub(super) struct Found {
    pub digits: Digits,
    pub lines: Houses,
    pub weights: Weights,
}

impl Found {
    /// The digits less those that play no part, unless they are needed to make two.
    pub fn working_digits(&self) -> Digits {
        let digit_of = |(set, _)| if let Constraint::House(_, digit) = set { Some(digit) } else { None };
        let working: Digits = self.weights.used().filter_map(digit_of).collect();
        if working.len() >= 2 { working } else { self.digits }
    }
}

pub(super) struct Best {
    pub found: Option<Found>,
    /// How many truths it has.
    pub truths: usize,
    pub smallest: bool,
    branches: usize,
    /// What is left of the present turn.
    turn: usize,
    /// The sets of digits for which a turn was cut short.
    pub unsettled: Vec<Digits>,
    /// How many dead ends each candidate has led to.
    troubles: [[u32; 81]; 9],
}

impl Best {
    /// Without `smallest`, the first certificate ends the search.
    pub fn new(smallest: bool) -> Self {
        Self {
            found: None,
            truths: usize::MAX,
            smallest,
            branches: BUDGET,
            turn: 0,
            unsettled: Vec::new(),
            troubles: [[0; 81]; 9],
        }
    }

    pub fn begin_turn(&mut self) {
        self.turn = TURN;
    }

    /// Counts a branch of a search on these digits. False once the turn is over.
    pub fn spend(&mut self, digits: Digits) -> bool {
        self.branches = self.branches.saturating_sub(1);
        self.turn = self.turn.saturating_sub(1);
        if self.is_turn_over() && self.unsettled.last() != Some(&digits) {
            self.unsettled.push(digits);
        }
        !self.is_turn_over()
    }

    pub fn is_turn_over(&self) -> bool {
        self.turn == 0 || self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.branches == 0
    }

    /// Whether the search stopped with neither a certificate nor a proof that there is none.
    pub fn is_undecided(&self) -> bool {
        !self.unsettled.is_empty() && self.found.is_none()
    }

    /// Whether these digits are left to the SAT solver already.
    pub fn has_given_up(&self, digits: Digits) -> bool {
        self.is_undecided() && self.unsettled.last() == Some(&digits)
    }

    pub fn trouble(&mut self, candidate: Candidate) -> &mut u32 {
        &mut self.troubles[candidate.digit.index()][candidate.cell.index()]
    }

    pub fn offer(&mut self, found: Found) {
        if self.found.is_none() {
            self.branches = if self.smallest { PATIENCE } else { 0 };
        }
        let truths = found.weights.used().filter(|&(_, weight)| weight < 0).count();
        if truths < self.truths {
            (self.found, self.truths) = (Some(found), truths);
        }
    }
}
