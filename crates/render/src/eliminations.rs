//! Eliminations as the forum writes them.

use trawl_engine::grid::{Candidates, Cells, Digit, Digits, HouseKind};

/// Such as `r4c23<>7, r69c5<>2`: what shares a row first, then the rest by columns.
pub fn eliminations(candidates: &Candidates) -> String {
    let mut left = *candidates;
    let mut groups: Vec<(Cells, Digits)> = Vec::new();
    for line in HouseKind::Row.houses() | HouseKind::Column.houses() {
        for digit in Digit::all() {
            let cells = left[digit] & line.cells();
            if cells.len() > usize::from(line.kind() == HouseKind::Row) {
                left[digit] -= cells;
                match groups.iter_mut().find(|group| group.0 == cells) {
                    Some(group) => group.1.insert(digit),
                    None => groups.push((cells, Digits::of(digit))),
                }
            }
        }
    }
    groups.iter().map(|(cells, digits)| format!("{cells}<>{digits}")).collect::<Vec<_>>().join(", ")
}
