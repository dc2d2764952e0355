//! The output of `rate`, which `--resume` can go on with.
//!
//! A line need not name its puzzle, and `%l` makes several of one. So beside `FILE.partial` stands
//! `FILE.index.partial`: a checksum of the options, and then an [`Entry`] for each record.

use std::fs::{self, File};
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use trawl_store::input::{Record, Records};
use trawl_store::output::cannot_write;

use super::partial::{Lines, append, partial};
use super::progress::say;

/// A checksum of the record, one of the text written for it, and that text's length.
type Entry = [[u8; 4]; 3];

fn checksum(bytes: impl AsRef<[u8]>) -> [u8; 4] {
    crc32fast::hash(bytes.as_ref()).to_le_bytes()
}

pub(super) struct RatedLines {
    lines: Lines,
    /// None for a stream. The file is made with the first line.
    index: Option<(PathBuf, Option<File>)>,
    options: [u8; 4],
    /// How many records have their lines.
    pub count: u64,
    /// The record that was read to find that it has none.
    pub next: Option<Record>,
}

impl RatedLines {
    /// With `resume`, reads past the records that an earlier run with these options has rated.
    pub fn new(path: Option<&Path>, options: &str, resume: bool, records: &mut Records) -> Result<Self> {
        let (options, partial) = (checksum(options), partial(path));
        let index = partial.as_ref().map(|partial| partial.with_extension("index.partial"));
        let (Some(path), Some(partial), Some(index), true) =
            (path, partial.filter(|partial| partial.exists()), &index, resume)
        else {
            if let Some(path) = path.filter(|path| resume && path.is_file()) {
                say(&format!("there is nothing to resume, so {} is made anew", path.display()));
            }
            let lines = Lines::create(path, "Add --resume to go on with it, or move it or delete it")?;
            return Ok(Self { lines, index: index.map(|path| (path, None)), options, count: 0, next: None });
        };
        let refusal = || format!("cannot resume {}", partial.display());
        let file = File::options().read(true).write(true).open(index);
        let mut file = file.with_context(|| format!("{}: {}", refusal(), index.display()))?;
        let (mut count, mut next) = (0, None);
        let kept = |lines: &File| {
            let kept = catch_up(&file, lines, options, records).with_context(refusal)?;
            (count, next) = (kept.count, kept.next);
            Ok(kept.bytes)
        };
        let lines = Lines::reopen(path, partial.clone(), kept)?;
        let cut =
            file.set_len(4 + count * size_of::<Entry>() as u64).and_then(|()| file.seek(SeekFrom::End(0)));
        cut.with_context(|| cannot_write(index))?;
        say(&format!("resuming after {} puzzles", indicatif::HumanCount(count)));
        Ok(Self { lines, index: Some((index.clone(), Some(file))), options, count, next })
    }

    pub fn write(&mut self, record: &Record, text: &str) -> Result<()> {
        // The entry goes first, so that no line is ever without one.
        if let Some((path, file)) = &mut self.index {
            let entry: Entry =
                [checksum(&record.text), checksum(text), u32::try_from(text.len())?.to_le_bytes()];
            let mut write = || {
                let file = match file {
                    Some(file) => file,
                    None => {
                        let file = file.insert(File::create(&path)?);
                        append(file, &self.options)?;
                        file
                    }
                };
                append(file, entry.as_flattened())
            };
            write().with_context(|| cannot_write(path))?;
        }
        self.count += 1;
        self.lines.write(text)
    }

    pub fn finish(self, work: Result<()>) -> Result<()> {
        self.lines.finish(work)?;
        if let Some((path, _)) = self.index {
            // Without its lines it means nothing, and the next run writes over it.
            let _ = fs::remove_file(path);
        }
        Ok(())
    }
}

#[derive(Default)]
struct Kept {
    count: u64,
    bytes: u64,
    next: Option<Record>,
}

/// The lines that are whole, and are those of the first records.
fn catch_up(index: &File, lines: &File, options: [u8; 4], records: &mut Records) -> Result<Kept> {
    let (mut index, mut lines, mut kept) = (BufReader::new(index), BufReader::new(lines), Kept::default());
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
