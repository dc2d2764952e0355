//! `trawl scan`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use indicatif::HumanCount;
use trawl_engine::catalogue::{Catalogue, Extra, Type};
use trawl_engine::patterns::FINDINGS_LIMIT;
use trawl_engine::techniques::Rating;
use trawl_store::input::Inputs;
use trawl_store::output::target;
use trawl_store::table::{Shard, Status};

use super::Usage;
use super::arguments::{FamilyArgs, InputArgs, PatternArgs, ThreadArgs, variant};
use super::output::Output;
use super::progress::{MESSAGES, ON_INTERRUPT, Progress, say};
use crate::scan::{Lists, Options, Outcome, Scan, Tally, Watcher};

/// Look for patterns in every puzzle, and write a table with a row for each
///
/// The table is a Parquet file. Each pattern has a yes-or-no column in it, called a flag, and the
/// flags are listed below. Use `trawl stats` to count them, and `trawl show` to see the pattern
/// behind one.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = EXAMPLES, after_long_help = format!("{}\n{EXAMPLES}", flags()))]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The table to write
    #[arg(short, long, value_name = "OUT.parquet", required_unless_present = "update")]
    output: Option<PathBuf>,

    /// Add the new puzzles and columns to this table, which is replaced when the scan is done
    #[arg(long, value_name = "TABLE.parquet", conflicts_with_all = ["output", "rows", "shard"])]
    update: Option<PathBuf>,

    /// Leave out the new puzzles that are morphs of puzzles already in an input table
    #[arg(long, conflicts_with = "shard")]
    skip_known: bool,

    /// Add a list of values as the column NAME. It is joined by puzzle if it has puzzles, or else line by line
    #[cfg(feature = "analysis")]
    #[arg(long, value_name = "NAME=FILE")]
    attach: Vec<trawl_analysis::Attachment>,

    /// Also write a table with a row for each finding, its evidence and its eliminations
    #[arg(long, value_name = "F.parquet")]
    findings: Option<PathBuf>,

    /// List at most this many findings for one puzzle
    #[arg(long, value_name = "N", default_value_t = FINDINGS_LIMIT, requires = "findings", value_parser = RangedU64ValueParser::<usize>::new().range(1..=100_000))]
    max_findings: usize,

    #[command(flatten)]
    families: FamilyArgs,

    /// Add these columns, which cost extra time
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = variant::<Extra>())]
    with: Vec<Extra>,

    #[command(flatten)]
    patterns: PatternArgs,

    /// First take every solving step up to this rating, and look for patterns in the position that is left
    #[arg(long, value_name = "RATING", conflicts_with = "findings")]
    after: Option<Rating>,

    /// If a puzzle takes longer than this, leave its remaining columns of --with and --patterns null
    #[arg(long, value_name = "SECONDS", value_parser = super::arguments::seconds)]
    timeout: Option<Duration>,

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

    /// Scan one of N equal shares of the puzzles: 3/8 is the third of eight. A folder of all N parts reads as one table
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

/// A pattern file can bring thousands.
const SUMMARY_FLAGS: usize = 100;

const EXAMPLES: &str = "\
An input may be an earlier table. Its rows come first and keep their columns, and only what is
missing is worked out.

Examples:
  trawl scan puzzles.txt -o puzzles.parquet
  trawl scan puzzles.csv -o puzzles.parquet --findings findings.parquet
  trawl scan puzzles.txt -o puzzles.parquet --with minlex,te-depth
  trawl scan puzzles.txt -o puzzles.parquet --with floors,impossible --patterns mine.toml
  trawl scan old.parquet new.txt -o all.parquet --with te-depth
  trawl scan --update all.parquet newer.txt --skip-known
  trawl scan ph_2010.zip -o hardest.parquet --skip rank0 --resume
  trawl scan huge.txt.gz -o parts/3.parquet --shard 3/8";

