//! The scan: from inputs to a table, in parallel, in order, and saved as it goes.

mod examine;
mod journal;
mod recorder;
mod run;
mod tally;

pub(crate) use examine::{FINDINGS_LIMIT, Options};
pub(crate) use run::{Outcome, Scan, Watcher};
pub(crate) use tally::Tally;
