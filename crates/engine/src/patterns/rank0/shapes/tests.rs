//! The sieve and the cover search against plain enumeration.

use super::form::{Best, Overlap, Sought};
use super::goal::Goal;
use super::layouts::{COLUMNS, RECTANGLES, ROWS};
use super::multi_fish::{DIGIT_SETS, Goals, try_layout};
use super::order::{Precedence, precedences};
use super::sieve::{Sieve, sift};
use super::{clauses, msls};
use crate::grid::{Candidate, Candidates, Cells, Constraint, Digits, HouseKind, Houses};
use crate::patterns::rank0::decide::{Total, strongest};
use crate::patterns::rank0::weights::Weights;
use crate::testing;

/// Goals with rank-0 logic, their solutions, and that logic.
fn goals(seed: u64) -> impl Iterator<Item = (Goal, Candidates, Total)> {
    testing::examples(seed).skip(7).chain(testing::unsolved_puzzles(seed)).filter_map(|unique| {
        let (candidates, solution) = (unique.position().candidates(), unique.solution().givens().collect());
        let total = Total::new(&candidates, &solution)?;
        Some((Goal::new(&candidates, &solution, &total.removed, total.removed), solution, total))
    })
}

fn searched(goal: &Goal, digits: Digits, lines: Houses) -> bool {
    let mut best = Best::new(false);
    try_layout(goal, goal.scope(digits), lines, Overlap::Allowed, &mut best);
    assert!(!best.is_undecided());
    best.found.is_some()
}

#[test]
fn the_search_agrees_with_the_sat_solver() {
    let (mut yes, mut no) = (0, 0);
    for (goal, _, total) in goals(11).take(25) {
        let order = precedences(&goal);
        let lines = [HouseKind::Row, HouseKind::Column].map(Sought::Lines);
        for shape in lines.into_iter().chain([
            Sought::Rectangle(Overlap::No),
            Sought::Rectangle(Overlap::Allowed),
            Sought::Msls,
        ]) {
            let solved = clauses::solve(&goal, shape, &[], yes % 4 == 0);
            assert_eq!(clauses::solve(&goal, shape, &order, false).is_some(), solved.is_some());
            assert!(solved.iter().all(|found| !found.weights.proven(&goal.candidates).is_empty()));
            for smallest in [true, false] {
                let (goals, mut best) = (Goals::new(&goal, &total, smallest), Best::new(smallest));
                match shape {
                    Sought::Lines(kind) => {
                        let layouts = if kind == HouseKind::Row { &ROWS } else { &COLUMNS };
                        goals.try_layouts(layouts, Overlap::No, &mut best);
                        goals.try_chutes(kind, &mut best);
                    }
                    Sought::Rectangle(overlap) => goals.try_layouts(&RECTANGLES, overlap, &mut best),
                    Sought::Msls if smallest => msls::search(&goal, &mut best),
                    Sought::Msls => msls::search(goals.within(Digits::ALL).unwrap(), &mut best),
                }
                if !best.is_undecided() {
                    assert_eq!(solved.is_some(), best.found.is_some(), "{shape:?} {}", goal.candidates);
                    *if solved.is_some() { &mut yes } else { &mut no } += 1;
                }
            }
        }
    }
    assert!(yes > 60 && no > 10, "{yes} {no}");
}

#[test]
fn stopping_early_leaves_the_same_msls() {
    let mut found = 0;
    for (goal, _, total) in goals(13).take(25) {
        let mut plain = Best::new(true);
        msls::search(&goal, &mut plain);
        let sets = |best: Best| best.found.map(|found| found.weights.used().collect::<Vec<_>>());
        found += usize::from(plain.found.is_some());
        assert_eq!(sets(msls::best(&goal, &total, &[], true)), sets(plain), "{}", goal.candidates);
    }
    assert!(found > 10, "{found}");
}

