//! Chains and cycles that do not branch.
//!
//! [`Links`] tells which candidates can go. Only then are chains followed, breadth first, and only
//! from where one may start that is the best way to remove some candidate.

use std::sync::LazyLock;

use super::bits::{Bits, ByCandidate, Id, vectorized};
use super::links::Links;
use super::net::{Literal, Net, State};
use super::{Want, length};
use crate::techniques::Technique;
use crate::techniques::marked::SetIndex;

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

/// A true candidate makes `off` false, and that makes `on` true within `set`.
#[derive(Clone, Copy, Default)]
pub(super) struct Hop {
    pub off: Id,
    pub on: Id,
    pub set: SetIndex,
}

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
}

pub(super) struct SimpleChains<const W: usize> {
    pub links: Links<W>,
    /// In order.
    pub found: Vec<Simple<W>>,
    paths: Vec<Hop>,
    want: Want,
    /// The key that a chain must beat to be of use for a candidate.
    best: ByCandidate<u64, W>,
    /// The other end of each of a candidate's strong links, in the order cell, box, row, column.
    partners: ByCandidate<([Hop; 4], u8), W>,
    /// Where a true candidate's hops are in `hops`, once they have been listed.
    spans: ByCandidate<(u16, u16), W>,
    hops: Vec<Hop>,
    /// What one hop makes true, for the ends of links and the candidates that can go.
    onward: ByCandidate<Bits<W>, W>,
    /// The other ends of a candidate's strong links, as a set.
    linked: ByCandidate<Bits<W>, W>,
    /// What a search has reached after each number of hops, and not before.
    layers: Vec<Bits<W>>,
    queue: ByCandidate<Visit, W>,
    seen: ByCandidate<u32, W>,
    round: u32,
    /// Look for cycles through every candidate, and not only where one can close.
    #[cfg(test)]
    pub tries_all: bool,
}

#[inline(always)]
fn union<const W: usize>(table: &ByCandidate<Bits<W>, W>, ids: Bits<W>) -> Bits<W> {
    let mut all = Bits::NONE;
    for id in ids.iter() {
        all |= table[id];
    }
    all
}

/// Those of a layer from which one hop leads to one of `later`.
#[inline(always)]
fn leading_to<const W: usize>(
    net: &Net<W>,
    onward: &ByCandidate<Bits<W>, W>,
    layer: Bits<W>,
    later: Bits<W>,
) -> Bits<W> {
    let mut leading = Bits::NONE;
    for id in layer.iter() {
        leading |= *std::hint::select_unpredictable(onward[id].meets(later), &net.only[id], &Bits::NONE);
    }
    leading
}

const UNLISTED: (u16, u16) = (1, 0);

impl<const W: usize> SimpleChains<W> {
    pub fn new() -> Self {
        Self {
            links: Links::new(),
            found: Vec::new(),
            paths: Vec::new(),
            want: Want::Each,
            best: ByCandidate::filled(0),
            partners: ByCandidate::filled(Default::default()),
            spans: ByCandidate::filled(UNLISTED),
            hops: Vec::new(),
            onward: ByCandidate::filled(Bits::NONE),
            linked: ByCandidate::filled(Bits::NONE),
            layers: Vec::new(),
            queue: ByCandidate::filled(Visit::default()),
            seen: ByCandidate::filled(0),
            round: 0,
            #[cfg(test)]
            tries_all: false,
        }
    }

    /// From the start on.
    pub fn path(&self, chain: &Simple<W>) -> impl DoubleEndedIterator<Item = Hop> {
        self.paths[chain.hops.0..chain.hops.1].iter().rev().copied()
    }

    pub fn search(&mut self, net: &Net<W>, state: &State<W>, want: Want) {
        self.found.clear();
        self.links.gather(net, state);
        if !self.links.close(net, false, Bits::NONE).meets(state.alive) {
            return;
        }
        self.want = want;
        vectorized::<W, _>(
            #[inline(always)]
            || self.follow(net, state),
        );
        let best = &self.best;
        self.found.retain(|chain| chain.removes.iter().any(|id| best[id] == chain.key));
        self.found.sort_unstable_by_key(|chain| chain.key);
    }

    #[inline(always)]
    fn follow(&mut self, net: &Net<W>, state: &State<W>) {
        self.paths.clear();
        self.best = ByCandidate::filled(u64::MAX);
        (self.seen, self.round) = (ByCandidate::filled(0), 0);
        let ends = self.links.ends(net);
        let mut targets = Bits::NONE;
        for pass in [Pass::X, Pass::Mixed, Pass::Y] {
            // Y cycles are among the mixed ones, whose closure serves for both.
            if pass != Pass::Y {
                targets = self.links.close(net, pass == Pass::X, ends) & state.alive;
            }
            if targets.is_empty() {
                continue;
            }
            self.prepare(net, pass, targets);
            if pass != Pass::Y {
                self.chains(net, state, pass, targets);
            }
            self.cycles(net, state, pass, targets);
        }
    }

