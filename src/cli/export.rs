//! `trawl export`

use std::path::PathBuf;

use anyhow::Result;
use trawl_analysis::export::{Export, Form, Selection, SortKey};

use super::Usage;
use super::format::chosen;
use super::tables::{self, TableArgs};

/// Pull puzzles out as lines, CSV, JSON, a forum post or a page of pictures
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    tables: TableArgs,

    /// Draw this many rows at random, before any --sort and --limit
    #[arg(long, value_name = "N")]
    sample: Option<u32>,

    /// The same seed draws the same sample
    #[arg(long, value_name = "S", default_value_t = 0, requires = "sample")]
    seed: u64,

    /// Sort by these columns; -COLUMN or "COLUMN desc" sorts downwards
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', allow_hyphen_values = true)]
    sort: Vec<SortKey>,

    /// Stop after this many rows
    #[arg(long, value_name = "N")]
    limit: Option<u32>,

    /// The form of the result [default: lines, unless -o ends in .csv, .json or .html]
    #[arg(long, value_enum)]
    format: Option<Form>,

    /// The columns of CSV or JSON [default: all]
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    columns: Vec<String>,

    /// In a post or gallery, show the findings of these patterns, as `show` does [default: the best finding for each flag in --where, or else for each family]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pattern: Vec<String>,

    /// With --pattern, give every finding, even the several forms of one double exocet
    #[arg(long, requires = "pattern", conflicts_with = "clearest")]
    all: bool,

    /// Pick the smallest, plainest examples of --pattern, each with one finding [default --limit: 10]
    #[arg(long, requires = "pattern", conflicts_with = "sort")]
    clearest: bool,

    /// Write to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const FORMS: &[(&str, Form)] = &[
    ("txt", Form::Lines),
    ("csv", Form::Csv),
    ("json", Form::Json),
    ("html", Form::Gallery),
    ("htm", Form::Gallery),
];

const EXAMPLES: &str = "\
Examples:
  trawl export hardest.parquet --where \"double_exocet AND NOT rank0\" > doubles.txt
  trawl export hardest.parquet --where sk_loop --sort -er,clues --limit 3 --format post
  trawl export hardest.parquet --where msls --sample 12 --seed 1 -o gallery.html
  trawl export hardest.parquet --pattern junior-exocet --clearest -o examples.html";

pub(super) fn run(args: Args) -> Result<()> {
    let tables = args.tables.open()?;
    let mut output = tables::output(&tables, args.output.as_deref())?;
    let form = chosen(args.format, args.output.as_deref(), FORMS)?.unwrap_or(Form::Lines);
    if !args.columns.is_empty() && !matches!(form, Form::Csv | Form::Json) {
        return Err(Usage("--columns goes with --format csv or json".into()).into());
    } else if !args.pattern.is_empty() && !args.clearest && !matches!(form, Form::Post | Form::Gallery) {
        return Err(Usage(
            "--pattern goes with --format post or gallery, or with --clearest; --where picks the puzzles"
                .into(),
        )
        .into());
    } else if let Some((_, twice)) =
        args.columns.iter().enumerate().find(|(index, name)| args.columns[..*index].contains(name))
    {
        return Err(Usage(format!("--columns: `{twice}` is named twice")).into());
    }
    let sample = args.sample.map(|size| (size, args.seed));
    let selection = Selection { sample, sort: args.sort, limit: args.limit };
    let Args { columns, pattern: patterns, all, clearest, .. } = args;
    Export { selection, form, columns, patterns, all, clearest }.write(&tables, &mut output)?;
    output.finish()
}
