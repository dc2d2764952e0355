//! Finds exocets, loops, rank-0 logic, symmetry and tridagons in Sudoku puzzles.

#![warn(missing_docs)]

#[cfg(feature = "analysis")]
mod analysis;
#[doc(hidden)]
pub mod cli;
mod dedupe;
mod generate;
pub mod grid;
pub mod input;
mod output;
mod parallel;
pub mod patterns;
pub mod rate;
mod render;
mod scan;
#[cfg(feature = "analysis")]
mod search;
pub mod solve;
mod table;
pub mod techniques;
#[cfg(test)]
mod testing;
pub mod verify;
