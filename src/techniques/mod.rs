//! The [`Technique`]s of a human solver, their [`Rating`]s, and the [`Step`]s that they make.
//!
//! [`rate::Ladder`](crate::rate::Ladder) finds the steps.

// A family to a file. Each search hands its hints to a callback in the order in which Sudoku
// Explainer 1.2.1 would offer them. `docs/rating.md` states that order.

pub(crate) mod chains;
pub(crate) mod exclusion;
pub(crate) mod exotic;
pub(crate) mod fish;
pub(crate) mod locked;
pub(crate) mod marked;
mod rating;
mod sets;
pub(crate) mod singles;
mod step;
pub(crate) mod subsets;
mod technique;
pub(crate) mod uniqueness;
pub(crate) mod wings;

pub use rating::{BadRating, Rating};
pub use step::{Chain, Inference, Step};
pub(crate) use step::{Flow, Found, Hint, listed};
pub use technique::{Family, Technique, UnknownName};
