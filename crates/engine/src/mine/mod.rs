//! Finds the frames and impossible patterns that recur in a collection. `docs/mining.md` describes it.
//!
//! A first pass searches each puzzle for its smallest shapes, and knows of no pattern. A second
//! counts the leading ones by their definition, and only then compares them with the named patterns.

pub mod count;
mod mined;
pub mod ranking;
mod search;
mod shape;
pub mod tally;
#[cfg(test)]
mod tests;

pub use mined::{Mined, MinedShape, Used};
pub use search::Search;
pub use shape::Shape;
pub use tally::{Entry, Example, Tally};
