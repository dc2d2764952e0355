//! What every detector is given.

use std::cell::OnceCell;

use crate::grid::{Candidates, Cell, Cells, Position, Puzzle};
use crate::solve::{Templates, Unique, solutions};

/// A position to search, with its givens, a solution, and the templates that detectors share.
///
/// The solution only steers searches. No finding rests on it.
#[derive(Debug)]
pub struct Context<'a> {
    givens: Option<&'a Puzzle>,
    position: &'a Position,
    solution: Puzzle,
    truth: Candidates,
    templates: OnceCell<Templates>,
}

impl<'a> Context<'a> {
    /// The position that basics leave of a puzzle.
    pub fn new(unique: &'a Unique) -> Self {
        Self::later(unique, unique.position())
    }

    /// A position that sound steps have reached from a puzzle.
    pub(crate) fn later(unique: &'a Unique, position: &'a Position) -> Self {
        Self::with(Some(unique.puzzle()), position, *unique.solution())
    }

    /// Pencil marks as they stand, or `None` if they have no solution. Without givens there is no
    /// symmetry to find, and no argument from uniqueness is made.
    pub fn of_position(position: &'a Position) -> Option<Self> {
        Some(Self::with(None, position, solutions(position, 1).examples[0]?))
    }

    fn with(givens: Option<&'a Puzzle>, position: &'a Position, solution: Puzzle) -> Self {
        Self { givens, position, solution, truth: solution.givens().collect(), templates: OnceCell::new() }
    }

    /// The position searched.
    pub fn position(&self) -> &'a Position {
        self.position
    }

    /// The givens, if the position comes from a puzzle. That puzzle has exactly one solution.
    pub fn givens(&self) -> Option<&'a Puzzle> {
        self.givens
    }

    /// The solution, digit by digit.
    pub(super) fn solution(&self) -> &Candidates {
        &self.truth
    }

    /// The nine cells in which the solution has the digit that it has in this one.
    pub(super) fn solution_cells_like(&self, cell: Cell) -> Cells {
        self.solution.get(cell).map_or(Cells::none(), |digit| self.truth[digit])
    }

    pub(super) fn templates(&self) -> &Templates {
        self.templates.get_or_init(|| Templates::new(self.position))
    }
}
