//! Strong links, and what chains of them can remove, found without following any chain.
//!
//! Call two candidates opposed if one being true makes the other false by a chain. The relation is
//! symmetric. A strong link between c and d opposes whatever opposes c to whatever opposes d, so
//! taking each link once closes it, as in Warshall's algorithm. What opposes itself is false.

use super::agreed::Agreed;
use super::bits::{Bits, ByCandidate, Id, ROOM, Room, vectorized};
use super::net::{Net, State};
use crate::techniques::marked::{SETS, SetIndex};

/// A constraint with just two candidates.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub set: SetIndex,
    pub ends: [Id; 2],
}

/// For each constraint, 1 if it has just two candidates.
type Pairs = [u8; 512];

/// The closed links of a position, for later ones to start from.
///
/// The later ones must have followed up all new singles. Then a link that is lost has a true end, and a
/// chain through it can only reach what is dead, so it does no harm that the link is kept.
pub(super) struct Base<const W: usize> {
    pub alive: Bits<W>,
    pairs: Pairs,
    removed: Bits<W>,
    opposed: ByCandidate<Bits<W>, W>,
}

/// Which links are closed.
#[derive(Clone, Copy)]
pub(super) enum Scope<'a, const W: usize> {
    /// Those of houses, and only with the rivals of the same digit.
    OneDigit,
    All(Option<&'a Base<W>>),
}

pub(super) struct Links<const W: usize> {
    /// Those of cells first.
    links: [Link; SETS],
    count: usize,
    pub in_cells: usize,
    pairs: Pairs,
    /// Room for those that are to be closed.
    new: [[Id; 2]; SETS],
    /// The ends of those last closed.
    ends: Bits<W>,
    /// For each link, the candidates whose opponents are still needed after it. Also room for
    /// a set for each constraint.
    needed: Vec<Bits<W>>,
    pub opposed: ByCandidate<Bits<W>, W>,
    agreed: Agreed<W>,
    room: Room,
}

