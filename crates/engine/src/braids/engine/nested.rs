//! Removing the candidates whose assumption leads braids to a contradiction.
//!
//! The order does not matter to the result. But a trial that removes nothing is wasted if a later one
//! does, so those come first that leave the fewest candidates.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::Packed;
use crate::braids::bits::{Bits, ByIndex, members, without};
use crate::braids::fields::Index;
use crate::braids::packing::State;
use crate::braids::sieve::Sieve;
use crate::solve::Contradiction;

/// The order is made anew when so many candidates have gone, or when some have and so many trials
/// running have been harmless.
const STALE_AFTER: (u32, u32) = (4, 10);

/// For the order, each harmless trial of a candidate counts as so many more candidates left.
const PENALTY: u32 = 10;

/// What is known of an assumption.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    /// No other candidate is left under it.
    left: ByIndex,
    /// A trial with braids of this length would remove none of those.
    length: usize,
    /// How often it has been harmless with the length at hand.
    misses: u32,
}

#[inline(always)]
fn size(set: ByIndex) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

impl<const WORDS: usize> Packed<WORDS> {
    pub(super) fn no_trials(&self) -> Vec<Trial> {
        vec![Trial { left: [!0; 12], length: 0, misses: 0 }; self.packing.indices().len()]
    }

    /// Does all that can be done under so many assumptions, without trying the `spared` candidates.
    fn exhaust(
        &mut self,
        state: &mut State<WORDS>,
        nesting: usize,
        length: usize,
        spared: &Bits<WORDS>,
    ) -> Result<(), Contradiction> {
        match nesting {
            0 => self.apply_braids(state, length, spared),
            _ => self.apply_trials(state, nesting, length, spared, &mut self.no_trials()),
        }
    }

    /// The same under at least one. `trials` may come from shorter braids in a larger position.
    ///
    /// No braid need be looked for outside a trial, for the trial of its target fails.
    pub(super) fn apply_trials(
        &mut self,
        state: &mut State<WORDS>,
        nesting: usize,
        length: usize,
        spared: &Bits<WORDS>,
        trials: &mut [Trial],
    ) -> Result<(), Contradiction> {
        // The survey knows only those groups that are not locked from the start.
        self.exhaust(state, nesting - 1, if nesting == 1 { 1 } else { length }, spared)?;
        trials.iter_mut().for_each(|trial| trial.misses = 0);
        loop {
            self.survey(state)?;
            if (nesting, length) == (1, 1) || state.left == state.placed {
                return Ok(());
            }
            let order = dispatch!(self.level, simd => self.order(simd, state, length, spared, trials));
            if !self.sweep(state, nesting, length, &order, trials)? {
                return Ok(());
            }
        }
    }

    /// Makes all trials at once with singles and locked candidates, which are the braids of length 1,
    /// until none fails.
    fn survey(&mut self, state: &mut State<WORDS>) -> Result<(), Contradiction> {
        let sieve = self.surveyor.get_or_insert_with(|| Sieve::new(&self.packing.fields.with_groups()));
        while state.left != state.placed {
            let failed = sieve.refuted(self.level, &self.guardians, &self.packing.by_index(&state.left));
            if failed == [0; 12] {
                break;
            }
            members(failed).for_each(|index| self.packing.remove(state, index));
            dispatch!(self.level, simd => self.packing.settle(simd, state))?;
        }
        Ok(())
    }

    /// Adds the survey to what is known, and gives the candidates that are not known to be harmless.
    #[inline(always)]
    fn order<S: Simd>(
        &mut self,
        simd: S,
        state: &State<WORDS>,
        length: usize,
        spared: &Bits<WORDS>,
        trials: &mut [Trial],
    ) -> Vec<Index> {
        let leaves = self.surveyor.as_mut().expect("a survey comes first").leaves(simd);
        let mut order = Vec::with_capacity(trials.len());
        for ((target, trial), leaves) in self.packing.indices().zip(trials).zip(leaves) {
            if self.packing.is_open(state, target) && !self.packing.holds(spared, target) {
                let gone = without(trial.left, leaves);
                if size(gone) > 0 {
                    (trial.left, trial.length) = (without(trial.left, gone), 0);
                }
                if trial.length < length {
                    order.push((size(trial.left) + PENALTY * trial.misses) << 16 | u32::from(target));
                }
            }
        }
        order.sort_unstable();
        order.into_iter().map(|key| key as Index).collect()
    }

    /// Tries these candidates until their order is stale, and says whether any was removed.
    fn sweep(
        &mut self,
        state: &mut State<WORDS>,
        nesting: usize,
        length: usize,
        order: &[Index],
        trials: &mut [Trial],
    ) -> Result<bool, Contradiction> {
        let (mut left, mut safe) = (self.packing.by_index(&state.left), Bits::NONE);
        let (before, mut gone, mut misses) = (size(left), 0, 0);
        for &target in order {
            if !self.packing.is_open(state, target) || self.packing.holds(&safe, target) {
                continue;
            } else if self.search.clock.is_late() {
                return Ok(false);
            }
            let (mut trial, known) = (*state, &mut trials[usize::from(target)]);
            self.packing.place(&mut trial, target);
            members(without(left, known.left)).for_each(|index| self.packing.remove(&mut trial, index));
            if self.exhaust(&mut trial, nesting - 1, length, &Bits::NONE).is_ok() {
                // A candidate that a harmless trial places is harmless itself.
                safe.add(&trial.placed);
                *known = Trial { left: self.packing.by_index(&trial.left), length, misses: known.misses + 1 };
                misses += 1;
            } else {
                self.packing.remove(state, target);
                dispatch!(self.level, simd => self.packing.settle(simd, state))?;
                left = self.packing.by_index(&state.left);
                (gone, misses) = (before - size(left), 0);
            }
            if gone >= STALE_AFTER.0 || (gone > 0 && misses >= STALE_AFTER.1) {
                break;
            }
        }
        Ok(gone > 0)
    }
}
