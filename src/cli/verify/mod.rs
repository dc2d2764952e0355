//! `trawl verify`: checks findings, or truths and links that a user has written.

mod findings;
mod logic;

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::arguments::{Format, InputArgs, ThreadArgs};
use super::output::Output;
use super::{Usage, is_closed_pipe};
use crate::grid::Puzzle;
use crate::input::Text;
use crate::table::{Kind, Table};
use crate::verify::typed::{self, Logic};

/// Check findings from their evidence alone, or say whether some truths and links are rank 0
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  trawl verify findings.parquet
  trawl show puzzles.txt --format json | trawl verify
  trawl verify puzzle.txt --truths 2789R2457 --links '89C2 79C68 28C9 r2c45 r4c35 r5c17 r7c13'
  trawl verify post.txt    (a puzzle or a pencil-mark grid, and XSudo's Truths and Links lines)

The exit status is 1 if anything is rejected.")]
pub(super) struct Args {
    /// A table of findings, JSON from `show`, or a text with a position and XSudo's lines; with
    /// --truths or --logic, puzzles. `-` or none reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Truths, such as '2789R2457 r6c6' or '5689N47'
    #[arg(long, value_name = "SETS", requires = "links", conflicts_with = "logic")]
    truths: Option<String>,

    /// Links, written in the same way
    #[arg(long, value_name = "SETS", requires = "truths")]
    links: Option<String>,

    /// A file with XSudo's Truths and Links lines; `-` reads standard input
    #[arg(long, value_name = "FILE")]
    logic: Option<PathBuf>,

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    threads: ThreadArgs,
}

/// What has been checked so far, and where the verdicts go.
struct Report {
    output: Output,
    format: Format,
    checked: u64,
    rejected: u64,
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut report = Report { output: Output::standard(), format: args.format, checked: 0, rejected: 0 };
    let checked = check_all(args, &mut report);
    let written = report.output.finish();
    // The exit status is the verdict, so here a closed pipe must not pass for success.
    match checked {
        Err(error) if !error.chain().any(is_closed_pipe) => Err(error),
        _ if report.rejected > 0 => bail!("rejected: {} of {}", report.rejected, report.checked),
        Err(_) => bail!("the output was closed before everything was checked"),
        Ok(()) => written,
    }
}

fn check_all(args: Args, report: &mut Report) -> Result<()> {
    let given = given_logic(&args)?;
    if !given.is_empty() {
        for record in (InputArgs { files: args.files, no_mmap: false }).open()?.records() {
            let record = record?;
            given.iter().try_for_each(|logic| report.logic(&record.place(), &record, logic))?;
        }
        return Ok(());
    }
    let is_puzzle = |file: &PathBuf| !file.exists() && file.to_string_lossy().parse::<Puzzle>().is_ok();
    if (args.files.is_empty() && io::stdin().is_terminal()) || args.files.iter().any(is_puzzle) {
        bail!(Usage("name a file of findings, or a puzzle with --truths and --links or with --logic".into()));
    }
    let standard_input = [PathBuf::from("-")];
    let files = if args.files.is_empty() { &standard_input } else { &args.files[..] };
    files.iter().try_for_each(|path| check_file(path, &args, report))
}

fn given_logic(args: &Args) -> Result<Vec<Logic>> {
    if let (Some(truths), Some(links)) = (&args.truths, &args.links) {
        let sets =
            |option: &str, text: &str| typed::sets(text).map_err(|error| Usage(format!("{option}: {error}")));
        return Ok(vec![Logic {
            truths: sets("--truths", truths)?,
            links: sets("--links", links)?,
            ..Logic::default()
        }]);
    }
    let Some(path) = &args.logic else { return Ok(Vec::new()) };
    let name = name_of(path);
    let (blocks, _) = logic::read(&name, Text::new(&name, open(path)?)?)?;
    Ok(blocks.into_iter().map(|(_, logic)| logic).collect())
}

fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

fn open(path: &Path) -> Result<impl BufRead + Send + use<>> {
    let bytes: Box<dyn Read + Send> = match path == "-" {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).with_context(|| name_of(path))?),
    };
    Ok(BufReader::new(bytes))
}

fn check_file(path: &Path, args: &Args, report: &mut Report) -> Result<()> {
    let (name, threads) = (name_of(path), args.threads.get());
    if path.is_dir() {
        return report.table(&name, &Table::open(path, Kind::Findings)?, threads);
    }
    let mut bytes = open(path)?;
    if bytes.fill_buf().with_context(|| name.clone())?.starts_with(b"PAR1") {
        ensure!(path.is_file(), "{name}: a Parquet table cannot be read from a pipe");
        return report.table(&name, &Table::open(path, Kind::Findings)?, threads);
    }
    let text = Text::new(&name, bytes)?;
    let start: Vec<_> = text.head().chars().filter(|c| !c.is_whitespace()).take(2).collect();
    match start[..] {
        ['{', ..] => report.json(&name, BufReader::new(text.into_bytes()), threads),
        ['[', '{'] => bail!("{name}: a JSON list; give one object to a line, as `show` does"),
        _ => report.post(&name, text),
    }
}