fn flags() -> String {
    let mut help = String::from("Flags, by family:\n");
    for entry in Catalogue::default_scan().entries() {
        help += &format!("  {}\n", entry.name);
        for column in entry.columns.iter().filter(|column| column.kind == Type::Flag) {
            help += &format!("    {:<22}{}\n", column.name, column.about);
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

    fn advance(&mut self) {
        self.progress.iter().for_each(|progress| progress.advance(1));
    }

    fn message(&mut self, place: &str, status: Status, cause: &str) {
        self.bad_lines += 1;
        if self.bad_lines <= MESSAGES || status == Status::Failed {
            let status = if status == Status::Ok { String::new() } else { format!("{}: ", status.name()) };
            say(&format!("{place}: {status}{cause}"));
        } else if self.bad_lines == MESSAGES + 1 {
            say("more lines are not ok; the table's `status` and `message` have them all");
        }
    }
}

#[cfg(feature = "analysis")]
fn lists(args: &Args, output: &Path) -> Result<Option<Lists>> {
    let attachments = args.attach.clone();
    let paths: Vec<_> = attachments.iter().map(|attachment| attachment.path.clone()).collect();
    args.findings
        .as_deref()
        .into_iter()
        .chain([output])
        .try_for_each(|output| super::arguments::refuse_among(&paths, Some(output)))?;
    attachments.iter().try_for_each(trawl_analysis::Attachment::check_lasting)?;
    let files = attachments.iter().map(|list| (list.name.clone(), list.path.display().to_string())).collect();
    let join = Box::new(move |table: &Path| trawl_analysis::attached(table, &attachments, say));
    Ok((!paths.is_empty()).then_some(Lists { files, join }))
}

#[cfg(not(feature = "analysis"))]
fn lists(_: &Args, _: &Path) -> Result<Option<Lists>> {
    Ok(None)
}

pub(super) fn run(mut args: Args) -> Result<()> {
    let output = args.update.clone().or(args.output.take()).unwrap_or_default();
    if args.findings.iter().chain([&output]).any(|path| path.as_os_str() == "-") {
        return Err(Usage("a table is written to a file, not to `-`".into()).into());
    }
    if args.update.is_some() {
        args.input.files.retain(|file| target(file) != target(&output));
        args.input.files.insert(0, output.clone());
    }
    let defined = args.patterns.read(Some(&output))?;
    let scan = Scan {
        options: Options {
            after: args.after,
            catalogue: Catalogue::new(&args.families.get(), &args.with, defined).into(),
            findings: args.findings.is_some().then_some(args.max_findings),
            timeout: args.timeout,
        },
        lists: lists(&args, &output)?,
        findings: args.findings,
        output,
        update: args.update.is_some(),
        shard: args.shard,
        condition: args.input.rows.clone(),
        skip_known: args.skip_known,
        threads: args.threads.get(),
        strict: args.strict,
        resume: args.resume,
        checkpoint: args.checkpoint,
    };
    let start = Instant::now();
    let outcome = scan.run(|| args.input.open(), &mut Console::default())?;
    let name = scan.output.display();
    let mut output = Output::standard();
    match outcome {
        Outcome::AlreadyWhole(rows) => {
            writeln!(output, "{name}: already finished, {} rows", HumanCount(rows))?
        }
        Outcome::UpToDate(rows) => {
            writeln!(output, "{name}: unchanged, {} rows", HumanCount(rows))?;
            say("there is nothing to add: name new puzzles (`-` for standard input), or columns with --with");
        }
        Outcome::Written { tally, options, added } => {
            let rows = if tally.rows() == 1 { "row" } else { "rows" };
            let added =
                added.map_or_else(String::new, |added| format!(", {} of them new,", HumanCount(added)));
            writeln!(
                output,
                "{name}: {} {rows}{added} in {:.1?}",
                HumanCount(tally.rows()),
                start.elapsed()
            )?;
            summarise(&tally, &options, &mut output)?;
            if args.skip_known {
                writeln!(output, "known puzzles left out: {}", HumanCount(tally.known))?;
            }
            if let Some(path) = &scan.findings {
                writeln!(output, "{}: {} findings", path.display(), HumanCount(tally.findings))?;
            }
            if tally.cut > 0 {
                let (limit, cut) = (args.max_findings, HumanCount(tally.cut));
                say(&format!(
                    "puzzles whose findings are cut at {limit} (--max-findings) or by a limit of work, and marked `cut`: {cut}"
                ));
            }
        }
    }
    output.finish()
}

fn summarise(tally: &Tally, options: &Options, output: &mut Output) -> Result<()> {
    let ok = tally.with_status(Status::Ok);
    let mut flags = options.catalogue.columns();
    flags.retain(|(_, column, entry)| ok > 0 && column.kind == Type::Flag && !entry.is_skipped());
    // The names in a pattern file may be longer than ours.
    let width = flags.iter().take(SUMMARY_FLAGS).map(|(_, column, _)| column.name.len()).fold(22, usize::max);
    let line = |name: &str, count| format!("  {name:<width$}{:>12}", HumanCount(count).to_string());
    for status in Status::ALL.into_iter().filter(|&status| tally.with_status(status) > 0) {
        writeln!(output, "{}", line(status.name(), tally.with_status(status)))?;
    }
    for &(index, column, _) in flags.iter().take(SUMMARY_FLAGS) {
        let count = tally.with_flag(index);
        writeln!(output, "{} {:>6.1}%", line(&column.name, count), 100.0 * count as f64 / ok as f64)?;
    }
    if let Some(more @ 1..) = flags.len().checked_sub(SUMMARY_FLAGS) {
        writeln!(output, "  and {} more flags, which `trawl stats` counts", HumanCount(more as u64))?;
    }
    Ok(())
}
