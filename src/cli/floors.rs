//! `trawl floors`: a puzzle seen through a few digits.

use std::path::PathBuf;

use anyhow::Result;
use trawl_engine::Control;
use trawl_engine::grid::Digits;
use trawl_jobs::floors::{self, Request};
use trawl_store::output::Format;
use trawl_work::Observer;

use super::arguments::{EncodingArg, InputArgs, ThreadArgs};
use super::format::{Formats, OutputArgs, formats};

/// Show what a few digits can prove by themselves
///
/// The floors 1247 are the position seen through the digits 1, 2, 4 and 7 alone. A combination is one
/// way to place all of those digits on the board. The potential of the floors is the candidates that
/// every combination rules out, and their own potential is the part of it that no fewer digits give.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Example:
  trawl floors 98.7.....7.6...8...54......6..8..3......9..2......4..1.3.6..7......5..9......1..4 3678
  trawl floors puzzles.txt --own")]
#[command(mut_arg("format", formats(FORMATS)))]
pub(super) struct Args {
    /// A puzzle, or a file of them; `-` reads standard input
    puzzle: PathBuf,

    /// The digits, such as 1247 [default: rank the sets of two to five digits by their potential]
    #[arg(value_parser = floors::digits)]
    digits: Option<Digits>,

    /// Rank by own potential: the eliminations that need all of a set's digits
    #[arg(long, conflicts_with = "digits")]
    own: bool,

    #[command(flatten)]
    encoding: EncodingArg,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    threads: ThreadArgs,
}

const FORMATS: Formats =
    &[("text", Format::Text, "For people"), ("json", Format::Json, "One object to a line")];

pub(super) fn run(args: Args, control: &Control, observer: &Observer) -> Result<()> {
    let Args { puzzle, digits, own, encoding, output, threads } = args;
    let puzzles = InputArgs { files: vec![puzzle], rows: None, encoding, no_mmap: false }.named();
    floors::run(
        &Request { puzzles, digits, own, output: output.get(), threads: threads.count },
        control,
        observer,
    )
}
