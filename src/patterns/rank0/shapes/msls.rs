//! Multi-sector locked sets, after David P Bird: cells as truths, digits in houses as links.

use std::ops::ControlFlow;

use super::board::{Board, Scope};
use super::cover::{Best, Cover};
use crate::grid::{Cells, Constraint, Digit, Digits, Houses};
use crate::patterns::finding::Evidence;
use crate::patterns::rank0::weights::Weights;
use crate::patterns::sink::Sink;

/// `in_lines` are multi-fish in rows or columns, with their lines.
pub(super) fn detect(board: &Board, in_lines: &[(Houses, Weights)], sink: &mut Sink<'_>) -> ControlFlow<()> {
    let mut best = Best::new(sink.wants_all());
    in_lines.iter().for_each(|(lines, weights)| best.offer(restated(board, *lines, weights)));
    search(board, &mut best);
    best.weights
        .map_or(ControlFlow::Continue(()), |weights| weights.report(&board.candidates, Evidence::Msls, sink))
}

/// A line's open cells hold the same candidates as its missing digits. Adding the cells as truths
/// and the digits as links changes no count, and cancels the multi-fish's truths and cell links.
fn restated(board: &Board, lines: Houses, multi_fish: &Weights) -> Weights {
    let mut weights = multi_fish.clone();
    (board.candidates.cells() & lines.cells()).iter().for_each(|cell| weights[Constraint::Cell(cell)] -= 1);
    for digit in Digit::all() {
        (board.candidates[digit].houses() & lines)
            .iter()
            .for_each(|line| weights[Constraint::House(line, digit)] += 1);
    }
    weights
}

pub(super) fn search(board: &Board, best: &mut Best) {
    if !best.is_settled() {
        let scope = Scope { link_cells: Cells::none(), ..board.scope(Digits::ALL) };
        Cover::new(board, scope, Houses::none()).search(best);
    }
}
