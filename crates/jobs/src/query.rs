//! A question in SQL.

use std::path::PathBuf;

use anyhow::Result;
use trawl_analysis::Query;
use trawl_store::output::{Destination, Format, Output};
use trawl_work::Observer;

use crate::{About, Sql, sql};

pub struct Request {
    /// The query calls these `puzzles`,
    pub about: About,
    /// and these `findings`.
    pub findings: Vec<PathBuf>,
    pub sql: Sql,
    pub output: Destination,
}

/// Gives the number of rows.
pub fn run(request: &Request, observer: &Observer) -> Result<u64> {
    let puzzles = request.about.open(observer)?;
    let findings = puzzles.open_findings(&request.findings)?;
    let query = Query::new(&request.sql.text, &puzzles, (!request.findings.is_empty()).then_some(&findings))?;
    let formats = [Format::Text, Format::Csv, Format::Json, Format::Markdown, Format::Parquet];
    let reads = [puzzles.paths(), findings.paths(), query.paths.clone(), sql::files([&request.sql])].concat();
    let output = Output::new(&request.output, &formats, &reads)?;
    output.fill(|draft| query.write(output.format, draft))
}
