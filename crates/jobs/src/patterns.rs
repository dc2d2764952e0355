//! What pattern files hold, or what is built in.

use anyhow::{Context, Result, ensure};
use serde_json::json;
use trawl_engine::catalogue::{Catalogue, Entry, Extra, Heading};
use trawl_engine::grid::Outline;
use trawl_engine::patterns::{self, Defined, Definition, Family, IMPOSSIBLE_PATTERNS, Kind, Review, Written};
use trawl_render::{svg, text};
use trawl_store::input::{Input, paths};
use trawl_store::output::{Destination, Format, Output, ending};
use trawl_store::table::{self, Table};
use trawl_work::{Observer, message, usage};

use crate::drawing::{Drawing, Drawn};

const MOST_MEBIBYTES: u64 = 16;

pub struct Request {
    /// Pattern files, or tables that were scanned with some.
    pub inputs: Vec<Input>,
    /// Whether eleven's 630 come first.
    pub impossible: bool,
    pub output: Destination,
}

pub fn run(request: &Request, observer: &Observer) -> Result<()> {
    let formats = [Format::Text, Format::Json, Format::Toml, Format::Svg, Format::Png];
    let output = Output::new(&request.output, &formats, &paths(&request.inputs))?;
    let mut all = if request.impossible { the_630()? } else { Vec::new() };
    all.extend(definitions(&request.inputs, observer)?);
    if all.is_empty() {
        return output.write(built_in(output.format)?);
    }
    let reviews = || patterns::review(&all).context("cannot tell which patterns are minimal");
    if let Some(mut drawing) = Drawing::of(&output)? {
        drawing.add(Drawn::Boards(svg::patterns(&reviews()?)))?;
        return output.fill(|draft| drawing.write("", draft));
    }
    output.write(match output.format {
        Format::Toml => patterns::write_file(all.iter().map(|definition| &definition.written)),
        Format::Json => reviews()?
            .iter()
            .map(|review| Ok(serde_json::to_string(review)? + "\n"))
            .collect::<Result<_>>()?,
        _ => listing(&reviews()?),
    })
}

/// The patterns that the tables among the inputs were scanned with, and then those of the pattern files.
pub(crate) fn definitions(inputs: &[Input], observer: &Observer) -> Result<Vec<Definition>> {
    let (mut of_tables, mut of_files) = (Vec::new(), Vec::new());
    for input in inputs {
        let name = input.name();
        let Some(path) = input.path().filter(|path| ending(path).as_deref() == Some("parquet")) else {
            let (text, undecoded) = input.text(MOST_MEBIBYTES)?;
            undecoded.into_iter().for_each(|note| observer.note(note.into()));
            of_files.extend(patterns::parse_file(&name, &text, of_files.len())?);
            continue;
        };
        let defined = Table::open(path, table::Kind::Puzzles)?.metadata.defined().context(name.clone())?;
        ensure!(!defined.names().is_empty(), "{name}: the table carries no patterns of a file");
        of_tables.extend(defined.names().iter().flat_map(|named| named.definitions.clone()));
    }
    Ok([of_tables, of_files].concat())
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
    let with: Vec<Extra> = Extra::all().filter(|extra| extra.family().is_some()).collect();
    let catalogue = Catalogue::new(Family::DEFAULT, &with, Defined::default());
    let line = |(_, column, entry): (_, &Heading, &Entry)| {
        format!("{}\n", json!({"column": column.name, "about": column.about, "group": entry.name}))
    };
    match format {
        Format::Text => Ok(text::built_in(&catalogue)),
        Format::Json => Ok(catalogue.columns().into_iter().map(line).collect()),
        _ => Err(usage(message!("name a pattern file, or ", [impossible], " for eleven's 630"))),
    }
}
