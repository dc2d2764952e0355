//! Going on with the lines that an earlier run of `rate` has left.

use std::iter;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use trawl_engine::record::Record;
use trawl_store::input::{self, Inputs};
use trawl_store::output::Output;
use trawl_store::saved::Lines;
use trawl_work::Observer;

#[derive(Serialize, Deserialize, PartialEq)]
struct Job {
    /// All that decides a record's line.
    options: String,
}

/// By which a record is known to come again.
pub(super) fn key(record: &Record) -> u64 {
    crc32fast::hash(record.text.as_bytes()).into()
}

/// Gives the lines, how many records have theirs already, and the other records.
pub(super) fn open(
    output: &Output,
    options: String,
    inputs: &Arc<Inputs>,
    observer: &Observer,
) -> Result<(Lines, u64, impl Iterator<Item = Result<Record, input::Error>> + Send + use<>)> {
    let ((mut lines, earlier), job) = (Lines::open::<Job>(output, "run of rate", observer)?, Job { options });
    // A pipe could not be read again, if it turned out to bring other puzzles.
    if earlier.is_none_or(|earlier| earlier != job) || output.force && inputs.has_pipe() {
        lines.give_up("it was begun with other options")?;
    }
    let (keys, mut records, mut done, mut next) = (lines.keys(), inputs.share(0..u64::MAX), 0, None);
    while done < keys.len() {
        next = records.next().transpose()?;
        if next.take_if(|record| key(record) == keys[done]).is_none() {
            break;
        }
        done += 1;
    }
    // The last record before a file's damage may have been cut short.
    if done < keys.len() && (done == 0 || done + 1 < keys.len()) {
        lines.give_up(format!("it was begun with other input, from puzzle {} on", done + 1))?;
        (records, done, next) = (inputs.share(0..u64::MAX), 0, None);
    }
    lines.begin(&job, done)?;
    Ok((lines, done as u64, iter::chain(next.map(Ok), records)))
}
