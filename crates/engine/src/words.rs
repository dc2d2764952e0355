//! Lists, houses, eliminations and grids as arguments write them.

use std::fmt::Display;

use crate::grid::{Candidates, Cell, Cells, Digit, Digits, HouseKind, Houses};

/// "a b c".
pub fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// "a, b and c".
pub fn listed(items: impl IntoIterator<Item = impl ToString>, last_joint: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {last_joint} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Such as `{1,3}`, which cannot be read as thirteen.
pub fn pair(digits: Digits) -> String {
    format!("{{{}}}", digits.iter().map(|digit| digit.to_string()).collect::<Vec<_>>().join(","))
}

/// Such as `{1,3} or {1,6}`.
pub fn pairs(all: &[Digits], last_joint: &str) -> String {
    listed(all.iter().copied().map(pair), last_joint)
}

/// Such as `r2457`, or `r39 c59`.
pub fn houses(houses: Houses) -> String {
    let of_kind = |kind: HouseKind| {
        let numbers: String =
            (houses & kind.houses()).iter().map(|house| (house.number() + 1).to_string()).collect();
        (!numbers.is_empty()).then(|| format!("{}{numbers}", kind.letter()))
    };
    HouseKind::ALL.into_iter().filter_map(of_kind).collect::<Vec<_>>().join(" ")
}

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

/// Each column is as wide as it needs.
pub fn grid(text_of: impl Fn(Cell) -> String) -> String {
    let texts: Vec<String> = Cell::all().map(text_of).collect();
    let widths: Vec<usize> = (0..9)
        .map(|column| texts.iter().skip(column).step_by(9).map(String::len).max().unwrap_or(1))
        .collect();
    let dashes: Vec<String> =
        widths.chunks(3).map(|stack| "-".repeat(stack.iter().sum::<usize>() + 4)).collect();
    let rule = format!("+{}+\n", dashes.join("+"));
    let mut grid = rule.clone();
    for (row, texts) in texts.chunks(9).enumerate() {
        for (column, text) in texts.iter().enumerate() {
            grid.push_str(&format!("{}{text:1$} ", if column % 3 == 0 { "| " } else { "" }, widths[column]));
        }
        grid.push_str("|\n");
        if row % 3 == 2 {
            grid.push_str(&rule);
        }
    }
    grid
}
