//! Arguments that the subcommands which read tables share.

use std::path::PathBuf;

use anyhow::Result;
use trawl_jobs::{About, Sql};
use trawl_store::input::Attachment;
use trawl_store::output::Format;

use super::arguments::EncodingArg;
use super::format::Formats;
use super::wildcards;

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
    pub fn get(self) -> About {
        self.attach.about(self.tables, self.condition.text)
    }
}

#[derive(clap::Args)]
pub(super) struct AttachArgs {
    /// Add a list of values as the column NAME. It is joined by puzzle if it has puzzles, or else line by line
    #[arg(long, value_name = "NAME=FILE")]
    attach: Vec<Attachment>,

    #[command(flatten)]
    encoding: EncodingArg,
}

impl AttachArgs {
    pub fn about(self, tables: Vec<PathBuf>, condition: Option<Sql>) -> About {
        About {
            tables: wildcards::expand(tables),
            attach: self.attach,
            encoding: self.encoding.get(),
            condition,
        }
    }
}

#[derive(clap::Args)]
pub(super) struct WhereArgs {
    /// Take only the rows that meet this SQL condition, such as "er >= 11 AND NOT exocet". @FILE reads it from a file
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub text: Option<Sql>,
}

#[derive(clap::Args)]
pub(super) struct IntervalArgs {
    /// Treat the rows as a random sample of a larger collection, and give a confidence interval for each share. If the table was scanned with `--with kin`, its groups of close relatives are the sampled units, and each share is also given in groups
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

/// The formats of an answer that is a table.
pub(super) const FORMATS: Formats = &[
    ("text", Format::Text, ""),
    ("csv", Format::Csv, ""),
    ("json", Format::Json, ""),
    ("markdown", Format::Markdown, ""),
    ("bbcode", Format::Bbcode, ""),
];
