//! The scan: from inputs to a table, in parallel, in order, and saved as it goes.
//!
//! An input that is a table already keeps its rows as they are stored, and they come first.
//!
//! ```text
//! old tables ─> patch ───> segments of the missing columns ─┐
//! other input ─> examine ─> segments of whole rows ─────────┼─> assemble ─> the table
//! old tables ───────────────────────────────────────────────┘
//! ```

mod assemble;
mod examine;
mod journal;
mod known;
mod old;
mod patch;
mod recorder;
mod resume;
mod run;
mod tally;

pub(crate) use examine::Options;
pub(crate) use run::{Lists, Outcome, Scan, Watcher};
pub(crate) use tally::Tally;
