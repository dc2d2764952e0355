//! A packed position with its searches, and the chain that comes next in it.

mod exhaust;
mod nested;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::bits::{Bits, ByIndex, members};
use super::dead_ends::DeadEnds;
use super::explain::Outline;
use super::fields::Fields;
use super::guardians::Guardians;
use super::packing::{Packing, State};
use super::search::{Ground, Search};
use super::sieve::Sieve;
use super::step::{Chain, Rules};
use super::whip::Whips;
use super::{Limits, Unrated};
use crate::grid::{Candidates, Puzzle};

/// Where there is no braid there is no whip, and up to this length a braid is ruled out sooner.
const BRAID_FIRST: usize = 8;

/// What can be asked of a position, however many words it is packed in.
///
/// If it was packed with groups, its braids are g-braids unless [`Rules`] say otherwise.
pub(super) trait Engine {
    /// The least length of braids that solves it, under so many nested assumptions. It gives up at the
    /// first length that is not `worth_trying`.
    fn least_length(
        &mut self,
        nesting: usize,
        worth_trying: &dyn Fn(usize) -> bool,
    ) -> Result<usize, Unrated>;

    /// Whether braids of any length solve it.
    fn yields(&mut self) -> bool;

    /// The chain of this length on the first candidate that has one, or for OR-whips on the first of
    /// those whose relation is smallest. There must be no shorter one.
    fn chain(&mut self, rules: Rules, length: usize) -> Option<Chain>;

    /// Sets the relations that OR-whips may use, each with its number.
    fn relate(&mut self, relations: &mut dyn Iterator<Item = (usize, Candidates)>);

    /// Removes false candidates, places the singles, and says whether that has solved it.
    fn remove(&mut self, candidates: &Candidates) -> bool;

    /// Removes all that singles and braids up to `length` remove. If that is anything, it says
    /// whether the position is then solved.
    fn remove_by_braids(&mut self, length: usize) -> Option<bool>;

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
    /// One with groups for nested trials, made when the first is.
    surveyor: Option<Sieve>,
    guardians: Guardians,
    dead_ends: DeadEnds,
    state: State<WORDS>,
    /// The solution's candidates, which lead to no contradiction.
    solution: Bits<WORDS>,
}

impl<const WORDS: usize> Engine for Packed<WORDS> {
    fn least_length(
        &mut self,
        nesting: usize,
        worth_trying: &dyn Fn(usize) -> bool,
    ) -> Result<usize, Unrated> {
        self.exhaust_until_solved(nesting, worth_trying)
    }

    fn yields(&mut self) -> bool {
        let mut state = self.state;
        while state.left != state.placed {
            let false_ones =
                self.sieve.refuted(self.level, &self.guardians, &self.packing.by_index(&state.left));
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

    fn remove_by_braids(&mut self, length: usize) -> Option<bool> {
        let (mut state, solution) = (self.state, self.solution);
        self.apply_braids(&mut state, length, &solution).expect("the position has a solution");
        let is_changed = state.left != self.state.left;
        (self.state, self.is_sieving) = (state, false);
        is_changed.then_some(state.left == state.placed)
    }

    #[cfg(test)]
    fn left_by(&mut self, length: usize) -> Candidates {
        let mut state = self.state;
        self.apply_braids(&mut state, length, &Bits::NONE).unwrap();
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
            surveyor: None,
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
        let ground = Ground { packing, state, groups: groups.as_ref() };
        let (mut best, mut relations) = (None, if rules.relation { guardians.len() } else { 0 });
        for target in members(suspects) {
            let may_have_one = packing.is_open(state, target)
                && !packing.holds(solution, target)
                && match rules.relation {
                    true => relations > 0,
                    false => {
                        (rules.whip && length > BRAID_FIRST) || search.has_braid(simd, ground, target, length)
                    }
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
}
