//! Rounds of singles under every assumption at once.
//!
//! No n singles do more than n rounds of them, and few assumptions reach a contradiction in a few
//! rounds. Here each candidate has a vector with one bit for each assumption: whether it is left
//! under that one. A round then serves 256 assumptions, and has no branch to guess.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};
use fearless_simd_macros::simd;

use super::packing::{ByIndex, Fields, Index};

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
    /// By candidate.
    left: Vec<Lanes>,
    placed: Vec<Lanes>,
    /// By variable.
    tallied: Vec<Lanes>,
}

impl Sieve {
    pub fn new(fields: &Fields) -> Self {
        let count = fields.candidates.len();
        let (mut members, mut counts, mut variables) = (Vec::new(), [0; 10], vec![[0; 4]; count]);
        let mut compatible = vec![Lanes([!0; 4]); count * count.div_ceil(LANES)];
        for (variable, own) in (0..).zip(fields.members()) {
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
        let lanes = |count| vec![Lanes::default(); count];
        let (left, placed, tallied) = (lanes(count), lanes(count), lanes(counts.iter().sum()));
        Self { members, counts, variables, compatible, left, placed, tallied }
    }

    /// Those of the candidates `left` whose assumption empties a variable within so many rounds.
    pub(crate) fn suspects(&mut self, level: Level, left: &ByIndex, rounds: usize) -> ByIndex {
        let (mut suspects, count) = (*left, self.left.len());
        for (chunk, suspects) in
            suspects.as_chunks_mut::<4>().0[..count.div_ceil(LANES)].iter_mut().enumerate()
        {
            let failed = dispatch!(level, simd => self.fail(simd, chunk, left, rounds));
            suspects.iter_mut().zip(failed.0).for_each(|(suspects, failed)| *suspects &= failed);
        }
        suspects
    }

    #[simd]
    fn fail<S: Simd>(&mut self, simd: S, chunk: usize, is_left: &ByIndex, rounds: usize) -> Lanes {
        let Self { members, counts, variables, compatible, left, placed, tallied } = self;
        let compatible = &compatible[chunk * left.len()..];
        for ((left, compatible), &word) in left.chunks_mut(64).zip(compatible.chunks(64)).zip(is_left) {
            for (bit, (left, compatible)) in left.iter_mut().zip(compatible).enumerate() {
                (compatible.load(simd) & u64x4::splat(simd, 0_u64.wrapping_sub(word >> bit & 1)))
                    .store_array(&mut left.0);
            }
        }
        let mut failed = tally::<S, false>(simd, members, counts, left, tallied);
        for _ in 0..rounds {
            for ((placed, left), &variables) in placed.iter_mut().zip(&*left).zip(&*variables) {
                (left.load(simd) & in_any(simd, tallied, variables)).store_array(&mut placed.0);
            }
            failed |= tally::<S, true>(simd, members, counts, placed, tallied);
            let mut lost = u64x4::splat(simd, 0);
            for ((placed, left), &variables) in placed.iter().zip(&mut *left).zip(&*variables) {
                let gone = left.load(simd) & in_any(simd, tallied, variables) & !placed.load(simd);
                (left.load(simd) ^ gone).store_array(&mut left.0);
                lost |= gone;
            }
            if !(lost & !failed).simd_ne(0).any_true() {
                break;
            }
            failed |= tally::<S, false>(simd, members, counts, left, tallied);
        }
        let mut lanes = Lanes::default();
        failed.store_array(&mut lanes.0);
        lanes
    }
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
    let none = u64x4::splat(simd, 0);
    let mut failed = none;
    // Written out for each size, so that the inner loop is unrolled.
    macro_rules! sizes {
        ($($size:literal)*) => {$(
            let own = members.split_off(..$size * counts[$size]).expect("they were counted");
            let out = tallied.split_off_mut(..counts[$size]).expect("they were counted");
            for (own, out) in own.as_chunks::<$size>().0.iter().zip(out) {
                let (mut once, mut twice) = (none, none);
                for &member in own {
                    let lanes = candidates[usize::from(member)].load(simd);
                    twice |= once & lanes;
                    once |= lanes;
                }
                failed |= if PLACED { twice } else { !once };
                if PLACED { once } else { !twice }.store_array(&mut out.0);
            }
        )*};
    }
    sizes!(9 8 7 6 5 4 3 2 1);
    failed
}
