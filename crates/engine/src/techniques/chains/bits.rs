//! Sets and tables over the candidates of one position, which are numbered from 0.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Index, IndexMut, Sub, SubAssign};

#[cfg(target_arch = "x86_64")]
use fearless_simd::{SimdBase, SimdFrom, u64x4};

/// Runs `work` compiled for AVX2, where there is that and a set fits one register. All that `work`
/// calls must be inlined to gain from it.
#[inline(always)]
pub(super) fn vectorized<const W: usize, R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if W == 4
        && let Some(avx2) = fearless_simd::Level::new().as_avx2()
    {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}

/// A candidate's number. Numbers rise cell by cell, and within a cell by digit.
pub(super) type Id = u16;

/// Holds any list of candidates, and what is written past its end.
pub(super) type Room = [Id; ROOM];
pub(super) const ROOM: usize = MOST + 8;
const MOST: usize = 1024;

/// A set of up to `64 * W` candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(32))]
pub(super) struct Bits<const W: usize>(pub [u64; W]);

impl<const W: usize> Bits<W> {
    pub const NONE: Self = Self([0; W]);

    /// The same set, by way of a 256-bit vector. That takes no instruction, and needs no AVX2. But
    /// without it the compiler splits most sets into words or halves, even where one register would do.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_mut))]
    fn whole(mut self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
            for words in self.0.as_chunks_mut().0 {
                let vector = std::arch::x86_64::__m256i::from(u64x4::load_array_ref(sse2, words));
                u64x4::simd_from(sse2, vector).store_array(words);
            }
        }
        self
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.whole().0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn has(&self, id: Id) -> bool {
        self.0[usize::from(id) / 64 % W] >> (id % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn iter(self) -> Ids<W> {
        let words = (0..W).fold(0, |words, index| words | u32::from(self.0[index] != 0) << index);
        Ids { bits: self, words }
    }

    /// The members, written to `room`. The first `AHEAD` of each word are taken without a branch,
    /// which beats [`Self::iter`] where little is done with each.
    #[inline(always)]
    pub fn list<const AHEAD: usize>(self, room: &mut Room) -> &[Id] {
        let mut length = 0;
        for index in 0..W {
            let (mut word, mut place) = (self.0[index], length);
            length += word.count_ones() as usize;
            loop {
                for id in &mut room[place % MOST..][..AHEAD] {
                    *id = (64 * index) as Id + word.trailing_zeros() as Id;
                    word &= word.wrapping_sub(1);
                }
                place += AHEAD;
                if word == 0 {
                    break;
                }
            }
        }
        &room[..length]
    }
}

/// Walks a set with one branch a member, however they are spread over the words.
pub(super) struct Ids<const W: usize> {
    bits: Bits<W>,
    words: u32,
}

impl<const W: usize> Iterator for Ids<W> {
    type Item = Id;

    #[inline(always)]
    fn next(&mut self) -> Option<Id> {
        if self.words == 0 {
            return None;
        }
        let index = self.words.trailing_zeros() as usize % W;
        let word = self.bits.0[index];
        let rest = word & word.wrapping_sub(1);
        self.bits.0[index] = rest;
        self.words &= self.words - u32::from(rest == 0);
        Some((64 * index) as Id + word.trailing_zeros() as Id)
    }
}

macro_rules! operator {
    ($Trait:ident $name:ident $Assign:ident $assign:ident |$a:ident, $b:ident| $word:expr) => {
        impl<const W: usize> $Trait for Bits<W> {
            type Output = Self;

            #[inline(always)]
            fn $name(mut self, other: Self) -> Self {
                let (own, other) = (self.whole(), other.whole());
                for index in 0..W {
                    let ($a, $b) = (own.0[index], other.0[index]);
                    self.0[index] = $word;
                }
                self.whole()
            }
        }

        impl<const W: usize> $Assign for Bits<W> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$name(other);
            }
        }
    };
}

operator!(BitOr bitor BitOrAssign bitor_assign |a, b| a | b);
operator!(BitAnd bitand BitAndAssign bitand_assign |a, b| a & b);
operator!(Sub sub SubAssign sub_assign |a, b| a & !b);

/// A value for each candidate.
#[derive(Clone)]
pub(super) struct ByCandidate<T, const W: usize>([[T; 64]; W]);

impl<T: Copy, const W: usize> ByCandidate<T, W> {
    #[inline(always)]
    pub fn filled(value: T) -> Self {
        Self([[value; 64]; W])
    }
}

impl<T, const W: usize> Index<Id> for ByCandidate<T, W> {
    type Output = T;

    /// The remainder changes nothing, and spares the bounds check.
    #[inline(always)]
    fn index(&self, id: Id) -> &T {
        &self.0.as_flattened()[usize::from(id) % (64 * W)]
    }
}

impl<T, const W: usize> IndexMut<Id> for ByCandidate<T, W> {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.0.as_flattened_mut()[usize::from(id) % (64 * W)]
    }
}
