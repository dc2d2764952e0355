//! `trawl print`

use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result};
use trawl_jobs::Puzzles;
use trawl_jobs::print::{self, Marks, PAGES, Request};
use trawl_render::pdf::Paper;
use trawl_work::Observer;

use super::arguments::{InputArgs, count, variant};
use super::format::ForceArg;

/// Lay puzzles or blank grids out as a PDF, six to a page
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "OUT.pdf")]
    output: Option<PathBuf>,

    #[command(flatten)]
    force: ForceArg,

    /// The size of a page
    #[arg(long, ignore_case = true, default_value = "a4", value_parser = variant::<Paper>())]
    paper: Paper,

    /// Print tiny digits in the empty cells [default: none, unless the input has pencil marks]
    #[arg(long, value_parser = variant::<Marks>())]
    marks: Option<Marks>,

    /// Print this many pages of blank grids, and read nothing
    #[arg(long, value_name = "PAGES", conflicts_with = "files", num_args = 0..=1, default_missing_value = "1", value_parser = count(PAGES))]
    blank: Option<usize>,
}

const EXAMPLES: &str = "\
Examples:
  trawl print puzzles.txt -o puzzles.pdf
  trawl print puzzles.txt --marks candidates --paper letter -o puzzles.pdf
  trawl print --marks all -o blank.pdf";

pub(super) fn run(mut args: Args, observer: &Observer) -> Result<()> {
    if args.blank.is_none() && is_given_nothing(&args.input)? {
        observer.note("no puzzle was given, so the grids are blank".into());
        args.blank = Some(1);
    }
    let puzzles = if args.blank.is_some() { Puzzles::default() } else { args.input.get()? };
    print::run(
        &Request {
            puzzles,
            blank: args.blank,
            paper: args.paper,
            marks: args.marks,
            output: args.force.to(args.output),
        },
        observer,
    )
}

fn is_given_nothing(input: &InputArgs) -> Result<bool> {
    let is_empty =
        || io::stdin().lock().fill_buf().map(<[u8]>::is_empty).context("cannot read standard input");
    Ok(input.files.is_empty() && (io::stdin().is_terminal() || is_empty()?))
}
