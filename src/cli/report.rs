//! `trawl report`

use std::path::PathBuf;

use anyhow::Result;
use trawl_analysis::report::Options;
use trawl_jobs::report::{self, Request};
use trawl_work::Observer;

use super::format::ForceArg;
use super::tables::{IntervalArgs, TableArgs, band};

/// Write a web page of charts, tables and drawn examples
///
/// The page is one file, and works offline. Several tables are counted together as one.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    tables: TableArgs,

    /// The page to write; `-` is standard output
    #[arg(short, long, value_name = "REPORT.html")]
    output: PathBuf,

    #[command(flatten)]
    force: ForceArg,

    /// The page's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// The column to chart the shares against [default: er, or own_er if that is empty]
    #[arg(long, value_name = "COLUMN")]
    rating: Option<String>,

    /// How wide the bands of that column are [default: to suit the ratings]
    #[arg(long, value_name = "WIDTH", value_parser = band)]
    band: Option<f64>,

    #[command(flatten)]
    intervals: IntervalArgs,

    /// Leave out the examples, so that the page quotes no puzzle
    #[arg(long)]
    no_examples: bool,
}

const EXAMPLES: &str = "\
Examples:
  trawl report hardest.parquet -o report.html
  trawl report parts/ --where \"er >= 11\" --title \"Rated 11 and more\" -o report.html";

pub(super) fn run(args: Args, observer: &Observer) -> Result<()> {
    let options = Options {
        title: args.title,
        rating: args.rating,
        band: args.band,
        confidence: args.intervals.confidence(),
        examples: !args.no_examples,
    };
    report::run(
        &Request { about: args.tables.get(), options, output: args.force.to(Some(args.output)) },
        observer,
    )
}
