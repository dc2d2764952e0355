//! Everything that follows from each assumption, without the how.
//!
//! The order of inferences decides how long a chain is, but not what can be reached. So what is
//! reached is worked out the cheapest way, and is kept: after a step it only needs extending. The
//! exact search then follows just those assumptions that can take part in a hint.

use super::bits::{Bits, vectorized};
use super::links::Links;
use super::net::{Literal, Net, State};
use crate::techniques::board::{HOMES, Home, size};

/// Singles; with patterns; with simple chains; with cell and house forcing chains.
pub(super) const LEVELS: usize = 4;

pub(super) struct Closures<const W: usize> {
    /// The position when the numbering was made.
    origin: State<W>,
    /// By level and literal. Nothing is alive after a contradiction.
    levels: [Vec<State<W>>; LEVELS],
    links: Links<W>,
    /// Constraints that have shrunk to three candidates or fewer. Each can do so four times.
    shrunk: [Home; 8 * HOMES],
}

impl<const W: usize> Closures<W> {
    pub fn new(origin: State<W>) -> Self {
        Self { origin, levels: Default::default(), links: Links::new(), shrunk: [0; 8 * HOMES] }
    }

    /// What is alive after an assumption, as of the last update of that level.
    #[inline(always)]
    pub fn alive(&self, level: usize, assumption: Literal) -> Bits<W> {
        self.levels[level][assumption.index()].alive
    }

    /// Brings a level up to a position in which `possible` are still candidates or placed.
    pub fn update(&mut self, net: &Net<W>, level: usize, possible: Bits<W>) {
        for level in 0..=level {
            let mut states = std::mem::take(&mut self.levels[level]);
            let fresh = states.is_empty();
            if fresh && level == 0 {
                let mut base = self.origin.clone();
                self.narrow(net, 0, &mut base, possible, true);
                states.resize(2 * net.candidates.len(), base);
            } else if fresh {
                states.clone_from(&self.levels[level - 1]);
            }
            for (index, state) in states.iter_mut().enumerate() {
                let kept = match (level, Literal::from_index(index)) {
                    (0, Literal { id, .. }) if !possible.has(id) => Bits::NONE,
                    (0, Literal { id, on: true }) => possible - net.rivals[id],
                    (0, Literal { id, on: false }) => possible - net.only[id],
                    _ => self.levels[level - 1][index].alive,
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

    /// The first two levels, to try things on.
    pub fn scratch(&self) -> Self {
        let mut copy = Self::new(self.origin.clone());
        copy.levels[..2].clone_from_slice(&self.levels[..2]);
        copy
    }

    /// Keeps only `kept`, and draws the consequences. `anew` says that the state was not closed.
    fn narrow(&mut self, net: &Net<W>, level: usize, state: &mut State<W>, kept: Bits<W>, anew: bool) {
        vectorized::<W, _>(
            #[inline(always)]
            || self.narrow_inline(net, level, state, kept, anew),
        );
    }

    #[inline(always)]
    fn narrow_inline(&mut self, net: &Net<W>, level: usize, state: &mut State<W>, kept: Bits<W>, anew: bool) {
        let mut doomed = state.alive - kept;
        let (mut count, mut singles_done, mut patterns_done) = (0, 0, 0);
        // Whether a chain of the level's kind may have come about.
        let (mut linked, mut changed) = (anew, anew);
        if anew {
            for home in 0..HOMES as Home {
                self.shrunk[count] = home;
                count += usize::from(matches!(size(state.marks.of(home)), 1..=3));
            }
        }
        loop {
            changed |= !doomed.is_empty();
            state.alive -= doomed;
            for id in doomed.iter() {
                for (home, mark) in net.homes[id].into_iter().zip(net.marks[id]) {
                    let marks = &mut state.marks.0[usize::from(home)];
                    *marks &= !mark;
                    self.shrunk[count] = home;
                    count += usize::from(size(*marks) <= if level == 0 { 1 } else { 3 });
                }
            }
            let (mut found, mut emptied) = (Bits::NONE, false);
            for &home in &self.shrunk[singles_done..count] {
                let marks = state.marks.of(home);
                emptied |= marks == 0;
                let rivals = net.rivals[net.first(home, marks)];
                found |= rivals & Bits([u64::from(size(marks) == 1).wrapping_neg(); W]);
            }
            if emptied {
                state.alive = Bits::NONE;
                return;
            }
            singles_done = count;
            if level > 0 && !found.meets(state.alive) {
                for &home in &self.shrunk[patterns_done..count] {
                    let marks = state.marks.of(home);
                    let [first, second] = net.pair(home, marks);
                    let last = net.first(home, 1 << (marks | 1).ilog2());
                    let second = if size(marks) > 1 { second } else { first };
                    found |= net.rivals[first] & net.rivals[second] & net.rivals[last];
                    linked |= size(marks) == 2;
                    if level == 1 && size(marks) == 2 {
                        found |= pairs(net, state, home);
                    }
                }
                patterns_done = count;
            }
            if !found.meets(state.alive) && (level == 2 && linked || level == 3 && changed) {
                self.links.gather(net, state);
                found = self.links.close(net, false, if level == 3 { state.alive } else { Bits::NONE });
                if level == 3 && !found.meets(state.alive) {
                    found = (0..HOMES as Home)
                        .fold(found, |found, home| found | self.links.opposed_to_all(net, state, home));
                }
                (linked, changed) = (found.meets(state.alive), false);
            }
            doomed = found & state.alive;
            if doomed.is_empty() {
                return;
            }
        }
    }
}

/// What the naked pairs, hidden pairs and X-wings remove that a strong link is part of.
#[inline(always)]
fn pairs<const W: usize>(net: &Net<W>, state: &State<W>, home: Home) -> Bits<W> {
    let marks = state.marks.of(home);
    let [a, b] = net.pair(home, marks);
    let mut found = Bits::NONE;
    let mut try_with = |other: Home| {
        if state.marks.of(other) == marks && other != home {
            let [c, d] = net.pair(other, marks);
            found |= (net.rivals[a] & net.rivals[c]) | (net.rivals[b] & net.rivals[d]);
        }
    };
    if home < 81 {
        net.rivals_in_order(a, true).iter().for_each(|&peer| try_with(net.homes[peer][0]));
    } else {
        (0..9).for_each(|digit| try_with(home - home % 9 + digit));
        if home < 243 {
            (0..9).for_each(|line| try_with(home - home % 81 + 9 * line + home % 9));
        }
    }
    found
}
