//! `trawl search`

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use indicatif::HumanCount;
use trawl_engine::catalogue::Extra;
use trawl_engine::generate::Neighbourhood;
use trawl_engine::grid::PuzzleSet;
use trawl_store::input::Content;
use trawl_store::output::{LIST_ENDINGS, check_ending, ending, is_device};

use super::Usage;
use super::arguments::{InputArgs, PatternArgs, ThreadArgs, variant};
use super::canonical_forms::{SubtractArgs, forms};
use super::lists::BadLines;
use super::output::Output;
use super::progress::{ON_INTERRUPT, Progress, say};
use crate::dedupe::Canonical;
use crate::search::{End, Journal, Search, Sieve, Standing};

const REPORT_EVERY: Duration = Duration::from_secs(30);

/// Hunt for new puzzles by changing a few clues of known ones
///
/// This is the forum's {-n+m} search. From each seed it removes n clues and adds m, in every way. A
/// result is a find if it has one solution, meets --where, and is not a puzzle already seen in
/// disguise.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = EXAMPLES, mut_arg("files", |files| files.value_name("SEEDS")))]
#[command(mut_arg("rows", |rows| rows.long("seeds-where")))]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The SQL condition that a find must meet. It may name any column that `scan` works out. @FILE reads it from a file
    #[arg(long = "where", value_name = "EXPR", default_value = "true", allow_hyphen_values = true, value_parser = super::arguments::sql)]
    condition: String,

    #[command(flatten)]
    patterns: PatternArgs,

    /// How many clues to remove
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(0..=8))]
    remove: u8,

    /// How many clues to add
    #[arg(long, value_name = "M", default_value_t = 1, value_parser = clap::value_parser!(u8).range(0..=3))]
    add: u8,

    /// Search around the finds too, after the seeds
    #[arg(long)]
    feed_back: bool,

    /// Spread the finds over the seeds: take at most this many from each seed, and from each find that is fed back
    #[arg(long, value_name = "N")]
    per_parent: Option<NonZeroUsize>,

    #[command(flatten)]
    subtract: SubtractArgs,

    /// Stop at this many finds, and fail if there are fewer
    #[arg(long, value_name = "N")]
    count: Option<usize>,

    /// Stop after this long: 90s, 10m, 2h or 7d
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration)]
    time: Duration,

    /// Write the finds to this file as they come, and the state to FILE.search. A name that ends in
    /// .parquet gets a table: each find with its parent, its flags and the columns of --where
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Add these columns to a table of finds. The columns that --where names are always added
    #[arg(long, value_name = "NAME", value_delimiter = ',', hide_possible_values = true, value_parser = variant::<Extra>())]
    with: Vec<Extra>,

    /// Go on with a search that was stopped, if there is one
    #[arg(long, requires = "output")]
    resume: bool,

    #[command(flatten)]
    threads: ThreadArgs,
}

const EXAMPLES: &str = "\
Examples:
  trawl search seeds.txt --where 'double_exocet AND te_depth = 2' --feed-back -o finds.txt
  trawl search seeds.txt --where 'sk_loop AND minimal' --remove 2 --add 2 --time 2h -o finds.txt --resume
  trawl search seeds.txt --where 'bxb >= 7' --per-parent 2 --feed-back -o finds.parquet
  trawl search seeds.txt --where 'te_depth >= 3' --subtract known.txt --count 100";

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration, &'static str> {
    let units = [("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86400.0), ("", 1.0)];
    let seconds =
        |(unit, seconds): (&str, f64)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * seconds);
    let time =
        units.into_iter().find_map(seconds).and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("a time is a number above 0 with s, m, h or d, such as 10m")
}

