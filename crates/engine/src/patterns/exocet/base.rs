//! Bases, and what any exocet removes.

use std::ops::RangeInclusive;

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
        let mut bases = Vec::with_capacity(128);
        let (least, most) = sizes.into_inner();
        // Whether a cell fits is a toss-up, so the sets are gathered without a branch.
        let fitting = |cells: Cells, with: Digits, least: usize| {
            let fits = |cell| (position.digits(cell) | with).len().wrapping_sub(least) <= most - least;
            Set(cells.iter().fold(0, |all, cell| all | u128::from(fits(cell)) << cell.index()))
        };
        let mut later: Cells = fitting(position.open(), Digits::none(), 0);
        for first in later {
            later.remove(first);
            for second in fitting(later & first.peers(), position.digits(first), least) {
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
