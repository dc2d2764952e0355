//! How few hops lead from any candidate to any other.
//!
//! In a *hop* a true candidate makes a rival false, and that makes the other end of a strong link
//! true. What a candidate makes false within one more hop is what those one hop on make false. So
//! one sweep over the hops serves all starts at once, where a search would serve one.

use super::bits::{Bits, ByCandidate, Id};
use super::links::Link;
use super::net::Net;
use crate::techniques::marked::SetIndex;

/// A true candidate makes `off` false, and that makes `on` true within `set`.
#[derive(Clone, Copy, Default)]
pub(super) struct Hop {
    pub off: Id,
    pub on: Id,
    pub set: SetIndex,
}

/// The other end of each of a candidate's strong links, in the order cell, box, row, column.
#[derive(Clone, Copy)]
struct Partners {
    ids: [Id; 4],
    sets: [SetIndex; 4],
    count: u8,
}

pub(super) struct Hops<const W: usize> {
    /// The ends of the strong links.
    pub ends: Bits<W>,
    /// The other ends of a candidate's strong links.
    pub linked: ByCandidate<Bits<W>, W>,
    partners: ByCandidate<Partners, W>,
    /// The candidates that hops are listed from.
    starts: Vec<Id>,
    /// For each of them its rivals among the ends, in order, filled up to a multiple of four.
    exits: Vec<Id>,
    /// Where a candidate's exits are.
    spans: ByCandidate<(u16, u16), W>,
    /// Whose exits each four are.
    owners: Vec<Id>,
    fours: usize,
    /// For each number of hops, what each start makes false within so many.
    levels: Vec<ByCandidate<Bits<W>, W>>,
    deepest: usize,
    /// Whether more hops would reach no more.
    is_closed: bool,
    /// What the partners of each end make false, at the deepest level.
    beyond: ByCandidate<Bits<W>, W>,
}

impl<const W: usize> Hops<W> {
    /// No candidate has this number, so its sets stay empty.
    const NOBODY: Id = 64 * W as Id - 1;
    const ALONE: Partners = Partners { ids: [Self::NOBODY; 4], sets: [0; 4], count: 0 };

    pub fn new() -> Box<Self> {
        Box::new(Self {
            ends: Bits::NONE,
            linked: ByCandidate::filled(Bits::NONE),
            partners: ByCandidate::filled(Self::ALONE),
            starts: Vec::new(),
            exits: vec![0; 64 * W * 28],
            spans: ByCandidate::filled((0, 0)),
            owners: vec![0; 64 * W * 7],
            fours: 0,
            levels: vec![ByCandidate::filled(Bits::NONE)],
            deepest: 0,
            is_closed: false,
            beyond: ByCandidate::filled(Bits::NONE),
        })
    }

    /// Lists the hops through these links, from their ends and from `others`.
    #[inline(always)]
    pub fn list(&mut self, net: &Net<W>, links: &[Link], one_digit: bool, others: Bits<W>) {
        for &id in &self.starts {
            (self.partners[id], self.linked[id]) = (Self::ALONE, Bits::NONE);
        }
        // The links come as cells, rows, columns, boxes.
        let (lines, boxes) =
            (links.partition_point(|link| link.set < 81), links.partition_point(|link| link.set < 243));
        let mut ends = Bits::NONE;
        for links in [&links[..lines], &links[boxes..], &links[lines..boxes]] {
            for &Link { set, ends: [c, d] } in links {
                let is_new = !self.partners[c].ids.contains(&d);
                for [off, on] in [[c, d], [d, c]] {
                    let Partners { ids, sets, count } = &mut self.partners[off];
                    ids[usize::from(*count) % 4] = std::hint::select_unpredictable(is_new, on, Self::NOBODY);
                    sets[usize::from(*count) % 4] = set;
                    *count += u8::from(is_new);
                    self.linked[off] |= net.only[on];
                    ends |= net.only[on];
                }
            }
        }
        self.starts.clear();
        self.starts.extend((ends | others).iter());
        let rivals = if one_digit { &net.house_rivals } else { &net.rivals };
        let (mut length, exits, level) = (0, &mut self.exits[..], &mut self.levels[0]);
        for &id in &self.starts {
            let first = length;
            for &rival in net.rivals_in_order(id, one_digit) {
                exits[length] = rival;
                length += usize::from(self.partners[rival].count != 0);
            }
            exits[length..length + 4].fill(Self::NOBODY);
            self.owners[first / 4..first / 4 + 7].fill(id);
            (self.spans[id], level[id]) = ((first as u16, length as u16), rivals[id]);
            length = length.next_multiple_of(4);
        }
        (self.ends, self.fours, self.deepest, self.is_closed) = (ends, length / 4, 0, false);
    }

