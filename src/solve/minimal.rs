//! Whether clues are needed.

use super::{Unique, solutions};
use crate::grid::{Candidate, Cells, Position, Puzzle};

/// Whether taking away any one clue gives the puzzle a second solution.
pub fn is_minimal(unique: &Unique) -> bool {
    unique.puzzle().givens().all(|clue| is_needed(unique.puzzle(), clue))
}

/// Whether a puzzle with one solution has more without this clue. They differ from it in that cell.
pub(crate) fn is_needed(puzzle: &Puzzle, clue: Candidate) -> bool {
    let mut rest = *puzzle;
    rest.set(clue.cell, None);
    let mut position = Position::new(&rest);
    position.remove(clue.digit, Cells::of(clue.cell));
    solutions(&position, 1).count > 0
}
