//! Removing all that braids up to some length remove, alone or under nested assumptions.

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

/// Where an assumption ended that led to no contradiction with braids of this length.
#[derive(Clone, Copy)]
pub(super) struct Trial<const WORDS: usize> {
    state: State<WORDS>,
    length: usize,
}

impl<const WORDS: usize> Packed<WORDS> {
    /// Tries each length in turn, and gives the first that is enough.
    pub(super) fn exhaust_until_solved(&mut self, nesting: usize) -> Result<usize, Unrated> {
        let (mut state, solution) = (self.state, self.solution);
        let mut trials = vec![None; if nesting > 0 { self.packing.fields.candidates.len() } else { 0 }];
        for length in 1..=self.longest {
            let exhausted = self.exhaust(&mut state, nesting, length, &solution, &mut trials);
            exhausted.expect("the position has a solution");
            if state.left == state.placed {
                return Ok(length);
            } else if self.search.clock.is_late() {
                return Err(Unrated::OutOfTime);
            }
        }
        Err(Unrated::TooLong(self.longest))
    }

    /// Does all that can be done under so many assumptions, without trying the `spared` candidates.
    ///
    /// `trials` is empty, or keeps each candidate's last trial. What that removed stays removed, and
    /// if the position still holds all that it left, it need not be made again.
    pub(super) fn exhaust(
        &mut self,
        state: &mut State<WORDS>,
        nesting: usize,
        length: usize,
        spared: &Bits<WORDS>,
        trials: &mut [Option<Trial<WORDS>>],
    ) -> Result<(), Contradiction> {
        if nesting == 0 {
            return match self.packing.fields.groups.is_empty() {
                true => dispatch!(self.level, simd => self.braids::<_, false>(simd, state, length, spared)),
                false => dispatch!(self.level, simd => self.braids::<_, true>(simd, state, length, spared)),
            };
        }
        self.exhaust(state, nesting - 1, length, spared, &mut [])?;
        loop {
            // A candidate that a harmless trial places is harmless itself.
            let mut safe = *spared;
            for trial in trials.iter().flatten() {
                if trial.length == length && trial.state.left.is_subset(&state.left) {
                    safe.add(&trial.state.placed);
                }
            }
            let mut removed = false;
            for target in self.packing.indices() {
                if !self.packing.is_open(state, target) || self.packing.holds(&safe, target) {
                    continue;
                } else if self.search.clock.is_late() {
                    return Ok(());
                }
                let mut trial = *state;
                self.packing.place(&mut trial, target);
                if let Some(Some(earlier)) = trials.get(usize::from(target)) {
                    trial.left.keep(&earlier.state.left);
                }
                if self.exhaust(&mut trial, nesting - 1, length, &Bits::NONE, &mut []).is_err() {
                    self.packing.remove(state, target);
                    self.exhaust(state, 0, length, spared, &mut [])?;
                    removed = true;
                } else {
                    safe.add(&trial.placed);
                    if let Some(kept) = trials.get_mut(usize::from(target)) {
                        *kept = Some(Trial { state: trial, length });
                    }
                }
            }
            if !removed {
                return Ok(());
            }
        }
    }

    /// Singles and braids up to `length`, until nothing changes.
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
            let (mut safe, mut removed) = (*spared, false);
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
                if ground.is_suspect(simd, target, stage, &mut safe)
                    && (stage == 1 || search.has_braid(simd, ground, target, stage))
                {
                    packing.remove(state, target);
                    packing.settle(simd, state)?;
                    (safe, removed) = (*spared, true);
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
