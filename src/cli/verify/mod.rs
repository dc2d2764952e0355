//! `trawl verify`: checks findings, or what a user has written.

mod findings;
mod statements;

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use trawl_engine::caller;
use trawl_engine::grid::Puzzle;
use trawl_engine::patterns::Defined;
use trawl_engine::verify::typed::{self, Argument, Statement};
use trawl_store::input::Text;
use trawl_store::output::target;
use trawl_store::table::{Kind, Table};

use super::arguments::{InputArgs, PatternArgs, ThreadArgs, refuse_among};
use super::drawing::{Drawing, Format};
use super::format::OutputArgs;
use super::output::Output;
use super::{Usage, is_closed_pipe};

/// Check a proof: a finding, a forum post, or your own exocet or truths and links
///
/// A truth or a link is a set of candidates of which exactly one is true: a cell, such as r6c6, or a
/// digit in a house, such as 7R4 for the 7s of row 4. If n links cover every candidate of n truths,
/// the other candidates of the links are false. With -o FILE.png the logic is drawn on the board.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  trawl verify findings.parquet
  trawl show puzzles.txt --format json | trawl verify
  trawl verify puzzle.txt --truths 2789R2457 --links '89C2 79C68 28C9 r2c45 r4c35 r5c17 r7c13'
  trawl verify puzzle.txt --exocet 'base r7c56 target r8c3r9c9 digits 3489'
  trawl verify post.txt    (a puzzle or a pencil-mark grid; then XSudo's lines, exocets, or findings)
  trawl verify post.txt -o post.png

The exit status is 1 if anything is rejected.")]
#[command(mut_arg("patterns", |arg| arg.help("The pattern file that the findings came from. A table needs none, as it keeps the definitions")))]
pub(super) struct Args {
    /// What to check: a table of findings, JSON from `show`, or a post with a position and its logic. With
    /// --truths, --exocet or --logic, give the puzzle here. With `-` or nothing, standard input is read
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The truths of your logic, such as '2789R2457 r6c6' or '5689N47'
    #[arg(long, value_name = "SETS", requires = "links", conflicts_with = "logic")]
    truths: Option<String>,

    /// Its links, written in the same way
    #[arg(long, value_name = "SETS", requires = "truths")]
    links: Option<String>,

    /// An exocet as the forum writes it, with any eliminations after `=>`
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["truths", "logic"])]
    exocet: Vec<String>,

    /// A file with XSudo's Truths and Links lines, or with exocets; `-` reads standard input
    #[arg(long, value_name = "FILE")]
    logic: Option<PathBuf>,

    #[command(flatten)]
    patterns: PatternArgs,

    #[command(flatten)]
    output: OutputArgs<Format>,

    #[command(flatten)]
    threads: ThreadArgs,
}

/// What has been checked so far, and where the verdicts go.
struct Report {
    output: Output,
    format: Format,
    /// The boards so far, in a format that draws.
    drawing: Option<Drawing>,
    positions: usize,
    /// What the findings of patterns from a file are held to, in place of a table's own definitions.
    defined: Option<Defined>,
    checked: u64,
    rejected: u64,
}

pub(super) fn run(args: Args) -> Result<()> {
    let (path, format) = (args.output.output.as_deref(), args.output.format()?.unwrap_or(Format::Text));
    let defined = Some(args.patterns.read(path)?).filter(|defined| !defined.names().is_empty());
    refuse_inputs(&args)?;
    let output = Output::create(path)?;
    let drawing = format.medium().map(|medium| Drawing::new(medium, &output)).transpose()?;
    let mut report = Report { output, format, drawing, positions: 0, defined, checked: 0, rejected: 0 };
    let checked = check_all(args, &mut report).and_then(|()| {
        let Some(drawing) = report.drawing.take() else { return Ok(()) };
        ensure!(report.positions > 0, "there is nothing to draw");
        drawing.write("Verdicts", &mut report.output)
    });
    // A file is not replaced by verdicts that an error has cut short.
    let is_cut = checked.is_err() && matches!(report.output, Output::File(..));
    let written = if is_cut { Ok(()) } else { report.output.finish() };
    // The exit status is the verdict, so here a closed pipe must not pass for success.
    match checked {
        Err(error) if !error.chain().any(is_closed_pipe) => Err(error),
        Ok(()) if written.as_ref().is_err_and(|error| !error.chain().any(is_closed_pipe)) => written,
        _ if report.rejected > 0 => bail!("rejected: {} of {}", report.rejected, report.checked),
        Err(_) => bail!("the output was closed before everything was checked"),
        Ok(()) => written,
    }
}

/// The output may be none of the files that are read, nor lie in a folder that is.
fn refuse_inputs(args: &Args) -> Result<()> {
    let Some(output) = &args.output.output else { return Ok(()) };
    let inputs: Vec<PathBuf> = args.files.iter().chain(&args.logic).cloned().collect();
    let in_folder =
        |input: &PathBuf| input.is_dir() && output.exists() && target(output).starts_with(target(input));
    ensure!(!inputs.iter().any(in_folder), "{}: the output is also an input", output.display());
    refuse_among(&inputs, Some(output))
}

fn check_all(args: Args, report: &mut Report) -> Result<()> {
    let given = given_statements(&args)?;
    if !given.is_empty() {
        for record in InputArgs::of(args.files).open()?.records() {
            let record = record?;
            let placed = given.iter().map(|statement| (record.place(), statement));
            report.statements(std::slice::from_ref(&record), placed)?;
        }
        return Ok(());
    }
    let is_puzzle = |file: &PathBuf| !file.exists() && file.to_string_lossy().parse::<Puzzle>().is_ok();
    if (args.files.is_empty() && io::stdin().is_terminal()) || args.files.iter().any(is_puzzle) {
        bail!(Usage(
            "name a file of findings, or a puzzle with --truths and --links, --exocet or --logic".into()
        ));
    }
    let standard_input = [PathBuf::from("-")];
    let files = if args.files.is_empty() { &standard_input } else { &args.files[..] };
    files.iter().try_for_each(|path| check_file(path, &args, report))
}

fn given_statements(args: &Args) -> Result<Vec<Statement>> {
    if let (Some(truths), Some(links)) = (&args.truths, &args.links) {
        let sets =
            |option: &str, text: &str| typed::sets(text).map_err(|error| Usage(format!("{option}: {error}")));
        let logic = Argument::Logic { truths: sets("--truths", truths)?, links: sets("--links", links)? };
        return Ok(vec![logic.into()]);
    }
    let Some(path) = &args.logic else {
        let exocet = |text: &String| {
            Statement::exocet(text).map_err(|error| Usage(format!("--exocet: {error}")).into())
        };
        return args.exocet.iter().map(exocet).collect();
    };
    let name = name_of(path);
    let post = statements::read(&name, Text::new(&name, open(path)?)?)?;
    ensure!(!post.statements.is_empty(), "{name}: there are no findings in it");
    Ok(post.statements.into_iter().map(|(_, statement)| statement).collect())
}

fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

fn open(path: &Path) -> Result<impl BufRead + Send + use<>> {
    let bytes: Box<dyn Read + Send> = match caller::list(&path.to_string_lossy()) {
        Some(lines) => Box::new(io::Cursor::new(lines.join("\n"))),
        None if path == "-" => Box::new(io::stdin()),
        None => Box::new(File::open(path).with_context(|| name_of(path))?),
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
