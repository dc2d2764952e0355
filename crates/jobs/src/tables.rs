//! The jobs that ask questions of tables: `stats`, `query`, `export`, `report` and `compare`.
//!
//! They search for next to nothing, and so take no control.

use std::path::PathBuf;

use anyhow::Result;
use trawl_analysis::compare::{self, Comparison, Field, Sources};
use trawl_analysis::export::Export;
use trawl_analysis::sheet::Answer;
use trawl_analysis::{By, On, Query, Tables, report, stats};
use trawl_store::input::Attachment;
use trawl_store::output::Format::{Csv, Html, Json, Markdown, Parquet, Text};
use trawl_store::output::{Destination, Format, Output};
use trawl_store::table::Kind;
use trawl_work::Observer;

/// What their requests share: the rows that are asked about, and where the answer goes.
pub struct Request {
    pub tables: Vec<PathBuf>,
    pub attach: Vec<Attachment>,
    /// In SQL.
    pub condition: Option<String>,
    pub output: Destination,
}

impl Request {
    fn open(&self, observer: &Observer) -> Result<Tables> {
        let mut tables = Tables::open(&self.tables, Kind::Puzzles, observer)?;
        self.attach.iter().try_for_each(|attachment| tables.attach(attachment))?;
        self.condition.iter().try_for_each(|text| tables.restrict(text))?;
        Ok(tables)
    }

    fn answer<T>(
        &self,
        formats: &[Format],
        reads: &[PathBuf],
        write: impl FnOnce(Format, &mut dyn std::io::Write) -> Result<T>,
    ) -> Result<T> {
        let output = Output::new(&self.output, formats, reads)?;
        let mut draft = output.begin()?;
        let outcome = write(output.format, &mut draft)?;
        draft.finish().map(|()| outcome)
    }
}

/// The options' groups are those of `by`, which has one or two columns, in bands of these widths.
pub fn stats(
    request: &Request,
    (by, bands): (Option<&str>, &[f64]),
    mut options: stats::Options,
    observer: &Observer,
) -> Result<()> {
    let tables = request.open(observer)?;
    options.by = by.map_or(Ok(Vec::new()), |columns| By::parse(columns, bands, &tables))?;
    request.answer(&[Text, Csv, Json, Markdown], &tables.paths(), |format, draft| {
        stats::Stats::new(&tables, &options)?.write(format, draft)
    })
}

/// Gives the number of rows. The query calls the tables of `findings` by that name.
pub fn query(request: &Request, sql: &str, findings: &[PathBuf], observer: &Observer) -> Result<u64> {
    let (puzzles, found) = (request.open(observer)?, Tables::open(findings, Kind::Findings, observer)?);
    let query = Query::new(sql, &puzzles, (!findings.is_empty()).then_some(&found))?;
    let reads = [puzzles.paths(), found.paths()].concat();
    request.answer(&[Text, Csv, Json, Markdown, Parquet], &reads, |format, draft| query.write(format, draft))
}

pub fn export(request: &Request, export: &Export, observer: &Observer) -> Result<()> {
    let tables = request.open(observer)?;
    request.answer(&[Text, Csv, Json, Html], &tables.paths(), |format, draft| {
        export.write(&tables, format, draft)
    })
}

pub fn report(request: &Request, options: &report::Options, observer: &Observer) -> Result<()> {
    let tables = request.open(observer)?;
    request.answer(&[Html], &tables.paths(), |_, draft| report::write(&tables, options, draft))
}

/// The request's `tables` are a table and the sources of ratings, as [`Sources::open`] takes them.
pub fn compare(
    request: &Request,
    (field, on): (Field, On),
    options: compare::Options,
    observer: &Observer,
) -> Result<()> {
    let mut sources = Sources::open(&request.tables, &request.attach, field, on, observer)?;
    request.condition.iter().try_for_each(|text| sources.tables.restrict(text))?;
    request.answer(&[Text, Csv, Json, Markdown, Html], &sources.tables.paths(), |format, draft| {
        let options = compare::Options { cross: options.cross || format == Html, ..options };
        let comparison = Comparison::new(&sources, &options)?;
        if format == Html { comparison.write_page(draft) } else { comparison.write(format, draft) }
    })
}
