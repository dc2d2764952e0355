//! Chains and cycles that do not branch.
//!
//! [`Links`] tells which candidates can go. Only then does [`Hops`] tell how long their chains
//! are, and a chain or cycle is followed only if it may be the best way to remove some candidate.

use std::sync::LazyLock;

use super::bits::{Bits, ByCandidate, Id, vectorized};
use super::hops::{Hop, Hops};
use super::links::{Base, Link, Links, Scope};
use super::net::{Literal, Net, State};
use super::{Want, length};
use crate::techniques::Technique;

/// The links that a search may use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// Those of one digit.
    X,
    /// Strong links in cells, and any weak ones.
    Y,
    Mixed,
}

const KINDS: [Technique; 5] =
    [Technique::XCycle, Technique::YCycle, Technique::XChain, Technique::MixedCycle, Technique::MixedChain];
/// Half the nodes of a chain, which has each literal once at most.
const LONGEST: usize = 768;
/// Cycles of so many hops or more are not told apart when it is asked which may be of use.
const LONG: usize = 15;

/// The most hops that a half length stands for.
#[inline(always)]
fn unbounded(half: usize) -> usize {
    if half < LONG { half } else { LONGEST - 1 }
}

/// For each kind and half length: the place among all by rating, then length, then kind of links.
static RANKS: LazyLock<[[u16; LONGEST]; 5]> = LazyLock::new(|| {
    let key = |&(kind, half): &(usize, usize)| {
        (length::summed(KINDS[kind].rating().value(), 2 * half as u32).to_bits(), half, [2, 3, 2, 4, 4][kind])
    };
    let mut all: Vec<_> = (0..5).flat_map(|kind| (0..LONGEST).map(move |half| (kind, half))).collect();
    all.sort_by_cached_key(key);
    let mut ranks = [[0; LONGEST]; 5];
    for (rank, equals) in all.chunk_by(|one, other| key(one) == key(other)).enumerate() {
        equals.iter().for_each(|&(kind, half)| ranks[kind][half] = rank as u16);
    }
    ranks
});

#[derive(Clone, Copy, Default)]
struct Visit {
    hop: Hop,
    from: u16,
    depth: u16,
    /// The first false candidate on the way here.
    exit: Id,
}

#[derive(Clone, Copy)]
pub(super) struct Simple<const W: usize> {
    /// The order of preference: rank, start, and the order of discovery from there.
    key: u64,
    pub technique: Technique,
    pub nodes: u32,
    /// The assumption. A chain ends in its opposite, and a cycle in itself.
    pub start: Literal,
    pub removes: Bits<W>,
    hops: (usize, usize),
}

impl<const W: usize> Simple<W> {
    pub fn is_cycle(&self) -> bool {
        !matches!(self.technique, Technique::XChain | Technique::MixedChain)
    }

    #[inline(always)]
    fn is_best(&self, best: &ByCandidate<u64, W>) -> bool {
        self.removes.iter().any(|id| best[id] == self.key)
    }
}

pub(super) struct SimpleChains<const W: usize> {
    pub links: Box<Links<W>>,
    /// In order.
    pub found: Vec<Simple<W>>,
    paths: Vec<Hop>,
    want: Want,
    /// The key that a chain must beat to be of use for a candidate.
    best: ByCandidate<u64, W>,
    hops: Box<Hops<W>>,
    /// Room for the links of a search for Y cycles.
    cells: Vec<Link>,
    /// The assumptions whose chains have not ended yet.
    waiting: Vec<Literal>,
    queue: ByCandidate<Visit, W>,
    /// Keep every link, and look for cycles through every candidate, not only where one may be of use.
    #[cfg(test)]
    pub tries_all: bool,
}

/// The cells that a Y cycle may pass through: each of their two candidates sees another of them.
#[inline(always)]
fn on_cycles<'a, const W: usize>(net: &Net<W>, cells: &[Link], kept: &'a mut Vec<Link>) -> &'a [Link] {
    kept.clear();
    kept.extend_from_slice(cells);
    loop {
        let seen =
            kept.iter().flat_map(|link| link.ends).fold(Bits::NONE, |all, id| all | net.house_rivals[id]);
        let mut count = 0;
        for place in 0..kept.len() {
            kept[count] = kept[place];
            count += usize::from(seen.has(kept[count].ends[0]) & seen.has(kept[count].ends[1]));
        }
        if count == kept.len() {
            return kept;
        }
        kept.truncate(count);
    }
}

