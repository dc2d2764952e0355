//! Each fast routine against its slow, plain twin.

use std::collections::HashSet;

use fastrand::Rng;
use fearless_simd::Level;

use super::count::solutions_at;
use super::*;
use crate::grid::{Candidates, Cells, Digit, Digits, Position, Puzzle};
use crate::testing;
use crate::verify::plain;

fn positions(count: usize) -> impl Iterator<Item = Position> {
    let mut random = Rng::with_seed(1);
    let hard = testing::examples(1).map(|unique| Position::new(unique.puzzle()));
    hard.chain(std::iter::repeat_with(move || testing::rough_position(&mut random)).take(count))
}

/// Every instruction set that this processor can run.
fn levels() -> Vec<Level> {
    #[allow(unused_mut, reason = "only x86 has levels in between")]
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [Level::new().as_avx2().map(Level::Avx2), Level::new().as_sse4_2().map(Level::Sse4_2)]
            .into_iter()
            .flatten(),
    );
    levels
}

#[test]
fn every_instruction_set_counts_as_the_plain_search_does() {
    let mut counts = HashSet::new();
    for position in positions(150) {
        let expected = plain::count_solutions(&position, 300);
        counts.insert(expected);
        for level in levels() {
            let found = solutions_at(level, &position, 300);
            assert_eq!(found.count, expected, "{level:?} {position}");
            let examples: HashSet<Puzzle> = found.examples.into_iter().flatten().collect();
            assert_eq!(examples.len(), expected.min(2));
            for grid in examples {
                assert!(grid.clash().is_none() && grid.clues() == Cells::ALL);
                assert!(grid.givens().all(|given| position.digits(given.cell).contains(given.digit)));
            }
        }
    }
    assert!([0, 1, 300].iter().all(|count| counts.contains(count)) && counts.len() > 20, "{counts:?}");
}

#[test]
fn the_stack_of_branches_grows_on_an_empty_grid() {
    assert_eq!(solutions(&Position::new(&Puzzle::EMPTY), 20_000).count, 20_000);
}

#[test]
fn the_sat_solver_counts_as_the_plain_search_does() {
    for position in positions(25).skip(8) {
        assert_eq!(
            sparse::each_solution(&position).take(9).count(),
            plain::count_solutions(&position, 9),
            "{position}"
        );
    }
}

#[test]
fn a_contradiction_hidden_among_few_clues_is_found() {
    // From Peter Norvig's essay on solving Sudoku.
    let puzzle = ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........";
    assert_eq!(solutions(&Position::new(&puzzle.parse().unwrap()), 2).count, 0);
}

#[test]
fn basics_agree_with_the_steps() {
    let (mut contradictions, mut techniques) = (0, HashSet::new());
    for position in positions(600) {
        let by_steps = basics_by_steps(&position, |step| {
            techniques.insert(step.technique);
        });
        contradictions += usize::from(by_steps.is_err());
        assert_eq!(basics(&position), by_steps, "{position}");
    }
    assert!(contradictions > 20 && techniques.len() >= 8, "{contradictions} {techniques:?}");
}

#[test]
fn templates_agree_with_the_plain_list() {
    for position in positions(40).chain([Position::new(&Puzzle::EMPTY)]) {
        let templates = Templates::new(&position);
        for digit in Digit::all() {
            let expected: HashSet<Cells> = plain::templates(&position, digit).into_iter().collect();
            assert_eq!(templates.of(digit).len(), expected.len());
            assert!(templates.of(digit).iter().all(|template| expected.contains(template)));
        }
    }
}

#[test]
fn floors_agree_with_trying_every_three_templates() {
    let digits: Digits = "258".parse().unwrap();
    for unique in testing::unsolved_puzzles(2).take(20).chain(testing::examples(2).take(3)) {
        let position = unique.position();
        let mut ways = vec![Candidates::default()];
        for digit in digits {
            let templates = plain::templates(position, digit);
            let add = |way: &Candidates| {
                let fitting = templates.iter().filter(|template| !template.meets(way.cells()));
                fitting
                    .map(|&template| *way | Candidates::product(Digits::of(digit), template))
                    .collect::<Vec<_>>()
            };
            ways = ways.iter().flat_map(add).collect();
        }
        ways.retain(|way| (!way.cells()).iter().all(|cell| !position.digits(cell).is_subset(digits)));
        let kept: Candidates =
            ways.iter().map(|&way| way | Candidates::product(!digits, !way.cells())).collect();
        let found = floors(position, &Templates::new(position), digits, &Default::default()).unwrap();
        assert_eq!((found.combinations, found.potential), (ways.len() as u64, position.candidates() - kept));
    }
}

#[test]
fn a_puzzle_that_is_not_unique_says_why() {
    let why = |text: &str| unique(&format!("{text:.<81}").parse().unwrap()).unwrap_err();
    assert_eq!(
        why("1.......1").to_string(),
        "the puzzle is contradictory: 1 is given twice in row 1, at r1c1 and r1c9"
    );
    assert!(matches!(why("12345678.........9"), NotUnique::NoSolution));
    assert!(matches!(why(""), NotUnique::MultipleSolutions(two) if two[0] != two[1]));
}
