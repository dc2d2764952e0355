//! `trawl expand`

use anyhow::Result;
use trawl_engine::Control;
use trawl_jobs::expand::{self, Request};
use trawl_work::Observer;

use super::lists::{ListArgs, ManyArgs};

/// Fill in each puzzle's singles, or add as many clues as keep it hard
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("limit", |limit| limit.requires("max")),
    mut_arg("numbered", |numbered| numbered.requires("max"))
)]
pub(super) struct Args {
    #[command(flatten)]
    list: ListArgs,

    /// Print all the max-expands of each puzzle: add clues of the solution, in every way, until any further one
    /// would lower the depth of trial and error
    #[arg(long)]
    max: bool,

    #[command(flatten)]
    many: ManyArgs,
}

const EXAMPLES: &str = "\
Examples:
  trawl expand puzzles.txt | trawl minimals
  trawl expand --max puzzles.txt | trawl canonical --solution";

pub(super) fn run(args: Args, control: &Control, observer: &Observer) -> Result<()> {
    expand::run(
        &Request { list: args.list.get()?, max: args.max.then(|| args.many.get()) },
        control,
        observer,
    )
}
