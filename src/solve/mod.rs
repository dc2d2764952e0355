//! Solving: counting solutions, basics, templates, floors.

mod bands;
mod basics;
mod count;
mod floors;
mod minimal;
mod singles;
mod sparse;
mod steps;
mod subsets;
mod templates;
#[cfg(test)]
mod tests;
mod trial;
mod unique;

pub use basics::{Contradiction, basics};
pub use count::{Solutions, solutions};
pub(crate) use floors::WORK_LIMIT as FLOORS_WORK_LIMIT;
pub use floors::{Floors, TooManyCombinations, floors};
pub use minimal::is_minimal;
pub(crate) use minimal::is_needed;
pub(crate) use singles::singles;
pub(crate) use steps::{BasicStep, basics_by_steps};
pub use templates::Templates;
pub use trial::te_depth;
pub use unique::{NotUnique, Unique, unique};
