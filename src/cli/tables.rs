//! Arguments that the subcommands which read tables share.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::output::Output;
use super::progress::say;
use crate::analysis::{Attachment, Tables};
use crate::table::Kind;

#[derive(clap::Args)]
pub(super) struct TableArgs {
    /// Tables made by `trawl scan`, or folders of parts
    #[arg(value_name = "TABLE", required = true)]
    tables: Vec<PathBuf>,

    #[command(flatten)]
    attach: AttachArgs,

    #[command(flatten)]
    condition: WhereArgs,
}

impl TableArgs {
    pub fn open(&self) -> Result<Tables> {
        let mut tables = self.attach.open(&self.tables)?;
        self.condition.text.iter().try_for_each(|text| tables.restrict(text))?;
        Ok(tables)
    }
}

#[derive(clap::Args)]
pub(super) struct AttachArgs {
    /// Join a list as the column NAME: by puzzle if it has puzzles, or else line by line
    #[arg(long, value_name = "NAME=FILE")]
    pub attach: Vec<Attachment>,
}

impl AttachArgs {
    pub fn open(&self, paths: &[PathBuf]) -> Result<Tables> {
        let mut tables = Tables::open(paths, Kind::Puzzles, say)?;
        self.attach.iter().try_for_each(|attachment| tables.attach(attachment))?;
        Ok(tables)
    }
}

#[derive(clap::Args)]
pub(super) struct WhereArgs {
    /// Only the rows for which this SQL condition is true, such as "er >= 11 AND NOT exocet"
    #[arg(long = "where", value_name = "EXPR")]
    pub text: Option<String>,
}

/// Standard output, or a file that is none of the inputs.
pub(super) fn output(tables: &Tables, path: Option<&Path>) -> Result<Output> {
    path.iter().try_for_each(|path| tables.refuse_output(path))?;
    Output::create(path)
}
