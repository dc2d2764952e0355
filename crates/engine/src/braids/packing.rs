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

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;

use crate::grid::{Candidate, Constraint, Position};
use crate::solve::Contradiction;

/// A candidate's place in [`Packing::candidates`].
pub(super) type Index = u16;

/// Some candidates, each as the bit of its index.
pub(super) type ByIndex = [u64; 12];

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Bits<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    fn has(&self, bit: u16) -> bool {
        self.0[usize::from(bit / 64)] >> (bit % 64) & 1 == 1
    }

    fn insert(&mut self, bit: usize) {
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
    fn remove(&mut self, other: &Self) {
        for word in 0..WORDS {
            self.0[word] &= !other.0[word];
        }
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own & !other == 0)
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, index: usize) -> S::u64s {
        S::u64s::from_slice(simd, &self.0[index * S::u64s::LEN..][..S::u64s::LEN])
    }
}

/// A position within a packing.
#[derive(Clone, Copy)]
pub(super) struct State<const WORDS: usize> {
    /// The candidates that are left, the placed ones among them.
    pub left: Bits<WORDS>,
    pub placed: Bits<WORDS>,
}

/// The open variables of a position, each with its candidates and the bit at which its field begins.
pub(super) struct Fields {
    pub candidates: Vec<Candidate>,
    fields: Vec<Field>,
    pub words: usize,
}

struct Field {
    members: ArrayVec<Index, 9>,
    start: usize,
}

impl Fields {
    /// Every open variable must have a candidate.
    pub fn new(position: &Position) -> Self {
        let mut candidates: Vec<Candidate> = position.candidates().iter().collect();
        // Removing one of few is the likeliest to give a single, so those are tried first.
        candidates.sort_by_key(|candidate| position.digits(candidate.cell).len());
        let mut fields: Vec<Field> = (0..324).map(|_| Field { members: ArrayVec::new(), start: 0 }).collect();
        for (index, &candidate) in (0..).zip(&candidates) {
            for variable in Constraint::around(candidate) {
                let number = match variable {
                    Constraint::Cell(cell) => cell.index(),
                    Constraint::House(house, digit) => 81 + 9 * house.index() + digit.index(),
                };
                fields[number].members.push(index);
            }
        }
        fields.retain(|field| !field.members.is_empty());
        // No field crosses a word. The small ones come last, and fill the gaps.
        fields.sort_by_key(|field| Reverse(field.members.len()));
        let mut used = [0; 48];
        for field in &mut fields {
            let word = used.iter().position(|used| used + field.members.len() <= 64);
            let word = word.expect("a word holds seven fields, and there are 324");
            field.start = 64 * word + used[word];
            used[word] += field.members.len();
        }
        Self { candidates, fields, words: used.iter().filter(|&&used| used > 0).count() }
    }

    /// The candidates of each variable, those with the most first.
    pub fn members(&self) -> impl Iterator<Item = &[Index]> {
        self.fields.iter().map(|field| &field.members[..])
    }
}

pub(super) struct Packing<const WORDS: usize> {
    pub candidates: Vec<Candidate>,
    /// Each candidate's four bits, and one of them.
    own: Vec<Bits<WORDS>>,
    bit: Vec<u16>,
    /// What placing each candidate leaves.
    leaves: Vec<Bits<WORDS>>,
    /// The candidate of each bit.
    owner: Box<[[Index; 64]; WORDS]>,
    low: Bits<WORDS>,
    high: Bits<WORDS>,
    pub start: State<WORDS>,
}

impl<const WORDS: usize> Packing<WORDS> {
    pub fn new(Fields { candidates, fields, .. }: Fields) -> Self {
        let none = Bits::NONE;
        let (mut own, mut bit) = (vec![none; candidates.len()], vec![0; candidates.len()]);
        let (mut low, mut high, mut all, mut owner) = (none, none, none, Box::new([[0; 64]; WORDS]));
        for Field { members, start } in &fields {
            low.insert(*start);
            high.insert(start + members.len() - 1);
            for (place, &member) in (*start..).zip(members) {
                all.insert(place);
                own[usize::from(member)].insert(place);
                bit[usize::from(member)] = place as u16;
                owner[place / 64][place % 64] = member;
            }
        }
        let mut leaves = vec![all; candidates.len()];
        for Field { members, .. } in &fields {
            let mut rivals = none;
            members.iter().for_each(|&member| rivals.add(&own[usize::from(member)]));
            members.iter().for_each(|&member| leaves[usize::from(member)].remove(&rivals));
        }
        leaves.iter_mut().zip(&own).for_each(|(leaves, own)| leaves.add(own));
        Self { candidates, own, bit, leaves, owner, low, high, start: State { left: all, placed: none } }
    }

    pub fn indices(&self) -> std::ops::Range<Index> {
        0..self.candidates.len() as Index
    }

    /// The bits of the candidates that pass a test.
    pub(crate) fn bits_of(&self, test: impl Fn(Candidate) -> bool) -> Bits<WORDS> {
        let mut bits = Bits::NONE;
        for (_, own) in self.candidates.iter().zip(&self.own).filter(|(candidate, _)| test(**candidate)) {
            bits.add(own);
        }
        bits
    }

    /// The candidates that some bits hold.
    #[inline(always)]
    pub fn by_index(&self, bits: &Bits<WORDS>) -> ByIndex {
        let mut words = [0; 12];
        for (word, own) in words.iter_mut().zip(self.bit.chunks(64)) {
            *word = own.iter().rev().fold(0, |word, &bit| 2 * word + u64::from(bits.has(bit)));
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

    /// The singles that are not placed, each as often as it is one. No variable may be empty.
    #[inline(always)]
    pub fn singles<S: Simd>(&self, simd: S, state: &State<WORDS>) -> Singles<'_, WORDS> {
        let (mut flags, mut words) = (Bits::NONE, 0);
        for index in 0..WORDS / S::u64s::LEN {
            let (left, high) = (state.left.vector(simd, index), self.high.vector(simd, index));
            // Taking the lowest bit from a field leaves it empty just if it is a single.
            let more = (left & (left - self.low.vector(simd, index))) | state.placed.vector(simd, index);
            let single = high & !(((more & !high) + !high) | more);
            single.store_slice(&mut flags.0[index * S::u64s::LEN..][..S::u64s::LEN]);
            words |= single.simd_ne(0).to_bitmask() << (index * S::u64s::LEN);
        }
        Singles { owner: &self.owner, left: state.left, flags, words }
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

pub(super) struct Singles<'a, const WORDS: usize> {
    owner: &'a [[Index; 64]; WORDS],
    left: Bits<WORDS>,
    /// The high bit of each field that is still to come, and the words that have one.
    flags: Bits<WORDS>,
    words: u64,
}

impl<const WORDS: usize> Singles<'_, WORDS> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.words == 0
    }
}

impl<const WORDS: usize> Iterator for Singles<'_, WORDS> {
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
