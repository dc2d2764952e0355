//! A position as a string of bits in which every variable is a field.
//!
//! A field has a bit for each candidate that its variable had at the start, so a candidate has four.
//!
//! ```text
//!     field    r1c1     r1c2  ...  5R1    ...
//!     bits     2 5 7    5 9        c1 c2 c8
//!     low      1 0 0    1 0        1  0  0
//!     high     0 0 1    0 1        0  0  1
//! ```
//!
//! Placing a candidate is then one AND, and a subtraction finds the empty fields and the singles of
//! all variables at once. The hardest puzzles fit in two or three 512-bit vectors.
//!
//! For groups a field is cut into its mini-lines, and the same arithmetic finds the fields that have
//! candidates in just one of them.

use fearless_simd::prelude::*;

use super::bits::{Bits, ByIndex, any, but_one};
use super::fields::{Fields, Index};
use crate::grid::Candidate;
use crate::solve::{Contradiction, bits};

/// A position within a packing.
#[derive(Clone, Copy)]
pub(super) struct State<const WORDS: usize> {
    /// The candidates that are left, the placed ones among them.
    pub left: Bits<WORDS>,
    pub placed: Bits<WORDS>,
}

pub(super) struct Packing<const WORDS: usize> {
    pub fields: Fields,
    /// The bits of each candidate and each group, and one of them. A group has only those of its
    /// candidates' bits that are in its line and its box.
    own: Vec<Bits<WORDS>>,
    bit: Vec<u16>,
    /// What placing each leaves.
    leaves: Vec<Bits<WORDS>>,
    /// The candidate of each bit, and the group if it has one.
    owner: Box<[[[Index; 64]; WORDS]; 2]>,
    low: Bits<WORDS>,
    high: Bits<WORDS>,
    /// The high bit of each mini-line.
    cuts: Bits<WORDS>,
    /// The bits of all groups.
    grouped: Bits<WORDS>,
    /// Every candidate, and one bit of each.
    all: ByIndex,
    firsts: Bits<WORDS>,
    pub start: State<WORDS>,
}

impl<const WORDS: usize> Packing<WORDS> {
    pub fn new(fields: Fields) -> Self {
        let (none, count) = (Bits::NONE, fields.candidates.len() + fields.groups.len());
        let (mut own, mut bit) = (vec![none; count], vec![0; count]);
        let [mut low, mut high, mut cuts, mut all, mut grouped] = [none; 5];
        let mut owner = Box::new([[[0; 64]; WORDS]; 2]);
        let mut give = |place: usize, index: Index, kind: usize| {
            own[usize::from(index)].insert(place);
            bit[usize::from(index)] = place as u16;
            owner[kind][place / 64][place % 64] = index;
        };
        for field in &fields.fields {
            low.insert(field.start);
            high.insert(field.start + field.members.len() - 1);
            for (place, &member) in (field.start..).zip(&field.members) {
                all.insert(place);
                give(place, member, 0);
            }
            let mut start = field.start;
            for &(size, group) in &field.mini_lines {
                for (place, group) in (start..start + usize::from(size)).zip(group.into_iter().cycle()) {
                    grouped.insert(place);
                    give(place, group, 1);
                }
                start += usize::from(size);
                cuts.insert(start - 1);
            }
        }
        cuts.add(&high);
        let mut leaves = vec![all; count];
        for field in &fields.fields {
            let mut rivals = none;
            field.members.iter().for_each(|&member| rivals.add(&own[usize::from(member)]));
            field.members.iter().for_each(|&member| leaves[usize::from(member)].remove(&rivals));
        }
        let (of_candidates, of_groups) = leaves.split_at_mut(fields.candidates.len());
        of_candidates.iter_mut().zip(&own).for_each(|(leaves, own)| leaves.add(own));
        for (leaves, group) in of_groups.iter_mut().zip(&fields.groups) {
            group.rest.iter().flatten().for_each(|&rival| leaves.remove(&own[usize::from(rival)]));
        }
        let mut firsts = none;
        bit[..fields.candidates.len()].iter().for_each(|&bit| firsts.insert(bit.into()));
        Self {
            all: fields.all(),
            firsts,
            fields,
            own,
            bit,
            leaves,
            owner,
            low,
            high,
            cuts,
            grouped,
            start: State { left: all, placed: none },
        }
    }

