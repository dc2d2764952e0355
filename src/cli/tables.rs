//! Arguments that the subcommands which read tables share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use trawl_analysis::sheet::{Answer, Format};
use trawl_analysis::{Attachment, Tables};
use trawl_store::table::Kind;

use super::format::OutputArgs;
use super::output::Output;
use super::progress::say;

#[derive(clap::Args)]
pub(super) struct TableArgs {
    /// Tables made by `trawl scan`, or folders that hold the parts from `scan --shard`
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
    /// Add a list of values as the column NAME. It is joined by puzzle if it has puzzles, or else line by line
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
    /// Take only the rows that meet this SQL condition, such as "er >= 11 AND NOT exocet". @FILE reads it from a file
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true, value_parser = super::arguments::sql)]
    pub text: Option<String>,
}

#[derive(clap::Args)]
pub(super) struct IntervalArgs {
    /// Treat the rows as a random sample of a larger collection, and give a confidence interval (Wilson's) for each share
    #[arg(long)]
    intervals: bool,

    /// The confidence of the intervals
    #[arg(long, value_name = "PERCENT", default_value = "95", requires = "intervals", value_parser = confidence)]
    confidence: f64,
}

impl IntervalArgs {
    pub fn confidence(&self) -> Option<f64> {
        self.intervals.then_some(self.confidence)
    }
}

pub(super) fn band(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|band| (0.001..=1e15).contains(band)).ok_or("a band is at least 0.001 wide")
}

fn confidence(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|percent| (50.0..=99.999).contains(percent))
        .ok_or("a percentage from 50 to 99.999")
}

#[derive(clap::Args)]
pub(super) struct AnswerArgs {
    #[command(flatten)]
    to: OutputArgs<Format>,
}

impl AnswerArgs {
    pub fn write<A: Answer>(&self, tables: &Tables, answer: impl FnOnce() -> Result<A>) -> Result<()> {
        let mut output = output(tables, self.to.output.as_deref())?;
        let format = self.to.format()?;
        answer()?.write(format.unwrap_or(Format::Text), &mut output)?;
        output.finish()
    }
}

/// Standard output, or a file that is none of the inputs.
pub(super) fn output(tables: &Tables, path: Option<&Path>) -> Result<Output> {
    path.iter().try_for_each(|path| tables.refuse_output(path))?;
    Output::create(path)
}
