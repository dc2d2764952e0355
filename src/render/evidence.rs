//! What the words and the picture of a finding both need of its evidence.

use std::fmt::Display;

use crate::grid::{Cell, Cells, Digit, HouseKind, Morph};
use crate::patterns::Exocet;

pub(super) fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// The cells of the cross lines outside the base's band or stack.
pub(super) fn s_cells_of(exocet: &Exocet) -> Cells {
    let in_columns = exocet.cross_lines.meets(HouseKind::Column.houses());
    let chute = |cell: Cell| if in_columns { cell.row() / 3 } else { cell.column() / 3 };
    exocet.cross_lines.cells().filter(|cell| Some(chute(cell)) != exocet.base.first().map(chute))
}

/// `start`, and what a permutation makes of it until it comes back.
pub(super) fn cycle<T: Copy + PartialEq>(start: T, next: impl Fn(T) -> T) -> Vec<T> {
    std::iter::successors(Some(start), |&last| Some(next(last)).filter(|&image| image != start)).collect()
}

/// How a morph relabels the digits, such as `(19)`, `(28)`, `(5)`.
pub(super) fn digit_cycles(morph: &Morph) -> impl Iterator<Item = String> {
    Digit::all()
        .map(|digit| cycle(digit, |digit| morph.digit(digit)))
        .filter(|cycle| cycle.iter().min() == cycle.first())
        .map(|cycle| format!("({})", cycle.iter().map(Digit::to_string).collect::<String>()))
}
