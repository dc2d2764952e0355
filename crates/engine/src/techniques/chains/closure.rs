//! Everything that follows from each candidate being true, without the how.
//!
//! The order of inferences decides how long a chain is, but not what can be reached. So what is
//! reached is worked out the cheapest way, and is kept: after a step it only needs extending. The
//! exact search then follows just those assumptions that can take part in a hint.

use super::bits::{Bits, Id, vectorized};
use super::links::{Links, removed_through};
use super::net::{Net, State};
use crate::techniques::marked::{SETS, SetIndex, size};

/// Singles; with patterns; with simple chains; with cell and house forcing chains.
pub(super) const LEVELS: usize = 4;
/// Up to so many new strong links are quicker to follow one by one than to close with all the rest.
const FEW_LINKS: usize = 2;

pub(super) struct Closures<const W: usize> {
    /// The position when the numbering was made.
    origin: State<W>,
    /// By level and candidate. Nothing is alive after a contradiction.
    levels: [Vec<State<W>>; LEVELS],
    links: Links<W>,
    /// Constraints that have shrunk to three candidates or fewer. Each can do so four times.
    shrunk: [SetIndex; 8 * SETS],
}

impl<const W: usize> Closures<W> {
    pub fn new(origin: State<W>) -> Self {
        Self { origin, levels: Default::default(), links: Links::new(), shrunk: [0; 8 * SETS] }
    }

    /// What is alive once a candidate is true, as of the last update of that level.
    #[inline(always)]
    pub fn alive(&self, level: usize, id: Id) -> Bits<W> {
        self.levels[level][usize::from(id)].alive
    }

    /// Brings a level up to a position in which `possible` are still candidates or placed.
    pub fn update(&mut self, net: &Net<W>, level: usize, possible: Bits<W>) {
        for level in 0..=level {
            let mut states = std::mem::take(&mut self.levels[level]);
            let fresh = states.is_empty();
            if fresh && level == 0 {
                let mut base = self.origin.clone();
                self.narrow(net, 0, &mut base, possible, true);
                states.resize(net.candidates.len(), base);
            } else if fresh {
                states.clone_from(&self.levels[level - 1]);
            }
            for (id, state) in net.ids().zip(&mut states) {
                let kept = match level {
                    0 if !possible.has(id) => Bits::NONE,
                    0 => possible - net.rivals[id],
                    _ => self.alive(level - 1, id),
                };
                if kept.is_empty() {
                    state.alive = Bits::NONE;
                } else if fresh || !(state.alive - kept).is_empty() {
                    self.narrow(net, level, state, kept, fresh && level > 0);
                }
            }
            self.levels[level] = states;
        }
    }

    /// What is left once every candidate is gone that singles and patterns refute, again and again.
    pub fn unrefuted(&mut self, net: &Net<W>, mut possible: Bits<W>) -> Bits<W> {
        self.update(net, 1, possible);
        let mut states: Vec<_> =
            possible.iter().map(|id| (id, self.levels[1][usize::from(id)].clone())).collect();
        loop {
            let before = possible;
            for (id, state) in &mut states {
                if !(state.alive - possible).is_empty() {
                    self.narrow(net, 1, state, possible, false);
                }
                if state.alive.is_empty() {
                    possible -= net.only[*id];
                }
            }
            if possible == before {
                return possible;
            }
        }
    }

    /// Keeps only `kept`, and draws the consequences. `anew` says that the state was not closed.
    pub fn narrow(&mut self, net: &Net<W>, level: usize, state: &mut State<W>, kept: Bits<W>, anew: bool) {
        vectorized::<W, _>(
            #[inline(always)]
            || self.narrow_inline(net, level, state, kept, anew),
        );
    }

