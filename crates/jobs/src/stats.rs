//! How often each pattern occurs, alone and together with others.

use anyhow::Result;
use trawl_analysis::By;
use trawl_analysis::sheet::Answer;
use trawl_analysis::stats::{Options, Stats};
use trawl_store::output::{Destination, Format, Output};
use trawl_work::Observer;

use crate::About;

pub struct Request {
    pub about: About,
    /// One column or two, for each of whose values there are counts.
    pub by: Option<String>,
    /// How wide their bands are.
    pub bands: Vec<f64>,
    pub options: Options,
    pub output: Destination,
}

pub fn run(request: &Request, observer: &Observer) -> Result<()> {
    let tables = request.about.open(observer)?;
    let by =
        request.by.as_ref().map_or(Ok(Vec::new()), |columns| By::parse(columns, &request.bands, &tables))?;
    let output = Output::new(
        &request.output,
        &[Format::Text, Format::Csv, Format::Json, Format::Markdown],
        &tables.paths(),
    )?;
    output.fill(|draft| Stats::new(&tables, &by, &request.options)?.write(output.format, draft))
}
