//! `trawl export`

use std::path::PathBuf;

use anyhow::Result;
use trawl_analysis::export::{Export, Selection, SortKey};
use trawl_jobs::export::{self, Request};
use trawl_store::output::{Destination, Format};
use trawl_work::Observer;

use super::format::{ForceArg, FormatArg, Formats, formats};
use super::tables::TableArgs;

/// Pull puzzles out as lines, CSV, JSON, a forum post or a page of pictures
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("format", |arg| formats(FORMATS)(arg).help(FORMAT)))]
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

    #[command(flatten)]
    format: FormatArg,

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

    #[command(flatten)]
    force: ForceArg,
}

const FORMAT: &str = "The form of the result [default: lines, unless -o ends in .csv, .json or .html]";

const FORMATS: Formats = &[
    ("lines", Format::Text, "The puzzle and what its file said of it, as `scan` reads them"),
    ("puzzles bare", Format::List, "The 81 characters alone"),
    ("csv", Format::Csv, "A table for spreadsheets"),
    ("json", Format::Json, "A list with an object for each row"),
    ("post forum bbcode", Format::Post, "A post for the forum, with each grid and its findings"),
    ("gallery html", Format::Html, "An HTML page with the findings drawn"),
];

const EXAMPLES: &str = "\
Examples:
  trawl export hardest.parquet --where \"double_exocet AND NOT rank0\" > doubles.txt
  trawl export hardest.parquet --where sk_loop --sort -er,clues --limit 3 --format post
  trawl export hardest.parquet --where msls --sample 12 --seed 1 -o gallery.html
  trawl export hardest.parquet --pattern junior-exocet --clearest -o examples.html";

pub(super) fn run(args: Args, observer: &Observer) -> Result<()> {
    let Args { sort, limit, columns, pattern: patterns, all, clearest, .. } = args;
    let selection = Selection { sample: args.sample.map(|size| (size, args.seed)), sort, limit };
    let export = Export { selection, columns, patterns, all, clearest };
    let output = Destination { format: args.format.format, ..args.force.to(args.output) };
    export::run(&Request { about: args.tables.get(), export, output }, observer)
}
