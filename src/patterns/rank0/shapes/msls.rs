//! Multi-sector locked sets, after David P Bird: cells as truths, digits in houses as links.

use std::ops::ControlFlow;

use super::cover::{Best, Board, Cover, Scope};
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

/// Asks for each wanted candidate in turn. Once one has been asked for in vain it must lie in as
/// many links as truths, which shortens the searches after it.
pub(super) fn search(board: &Board, best: &mut Best) {
    let mut scope: Scope = board.scope(Digits::ALL);
    scope.link_cells = Cells::none();
    let mut cover = Cover::new(board, scope, Houses::none());
    let share = best.patience.div_ceil(board.wanted.len().max(1));
    for candidate in board.wanted.iter() {
        best.patience = share;
        if best.is_settled() {
            return;
        }
        cover.demand = Some(candidate);
        cover.search(best);
        cover.exact.insert(candidate);
    }
}
