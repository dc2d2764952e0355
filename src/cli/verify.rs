//! `trawl verify`: checks findings, paths, or what a user has written.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use trawl_engine::Control;
use trawl_jobs::verify::{self, Outcome, Request};
use trawl_store::input::Input;
use trawl_work::Observer;

use super::arguments::{EncodingArg, InputArgs, PatternArgs, ThreadArgs};
use super::format::{OF_FINDINGS, OutputArgs, formats};

/// Check a proof: a finding, a whole path, a forum post, or logic of your own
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
  trawl solve puzzle.txt --short --format post | trawl verify
  trawl verify puzzle.txt --truths 2789R2457 --links '89C2 79C68 28C9 r2c45 r4c35 r5c17 r7c13'
  trawl verify puzzle.txt --exocet 'base r7c56 target r8c3r9c9 digits 3489'
  trawl verify post.txt    (a puzzle or a pencil-mark grid; then XSudo's lines, exocets, or findings)
  trawl verify post.txt -o post.png

The exit status is 1 if anything is rejected, or if any claim could not be checked.
Of a path, every step is checked, but not the ratings.")]
#[command(mut_arg("patterns", |arg| arg.help("The pattern file that the findings came from. A table needs none, as it keeps the definitions")))]
#[command(mut_arg("format", formats(OF_FINDINGS)))]
pub(super) struct Args {
    /// What to check: a table of findings, JSON from `show`, a path from `solve` (text, post or JSON), or a post
    /// with a position and its logic. With --truths, --exocet or --logic, give the puzzle here. With `-` or nothing, standard input is read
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
    encoding: EncodingArg,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(args: Args, control: &Control, observer: &Observer) -> Result<()> {
    let Args { files, truths, links, exocet, logic, patterns, encoding, output, threads } = args;
    let has_logic = truths.is_some() || !exocet.is_empty() || logic.is_some();
    ensure!(has_logic || !files.is_empty() || !io::stdin().is_terminal(), verify::nothing_to_check());
    let request = Request {
        encoding: encoding.get(),
        inputs: InputArgs { files, rows: None, encoding, no_mmap: false }.get()?.inputs,
        truths,
        links,
        exocets: exocet,
        logic: logic.map(Input::Path),
        patterns: patterns.get(),
        output: output.get(),
        threads: threads.count,
    };
    let Outcome { checked, rejected, unchecked } = verify::run(&request, control, observer)?;
    let failures = [
        (rejected > 0).then(|| format!("rejected: {rejected} of {checked}")),
        (unchecked > 0).then(|| format!("lines whose claims could not be checked: {unchecked}")),
    ];
    let failures: Vec<_> = failures.into_iter().flatten().collect();
    ensure!(failures.is_empty(), failures.join("; "));
    Ok(())
}
