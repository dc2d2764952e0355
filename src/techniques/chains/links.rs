//! Strong links, and what chains of them can remove, found without following any chain.
//!
//! Call two candidates opposed if one being true makes the other false by a chain. The relation is
//! symmetric. A strong link between c and d opposes whatever opposes c to whatever opposes d, so
//! taking each link once closes it, as in Warshall's algorithm. What opposes itself is false.

use super::bits::{Bits, Id, Table, vectorized};
use super::net::{Net, State};
use crate::techniques::board::{HOMES, Home};

/// A constraint with just two candidates.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub home: Home,
    pub ends: [Id; 2],
}

pub(super) struct Links<const W: usize> {
    /// Those of cells first.
    pub all: Vec<Link>,
    pub in_cells: usize,
    /// For each link, the candidates whose opponents are still needed after it.
    needed: Vec<Bits<W>>,
    pub opposed: Table<Bits<W>, W>,
}

impl<const W: usize> Links<W> {
    pub fn new() -> Self {
        Self {
            all: Vec::new(),
            in_cells: 0,
            needed: vec![Bits::NONE; HOMES],
            opposed: Table::filled(Bits::NONE),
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
        let mut homes = Bits([0; 6]);
        for (index, &bytes) in pairs.as_chunks().0.iter().enumerate() {
            // The product gathers the lowest bit of each byte in the top byte.
            homes.0[index / 8] |=
                (u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) << (index % 8 * 8);
        }
        self.all.clear();
        self.in_cells = 0;
        for home in homes.iter() {
            self.all.push(Link { home, ends: net.pair(home, state.marks.of(home)) });
            self.in_cells += usize::from(home < 81);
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
            || self.close_inline(net, one_digit, wanted),
        )
    }

    #[inline(always)]
    fn close_inline(&mut self, net: &Net<W>, one_digit: bool, wanted: Bits<W>) -> Bits<W> {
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
        for id in wanted.iter() {
            self.opposed[id] = rivals[id];
        }
        let mut removed = Bits::NONE;
        for (&Link { ends: [c, d], .. }, &needed) in links.iter().zip(&self.needed) {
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
            for id in (of_c & needed).iter() {
                self.opposed[id] |= of_d;
            }
            for id in (of_d & needed).iter() {
                self.opposed[id] |= of_c;
            }
        }
        removed
    }

    /// What every candidate of a constraint opposes. `opposed` must be complete for them.
    #[inline(always)]
    pub fn opposed_to_all(&self, net: &Net<W>, state: &State<W>, home: Home) -> Bits<W> {
        let marks = state.marks.of(home);
        let all = if marks & marks.wrapping_sub(1) == 0 { Bits::NONE } else { state.alive };
        net.each(home, marks).fold(all, |common, id| common & self.opposed[id])
    }
}