impl<const W: usize> SimpleChains<W> {
    pub fn new() -> Self {
        Self {
            links: Links::new(),
            found: Vec::new(),
            paths: Vec::new(),
            want: Want::Each,
            best: ByCandidate::filled(0),
            hops: Hops::new(),
            cells: Vec::new(),
            waiting: Vec::new(),
            queue: ByCandidate::filled(Visit::default()),
            #[cfg(test)]
            tries_all: false,
        }
    }

    #[inline(always)]
    fn tries_all(&self) -> bool {
        #[cfg(test)]
        return self.tries_all;
        #[cfg(not(test))]
        false
    }

    /// From the start on.
    pub fn path(&self, chain: &Simple<W>) -> impl DoubleEndedIterator<Item = Hop> {
        self.paths[chain.hops.0..chain.hops.1].iter().copied()
    }

    pub fn search(&mut self, net: &Net<W>, state: &State<W>, base: Option<&Base<W>>, want: Want) {
        self.found.clear();
        self.links.gather(net, state);
        let targets = self.links.close(net, Scope::All(base), true) & state.alive;
        if targets.is_empty() {
            return;
        }
        self.want = want;
        vectorized::<W, _>(
            #[inline(always)]
            || self.follow(net, state.alive, targets),
        );
        let best = &self.best;
        self.found.retain(|chain| chain.is_best(best));
        self.found.sort_unstable_by_key(|chain| chain.key);
    }

    #[inline(always)]
    fn follow(&mut self, net: &Net<W>, alive: Bits<W>, all: Bits<W>) {
        self.paths.clear();
        if !self.tries_all() {
            self.links.keep_for(all);
        }
        self.best = ByCandidate::filled(u64::MAX);
        for (pass, cycle) in [(Pass::X, 0), (Pass::Y, 1), (Pass::Mixed, 3)] {
            let targets =
                if pass == Pass::X { self.links.close(net, Scope::OneDigit, false) & alive } else { all };
            if self.worst(targets) < u64::from(RANKS[cycle][2]) << 32 {
                continue;
            }
            let (in_cells, in_houses) = self.links.all().split_at(self.links.in_cells);
            let (links, others) = match pass {
                Pass::X => (in_houses, targets),
                Pass::Y if self.tries_all() => (in_cells, Bits::NONE),
                Pass::Y => (on_cycles(net, in_cells, &mut self.cells), Bits::NONE),
                Pass::Mixed => (self.links.all(), targets),
            };
            if links.is_empty() {
                continue;
            }
            self.hops.list(net, links, pass == Pass::X, others);
            let first = self.found.len();
            if pass != Pass::Y {
                self.chains(net, alive, pass, targets);
            }
            let chains = first..self.found.len();
            self.cycles(net, alive, cycle, targets);
            for place in chains {
                if self.found[place].is_best(&self.best) {
                    self.found[place].hops = self.first_path(net, self.found[place]);
                }
            }
        }
    }

    /// The key that a chain must beat to be of use for any of these.
    #[inline(always)]
    fn worst(&self, ids: Bits<W>) -> u64 {
        ids.iter().fold(0, |worst, id| worst.max(self.best[id]))
    }

    /// The true candidates from which so many hops lead to the opposite of `start`.
    #[inline(always)]
    fn refuting(&self, net: &Net<W>, start: Literal, hops: usize) -> Bits<W> {
        if start.on { self.hops.opposed(start.id, hops) } else { self.hops.implying(net, start.id, hops) }
    }

