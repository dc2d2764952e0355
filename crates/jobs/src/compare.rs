//! How well two or more sets of ratings agree.

use anyhow::Result;
use trawl_analysis::On;
use trawl_analysis::compare::{Comparison, Field, Options, Sources};
use trawl_analysis::sheet::Answer;
use trawl_store::output::{Destination, Format, Output};
use trawl_work::Observer;

use crate::About;

pub struct Request {
    /// Its `tables` are a table and the sources of ratings, as [`Sources::open`] takes them.
    pub about: About,
    pub field: Field,
    pub on: On,
    pub options: Options,
    pub output: Destination,
}

pub fn run(request: &Request, observer: &Observer) -> Result<()> {
    answer(request, observer).map(drop)
}

/// As [`run`], and gives what it has written.
pub fn answer(request: &Request, observer: &Observer) -> Result<Comparison> {
    let About { tables, attach, encoding, .. } = &request.about;
    let mut sources = Sources::open(tables, attach, *encoding, request.field, request.on, observer)?;
    request.about.restrict(&mut sources.tables)?;
    let formats = [Format::Text, Format::Csv, Format::Json, Format::Markdown, Format::Html];
    let output = Output::new(&request.output, &formats, &sources.tables.paths())?;
    let is_page = output.format == Format::Html;
    let comparison = Comparison::new(
        &sources,
        &Options { cross: request.options.cross || is_page, ..request.options.clone() },
    )?;
    output.fill(|draft| {
        if is_page { comparison.write_page(draft) } else { comparison.write(output.format, draft) }
    })?;
    Ok(comparison)
}
