//! Everything that follows from each candidate being true, without the how.
//!
//! The order of inferences decides how long a chain is, but not what can be reached. So what is
//! reached is worked out the cheapest way, and is kept: after a step it only needs extending. The
//! exact search then follows just those assumptions that can take part in a hint.

use super::bits::{Bits, ByCandidate, Id, vectorized};
use super::links::{Base, Links, Scope, removed_through};
use super::net::{Net, State};
use crate::techniques::marked::{SETS, SetIndex, size};

/// Singles; with patterns; with simple chains; with cell and house forcing chains.
pub(super) const LEVELS: usize = 4;
/// Up to so many new strong links are quicker to follow one by one than to close with all the rest.
const FEW_LINKS: usize = 2;
/// Room to note each constraint twice.
const NOTES: usize = (2 * SETS + 1).next_power_of_two();

pub(super) struct Closures<const W: usize> {
    /// The first position.
    origin: State<W>,
    /// By level and candidate. Nothing is alive after a contradiction.
    levels: [Vec<State<W>>; LEVELS],
    /// By level, what each candidate is known to make false. Whatever makes it true takes that over.
    falses: [ByCandidate<Bits<W>, W>; LEVELS],
    /// What was possible when each level was last updated.
    updated: [Bits<W>; LEVELS],
    /// What [`Self::unrefuted`] last left, and what each candidate led to there.
    unrefuted: Option<(State<W>, Vec<State<W>>)>,
    links: Box<Links<W>>,
    /// Of the position for which a level with chains was last updated.
    base: Option<Box<Base<W>>>,
    /// Constraints that have shrunk to one candidate or none.
    singles: [SetIndex; NOTES],
    /// Those that have shrunk to three or two, with their marks at that moment.
    shrunk: [(SetIndex, u16); NOTES],
}

impl<const W: usize> Closures<W> {
    #[inline(never)]
    pub fn new(net: &Net<W>, origin: &State<W>) -> Box<Self> {
        Box::new(Self {
            origin: origin.clone(),
            levels: Default::default(),
            falses: std::array::from_fn(|_| net.rivals.clone()),
            updated: [Bits::NONE; LEVELS],
            unrefuted: None,
            links: Links::new(),
            base: None,
            singles: [0; NOTES],
            shrunk: [(0, 0); NOTES],
        })
    }

    /// What is alive once a candidate is true, as of the last update of that level.
    #[inline(always)]
    pub fn alive(&self, level: usize, id: Id) -> Bits<W> {
        self.origin.alive - self.falses[level][id]
    }

    /// Whether a level has ever been updated.
    pub fn has(&self, level: usize) -> bool {
        !self.levels[level].is_empty()
    }

    /// Brings a level up to a position in which `possible` are still candidates or placed.
    pub fn update(&mut self, net: &Net<W>, level: usize, possible: Bits<W>) {
        let possible = possible & self.origin.alive;
        if std::mem::replace(&mut self.updated[level], possible) == possible && self.has(level) {
            return;
        }
        if level >= 2 && self.base.as_ref().is_none_or(|base| base.alive != possible) {
            self.base = Some(self.links.base(net, &self.origin.without(net, self.origin.alive - possible)));
        }
        if let [.., lower, own] = &mut self.falses[..=level] {
            net.ids().for_each(|id| own[id] |= lower[id]);
        }
        let mut states = std::mem::take(&mut self.levels[level]);
        if states.is_empty() {
            let mut closed = self.origin.clone();
            self.narrow(net, level, &mut closed, possible, true);
            states.resize(net.candidates.len(), closed);
        }
        for (id, state) in net.ids().zip(&mut states) {
            let kept = possible - self.falses[level][id];
            if !kept.has(id) {
                state.alive = Bits::NONE;
            } else if !(state.alive - kept).is_empty() {
                self.narrow(net, level, state, kept, false);
            }
            self.falses[level][id] = self.origin.alive - state.alive;
        }
        self.levels[level] = states;
    }

