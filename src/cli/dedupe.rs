//! `trawl dedupe`

use anyhow::Result;
use indicatif::HumanCount;
use trawl_engine::Control;
use trawl_jobs::dedupe::{self, Request};
use trawl_work::Observer;

use super::lists::{FormArgs, ListArgs, SubtractArgs};

/// Drop the puzzles that are morphs of earlier ones
///
/// A morph of a puzzle is the same puzzle in disguise, with its digits relabelled and its rows and
/// columns reordered or transposed. The lines that are kept are printed as they were written.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    list: ListArgs,

    #[command(flatten)]
    form: FormArgs,

    #[command(flatten)]
    subtract: SubtractArgs,
}

const EXAMPLES: &str = "\
Examples:
  trawl dedupe old.txt new.txt -o all.txt
  trawl dedupe finds.txt --subtract ph_2010.zip
  trawl dedupe puzzles.txt --expanded";

pub(super) fn run(args: Args, control: &Control, observer: &Observer) -> Result<()> {
    let subtract = args.subtract.get(&args.list.input);
    let outcome =
        dedupe::run(&Request { list: args.list.get()?, form: args.form.get(), subtract }, control, observer)?;
    let mut summary = format!("{} kept, {} repeated", HumanCount(outcome.kept), HumanCount(outcome.repeated));
    for (count, what) in [(outcome.known, "known"), (outcome.unchecked, "passed on unchecked")] {
        if count > 0 {
            summary += &format!(", {} {what}", HumanCount(count));
        }
    }
    observer.note(summary.into());
    Ok(())
}
