//! Multi-sector locked sets, after David P Bird: cells as truths, digits in houses as links.

use super::cover;
use super::form::{Best, Found};
use super::goal::{Goal, Scope};
use crate::grid::{Cells, Constraint, Digit, Digits, Houses};
use crate::patterns::rank0::decide::Total;

/// Any MSLS, or a `smallest` one. Those that restate a multi-fish come first.
pub(super) fn best(goal: &Goal, total: &Total, in_lines: &[Found], smallest: bool) -> Best {
    let start = || {
        let mut best = Best::new(smallest);
        in_lines.iter().for_each(|found| best.offer(restated(goal, found)));
        best
    };
    let mut quick = start();
    let Some(narrowed) = total.reach(Digits::ALL).and_then(|reach| goal.within(reach)) else { return quick };
    search(&narrowed, &mut quick);
    // Without sure eliminations the two goals are the same.
    if !smallest || narrowed.sure.is_empty() || (quick.found.is_none() && !quick.is_spent()) {
        return quick;
    }
    // Ratings depend on which of the smallest is met first, so the quick search only says when to stop.
    let mut best = start();
    best.stop_at(if quick.is_spent() { 0 } else { quick.truths });
    search(goal, &mut best);
    best
}

pub(super) fn search(goal: &Goal, best: &mut Best) {
    let scope = Scope { link_cells: Cells::none(), ..goal.scope(Digits::ALL) };
    cover::search(goal, &scope, Houses::none(), best);
}

/// A multi-fish in rows or columns as an MSLS. A line's open cells hold the same candidates as its
/// missing digits. Adding the cells as truths and the digits as links changes no count, and cancels
/// the multi-fish's truths in lines and its cell links.
fn restated(goal: &Goal, multi_fish: &Found) -> Found {
    let (mut weights, lines) = (multi_fish.weights.clone(), multi_fish.lines);
    (goal.candidates.cells() & lines.cells()).iter().for_each(|cell| weights[Constraint::Cell(cell)] -= 1);
    for digit in Digit::all() {
        (goal.houses(digit) & lines).iter().for_each(|line| weights[Constraint::House(line, digit)] += 1);
    }
    Found { digits: Digits::ALL, lines: Houses::none(), weights }
}
