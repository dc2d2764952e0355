//! Puzzles in and puzzles out, as a stream: for `canonical`, `expand`, `minimals` and `dedupe`.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use trawl_engine::Control;
use trawl_engine::grid::Puzzle;
use trawl_engine::record::Record;
use trawl_engine::solve::Unique;
use trawl_store::input::{Inputs, Records};
use trawl_store::output::{Destination, Format, Output};
use trawl_work::{Observer, Progress, Stage, message};

use crate::Puzzles;
use crate::failures::BadLines;
use crate::forms::unique_of;
use crate::workers::Workers;

/// A thread makes so many puzzles from one, for so long at most. The rest are made as they are
/// written, since there may be more than any memory holds.
const AHEAD: (usize, Duration) = (4096, Duration::from_secs(1));

/// What the requests of these jobs share.
pub struct List {
    pub puzzles: Puzzles,
    pub output: Destination,
    /// Whether to fail at the first line that cannot be used.
    pub strict: bool,
    pub threads: Option<usize>,
}

/// For a job that makes many puzzles from one.
pub struct Many {
    /// The most results for one puzzle.
    pub limit: Option<u64>,
    /// Whether each result is followed by the number of the puzzle that it comes from.
    pub numbered: bool,
}

impl List {
    /// Opens the puzzles and the output. `also_read` are the job's other inputs.
    pub(crate) fn open(&self, also_read: &[PathBuf], observer: &Observer) -> Result<(Inputs, Output)> {
        let inputs = self.puzzles.strict(self.strict).open(observer)?;
        let output = Output::new(&self.output, &[Format::List], &[also_read, &inputs.paths()].concat())?;
        inputs.probe()?;
        Ok((inputs, output))
    }

    pub(crate) fn progress<'a>(&self, observer: &'a Observer) -> Progress<'a> {
        Progress::begin(observer, Stage { prints: self.output.place.is_standard(), ..Stage::default() })
    }

    /// Writes a line for each record: the puzzle that `make` gives, or an empty one.
    pub(crate) fn one_each(
        &self,
        make: &(dyn Fn(&Record) -> Result<Puzzle, String> + Sync),
        control: &Control,
        observer: &Observer,
    ) -> Result<()> {
        let workers = Workers::new(self.threads, control)?;
        let (inputs, output) = self.open(&[], observer)?;
        let mut output = output.begin()?;
        let (mut bad, progress) = (Unusable::new(self.strict, observer), self.progress(observer));
        let work = |(record, is_last): (Result<Record, _>, bool)| {
            record.map(|record| (make(&record), record, is_last))
        };
        workers.map(Pauses(inputs.records()), work, |done| {
            let (made, record, is_last) = done?;
            progress.advance(1);
            match made {
                Ok(puzzle) => output.write_all(&puzzle.to_bytes())?,
                // An empty line keeps the output in step with the input.
                Err(cause) => bad.add(&record, &cause)?,
            }
            writeln!(output)?;
            Ok(if is_last { output.flush() } else { Ok(()) }?)
        })?;
        note_count(observer, "lines left empty", bad.count());
        output.finish()
    }

    /// Writes all the puzzles that `make` gives for each one that has exactly one solution.
    pub(crate) fn many_each<Made: Iterator<Item = Puzzle> + Send>(
        &self,
        many: &Many,
        make: impl Fn(&Unique) -> Made + Sync,
        control: &Control,
        observer: &Observer,
    ) -> Result<()> {
        let workers = Workers::new(self.threads, control)?;
        let (inputs, output) = self.open(&[], observer)?;
        let mut output = output.begin()?;
        let (mut bad, progress) = (Unusable::new(self.strict, observer), self.progress(observer));
        let limit = many.limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX);
        let begin = |unique: Unique| {
            let (start, mut rest) = (Instant::now(), make(&unique).fuse());
            let in_time = std::iter::from_fn(|| if start.elapsed() < AHEAD.1 { rest.next() } else { None });
            (in_time.take(AHEAD.0.min(limit)).collect::<Vec<_>>(), rest)
        };
        let work = |record: Result<Record, _>| record.map(|record| (unique_of(&record).map(begin), record));
        let (mut number, mut cut) = (0_u64, 0);
        workers.map(inputs.records(), work, |done| {
            let (made, record) = done?;
            number += 1;
            progress.advance(1);
            let (ready, mut rest) = match made {
                Ok(made) => made,
                Err(cause) => return bad.add(&record, &cause),
            };
            let ending = if many.numbered { format!(";{number}") } else { String::new() };
            ready.iter().try_for_each(|puzzle| writeln!(output, "{puzzle}{ending}"))?;
            output.flush()?;
            for puzzle in rest.by_ref().take(limit - ready.len()) {
                workers.check()?;
                writeln!(output, "{puzzle}{ending}")?;
                output.flush()?;
            }
            cut += u64::from(rest.next().is_some());
            Ok(())
        })?;
        note_count(observer, "lines left out", bad.count());
        if cut > 0 {
            observer.note(message!("puzzles that have more than ", [limit], ": ").text(HumanCount(cut)));
        }
        output.finish()
    }
}

fn note_count(observer: &Observer, what: &str, count: u64) {
    if count > 0 {
        observer.note(format!("{what}: {}", HumanCount(count)).into());
    }
}

/// Records, each with whether the next may have to be waited for. The output is flushed there.
struct Pauses(Records);

impl Iterator for Pauses {
    type Item = (<Records as Iterator>::Item, bool);

    fn next(&mut self) -> Option<Self::Item> {
        Some((self.0.next()?, self.0.size_hint().0 == 0))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

/// The lines of a list that cannot be used.
pub(crate) struct Unusable<'a> {
    strict: bool,
    lines: BadLines<'a>,
}

impl<'a> Unusable<'a> {
    pub fn new(strict: bool, observer: &'a Observer) -> Self {
        Self { strict, lines: BadLines::new("further bad lines are not named", observer) }
    }

    pub fn add(&mut self, record: &Record, cause: &str) -> Result<()> {
        let words = format!("{}: {cause}", record.place());
        ensure!(!self.strict, message!("{words} (", [strict], ")"));
        self.lines.add(words);
        Ok(())
    }

    pub fn count(&self) -> u64 {
        self.lines.count
    }
}
