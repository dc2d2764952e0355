//! Puzzles in and puzzles out, as a stream: for `canonical`, `expand`, `minimals` and `dedupe`.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use indicatif::HumanCount;
use trawl_engine::grid::Puzzle;
use trawl_engine::solve::Unique;
use trawl_store::input::{Inputs, Record, Records};
use trawl_store::output::{LIST_ENDINGS, check_ending};
use trawl_work::parallel;

use super::arguments::{InputArgs, ThreadArgs};
use super::output::Output;
use super::progress::{MESSAGES, Progress, say};

/// A thread makes so many puzzles from one, for so long at most. The rest are made as they are
/// written, since there may be more than any memory holds.
const AHEAD: (usize, Duration) = (4096, Duration::from_secs(1));

#[derive(clap::Args)]
pub(super) struct ListArgs {
    #[command(flatten)]
    pub input: InputArgs,

    /// Write to this file rather than to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Fail at the first line that cannot be used
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    pub threads: ThreadArgs,
}

/// The options of a subcommand that makes many puzzles from one.
#[derive(clap::Args)]
pub(super) struct ManyArgs {
    /// Print at most this many results for each puzzle
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,

    /// Follow each result with `;` and the number of the puzzle that it comes from, counted from 1
    #[arg(long)]
    numbered: bool,
}

impl ListArgs {
    /// Opens the puzzles and the output, which may be neither one of them nor one of `others`.
    pub fn open(&self, others: Option<&Inputs>) -> Result<(Inputs, Output)> {
        let inputs = self.input.open()?;
        if let Some(path) = &self.output {
            others.into_iter().chain([&inputs]).try_for_each(|inputs| inputs.refuse_output(path))?;
            check_ending(path, LIST_ENDINGS)?;
        }
        let output = Output::create(self.output.as_deref())?;
        inputs.probe()?;
        Ok((inputs, output))
    }

    pub fn bad_lines(&self) -> BadLines {
        BadLines { strict: self.strict, count: 0 }
    }

    pub fn progress(&self) -> Option<Progress> {
        Progress::beside(self.output.as_deref(), None)
    }

    /// Writes a line for each record: the puzzle that `make` gives, or an empty one.
    pub fn one_each(&self, make: impl Fn(&Record) -> Result<Puzzle, String> + Sync) -> Result<()> {
        let (inputs, mut output) = self.open(None)?;
        let (mut bad, progress) = (self.bad_lines(), self.progress());
        let work = |(record, is_last): (Result<Record, _>, bool)| {
            record.map(|record| (make(&record), record, is_last))
        };
        parallel::map_in_order(Pauses(inputs.records()), self.threads.get(), work, |done| {
            let (made, record, is_last) = done?;
            progress.iter().for_each(|progress| progress.advance(1));
            match made {
                Ok(puzzle) => output.write_all(&puzzle.to_bytes())?,
                // An empty line keeps the output in step with the input.
                Err(cause) => bad.add(&record, &cause)?,
            }
            writeln!(output)?;
            Ok(if is_last { output.flush() } else { Ok(()) }?)
        })?;
        if bad.count > 0 {
            say(&format!("lines left empty: {}", HumanCount(bad.count)));
        }
        output.finish()
    }

    /// Writes all the puzzles that `make` gives for each one that has exactly one solution.
    pub fn many_each<Made: Iterator<Item = Puzzle> + Send>(
        &self,
        many: &ManyArgs,
        make: impl Fn(&Unique) -> Made + Sync,
    ) -> Result<()> {
        let (inputs, mut output) = self.open(None)?;
        let (mut bad, progress) = (self.bad_lines(), self.progress());
        let limit = many.limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX);
        let begin = |unique: Unique| {
            let (start, mut rest) = (Instant::now(), make(&unique).fuse());
            let in_time = std::iter::from_fn(|| if start.elapsed() < AHEAD.1 { rest.next() } else { None });
            (in_time.take(AHEAD.0.min(limit)).collect::<Vec<_>>(), rest)
        };
        let work = |record: Result<Record, _>| {
            record.map(|record| (crate::dedupe::unique_of(&record).map(begin), record))
        };
        let (mut number, mut cut) = (0_u64, 0);
        parallel::map_in_order(inputs.records(), self.threads.get(), work, |done| {
            let (made, record) = done?;
            number += 1;
            progress.iter().for_each(|progress| progress.advance(1));
            let (ready, mut rest) = match made {
                Ok(made) => made,
                Err(cause) => return bad.add(&record, &cause),
            };
            let ending = if many.numbered { format!(";{number}") } else { String::new() };
            ready.iter().try_for_each(|puzzle| writeln!(output, "{puzzle}{ending}"))?;
            output.flush()?;
            for puzzle in rest.by_ref().take(limit - ready.len()) {
                writeln!(output, "{puzzle}{ending}")?;
                output.flush()?;
            }
            cut += u64::from(rest.next().is_some());
            Ok(())
        })?;
        for (count, what) in [(bad.count, "lines left out"), (cut, "puzzles that have more than --limit")] {
            if count > 0 {
                say(&format!("{what}: {}", HumanCount(count)));
            }
        }
        output.finish()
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

/// Names the lines that cannot be used.
#[derive(Default)]
pub(super) struct BadLines {
    strict: bool,
    pub count: u64,
}

impl BadLines {
    pub fn add(&mut self, record: &Record, cause: &str) -> Result<()> {
        if self.strict {
            bail!("{}: {cause} (--strict)", record.place());
        }
        self.count += 1;
        if self.count <= MESSAGES {
            say(&format!("{}: {cause}", record.place()));
        } else if self.count == MESSAGES + 1 {
            say("further bad lines are not named");
        }
        Ok(())
    }
}
