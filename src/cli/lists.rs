//! The arguments of the subcommands that take a list of puzzles and write one.

use std::path::PathBuf;

use anyhow::Result;
use trawl_jobs::{Canonical, List, Many, Puzzles, Sql};

use super::arguments::{InputArgs, ThreadArgs};
use super::format::ForceArg;

#[derive(clap::Args)]
pub(super) struct ListArgs {
    #[command(flatten)]
    pub input: InputArgs,

    /// Write to this file rather than to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    force: ForceArg,

    /// Fail at the first line that cannot be used
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    pub threads: ThreadArgs,
}

/// The options of a subcommand that makes many puzzles from one.
#[derive(clap::Args)]
pub(super) struct ManyArgs {
    /// Print at most this many results for each puzzle
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,

    /// Follow each result with `;` and the number of the puzzle that it comes from, counted from 1
    #[arg(long)]
    numbered: bool,
}

impl ListArgs {
    pub fn get(self) -> Result<List> {
        Ok(List {
            puzzles: self.input.get()?,
            output: self.force.to(self.output),
            strict: self.strict,
            threads: self.threads.count,
        })
    }
}

impl ManyArgs {
    pub fn get(self) -> Many {
        Many { limit: self.limit, numbered: self.numbered }
    }
}

#[derive(clap::Args)]
pub(super) struct FormArgs {
    /// Place singles first, so that close relatives have the same form
    #[arg(long)]
    expanded: bool,
}

impl FormArgs {
    pub fn get(self) -> Canonical {
        if self.expanded { Canonical::Expanded } else { Canonical::Minlex }
    }
}

/// Collections whose puzzles are not wanted.
#[derive(clap::Args)]
pub(super) struct SubtractArgs {
    /// Leave out the morphs of the puzzles in this file, folder or table; may be given several times
    #[arg(long, value_name = "KNOWN")]
    subtract: Vec<PathBuf>,

    /// If --subtract names a table, take only the rows that meet this SQL condition
    #[arg(long, value_name = "EXPR", requires = "subtract", allow_hyphen_values = true)]
    subtract_where: Option<Sql>,
}

impl SubtractArgs {
    pub fn get(self, beside: &InputArgs) -> Puzzles {
        beside.others(self.subtract, self.subtract_where)
    }
}
