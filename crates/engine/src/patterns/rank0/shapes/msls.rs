//! Multi-sector locked sets, after David P Bird: cells as truths, digits in houses as links.

use super::cover;
use super::form::{Best, Found};
use super::goal::{Goal, Scope};
use crate::grid::{Cells, Constraint, Digit, Digits, Houses};

pub(super) fn search(goal: &Goal, best: &mut Best) {
    let scope = Scope { link_cells: Cells::none(), ..goal.scope(Digits::ALL) };
    cover::search(goal, &scope, Houses::none(), best);
}

/// A multi-fish in rows or columns as an MSLS. A line's open cells hold the same candidates as its
/// missing digits. Adding the cells as truths and the digits as links changes no count, and cancels
/// the multi-fish's truths in lines and its cell links.
pub(super) fn restated(goal: &Goal, multi_fish: &Found) -> Found {
    let (mut weights, lines) = (multi_fish.weights.clone(), multi_fish.lines);
    (goal.candidates.cells() & lines.cells()).iter().for_each(|cell| weights[Constraint::Cell(cell)] -= 1);
    for digit in Digit::all() {
        (goal.houses(digit) & lines).iter().for_each(|line| weights[Constraint::House(line, digit)] += 1);
    }
    Found { digits: Digits::ALL, lines: Houses::none(), weights }
}
