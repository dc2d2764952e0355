//! The forum's {-n+m}: the puzzles that are made from one by removing n clues and adding m.

use std::ops::ControlFlow;

use crate::Control;
use crate::grid::{Candidate, Candidates, Cells, Position, Puzzle};
use crate::solve::{basics, solutions};

/// How many solutions are kept for the choices of clue that are still to come.
const KEPT_SOLUTIONS: usize = 4096;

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
        let mut adding = Adding { found: Vec::new(), control };
        let done = adding.add(&rest, &Position::new(&rest), cells, self.add, &mut Vec::new());
        done.is_continue().then_some(adding.found)
    }
}

struct Adding<'a> {
    found: Vec<Puzzle>,
    control: &'a Control,
}

impl Adding<'_> {
    /// Adds `count` clues within `cells`. `known` holds different solutions of the puzzle, and gains more.
    fn add(
        &mut self,
        puzzle: &Puzzle,
        position: &Position,
        cells: Cells,
        count: usize,
        known: &mut Vec<Candidates>,
    ) -> ControlFlow<()> {
        if self.control.is_over() {
            return ControlFlow::Break(());
        }
        let Ok(position) = basics(position) else { return ControlFlow::Continue(()) };
        match count {
            0 => self.found.extend((solutions(&position, 2).count == 1).then_some(*puzzle)),
            1 => self.add_last(puzzle, position, cells, known),
            _ => {
                let mut later = cells;
                for cell in cells {
                    later.remove(cell);
                    for digit in position.digits(cell) {
                        let (clue, mut puzzle, mut position) =
                            (Candidate { cell, digit }, *puzzle, position.clone());
                        puzzle.set(cell, Some(digit));
                        position.place(clue);
                        let mut fitting: Vec<_> =
                            known.iter().filter(|grid| grid.contains(clue)).copied().collect();
                        let inherited = fitting.len();
                        self.add(&puzzle, &position, later, count - 1, &mut fitting)?;
                        known.extend(
                            fitting[inherited..].iter().take(KEPT_SOLUTIONS.saturating_sub(known.len())),
                        );
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The last clue must be in exactly one solution. Each solution that a failed try turns up
    /// counts against all its 81 candidates, so that most need no try of their own.
    fn add_last(
        &mut self,
        puzzle: &Puzzle,
        mut position: Position,
        cells: Cells,
        known: &mut Vec<Candidates>,
    ) {
        let (mut once, mut twice) = (Candidates::default(), Candidates::default());
        let mut counted = 0;
        for cell in cells {
            for digit in position.digits(cell) {
                for &grid in &known[std::mem::replace(&mut counted, known.len())..] {
                    twice |= once & grid;
                    once |= grid;
                }
                let clue = Candidate { cell, digit };
                if twice.contains(clue) {
                    continue;
                }
                let mut trial = position.clone();
                trial.place(clue);
                let met = solutions(&trial, 2);
                if met.count == 0 {
                    position.remove(digit, Cells::of(cell));
                } else if met.count == 1 {
                    let mut neighbour = *puzzle;
                    neighbour.set(cell, Some(digit));
                    self.found.push(neighbour);
                }
                for grid in met.examples.iter().flatten().map(|grid| grid.givens().collect()) {
                    if !(once.contains(clue) && known.contains(&grid)) {
                        known.push(grid);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::generate::{Generator, Wanted};
    use crate::grid::Digit;
    use crate::solve::unique;

    fn plain(puzzle: &Puzzle, remove: usize, add: usize) -> BTreeSet<Puzzle> {
        let with = |mut puzzle: Puzzle, cell, digit| {
            puzzle.set(cell, digit);
            puzzle
        };
        let mut puzzles = BTreeSet::from([*puzzle]);
        for _ in 0..remove {
            puzzles =
                puzzles.iter().flat_map(|&p| p.clues().iter().map(move |cell| with(p, cell, None))).collect();
        }
        for _ in 0..add {
            let cells = puzzles.iter().flat_map(|&p| (!p.clues()).iter().map(move |cell| (p, cell)));
            let more = cells.flat_map(|(p, cell)| Digit::all().map(move |digit| with(p, cell, Some(digit))));
            puzzles = more.filter(|puzzle| puzzle.clash().is_none()).collect();
        }
        puzzles.into_iter().filter(|puzzle| unique(puzzle).is_ok()).collect()
    }

    #[test]
    fn the_neighbours_are_those_that_trying_everything_finds() {
        let made = |clues| {
            let generator = Generator::new(Wanted { clues, ..Wanted::default() }).unwrap();
            generator.attempt(2, 0, &Control::default()).unwrap()
        };
        let mut loose = made(None);
        loose.set(loose.clues().first().unwrap(), None);
        let cases =
            [(made(None), 1, 1), (loose, 0, 2), (made(Some(32..=32)), 2, 0), (made(Some(68..=68)), 0, 3)];
        for (puzzle, remove, add) in cases {
            let around = Neighbourhood { remove, add, keep_cells: false };
            let neighbours = |removal| around.neighbours(&puzzle, removal, &Control::default()).unwrap();
            let found: BTreeSet<_> = (0..around.removals(&puzzle)).flat_map(neighbours).collect();
            assert!(found.len() > 1);
            assert_eq!(found, plain(&puzzle, remove, add), "{puzzle} {around:?}");
            assert_eq!(
                around.neighbours(&puzzle, 0, &Control::default().within(Some(std::time::Duration::ZERO))),
                None
            );
        }
    }
}
