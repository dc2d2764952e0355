//! Removing all that braids up to some length remove, and finding the least length that solves.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::Packed;
use crate::braids::Unrated;
use crate::braids::bits::{Bits, members};
use crate::braids::packing::State;
use crate::braids::search::Ground;
use crate::solve::Contradiction;

/// Lengths are tried in stages of so many. Short braids are cheap, and make the long ones easier.
const STAGE: usize = 3;

impl<const WORDS: usize> Packed<WORDS> {
    /// Tries each length in turn, and gives the first that is enough.
    pub(super) fn exhaust_until_solved(
        &mut self,
        nesting: usize,
        worth_trying: &dyn Fn(usize) -> bool,
    ) -> Result<usize, Unrated> {
        let (mut state, solution) = (self.state, self.solution);
        let mut trials = if nesting > 0 { self.no_trials() } else { Vec::new() };
        for length in (1..=self.longest).take_while(|&length| worth_trying(length)) {
            let exhausted = match nesting {
                0 => self.apply_braids(&mut state, length, &solution),
                _ => self.apply_trials(&mut state, nesting, length, &solution, &mut trials),
            };
            exhausted.expect("the position has a solution");
            if state.left == state.placed {
                return Ok(length);
            } else if self.search.clock.is_late() {
                return Err(Unrated::OutOfTime);
            }
        }
        Err(Unrated::TooLong(self.longest))
    }

    /// Singles and braids up to `length`, until nothing changes. The `spared` candidates are not tried.
    pub(super) fn apply_braids(
        &mut self,
        state: &mut State<WORDS>,
        length: usize,
        spared: &Bits<WORDS>,
    ) -> Result<(), Contradiction> {
        match self.packing.fields.groups.is_empty() {
            true => dispatch!(self.level, simd => self.braids::<_, false>(simd, state, length, spared)),
            false => dispatch!(self.level, simd => self.braids::<_, true>(simd, state, length, spared)),
        }
    }

    #[inline(always)]
    fn braids<S: Simd, const GROUPS: bool>(
        &mut self,
        simd: S,
        state: &mut State<WORDS>,
        length: usize,
        spared: &Bits<WORDS>,
    ) -> Result<(), Contradiction> {
        let Self { level, packing, search, sieve, guardians, .. } = self;
        packing.settle(simd, state)?;
        let first_stage = length.min(STAGE);
        let mut stage = first_stage;
        loop {
            let mut removed = false;
            // A longer stage goes on with the rounds of the one before, which removed nothing.
            if stage == first_stage {
                sieve.begin(*level, &packing.by_index(&state.left));
            }
            let groups = GROUPS.then(
                #[inline(always)]
                || packing.unused_groups(simd, state),
            );
            for target in members(sieve.suspects(*level, guardians, stage - 1)) {
                let ground = Ground { packing, state, groups: groups.as_ref() };
                if packing.is_open(state, target)
                    && !packing.holds(spared, target)
                    && (stage == 1 || search.has_braid(simd, ground, target, stage))
                {
                    let placed = state.placed;
                    packing.remove(state, target);
                    packing.settle(simd, state)?;
                    removed = true;
                    // A single makes short braids likely.
                    if stage > first_stage && state.placed != placed {
                        break;
                    }
                }
            }
            if state.left == state.placed {
                return Ok(());
            } else if removed {
                stage = first_stage;
            } else if stage < length {
                stage = length.min(stage + STAGE);
            } else {
                return Ok(());
            }
        }
    }
}
