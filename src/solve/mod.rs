//! Solving: counting solutions, basics, templates, floors, frames, and cells that cannot be filled.

mod bands;
mod basics;
mod budget;
mod colouring;
mod count;
mod filling;
mod floors;
#[cfg(test)]
mod frame_tests;
mod frames;
mod least_sets;
mod max_expands;
mod minimal;
mod placements;
mod potential;
mod preference;
mod singles;
mod sparse;
mod steps;
mod subsets;
mod template_index;
mod templates;
#[cfg(test)]
mod tests;
mod trial;
mod unfillable;
mod unique;

pub use basics::{Contradiction, basics};
pub(crate) use budget::{Budget, GaveUp};
pub(crate) use colouring::{Colouring, core};
pub use count::{Solutions, solutions};
pub(crate) use filling::MOST_DIGITS;
pub(crate) use floors::WORK_LIMIT as FLOORS_WORK_LIMIT;
pub use floors::{Floors, TooManyCombinations, floors};
pub(crate) use frames::Frames;
pub(crate) use max_expands::max_expands;
pub use minimal::is_minimal;
pub(crate) use minimal::{is_needed, minimals};
pub(crate) use placements::Placements;
pub(crate) use potential::{OwnPotential, Potentials};
pub(crate) use singles::{after_singles, singles};
pub(crate) use steps::{BasicStep, basics_by_steps};
pub use templates::Templates;
pub use trial::te_depth;
pub(crate) use trial::te_depth_of;
pub(crate) use unfillable::{Scope, each_unfillable};
pub use unique::{NotUnique, Unique, unique};
