//! `trawl stats`

use anyhow::Result;

use super::tables::{AnswerArgs, IntervalArgs, TableArgs, band};
use crate::analysis::By;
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

    #[command(flatten)]
    intervals: IntervalArgs,

    #[command(flatten)]
    answer: AnswerArgs,
}

const EXAMPLES: &str = "\
Examples:
  trawl stats hardest.parquet
  trawl stats hardest.parquet --where \"er >= 11\" --by er --band 0.2
  trawl stats hardest.parquet ordinary.parquet --format bbcode
  trawl stats sample.parquet --intervals --matrix";

pub(super) fn run(args: Args) -> Result<()> {
    let tables = args.tables.open()?;
    let options = Options {
        by: args.by.map(|column| By { column, band: args.band }),
        distinct: args.distinct,
        pool: args.pool,
        matrix: args.matrix,
        confidence: args.intervals.confidence(),
    };
    args.answer.write(&tables, || Stats::new(&tables, &options))
}