#[test]
fn certificates_keep_the_order_of_eliminations() {
    let (mut bound, mut free) = (0, 0);
    for (goal, solution, _) in goals(5).take(12) {
        let order = precedences(&goal);
        for &digits in DIGIT_SETS.iter().step_by(5) {
            let Some(weights) = strongest(&goal.candidates, &solution, digits, &[]) else { continue };
            let removed = weights.proven(&goal.candidates);
            for Precedence { first, later } in &order {
                let follows = !(removed & *later).is_empty();
                assert_eq!(removed.contains(*first), follows, "{first} {}", goal.candidates);
                *if follows { &mut bound } else { &mut free } += usize::from(later.len() > 1);
            }
        }
    }
    assert!(bound > 100 && free > 100, "{bound} {free}");
}

#[test]
fn the_sieve_and_the_narrowing_lose_no_layout() {
    let (mut kept, mut dropped) = (0, 0);
    for (goal, _, total) in goals(6).take(8) {
        for &digits in DIGIT_SETS.iter().step_by(23) {
            let narrowed = total.reach(digits).and_then(|reach| goal.within(reach));
            for layouts in [&*ROWS, &*COLUMNS, &*RECTANGLES] {
                let mut passed = Vec::new();
                narrowed.iter().for_each(|goal| sift(layouts, goal, &goal.scope(digits), &mut passed));
                let all: Vec<_> = layouts.batches().iter().flat_map(|batch| &batch.layouts).collect();
                for &&lines in &all {
                    let expected = searched(&goal, digits, lines);
                    let found = passed.contains(&lines)
                        && narrowed.as_ref().is_some_and(|goal| searched(goal, digits, lines));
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
    for (goal, ..) in goals(8).take(12) {
        for layouts in [&*ROWS, &*COLUMNS, &*RECTANGLES] {
            let (sieve, mut passed, mut expected) = (Sieve::new(layouts, &goal), Vec::new(), Vec::new());
            for &digits in DIGIT_SETS.iter() {
                sieve.sift(&goal.scope(digits), &mut passed);
                sift(layouts, &goal, &goal.scope(digits), &mut expected);
                assert_eq!(passed, expected, "{digits} {}", goal.candidates);
                total += passed.len();
            }
        }
    }
    assert!(total > 1000, "{total}");
}

/// Gives each truth's true candidate a link in every way, and counts.
fn can_link(goal: &Goal, weights: &mut Weights, unlinked: &[Candidate]) -> bool {
    let Some((&candidate, rest)) = unlinked.split_first() else {
        return weights.eliminations(&goal.candidates).is_some_and(|removed| !removed.is_empty());
    };
    Constraint::around(candidate).into_iter().any(|set| {
        weights[set] == 0 && {
            weights[set] = 1;
            let found = can_link(goal, weights, rest);
            weights[set] = 0;
            found
        }
    })
}

#[test]
fn the_cover_search_agrees_with_trying_every_link() {
    let (mut yes, mut no) = (0, 0);
    for (goal, solution, _) in goals(7).skip(3).take(25) {
        for &digits in DIGIT_SETS.iter().filter(|digits| digits.len() <= 3).step_by(3) {
            let (scope, mut passed, mut layouts) = (goal.scope(digits), Vec::new(), Vec::new());
            for list in [&*ROWS, &*RECTANGLES] {
                sift(list, &goal, &scope, &mut passed);
                layouts.extend(passed.iter().copied().step_by(7).take(3));
            }
            for lines in layouts {
                let in_line = |line: crate::grid::House| {
                    (goal.candidates & solution & Candidates::product(digits, line.cells()))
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
                    can_link(&goal, &mut weights, &unlinked)
                });
                assert_eq!(searched(&goal, digits, lines), expected, "{digits} {lines:?}");
                *if expected { &mut yes } else { &mut no } += 1;
            }
        }
    }
    assert!(yes > 20 && no > 20, "{yes} {no}");
}
