//! `trawl search`

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use indicatif::HumanCount;

use super::Usage;
use super::arguments::{InputArgs, ThreadArgs};
use super::canonical_forms::{BadLines, SubtractArgs, forms};
use super::output::Output;
use super::progress::{ON_INTERRUPT, Progress, say};
use crate::dedupe::{Canonical, PuzzleSet};
use crate::generate::Neighbourhood;
use crate::input::Content;
use crate::output::{LIST_ENDINGS, check_ending, is_device};
use crate::search::{End, Journal, Search, Sieve, Standing};

const REPORT_EVERY: Duration = Duration::from_secs(30);

/// Hunt for new puzzles among the {-n+m} neighbours of seeds: remove n clues, add m, and keep what passes a filter
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("files", |files| files.value_name("SEEDS")))]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// An SQL condition on the table's columns, those of `scan --with` too
    #[arg(long = "where", value_name = "EXPR", default_value = "true")]
    condition: String,

    /// How many clues to remove
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(0..=8))]
    remove: u8,

    /// How many clues to add
    #[arg(long, value_name = "M", default_value_t = 1, value_parser = clap::value_parser!(u8).range(0..=3))]
    add: u8,

    /// Search around the finds too, after the seeds
    #[arg(long)]
    feed_back: bool,

    #[command(flatten)]
    subtract: SubtractArgs,

    /// Stop at so many finds, and fail if there are fewer
    #[arg(long, value_name = "N")]
    count: Option<usize>,

    /// Stop after this long: 90s, 10m, 2h or 7d
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration)]
    time: Duration,

    /// Write the finds to this file as they come, and the state to FILE.search
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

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
        let sieve = Sieve::new(&self.condition)?;
        let (inputs, known) = (self.input.open()?, self.subtract.open(&self.input)?);
        if let Some(path) = &self.output {
            [&inputs, &known].iter().try_for_each(|inputs| inputs.refuse_output(path))?;
            check_ending(path, LIST_ENDINGS)?;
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
        ON_INTERRUPT.get_or_init(|| "interrupted; the finds are kept, and --resume goes on");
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
        finds.iter().try_for_each(|find| writeln!(stream, "{find}"))?;
        Ok(stream.flush()?)
    })?;
    drop(progress);
    journal.as_mut().map_or_else(|| stream.finish(), Journal::save)?;

    let why = match end {
        End::Enough => "that is enough",
        End::OutOfTime if journal.is_some() => "the time is up (--time), and --resume goes on",
        End::OutOfTime => "the time is up (--time)",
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