    /// What is left once every candidate is gone that singles and patterns refute, again and again.
    /// What was refuted in an earlier position still is, so the work goes on from there.
    pub fn unrefuted(&mut self, net: &Net<W>, possible: Bits<W>) -> Bits<W> {
        let (mut left, mut states) = self.unrefuted.take().unwrap_or_else(|| {
            self.update(net, 1, possible);
            let mut left = self.origin.clone();
            self.narrow(net, 1, &mut left, possible, true);
            (left, self.levels[1].clone())
        });
        self.narrow(net, 1, &mut left, possible, false);
        loop {
            let before = left.alive;
            // A candidate that has no rival left is true.
            for id in before.iter() {
                let state = &mut states[usize::from(id)];
                if !left.alive.has(id) || !net.rivals[id].meets(left.alive) {
                    continue;
                } else if !(state.alive - left.alive).is_empty() {
                    self.narrow(net, 1, state, left.alive, false);
                }
                if state.alive.is_empty() {
                    let kept = left.alive - net.only[id];
                    self.narrow(net, 1, &mut left, kept, false);
                }
            }
            if left.alive == before {
                break;
            }
        }
        self.unrefuted.insert((left, states)).0.alive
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
        let Self { singles, shrunk, .. } = self;
        let (mut single_count, mut shrunk_count) = (0, 0);
        // A chain that has come about uses a new strong link, and a forcing chain needs some change.
        let (mut new_links, mut linked, mut changed) = ([0; 8], 0, anew);
        if anew {
            for (set, &marks) in (0..).zip(&state.marks.0) {
                (singles[single_count], shrunk[shrunk_count]) = (set, (set, marks));
                single_count += usize::from(size(marks) == 1);
                shrunk_count += usize::from(matches!(size(marks), 2 | 3));
            }
        }
        loop {
            changed |= !doomed.is_empty();
            state.alive -= doomed;
            let (singles, shrunk, falses) = (&mut self.singles, &mut self.shrunk, &self.falses[level]);
            for id in doomed.iter() {
                for (set, mark) in net.sets[id].into_iter().zip(net.marks[id]) {
                    let marks = state.marks.of(set) & !mark;
                    state.marks.0[usize::from(set)] = marks;
                    (singles[single_count % NOTES], shrunk[shrunk_count % NOTES]) = (set, (set, marks));
                    single_count += usize::from(size(marks) < 2);
                    shrunk_count += usize::from(matches!(size(marks), 2 | 3));
                }
            }
            let (mut found, mut emptied) = (Bits::NONE, false);
            for &set in &singles[..std::mem::take(&mut single_count)] {
                emptied |= state.marks.of(set) == 0;
                found |= falses[net.first(set, state.marks.of(set))];
            }
            if emptied | (state.alive - found).is_empty() {
                state.alive = Bits::NONE;
                return;
            }
            if level > 0 && !found.meets(state.alive) {
                // Most have shrunk further since they were noted.
                let mut current = 0;
                for place in 0..std::mem::take(&mut shrunk_count) {
                    let note @ (set, marks) = shrunk[place % NOTES];
                    shrunk[current % NOTES] = note;
                    current += usize::from(state.marks.of(set) == marks);
                }
                let mut links = 0;
                for place in 0..current {
                    let note @ (set, marks) = shrunk[place % NOTES];
                    let [first, second] = net.pair(set, marks);
                    let last = net.first(set, 1 << (marks | 1).ilog2());
                    found |= net.rivals[first] & net.rivals[second] & net.rivals[last];
                    (shrunk[links % NOTES], new_links[(linked + links) % 8]) = (note, set);
                    links += usize::from(second == last);
                }
                linked += links;
                if level == 1 {
                    for &(set, _) in &shrunk[..links] {
                        found |= pairs(net, state, set);
                    }
                }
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
        let mut found = self.links.close(net, Scope::All(self.base.as_deref()), level == 3);
        if level == 3 && !found.meets(state.alive) {
            found = self.links.opposed_to_all(net, state);
        }
        found
    }
}

/// For each constraint, those that make a naked pair, a hidden pair or an X-wing with it if both
/// have the same two marks. Some are listed twice, to fill the row.
static PAIRING: [[SetIndex; 20]; SETS] = {
    let (mut pairing, mut set) = ([[0; 20]; SETS], 0);
    while set < SETS {
        let (first, own, mut count, mut other) = (set - set % 81, set % 81, 0, 0);
        while count < 20 {
            let in_box = own / 27 == other / 27 && own % 9 / 3 == other % 9 / 3;
            let (in_row, in_column) = (own / 9 == other / 9, own % 9 == other % 9);
            if other != own && (in_row || in_column && set < 243 || in_box && set < 81) {
                pairing[set][count] = (first + other) as SetIndex;
                count += 1;
            }
            other = (other + 1) % 81;
        }
        set += 1;
    }
    pairing
};

/// What the naked pairs, hidden pairs and X-wings remove that a strong link is part of.
#[inline(always)]
fn pairs<const W: usize>(net: &Net<W>, state: &State<W>, set: SetIndex) -> Bits<W> {
    let (marks, others, mut found) = (state.marks.of(set), &PAIRING[usize::from(set)], Bits::NONE);
    for &other in others {
        if state.marks.of(other) == marks {
            let ([a, b], [c, d]) = (net.pair(set, marks), net.pair(other, marks));
            found |= (net.rivals[a] & net.rivals[c]) | (net.rivals[b] & net.rivals[d]);
        }
    }
    found
}
