//! All that touches a disk: inputs, tables, outputs and saved work.

pub mod csv;
pub mod input;
pub mod names;
pub mod output;
pub mod part;
pub mod saved;
pub mod table;
