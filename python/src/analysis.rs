//! The requests of the jobs that ask questions of tables.

use std::path::PathBuf;

use pyo3::prelude::*;
use trawl_analysis::On;
use trawl_analysis::compare::Field;
use trawl_analysis::sheet::Answer;
use trawl_jobs::{self as jobs, About};
use trawl_store::output::Format;

use crate::keywords::{Keywords, variant};
use crate::run::{Call, Ended};

fn about(keywords: &Keywords<'_>) -> PyResult<About> {
    Ok(About {
        tables: keywords.get::<Vec<PathBuf>>("tables")?.unwrap_or_default(),
        attach: keywords.attachments()?,
        encoding: keywords.encoding()?,
        condition: keywords.read("where", str::parse)?,
    })
}

/// Its outcome is the table that the command writes as CSV, as JSON with a `header` and `rows`.
#[pyfunction]
pub fn stats(keywords: Keywords<'_>) -> PyResult<Ended<String>> {
    let request = jobs::stats::Request {
        about: about(&keywords)?,
        by: keywords.get("by")?,
        bands: keywords.get("band")?.unwrap_or_default(),
        options: trawl_analysis::stats::Options {
            flags: keywords.names("flags", str::parse)?,
            distinct: keywords.get("distinct")?,
            pool: keywords.flag("pool")?,
            matrix: keywords.flag("matrix")?,
            confidence: keywords.get("confidence")?,
        },
        output: keywords.optional_output()?,
    };
    Call::default().run(&keywords, move |_, observer| {
        Ok(serde_json::to_string(&jobs::stats::answer(&request, observer)?.long())?)
    })
}

/// Its outcome is what the command prints, as JSON and as text.
#[pyfunction]
pub fn compare(keywords: Keywords<'_>) -> PyResult<Ended<(String, String)>> {
    let request = jobs::compare::Request {
        about: about(&keywords)?,
        field: keywords.read("field", variant)?.unwrap_or(Field::Er),
        on: keywords.read("on", variant)?.unwrap_or(On::Puzzle),
        options: trawl_analysis::compare::Options {
            raters: keywords.get("rater")?.unwrap_or_default(),
            largest: keywords.get("top")?.unwrap_or_default(),
            scales: keywords.read("scales", variant)?,
            cross: keywords.flag("cross")?,
        },
        output: keywords.optional_output()?,
    };
    Call::default().run(&keywords, move |_, observer| {
        let (comparison, mut text) = (jobs::compare::answer(&request, observer)?, Vec::new());
        comparison.write(Format::Text, &mut text)?;
        Ok((serde_json::to_string(&comparison)?, String::from_utf8(text)?))
    })
}

/// Its outcome is the numbers, from 0, of the rows that meet `where`.
#[pyfunction]
pub fn picked(keywords: Keywords<'_>) -> PyResult<Ended<Vec<usize>>> {
    let About { tables, condition, .. } = about(&keywords)?;
    Call::default().run(&keywords, move |_, observer| {
        let condition = condition.map_or("true".into(), |condition| condition.text);
        Ok(trawl_analysis::picked(&tables, &condition, observer)?.set_indices().collect())
    })
}

/// Whether a scan's table may have a column of this name by itself.
#[pyfunction]
pub fn is_own_column(name: &str) -> bool {
    trawl_analysis::is_own_column(name)
}
