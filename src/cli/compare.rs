//! `trawl compare`

use std::path::PathBuf;

use anyhow::Result;

use super::progress::say;
use super::tables::{AnswerArgs, AttachArgs, WhereArgs};
use crate::analysis::On;
use crate::analysis::compare::{Comparison, Field, Sources};

/// Set two or more sources of ratings against each other, in all and pattern by pattern
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A table, and what to compare: its columns, [NAME=]FILE for a rater's output or a plain list, or
    /// [NAME=]OTHER.parquet:COLUMN. With fewer than two of those, the table's own ratings take part
    #[arg(value_name = "TABLE|SOURCE", required = true)]
    sources: Vec<PathBuf>,

    #[command(flatten)]
    attach: AttachArgs,

    #[command(flatten)]
    condition: WhereArgs,

    /// Which of the three ratings to take from files and by default
    #[arg(long, value_enum, default_value = "er")]
    field: Field,

    /// What joins a list to the rows
    #[arg(long, value_enum, default_value = "puzzle")]
    on: On,

    /// Say which program made a source
    #[arg(long, value_name = "NAME=RATER", value_parser = rater)]
    rater: Vec<(String, String)>,

    /// How many of the largest disagreements to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,

    #[command(flatten)]
    answer: AnswerArgs,
}

const EXAMPLES: &str = "\
Examples:
  trawl compare hardest.parquet er own_er
  trawl compare hardest.parquet skfr=skfr-output.txt --rater \"er=SE 1.2.1\" --where exocet
  trawl compare hardest.parquet er bxb --attach bxb=bxb-list.txt
  trawl compare serate-output.txt skfr-output.txt --on minlex";

fn rater(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, rater)| (name.into(), rater.into())).ok_or("write NAME=RATER")
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut sources = Sources::open(&args.sources, &args.attach.attach, args.field, args.on, say)?;
    args.condition.text.iter().try_for_each(|text| sources.tables.restrict(text))?;
    args.answer.write(&sources.tables, || Comparison::new(&sources, &args.rater, args.top))
}
