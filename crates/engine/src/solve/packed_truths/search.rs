//! The search for a filling among packed truths.
//!
//! It branches as the plain search does, and so finds the same filling: what is forced between two
//! branches does not depend on the order. It must, for the smallest frames depend on the fillings.

use arrayvec::ArrayVec;
use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x32, u8x32};
use fearless_simd_macros::simd;

use super::{Block, MOST_TRUTHS, PackedTruths};
use crate::grid::Outline;
use crate::solve::filling::Filling;
use crate::solve::{Budget, GaveUp};

/// A truth that is met keeps the bit of its candidate, so taking two rivals at once empties it.
#[derive(Clone, Copy)]
struct State<S: Simd, const N: usize> {
    left: [u8x32<S>; N],
    unmet: u128,
}

impl PackedTruths {
    /// The same as [`Filling::fill`], for a frame within the scope and a filling that has gone on from the
    /// start. With `random` it is then extended.
    pub fn fill(
        &self,
        level: Level,
        from: &Filling,
        frame: Outline,
        random: Option<&mut Rng>,
        budget: &mut Budget,
    ) -> Result<Option<Filling>, GaveUp> {
        dispatch!(level, simd => match self.width {
            1 => self.search::<_, 1>(simd, from, frame, random, budget),
            2 => self.search::<_, 2>(simd, from, frame, random, budget),
            3 => self.search::<_, 3>(simd, from, frame, random, budget),
            _ => self.search::<_, 4>(simd, from, frame, random, budget),
        })
    }

    #[simd]
    fn search<S: Simd, const N: usize>(
        &self,
        simd: S,
        from: &Filling,
        frame: Outline,
        random: Option<&mut Rng>,
        budget: &mut Budget,
    ) -> Result<Option<Filling>, GaveUp> {
        let (own, rivals) = (self.own.as_chunks::<N>().0, self.rivals.as_chunks::<N>().0);
        let start = self.state::<S, N>(simd, from);
        let mut state = State { unmet: start.unmet & self.truths_of(frame), ..start };
        // The other truths may be left empty.
        let (truths, mut others) = (state.unmet, state.left);
        for (at, others) in others.iter_mut().enumerate() {
            let is_own = mask8x32::from_bitmask(simd, u64::from((truths >> (32 * at)) as u32));
            *others = is_own.select(u8x32::splat(simd, 0), u8x32::splat(simd, 1));
        }
        let mut waiting = ArrayVec::<_, MOST_TRUTHS>::new();
        loop {
            budget.step()?;
            if state.has_empty(&others) {
                let Some(other) = waiting.pop() else { return Ok(None) };
                state = other;
            }
            let (bytes, mut rest) = (state.bytes(), state.left);
            let first = |truth: u32| self.first(truth as usize, bytes.as_flattened()[truth as usize]);
            let singles = drop_one(&mut rest) & state.unmet;
            if singles != 0 {
                // Two at a time, for the processor would not foresee the end of a loop over them all.
                for number in [first(singles.trailing_zeros()), first(singles.ilog2())] {
                    state.remove(&rivals[number]);
                    state.unmet &= !self.meets[number];
                }
                continue;
            } else if state.unmet == 0 {
                let mut filling = *from;
                state.unmet = start.unmet;
                while state.unmet & truths != 0 {
                    let number = first((state.unmet & truths).trailing_zeros());
                    filling.take(self.candidates[number].0, self.candidates[number].1);
                    state.unmet &= !self.meets[number];
                }
                if let Some(random) = random {
                    self.extend(state, &mut filling, random);
                }
                return Ok(Some(filling));
            }
            // With no single, striking one candidate out empties no truth.
            let (number, mut other) = (first(self.tightest(rest, state.unmet).trailing_zeros()), state);
            other.remove(&own[number]);
            waiting.push(other);
            state.remove(&rivals[number]);
            state.unmet &= !self.meets[number];
        }
    }

