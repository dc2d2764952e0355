//! Strings of bits, and arithmetic on all their fields at once.

use fearless_simd::prelude::*;

use super::fields::Index;

/// Some candidates, each as the bit of its index.
pub(super) type ByIndex = [u64; 12];

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Bits<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn has(&self, bit: u16) -> bool {
        self.0[usize::from(bit / 64)] >> (bit % 64) & 1 == 1
    }

    pub fn insert(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for word in 0..WORDS {
            self.0[word] |= other.0[word];
        }
    }

    #[inline(always)]
    pub fn keep(&mut self, other: &Self) {
        for word in 0..WORDS {
            self.0[word] &= other.0[word];
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, other: &Self) {
        for word in 0..WORDS {
            self.0[word] &= !other.0[word];
        }
    }

    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, index: usize) -> S::u64s {
        S::u64s::from_slice(simd, &self.0[index * S::u64s::LEN..][..S::u64s::LEN])
    }
}

/// The high bit of each field that has one of these bits. No carry leaves a field.
#[inline(always)]
pub(super) fn any<S: Simd>(bits: S::u64s, high: S::u64s) -> S::u64s {
    (((bits & !high) + !high) | bits) & high
}

/// Takes the lowest bit from each field. No borrow leaves a field.
#[inline(always)]
pub(super) fn but_one<S: Simd>(bits: S::u64s, low: S::u64s, high: S::u64s) -> S::u64s {
    bits & ((bits | high) - low)
}

#[inline(always)]
pub(super) fn without(set: ByIndex, other: ByIndex) -> ByIndex {
    std::array::from_fn(|word| set[word] & !other[word])
}

/// The candidates of a set.
#[inline(always)]
pub(super) fn members(set: ByIndex) -> impl Iterator<Item = Index> {
    let mut words = (0..).zip(set).fold(0_u32, |words, (word, own)| words | u32::from(own != 0) << word);
    let (mut first, mut rest) = (0, 0_u64);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            if rest == 0 {
                let word = words.trailing_zeros();
                (first, rest) = (64 * word, *set.get(word as usize)?);
                words &= words - 1;
            }
            let member = first + rest.trailing_zeros();
            rest &= rest - 1;
            Some(member as Index)
        },
    )
}
