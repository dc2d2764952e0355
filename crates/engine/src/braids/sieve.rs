//! Rounds of singles under every assumption at once.
//!
//! No n singles do more than n rounds of them, and few assumptions reach a contradiction in a few
//! rounds. Here each candidate has a vector with one bit for each assumption: whether it is left
//! under that one. A round then serves 256 assumptions, and has no branch to guess.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};
use fearless_simd_macros::simd;

use super::bits::ByIndex;
use super::fields::{Fields, Index};
use super::guardians::Guardians;

const LANES: usize = 256;

/// A bit for each of 256 candidates.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Lanes([u64; 4]);

impl Lanes {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u64x4<S> {
        u64x4::load_array_ref(simd, &self.0)
    }
}

pub(super) struct Sieve {
    /// The variables' candidates, the variables of nine first and those of one last.
    members: Vec<Index>,
    /// How many variables there are of each size.
    counts: [usize; 10],
    /// Each candidate's variables.
    variables: Vec<[u16; 4]>,
    /// For each 256 assumptions and each candidate, those that leave it.
    compatible: Vec<Lanes>,
    /// The candidates that each group kills: with 2n those of the nth group's line, with 2n + 1 of its box.
    rests: Vec<(Index, u16)>,
    /// For each 256 assumptions and each candidate, those that still leave it.
    left: Vec<Lanes>,
    /// For each 256 assumptions and each variable, those that leave it under two candidates.
    tallied: Vec<Lanes>,
    /// For each 256 assumptions, those that have failed, and whether a further round would change anything.
    failed: [(Lanes, bool); 3],
    assumed: ByIndex,
    rounds: usize,
    /// Room for the work of one round: by candidate, and by the numbers of `rests`.
    placed: Vec<Lanes>,
    has_rest: Vec<Lanes>,
}

impl Sieve {
    pub fn new(fields: &Fields) -> Self {
        let count = fields.candidates.len();
        let (mut members, mut counts, mut variables) = (Vec::new(), [0; 10], vec![[0; 4]; count]);
        let mut compatible = vec![Lanes([!0; 4]); count * count.div_ceil(LANES)];
        for (variable, own) in (0..).zip(fields.variables().map(|field| &field.members)) {
            members.extend_from_slice(own);
            counts[own.len()] += 1;
            for member in own.iter().map(|&member| usize::from(member)) {
                let [_, b, c, d] = variables[member];
                variables[member] = [b, c, d, variable];
                for rival in own.iter().map(|&rival| usize::from(rival)) {
                    compatible[rival / LANES * count + member].0[rival / 64 % 4] &=
                        !(u64::from(rival != member) << (rival % 64));
                }
            }
        }
        let rests = (0..).zip(fields.groups.iter().flat_map(|group| &group.rest));
        let rests =
            rests.flat_map(|(number, rest)| rest.iter().map(move |&member| (member, number))).collect();
        let (lanes, chunks) = (|count| vec![Lanes::default(); count], count.div_ceil(LANES));
        let [left, tallied] = [count, counts.iter().sum()].map(|count| lanes(chunks * count));
        let (placed, has_rest, failed) = (lanes(count), lanes(2 * fields.groups.len()), Default::default());
        Self {
            members,
            counts,
            variables,
            compatible,
            rests,
            left,
            tallied,
            failed,
            assumed: [0; 12],
            rounds: 0,
            placed,
            has_rest,
        }
    }

    /// Assumes each of the candidates `left`.
    pub fn begin(&mut self, level: Level, left: &ByIndex) {
        for chunk in 0..self.placed.len().div_ceil(LANES) {
            dispatch!(level, simd => self.assume(simd, chunk, left));
        }
        self.rounds = 0;
    }

    /// The assumptions that empty a variable or a relation within so many rounds, if no more were made before.
    pub fn suspects(&mut self, level: Level, guardians: &Guardians, rounds: usize) -> ByIndex {
        let mut suspects = [0; 12];
        for chunk in 0..self.placed.len().div_ceil(LANES) {
            dispatch!(level, simd => self.follow(simd, chunk, guardians, rounds.saturating_sub(self.rounds)));
            suspects[4 * chunk..][..4].copy_from_slice(&self.failed[chunk].0.0);
        }
        self.rounds = self.rounds.max(rounds);
        suspects
    }

    #[simd]
    fn assume<S: Simd>(&mut self, simd: S, chunk: usize, is_left: &ByIndex) {
        let (count, variables) = (self.placed.len(), self.counts.iter().sum::<usize>());
        let (left, compatible) =
            (&mut self.left[chunk * count..][..count], &self.compatible[chunk * count..]);
        // An assumption that is not left has no candidates, and so its lane soon stands still.
        let assumed = u64x4::from_slice(simd, &is_left[4 * chunk..][..4]);
        for ((left, compatible), &word) in left.chunks_mut(64).zip(compatible.chunks(64)).zip(is_left) {
            for (bit, (left, compatible)) in left.iter_mut().zip(compatible).enumerate() {
                let is_left = u64x4::splat(simd, 0_u64.wrapping_sub(word >> bit & 1));
                (compatible.load(simd) & is_left & assumed).store_array(&mut left.0);
            }
        }
        let tallied = &mut self.tallied[chunk * variables..];
        let failed = tally::<S, false>(simd, &self.members, &self.counts, left, tallied) & assumed;
        failed.store_array(&mut self.failed[chunk].0.0);
        (self.failed[chunk].1, self.assumed) = (true, *is_left);
    }

