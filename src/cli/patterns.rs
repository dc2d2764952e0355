//! `trawl patterns`: what a pattern file holds, or what is built in.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::json;
use trawl_engine::catalogue::{Catalogue, Extra};
use trawl_engine::grid::Outline;
use trawl_engine::patterns::{self, Defined, Definition, Family, IMPOSSIBLE_PATTERNS, Kind, Review, Written};
use trawl_render::{svg, text};

use super::Usage;
use super::drawing::{Drawing, Medium, Part};
use super::format::OutputArgs;
use super::output::Output;

/// Describe the built-in patterns, or list and draw the patterns of a file
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Args {
    /// Pattern files, or tables that were scanned with some [default: describe the built-in patterns]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// List the 630 impossible patterns that eleven found, under the forum's names, before any file's patterns
    #[arg(long)]
    impossible: bool,

    #[command(flatten)]
    output: OutputArgs<Format>,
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
  cells = "r1c1234"      # or 81 characters, or a drawn grid, of X and .

A puzzle has the first pattern if filling those houses and cells rules out a candidate.
In a diagram, X marks the pattern's cells, and o marks the other cells of its houses.

Examples:
  trawl patterns mine.toml
  trawl patterns mine.toml -o mine.svg
  trawl patterns --impossible -o eleven.toml"#;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people, with a diagram of each
    Text,
    /// One object to a line
    Json,
    /// A pattern file
    Toml,
    /// One picture, with a board for each
    Svg,
    /// The same as PNG
    Png,
}

pub(super) fn run(args: Args) -> Result<()> {
    let format = args.output.format()?.unwrap_or(Format::Text);
    super::arguments::refuse_among(&args.files, args.output.output.as_deref())?;
    let mut definitions = if args.impossible { the_630()? } else { Vec::new() };
    definitions.extend(super::arguments::definitions(&args.files)?);
    let reviews = || patterns::review(&definitions).context("cannot tell which patterns are minimal");
    let mut output = Output::create(args.output.output.as_deref())?;
    let shown = match format {
        _ if definitions.is_empty() => built_in(format)?,
        Format::Toml => patterns::write_file(definitions.iter().map(|definition| &definition.written)),
        Format::Json => reviews()?
            .iter()
            .map(|review| Ok(serde_json::to_string(review)? + "\n"))
            .collect::<Result<_>>()?,
        Format::Text => listing(&reviews()?),
        Format::Svg | Format::Png => {
            let mut drawing =
                Drawing::new(if format == Format::Svg { Medium::Svg } else { Medium::Png }, &output)?;
            drawing.add(Part::Boards(svg::patterns(&reviews()?)))?;
            drawing.write("", &mut output)?;
            return output.finish();
        }
    };
    output.write_all(shown.as_bytes())?;
    output.finish()
}

fn the_630() -> Result<Vec<Definition>> {
    let written = IMPOSSIBLE_PATTERNS.iter().map(|listed| Written {
        author: Some("eleven".into()),
        ..Written::new(&listed.name, Kind::Impossible, 3, Outline::of_cells(listed.cells))
    });
    let defined = Defined::of_written(&written.collect::<Vec<_>>()).map_err(anyhow::Error::msg)?;
    Ok(defined.names().iter().flat_map(|named| named.definitions.clone()).collect())
}

fn listing(reviews: &[Review<'_>]) -> String {
    let morphs = reviews.iter().filter(|review| review.morph_of.is_some()).count();
    let all: Vec<String> = reviews.iter().map(text::review).collect();
    format!("{}\nPatterns: {}. Morphs of an earlier one: {morphs}.\n", all.join("\n"), reviews.len())
}

fn built_in(format: Format) -> Result<String> {
    let catalogue = Catalogue::new(
        Family::DEFAULT,
        &[Extra::Floors5, Extra::Impossible, Extra::MoreExocets],
        Defined::default(),
    );
    let line =
        |(_, column, entry): (_, &trawl_engine::catalogue::Heading, &trawl_engine::catalogue::Entry)| {
            format!("{}\n", json!({"column": column.name, "about": column.about, "group": entry.name}))
        };
    match format {
        Format::Text => Ok(text::built_in(&catalogue)),
        Format::Json => Ok(catalogue.columns().into_iter().map(line).collect()),
        Format::Toml | Format::Svg | Format::Png => {
            bail!(Usage("name a pattern file, or --impossible for eleven's 630".into()))
        }
    }
}
