//! Removing all that braids up to some length remove, alone or under nested assumptions.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::dead_ends::DeadEnds;
use super::explain::Outline;
use super::fields::{Fields, Index};
use super::guardians::Guardians;
use super::packing::{Bits, ByIndex, Packing, State, ones};
use super::search::{Ground, Search};
use super::sieve::Sieve;
use super::step::{Chain, Rules};
use super::whip::Whips;
use super::{Limits, Unrated};
use crate::grid::{Candidates, Puzzle};
use crate::solve::Contradiction;

/// Lengths are tried in stages of so many. Short braids are cheap, and make the long ones easier.
const STAGE: usize = 3;

/// Where there is no braid there is no whip, and at these lengths a braid is ruled out sooner.
const BRAID_FIRST: RangeInclusive<usize> = 4..=8;

/// What can be asked of a position, however many words it is packed in.
///
/// If it was packed with groups, its braids are g-braids unless [`Rules`] say otherwise.
pub(super) trait Engine {
    /// The least length of braids that solves it, under so many nested assumptions.
    fn least_length(&mut self, nesting: usize) -> Result<usize, Unrated>;

    /// Whether braids of any length solve it.
    fn yields(&mut self) -> bool;

    /// The chain of this length on the first candidate that has one, or for OR-whips on the first of
    /// those whose relation is smallest. There must be no shorter one.
    fn chain(&mut self, rules: Rules, length: usize) -> Option<Chain>;

    /// Sets the relations that OR-whips may use, each with its number.
    fn relate(&mut self, relations: &mut dyn Iterator<Item = (usize, Candidates)>);

    /// Removes false candidates, places the singles, and says whether that has solved it.
    fn remove(&mut self, candidates: &Candidates) -> bool;

    /// The open candidates that singles and braids up to `length` leave.
    #[cfg(test)]
    fn left_by(&mut self, length: usize) -> Candidates;
}

/// The position has no single, and `solution` is its only one.
pub(super) fn new(level: Level, fields: Fields, solution: &Puzzle, limits: Limits) -> Box<dyn Engine> {
    match fields.words {
        ..=16 => Box::new(Packed::<16>::new(level, fields, solution, limits)),
        17..=24 => Box::new(Packed::<24>::new(level, fields, solution, limits)),
        _ => Box::new(Packed::<64>::new(level, fields, solution, limits)),
    }
}

struct Packed<const WORDS: usize> {
    level: Level,
    longest: usize,
    packing: Packing<WORDS>,
    search: Search<WORDS>,
    sieve: Sieve,
    /// Whether the sieve's assumptions are made in `state`, and with the relations as they are.
    is_sieving: bool,
    guardians: Guardians,
    dead_ends: DeadEnds,
    state: State<WORDS>,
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

    fn yields(&mut self) -> bool {
        let mut state = self.state;
        while state.left != state.placed {
            self.sieve.begin(self.level, &self.packing.by_index(&state.left));
            let false_ones = self.sieve.suspects(self.level, &self.guardians, usize::MAX);
            if false_ones == [0; 12] {
                break;
            }
            members(false_ones).for_each(|index| self.packing.remove(&mut state, index));
            self.settle(&mut state);
        }
        state.left == state.placed
    }

    fn chain(&mut self, rules: Rules, length: usize) -> Option<Chain> {
        if !std::mem::replace(&mut self.is_sieving, true) {
            self.sieve.begin(self.level, &self.packing.by_index(&self.state.left));
        }
        let suspects = self.sieve.suspects(self.level, &self.guardians, length - 1);
        dispatch!(self.level, simd => self.first_chain(simd, suspects, rules, length))
    }

    fn relate(&mut self, relations: &mut dyn Iterator<Item = (usize, Candidates)>) {
        (self.guardians, self.is_sieving) = (Guardians::new(&self.packing.fields, relations), false);
    }

    fn remove(&mut self, candidates: &Candidates) -> bool {
        let mut state = self.state;
        candidates
            .iter()
            .for_each(|candidate| self.packing.remove(&mut state, self.packing.fields.index(candidate)));
        self.settle(&mut state);
        (self.state, self.is_sieving) = (state, false);
        state.left == state.placed
    }

    #[cfg(test)]
    fn left_by(&mut self, length: usize) -> Candidates {
        let mut state = self.state;
        self.exhaust(&mut state, 0, length, &Bits::NONE, &mut []).unwrap();
        let open = self.packing.indices().filter(|&index| self.packing.is_open(&state, index));
        open.map(|index| self.packing.fields.candidates[usize::from(index)]).collect()
    }
}

impl<const WORDS: usize> Packed<WORDS> {
    fn new(level: Level, fields: Fields, solution: &Puzzle, limits: Limits) -> Self {
        let (sieve, packing) = (Sieve::new(&fields), Packing::new(fields));
        let solution = packing.bits_of(|candidate| solution.get(candidate.cell) == Some(candidate.digit));
        let (search, state) = (Search::new(limits.control), packing.start);
        let (guardians, dead_ends) = Default::default();
        Self {
            level,
            longest: limits.longest,
            packing,
            search,
            sieve,
            is_sieving: false,
            guardians,
            dead_ends,
            state,
            solution,
        }
    }

    fn settle(&self, state: &mut State<WORDS>) {
        dispatch!(self.level, simd => self.packing.settle(simd, state)).expect("the position has a solution");
    }

    #[inline(always)]
    fn first_chain<S: Simd>(
        &mut self,
        simd: S,
        suspects: ByIndex,
        rules: Rules,
        length: usize,
    ) -> Option<Chain> {
        let Self { packing, state, search, guardians, dead_ends, solution, .. } = self;
        let groups = rules.groups.then(
            #[inline(always)]
            || packing.unused_groups(simd, state),
        );
        let (ground, mut safe) = (Ground { packing, state, groups: groups.as_ref() }, *solution);
        let (mut best, mut relations) = (None, if rules.relation { guardians.len() } else { 0 });
        for target in members(suspects) {
            let may_have_one = if rules.relation {
                relations > 0 && !packing.holds(solution, target)
            } else {
                let needs_braid = !rules.whip || BRAID_FIRST.contains(&length);
                ground.is_suspect(simd, target, length, &mut safe)
                    && (!needs_braid || search.has_braid(simd, ground, target, length))
            };
            if !may_have_one {
                continue;
            } else if !rules.whip {
                return ground
                    .explain(rules, Outline { objects: &search.braid(length), relation: None }, length)
                    .ok();
            }
            while let Some((chain, smaller)) =
                Whips::new(ground, rules, (guardians, relations), length, (&mut search.clock, dead_ends))
                    .on(simd, target)
            {
                if smaller == 0 {
                    return Some(chain);
                }
                (best, relations) = (Some(chain), smaller);
            }
        }
        best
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

#[inline(always)]
fn members(set: ByIndex) -> impl Iterator<Item = Index> {
    (0..).zip(set).flat_map(|(word, bits)| ones(bits).map(move |bit| 64 * word + bit as Index))
}