    /// Works out what so many hops reach. Returns whether that may be more than one fewer do.
    #[inline(always)]
    pub fn extend_to(&mut self, hops: usize) -> bool {
        while self.deepest < hops && !self.is_closed {
            if self.levels.len() == self.deepest + 1 {
                self.add_level();
            }
            let [last, next, ..] = &mut self.levels[self.deepest..] else { unreachable!() };
            for &id in &self.starts {
                let [a, b, c, d] = self.partners[id].ids;
                (self.beyond[id], next[id]) = (last[a] | last[b] | last[c] | last[d], last[id]);
            }
            let mut gained = Bits::NONE;
            for (&id, &[a, b, c, d]) in self.owners[..self.fours].iter().zip(self.exits.as_chunks().0) {
                let reached = self.beyond[a] | self.beyond[b] | self.beyond[c] | self.beyond[d];
                gained |= reached - next[id];
                next[id] |= reached;
            }
            self.is_closed = gained.is_empty();
            self.deepest += usize::from(!self.is_closed);
        }
        hops <= self.deepest
    }

    #[cold]
    fn add_level(&mut self) {
        self.levels.push(ByCandidate::filled(Bits::NONE));
    }

    /// What a start makes false within so many hops, to which the levels must have been extended.
    /// A chain can be read backwards, so these are also the candidates that make it false.
    #[inline(always)]
    pub fn opposed(&self, id: Id, hops: usize) -> Bits<W> {
        self.levels[hops.min(self.deepest)][id]
    }

    /// The candidates that make an end true within so many hops.
    #[inline(always)]
    pub fn implying(&self, net: &Net<W>, id: Id, hops: usize) -> Bits<W> {
        let Some(fewer) = hops.checked_sub(1) else { return net.only[id] };
        let [a, b, c, d] = self.partners[id].ids;
        self.opposed(a, fewer) | self.opposed(b, fewer) | self.opposed(c, fewer) | self.opposed(d, fewer)
    }

    /// The rivals of a start that hops go through, in order.
    #[inline(always)]
    pub fn exits(&self, id: Id) -> &[Id] {
        &self.exits[self.spans[id].0.into()..self.spans[id].1.into()]
    }

    #[inline(always)]
    pub fn partners(&self, id: Id) -> &[Id] {
        &self.partners[id].ids[..self.partners[id].count.into()]
    }

    /// The hops through a false candidate, in order.
    #[inline(always)]
    pub fn through(&self, off: Id) -> impl Iterator<Item = Hop> {
        self.partners(off).iter().zip(self.partners[off].sets).map(move |(&on, set)| Hop { off, on, set })
    }

    /// The first hop through one of `offs` to one of `ons`. There must be one.
    #[inline(always)]
    pub fn first(&self, offs: &[Id], ons: Bits<W>) -> Hop {
        let mut place = 0;
        while !self.linked[offs[place]].meets(ons) {
            place += 1;
        }
        let (off, Partners { ids, sets, .. }) = (offs[place], &self.partners[offs[place]]);
        let nth = (0..3).fold(8, |found, nth| found | u32::from(ons.has(ids[nth])) << nth).trailing_zeros();
        Hop { off, on: ids[nth as usize % 4], set: sets[nth as usize % 4] }
    }
}
