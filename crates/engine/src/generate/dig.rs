//! Taking clues away from a solved grid.

use crate::grid::{Candidate, Candidates, Cell, Cells, Digit, Position, Puzzle};
use crate::solve::{basics, is_needed};

/// A puzzle with one solution, as it loses clues.
#[derive(Clone)]
pub(super) struct Dig {
    pub puzzle: Puzzle,
    pub clues: Cells,
    givens: Candidates,
}

impl Dig {
    pub fn new(grid: &Puzzle) -> Self {
        Self { puzzle: *grid, clues: Cells::ALL, givens: grid.givens().collect() }
    }

    /// The puzzle without these clues, if it still has one solution. With `logic`, basics must find it.
    pub fn without(&self, cells: Cells, logic: bool) -> Option<Self> {
        let mut rest = self.clone();
        let mut doubtful = false;
        for cell in cells {
            let clue = Candidate { cell, digit: rest.puzzle.get(cell)? };
            rest.clues.remove(cell);
            rest.givens[clue.digit].remove(cell);
            if !rest.is_single(clue) {
                doubtful = true;
                if !logic && is_needed(&rest.puzzle, clue) {
                    return None;
                }
            }
            rest.puzzle.set(cell, None);
        }
        let solved = || basics(&Position::new(&rest.puzzle)).is_ok_and(|left| left.open().is_empty());
        (!(logic && doubtful) || solved()).then_some(rest)
    }

    /// Whether the other clues give this one back at once, which spares a search.
    fn is_single(&self, Candidate { cell, digit }: Candidate) -> bool {
        let hidden = || {
            let seen: Cells = self.givens[digit].iter().map(Cell::peers).collect();
            let others = !(self.clues | seen).with(cell);
            cell.houses().iter().any(|house| !house.cells().meets(others))
        };
        hidden() || Digit::all().all(|other| other == digit || self.givens[other].meets(cell.peers()))
    }
}
