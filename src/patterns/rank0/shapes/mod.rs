//! The named shapes of rank-0 logic.
//!
//! They are searched for only once the decision has said which candidates can be removed. Every
//! other candidate must lie in exactly as many links as truths, so one choice forces many more.

mod board;
mod clauses;
mod cover;
mod fish;
mod form;
mod frames;
mod msls;
mod multi_fish;
mod order;
mod sieve;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use crate::grid::{Candidates, HouseKind};
use crate::patterns::evidence::MultiFish;
use crate::patterns::finding::Evidence;
use crate::patterns::sink::Sink;
use board::Board;
use form::{Best, Found, Overlap, Shape};
use frames::{COLUMNS, RECTANGLES, ROWS};
use multi_fish::Boards;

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
    let (boards, all) = (Boards::new(&board), sink.wants_all());
    let in_lines = in_lines(&boards, all);
    let rectangle = |overlap| {
        let mut best = Best::new(all);
        boards.try_frames(&RECTANGLES, overlap, &mut best);
        settle(&boards, Shape::Rectangle(overlap), best)
    };
    let rectangle = rectangle(Overlap::Allowed).map(|found| {
        let pure =
            if all && !found.weights.certificate(candidates).pure { rectangle(Overlap::No) } else { None };
        pure.unwrap_or(found)
    });
    let mut best = Best::new(all);
    in_lines.iter().for_each(|found| best.offer(msls::restated(&board, found)));
    msls::search(&board, &mut best);

    let mut report = |found: &Found, pattern: fn(MultiFish) -> Evidence| {
        found.weights.report(
            candidates,
            |certificate| pattern(MultiFish::new(found.working_digits(), found.lines, certificate)),
            sink,
        )
    };
    in_lines.iter().try_for_each(|found| report(found, Evidence::MultiFishLines))?;
    rectangle.iter().try_for_each(|found| report(found, Evidence::MultiFishRectangle))?;
    settle(&boards, Shape::Msls, best)
        .iter()
        .try_for_each(|found| found.weights.report(candidates, Evidence::Msls, sink))
}

/// What the search found, or the SAT solver's answer if the search ran out of branches.
fn settle(boards: &Boards<'_>, shape: Shape, best: Best) -> Option<Found> {
    if !best.is_undecided() {
        return best.found;
    }
    clauses::solve(boards.whole, shape, boards.order(), best.smallest)
}

/// With `all`, the best multi-fish in rows and the best in columns. Without, any one.
fn in_lines(boards: &Boards<'_>, all: bool) -> Vec<Found> {
    let mut hunts = [(HouseKind::Row, &*ROWS), (HouseKind::Column, &*COLUMNS)]
        .map(|(kind, frames)| (kind, frames, Best::new(all)));
    for (_, frames, best) in &mut hunts {
        boards.try_frames(frames, Overlap::No, best);
        if best.found.is_some() && !all {
            break;
        }
    }
    // Whole bands are dear to try and seldom of use, so for the flag they are the last resort.
    let enough = !all && hunts.iter().any(|(_, _, best)| best.found.is_some());
    let settled = hunts.into_iter().filter_map(|(kind, _, mut best)| {
        if enough || best.found.is_some() {
            return best.found;
        }
        boards.try_chutes(kind, &mut best);
        settle(boards, Shape::Lines(kind), best)
    });
    settled.take(if all { 2 } else { 1 }).collect()
}
