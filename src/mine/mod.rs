//! Finds the frames and impossible patterns that recur in a collection. `docs/mining.md` describes it.
//!
//! A first pass searches each puzzle for its smallest shapes, and knows of no pattern. A second
//! counts the leading ones by their definition, and only then compares them with the named patterns.

mod collection;
mod count;
mod journal;
mod mined;
mod ranking;
mod run;
mod search;
mod shape;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use collection::Collection;
pub(crate) use mined::{Mined, MinedShape, Used};
pub(crate) use run::{Mine, Watcher};
pub(crate) use search::Search;
pub(crate) use tally::Example;