impl Args {
    fn search(&self) -> Result<Search> {
        ensure!(self.remove + self.add > 0, Usage("--remove 0 --add 0 makes no new puzzle".into()));
        let is_table = |path: &Path| !is_device(path) && ending(path).as_deref() == Some("parquet");
        let whole_rows = self.output.as_deref().is_some_and(is_table);
        ensure!(
            whole_rows || self.with.is_empty(),
            Usage("--with adds columns to a table of finds, and so needs -o FILE.parquet".into())
        );
        let sieve = Sieve::new(&self.condition, &self.with, self.patterns.read(self.output.as_deref())?)?;
        let (inputs, known) = (self.input.open()?, self.subtract.open(&self.input)?);
        if let Some(path) = &self.output {
            [&inputs, &known].iter().try_for_each(|inputs| inputs.refuse_output(path))?;
            check_ending(path, &[LIST_ENDINGS, &["parquet"]].concat())?;
        }
        inputs.probe()?;
        let mut bad = BadLines::default();
        let mut known = forms(known, Canonical::Minlex, &self.threads, &mut bad)?;
        let (mut seeds, mut seen) = (Vec::new(), PuzzleSet::default());
        Canonical::Minlex.each(inputs, self.threads.get(), |record, form| {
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
        Ok(Search {
            seeds,
            known,
            neighbourhood: Neighbourhood { remove: self.remove.into(), add: self.add.into() },
            sieve,
            feed_back: self.feed_back,
            per_parent: self.per_parent.map(NonZeroUsize::get),
            whole_rows,
            count: self.count,
            time: self.time,
            threads: self.threads.get(),
        })
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    let file = args.output.as_deref().filter(|&path| path != "-" && !is_device(path));
    ensure!(file.is_some() || !args.resume, Usage("--resume needs a file for -o".into()));
    let search = args.search()?;
    let opened = file.map(|path| Journal::open(path, &search, &args.condition, args.resume)).transpose()?;
    let (mut journal, earlier) = opened.map_or((None, Vec::new()), |(journal, finds)| (Some(journal), finds));
    let mut stream = Output::create(args.output.as_deref().filter(|_| file.is_none()))?;
    if journal.is_some() {
        ON_INTERRUPT.get_or_init(|| match search.whole_rows {
            true => "interrupted; the table has the finds up to its last save, and --resume goes on",
            false => "interrupted; the finds are kept, and --resume goes on",
        });
    }

    let seeds = search.seeds.len();
    let describe = |standing: Standing| {
        let parents = seeds + if args.feed_back { standing.finds } else { 0 };
        let [finds, done, parents] =
            [standing.finds, standing.parent, parents].map(|count| HumanCount(count as u64));
        format!("{finds} found, {} tested, {done} of {parents} searched around", HumanCount(standing.tested))
    };
    let start = journal.as_ref().map_or_else(Standing::default, Journal::standing);
    if start.tested > 0 {
        say(&format!("resuming: {}", describe(start)));
    }
    let progress = Progress::beside(args.output.as_deref(), None);
    let (mut tested, mut reported) = (start.tested, Instant::now());
    let (end, standing) = search.run(start, &earlier, |finds, standing| {
        let newly = standing.tested - std::mem::replace(&mut tested, standing.tested);
        progress.iter().for_each(|progress| progress.advance(newly));
        if reported.elapsed() >= REPORT_EVERY {
            say(&describe(standing));
            reported = Instant::now();
        }
        if let Some(journal) = &mut journal {
            return journal.record(finds, standing);
        }
        finds.iter().try_for_each(|find| writeln!(stream, "{}", find.puzzle))?;
        Ok(stream.flush()?)
    })?;
    drop(progress);
    journal.as_mut().map_or_else(|| stream.finish(), Journal::save)?;

    let why = match end {
        End::Enough => "that is enough",
        End::OutOfTime if journal.is_some() => "the time is up (--time), and --resume goes on",
        End::OutOfTime => "the time is up (--time)",
        End::Exhausted if args.per_parent.is_some() && standing.finds > 0 => {
            "no parent is left; more seeds, --feed-back or a larger --per-parent reach further"
        }
        End::Exhausted if args.feed_back || standing.finds == 0 => {
            "no neighbour is left; a larger --remove and --add reach further"
        }
        End::Exhausted => "no neighbour is left; --feed-back reaches further",
    };
    if let Some(count) = args.count.filter(|_| end != End::Enough) {
        bail!("fewer than the {} asked for: {}: {why}", HumanCount(count as u64), describe(standing));
    }
    say(&format!("{}: {why}", describe(standing)));
    Ok(())
}
