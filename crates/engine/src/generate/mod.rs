//! Making puzzles: at random, and as neighbours of others.

mod dig;
mod fill;
mod generator;
mod neighbours;
mod symmetry;

pub use generator::{Generator, Wanted};
pub use neighbours::Neighbourhood;
pub use symmetry::{Automorphism, ClueSymmetry};
