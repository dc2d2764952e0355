//! Techniques that rest on the solution being the only one.
//!
//! A deadly pattern is a set of cells whose digits could be exchanged to give a second solution.
//! So at least one of the other candidates of those cells, its guardians, is true.

mod bug;
mod deadly;
mod loops;
mod rectangles;

pub(crate) use bug::bug;
pub use loops::loops;
pub use rectangles::rectangles;
