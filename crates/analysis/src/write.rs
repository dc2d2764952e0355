//! A result's rows, written in any format as they come.

use std::io::Write;
use std::time::Instant;

use anyhow::Result;
use arrow_array::RecordBatch;
use polars::prelude::*;
use trawl_sql::value::{Value, values};
use trawl_store::output::Format;
use trawl_store::table::FileWriter;

use super::convert;
use super::sheet::{Cell, RowWriter};

/// Hands at least one batch to its argument, with a column for each heading.
type Batches<'a> = &'a dyn Fn(&mut dyn FnMut(DataFrame) -> Result<()>) -> Result<()>;

/// Writes the rows, and returns how many there were.
pub(super) fn write(
    headings: Vec<String>,
    batches: Batches<'_>,
    format: Format,
    output: &mut dyn Write,
) -> Result<u64> {
    match format {
        Format::Parquet => as_parquet(&headings, batches, output),
        _ => as_text(RowWriter::new(format, headings, output), batches),
    }
}

fn cell(value: Value<'_>) -> Cell<'_> {
    match value {
        Value::Null => Cell::Null,
        Value::Flag(flag) => Cell::Flag(flag),
        Value::Whole(number) => Cell::Whole(number),
        Value::Real(number) => Cell::Real(number),
        Value::Text(text) => Cell::Text(text),
        Value::List(items) => Cell::List(items.into_iter().map(cell).collect()),
    }
}

fn as_text(mut writer: RowWriter<'_>, batches: Batches<'_>) -> Result<u64> {
    let mut rows = 0;
    batches(&mut |batch| {
        let columns = batch.columns().iter().map(|column| values(column.as_materialized_series()));
        let (mut columns, mut row) = (columns.collect::<Result<Vec<_>>>()?, Vec::new());
        rows += batch.height() as u64;
        (0..batch.height()).try_for_each(|_| {
            row.clear();
            row.extend(columns.iter_mut().filter_map(Iterator::next).map(cell));
            writer.row(&row)
        })
    })?;
    writer.finish()?;
    Ok(rows)
}

fn as_parquet(headings: &[String], batches: Batches<'_>, output: &mut dyn Write) -> Result<u64> {
    /// The rows that are encoded at once, so few that their text fits an array.
    const STEP: usize = 1 << 13;
    let (mut output, mut writer, mut rows, start) = (Some(output), None, 0, Instant::now());
    batches(&mut |batch| {
        rows += batch.height() as u64;
        for start in (0..batch.height().max(1)).step_by(STEP) {
            let array = |(heading, column): (&String, &Column)| {
                Ok((
                    heading.clone(),
                    convert::to_array(&column.as_materialized_series().slice(start as i64, STEP))?,
                    true,
                ))
            };
            let arrays = headings.iter().zip(batch.columns()).map(array).collect::<Result<Vec<_>>>()?;
            let step = RecordBatch::try_from_iter_with_nullable(arrays)?;
            if let Some(output) = output.take() {
                writer = Some(FileWriter::new(output, step.schema())?);
            }
            writer.iter_mut().try_for_each(|writer| writer.write(&step))?;
        }
        Ok(())
    })?;
    writer.into_iter().try_for_each(|writer| writer.finish(None, Some(start.elapsed().as_secs() / 60)))?;
    Ok(rows)
}
