//! `trawl canonical`

use anyhow::Result;
use trawl_engine::Control;
use trawl_jobs::canonical::{self, Request};
use trawl_work::Observer;

use super::lists::{FormArgs, ListArgs};

/// Print each puzzle in a standard form, which all its morphs share
///
/// A morph of a puzzle is the same puzzle in disguise, with its digits relabelled and its rows and
/// columns reordered or transposed. The standard form is the minlex: the morph that comes first when
/// all are sorted as strings.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    list: ListArgs,

    #[command(flatten)]
    form: FormArgs,

    /// Print the morph whose solution sorts first, so that puzzles with the same solution lie on one grid
    #[arg(long)]
    solution: bool,
}

const EXAMPLES: &str = "\
Examples:
  trawl canonical puzzles.txt
  trawl canonical puzzles.txt --expanded -o expanded.txt
  trawl minimals puzzles.txt | trawl canonical --solution";

pub(super) fn run(args: Args, control: &Control, observer: &Observer) -> Result<()> {
    canonical::run(
        &Request { list: args.list.get()?, form: args.form.get(), solution: args.solution },
        control,
        observer,
    )
}
