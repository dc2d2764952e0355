//! The [`Technique`]s of a human solver, their [`Rating`]s, and the [`Step`]s that they make.
//!
//! [`rate::Ladder`](crate::rate::Ladder) finds the steps.

// A group to a file. Each search hands its hints to a callback in the order in which Sudoku
// Explainer 1.2.1 would offer them. `docs/scales.md` states that order.

pub mod chains;
pub mod exclusion;
pub mod exotic;
pub mod fish;
pub mod locked;
pub mod marked;
mod rating;
mod sets;
pub mod singles;
mod sized;
mod step;
pub mod subsets;
mod technique;
pub mod uniqueness;
pub mod wings;

pub use rating::{BadRating, Rating};
pub use sized::{Locked, LockedKind};
pub use step::{Chain, Flow, Found, Hint, Inference, Step};
pub use technique::{Group, Technique, UnknownName};
