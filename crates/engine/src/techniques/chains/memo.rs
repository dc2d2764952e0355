//! What has been worked out for a set of candidates, kept in case that set comes up again.
//!
//! It often does. The two ends of a strong link lead to the same candidates, and after a step most
//! branches soon arrive where they did before it.

use super::bits::Bits;

/// The latest value for each slot. The whole set is the key, so a value is never mistaken.
pub(super) struct Memo<T, const W: usize> {
    slots: Vec<Option<(Bits<W>, T)>>,
}

const SLOTS: usize = 1 << 11;

impl<T, const W: usize> Memo<T, W> {
    pub fn new() -> Self {
        Self { slots: Vec::new() }
    }

    #[inline(always)]
    fn slot(key: Bits<W>) -> usize {
        let mix = |hash: u64, &word: &u64| (hash.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (key.0.iter().fold(0, mix) >> (64 - SLOTS.ilog2())) as usize
    }

    #[inline(always)]
    pub fn get(&self, key: Bits<W>) -> Option<&T> {
        self.slots.get(Self::slot(key))?.as_ref().filter(|(known, _)| *known == key).map(|(_, value)| value)
    }

    pub fn insert(&mut self, key: Bits<W>, value: T) {
        self.slots.resize_with(SLOTS, || None);
        self.slots[Self::slot(key)] = Some((key, value));
    }
}
