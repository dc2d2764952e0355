//! Reading puzzles with their canonical forms, for `canonical`, `dedupe` and `search`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use trawl_engine::grid::PuzzleSet;
use trawl_store::input::Inputs;

use super::arguments::{InputArgs, ThreadArgs};
use super::lists::BadLines;
use super::progress::Progress;
use crate::dedupe::Canonical;

#[derive(clap::Args)]
pub(super) struct FormArgs {
    /// Place singles first, so that close relatives have the same form
    #[arg(long)]
    expanded: bool,
}

impl FormArgs {
    pub fn get(&self) -> Canonical {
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
    #[arg(long, value_name = "EXPR", requires = "subtract", allow_hyphen_values = true, value_parser = super::arguments::sql)]
    subtract_where: Option<String>,
}

impl SubtractArgs {
    pub fn open(&self, beside: &InputArgs) -> Result<Inputs> {
        let is_piped = |files: &[PathBuf]| files.iter().any(|file| file == "-");
        if is_piped(&self.subtract) && (beside.files.is_empty() || is_piped(&beside.files)) {
            bail!(super::Usage("standard input cannot bring both the puzzles and --subtract".into()));
        }
        beside.open_others(&self.subtract, self.subtract_where.as_deref())
    }
}

/// The forms of all the puzzles of `inputs`.
pub(super) fn forms(
    inputs: Inputs,
    form: Canonical,
    threads: &ThreadArgs,
    bad: &mut BadLines,
) -> Result<PuzzleSet> {
    let mut forms = PuzzleSet::default();
    let progress = Progress::new(0, None);
    form.each(inputs, threads.get(), |record, form| {
        progress.advance(1);
        form.map_or_else(
            |cause| bad.add(&record, &cause),
            |form| {
                forms.insert(&form);
                Ok(())
            },
        )
    })?;
    Ok(forms)
}