    /// Finds how long the chains are, the shortest first. Their paths are left for later.
    #[inline(always)]
    fn chains(&mut self, net: &Net<W>, alive: Bits<W>, pass: Pass, targets: Bits<W>) {
        let (kind, rivals) = if pass == Pass::X { (2, &net.house_rivals) } else { (4, &net.rivals) };
        // A candidate is proven true only if all its rivals can go.
        let linked = targets.iter().fold(Bits::NONE, |all, id| all | self.hops.linked[id]);
        let placeable = linked.iter().filter(|&id| !rivals[id].meets(alive - targets));
        self.waiting.clear();
        self.waiting.extend(targets.iter().map(Literal::on));
        self.waiting.extend(placeable.map(Literal::off));
        for half in 2.. {
            // A false assumption looks one level less deep.
            if self.waiting.is_empty() || !self.hops.extend_to(half - 2) {
                return;
            }
            self.hops.extend_to(half - 1);
            let (rank, mut kept) = (u64::from(RANKS[kind][half]) << 32, 0);
            for place in 0..self.waiting.len() {
                let start = self.waiting[place];
                let key = rank | u64::from(start.id) << 16 | (0xfffe + u64::from(!start.on));
                let removes = net.removed_by(Literal { on: !start.on, ..start }, alive);
                if key > if start.on { self.best[start.id] } else { self.worst(removes) } {
                    continue;
                }
                let first = if start.on { &net.only[start.id] } else { &self.hops.linked[start.id] };
                if first.meets(self.refuting(net, start, half - 1)) {
                    let (technique, nodes) = (KINDS[kind], 2 * half as u32);
                    self.keep(Simple { key, technique, nodes, start, removes, hops: (0, 0) });
                } else {
                    (self.waiting[kept], kept) = (start, kept + 1);
                }
            }
            self.waiting.truncate(kept);
        }
    }

    /// Of the shortest paths, the one that a search hop by hop would find first.
    #[inline(always)]
    fn first_path(&mut self, net: &Net<W>, Simple { start, nodes, .. }: Simple<W>) -> (usize, usize) {
        let (first, own) = (self.paths.len(), [start.id]);
        let mut offs = if start.on { self.hops.exits(start.id) } else { &own };
        for left in (0..nodes as usize / 2 - usize::from(start.on)).rev() {
            let hop = self.hops.first(offs, self.refuting(net, start, left));
            self.paths.push(hop);
            offs = self.hops.exits(hop.on);
        }
        (first, self.paths.len())
    }

    #[inline(always)]
    fn cycles(&mut self, net: &Net<W>, alive: Bits<W>, kind: usize, targets: Bits<W>) {
        // For each half length, the candidates that a cycle of it might be the best for.
        let (mut open, mut most, mut starts) = ([Bits::NONE; LONG + 1], 0, Bits::NONE);
        for id in targets.iter() {
            let rank = (self.best[id] >> 32).min(0xffff) as u16;
            let half = RANKS[kind][..=LONG].iter().filter(|&&other| other <= rank).count().saturating_sub(1);
            let round = if half < 2 { Bits::NONE } else { self.round(net, kind, id, half) };
            if !round.is_empty() {
                open[half] |= net.only[id];
                (most, starts) = (most.max(half), starts | round);
            }
        }
        (0..most).rev().for_each(|half| open[half] |= open[half + 1]);
        if self.tries_all() {
            self.hops.extend_to(LONGEST);
            self.hops.ends.iter().for_each(|start| self.cycles_from(net, alive, kind, start, LONGEST - 1));
            return;
        }
        for start in (starts & self.hops.ends).iter() {
            let mut longest = 0;
            for &last in self.hops.partners(start) {
                longest = longest.max(self.longest_of_use(net, kind, [start, last], &open[..=most]));
            }
            if longest > 0 {
                self.cycles_from(net, alive, kind, start, longest);
            }
        }
    }

    /// All that may be true in a cycle of at most `half` hops that is the best for a candidate. That sees
    /// a false node and a true one, and the cycle leads from each of them to the other.
    #[inline(always)]
    fn round(&mut self, net: &Net<W>, kind: usize, id: Id, half: usize) -> Bits<W> {
        let (seen, most) = (net.house_rivals[id] & self.hops.ends, unbounded(half));
        self.hops.extend_to(most - 1);
        // The way from the false node to the true one is a chain for the candidate. If that left out
        // two hops of a mixed cycle, it would be the better step.
        let most_back = if KINDS[kind] == Technique::MixedCycle && half < LONG { 1 } else { most - 1 };
        let (hops, mut round) = (&self.hops, Bits::NONE);
        for on in seen.iter() {
            for off in (seen & hops.opposed(on, most_back)).iter() {
                let back = (0..most_back).take_while(|&back| !hops.opposed(on, back).has(off)).count();
                if hops.linked[off].meets(hops.implying(net, on, most - 1 - back)) {
                    round |= hops.implying(net, on, most - 1) & hops.opposed(off, most - 1);
                }
            }
        }
        round
    }

