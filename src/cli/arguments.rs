//! Arguments that several subcommands share. Each is taken in with `#[command(flatten)]`.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Usage, progress};
use crate::input::Inputs;
use crate::patterns::Family;

#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// Files or folders of puzzles, plain or packed, or a puzzle itself; `-` or none reads standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Read files rather than map them, as is safer if another program may cut them short
    #[arg(long)]
    pub no_mmap: bool,
}

impl InputArgs {
    /// The reader's notes go to standard error.
    pub fn open(&self) -> Result<Inputs> {
        if self.files.is_empty() && io::stdin().is_terminal() {
            return Err(Usage("name a file or a puzzle, or `-` to type puzzles in".into()).into());
        }
        let standard_input = [PathBuf::from("-")];
        let files = if self.files.is_empty() { &standard_input } else { &self.files[..] };
        Ok(Inputs::list(files, true)?.mmap(!self.no_mmap).on_note(progress::say))
    }
}

/// The formats of a subcommand that draws nothing and makes no table.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    /// For people
    Text,
    /// One object to a line
    Json,
}

#[derive(clap::Args)]
pub(super) struct ThreadArgs {
    /// How many threads do the work [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl ThreadArgs {
    pub fn get(&self) -> NonZeroUsize {
        let asked = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        asked.unwrap_or_else(crate::parallel::cores)
    }
}

#[derive(clap::Args)]
pub(super) struct FamilyArgs {
    /// Run only these detectors
    #[arg(long, value_name = "FAMILY", value_delimiter = ',', value_parser = family())]
    only: Vec<Family>,

    /// Leave out these detectors
    #[arg(long, value_name = "FAMILY", value_delimiter = ',', value_parser = family())]
    skip: Vec<Family>,
}

fn family() -> impl TypedValueParser<Value = Family> {
    PossibleValuesParser::new(Family::ALL.iter().map(|family| family.name()))
        .try_map(|name| name.parse::<Family>())
}

impl FamilyArgs {
    /// In the order of `Family::ALL`, however they were named.
    pub fn get(&self) -> Vec<Family> {
        let wanted = |family: &Family| self.only.is_empty() || self.only.contains(family);
        Family::ALL.iter().copied().filter(|family| wanted(family) && !self.skip.contains(family)).collect()
    }
}