    #[inline(always)]
    fn link_range(&self, pass: Pass) -> std::ops::Range<usize> {
        match pass {
            Pass::X => self.links.in_cells..self.links.all.len(),
            Pass::Y => 0..self.links.in_cells,
            Pass::Mixed => 0..self.links.all.len(),
        }
    }

    #[inline(always)]
    fn prepare(&mut self, net: &Net<W>, pass: Pass, targets: Bits<W>) {
        net.ids().for_each(|id| (self.partners[id].1, self.linked[id]) = (0, Bits::NONE));
        self.spans = ByCandidate::filled(UNLISTED);
        self.hops.clear();
        let links = &self.links.all[self.link_range(pass)];
        // The links are listed as cells, rows, columns, boxes.
        let (lines, boxes) =
            (links.partition_point(|link| link.set < 81), links.partition_point(|link| link.set < 243));
        let mut ends = Bits::NONE;
        for link in links[..lines].iter().chain(&links[boxes..]).chain(&links[lines..boxes]) {
            for [off, on] in [link.ends, [link.ends[1], link.ends[0]]] {
                let (hops, count) = &mut self.partners[off];
                hops[usize::from(*count) % 4] = Hop { off, on, set: link.set };
                *count += u8::from(!self.linked[off].has(on));
                self.linked[off] |= net.only[on];
                ends |= net.only[on];
            }
        }
        let rivals = if pass == Pass::X { &net.house_rivals } else { &net.rivals };
        for id in (ends | targets).iter() {
            self.onward[id] = union(&self.linked, rivals[id] & ends);
        }
    }

    #[inline(always)]
    fn span(&mut self, net: &Net<W>, pass: Pass, id: Id) -> std::ops::Range<usize> {
        if self.spans[id] == UNLISTED {
            let first = self.hops.len();
            for &rival in net.rivals_in_order(id, pass == Pass::X) {
                let (hops, count) = &self.partners[rival];
                self.hops.extend_from_slice(hops);
                self.hops.truncate(self.hops.len() - 4 + usize::from(*count));
            }
            self.spans[id] = (first as u16, self.hops.len() as u16);
        }
        self.spans[id].0.into()..self.spans[id].1.into()
    }

    /// Queues a hop unless its true candidate has been reached. Returns the queue's length.
    #[inline(always)]
    fn enqueue(&mut self, length: u16, visit: Visit) -> u16 {
        self.queue[length] = visit;
        length + u16::from(std::mem::replace(&mut self.seen[visit.hop.on], self.round) != self.round)
    }

    #[inline(always)]
    fn chains(&mut self, net: &Net<W>, state: &State<W>, pass: Pass, targets: Bits<W>) {
        let kind = if pass == Pass::X { 2 } else { 4 };
        let ranks = &RANKS[kind];
        let rivals = if pass == Pass::X { &net.house_rivals } else { &net.rivals };
        // A candidate is proven true only if all its partners can go.
        let mut placeable = Bits::NONE;
        for link in &self.links.all[self.link_range(pass)] {
            for [one, other] in [link.ends, [link.ends[1], link.ends[0]]] {
                if targets.has(one) {
                    placeable |= net.only[other];
                }
            }
        }
        for start in placeable.iter().map(Literal::off).chain(targets.iter().map(Literal::on)) {
            let removes = net.removed_by(Literal { on: !start.on, ..start }, state.alive);
            let worst = removes.iter().map(|id| self.best[id]).max().unwrap_or(0);
            let (mut layer, goal) = match start.on {
                true => (net.only[start.id], rivals[start.id]),
                false => (self.linked[start.id], net.only[start.id]),
            };
            let mut seen = layer;
            self.layers.clear();
            while !layer.is_empty() {
                let half = self.layers.len() + 1;
                let key = u64::from(ranks[half]) << 32
                    | u64::from(start.id) << 16
                    | (0xfffe + u64::from(!start.on));
                if key > worst {
                    break;
                }
                if layer.meets(goal) {
                    self.layers.push(layer & goal);
                    let (technique, hops) = (KINDS[kind], self.first_path(net, pass, start));
                    self.keep(Simple { key, technique, nodes: 2 * half as u32, start, removes, hops });
                    break;
                }
                self.layers.push(layer);
                layer = union(&self.onward, layer) - seen;
                seen |= layer;
            }
        }
    }

