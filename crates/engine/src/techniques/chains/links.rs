//! Strong links, and what chains of them can remove, found without following any chain.
//!
//! Call two candidates opposed if one being true makes the other false by a chain. The relation is
//! symmetric. A strong link between c and d opposes whatever opposes c to whatever opposes d, so
//! taking each link once closes it, as in Warshall's algorithm. What opposes itself is false.

use super::bits::{Bits, ByCandidate, Id, ROOM, Room, vectorized};
use super::net::{Net, State};
use crate::techniques::marked::{SETS, SetIndex};

/// A constraint with just two candidates.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub set: SetIndex,
    pub ends: [Id; 2],
}

pub(super) struct Links<const W: usize> {
    /// Those of cells first.
    pub all: Vec<Link>,
    pub in_cells: usize,
    /// Their constraints.
    sets: Bits<6>,
    /// For each link, the candidates whose opponents are still needed after it. Also room for
    /// a set for each constraint.
    needed: Vec<Bits<W>>,
    pub opposed: ByCandidate<Bits<W>, W>,
    room: Room,
}

impl<const W: usize> Links<W> {
    pub fn new() -> Self {
        Self {
            all: Vec::new(),
            in_cells: 0,
            sets: Bits::NONE,
            needed: vec![Bits::NONE; SETS],
            opposed: ByCandidate::filled(Bits::NONE),
            room: [0; ROOM],
        }
    }

    pub fn gather(&mut self, net: &Net<W>, state: &State<W>) {
        vectorized::<W, _>(
            #[inline(always)]
            || self.gather_inline(net, state),
        );
    }

    #[inline(always)]
    fn gather_inline(&mut self, net: &Net<W>, state: &State<W>) {
        let mut pairs = [0_u8; 384];
        for (pair, &marks) in pairs.iter_mut().zip(&state.marks.0) {
            let rest = marks & marks.wrapping_sub(1);
            *pair = u8::from((rest != 0) & (rest & rest.wrapping_sub(1) == 0));
        }
        let mut sets = Bits([0; 6]);
        for (index, &bytes) in pairs.as_chunks().0.iter().enumerate() {
            // The product gathers the lowest bit of each byte in the top byte.
            sets.0[index / 8] |=
                (u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) << (index % 8 * 8);
        }
        self.sets = sets;
        self.all.clear();
        self.in_cells = 0;
        for set in sets.iter() {
            self.all.push(Link { set, ends: net.pair(set, state.marks.of(set)) });
            self.in_cells += usize::from(set < 81);
        }
    }

    #[inline(always)]
    pub fn ends(&self, net: &Net<W>) -> Bits<W> {
        self.all.iter().fold(Bits::NONE, |ends, link| ends | net.only[link.ends[0]] | net.only[link.ends[1]])
    }

    /// The candidates that oppose themselves, dead ones too. Afterwards `opposed` is complete for `wanted`.
    pub fn close(&mut self, net: &Net<W>, one_digit: bool, wanted: Bits<W>) -> Bits<W> {
        vectorized::<W, _>(
            #[inline(always)]
            || {
                if wanted.is_empty() {
                    self.close_inline::<4>(net, one_digit, wanted)
                } else {
                    self.close_inline::<8>(net, one_digit, wanted)
                }
            },
        )
    }

    #[inline(always)]
    fn close_inline<const AHEAD: usize>(
        &mut self,
        net: &Net<W>,
        one_digit: bool,
        wanted: Bits<W>,
    ) -> Bits<W> {
        let (links, rivals) = if one_digit {
            (&self.all[self.in_cells..], &net.house_rivals)
        } else {
            (&self.all[..], &net.rivals)
        };
        let mut later = wanted;
        for (link, needed) in links.iter().zip(&mut self.needed).rev() {
            *needed = later;
            for end in link.ends {
                later |= net.only[end];
                self.opposed[end] = rivals[end];
            }
        }
        for &id in wanted.list::<AHEAD>(&mut self.room) {
            self.opposed[id] = rivals[id];
        }
        let mut removed = Bits::NONE;
        for (&Link { set, ends: [c, d] }, &needed) in links.iter().zip(&self.needed) {
            // Two candidates that are alone in a box are taken there, and not in their line too.
            let block = net.sets[c][1];
            if set != block && block == net.sets[d][1] && self.sets.has(block) {
                continue;
            }
            let (mut of_c, mut of_d) = (self.opposed[c], self.opposed[d]);
            // A chain may come back through the link, if one end opposes itself.
            let both = of_c | of_d;
            if of_c.meets(net.only[c]) {
                of_c = both;
            }
            if of_d.meets(net.only[d]) {
                of_d = both;
            }
            removed |= of_c & of_d;
            if AHEAD < 8 {
                // With so few, one loop has fewer branches to guess than two.
                let (sides, gains) = ([of_c, of_d], [Bits::NONE, of_d, of_c, both]);
                for &id in (both & needed).list::<AHEAD>(&mut self.room) {
                    self.opposed[id] |=
                        gains[usize::from(sides[0].has(id)) + 2 * usize::from(sides[1].has(id))];
                }
                continue;
            }
            for &id in (of_c & needed).list::<AHEAD>(&mut self.room) {
                self.opposed[id] |= of_d;
            }
            for &id in (of_d & needed).list::<AHEAD>(&mut self.room) {
                self.opposed[id] |= of_c;
            }
        }
        removed
    }

    /// What every candidate of some constraint opposes. `opposed` must be complete for all alive.
    #[inline(always)]
    pub fn opposed_to_all(&mut self, net: &Net<W>, state: &State<W>) -> Bits<W> {
        // Candidate by candidate, for the constraints' sizes are hard to guess.
        let common = &mut self.needed[..SETS];
        for (common, &marks) in common.iter_mut().zip(&state.marks.0) {
            *common = state.alive & Bits([u64::from(marks != 0).wrapping_neg(); W]);
        }
        for &id in state.alive.list::<8>(&mut self.room) {
            net.sets[id].into_iter().for_each(|set| common[usize::from(set)] &= self.opposed[id]);
        }
        common.iter().fold(Bits::NONE, |found, &common| found | common)
    }
}

/// What chains through the strong link of one constraint remove. For a few links this is quicker
/// than closing them all.
#[inline(always)]
pub(super) fn removed_through<const W: usize>(net: &Net<W>, state: &State<W>, set: SetIndex) -> Bits<W> {
    let [c, d] = net.pair(set, state.marks.of(set));
    opposed_to(net, state, c) & opposed_to(net, state, d)
}

#[inline(always)]
fn opposed_to<const W: usize>(net: &Net<W>, state: &State<W>, id: Id) -> Bits<W> {
    let mut opposed = net.rivals[id];
    let mut layer = opposed & state.alive;
    while !layer.is_empty() {
        let before = opposed;
        for off in layer.iter() {
            for (set, mark) in net.sets[off].into_iter().zip(net.marks[off]) {
                let left = state.marks.of(set) & !mark;
                let rivals = &net.rivals[net.first(set, left)];
                opposed |= *std::hint::select_unpredictable(left.is_power_of_two(), rivals, &Bits::NONE);
            }
        }
        layer = (opposed - before) & state.alive;
    }
    opposed
}
