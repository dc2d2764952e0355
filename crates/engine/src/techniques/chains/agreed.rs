//! For each constraint, what all its candidates make false.

use super::bits::{Bits, Id};
use super::net::{Net, State};
use crate::techniques::marked::SETS;

/// It is gathered candidate by candidate, since a loop over each constraint's few would often be mispredicted.
pub(super) struct Agreed<const W: usize>([Bits<W>; SETS]);

impl<const W: usize> Agreed<W> {
    pub fn new() -> Self {
        Self([Bits::NONE; SETS])
    }

    #[inline(always)]
    pub fn start(&mut self, state: &State<W>) {
        let either = [Bits::NONE, state.alive];
        for (common, &marks) in self.0.iter_mut().zip(&state.marks.0) {
            *common = either[usize::from(marks != 0)];
        }
    }

    #[inline(always)]
    pub fn add(&mut self, net: &Net<W>, id: Id, falses: Bits<W>) {
        for set in net.sets[id] {
            self.0[usize::from(set)] &= falses;
        }
    }

    /// What the candidates of any constraint agree on.
    #[inline(always)]
    pub fn all(&self) -> Bits<W> {
        self.0.iter().fold(Bits::NONE, |all, &common| all | common)
    }

    /// The constraints whose candidates agree on something.
    #[inline(always)]
    pub fn sets(&self) -> Bits<6> {
        let mut sets = Bits::NONE;
        for (word, commons) in sets.0.iter_mut().zip(self.0.chunks(64)) {
            for common in commons.iter().rev() {
                *word = *word << 1 | u64::from(!common.is_empty());
            }
        }
        sets
    }
}