    /// Of the paths through the layers, the one that a search hop by hop would find first.
    #[inline(always)]
    fn first_path(&mut self, net: &Net<W>, pass: Pass, start: Literal) -> (usize, usize) {
        for depth in (1..self.layers.len()).rev() {
            self.layers[depth - 1] =
                leading_to(net, &self.onward, self.layers[depth - 1], self.layers[depth]);
        }
        let (first, mut at) = (self.paths.len(), start.id);
        for (depth, layer) in self.layers.iter().enumerate().skip(usize::from(start.on)) {
            let offs = if depth == 0 { &[start.id] } else { net.rivals_in_order(at, pass == Pass::X) };
            let off = offs.iter().find(|&&off| self.linked[off].meets(*layer));
            let hop = off.and_then(|&off| self.partners[off].0.iter().find(|hop| layer.has(hop.on)));
            let hop = *hop.expect("each layer is one hop from the last");
            self.paths.push(hop);
            at = hop.on;
        }
        self.paths[first..].reverse();
        (first, self.paths.len())
    }

    /// The true candidates that a search for cycles from `start` needs: those on a shortest path to
    /// where it can come back, by another rival than it left by and in as few hops as are `of_use`.
    #[inline(always)]
    fn on_cycles(
        &mut self,
        net: &Net<W>,
        pass: Pass,
        start: Id,
        ends: Bits<W>,
        of_use: impl Fn(usize) -> bool,
    ) -> Bits<W> {
        let rivals = if pass == Pass::X { &net.house_rivals } else { &net.rivals };
        let mut needed = Bits::NONE;
        for last in self.linked[start].iter() {
            // Each layer, and the part of it that can be reached without leaving by `last`.
            let mut layer = self.onward[start] - net.only[start];
            let mut part = union(&self.linked, (rivals[start] & ends) - net.only[last]) & layer;
            let (mut seen, mut closing, mut depth) = (layer | net.only[start], Bits::NONE, 0);
            self.layers.clear();
            while !part.is_empty() && of_use(self.layers.len() + 2) {
                self.layers.push(layer);
                closing |= part & rivals[last];
                depth = if part.meets(rivals[last]) { self.layers.len() } else { depth };
                let onward = union(&self.onward, part);
                (layer, part) = ((union(&self.onward, layer - part) | onward) - seen, onward - seen);
                seen |= layer;
            }
            let mut later = Bits::NONE;
            for &layer in self.layers[..depth].iter().rev() {
                later = (layer & closing) | leading_to(net, &self.onward, layer, later);
                needed |= later;
            }
        }
        needed
    }

    #[inline(always)]
    fn cycles(&mut self, net: &Net<W>, state: &State<W>, pass: Pass, targets: Bits<W>) {
        let kind = match pass {
            Pass::X => 0,
            Pass::Y => 1,
            Pass::Mixed => 3,
        };
        let ranks = &RANKS[kind];
        // For each half length, the candidates that a cycle of it might be the best for.
        let mut open = [Bits::NONE; 16];
        for id in targets.iter() {
            let rank = (self.best[id] >> 32).min(0xffff) as u16;
            open[ranks[..16].iter().filter(|&&other| other <= rank).count().saturating_sub(1)] |=
                net.only[id];
        }
        (0..15).rev().for_each(|half| open[half] |= open[half + 1]);
        let links = &self.links.all[self.link_range(pass)];
        let starts = links
            .iter()
            .fold(Bits::NONE, |ends, link| ends | net.only[link.ends[0]] | net.only[link.ends[1]]);
        for start in starts.iter() {
            // What a cycle removes is opposed to both ends of each of its strong links.
            let (hops, count) = &self.partners[start];
            let opposed = &self.links.opposed;
            let reach = hops[..usize::from(*count)].iter().fold(Bits::NONE, |all, hop| all | opposed[hop.on])
                & opposed[start];
            let is_of_use = |half: usize| reach.meets(open[half.clamp(2, 15)]);
            if !is_of_use(2) {
                continue;
            }
            let needed = self.on_cycles(net, pass, start, starts, is_of_use);
            #[cfg(test)]
            let needed = if self.tries_all { starts } else { needed };
            if needed.is_empty() {
                continue;
            }
            self.round += 1;
            let first = Visit { hop: Hop { on: start, ..Hop::default() }, ..Visit::default() };
            let (mut length, mut next, mut closed) = (self.enqueue(0, first), 0, 0);
            while next < length {
                let Visit { hop: Hop { on, .. }, depth, exit, .. } = self.queue[next];
                let half = usize::from(depth) + 1;
                if !is_of_use(half) {
                    break;
                }
                for index in self.span(net, pass, on) {
                    let hop = self.hops[index];
                    let visit = Visit {
                        hop,
                        from: next,
                        depth: depth + 1,
                        exit: if depth == 0 { hop.off } else { exit },
                    };
                    if hop.on == start && hop.off != visit.exit {
                        let key = u64::from(ranks[half]) << 32 | u64::from(start) << 16 | closed;
                        closed += 1;
                        self.close_cycle(net, state.alive, visit, key, KINDS[kind]);
                    }
                    let longer = self.enqueue(length, visit);
                    length = std::hint::select_unpredictable(needed.has(hop.on), longer, length);
                }
                next += 1;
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
