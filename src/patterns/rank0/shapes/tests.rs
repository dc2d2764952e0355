//! The sieve and the cover search against plain enumeration.

use super::board::Board;
use super::form::{Best, Overlap, Shape};
use super::frames::{COLUMNS, RECTANGLES, ROWS};
use super::multi_fish::{Boards, DIGIT_SETS, try_frame};
use super::order::{Precedence, precedences};
use super::sieve::{Sieve, sift};
use super::{clauses, msls};
use crate::grid::{Candidate, Candidates, Cells, Constraint, Digits, HouseKind, Houses};
use crate::patterns::rank0::decide::strongest;
use crate::patterns::rank0::weights::Weights;
use crate::testing;

/// Boards with rank-0 logic, and their solutions.
fn boards(seed: u64) -> impl Iterator<Item = (Board, Candidates)> {
    testing::examples(seed).skip(7).chain(testing::unsolved_puzzles(seed)).filter_map(|unique| {
        let (candidates, solution) = (unique.position().candidates(), unique.solution().givens().collect());
        let removable = strongest(&candidates, &solution, Digits::ALL, &[])?.proven(&candidates);
        Some((Board::new(&candidates, &solution, &removable, removable), solution))
    })
}

fn searched(board: &Board, digits: Digits, lines: Houses) -> bool {
    let mut best = Best::new(false);
    try_frame(board, board.scope(digits), lines, Overlap::Allowed, &mut best);
    assert!(!best.is_undecided());
    best.found.is_some()
}

#[test]
fn the_search_agrees_with_the_sat_solver() {
    let (mut yes, mut no) = (0, 0);
    for (board, _) in boards(11).take(25) {
        let boards = Boards::new(&board);
        let lines = [HouseKind::Row, HouseKind::Column].map(Shape::Lines);
        for shape in lines.into_iter().chain([
            Shape::Rectangle(Overlap::No),
            Shape::Rectangle(Overlap::Allowed),
            Shape::Msls,
        ]) {
            let mut best = Best::new(true);
            match shape {
                Shape::Lines(kind) => {
                    boards.try_frames(
                        if kind == HouseKind::Row { &ROWS } else { &COLUMNS },
                        Overlap::No,
                        &mut best,
                    );
                    boards.try_chutes(kind, &mut best);
                }
                Shape::Rectangle(overlap) => boards.try_frames(&RECTANGLES, overlap, &mut best),
                Shape::Msls => msls::search(&board, &mut best),
            }
            let solved = clauses::solve(&board, shape, &[], yes % 2 == 0);
            assert_eq!(clauses::solve(&board, shape, boards.order(), false).is_some(), solved.is_some());
            assert!(solved.iter().all(|found| !found.weights.proven(&board.candidates).is_empty()));
            if !best.is_undecided() {
                assert_eq!(solved.is_some(), best.found.is_some(), "{shape:?} {}", board.candidates);
                *if solved.is_some() { &mut yes } else { &mut no } += 1;
            }
        }
    }
    assert!(yes > 30 && no > 5, "{yes} {no}");
}

#[test]
fn certificates_keep_the_order_of_eliminations() {
    let (mut bound, mut free) = (0, 0);
    for (board, solution) in boards(5).take(12) {
        let order = precedences(&board);
        for &digits in DIGIT_SETS.iter().step_by(5) {
            let Some(weights) = strongest(&board.candidates, &solution, digits, &[]) else { continue };
            let removed = weights.proven(&board.candidates);
            for Precedence { first, later } in &order {
                let follows = !(removed & *later).is_empty();
                assert_eq!(removed.contains(*first), follows, "{first} {}", board.candidates);
                *if follows { &mut bound } else { &mut free } += usize::from(later.len() > 1);
            }
        }
    }
    assert!(bound > 100 && free > 100, "{bound} {free}");
}

