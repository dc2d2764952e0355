//! Looks for a braid of at most a given length on one candidate.
//!
//! What a braid leaves depends on its set of singles and not on their order. So singles are queued
//! as they appear, and a branch takes only those that stand behind its last one: each set is met
//! once, and nothing is stored but the branch at hand. Groups are queued like singles.
//!
//! Throughout, `groups` has the bits of those that are still to be used, or is `None` for a chain without.

use fearless_simd::prelude::*;

use super::bits::Bits;
use super::fields::Index;
use super::packing::{Packing, State};
use crate::Control;

/// The clock is read after so many branches.
const CLOCK_EVERY: u32 = 1 << 16;

pub(super) struct Search<const WORDS: usize> {
    /// The branch at hand. In its states every queued single counts as placed.
    forks: Vec<Fork<WORDS>>,
    /// For each fork, the groups that are not queued.
    unused: Vec<Bits<WORDS>>,
    /// The assumption, then the singles and groups. None is in it twice.
    queue: [Index; QUEUE],
    /// The last right object of the braid that was just found, which is not queued.
    last: Index,
    pub clock: Clock,
}

/// Room for each candidate and each mini-line of a digit, and one more.
const QUEUE: usize = 729 + 9 * 54 + 1;

pub(super) struct Clock {
    control: Control,
    branches: u32,
}

impl Clock {
    /// If so, chains may have been missed.
    pub fn is_late(&self) -> bool {
        self.control.is_over()
    }

    /// Counts a branch, and says whether to give up.
    #[inline(always)]
    pub fn tick(&mut self) -> bool {
        self.branches = self.branches.wrapping_add(1);
        let is_late = self.branches.is_multiple_of(CLOCK_EVERY) && self.is_late();
        if is_late {
            // The next branch is to look at the clock at once.
            self.branches = CLOCK_EVERY - 1;
        }
        is_late
    }
}

/// A state, and the part of the queue that is yet to be tried in it.
#[derive(Clone, Copy)]
struct Fork<const WORDS: usize> {
    state: State<WORDS>,
    next: usize,
    end: usize,
}

/// Whether so many rounds, each of all the singles and groups that there are, leave some variable empty.
/// No n singles do more than n rounds of them.
#[inline(always)]
pub(super) fn fails_within<S: Simd, const WORDS: usize>(
    simd: S,
    packing: &Packing<WORDS>,
    mut state: State<WORDS>,
    groups: Option<&Bits<WORDS>>,
    mut rounds: usize,
) -> bool {
    let mut unused = groups.copied();
    while !packing.has_empty(simd, &state.left) {
        if rounds == 0 {
            return false;
        }
        rounds -= 1;
        let singles = packing.singles(simd, &state);
        let mut is_stuck = singles.is_empty();
        if let Some(unused) = &mut unused {
            for group in packing.groups(simd, &state.left, unused, &state.left) {
                state.left.keep(packing.leaves(group));
                unused.remove(packing.own(group));
                is_stuck = false;
            }
        }
        if is_stuck {
            return false;
        }
        for single in singles {
            packing.place(&mut state, single);
        }
    }
    true
}

/// Where chains are looked for.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a, const WORDS: usize> {
    pub packing: &'a Packing<WORDS>,
    pub state: &'a State<WORDS>,
    pub groups: Option<&'a Bits<WORDS>>,
}

impl<const WORDS: usize> Search<WORDS> {
    pub fn new(control: Control) -> Self {
        Self {
            forks: Vec::new(),
            unused: Vec::new(),
            queue: [0; QUEUE],
            last: 0,
            clock: Clock { control, branches: 0 },
        }
    }

    /// The target and the right objects of the braid that was just found, if it has exactly this length.
    pub fn braid(&self, length: usize) -> Vec<Index> {
        self.forks[..length - 1].iter().map(|fork| self.queue[fork.next - 1]).chain([self.last]).collect()
    }

    /// Whether a braid of at most `length` removes `target`.
    #[inline(always)]
    pub(crate) fn has_braid<S: Simd>(
        &mut self,
        simd: S,
        ground: Ground<'_, WORDS>,
        target: Index,
        length: usize,
    ) -> bool {
        let Ground { packing, state, groups } = ground;
        let mut root = Fork { state: *state, next: 0, end: 1 };
        root.state.placed.add(packing.own(target));
        if self.forks.len() < length {
            self.forks.resize(length, root);
            self.unused.resize(length + 1, Bits::NONE);
        }
        if let Some(groups) = groups {
            self.unused[0] = *groups;
        }
        (self.forks[0], self.queue[0], self.last) = (root, target, target);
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
            } else if to_place == 1 {
                // Most branches end here, so their objects are tried as they come.
                macro_rules! try_last {
                    ($objects:expr) => {
                        for object in $objects {
                            if packing.empties(simd, &state.left, object) {
                                self.last = object;
                                return true;
                            }
                        }
                    };
                }
                let singles = packing.singles(simd, &state);
                try_last!(self.queue[next..end].iter().copied());
                try_last!(singles);
                if groups.is_some() {
                    try_last!(packing.groups(simd, &state.left, &self.unused[depth], &state.left));
                }
                continue;
            }
            for single in packing.singles(simd, &state) {
                self.queue[end] = single;
                end += usize::from(!packing.holds(&state.placed, single));
                state.placed.add(packing.own(single));
            }
            if groups.is_some() {
                let mut unused = self.unused[depth];
                for group in packing.groups(simd, &state.left, &unused, &state.left) {
                    self.queue[end] = group;
                    end += usize::from(packing.holds(&unused, group));
                    unused.remove(packing.own(group));
                }
                self.unused[depth + 1] = unused;
            }
            if to_place >= 2 && depth > 0 {
                if self.clock.tick() {
                    return false;
                }
                // The same bound, without the singles that this branch has passed over.
                let mut all = state;
                for &single in &self.queue[next..end] {
                    all.left.keep(packing.leaves(single));
                }
                let unused = groups.and(self.unused.get(depth + 1));
                if !fails_within(simd, packing, all, unused, to_place - 1) {
                    continue;
                }
            }
            depth += 1;
            self.forks[depth] = Fork { state, next, end };
        }
    }
}