    pub fn indices(&self) -> std::ops::Range<Index> {
        0..self.fields.candidates.len() as Index
    }

    /// The bits of the candidates that pass a test.
    pub(crate) fn bits_of(&self, test: impl Fn(Candidate) -> bool) -> Bits<WORDS> {
        let mut bits = Bits::NONE;
        for (_, own) in
            self.fields.candidates.iter().zip(&self.own).filter(|(candidate, _)| test(**candidate))
        {
            bits.add(own);
        }
        bits
    }

    /// The candidates that some bits hold.
    #[inline(always)]
    pub fn by_index(&self, bits: &Bits<WORDS>) -> ByIndex {
        let mut words = self.all;
        for (word, owner) in self.owner[0].iter().enumerate() {
            for bit in crate::solve::bits(self.firsts.0[word] & !bits.0[word]) {
                words[usize::from(owner[bit] / 64)] ^= 1 << (owner[bit] % 64);
            }
        }
        words
    }

    #[inline(always)]
    pub fn own(&self, candidate: Index) -> &Bits<WORDS> {
        &self.own[usize::from(candidate)]
    }

    #[inline(always)]
    pub fn leaves(&self, candidate: Index) -> &Bits<WORDS> {
        &self.leaves[usize::from(candidate)]
    }

    #[inline(always)]
    pub fn holds(&self, bits: &Bits<WORDS>, candidate: Index) -> bool {
        bits.has(self.bit[usize::from(candidate)])
    }

    #[inline(always)]
    pub fn is_open(&self, state: &State<WORDS>, candidate: Index) -> bool {
        self.holds(&state.left, candidate) && !self.holds(&state.placed, candidate)
    }

    #[inline(always)]
    pub fn place(&self, state: &mut State<WORDS>, candidate: Index) {
        state.left.keep(self.leaves(candidate));
        state.placed.add(self.own(candidate));
    }

    #[inline(always)]
    pub fn remove(&self, state: &mut State<WORDS>, candidate: Index) {
        state.left.remove(self.own(candidate));
    }

    /// Whether some variable has no candidate. Only an empty field starts a borrow.
    #[inline(always)]
    pub(crate) fn has_empty<S: Simd>(&self, simd: S, left: &Bits<WORDS>) -> bool {
        let mut empty = S::u64s::splat(simd, 0);
        for index in 0..WORDS / S::u64s::LEN {
            let left = left.vector(simd, index);
            empty |= (left - self.low.vector(simd, index)) & !left & self.high.vector(simd, index);
        }
        empty.simd_ne(0).any_true()
    }

    /// Whether some variable has no candidate once this right object is taken.
    #[inline(always)]
    pub fn empties<S: Simd>(&self, simd: S, left: &Bits<WORDS>, object: Index) -> bool {
        let mut left = *left;
        left.keep(self.leaves(object));
        self.has_empty(simd, &left)
    }

    /// A candidate of each variable that is empty.
    pub fn of_empty(&self, left: &Bits<WORDS>) -> impl Iterator<Item = Index> {
        left.0.iter().zip(&self.high.0).zip(&self.owner[0]).flat_map(|((left, high), owner)| {
            bits(high & !((left & !high).wrapping_add(!high) | left)).map(|bit| owner[bit])
        })
    }

