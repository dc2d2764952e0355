//! Bases, and what any exocet removes.

use std::ops::RangeInclusive;

use crate::grid::{Candidates, Cell, Cells, Digits, Position};
use crate::patterns::Exocet;

/// No kind of exocet has more in its base.
const MOST_DIGITS: usize = 5;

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
        // Whether a cell fits is a toss-up, so all are counted at once.
        let fitting = |with: Digits, least: usize| {
            let at_least: [Cells; MOST_DIGITS + 2] = position.holding_at_least(!with);
            at_least[least.saturating_sub(with.len())] - at_least[most + 1 - with.len()]
        };
        let mut later = fitting(Digits::none(), 0);
        for first in later {
            later.remove(first);
            for second in later & first.peers() & fitting(position.digits(first), least) {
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
