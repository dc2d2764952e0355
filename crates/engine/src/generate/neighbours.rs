//! The forum's {-n+m}: the puzzles that are made from one by removing n clues and adding m.

use fearless_simd::Level;

use crate::Control;
use crate::grid::{Candidate, Cells, Position, Puzzle};
use crate::solve::{basics, last_clues, last_pairs, solutions};

#[derive(Clone, Copy, Debug)]
pub struct Neighbourhood {
    pub remove: usize,
    pub add: usize,
    /// Adds clues only in the cells that the removal emptied, as the Patterns Game asks.
    pub keep_cells: bool,
}

/// The number of ways to choose `some` of `all`.
fn choices(all: usize, some: usize) -> u64 {
    (0..some).fold(1, |ways, step| ways * all.saturating_sub(step) as u64 / (step as u64 + 1))
}

impl Neighbourhood {
    /// The number of ways to remove the clues.
    pub fn removals(self, puzzle: &Puzzle) -> u64 {
        choices(puzzle.clues().len(), self.remove)
    }

    /// The neighbours with one solution that come of the removal with this number, in a fixed order.
    /// A clue that was removed may come back. `None` if the control was over before all were found.
    pub fn neighbours(self, puzzle: &Puzzle, removal: u64, control: &Control) -> Option<Vec<Puzzle>> {
        self.neighbours_at(crate::simd::level(), puzzle, removal, control)
    }

    fn neighbours_at(
        self,
        level: Level,
        puzzle: &Puzzle,
        removal: u64,
        control: &Control,
    ) -> Option<Vec<Puzzle>> {
        let mut rest = *puzzle;
        let (mut number, mut left, clues) = (removal, self.remove, puzzle.clues());
        for (index, cell) in clues.iter().enumerate() {
            let Some(others) = left.checked_sub(1) else { break };
            match number.checked_sub(choices(clues.len() - index - 1, others)) {
                Some(later) => number = later,
                None => {
                    rest.set(cell, None);
                    left = others;
                }
            }
        }
        let cells = if self.keep_cells { clues & !rest.clues() } else { !rest.clues() };
        let mut found = Vec::new();
        add(level, &rest, &Position::new(&rest), cells, self.add, control, &mut found).map(|()| found)
    }
}

/// Adds `count` clues within `cells`, in rising order. `None` if the control is over.
fn add(
    level: Level,
    puzzle: &Puzzle,
    position: &Position,
    cells: Cells,
    count: usize,
    control: &Control,
    found: &mut Vec<Puzzle>,
) -> Option<()> {
    if control.is_over() {
        return None;
    }
    let Ok(position) = basics(position) else { return Some(()) };
    let with = |clues: &[Candidate]| {
        let mut puzzle = *puzzle;
        clues.iter().for_each(|clue| puzzle.set(clue.cell, Some(clue.digit)));
        puzzle
    };
    match count {
        0 => found.extend((solutions(&position, 2).count == 1).then_some(*puzzle)),
        1 => found.extend(last_clues(level, &position, cells, control)?.iter().map(|clue| with(&[clue]))),
        2 => found.extend(last_pairs(level, &position, cells, control)?.iter().map(|pair| with(pair))),
        _ => {
            let mut later = cells;
            for cell in cells.iter().take(cells.len().saturating_sub(count - 1)) {
                later.remove(cell);
                for digit in position.digits(cell) {
                    let (clue, mut position) = (Candidate { cell, digit }, position.clone());
                    position.place(clue);
                    add(level, &with(&[clue]), &position, later, count - 1, control, found)?;
                }
            }
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::generate::{Generator, Wanted};
    use crate::grid::{Cell, Digit};

    /// Every choice of so many cells, in rising order.
    fn subsets(cells: &[Cell], size: usize) -> Vec<Cells> {
        let Some(others) = size.checked_sub(1) else { return vec![Cells::none()] };
        let with =
            |at: usize| subsets(&cells[at + 1..], others).into_iter().map(move |set| set.with(cells[at]));
        (0..cells.len()).flat_map(with).collect()
    }

    fn plain(puzzle: Puzzle, cells: &[Cell], add: usize) -> Vec<Puzzle> {
        if puzzle.clash().is_some() {
            return Vec::new();
        } else if add == 0 {
            return Vec::from_iter((solutions(&Position::new(&puzzle), 2).count == 1).then_some(puzzle));
        }
        let clues = (0..cells.len()).flat_map(|at| Digit::all().map(move |digit| (at, digit)));
        let with = |(at, digit)| {
            let mut puzzle = puzzle;
            puzzle.set(cells[at], Some(digit));
            plain(puzzle, &cells[at + 1..], add - 1)
        };
        clues.flat_map(with).collect()
    }

    fn made(clues: Option<usize>) -> Puzzle {
        let wanted = Wanted { clues: clues.map(|clues| clues..=clues), ..Wanted::default() };
        Generator::new(wanted).unwrap().attempt(2, 0, &Control::default()).unwrap()
    }

    #[test]
    fn the_neighbours_are_those_that_trying_everything_finds_in_the_same_order() {
        let hard = *crate::testing::examples(1).next().unwrap().puzzle();
        // The last number is how many of the removals are tried.
        let cases = [
            (made(None), 1, 1, false, 30),
            (hard, 1, 1, false, 3),
            (made(None), 1, 2, false, 1),
            (hard, 2, 2, false, 1),
            (made(Some(32)), 2, 0, false, 500),
            (made(Some(32)), 2, 1, false, 10),
            (made(Some(68)), 0, 3, false, 1),
            (made(None), 1, 1, true, 30),
            (hard, 2, 2, true, 20),
            (made(None), 3, 3, true, 10),
        ];
        for (puzzle, remove, add, keep_cells, tried) in cases {
            let around = Neighbourhood { remove, add, keep_cells };
            let removals = subsets(&Vec::from_iter(puzzle.clues()), remove);
            assert_eq!(around.removals(&puzzle), removals.len() as u64);
            let mut found = 0;
            let step = removals.len().div_ceil(tried);
            for (removal, &emptied) in (0..).zip(&removals).skip(step / 2).step_by(step) {
                let cells = if keep_cells { emptied } else { emptied | !puzzle.clues() };
                let expected = plain(puzzle.within(!emptied), &Vec::from_iter(cells), add);
                for level in [Level::new(), Level::baseline()] {
                    let neighbours = around.neighbours_at(level, &puzzle, removal, &Control::default());
                    assert_eq!(neighbours.unwrap(), expected, "{puzzle} {around:?} {removal} {level:?}");
                }
                found += expected.len();
            }
            assert!(found > 1, "{puzzle} {around:?}");
            assert_eq!(around.neighbours(&puzzle, 0, &Control::default().within(Some(Duration::ZERO))), None);
        }
    }
}
