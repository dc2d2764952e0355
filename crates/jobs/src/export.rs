//! Pulling puzzles out of a table.

use anyhow::Result;
use trawl_analysis::export::Export;
use trawl_store::output::{Destination, Format, Output};
use trawl_work::Observer;

use crate::About;

pub struct Request {
    pub about: About,
    pub export: Export,
    pub output: Destination,
}

pub fn run(request: &Request, observer: &Observer) -> Result<()> {
    let tables = request.about.open(observer)?;
    let output = Output::new(
        &request.output,
        &[Format::Text, Format::Csv, Format::Json, Format::Html],
        &tables.paths(),
    )?;
    output.fill(|draft| request.export.write(&tables, output.format, draft))
}
