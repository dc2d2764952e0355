//! The rules that make a braid a whip.
//!
//! Each variable must have a candidate that is linked to the right object just before it, so the order
//! counts, and a branch takes only the singles that its last step has touched. The rounds that bound a
//! braid bound a whip too. That the left candidates differ is [checked](super::explain) at the end.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::bits::Bits;
use super::dead_ends::DeadEnds;
use super::explain::Outline;
use super::fields::Index;
use super::guardians::Guardians;
use super::packing::State;
use super::search::{Clock, Ground, fails_within};
use super::step::{Chain, Rules};
use crate::solve::bits;

/// With fewer variables to come, trying them is cheaper than a bound.
const BOUND_FROM: usize = 4;

/// With fewer to come, a branch is cheaper to try again than to remember. The tests remember more,
/// for their plain twin is too slow for long whips.
const REMEMBER_FROM: usize = if cfg!(test) { 2 } else { 6 };

pub(super) struct Whips<'a, const WORDS: usize> {
    ground: Ground<'a, WORDS>,
    rules: Rules,
    guardians: &'a Guardians,
    /// How many of the relations may be used.
    relations: usize,
    length: usize,
    clock: &'a mut Clock,
    dead_ends: &'a mut DeadEnds,
    /// The earliest step that has had part in a clash of left candidates, in the branch at hand.
    clash_from: usize,
    /// With more objects than this, the left candidates of the steps so far clash.
    clash_to: usize,
    /// The target, and the right objects so far.
    objects: Vec<Index>,
    /// The step that takes a relation, counted from 1, and that relation's place.
    relation: Option<(usize, usize)>,
    found: Option<Chain>,
}

