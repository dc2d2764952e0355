//! What all work shares, whatever it is about: threads and errors.

pub mod parallel;
pub mod usage;
