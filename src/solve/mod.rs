//! Solving: counting solutions, basics, templates, floors.

mod bands;
mod basics;
mod count;
mod floors;
mod steps;
mod subsets;
mod templates;
mod unique;

pub use basics::{Contradiction, basics};
pub use count::{Solutions, solutions};
pub use floors::{Floors, TooManyCombinations, floors};
pub(crate) use steps::{BasicStep, basics_by_steps};
pub use templates::Templates;
pub use unique::{NotUnique, Unique, unique};