    #[simd]
    fn follow<S: Simd>(&mut self, simd: S, chunk: usize, guardians: &Guardians, rounds: usize) {
        let Self { members, counts, variables, rests, left, placed, tallied, has_rest, .. } = self;
        let left = &mut left[chunk * placed.len()..][..placed.len()];
        let tallied = &mut tallied[chunk * counts.iter().sum::<usize>()..];
        let (mut failed, mut moves) = (self.failed[chunk].0.load(simd), self.failed[chunk].1);
        for _ in 0..rounds {
            if !moves {
                break;
            }
            for ((placed, left), &variables) in placed.iter_mut().zip(&*left).zip(&*variables) {
                (left.load(simd) & in_any(simd, tallied, variables)).store_array(&mut placed.0);
            }
            for relation in guardians.least() {
                let (_, twice) = count(simd, relation, left);
                for guardian in relation.iter().map(|&guardian| usize::from(guardian)) {
                    (placed[guardian].load(simd) | (left[guardian].load(simd) & !twice))
                        .store_array(&mut placed[guardian].0);
                }
            }
            has_rest.fill(Lanes::default());
            for &(member, rest) in &*rests {
                let has = &mut has_rest[usize::from(rest)];
                (has.load(simd) | left[usize::from(member)].load(simd)).store_array(&mut has.0);
            }
            failed |= tally::<S, true>(simd, members, counts, placed, tallied);
            let mut lost = u64x4::splat(simd, 0);
            for ((placed, left), &variables) in placed.iter().zip(&mut *left).zip(&*variables) {
                let gone = left.load(simd) & in_any(simd, tallied, variables) & !placed.load(simd);
                (left.load(simd) ^ gone).store_array(&mut left.0);
                lost |= gone;
            }
            // With nothing left in the rest of its line, a group kills the rest of its box, and the other way round.
            for &(member, rest) in &*rests {
                let left = &mut left[usize::from(member)];
                let gone = left.load(simd) & !has_rest[usize::from(rest ^ 1)].load(simd);
                (left.load(simd) ^ gone).store_array(&mut left.0);
                lost |= gone;
            }
            moves = (lost & !failed).simd_ne(0).any_true();
            if moves {
                failed |= tally::<S, false>(simd, members, counts, left, tallied);
            }
        }
        for relation in guardians.least() {
            failed |= !count(simd, relation, left).0;
        }
        (failed & u64x4::from_slice(simd, &self.assumed[4 * chunk..][..4]))
            .store_array(&mut self.failed[chunk].0.0);
        self.failed[chunk].1 = moves;
    }
}

/// Where at least one of these candidates is, and where at least two are.
#[inline(always)]
fn count<S: Simd>(simd: S, members: &[Index], candidates: &[Lanes]) -> (u64x4<S>, u64x4<S>) {
    let (mut once, mut twice) = (u64x4::splat(simd, 0), u64x4::splat(simd, 0));
    for &member in members {
        let lanes = candidates[usize::from(member)].load(simd);
        twice |= once & lanes;
        once |= lanes;
    }
    (once, twice)
}

#[inline(always)]
fn in_any<S: Simd>(simd: S, tallied: &[Lanes], variables: [u16; 4]) -> u64x4<S> {
    let [a, b, c, d] = variables;
    tallied[usize::from(a)].load(simd)
        | tallied[usize::from(b)].load(simd)
        | tallied[usize::from(c)].load(simd)
        | tallied[usize::from(d)].load(simd)
}

/// Counts each variable's candidates, and returns the lanes that fail.
///
/// Of those that are left, `tallied` gets where it has under two, and it fails with none. Of those
/// that are `PLACED`, `tallied` gets where it has one, and it fails with two.
#[simd]
fn tally<S: Simd, const PLACED: bool>(
    simd: S,
    mut members: &[Index],
    counts: &[usize; 10],
    candidates: &[Lanes],
    mut tallied: &mut [Lanes],
) -> u64x4<S> {
    let mut failed = u64x4::splat(simd, 0);
    // Written out for each size, so that the inner loop is unrolled.
    macro_rules! sizes {
        ($($size:literal)*) => {$(
            let own = members.split_off(..$size * counts[$size]).expect("they were counted");
            let out = tallied.split_off_mut(..counts[$size]).expect("they were counted");
            for (own, out) in own.as_chunks::<$size>().0.iter().zip(out) {
                let (once, twice) = count(simd, own, candidates);
                failed |= if PLACED { twice } else { !once };
                if PLACED { once } else { !twice }.store_array(&mut out.0);
            }
        )*};
    }
    sizes!(9 8 7 6 5 4 3 2 1);
    failed
}
