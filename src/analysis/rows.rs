//! A frame's rows, written in any format as they come.

use std::io::Write;

use anyhow::Result;
use polars::prelude::*;

use super::engine;
use super::sheet::{Cell, Format, RowWriter};

/// The rows of a row group in the Parquet that we write.
const GROUP_ROWS: usize = 1 << 17;

type Cells<'a> = Box<dyn Iterator<Item = Cell<'a>> + 'a>;

/// Writes the rows, and returns how many there were.
pub(super) fn write(frame: LazyFrame, format: Format, output: &mut dyn Write) -> Result<u64> {
    let header = engine::schema(&frame)?.iter_names().map(ToString::to_string).collect();
    let (mut writer, mut rows) = (RowWriter::new(format, header, output), 0);
    engine::batches(frame, |batch| {
        let columns: Vec<_> = batch.columns().iter().map(widen).collect::<Result<_>>()?;
        let mut columns: Vec<_> = columns.iter().map(cells).collect();
        let mut row = Vec::new();
        rows += batch.height() as u64;
        (0..batch.height()).try_for_each(|_| {
            row.clear();
            row.extend(columns.iter_mut().filter_map(Iterator::next));
            writer.row(&row)
        })
    })?;
    writer.finish()?;
    Ok(rows)
}

/// In one piece, and of a type that [`cells`] reads fast if there is one that loses nothing.
fn widen(column: &Column) -> Result<Series> {
    let series = column.as_materialized_series().rechunk();
    Ok(match series.dtype() {
        kind if kind.is_integer() => series.strict_cast(&DataType::Int64).unwrap_or(series),
        kind if kind.is_float() || kind.is_decimal() => series.cast(&DataType::Float64)?,
        _ => series,
    })
}

fn cells(series: &Series) -> Cells<'_> {
    fn each<'a, T>(
        values: impl Iterator<Item = Option<T>> + 'a,
        cell: impl Fn(T) -> Cell<'a> + 'a,
    ) -> Cells<'a> {
        Box::new(values.map(move |value| value.map_or(Cell::Null, &cell)))
    }
    if let Some(flags) = series.try_bool() {
        each(flags.downcast_as_array().iter(), Cell::Flag)
    } else if let Some(numbers) = series.try_i64() {
        each(numbers.downcast_as_array().iter(), |&number| Cell::Whole(number))
    } else if let Some(numbers) = series.try_f64() {
        each(numbers.downcast_as_array().iter(), |&number| Cell::Real(number))
    } else if let Some(texts) = series.try_str() {
        each(texts.downcast_as_array().iter(), |text| Cell::Text(text.into()))
    } else {
        Box::new(series.iter().map(|value| match value {
            AnyValue::Null => Cell::Null,
            AnyValue::List(items) => {
                let items = widen(&items.clone().into_column()).unwrap_or(items);
                Cell::List(cells(&items).map(Cell::into_owned).collect())
            }
            other => Cell::text(&other.str_value()),
        }))
    }
}

/// Writes the rows as Parquet, and returns how many there were.
pub(super) fn write_parquet(frame: LazyFrame, output: &mut dyn Write) -> Result<u64> {
    let schema = engine::schema(&frame)?;
    let mut writer = ParquetWriter::new(output).batched(&schema)?;
    let (mut group, mut rows) = (DataFrame::empty_with_schema(&schema), 0);
    let mut flush = |group: &mut DataFrame| {
        writer.write_batch(group.rechunk_mut())?;
        *group = group.clear();
        anyhow::Ok(())
    };
    engine::batches(frame, |batch| {
        rows += batch.height() as u64;
        group.vstack_mut_owned(batch)?;
        if group.height() >= GROUP_ROWS { flush(&mut group) } else { Ok(()) }
    })?;
    flush(&mut group)?;
    writer.finish()?;
    Ok(rows)
}
