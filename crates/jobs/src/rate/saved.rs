//! The output of `rate`, which a later run can go on with.
//!
//! A line need not name its puzzle, and `%l` makes several of one. So beside the lines stands an
//! index: a checksum of the options, and then an [`Entry`] for each record.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use indicatif::HumanCount;
use trawl_engine::record::Record;
use trawl_store::input::Records;
use trawl_store::output::Output;
use trawl_store::saved::{Lines, Log};
use trawl_work::Observer;

/// A checksum of the record, one of the text written for it, and that text's length.
type Entry = [[u8; 4]; 3];

fn checksum(bytes: impl AsRef<[u8]>) -> [u8; 4] {
    crc32fast::hash(bytes.as_ref()).to_le_bytes()
}

pub(super) struct RatedLines {
    lines: Lines,
    /// None for a stream.
    index: Option<Log>,
    /// How many records have their lines.
    pub count: u64,
    /// The record that was read to find that it has none.
    pub next: Option<Record>,
}

impl RatedLines {
    /// With `resume`, reads past the records that an earlier run with these options has rated.
    pub fn open(
        output: &Output,
        options: &str,
        resume: bool,
        records: &mut Records,
        observer: &Observer,
    ) -> Result<Self> {
        let (mut lines, options) = (Lines::open(output, Some(resume), observer)?, checksum(options));
        let has_any = lines.has_any();
        let Lines::Kept(work, log) = &mut lines else {
            return Ok(Self { lines, index: None, count: 0, next: None });
        };
        let (mut index, mut kept) = (work.log("index")?, Kept::default());
        if has_any {
            kept = catch_up(&index, log, options, records)
                .with_context(|| format!("cannot resume {}", work.root().display()))?;
            log.cut(kept.bytes)?;
            index.cut(4 + kept.count * size_of::<Entry>() as u64)?;
            observer.note(format!("resuming after {} puzzles", HumanCount(kept.count)).into());
        } else {
            index.cut(0).and_then(|()| index.append(&options))?;
            if resume && work.name().is_file() {
                observer.note(
                    format!("there is nothing to resume, so {} is made anew", work.name().display()).into(),
                );
            }
        }
        Ok(Self { lines, index: Some(index), count: kept.count, next: kept.next })
    }

    pub fn write(&mut self, record: &Record, text: &str) -> Result<()> {
        // The entry goes first, so that no line is ever without one.
        if let Some(index) = &mut self.index {
            let entry: Entry =
                [checksum(&record.text), checksum(text), u32::try_from(text.len())?.to_le_bytes()];
            index.append(entry.as_flattened())?;
        }
        self.count += 1;
        self.lines.write(text)
    }

    pub fn finish(self, ended: Result<()>) -> Result<()> {
        self.lines.finish(ended)
    }
}

#[derive(Default)]
struct Kept {
    count: u64,
    bytes: u64,
    next: Option<Record>,
}

/// The lines that are whole, and are those of the first records.
fn catch_up(index: &Log, lines: &Log, options: [u8; 4], records: &mut Records) -> Result<Kept> {
    let (mut index, mut lines, mut kept) = (index.read()?, lines.read()?, Kept::default());
    let (mut entry, mut text) = (Entry::default(), Vec::new());
    ensure!(
        index.read_exact(&mut entry[0]).is_ok() && entry[0] == options,
        "it was begun with other options, or another version of trawl"
    );
    while index.read_exact(entry.as_flattened_mut()).is_ok() {
        text.clear();
        lines.by_ref().take(u32::from_le_bytes(entry[2]).into()).read_to_end(&mut text)?;
        if checksum(&text) != entry[1] {
            break;
        }
        let record = records.next().transpose()?;
        if record.as_ref().is_none_or(|record| checksum(&record.text) != entry[0]) {
            // The last record before a file's damage may have been cut short.
            if index.read_exact(entry.as_flattened_mut()).is_err() && kept.count > 0 {
                return Ok(Kept { next: record, ..kept });
            }
            bail!(
                "it was begun with other input, from puzzle {} on; cut it off there to keep the lines before",
                kept.count + 1
            );
        }
        (kept.count, kept.bytes) = (kept.count + 1, kept.bytes + text.len() as u64);
    }
    Ok(kept)
}
