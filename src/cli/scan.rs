//! `trawl scan`

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use indicatif::HumanCount;

use super::Usage;
use super::arguments::{FamilyArgs, InputArgs, ThreadArgs};
use super::output::Output;
use super::progress::{MESSAGES, ON_INTERRUPT, Progress, say};
use crate::input::Inputs;
use crate::patterns::{Family, Flag};
use crate::scan::{FINDINGS_LIMIT, Options, Outcome, Scan, Tally, Watcher};
use crate::table::{Extra, Row, Shard, Status};
use crate::techniques::Rating;

/// Look for patterns in every puzzle of a collection, and write a Parquet table with a row for each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = format!("{}\n{EXAMPLES}", flags()))]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The table to write
    #[arg(short, long, value_name = "OUT.parquet")]
    output: PathBuf,

    /// Also write a table with a row for each finding, its evidence and its eliminations
    #[arg(long, value_name = "F.parquet")]
    findings: Option<PathBuf>,

    /// List at most so many findings for one puzzle
    #[arg(long, value_name = "N", default_value_t = FINDINGS_LIMIT, requires = "findings", value_parser = RangedU64ValueParser::<usize>::new().range(1..=100_000))]
    max_findings: usize,

    #[command(flatten)]
    families: FamilyArgs,

    /// Add these costly columns
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    with: Vec<Extra>,

    /// Look in the position left when no step up to this rating remains
    #[arg(long, value_name = "RATING", conflicts_with = "findings")]
    after: Option<Rating>,

    #[command(flatten)]
    threads: ThreadArgs,

    /// Fail at the first line that is not a puzzle with one solution
    #[arg(long)]
    strict: bool,

    /// Go on with a scan that was stopped, if there is one
    #[arg(long)]
    resume: bool,

    /// Save the work this often, for --resume
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    checkpoint: Duration,

    /// Do only the Ith of N equal shares, I from 1 to N. A folder of all N parts reads as one table
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

const EXAMPLES: &str = "\
Examples:
  trawl scan puzzles.txt -o puzzles.parquet
  trawl scan puzzles.csv -o puzzles.parquet --findings findings.parquet
  trawl scan puzzles.txt -o puzzles.parquet --with minlex,te-depth
  trawl scan ph_2010.zip -o hardest.parquet --skip rank0 --resume
  trawl scan huge.txt.gz -o parts/3.parquet --shard 3/8";

fn flags() -> String {
    let mut help = String::from("Flags, by family:\n");
    for family in Family::ALL.iter() {
        help += &format!("  {}\n", family.name());
        for flag in Flag::ALL.iter().filter(|flag| flag.family() == *family) {
            help += &format!("    {:<22}{}\n", flag.name(), flag.about());
        }
    }
    help
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

#[derive(Default)]
struct Console {
    progress: Option<Progress>,
    bad_lines: u64,
}

impl Watcher for Console {
    fn note(&mut self, text: &str) {
        say(text);
    }

    fn begin(&mut self, inputs: &Arc<Inputs>, done: u64, total: Option<u64>) {
        ON_INTERRUPT.get_or_init(|| "interrupted; add --resume to go on from the last save");
        if done > 0 {
            say(&format!("resuming after {} rows", HumanCount(done)));
        }
        self.progress =
            Some(total.map_or_else(|| Progress::over(inputs, done), |_| Progress::new(done, total)));
    }

    fn row(&mut self, row: &Row) {
        self.progress.iter().for_each(|progress| progress.advance(1));
        let Some(cause) = row.message() else { return };
        self.bad_lines += 1;
        if self.bad_lines <= MESSAGES || row.status() == Status::Failed {
            say(&format!("{}: {}: {cause}", row.record.place(), row.status().name()));
        } else if self.bad_lines == MESSAGES + 1 {
            say("more lines are not ok; the table's `status` and `message` have them all");
        }
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    if args.findings.iter().chain([&args.output]).any(|path| path.as_os_str() == "-") {
        return Err(Usage("a table is written to a file, not to `-`".into()).into());
    }
    let scan = Scan {
        options: Options {
            after: args.after,
            families: args.families.get(),
            with: BTreeSet::from_iter(args.with).into_iter().collect(),
            findings: args.findings.is_some().then_some(args.max_findings),
        },
        findings: args.findings,
        output: args.output,
        shard: args.shard,
        threads: args.threads.get(),
        strict: args.strict,
        resume: args.resume,
        checkpoint: args.checkpoint,
    };
    let start = Instant::now();
    let outcome = scan.run(args.input.open()?, &mut Console::default())?;
    let name = scan.output.display();
    let mut output = Output::standard();
    match outcome {
        Outcome::AlreadyWhole(rows) => {
            writeln!(output, "{name}: already finished, {} rows", HumanCount(rows))?
        }
        Outcome::Written(tally) => {
            let rows = if tally.rows() == 1 { "row" } else { "rows" };
            writeln!(output, "{name}: {} {rows} in {:.1?}", HumanCount(tally.rows()), start.elapsed())?;
            summarise(&tally, &scan.options, &mut output)?;
            if let Some(path) = &scan.findings {
                writeln!(output, "{}: {} findings", path.display(), HumanCount(tally.findings))?;
            }
            if tally.cut > 0 {
                let (limit, cut) = (args.max_findings, HumanCount(tally.cut));
                say(&format!(
                    "puzzles whose findings are cut at {limit} (--max-findings) and marked `cut`: {cut}"
                ));
            }
        }
    }
    output.finish()
}

fn summarise(tally: &Tally, options: &Options, output: &mut Output) -> Result<()> {
    let ok = tally.with_status(Status::Ok);
    let line = |name: &str, count| format!("  {name:<22}{:>12}", HumanCount(count).to_string());
    for status in Status::ALL.into_iter().filter(|&status| tally.with_status(status) > 0) {
        writeln!(output, "{}", line(status.name(), tally.with_status(status)))?;
    }
    for (flag, count) in tally.flags().filter(|(flag, _)| ok > 0 && options.families.contains(&flag.family()))
    {
        writeln!(output, "{} {:>6.1}%", line(flag.name(), count), 100.0 * count as f64 / ok as f64)?;
    }
    Ok(())
}
