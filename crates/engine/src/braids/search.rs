//! Looks for a braid of at most a given length on one candidate.
//!
//! What a braid leaves depends on its set of singles and not on their order. So singles are queued
//! as they appear, and a branch takes only those that stand behind its last one: each set is met
//! once, and nothing is stored but the branch at hand.

use fearless_simd::prelude::*;

use super::packing::{Bits, Index, Packing, State};
use crate::Control;

/// The clock is read after so many branches.
const CLOCK_EVERY: u32 = 1 << 16;

pub(super) struct Search<const WORDS: usize> {
    /// The branch at hand. In its states every queued single counts as placed.
    forks: Vec<Fork<WORDS>>,
    /// The assumption, then the singles. No candidate is in it twice.
    queue: [Index; 730],
    control: Control,
    branches: u32,
}

/// A state, and the part of the queue that is yet to be tried in it.
#[derive(Clone, Copy)]
struct Fork<const WORDS: usize> {
    state: State<WORDS>,
    next: usize,
    end: usize,
}

/// What comes of placing all the singles of each round at once.
enum Reach {
    Contradiction,
    /// None in the rounds allowed.
    NotYet,
    /// The singles ran out.
    Never,
}

#[inline(always)]
fn reach<S: Simd, const WORDS: usize>(
    simd: S,
    packing: &Packing<WORDS>,
    state: &mut State<WORDS>,
    mut rounds: usize,
) -> Reach {
    while !packing.has_empty(simd, &state.left) {
        if rounds == 0 {
            return Reach::NotYet;
        }
        rounds -= 1;
        let singles = packing.singles(simd, state);
        if singles.is_empty() {
            return Reach::Never;
        }
        for single in singles {
            packing.place(state, single);
        }
    }
    Reach::Contradiction
}

impl<const WORDS: usize> Search<WORDS> {
    pub fn new(control: Control) -> Self {
        Self { forks: Vec::new(), queue: [0; 730], control, branches: 0 }
    }

    /// If so, braids may have been missed.
    pub fn is_late(&self) -> bool {
        self.control.is_over()
    }

    /// The singles of the braid that was just found, if it has exactly this length.
    pub fn singles(&self, length: usize) -> impl Iterator<Item = Index> {
        self.forks.iter().take(length).skip(1).map(|fork| self.queue[fork.next - 1])
    }

    /// Whether a braid of at most `length` removes `target`. `safe` holds candidates that are known
    /// to have none of any length in this state, and gains those that turn out so.
    #[inline(always)]
    pub(crate) fn has_braid<S: Simd>(
        &mut self,
        simd: S,
        packing: &Packing<WORDS>,
        state: &State<WORDS>,
        target: Index,
        length: usize,
        safe: &mut Bits<WORDS>,
    ) -> bool {
        if !packing.is_open(state, target) || packing.holds(safe, target) {
            return false;
        }
        let mut trial = *state;
        packing.place(&mut trial, target);
        // No n singles do more than n rounds of them.
        match reach(simd, packing, &mut trial, length - 1) {
            Reach::Contradiction => length == 1 || self.find(simd, packing, state, target, length),
            Reach::NotYet => false,
            Reach::Never => {
                safe.add(&trial.placed);
                false
            }
        }
    }

    #[inline(always)]
    fn find<S: Simd>(
        &mut self,
        simd: S,
        packing: &Packing<WORDS>,
        state: &State<WORDS>,
        target: Index,
        length: usize,
    ) -> bool {
        let mut root = Fork { state: *state, next: 0, end: 1 };
        root.state.placed.add(packing.own(target));
        if self.forks.len() < length {
            self.forks.resize(length, root);
        }
        (self.forks[0], self.queue[0]) = (root, target);
        let mut depth = 0;
        loop {
            let fork = &mut self.forks[depth];
            if fork.next == fork.end {
                if depth == 0 {
                    return false;
                }
                depth -= 1;
                continue;
            }
            let mut state = fork.state;
            state.left.keep(packing.leaves(self.queue[fork.next]));
            fork.next += 1;
            let (next, mut end) = (fork.next, fork.end);
            if packing.has_empty(simd, &state.left) {
                return true;
            }
            let to_place = length - depth - 1;
            if to_place == 0 {
                continue;
            }
            for single in packing.singles(simd, &state) {
                self.queue[end] = single;
                end += usize::from(!packing.holds(&state.placed, single));
                state.placed.add(packing.own(single));
            }
            if to_place >= 2 && depth > 0 {
                self.branches = self.branches.wrapping_add(1);
                if self.branches.is_multiple_of(CLOCK_EVERY) && self.is_late() {
                    // The next search is to look at the clock at once.
                    self.branches = CLOCK_EVERY - 1;
                    return false;
                }
                // The same bound, without the singles that this branch has passed over.
                let mut all = state;
                for &single in &self.queue[next..end] {
                    all.left.keep(packing.leaves(single));
                }
                if !matches!(reach(simd, packing, &mut all, to_place - 1), Reach::Contradiction) {
                    continue;
                }
            }
            depth += 1;
            self.forks[depth] = Fork { state, next, end };
        }
    }
}
