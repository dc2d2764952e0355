//! Bases, and what any exocet removes.

use crate::grid::{Candidates, Cell, Cells, Digits, Position};
use crate::patterns::evidence::Exocet;

/// Two open cells that share a house and have three or four candidates between them.
#[derive(Clone, Copy)]
pub(super) struct Base {
    pub ends: [Cell; 2],
    pub cells: Cells,
    pub digits: Digits,
}

impl Base {
    pub fn all(position: &Position) -> Vec<Self> {
        let mut bases = Vec::with_capacity(128);
        let mut later = position.open().filter(|cell| position.digits(cell).len() <= 4);
        for first in later {
            later.remove(first);
            for second in later & first.peers() {
                let digits = position.digits(first) | position.digits(second);
                if matches!(digits.len(), 3 | 4) {
                    bases.push(Self { ends: [first, second], cells: Cells::of(first).with(second), digits });
                }
            }
        }
        bases
    }
}

/// Whether the cells lie within one band or one stack.
pub(super) fn in_one_chute(cells: Cells) -> bool {
    cells.first().is_none_or(|first| {
        cells.iter().all(|cell| cell.row() / 3 == first.row() / 3)
            || cells.iter().all(|cell| cell.column() / 3 == first.column() / 3)
    })
}

/// What the targets lose if they hold only `digits` and their locked digits.
pub(super) fn losses_of_targets(position: &Position, exocet: &Exocet, digits: Digits) -> Candidates {
    let lost = exocet.targets.map(|target| {
        let kept = target.locked.map_or(digits, |locked| digits.with(locked));
        position.candidates_among(!kept, target.cells)
    });
    lost[0] | lost[1]
}

pub(super) fn direct_eliminations(position: &Position, exocet: &Exocet) -> Candidates {
    losses_of_targets(position, exocet, exocet.digits)
}
