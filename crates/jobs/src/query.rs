//! A question in SQL.

use std::path::PathBuf;

use anyhow::Result;
use trawl_analysis::{Query, Tables};
use trawl_store::output::{Destination, Format, Output};
use trawl_store::table::Kind;
use trawl_work::Observer;

use crate::About;

pub struct Request {
    /// The query calls these `puzzles`,
    pub about: About,
    /// and these `findings`.
    pub findings: Vec<PathBuf>,
    pub sql: String,
    pub output: Destination,
}

/// Gives the number of rows.
pub fn run(request: &Request, observer: &Observer) -> Result<u64> {
    let (puzzles, findings) =
        (request.about.open(observer)?, Tables::open(&request.findings, Kind::Findings, observer)?);
    let query = Query::new(&request.sql, &puzzles, (!request.findings.is_empty()).then_some(&findings))?;
    let formats = [Format::Text, Format::Csv, Format::Json, Format::Markdown, Format::Parquet];
    let output = Output::new(&request.output, &formats, &[puzzles.paths(), findings.paths()].concat())?;
    output.fill(|draft| query.write(output.format, draft))
}