    /// The same as [`Filling::extended`], within the scope.
    #[inline(always)]
    fn extend<S: Simd, const N: usize>(
        &self,
        mut state: State<S, N>,
        filling: &mut Filling,
        random: &mut Rng,
    ) {
        let rivals = self.rivals.as_chunks::<N>().0;
        loop {
            let (bytes, mut rest) = (state.bytes(), state.left);
            let open = state.unmet & !empty(&rest);
            if open == 0 {
                return;
            }
            let mut tightest = drop_one(&mut rest) & open;
            if tightest == 0 {
                tightest = self.tightest(rest, open);
            }
            let truth = tightest.trailing_zeros() as usize;
            let mut left = bytes.as_flattened()[truth];
            // A cell takes its first digit, and a digit any of its places.
            if self.of_cells >> truth & 1 == 0 {
                for _ in 0..random.usize(..left.count_ones() as usize) {
                    left &= left - 1;
                }
            }
            let number = self.first(truth, left);
            filling.take(self.candidates[number].0, self.candidates[number].1);
            state.remove(&rivals[number]);
            state.unmet &= !self.meets[number];
        }
    }

    /// The number of the first of these candidates of a truth.
    #[inline(always)]
    fn first(&self, truth: usize, left: u8) -> usize {
        self.members[truth][u32::from(left).trailing_zeros() as usize % 8].into()
    }

    /// Those of some truths that the plain search would choose among, if none is a single. `rest` is what
    /// they have left, but for the first candidate of each.
    #[inline(always)]
    fn tightest<S: Simd, const N: usize>(&self, mut rest: [u8x32<S>; N], truths: u128) -> u128 {
        let mut tightest = drop_one(&mut rest) & truths;
        if tightest == 0 {
            tightest = truths & self.of_cells;
        }
        while tightest == 0 {
            tightest = drop_one(&mut rest) & truths;
        }
        tightest
    }

    #[inline(always)]
    fn truths_of(&self, frame: Outline) -> u128 {
        let of_houses = frame.houses.iter().fold(0, |all, house| all | self.of_house[house.index()]);
        frame.cells.iter().fold(of_houses, |all, cell| all | self.of_cell[cell.index()])
    }

    #[inline(always)]
    fn state<S: Simd, const N: usize>(&self, simd: S, from: &Filling) -> State<S, N> {
        let mut state = State { left: [u8x32::splat(simd, 0); N], unmet: self.truths };
        for (left, all) in state.left.iter_mut().zip(&self.all) {
            *left = all.load(simd);
        }
        for cell in self.cells - from.empty {
            state.unmet &= !self.of_cell[cell.index()];
        }
        for (digit, (&places, numbers)) in self.places.iter().zip(&self.numbers).enumerate() {
            for cell in places - from.free[digit] {
                state.remove(&self.own.as_chunks().0[usize::from(numbers[cell.index()])]);
            }
            for cell in places & from.taken[digit] {
                state.unmet &= !self.meets[usize::from(numbers[cell.index()])];
            }
        }
        state
    }
}

/// The truths that have no candidate.
#[inline(always)]
fn empty<S: Simd, const N: usize>(left: &[u8x32<S>; N]) -> u128 {
    let mut empty = 0;
    for (at, left) in left.iter().enumerate() {
        empty |= u128::from(left.simd_eq(0).to_bitmask() as u32) << (32 * at);
    }
    empty
}

/// Drops the first candidate of each truth, and gives the truths that then have none.
#[inline(always)]
fn drop_one<S: Simd, const N: usize>(left: &mut [u8x32<S>; N]) -> u128 {
    for left in left.iter_mut() {
        *left &= *left - 1;
    }
    empty(left)
}

impl<S: Simd, const N: usize> State<S, N> {
    #[inline(always)]
    fn remove(&mut self, bits: &[Block; N]) {
        for (left, block) in self.left.iter_mut().zip(bits) {
            *left &= !block.load(left.simd);
        }
    }

    #[inline(always)]
    fn has_empty(&self, others: &[u8x32<S>; N]) -> bool {
        let mut least = self.left[0] | others[0];
        for (&left, &others) in self.left.iter().zip(others).skip(1) {
            least = least.min(left | others);
        }
        least.simd_eq(0).any_true()
    }

    #[inline(always)]
    fn bytes(&self) -> [[u8; 32]; N] {
        let mut bytes = [[0; 32]; N];
        for (block, left) in bytes.iter_mut().zip(self.left) {
            left.store_array(block);
        }
        bytes
    }
}
