//! Removing all that braids up to some length remove, alone or under nested assumptions.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::packing::{Bits, Fields, Index, Packing, State};
use super::search::Search;
use super::sieve::Sieve;
use super::{Limits, Unrated};
use crate::grid::{Candidate, Position, Puzzle};
use crate::solve::Contradiction;

/// Lengths are tried in stages of so many. Short braids are cheap, and make the long ones easier.
const STAGE: usize = 3;

/// What can be asked of a position, however many words it is packed in.
pub(super) trait Engine {
    /// The least length of braids that solves it, under so many nested assumptions.
    fn least_length(&mut self, nesting: usize) -> Result<usize, Unrated>;

    /// The assumption and the singles of one of its shortest braids.
    fn shortest_braid(&mut self) -> Result<Vec<Candidate>, Unrated>;

    /// The open candidates that singles and braids up to `length` leave.
    #[cfg(test)]
    fn left_by(&mut self, length: usize) -> crate::grid::Candidates;
}

/// The position has no single, and `solution` is its only one.
pub(super) fn new(level: Level, position: &Position, solution: &Puzzle, limits: Limits) -> Box<dyn Engine> {
    let fields = Fields::new(position);
    match fields.words {
        ..=16 => Box::new(Packed::<16>::new(level, fields, solution, limits)),
        17..=24 => Box::new(Packed::<24>::new(level, fields, solution, limits)),
        _ => Box::new(Packed::<48>::new(level, fields, solution, limits)),
    }
}

struct Packed<const WORDS: usize> {
    level: Level,
    longest: usize,
    packing: Packing<WORDS>,
    search: Search<WORDS>,
    sieve: Sieve,
    /// The solution's candidates, which lead to no contradiction.
    solution: Bits<WORDS>,
}

/// Where an assumption ended that led to no contradiction with braids of this length.
#[derive(Clone, Copy)]
struct Trial<const WORDS: usize> {
    state: State<WORDS>,
    length: usize,
}

impl<const WORDS: usize> Engine for Packed<WORDS> {
    fn least_length(&mut self, nesting: usize) -> Result<usize, Unrated> {
        let (mut state, solution) = (self.packing.start, self.solution);
        let mut trials = vec![None; if nesting > 0 { self.packing.candidates.len() } else { 0 }];
        for length in 1..=self.longest {
            let exhausted = self.exhaust(&mut state, nesting, length, &solution, &mut trials);
            exhausted.expect("the position has a solution");
            if state.left == state.placed {
                return Ok(length);
            } else if self.search.is_late() {
                return Err(Unrated::OutOfTime);
            }
        }
        Err(Unrated::TooLong(self.longest))
    }

    fn shortest_braid(&mut self) -> Result<Vec<Candidate>, Unrated> {
        let Self { level, packing, search, solution, longest, .. } = self;
        for length in 1..=*longest {
            let mut safe = *solution;
            let mut has_braid = |&target: &Index| dispatch!(*level, simd => search.has_braid(simd, packing, &packing.start, target, length, &mut safe));
            if let Some(target) = packing.indices().find(&mut has_braid) {
                let braid = std::iter::once(target).chain(search.singles(length));
                return Ok(braid.map(|index| packing.candidates[usize::from(index)]).collect());
            } else if search.is_late() {
                return Err(Unrated::OutOfTime);
            }
        }
        Err(Unrated::TooLong(*longest))
    }

    #[cfg(test)]
    fn left_by(&mut self, length: usize) -> crate::grid::Candidates {
        let mut state = self.packing.start;
        self.exhaust(&mut state, 0, length, &Bits::NONE, &mut []).unwrap();
        let open = self.packing.indices().filter(|&index| self.packing.is_open(&state, index));
        open.map(|index| self.packing.candidates[usize::from(index)]).collect()
    }
}

impl<const WORDS: usize> Packed<WORDS> {
    fn new(level: Level, fields: Fields, solution: &Puzzle, limits: Limits) -> Self {
        let (sieve, packing) = (Sieve::new(&fields), Packing::new(fields));
        let solution = packing.bits_of(|candidate| solution.get(candidate.cell) == Some(candidate.digit));
        Self { level, longest: limits.longest, packing, search: Search::new(limits.control), sieve, solution }
    }

    /// Does all that can be done under so many assumptions, without trying the `spared` candidates.
    ///
    /// `trials` is empty, or keeps each candidate's last trial. What that removed stays removed, and
    /// if the position still holds all that it left, it need not be made again.
    fn exhaust(
        &mut self,
        state: &mut State<WORDS>,
        nesting: usize,
        length: usize,
        spared: &Bits<WORDS>,
        trials: &mut [Option<Trial<WORDS>>],
    ) -> Result<(), Contradiction> {
        if nesting == 0 {
            return dispatch!(self.level, simd => self.braids(simd, state, length, spared));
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
                } else if self.search.is_late() {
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
    fn braids<S: Simd>(
        &mut self,
        simd: S,
        state: &mut State<WORDS>,
        length: usize,
        spared: &Bits<WORDS>,
    ) -> Result<(), Contradiction> {
        let Self { level, packing, search, sieve, .. } = self;
        packing.settle(simd, state)?;
        let first_stage = length.min(STAGE);
        let mut stage = first_stage;
        loop {
            let (mut safe, mut removed) = (*spared, false);
            let suspects = sieve.suspects(*level, &packing.by_index(&state.left), stage - 1);
            for (word, mut suspects) in (0..).zip(suspects) {
                while suspects != 0 {
                    let target = 64 * word + suspects.trailing_zeros() as Index;
                    suspects &= suspects - 1;
                    if search.has_braid(simd, packing, state, target, stage, &mut safe) {
                        packing.remove(state, target);
                        packing.settle(simd, state)?;
                        (safe, removed) = (*spared, true);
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
