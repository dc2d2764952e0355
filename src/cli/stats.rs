//! `trawl stats`

use anyhow::Result;
use trawl_analysis::stats::Options;
use trawl_jobs::stats::{self, Request};
use trawl_work::Observer;

use super::format::{OutputArgs, formats};
use super::tables::{FORMATS, IntervalArgs, TableArgs, band};

/// Count how often each pattern occurs, alone and together with others
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("format", formats(FORMATS)))]
pub(super) struct Args {
    #[command(flatten)]
    tables: TableArgs,

    /// Count separately for each value of this column, or for each pair of values of two columns. Ratings are put in bands
    #[arg(long, value_name = "COLUMN[,COLUMN]")]
    by: Option<String>,

    /// How wide the bands of --by are. With two columns and one width, it applies to the column with decimals [default: 0.5 for ratings]
    #[arg(long, value_name = "WIDTH[,WIDTH]", requires = "by", value_delimiter = ',', value_parser = band)]
    band: Vec<f64>,

    /// Count only these flags, in this order. A+B counts the puzzles with both, and `thread` gives the six counts of champagne's forum thread of 2012
    #[arg(long, value_name = "FLAG,...", value_delimiter = ',')]
    flags: Vec<String>,

    /// Of the rows that have the same value in this column, count only the first
    #[arg(long, value_name = "COLUMN")]
    distinct: Option<String>,

    /// Count several tables as one, and not side by side
    #[arg(long)]
    pool: bool,

    /// Also count the overlap of every two flags
    #[arg(long)]
    matrix: bool,

    #[command(flatten)]
    intervals: IntervalArgs,

    #[command(flatten)]
    output: OutputArgs,
}

const EXAMPLES: &str = "\
Examples:
  trawl stats hardest.parquet
  trawl stats hardest.parquet --where \"er >= 11\" --by er --band 0.2
  trawl stats hardest.parquet --by bxb,er --flags junior_exocet,multi_fish
  trawl stats hardest.parquet --flags thread
  trawl stats hardest.parquet ordinary.parquet --format bbcode
  trawl stats sample.parquet --intervals --matrix";

pub(super) fn run(args: Args, observer: &Observer) -> Result<()> {
    let Args { by, band: bands, flags, distinct, pool, matrix, .. } = args;
    let options = Options { flags, distinct, pool, matrix, confidence: args.intervals.confidence() };
    stats::run(&Request { about: args.tables.get(), by, bands, options, output: args.output.get() }, observer)
}
