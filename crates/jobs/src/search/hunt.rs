//! What every search has, whichever way it goes.

use std::num::NonZeroUsize;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use trawl_engine::grid::{Puzzle, PuzzleSet};
use trawl_store::table::Row;

use super::sieve::Sieve;
use crate::Canonical;

/// How long a batch should take: it bounds what a stop loses, and hides the fixed cost of a filter.
const BATCH_TIME: Duration = Duration::from_millis(250);
const LARGEST_BATCH: usize = 8192;

pub(super) struct Hunt {
    /// What two puzzles must share to count as one.
    pub form: Canonical,
    /// No two have one form.
    pub seeds: Vec<Puzzle>,
    /// The form of each puzzle that is no find, the seeds' among them.
    pub known: PuzzleSet,
    pub sieve: Sieve,
    /// Whether a find's row is worked out whole, and not only as far as the condition needs.
    pub whole_rows: bool,
    /// How many finds are enough, counting those of earlier runs.
    pub enough: usize,
    pub threads: NonZeroUsize,
}

pub(super) struct Find {
    pub puzzle: Puzzle,
    /// A list needs none.
    pub row: Option<Row>,
    pub origin: Origin,
}

/// What a table says of a find, beside its row.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub parent: Puzzle,
    /// In a climb: its score, and how many puzzles had been tested by then.
    pub score: Option<f64>,
    pub tested: Option<u64>,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Standing {
    /// All work before this removal from this parent is done. A climb counts here the seeds that it has scored.
    pub parent: usize,
    pub removal: u64,
    /// The finds from that parent so far, where they are limited.
    #[serde(default)]
    pub siblings: usize,
    pub finds: usize,
    /// The puzzles put to the filter.
    pub tested: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Enough,
    OutOfTime,
    Exhausted,
}

/// A batch size that follows the time that batches take.
pub(super) struct Pace {
    pub size: usize,
    least: usize,
}

impl Pace {
    pub fn new(threads: NonZeroUsize) -> Self {
        Self { size: threads.get(), least: threads.get() }
    }

    pub fn took(&mut self, count: usize, time: Duration) {
        let fitting = BATCH_TIME.as_nanos() * count as u128 / time.as_nanos().max(1);
        self.size = (fitting.min(2 * self.size as u128) as usize).min(LARGEST_BATCH).max(self.least);
    }
}
