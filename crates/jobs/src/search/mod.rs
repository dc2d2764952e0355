//! The hunt: neighbours of seeds are made, scanned and filtered. `docs/hunting.md` describes it.

mod braids;
mod hunt;
mod saved;
mod sieve;
mod table;

use std::io::Write;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};
use std::{fmt, mem};

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use trawl_engine::Control;
use trawl_engine::catalogue::Extra;
use trawl_engine::generate::Neighbourhood;
use trawl_engine::grid::{Puzzle, PuzzleSet};
use trawl_engine::patterns::Defined;
use trawl_engine::record::Content;
use trawl_store::input::{Input, Inputs, paths};
use trawl_store::output::{Destination, Earlier, Format, Output, ending};
use trawl_work::{Observer, Progress, Stage, message, usage};

pub use self::hunt::End;
use self::hunt::{Find, Hunt, Standing};
use self::saved::Saved;
use self::sieve::Sieve;
use crate::dedupe::open_known;
use crate::lists::Unusable;
use crate::patterns::definitions;
use crate::workers::Workers;
use crate::{Canonical, Puzzles, Sql, forms, sql};

const REPORT_EVERY: Duration = Duration::from_secs(30);

pub struct Request {
    pub seeds: Puzzles,
    /// What a find must meet.
    pub condition: Sql,
    pub patterns: Vec<Input>,
    pub neighbourhood: Neighbourhood,
    /// Whether the finds are searched around too.
    pub feed_back: bool,
    /// The most finds to take from one parent.
    pub per_parent: Option<NonZeroUsize>,
    /// Their morphs are no finds.
    pub subtract: Puzzles,
    /// How many finds are enough, counting those of earlier runs.
    pub count: Option<usize>,
    pub time: Duration,
    /// A list, or a table of the finds with their rows.
    pub output: Destination,
    /// More columns for such a table.
    pub with: Vec<Extra>,
    /// Whether to go on even with finds that `subtract` has, and to fail if the file has no state.
    pub resume: bool,
    pub threads: Option<usize>,
}

/// How far a search has come, in words.
pub struct Reach {
    pub finds: usize,
    tested: u64,
    searched: usize,
    parents: usize,
}

impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [finds, done, parents] =
            [self.finds, self.searched, self.parents].map(|count| HumanCount(count as u64));
        write!(f, "{finds} found, {} tested, {done} of {parents} searched around", HumanCount(self.tested))
    }
}

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<(End, Reach)> {
    let workers = Workers::new(request.threads, control)?;
    let (hunt, output) = request.prepare(workers, observer)?;
    let opened = output.place.file().map(|_| Saved::open(&output, &hunt, request, observer)).transpose()?;
    let (mut saved, earlier) = opened.unzip();
    let mut stream = saved.is_none().then(|| output.begin()).transpose()?;

    let seeds = hunt.seeds.len();
    let reach = |Standing { finds, tested, parent, .. }| Reach {
        finds,
        tested,
        searched: parent,
        parents: seeds + if request.feed_back { finds } else { 0 },
    };
    let start = saved.as_ref().map_or_else(Standing::default, Saved::standing);
    if start.tested > 0 {
        observer.note(format!("resuming: {}", reach(start)).into());
    }
    let progress = Progress::begin(observer, Stage { prints: output.is_standard(), ..Stage::default() });
    let (mut tested, mut reported) = (start.tested, Instant::now());
    let (end, standing) = hunt.run(
        start,
        &earlier.unwrap_or_default(),
        &control.within(Some(request.time)),
        |finds, standing| {
            progress.advance(standing.tested - mem::replace(&mut tested, standing.tested));
            if reported.elapsed() >= REPORT_EVERY {
                observer.note(reach(standing).to_string().into());
                reported = Instant::now();
            }
            if let Some(stream) = &mut stream {
                finds.iter().try_for_each(|find| writeln!(stream, "{}", find.puzzle))?;
                stream.flush()?;
            }
            saved.as_mut().map_or(Ok(()), |saved| saved.record(finds, standing))
        },
    )?;
    let has_failed = workers.check().is_err() || request.count.is_some() && end != End::Enough;
    saved.iter_mut().try_for_each(|saved| saved.finish(end, has_failed))?;
    stream.map_or(Ok(()), |stream| stream.finish())?;
    workers.check().map(|()| (end, reach(standing)))
}

impl Request {
    fn prepare(&self, workers: Workers<'_>, observer: &Observer) -> Result<(Hunt, Output)> {
        let Neighbourhood { remove, add, .. } = self.neighbourhood;
        ensure!(
            self.output.place.file().is_some() || !self.resume,
            usage(message!([resume], " needs a file for -o"))
        );
        ensure!(remove + add > 0, usage(message!([remove], " 0 ", [add], " 0 makes no new puzzle")));
        let whole_rows = self.output.place.file().and_then(ending).as_deref() == Some("parquet");
        ensure!(
            whole_rows || self.with.is_empty(),
            usage(message!([with], " adds columns to a table of finds, and so needs -o FILE.parquet"))
        );
        let sieve = Sieve::new(
            &self.condition.text,
            &self.with,
            Defined::new(definitions(&self.patterns, observer)?),
        )?;
        let own = Vec::from_iter(self.output.place.file().filter(|_| whole_rows));
        let (inputs, known) = (
            self.seeds.open_without(&own, observer)?,
            open_known(&self.subtract, &self.seeds, &own, observer)?,
        );
        let reads =
            [inputs.paths(), known.paths(), paths(&self.patterns), sql::files([&self.condition])].concat();
        let output =
            Output::continuing(&self.output, &[Format::List, Format::Parquet], &reads, &[Earlier::Finds])?;
        let (seeds, known) = read_seeds(inputs, known, workers, observer)?;
        let hunt = Hunt {
            seeds,
            known,
            neighbourhood: self.neighbourhood,
            sieve,
            feed_back: self.feed_back,
            per_parent: self.per_parent.map(NonZeroUsize::get),
            whole_rows,
            count: self.count,
            threads: workers.threads,
        };
        Ok((hunt, output))
    }
}

/// The seeds, no two of them morphs of each other, and the forms of those and of the known puzzles.
fn read_seeds(
    inputs: Inputs,
    known: Inputs,
    workers: Workers<'_>,
    observer: &Observer,
) -> Result<(Vec<Puzzle>, PuzzleSet)> {
    inputs.probe()?;
    let mut bad = Unusable::new(false, observer);
    let mut known = Canonical::Minlex.all(known, workers, &mut bad, observer)?;
    let (mut seeds, mut seen) = (Vec::new(), PuzzleSet::default());
    forms::each(inputs, workers, &|record| Canonical::Minlex.of(record), &mut |record, form| {
        match (form, &record.content) {
            (Ok(form), Content::Puzzle(seed)) if seen.insert(&form) => {
                known.insert(&form);
                seeds.push(*seed);
            }
            (Ok(_), _) => {}
            (Err(cause), _) => bad.add(&record, &cause)?,
        }
        Ok(())
    })?;
    ensure!(!seeds.is_empty(), "there is no puzzle to start from");
    Ok((seeds, known))
}
