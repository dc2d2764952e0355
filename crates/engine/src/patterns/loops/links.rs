//! Chooses the links of a ring. Bit n of a mask stands for pair n, or for link n before it.

use super::ring::Ring;
use crate::grid::{Digit, Digits};

/// For each digit, every smallest set of links that covers it.
pub(super) struct Covers {
    links: usize,
    of_digit: [Vec<u16>; 9],
}

/// The ways to link the ring, if its open cells are as many as the fewest link digits that cover
/// its candidates. They are never more, for a solution fills each cell from a link of its own.
pub(super) fn least_covers(ring: &Ring) -> Option<Covers> {
    let links = ring.digits.len();
    let all = (1_u16 << links) - 1;
    let holding: [u16; 9] = std::array::from_fn(|index| {
        let holds = |pair: usize| ring.digits[pair].contains(Digit::from_index(index));
        (0..links).fold(0, |mask, pair| mask | u16::from(holds(pair)) << pair)
    });
    let sizes = holding.map(|pairs| fewest_links(pairs, links));
    if sizes.iter().sum::<usize>() != ring.open_cells {
        return None;
    }
    let of_digit = std::array::from_fn(|digit| {
        let covers = |chosen: &u16| holding[digit] & !(chosen | chosen >> 1 | chosen << (links - 1)) == 0;
        (0..=all).filter(|chosen| chosen.count_ones() as usize == sizes[digit]).filter(covers).collect()
    });
    Some(Covers { links, of_digit })
}

/// A link covers two neighbours, so a run of pairs needs half as many links, rounded up.
fn fewest_links(pairs: u16, ring: usize) -> usize {
    let gap = pairs.trailing_ones() as usize;
    let mut rest = (u32::from(pairs) | u32::from(pairs) << ring) >> gap & ((1 << ring) - 1);
    let mut links = 0;
    while rest != 0 {
        rest &= !(0b11 << rest.trailing_zeros());
        links += 1;
    }
    links
}

impl Covers {
    pub fn first_links(&self) -> Vec<Digits> {
        let link =
            |index: usize| Digits::ALL.filter(|digit| self.of_digit[digit.index()][0] >> index & 1 != 0);
        (0..self.links).map(link).collect()
    }

    /// The links with one digit at a time covered in each of its ways.
    pub fn variations_of<'a>(&'a self, links: &'a [Digits]) -> impl Iterator<Item = Vec<Digits>> + 'a {
        Digit::all().flat_map(move |digit| {
            self.of_digit[digit.index()].iter().map(move |cover| {
                let relink = |(index, link): (usize, &Digits)| {
                    if cover >> index & 1 != 0 { link.with(digit) } else { link.without(digit) }
                };
                links.iter().enumerate().map(relink).collect()
            })
        })
    }
}

/// The ways to split a ring of 16 open cells into eight links of two digits.
pub(super) fn v_splits(ring: &Ring) -> Vec<Vec<Digits>> {
    if !ring.is_rectangle() || ring.open_cells != 16 || ring.digits.iter().any(|digits| digits.len() != 4) {
        return Vec::new();
    }
    let split_from = |first: Digits| {
        let mut links = vec![first];
        for (index, &pair) in ring.digits.iter().enumerate() {
            links.push(links[index].is_subset(pair).then(|| pair - links[index])?);
        }
        (links.pop() == Some(first)).then_some(links)
    };
    ring.digits[0].pairs().map(Digits::from_iter).filter_map(split_from).collect()
}

/// Whether the box links are two disjoint pairs of digits, opposite corners alike.
pub(super) fn is_sk(links: &[Digits]) -> bool {
    links[0] == links[4] && links[2] == links[6] && !links[0].meets(links[2])
}
