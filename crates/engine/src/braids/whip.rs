//! The rules that make a braid a whip.
//!
//! Each variable must have a candidate that is linked to the right object just before it, so the order
//! counts, and a branch takes only the singles that its last step has touched. The rounds that bound a
//! braid bound a whip too. That the left candidates differ is [checked](super::explain) at the end.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::explain::Outline;
use super::fields::Index;
use super::guardians::Guardians;
use super::packing::{Bits, State, ones};
use super::search::{Clock, Ground, Reach, reach};
use super::step::{Chain, Rules};

/// With fewer variables to come, trying them is cheaper than a bound.
const BOUND_FROM: usize = 4;

pub(super) struct Whips<'a, const WORDS: usize> {
    ground: Ground<'a, WORDS>,
    rules: Rules,
    guardians: &'a Guardians,
    /// How many of the relations may be used.
    relations: usize,
    length: usize,
    clock: &'a mut Clock,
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
        clock: &'a mut Clock,
    ) -> Self {
        Self {
            ground,
            rules,
            guardians,
            relations,
            length,
            clock,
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
        let (packing, mut state) = (self.ground.packing, *before);
        state.left.keep(packing.leaves(object));
        self.objects.push(object);
        let lacks_relation = self.rules.relation && self.relation.is_none();
        if !lacks_relation && packing.has_empty(simd, &state.left) && self.finish(self.objects.len()) {
            return true;
        }
        // The variables still to come, the last among them.
        let to_come = self.length + 1 - self.objects.len();
        if to_come > 1 || lacks_relation {
            let mut unused = groups.copied();
            match (&mut unused, packing.fields.group(object)) {
                (Some(unused), Some(_)) => unused.remove(packing.own(object)),
                _ => state.placed.add(packing.own(object)),
            }
            if lacks_relation && self.take_relations(simd, &state, unused.as_ref(), to_come) {
                return true;
            }
            let is_hopeful = to_come > 1
                && (lacks_relation
                    || to_come < BOUND_FROM
                    || matches!(
                        reach(simd, packing, &mut state.clone(), unused.as_ref(), to_come - 1),
                        Reach::Contradiction
                    ));
            if is_hopeful && (self.clock.tick() || self.take_variables(simd, &state, unused.as_ref(), object))
            {
                return true;
            }
        }
        self.objects.pop();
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
        for single in packing.singles_after(simd, state, &linked) {
            if packing.holds(&untried, single) {
                untried.remove(packing.own(single));
                if self.take(simd, state, groups, single) {
                    return true;
                }
            }
        }
        let Some(&(mut untried)) = groups else { return false };
        for group in packing.groups(simd, &state.left, &untried, &linked) {
            if packing.holds(&untried, group) {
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
            let of_rights = self.objects[1..].iter().fold(word.absent, |all, object| all.and(effect(object)));
            let of_all = of_rights.and(effect(&self.objects[0]));
            let (once, twice) = of_all.alive();
            let usable = touched & !of_all.meets & u64::MAX >> (first + 64).saturating_sub(self.relations);
            for bit in ones(usable & !once) {
                self.relation = Some((step, first + bit));
                let needs_target = step > 1 && of_rights.alive().0 >> bit & 1 == 1;
                if usize::from(needs_target) < to_come && self.finish(step + usize::from(needs_target)) {
                    return true;
                }
            }
            for bit in ones(if to_come > 1 { usable & once & !twice } else { 0 }) {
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
        self.found = self.ground.explain(self.rules, Outline { objects: &self.objects, relation }, length);
        self.found.is_some()
    }
}