#[test]
fn the_sieve_and_the_narrowing_lose_no_frame() {
    let (mut kept, mut dropped) = (0, 0);
    for (board, _) in boards(6).take(8) {
        for &digits in DIGIT_SETS.iter().step_by(23) {
            let narrowed = board.within(digits);
            for frames in [&*ROWS, &*COLUMNS, &*RECTANGLES] {
                let mut passed = Vec::new();
                narrowed.iter().for_each(|board| sift(frames, board, &board.scope(digits), &mut passed));
                let all: Vec<_> = frames.batches().iter().flat_map(|batch| &batch.frames).collect();
                for &&lines in &all {
                    let expected = searched(&board, digits, lines);
                    let found = passed.contains(&lines)
                        && narrowed.as_ref().is_some_and(|board| searched(board, digits, lines));
                    assert_eq!(found, expected, "{digits} {lines:?}");
                    kept += usize::from(found);
                }
                dropped += all.len() - passed.len();
            }
        }
    }
    assert!(kept > 20 && dropped > 100 * kept, "{kept} {dropped}");
}

#[test]
fn the_prepared_sieve_passes_what_the_plain_one_does() {
    let mut total = 0;
    for (board, _) in boards(8).take(12) {
        for frames in [&*ROWS, &*COLUMNS, &*RECTANGLES] {
            let (sieve, mut passed, mut expected) = (Sieve::new(frames, &board), Vec::new(), Vec::new());
            for &digits in DIGIT_SETS.iter() {
                sieve.sift(&board.scope(digits), &mut passed);
                sift(frames, &board, &board.scope(digits), &mut expected);
                assert_eq!(passed, expected, "{digits} {}", board.candidates);
                total += passed.len();
            }
        }
    }
    assert!(total > 1000, "{total}");
}

/// Gives each truth's true candidate a link in every way, and counts.
fn can_link(board: &Board, weights: &mut Weights, unlinked: &[Candidate]) -> bool {
    let Some((&candidate, rest)) = unlinked.split_first() else {
        return weights.eliminations(&board.candidates).is_some_and(|removed| !removed.is_empty());
    };
    Constraint::around(candidate).into_iter().any(|set| {
        weights[set] == 0 && {
            weights[set] = 1;
            let found = can_link(board, weights, rest);
            weights[set] = 0;
            found
        }
    })
}

#[test]
fn the_cover_search_agrees_with_trying_every_link() {
    let (mut yes, mut no) = (0, 0);
    for (board, solution) in boards(7).skip(3).take(25) {
        for &digits in DIGIT_SETS.iter().filter(|digits| digits.len() <= 3).step_by(3) {
            let (scope, mut passed, mut frames) = (board.scope(digits), Vec::new(), Vec::new());
            for list in [&*ROWS, &*RECTANGLES] {
                sift(list, &board, &scope, &mut passed);
                frames.extend(passed.iter().copied().step_by(7).take(3));
            }
            for lines in frames {
                let in_line = |line: crate::grid::House| {
                    (board.candidates & solution & Candidates::product(digits, line.cells()))
                        .iter()
                        .map(move |at| (Constraint::House(line, at.digit), at))
                };
                let in_lines: Vec<_> = lines.iter().flat_map(in_line).collect();
                if in_lines.len() + scope.truth_cells.len() > 7 {
                    continue;
                }
                let expected = scope.truth_cells.subsets().any(|cells: Cells| {
                    let in_cells = (solution & Candidates::product(digits, cells))
                        .iter()
                        .map(|at| (Constraint::Cell(at.cell), at));
                    let (mut weights, mut unlinked) = (Weights::NONE, Vec::new());
                    for (truth, candidate) in in_lines.iter().copied().chain(in_cells) {
                        weights[truth] = -1;
                        unlinked.push(candidate);
                    }
                    can_link(&board, &mut weights, &unlinked)
                });
                assert_eq!(searched(&board, digits, lines), expected, "{digits} {lines:?}");
                *if expected { &mut yes } else { &mut no } += 1;
            }
        }
    }
    assert!(yes > 20 && no > 20, "{yes} {no}");
}