impl<'a, const WORDS: usize> Whips<'a, WORDS> {
    pub fn new(
        ground: Ground<'a, WORDS>,
        rules: Rules,
        (guardians, relations): (&'a Guardians, usize),
        length: usize,
        (clock, dead_ends): (&'a mut Clock, &'a mut DeadEnds),
    ) -> Self {
        dead_ends.forget();
        Self {
            ground,
            rules,
            guardians,
            relations,
            length,
            clock,
            dead_ends,
            clash_from: usize::MAX,
            clash_to: usize::MAX,
            objects: Vec::new(),
            relation: None,
            found: None,
        }
    }

    /// A whip on the target, and the number of relations that have fewer guardians than its own.
    #[inline(always)]
    pub fn on<S: Simd>(&mut self, simd: S, target: Index) -> Option<(Chain, usize)> {
        self.take(simd, self.ground.state, self.ground.groups, target);
        Some((self.found.take()?, self.relation.map_or(0, |(_, place)| self.guardians.smaller_than(place))))
    }

    /// Makes this the next right object, and goes on. True ends the search.
    #[simd]
    fn take<S: Simd>(
        &mut self,
        simd: S,
        before: &State<WORDS>,
        groups: Option<&Bits<WORDS>>,
        object: Index,
    ) -> bool {
        if self.objects.len() > self.clash_to {
            return false;
        }
        self.clash_to = usize::MAX;
        let (packing, mut state) = (self.ground.packing, *before);
        state.left.keep(packing.leaves(object));
        self.objects.push(object);
        let lacks_relation = self.rules.relation && self.relation.is_none();
        if !lacks_relation && packing.has_empty(simd, &state.left) && self.finish(self.objects.len()) {
            return true;
        }
        // The variables still to come, the last among them.
        let to_come = self.length + 1 - self.objects.len();
        if (to_come > 1 || lacks_relation) && self.objects.len() <= self.clash_to {
            let mut unused = groups.copied();
            match (&mut unused, packing.fields.group(object)) {
                (Some(unused), Some(_)) => unused.remove(packing.own(object)),
                _ => state.placed.add(packing.own(object)),
            }
            if lacks_relation && self.take_relations(simd, &state, unused.as_ref(), to_come) {
                return true;
            }
            if to_come > 1 && self.go_on(simd, &state, unused.as_ref(), to_come) {
                return true;
            }
        }
        self.objects.pop();
        false
    }

    /// Takes the variables, unless that is known to fail.
    #[inline(always)]
    fn go_on<S: Simd>(
        &mut self,
        simd: S,
        state: &State<WORDS>,
        groups: Option<&Bits<WORDS>>,
        to_come: usize,
    ) -> bool {
        let (last, step) = (self.objects[self.objects.len() - 1], self.objects.len());
        // With under three right objects, the last fixes their order.
        let is_kept = to_come >= REMEMBER_FROM && step > 3 && !self.rules.relation;
        let hash = is_kept.then(|| self.dead_ends.hash(&self.objects));
        if hash.is_some_and(|hash| self.dead_ends.has(hash)) {
            return false;
        }
        let lacks_relation = self.rules.relation && self.relation.is_none();
        let is_hopeful = match lacks_relation {
            true => self.guardians.are_in_reach(self.relations, &self.objects, to_come),
            false => {
                to_come < BOUND_FROM || fails_within(simd, self.ground.packing, *state, groups, to_come - 1)
            }
        };
        let earlier = std::mem::replace(&mut self.clash_from, usize::MAX);
        if is_hopeful && (self.clock.tick() || self.take_variables(simd, state, groups, last)) {
            return true;
        }
        // Another order has other left candidates in the steps before this one.
        if let Some(hash) = hash.filter(|_| self.clash_from >= step) {
            self.dead_ends.add(hash);
        }
        self.clash_from = self.clash_from.min(earlier);
        false
    }

    #[inline(always)]
    fn take_variables<S: Simd>(
        &mut self,
        simd: S,
        state: &State<WORDS>,
        groups: Option<&Bits<WORDS>>,
        last: Index,
    ) -> bool {
        let (packing, mut linked) = (self.ground.packing, self.ground.state.left);
        linked.remove(packing.leaves(last));
        // A right object may come from several variables, and is tried once.
        let mut untried = state.left;
        // Most branches are at their last right object, which must leave a variable empty.
        let must_end =
            self.objects.len() + 1 == self.length && (!self.rules.relation || self.relation.is_some());
        for single in packing.singles_after(simd, state, &linked) {
            if (!must_end || packing.empties(simd, &state.left, single)) && packing.holds(&untried, single) {
                untried.remove(packing.own(single));
                if self.take(simd, state, groups, single) {
                    return true;
                }
            }
        }
        let Some(&(mut untried)) = groups else { return false };
        for group in packing.groups(simd, &state.left, &untried, &linked) {
            if (!must_end || packing.empties(simd, &state.left, group)) && packing.holds(&untried, group) {
                untried.remove(packing.own(group));
                if self.take(simd, state, groups, group) {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    fn take_relations<S: Simd>(
        &mut self,
        simd: S,
        state: &State<WORDS>,
        groups: Option<&Bits<WORDS>>,
        to_come: usize,
    ) -> bool {
        let (packing, step, mut untried) = (self.ground.packing, self.objects.len(), state.left);
        for (first, word) in (0..self.relations).step_by(64).zip(&self.guardians.words) {
            let effect = |object: &Index| &word.effects[usize::from(*object)];
            let touched = effect(&self.objects[step - 1]).kills.iter().fold(0, |all, kills| all | kills);
            if touched == 0 {
                continue;
            }
            let of_rights = word.after(&self.objects[1..]);
            let of_all = of_rights.and(effect(&self.objects[0]));
            let (once, twice) = of_all.alive();
            let usable = touched & !of_all.meets & u64::MAX >> (first + 64).saturating_sub(self.relations);
            for bit in bits(usable & !once) {
                self.relation = Some((step, first + bit));
                let needs_target = step > 1 && of_rights.alive().0 >> bit & 1 == 1;
                if usize::from(needs_target) < to_come && self.finish(step + usize::from(needs_target)) {
                    return true;
                }
            }
            for bit in bits(if to_come > 1 { usable & once & !twice } else { 0 }) {
                let members = &self.guardians.relations[first + bit].1;
                let Some(&alive) = members.iter().find(|&&guardian| packing.holds(&untried, guardian)) else {
                    continue;
                };
                untried.remove(packing.own(alive));
                self.relation = Some((step, first + bit));
                if self.take(simd, state, groups, alive) {
                    return true;
                }
            }
        }
        self.relation = None;
        false
    }

    #[inline(never)]
    fn finish(&mut self, length: usize) -> bool {
        let relation = self.relation.map(|(step, place)| (step, &self.guardians.relations[place]));
        match self.ground.explain(self.rules, Outline { objects: &self.objects, relation }, length) {
            Ok(chain) => self.found = Some(chain),
            Err(steps) => {
                (self.clash_from, self.clash_to) = (self.clash_from.min(*steps.start()), *steps.end())
            }
        }
        self.found.is_some()
    }
}
