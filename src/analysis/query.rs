//! SQL over the tables `puzzles` and `findings`.

use std::io::Write;

use anyhow::Result;
use polars::prelude::*;
use polars::sql::{SQLContext, extract_table_identifiers};

use super::engine::{self, NoColumn};
use super::sheet::Format;
use super::sql::{mend, mentions};
use super::{Tables, rows};
use crate::usage::Usage;

/// What a result is written as.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    Rows(Format),
    Parquet,
}

pub(crate) struct Query {
    frame: LazyFrame,
    /// The columns of its tables, for a wrong name to be measured against.
    names: Vec<PlSmallStr>,
}

impl Query {
    pub fn new(sql: &str, puzzles: &Tables, findings: Option<&Tables>) -> Result<Self> {
        for found in findings.iter().flat_map(|findings| &findings.members) {
            let same_scan =
                puzzles.members.iter().any(|own| own.table.metadata.inputs == found.table.metadata.inputs);
            anyhow::ensure!(same_scan, "{}: these findings are of other input than the puzzles", found.name);
        }
        let wrong = |error: anyhow::Error| Usage(format!("{error:#}"));
        // Parsed as it was typed, so that an error's place is right.
        engine::guard(|| extract_table_identifiers(sql, false, true)).map_err(wrong)?;
        let mentioned = puzzles.schema.iter_names().filter(|column| mentions(sql, column));
        mentioned.for_each(|column| puzzles.note_if_skipped(column));

        // polars would sum 32-bit numbers in 32 bits, which ten million rows can overflow.
        let has_sum = mentions(sql, "sum") || mentions(sql, "total");
        let column = |(name, kind): (&PlSmallStr, &DataType)| match kind {
            DataType::Int32 if has_sum => col(name.clone()).cast(DataType::Int64),
            _ => col(name.clone()),
        };
        let (mut context, mut names) = (SQLContext::new(), Vec::new());
        for (name, tables) in [("puzzles", Some(puzzles)), ("findings", findings)] {
            let Some(tables) = tables else { continue };
            context
                .register(name, tables.frame()?.select(tables.schema.iter().map(column).collect::<Vec<_>>()));
            names.extend(tables.schema.iter_names().cloned());
        }
        let mended = mend(sql).map_err(wrong)?;
        let frame = engine::guard(|| context.execute(&mended));
        let frame = frame.and_then(|frame| engine::schema(&frame).map(|_| frame));
        let frame = frame.map_err(|error| wrong(advise(error, &names)))?;
        Ok(Self { frame, names })
    }

    /// Writes the result, and returns the number of its rows.
    pub fn write(self, target: Target, output: &mut dyn Write) -> Result<u64> {
        let written = match target {
            Target::Rows(format) => rows::write(self.frame, format, output),
            Target::Parquet => rows::write_parquet(self.frame, output),
        };
        written.map_err(|error| advise(error, &self.names))
    }
}

fn advise(error: anyhow::Error, names: &[PlSmallStr]) -> anyhow::Error {
    match error.downcast_ref::<NoColumn>() {
        Some(wrong) if names.iter().any(|name| *name == wrong.0) => {
            Usage(format!("{wrong} at that point of the query: its table or subquery does not have it"))
                .into()
        }
        Some(wrong) => wrong.among(names),
        None if error.to_string().starts_with("relation '") => {
            anyhow::anyhow!("{error}; the tables are `puzzles` and, with --findings F.parquet, `findings`")
        }
        None => error,
    }
}
