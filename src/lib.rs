//! Finds exocets, loops, rank-0 logic, symmetry and tridagons in Sudoku puzzles.
//!
//! This is the library of the `trawl` program. [`input`] reads files into the types of [`grid`];
//! [`solve`] proves a puzzle unique; [`patterns`] finds what it has, and [`verify`] checks that.
//! [`techniques`] and [`rate`] solve and rate as a player would. The default feature `analysis` adds
//! only subcommands, so a library user can turn it off and be spared the build of polars.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use sudoku_trawl::grid::Puzzle;
//! use sudoku_trawl::patterns::{Context, Family, findings};
//! use sudoku_trawl::solve::unique;
//! use sudoku_trawl::verify::Verifier;
//!
//! // Easter Monster, by JPF.
//! let puzzle: Puzzle =
//!     "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1".parse()?;
//! let mut loops = Vec::new();
//! let _ = findings(&Context::new(&unique(&puzzle)?), &[Family::Loop], |finding| {
//!     loops.push(finding);
//!     ControlFlow::Continue(())
//! });
//! assert_eq!((loops[0].pattern(), loops[0].eliminations.len()), ("sk_loop", 13));
//! Verifier::of_puzzle(&puzzle)?.check(&loops[0])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The binary and the Python package both start the command here.
#[doc(hidden)]
pub mod cli;

pub use trawl_engine::{Control, grid, patterns, rate, solve, techniques, verify};
pub use trawl_store::input;