impl<const W: usize> Links<W> {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            links: [Link { set: 0, ends: [0; 2] }; SETS],
            count: 0,
            in_cells: 0,
            pairs: [0; 512],
            new: [[0; 2]; SETS],
            ends: Bits::NONE,
            needed: vec![Bits::NONE; SETS],
            opposed: ByCandidate::filled(Bits::NONE),
            agreed: Agreed::new(),
            room: [0; ROOM],
        })
    }

    pub fn gather(&mut self, net: &Net<W>, state: &State<W>) {
        vectorized::<W, _>(
            #[inline(always)]
            || self.gather_inline(net, state),
        );
    }

    #[inline(always)]
    fn gather_inline(&mut self, net: &Net<W>, state: &State<W>) {
        for (pair, &marks) in self.pairs.iter_mut().zip(&state.marks.0) {
            let rest = marks & marks.wrapping_sub(1);
            *pair = u8::from((rest != 0) & (rest & rest.wrapping_sub(1) == 0));
        }
        let mut sets = Bits([0; 6]);
        for (index, &bytes) in self.pairs[..SETS.next_multiple_of(8)].as_chunks().0.iter().enumerate() {
            // The product gathers the lowest bit of each byte in the top byte.
            sets.0[index / 8] |=
                (u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) << (index % 8 * 8);
        }
        let listed = sets.list::<8>(&mut self.room);
        for (link, &set) in self.links.iter_mut().zip(listed) {
            *link = Link { set, ends: net.pair(set, state.marks.of(set)) };
        }
        self.count = listed.len();
        self.in_cells = (sets.0[0].count_ones() + (sets.0[1] << (128 - 81)).count_ones()) as usize;
    }

    #[inline(always)]
    pub fn all(&self) -> &[Link] {
        &self.links[..self.count]
    }

    /// Keeps only the links that a chain for one of `targets` may pass through: both ends oppose it.
    /// `opposed` must be complete for the ends.
    #[inline(always)]
    pub fn keep_for(&mut self, targets: Bits<W>) {
        let (mut count, mut in_cells) = (0, 0);
        for place in 0..self.count {
            let link @ Link { set, ends: [c, d] } = self.links[place];
            let is_kept = (self.opposed[c] & self.opposed[d]).meets(targets);
            self.links[count] = link;
            count += usize::from(is_kept);
            in_cells += usize::from(is_kept & (set < 81));
        }
        (self.count, self.in_cells) = (count, in_cells);
    }

    /// The candidates that oppose themselves, dead ones too. If `whole`, `opposed` is then complete for
    /// the ends of the links.
    pub fn close(&mut self, net: &Net<W>, scope: Scope<'_, W>, whole: bool) -> Bits<W> {
        vectorized::<W, _>(
            #[inline(always)]
            || self.close_inline(net, scope, whole),
        )
    }

    #[inline(always)]
    fn close_inline(&mut self, net: &Net<W>, scope: Scope<'_, W>, whole: bool) -> Bits<W> {
        let (first, opposed, known, mut removed) = match scope {
            Scope::OneDigit => (self.in_cells, &net.house_rivals, &[0; 512], Bits::NONE),
            Scope::All(None) => (0, &net.rivals, &[0; 512], Bits::NONE),
            Scope::All(Some(base)) => (0, &base.opposed, &base.pairs, base.removed),
        };
        let (mut count, mut ends) = (0, Bits::NONE);
        for &Link { set, ends: [c, d] } in &self.links[first..self.count] {
            // Two candidates that are alone in a box are taken there, and not in their line too.
            let block = net.sets[c][1];
            let in_box = u8::from((set != block) & (block == net.sets[d][1]));
            self.new[count] = [c, d];
            count += usize::from(
                known[usize::from(set) % 512] | in_box & self.pairs[usize::from(block) % 512] == 0,
            );
            (self.opposed[c], self.opposed[d]) = (opposed[c], opposed[d]);
            ends |= net.only[c] | net.only[d];
        }
        self.ends = ends;
        let mut later = if whole { ends } else { Bits::NONE };
        for (&[c, d], needed) in self.new[..count].iter().zip(&mut self.needed).rev() {
            *needed = later;
            later |= net.only[c] | net.only[d];
        }
        for (&[c, d], &needed) in self.new[..count].iter().zip(&self.needed) {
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
            // With so few, one loop has fewer branches to guess than two.
            let (sides, gains) = ([of_c, of_d], [Bits::NONE, of_d, of_c, both]);
            for &id in (both & needed).list::<4>(&mut self.room) {
                self.opposed[id] |= gains[usize::from(sides[0].has(id)) + 2 * usize::from(sides[1].has(id))];
            }
        }
        removed
    }

    /// Makes `opposed` complete for all alive, once it is for the ends. Any other candidate opposes its
    /// rivals, and all that their partners oppose.
    #[inline(always)]
    fn extend(&mut self, net: &Net<W>, alive: Bits<W>) {
        let by_partners = &mut self.needed[..SETS];
        by_partners.fill(Bits::NONE);
        for &Link { ends: [c, d], .. } in &self.links[..self.count] {
            for (off, opposed) in [(c, self.opposed[d]), (d, self.opposed[c])] {
                for set in net.sets[off] {
                    by_partners[usize::from(set)] |= opposed;
                }
            }
        }
        for &id in (alive - self.ends).list::<8>(&mut self.room) {
            let [a, b, c, d] = net.sets[id];
            let of = |set| by_partners[usize::from(set)];
            self.opposed[id] = net.rivals[id] | of(a) | of(b) | of(c) | of(d);
        }
    }

    /// Gathers the links, and makes `opposed` complete for all alive. Returns what opposes itself.
    pub fn oppose_all(&mut self, net: &Net<W>, state: &State<W>, base: Option<&Base<W>>) -> Bits<W> {
        self.gather(net, state);
        let removed = self.close(net, Scope::All(base), true);
        vectorized::<W, _>(
            #[inline(always)]
            || self.extend(net, state.alive),
        );
        removed
    }

    pub fn base(&mut self, net: &Net<W>, state: &State<W>) -> Box<Base<W>> {
        let removed = self.oppose_all(net, state, None);
        Box::new(Base { alive: state.alive, pairs: self.pairs, removed, opposed: self.opposed.clone() })
    }

    /// What every candidate of some constraint opposes. `opposed` must be complete for the ends.
    #[inline(always)]
    pub fn opposed_to_all(&mut self, net: &Net<W>, state: &State<W>) -> Bits<W> {
        self.extend(net, state.alive);
        self.agreed.start(state);
        for &id in state.alive.list::<8>(&mut self.room) {
            self.agreed.add(net, id, self.opposed[id]);
        }
        self.agreed.all()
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
