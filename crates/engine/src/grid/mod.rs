//! The board and its notation: digits, cells, houses, sets of them, puzzles, positions, morphs.

mod candidate;
mod cell;
mod constraint;
mod digit;
mod house;
mod minlex;
mod morph;
mod notation;
mod outline;
mod position;
mod puzzle;
mod puzzle_set;
mod set;
mod solution_minlex;

pub use candidate::{Candidate, Candidates};
pub use cell::{Cell, Cells};
pub use constraint::Constraint;
pub use digit::{Digit, Digits};
pub use house::{House, HouseKind, Houses};
pub(crate) use morph::write_order;
pub use morph::{Morph, Order};
pub use notation::NotationError;
pub use outline::Outline;
pub use position::Position;
pub use puzzle::{Clash, Puzzle, PuzzleError};
pub use puzzle_set::PuzzleSet;
pub use set::{Element, Members, Set};