    #[inline(always)]
    fn narrow_inline(&mut self, net: &Net<W>, level: usize, state: &mut State<W>, kept: Bits<W>, anew: bool) {
        let mut doomed = state.alive - kept;
        let (mut count, mut singles_done, mut patterns_done) = (0, 0, 0);
        // A chain that has come about uses a new strong link, and a forcing chain needs some change.
        let (mut new_links, mut linked, mut changed) = ([0; 8], 0, anew);
        if anew {
            for set in 0..SETS as SetIndex {
                self.shrunk[count] = set;
                count += usize::from(matches!(size(state.marks.of(set)), 1..=3));
            }
        }
        loop {
            changed |= !doomed.is_empty();
            state.alive -= doomed;
            for id in doomed.iter() {
                for (set, mark) in net.sets[id].into_iter().zip(net.marks[id]) {
                    let marks = &mut state.marks.0[usize::from(set)];
                    *marks &= !mark;
                    self.shrunk[count] = set;
                    count += usize::from(size(*marks) <= if level == 0 { 1 } else { 3 });
                }
            }
            let (mut found, mut emptied) = (Bits::NONE, false);
            for &set in &self.shrunk[singles_done..count] {
                let marks = state.marks.of(set);
                emptied |= marks == 0;
                let rivals = net.rivals[net.first(set, marks)];
                found |= rivals & Bits([u64::from(size(marks) == 1).wrapping_neg(); W]);
            }
            if emptied {
                state.alive = Bits::NONE;
                return;
            }
            singles_done = count;
            if level > 0 && !found.meets(state.alive) {
                for &set in &self.shrunk[patterns_done..count] {
                    let marks = state.marks.of(set);
                    let [first, second] = net.pair(set, marks);
                    let last = net.first(set, 1 << (marks | 1).ilog2());
                    let second = if size(marks) > 1 { second } else { first };
                    found |= net.rivals[first] & net.rivals[second] & net.rivals[last];
                    new_links[linked % 8] = set;
                    linked += usize::from(size(marks) == 2);
                    if level == 1 && size(marks) == 2 {
                        found |= pairs(net, state, set);
                    }
                }
                patterns_done = count;
            }
            if !found.meets(state.alive) && level >= 2 {
                if level == 2 && linked <= FEW_LINKS {
                    for &set in new_links[..linked].iter().filter(|&&set| size(state.marks.of(set)) == 2) {
                        found |= removed_through(net, state, set);
                    }
                } else if changed {
                    found = self.removed_by_chains(net, level, state);
                }
                (linked, changed) = (0, false);
            }
            doomed = found & state.alive;
            if doomed.is_empty() {
                return;
            }
        }
    }

    #[inline(always)]
    fn removed_by_chains(&mut self, net: &Net<W>, level: usize, state: &State<W>) -> Bits<W> {
        self.links.gather(net, state);
        let mut found = self.links.close(net, false, if level == 3 { state.alive } else { Bits::NONE });
        if level == 3 && !found.meets(state.alive) {
            found = self.links.opposed_to_all(net, state);
        }
        found
    }
}

/// What the naked pairs, hidden pairs and X-wings remove that a strong link is part of.
#[inline(always)]
fn pairs<const W: usize>(net: &Net<W>, state: &State<W>, set: SetIndex) -> Bits<W> {
    let marks = state.marks.of(set);
    let [a, b] = net.pair(set, marks);
    let mut found = Bits::NONE;
    let mut try_with = |other: SetIndex| {
        if state.marks.of(other) == marks && other != set {
            let [c, d] = net.pair(other, marks);
            found |= (net.rivals[a] & net.rivals[c]) | (net.rivals[b] & net.rivals[d]);
        }
    };
    if set < 81 {
        net.rivals_in_order(a, true).iter().for_each(|&peer| try_with(net.sets[peer][0]));
    } else {
        (0..9).for_each(|digit| try_with(set - set % 9 + digit));
        if set < 243 {
            (0..9).for_each(|line| try_with(set - set % 81 + 9 * line + set % 9));
        }
    }
    found
}
