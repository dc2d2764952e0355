//! `trawl minimals`

use anyhow::Result;
use trawl_engine::Control;
use trawl_jobs::minimals::{self, Request};
use trawl_work::Observer;

use super::lists::{ListArgs, ManyArgs};

/// Take clues away from each puzzle in every way, until none is spare
///
/// This prints the puzzle's minimals: every subset of its clues that has one solution, and has more
/// than one if any further clue is removed.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    list: ListArgs,

    #[command(flatten)]
    many: ManyArgs,
}

const EXAMPLES: &str = "\
A puzzle of 45 clues can have millions, and a solved grid has more than could ever be printed.

Examples:
  trawl minimals puzzles.txt -o minimals.txt
  trawl expand --max puzzles.txt | trawl minimals | trawl dedupe --subtract known.txt";

pub(super) fn run(args: Args, control: &Control, observer: &Observer) -> Result<()> {
    minimals::run(&Request { list: args.list.get()?, many: args.many.get() }, control, observer)
}
