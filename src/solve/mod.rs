//! Solving: counting solutions, basics, templates.

mod bands;
mod basics;
mod count;
mod subsets;
mod templates;
mod unique;

pub use basics::{Contradiction, basics};
pub use count::{Solutions, solutions};
pub use templates::Templates;
pub use unique::{NotUnique, Unique, unique};
