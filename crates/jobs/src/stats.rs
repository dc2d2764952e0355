//! How often each pattern occurs, alone and together with others.

use anyhow::{Result, ensure};
use trawl_analysis::By;
use trawl_analysis::sheet::Answer;
use trawl_analysis::stats::{Options, Stats};
use trawl_store::output::{Destination, Format, Output};
use trawl_work::{Observer, message, usage};

use crate::About;
use crate::checks::needs;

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
    answer(request, observer).map(drop)
}

/// As [`run`], and gives what it has written.
pub fn answer(request: &Request, observer: &Observer) -> Result<Stats> {
    ensure!(
        request.bands.iter().all(|band| (0.001..=1e15).contains(band)),
        usage(message!([band], " is at least 0.001 wide"))
    );
    ensure!(
        request.options.confidence.is_none_or(|percent| (50.0..=99.999).contains(&percent)),
        usage(message!([confidence], " is a percentage from 50 to 99.999"))
    );
    needs(("band", !request.bands.is_empty()), ("by", request.by.is_some()))?;
    let tables = request.about.open(observer)?;
    let by =
        request.by.as_ref().map_or(Ok(Vec::new()), |columns| By::parse(columns, &request.bands, &tables))?;
    let output = Output::new(
        &request.output,
        &[Format::Text, Format::Csv, Format::Json, Format::Markdown],
        &tables.paths(),
    )?;
    let stats = Stats::new(&tables, &by, &request.options)?;
    output.fill(|draft| stats.write(output.format, draft)).map(|()| stats)
}
