//! The shapes that are searched for, and the best certificate of one so far.

use crate::grid::{Candidate, Constraint, Digits, HouseKind, Houses};
use crate::patterns::rank0::weights::Weights;

/// How many branches the search may take to a first certificate before the SAT solver takes over.
/// They cost about as much as the solver does.
const BUDGET: usize = 2_000;
/// The same when a small certificate is wanted, for the search finds smaller ones than the solver.
const LONG_BUDGET: usize = 20_000;
/// How many more it may spend on a smaller one.
const PATIENCE: usize = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sought {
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
    /// No certificate has fewer truths than this.
    least: usize,
    branches: usize,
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
            least: 0,
            branches: if smallest { LONG_BUDGET } else { BUDGET },
            troubles: [[0; 81]; 9],
        }
    }

    /// Counts so many branches. False once they have run out.
    pub fn spend(&mut self, branches: usize) -> bool {
        self.branches = self.branches.saturating_sub(branches);
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.branches == 0
    }

    /// Whether the search stopped with neither a certificate nor a proof that there is none.
    pub fn is_undecided(&self) -> bool {
        self.is_spent() && self.found.is_none()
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
        self.stop_at(self.least);
    }

    /// Ends the search once it has a certificate with so few truths.
    pub fn stop_at(&mut self, least: usize) {
        self.least = least;
        if self.truths <= least {
            self.branches = 0;
        }
    }
}
