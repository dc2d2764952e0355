//! Bases, and what any exocet removes.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x32};

use crate::grid::{Candidates, Cell, Cells, Digits, Position, Set};
use crate::patterns::Exocet;

/// Two open cells that share a house, with their candidates.
#[derive(Clone, Copy)]
pub(super) struct Base {
    pub ends: [Cell; 2],
    pub cells: Cells,
    pub digits: Digits,
}

impl Base {
    /// Those with so many candidates between them.
    pub fn all(position: &Position, sizes: RangeInclusive<usize>) -> Vec<Self> {
        dispatch!(crate::simd::level(), simd => Self::all_with(simd, position, sizes))
    }

    #[inline(always)]
    fn all_with<S: Simd>(simd: S, position: &Position, sizes: RangeInclusive<usize>) -> Vec<Self> {
        let (mut bases, mut digits) = (Vec::with_capacity(128), [0; 96]);
        Cell::all().for_each(|cell| digits[cell.index()] = position.digits(cell).0);
        let (least, most) = sizes.into_inner();
        let mut later = fitting(simd, &digits, Digits::none(), 0..=most) & position.open();
        for first in later {
            later.remove(first);
            for second in later & first.peers() & fitting(simd, &digits, position.digits(first), least..=most)
            {
                let digits = position.digits(first) | position.digits(second);
                bases.push(Self { ends: [first, second], cells: Cells::of(first).with(second), digits });
            }
        }
        bases
    }

    /// The open cells that see neither of its own, and so may be plain targets.
    pub fn unseen(&self, position: &Position) -> Cells {
        position.open() - self.ends[0].peers() - self.ends[1].peers()
    }
}

/// The cells whose digits are so many, `with` these. That is a toss-up, so all are counted at once.
#[inline(always)]
fn fitting<S: Simd>(simd: S, digits: &[u16; 96], with: Digits, sizes: RangeInclusive<usize>) -> Cells {
    let (mut cells, (least, most)) = (0, sizes.into_inner());
    for (index, digits) in digits.as_chunks().0.iter().enumerate() {
        let sizes = (u16x32::load_array_ref(simd, digits) | with.0).count_ones();
        cells |=
            u128::from((sizes - least as u16).simd_le((most - least) as u16).to_bitmask()) << (32 * index);
    }
    Set(cells)
}

/// Whether the cells lie within one band or one stack.
pub(super) fn in_one_chute(cells: Cells) -> bool {
    const BAND: u128 = 0o777_777_777;
    const STACK: u128 = 0o007_007_007_007_007_007_007_007_007;
    (0..3).fold(false, |within, chute| {
        within | (cells.0 & !(BAND << (27 * chute)) == 0) | (cells.0 & !(STACK << (3 * chute)) == 0)
    })
}

/// What the targets lose if each holds only its own of `digits`, and its locked digit.
pub(super) fn losses_of_targets(position: &Position, exocet: &Exocet, digits: [Digits; 2]) -> Candidates {
    let lost = [0, 1].map(|index| {
        let (target, digits) = (exocet.targets[index], digits[index]);
        let kept = target.locked.map_or(digits, |locked| digits.with(locked));
        position.candidates_among(!kept, target.cells)
    });
    lost[0] | lost[1]
}

pub(super) fn direct_eliminations(position: &Position, exocet: &Exocet) -> Candidates {
    losses_of_targets(position, exocet, [exocet.digits; 2])
}
