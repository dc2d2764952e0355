//! Truths and links as one integer for each set, and the count that proves them.

use std::ops::{ControlFlow, Index, IndexMut};

use num_integer::Integer;

use crate::grid::{Candidate, Candidates, Cell, Constraint, Digit, Element, House};
use crate::patterns::sink::Sink;
use crate::patterns::{Certificate, Evidence};

/// How often each set is a link, or, if negative, a truth.
#[derive(Clone)]
pub(super) struct Weights([i64; 324]);

/// Digits in houses come first, from 0 to 242.
pub(super) fn index_of(set: Constraint) -> usize {
    match set {
        Constraint::House(house, digit) => 9 * house.index() + digit.index(),
        Constraint::Cell(cell) => 243 + cell.index(),
    }
}

impl Weights {
    pub const NONE: Self = Self([0; 324]);

    /// The truths and links, with their weights.
    pub fn used(&self) -> impl Iterator<Item = (Constraint, i64)> + '_ {
        let set = |index: usize| match index.checked_sub(243) {
            None => Constraint::House(House::from_bit((index / 9) as u32), Digit::from_index(index % 9)),
            Some(cell) => Constraint::Cell(Cell::from_index(cell)),
        };
        self.0
            .iter()
            .enumerate()
            .filter(|&(_, &weight)| weight != 0)
            .map(move |(index, &weight)| (set(index), weight))
    }

    /// How many more links than truths a candidate lies in.
    #[inline]
    pub fn surplus(&self, candidate: Candidate) -> i128 {
        Constraint::around(candidate).iter().map(|&set| i128::from(self[set])).sum()
    }

    /// What the logic removes, or `None` if it is not rank 0. This count is the whole proof: the
    /// links hold as many true candidates as the truths, so none is to spare.
    pub fn eliminations(&self, candidates: &Candidates) -> Option<Candidates> {
        if self.0.iter().map(|&weight| i128::from(weight)).sum::<i128>() != 0 {
            return None;
        }
        let (mut removed, mut is_short) = (Candidates::default(), false);
        for digit in Digit::all() {
            for cell in candidates[digit] {
                let surplus = self.surplus(Candidate { cell, digit });
                is_short |= surplus < 0;
                removed[digit].0 |= u128::from(surplus > 0) << cell.index();
            }
        }
        (!is_short).then_some(removed)
    }

    pub fn certificate(&self, candidates: &Candidates) -> Certificate {
        let mut certificate = Certificate { pure: true, ..Certificate::default() };
        let mut in_truths = Candidates::default();
        for (set, weight) in self.used() {
            if weight.unsigned_abs() > 1 {
                certificate.weights.extend([(set, weight.unsigned_abs())]);
            }
            if weight < 0 {
                let members = set.candidates() & *candidates;
                certificate.pure &= (members & in_truths).is_empty();
                in_truths |= members;
                certificate.truths.push(set);
            } else {
                certificate.links.push(set);
            }
        }
        certificate.pure &= certificate.weights.is_empty();
        certificate
    }

    /// What a search's result removes.
    pub fn proven(&self, candidates: &Candidates) -> Candidates {
        self.eliminations(candidates).expect("a search for rank-0 logic gave a false certificate")
    }

    pub fn in_lowest_terms(&self) -> Self {
        let common = self.0.iter().fold(0, |common, weight| weight.gcd(&common)).max(1);
        Self(self.0.map(|weight| weight / common))
    }

    /// Every rank-0 finding passes through here, so none is reported without the count.
    pub fn report(
        &self,
        candidates: &Candidates,
        pattern: impl FnOnce(Certificate) -> Evidence,
        sink: &mut Sink<'_>,
    ) -> ControlFlow<()> {
        sink.put(pattern(self.certificate(candidates)), self.proven(candidates))
    }
}

impl Index<Constraint> for Weights {
    type Output = i64;
    #[inline]
    fn index(&self, set: Constraint) -> &i64 {
        &self.0[index_of(set)]
    }
}

impl IndexMut<Constraint> for Weights {
    #[inline]
    fn index_mut(&mut self, set: Constraint) -> &mut i64 {
        &mut self.0[index_of(set)]
    }
}
