//! The named shapes of rank-0 logic.
//!
//! They are searched for only once the decision has said which candidates can be removed. Every
//! other candidate must lie in exactly as many links as truths, so one choice forces many more.

mod board;
mod cover;
mod fish;
mod frames;
mod msls;
mod multi_fish;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use crate::grid::Candidates;
use crate::patterns::sink::Sink;
use board::Board;

pub(super) fn detect(
    candidates: &Candidates,
    solution: &Candidates,
    removable: &Candidates,
    sink: &mut Sink<'_>,
) -> ControlFlow<()> {
    let by_fish = fish::detect(candidates, removable, sink)?;
    let board = Board::new(candidates, solution, removable, *removable - by_fish);
    if board.wanted.is_empty() {
        return ControlFlow::Continue(());
    }
    let in_lines = multi_fish::detect(&board, sink)?;
    msls::detect(&board, &in_lines, sink)
}
