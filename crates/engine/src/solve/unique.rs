//! Puzzles proven to have exactly one solution.

use super::{basics, solutions};
use crate::grid::{Clash, Position, Puzzle};

/// A puzzle with its only solution, and the position that basics leave.
#[derive(Clone, Debug)]
pub struct Unique {
    puzzle: Puzzle,
    solution: Puzzle,
    position: Position,
}

/// Why a puzzle does not have exactly one solution.
#[derive(Clone, Debug, thiserror::Error)]
pub enum NotUnique {
    /// A digit is given twice in a house.
    #[error("the puzzle is contradictory: {0}")]
    Contradictory(Clash),
    /// The givens do not clash, but nothing completes them.
    #[error("the puzzle has no solution")]
    NoSolution,
    /// There are several solutions. Here are two.
    #[error("the puzzle has multiple solutions")]
    MultipleSolutions(Box<[Puzzle; 2]>),
}

/// Proves that a puzzle has exactly one solution, or says why it has not.
pub fn unique(puzzle: &Puzzle) -> Result<Unique, NotUnique> {
    let Ok(position) = basics(&Position::new(puzzle)) else {
        return Err(puzzle.clash().map_or(NotUnique::NoSolution, NotUnique::Contradictory));
    };
    let examples = if position.open().is_empty() {
        [Some(position.placed()), None]
    } else {
        solutions(&position, 2).examples
    };
    match examples {
        [Some(solution), None] => Ok(Unique { puzzle: *puzzle, solution, position }),
        [Some(one), Some(other)] => Err(NotUnique::MultipleSolutions(Box::new([one, other]))),
        [None, _] => Err(NotUnique::NoSolution),
    }
}

impl Unique {
    /// Of a puzzle that an earlier scan proved to have only this solution. None if the two do not fit.
    pub fn proven(puzzle: &Puzzle, solution: &Puzzle) -> Option<Self> {
        let position = basics(&Position::new(puzzle)).ok()?;
        let fits = |cell| solution.get(cell).is_some_and(|digit| position.digits(cell).contains(digit));
        crate::grid::Cell::all().all(fits).then_some(Self { puzzle: *puzzle, solution: *solution, position })
    }

    /// The givens.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The only solution.
    pub fn solution(&self) -> &Puzzle {
        &self.solution
    }

    /// The position that basics leave, in which the detectors search.
    pub fn position(&self) -> &Position {
        &self.position
    }
}
