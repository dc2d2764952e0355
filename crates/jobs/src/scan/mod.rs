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
mod known;
mod old;
mod patch;
mod recorder;
mod request;
mod resume;
mod run;
mod saved;
mod tally;

pub(crate) use examine::Options;
pub use request::{CHECKPOINT, MAX_FINDINGS, Outcome, Request, families};
use run::Scan;
pub use run::run;
pub use tally::Tally;
