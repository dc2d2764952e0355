//! `trawl patterns`: what a pattern file holds, or what is built in.

use std::path::PathBuf;

use anyhow::Result;
use trawl_jobs::patterns::{self, Request};
use trawl_store::output::Format;
use trawl_work::Observer;

use super::arguments::inputs;
use super::format::{Formats, OutputArgs, formats};

/// Describe the built-in patterns, or list and draw the patterns of a file
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(mut_arg("format", formats(FORMATS)))]
pub(super) struct Args {
    /// Pattern files, or tables that were scanned with some [default: describe the built-in patterns]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// List the 630 impossible patterns that eleven found, under the forum's names, before any file's patterns
    #[arg(long)]
    impossible: bool,

    #[command(flatten)]
    output: OutputArgs,
}

const AFTER_HELP: &str = r#"A pattern file, for the option --patterns of scan, show, search, solve and rate, looks like this:
  [[pattern]]
  name = "my_exocet"     # the column has_my_exocet
  digits = 4             # how many digits; every set of that size is tried
  houses = "R147"        # rows, columns and boxes that each need every one of the digits
  cells = "r23c1"        # cells that hold only those digits

  [[pattern]]
  name = "crowd"         # the columns has_crowd and guardians_crowd
  kind = "impossible"    # cells that this many digits cannot fill
  digits = 3
  max_guardians = 2      # the most other candidates that those cells may have; optional
  max_missing = 1        # how many of the cells may lack one of the digits; optional
  cells = "r1c1234"      # or 81 characters, or a drawn grid, of X and .

A puzzle has the first pattern if filling those houses and cells rules out a candidate.
In a diagram, X marks the pattern's cells, and o marks the other cells of its houses.

Examples:
  trawl patterns mine.toml
  trawl patterns mine.toml -o mine.svg
  trawl patterns --impossible -o eleven.toml"#;

const FORMATS: Formats = &[
    ("text", Format::Text, "For people, with a diagram of each"),
    ("json", Format::Json, "One object to a line"),
    ("toml", Format::Toml, "A pattern file"),
    ("svg", Format::Svg, "One picture, with a board for each"),
    ("png", Format::Png, "The same as PNG"),
];

pub(super) fn run(args: Args, observer: &Observer) -> Result<()> {
    patterns::run(
        &Request { inputs: inputs(args.files), impossible: args.impossible, output: args.output.get() },
        observer,
    )
}
