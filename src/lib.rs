//! Finds exocets, loops, rank-0 logic, symmetry and tridagons in Sudoku puzzles.

#![warn(missing_docs)]

pub mod grid;
pub mod patterns;
pub mod solve;
