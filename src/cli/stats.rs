//! `trawl stats`

use std::path::PathBuf;

use anyhow::Result;

use super::tables::{self, TableArgs};
use crate::analysis::By;
use crate::analysis::sheet::{Answer, Format};
use crate::analysis::stats::{Options, Stats};

/// Count how often each pattern occurs in a table, alone and with others
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    tables: TableArgs,

    /// Count apart for each value of this column; ratings go in bands
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,

    /// How wide the bands of --by are [default: 0.5 for ratings]
    #[arg(long, value_name = "WIDTH", requires = "by", value_parser = band)]
    band: Option<f64>,

    /// Count rows with the same value in this column once: the first of them
    #[arg(long, value_name = "COLUMN")]
    distinct: Option<String>,

    /// Count several tables as one, and not side by side
    #[arg(long)]
    pool: bool,

    /// Also count the overlap of every two flags
    #[arg(long)]
    matrix: bool,

    /// The rows are a random sample of a larger collection: give Wilson intervals
    #[arg(long, visible_alias = "sample")]
    intervals: bool,

    /// The confidence of the intervals
    #[arg(long, value_name = "PERCENT", default_value = "95", requires = "intervals", value_parser = confidence)]
    confidence: f64,

    /// The form of the result
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    /// Write to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  trawl stats hardest.parquet
  trawl stats hardest.parquet --where \"er >= 11\" --by er --band 0.2
  trawl stats hardest.parquet ordinary.parquet --format bbcode
  trawl stats sample.parquet --intervals --matrix";

fn band(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|band| (0.001..=1e15).contains(band)).ok_or("a band is at least 0.001 wide")
}

fn confidence(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|percent| (50.0..=99.999).contains(percent))
        .ok_or("a percentage from 50 to 99.999")
}

pub(super) fn run(args: Args) -> Result<()> {
    let tables = args.tables.open()?;
    let mut output = tables::output(&tables, args.output.as_deref())?;
    let options = Options {
        by: args.by.map(|column| By { column, band: args.band }),
        distinct: args.distinct,
        pool: args.pool,
        matrix: args.matrix,
        confidence: args.intervals.then_some(args.confidence),
    };
    Stats::new(&tables, &options)?.write(args.format, &mut output)?;
    output.finish()
}
