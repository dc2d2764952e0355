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
mod lanes;
mod last_clues;
mod least_sets;
mod max_expands;
mod minimal;
mod packed_truths;
mod placements;
mod potential;
mod preference;
mod resistance;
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
mod witnesses;

pub(crate) use bands::rows_of;
pub use basics::{Contradiction, basics};
pub use budget::{Budget, GaveUp};
pub use colouring::Colouring;
pub(crate) use colouring::core;
pub use count::{Solutions, solutions};
pub use filling::MOST_DIGITS;
pub use floors::{Floors, TooManyCombinations, WORK_LIMIT as FLOORS_WORK_LIMIT, floors};
pub use frames::Frames;
pub(crate) use last_clues::{last_clues, last_pairs};
pub use max_expands::max_expands;
pub use minimal::{is_minimal, is_needed, minimals};
pub use placements::Placements;
pub use potential::{OwnPotential, Potentials};
pub use resistance::resistance;
pub(crate) use singles::after_singles;
pub use singles::singles;
pub use steps::{BasicStep, basics_by_steps};
pub(crate) use template_index::bits;
pub use templates::Templates;
pub use trial::{te_depth, te_depth_of, te_depth_until};
pub use unfillable::Scope;
pub(crate) use unfillable::each_unfillable;
pub use unique::{NotUnique, Unique, unique};