    /// The singles that are not placed, each as often as it is one. No variable may be empty.
    #[inline(always)]
    pub fn singles<S: Simd>(&self, simd: S, state: &State<WORDS>) -> Found<'_, WORDS> {
        Found::new::<S>(
            &self.owner[0],
            &state.left,
            #[inline(always)]
            |index| {
                let left = state.left.vector(simd, index);
                // Taking the lowest bit from a field leaves it empty just if it is a single.
                let more = (left & (left - self.low.vector(simd, index))) | state.placed.vector(simd, index);
                let high = self.high.vector(simd, index);
                high & !any::<S>(more, high)
            },
        )
    }

    /// The same among the variables that have one of the bits `linked`. Variables may be empty.
    #[inline(always)]
    pub fn singles_after<S: Simd>(
        &self,
        simd: S,
        state: &State<WORDS>,
        linked: &Bits<WORDS>,
    ) -> Found<'_, WORDS> {
        Found::new::<S>(
            &self.owner[0],
            &state.left,
            #[inline(always)]
            |index| {
                let (left, placed) = (state.left.vector(simd, index), state.placed.vector(simd, index));
                let (linked, low, high) =
                    (linked.vector(simd, index), self.low.vector(simd, index), self.high.vector(simd, index));
                any::<S>(linked, high)
                    & any::<S>(left, high)
                    & !any::<S>(but_one::<S>(left, low, high) | placed, high)
            },
        )
    }

    /// The groups among `unused` that are all that is left of some variable, each as often as it is.
    /// Only variables with one of the bits `within` count.
    #[inline(always)]
    pub fn groups<S: Simd>(
        &self,
        simd: S,
        left: &Bits<WORDS>,
        unused: &Bits<WORDS>,
        within: &Bits<WORDS>,
    ) -> Found<'_, WORDS> {
        Found::new::<S>(
            &self.owner[1],
            left,
            #[inline(always)]
            |index| {
                let (left, unused, within) =
                    (left.vector(simd, index), unused.vector(simd, index), within.vector(simd, index));
                let (low, high, cuts) = (
                    self.low.vector(simd, index),
                    self.high.vector(simd, index),
                    self.cuts.vector(simd, index),
                );
                let is_spread = any::<S>(but_one::<S>(any::<S>(left, cuts), low, high), high);
                any::<S>(but_one::<S>(left, low, high) & unused, high) & any::<S>(within, high) & !is_spread
            },
        )
    }

    /// The groups that a chain may use. One that is all of a variable before anything is assumed
    /// kills nothing, once chains of length 1 have been applied.
    #[inline(always)]
    pub fn unused_groups<S: Simd>(&self, simd: S, state: &State<WORDS>) -> Bits<WORDS> {
        let mut unused = self.grouped;
        for group in self.groups(simd, &state.left, &self.grouped, &state.left) {
            unused.remove(self.own(group));
        }
        unused
    }

    /// Places singles until there are no more.
    #[inline(always)]
    pub(crate) fn settle<S: Simd>(&self, simd: S, state: &mut State<WORDS>) -> Result<(), Contradiction> {
        while !self.has_empty(simd, &state.left) {
            let singles = self.singles(simd, state);
            if singles.is_empty() {
                return Ok(());
            }
            for single in singles {
                self.place(state, single);
            }
        }
        Err(Contradiction)
    }
}

/// The singles or the groups of some fields.
pub(super) struct Found<'a, const WORDS: usize> {
    owner: &'a [[Index; 64]; WORDS],
    left: Bits<WORDS>,
    /// The high bit of each field that is still to come, and the words that have one.
    flags: Bits<WORDS>,
    words: u64,
}

impl<'a, const WORDS: usize> Found<'a, WORDS> {
    /// `flagged` gives the flags of each vector.
    #[inline(always)]
    fn new<S: Simd>(
        owner: &'a [[Index; 64]; WORDS],
        left: &Bits<WORDS>,
        flagged: impl Fn(usize) -> S::u64s,
    ) -> Self {
        let (mut flags, mut words) = (Bits::NONE, 0);
        for index in 0..WORDS / S::u64s::LEN {
            let vector = flagged(index);
            vector.store_slice(&mut flags.0[index * S::u64s::LEN..][..S::u64s::LEN]);
            words |= vector.simd_ne(0).to_bitmask() << (index * S::u64s::LEN);
        }
        Self { owner, left: *left, flags, words }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.words == 0
    }
}

impl<const WORDS: usize> Iterator for Found<'_, WORDS> {
    type Item = Index;

    #[inline(always)]
    fn next(&mut self) -> Option<Index> {
        if self.words == 0 {
            return None;
        }
        let word = self.words.trailing_zeros() as usize;
        let flags = self.flags.0[word];
        let rest = flags & flags.wrapping_sub(1);
        self.flags.0[word] = rest;
        self.words &= self.words - u64::from(rest == 0);
        let up_to_flag = self.left.0[word] & (flags ^ flags.wrapping_sub(1));
        Some(self.owner[word][(up_to_flag.leading_zeros() as usize ^ 63) % 64])
    }
}
