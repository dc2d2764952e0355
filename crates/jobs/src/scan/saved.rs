//! What a scan saves until the table is whole: its rows in segments, and a state that counts them.

use serde::{Deserialize, Serialize};
use trawl_store::part::Part;
use trawl_store::saved::SavedWork;
use trawl_store::table::{Kind, Metadata};

use super::Tally;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct State {
    /// What is being scanned and how. Pipes are not among its inputs.
    pub metadata: Metadata,
    pub segments: usize,
    /// Whether the run ended at a fault of its input, which may since have been repaired.
    pub bad_input: bool,
}

/// What has been done up to the end of a segment, in whose footer it stands.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Mark {
    /// The old rows that have their missing columns. All of them come before the first record.
    pub old: u64,
    /// The records read, whether they became rows or were known.
    pub records: u64,
    /// A hash of this segment's records, by which the input is known to bring the same ones again.
    pub digest: String,
    pub tally: Tally,
    /// The input's columns that we have no name for.
    pub columns: Vec<String>,
}

/// The name of the segment with this index.
pub(super) fn segment(kind: Kind, index: usize) -> String {
    format!("{kind}-{index}.segment")
}

/// The mark of the segment with this index, if its files are whole.
pub(super) fn mark(work: &SavedWork, index: usize, kinds: &[Kind]) -> Option<Mark> {
    let mut mark = None;
    for &kind in kinds {
        let part = work.part(&segment(kind, index)).ok().filter(Part::is_original)?;
        part.verify().ok()?;
        mark = serde_json::from_str(part.description()?).ok();
    }
    mark
}