    /// No cycle of use has more hops than this, if it comes back to `start` through `last`.
    #[inline(always)]
    fn longest_of_use(&self, net: &Net<W>, kind: usize, [start, last]: [Id; 2], open: &[Bits<W>]) -> usize {
        let (hops, most) = (&self.hops, open.len() - 1);
        // What a cycle removes is opposed to both ends of each of its strong links.
        let by_both = |steps: usize| hops.opposed(start, steps) & hops.opposed(last, steps);
        if !by_both(unbounded(most) - 1).meets(open[2]) {
            return 0;
        }
        // It leaves by another rival than it comes back by.
        let mut onward = Bits::NONE;
        for &off in hops.exits(start) {
            onward |= *std::hint::select_unpredictable(off == last, &Bits::NONE, &hops.linked[off]);
        }
        onward -= net.only[start];
        for half in (2..=most).rev() {
            if !onward.meets(hops.opposed(last, unbounded(half) - 2)) {
                break;
            }
            let removes = by_both(unbounded(half) - 1) & open[half];
            if self.worst(removes) > u64::from(RANKS[kind][half]) << 32 | u64::from(start) << 16 {
                return unbounded(half);
            }
        }
        0
    }

    /// Searches breadth first, among the candidates from which the way back is short enough. Those
    /// on a shortest path to one of them are such too, so each is reached as in a full search.
    #[inline(always)]
    fn cycles_from(&mut self, net: &Net<W>, alive: Bits<W>, kind: usize, start: Id, longest: usize) {
        self.queue[0] = Visit { hop: Hop { on: start, ..Hop::default() }, ..Visit::default() };
        let (mut length, mut next, mut closed, mut seen) = (1, 0, 0, net.only[start]);
        for half in 1..=longest {
            let near = if self.tries_all() {
                self.hops.ends
            } else {
                self.hops.implying(net, start, longest - half)
            };
            let (mut wanted, layer) = ((near - seen) | net.only[start], next..length);
            if layer.is_empty() {
                return;
            }
            next = length;
            for from in layer {
                let Visit { hop: Hop { on, .. }, exit, .. } = self.queue[from];
                for place in 0..self.hops.exits(on).len() {
                    let off = self.hops.exits(on)[place];
                    let ons = self.hops.linked[off] & wanted;
                    if ons.is_empty() {
                        continue;
                    }
                    let (exit, mut closing) = (if half == 1 { off } else { exit }, None);
                    for hop in self.hops.through(off) {
                        let visit = Visit { hop, from, depth: half as u16, exit };
                        self.queue[length] = visit;
                        length += u16::from(ons.has(hop.on) & (hop.on != start));
                        if hop.on == start && off != exit {
                            closing = Some(visit);
                        }
                    }
                    (seen, wanted) = (seen | ons, (wanted - ons) | net.only[start]);
                    if let Some(visit) = closing {
                        let key = u64::from(RANKS[kind][half]) << 32 | u64::from(start) << 16 | closed;
                        closed += 1;
                        self.close_cycle(net, alive, visit, key, KINDS[kind]);
                    }
                }
            }
        }
    }

    /// A cycle removes what sees both a true and a false node of its digit, outside its cells.
    #[inline(always)]
    fn close_cycle(&mut self, net: &Net<W>, alive: Bits<W>, last: Visit, key: u64, technique: Technique) {
        let (mut of_true, mut of_false, mut cells) = (Bits::NONE, Bits::NONE, Bits::NONE);
        let mut visit = last;
        while visit.depth > 0 {
            let Hop { off, on, .. } = visit.hop;
            of_true |= net.house_rivals[on];
            of_false |= net.house_rivals[off];
            cells |= net.within(net.sets[on][0]) | net.within(net.sets[off][0]);
            visit = self.queue[visit.from];
        }
        let removes = (of_true & of_false & alive) - cells;
        if removes.iter().any(|id| key < self.best[id]) {
            let (start, hops) = (Literal::on(last.hop.on), self.trace(last));
            self.keep(Simple { key, technique, nodes: 2 * u32::from(last.depth), start, removes, hops });
        }
    }

    #[inline(always)]
    fn trace(&mut self, mut visit: Visit) -> (usize, usize) {
        let first = self.paths.len();
        for _ in 0..visit.depth {
            self.paths.push(visit.hop);
            visit = self.queue[visit.from];
        }
        self.paths[first..].reverse();
        (first, self.paths.len())
    }

    #[inline(always)]
    fn keep(&mut self, chain: Simple<W>) {
        match self.want {
            Want::Best => self.best = ByCandidate::filled(chain.key),
            Want::Each => chain.removes.iter().for_each(|id| self.best[id] = self.best[id].min(chain.key)),
        }
        self.found.push(chain);
    }
}
