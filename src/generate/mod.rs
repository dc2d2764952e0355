//! Making puzzles: at random, and as neighbours of others.

mod dig;
mod fill;
mod generator;
#[cfg(feature = "analysis")]
mod neighbours;
mod symmetry;

pub(crate) use generator::{Generator, Request, Run};
#[cfg(feature = "analysis")]
pub(crate) use neighbours::Neighbourhood;
pub(crate) use symmetry::{Automorphism, Shape};
