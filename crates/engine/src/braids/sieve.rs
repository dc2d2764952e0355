//! Rounds of singles under every assumption at once.
//!
//! No n singles do more than n rounds of them, and few assumptions reach a contradiction in a few
//! rounds. Here each candidate has a vector with one bit for each assumption: whether it is left
//! under that one. A round then serves 256 assumptions, and has no branch to guess.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};
use fearless_simd_macros::simd;

use super::bits::{ByIndex, members, without};
use super::fields::{Fields, Index};
use super::guardians::{Guardians, Members};
use super::lanes::{LANES, Lanes, Tables, transpose};
use super::round::{LEFT, Layout, place_of};

pub(super) struct Sieve {
    layout: Layout,
    /// For each 256 assumptions and each candidate, those that leave it.
    compatible: Vec<Lanes>,
    /// One for each 256 assumptions.
    tables: Tables,
    /// For each 256 assumptions, those that have failed, and whether a further round would change anything.
    failed: [(Lanes, bool); 3],
    /// Every candidate, and those that are left and so are assumed.
    all: ByIndex,
    assumed: ByIndex,
    rounds: usize,
    /// Room for the work of one round, two for each group.
    has_rest: Vec<Lanes>,
}

impl Sieve {
    pub fn new(fields: &Fields) -> Self {
        let (count, layout) = (fields.candidates.len(), Layout::new(fields));
        let mut compatible = vec![Lanes([!0; 4]); count * count.div_ceil(LANES)];
        for (chunk, compatible) in compatible.chunks_mut(count.max(1)).enumerate() {
            for field in fields.variables() {
                let mut all = Lanes::default();
                for member in field.members.iter().map(|&member| usize::from(member)) {
                    all.0[member / 64 % 4] |= u64::from(member / LANES == chunk) << (member % 64);
                }
                for &member in &field.members {
                    let own = &mut compatible[usize::from(member)].0;
                    *own = std::array::from_fn(|word| own[word] & !all.0[word]);
                }
            }
        }
        (0..count).for_each(|own| compatible[own / LANES * count + own].0[own / 64 % 4] |= 1 << (own % 64));
        Self {
            layout,
            compatible,
            tables: Tables::new(count.div_ceil(LANES)),
            failed: Default::default(),
            all: fields.all(),
            assumed: [0; 12],
            rounds: 0,
            has_rest: vec![Lanes::default(); 2 * fields.groups.len()],
        }
    }

    fn chunks(&self) -> std::ops::Range<usize> {
        0..self.layout.candidates().div_ceil(LANES)
    }

    /// Assumes each of the candidates `left`.
    pub fn begin(&mut self, level: Level, left: &ByIndex) {
        (self.assumed, self.rounds) = (*left, 0);
        for chunk in self.chunks() {
            dispatch!(level, simd => self.assume(simd, chunk));
        }
    }

    /// The assumptions that empty a variable or a relation within so many rounds, if no more were made before.
    pub fn suspects(&mut self, level: Level, guardians: &Guardians, rounds: usize) -> ByIndex {
        let mut suspects = [0; 12];
        for chunk in self.chunks() {
            let more = rounds.saturating_sub(self.rounds);
            dispatch!(level, simd => self.follow(simd, chunk, guardians.least(), more));
            suspects[4 * chunk..][..4].copy_from_slice(&self.failed[chunk].0.0);
        }
        self.rounds = self.rounds.max(rounds);
        suspects
    }

    /// The assumptions among `left` that fail in any number of rounds. What has followed from one in a
    /// larger position follows here too, so the rounds go on from there if they can.
    pub fn refuted(&mut self, level: Level, guardians: &Guardians, left: &ByIndex) -> ByIndex {
        if without(*left, self.assumed) == [0; 12] {
            let gone = without(self.assumed, *left);
            (self.assumed, self.rounds) = (*left, 0);
            for chunk in self.chunks() {
                dispatch!(level, simd => self.remove(simd, chunk, gone));
            }
        } else {
            self.begin(level, left);
        }
        self.suspects(level, guardians, usize::MAX)
    }

    /// For each assumption, the candidates that the rounds so far have left.
    #[simd]
    pub fn leaves<S: Simd>(&mut self, simd: S) -> Vec<ByIndex> {
        let count = self.layout.candidates();
        let mut leaves = vec![[0; 12]; count];
        for (chunk, leaves) in leaves.chunks_mut(LANES).enumerate() {
            let table = self.tables.get(simd, chunk);
            for word in 0..count.div_ceil(64) {
                let mut rows = [Lanes::default(); 64];
                for (row, candidate) in rows.iter_mut().zip(64 * word..count) {
                    *row = Lanes::of(table.get::<LEFT>(place_of(candidate as Index)));
                }
                transpose(&mut rows);
                for (lane, leaves) in leaves.iter_mut().enumerate() {
                    leaves[word] = rows[lane % 64].0[lane / 64 % 4];
                }
            }
        }
        leaves
    }

    #[simd]
    fn assume<S: Simd>(&mut self, simd: S, chunk: usize) {
        let count = self.layout.candidates();
        let (mut table, mut place) = (self.tables.get(simd, chunk), 0);
        for compatible in &self.compatible[chunk * count..][..count] {
            table.set::<LEFT>(place, compatible.load(simd));
            place += place_of(1);
        }
        self.failed[chunk].0 = Lanes::default();
        self.remove(simd, chunk, without(self.all, self.assumed));
    }

    #[inline(always)]
    fn remove<S: Simd>(&mut self, simd: S, chunk: usize, gone: ByIndex) {
        let mut table = self.tables.get(simd, chunk);
        for candidate in members(gone) {
            table.set::<LEFT>(place_of(candidate), u8x32::splat(simd, 0));
        }
        self.failed[chunk].1 = true;
    }

    #[simd]
    fn follow<S: Simd>(&mut self, simd: S, chunk: usize, relations: &[Members], rounds: usize) {
        let assumed = Lanes(self.assumed.as_chunks().0[chunk]).load(simd);
        let Self { layout, tables, has_rest, failed, .. } = self;
        let (table, (kept, moves)) = (&mut tables.get(simd, chunk), &mut failed[chunk]);
        let mut failed = kept.load(simd);
        for _ in 0..rounds {
            if !*moves {
                break;
            }
            let (clashed, lost) = layout.round(table, relations, has_rest);
            failed |= clashed;
            *moves = (lost & assumed & !failed).simd_ne(0).any_true();
        }
        failed |= layout.find_empty(table, relations);
        *kept = Lanes::of(failed & assumed);
    }
}
