//! Making puzzles: at random, and as neighbours of others.

mod dig;
mod fill;
mod generator;
mod symmetry;

pub(crate) use generator::{Generator, Request, Run};
pub(crate) use symmetry::{Automorphism, Shape};
