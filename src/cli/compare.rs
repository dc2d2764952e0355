//! `trawl compare`

use std::path::PathBuf;

use anyhow::Result;
use trawl_analysis::On;
use trawl_analysis::compare::{Comparison, Field, Options, Scales, Sources};
use trawl_analysis::sheet::{self, Answer};

use super::arguments::variant;
use super::format::OutputArgs;
use super::progress::say;
use super::tables::{self, AttachArgs, WhereArgs};

/// Compare two or more sets of ratings, overall and pattern by pattern
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A table, and the ratings to compare. Each source is a column of the table, a rater's output or a
    /// plain list as [NAME=]FILE, or a column of another table as [NAME=]OTHER.parquet:COLUMN. If you name
    /// fewer than two sources, the table's own ratings are compared too
    #[arg(value_name = "TABLE|SOURCE", required = true)]
    sources: Vec<PathBuf>,

    #[command(flatten)]
    attach: AttachArgs,

    #[command(flatten)]
    condition: WhereArgs,

    /// Which of Sudoku Explainer's three ratings to take from files, and from the table if no column is named
    #[arg(long, default_value = "er", value_parser = variant::<Field>())]
    field: Field,

    /// How the puzzles of a list are matched with the rows of the table
    #[arg(long, default_value = "puzzle", value_parser = variant::<On>())]
    on: On,

    /// Record which program made a source, as in "er=SE 1.2.1"
    #[arg(long, value_name = "NAME=RATER", value_parser = rater)]
    rater: Vec<(String, String)>,

    /// How many of the largest disagreements to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,

    /// Whether the sources rate on one scale [default: not if one has decimals and the other whole
    /// numbers, or if they are columns that count different things]
    #[arg(long, value_parser = variant::<Scales>())]
    scales: Option<Scales>,

    /// Count the puzzles for each pair of ratings, even on the same scale. As CSV, give only these counts
    #[arg(long)]
    cross: bool,

    #[command(flatten)]
    to: OutputArgs<Format>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Csv,
    Json,
    Markdown,
    Bbcode,
    /// An offline page with the cross tables as heat maps, split by pattern
    Html,
}

const EXAMPLES: &str = "\
Examples:
  trawl compare hardest.parquet er own_er
  trawl compare hardest.parquet skfr=skfr-output.txt --rater \"er=SE 1.2.1\" --where exocet
  trawl compare hardest.parquet er bxb -o er-and-bxb.html
  trawl compare hardest.parquet bxb published=bxb-list.txt
  trawl compare serate-output.txt skfr-output.txt --on minlex";

fn rater(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, rater)| (name.into(), rater.into())).ok_or("write NAME=RATER")
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut sources = Sources::open(&args.sources, &args.attach.attach, args.field, args.on, say)?;
    args.condition.text.iter().try_for_each(|text| sources.tables.restrict(text))?;
    let mut output = tables::output(&sources.tables, args.to.output.as_deref())?;
    let format = args.to.format()?.unwrap_or(Format::Text);
    let cross = args.cross || format == Format::Html;
    let options = Options { raters: args.rater, largest: args.top, scales: args.scales, cross };
    let comparison = Comparison::new(&sources, &options)?;
    match format {
        Format::Text => comparison.write(sheet::Format::Text, &mut output),
        Format::Csv => comparison.write(sheet::Format::Csv, &mut output),
        Format::Json => comparison.write(sheet::Format::Json, &mut output),
        Format::Markdown => comparison.write(sheet::Format::Markdown, &mut output),
        Format::Bbcode => comparison.write(sheet::Format::Bbcode, &mut output),
        Format::Html => comparison.write_page(&mut output),
    }?;
    output.finish()
}
