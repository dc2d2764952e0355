//! Seeded material for the unit tests.

use fastrand::Rng;

use crate::grid::{Candidate, Cell, Digits, Morph, Position, Puzzle};
use crate::solve::{Unique, solutions, unique};

/// The example puzzles, each under the morph of this seed.
pub fn examples(seed: u64) -> impl Iterator<Item = Unique> {
    let puzzles = include_str!("../../../datasets/examples.csv")
        .lines()
        .skip(1)
        .map(|line| line[..81].parse().unwrap());
    puzzles.map(move |puzzle| unique(&Morph::random(seed).puzzle(&puzzle)).unwrap())
}

fn shuffled_cells(random: &mut Rng) -> Vec<Cell> {
    let mut cells: Vec<Cell> = Cell::all().collect();
    random.shuffle(&mut cells);
    cells
}

/// A solved grid. It does not depend on which solution the counter meets first.
pub fn grid(random: &mut Rng) -> Puzzle {
    let mut position = Position::new(&Puzzle::EMPTY);
    for cell in shuffled_cells(random) {
        let mut digits: Vec<_> = position.digits(cell).iter().collect();
        random.shuffle(&mut digits);
        let mut trials = digits.into_iter().map(|digit| {
            let mut trial = position.clone();
            trial.place(Candidate { cell, digit });
            trial
        });
        position = trials
            .find(|trial| crate::solve::basics(trial).is_ok_and(|left| solutions(&left, 1).count == 1))
            .unwrap();
    }
    position.placed()
}

/// A minimal puzzle.
pub fn puzzle(random: &mut Rng) -> Unique {
    let mut puzzle = grid(random);
    for cell in shuffled_cells(random) {
        let digit = puzzle.get(cell);
        puzzle.set(cell, None);
        if unique(&puzzle).is_err() {
            puzzle.set(cell, digit);
        }
    }
    unique(&puzzle).unwrap()
}

/// Minimal puzzles that basics do not solve.
pub(crate) fn unsolved_puzzles(seed: u64) -> impl Iterator<Item = Unique> {
    let mut random = Rng::with_seed(seed);
    std::iter::repeat_with(move || puzzle(&mut random)).filter(|unique| !unique.position().open().is_empty())
}

/// Pencil marks with no solution, one or many: a puzzle with up to three clues and some
/// candidates taken away.
pub(crate) fn rough_position(random: &mut Rng) -> Position {
    let mut givens = *puzzle(random).puzzle();
    let clues: Vec<Cell> = givens.clues().iter().collect();
    (0..random.usize(0..4)).for_each(|_| givens.set(clues[random.usize(..clues.len())], None));
    let mut position = Position::new(&givens);
    for cell in shuffled_cells(random).into_iter().take(random.usize(0..8)) {
        if position.open().contains(cell) {
            let lost = random.choice(position.digits(cell).iter().collect::<Vec<_>>());
            position.restrict(cell, !Digits::from_iter(lost));
        }
    }
    position
}

/// The text of a public list, in the folder that `TRAWL_DATA` names from the root of the workspace.
pub(crate) fn public_list(name: &str) -> String {
    let folder = std::env::var("TRAWL_DATA").expect("TRAWL_DATA names the folder of the public lists");
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).join(name);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
