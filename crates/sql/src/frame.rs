//! What we do with polars' data frames. A frame may have rows and no column, as for `count(*)`.

use anyhow::{Result, anyhow};
use polars::prelude::*;
use trawl_work::parallel;

/// Runs a step of polars, which panics on what it was built without.
pub fn guard<T>(step: impl FnOnce() -> Result<T>) -> Result<T> {
    parallel::catch(step).map_err(|panic| anyhow!("polars cannot do what was asked: {panic}"))?
}

pub fn indices(rows: Vec<IdxSize>) -> IdxCa {
    IdxCa::from_vec(PlSmallStr::EMPTY, rows)
}

/// The columns whose names pass.
pub fn keep(frame: &DataFrame, is_kept: impl Fn(&PlSmallStr) -> bool) -> Result<DataFrame> {
    let columns = frame.columns().iter().filter(|column| is_kept(column.name()));
    Ok(DataFrame::new(frame.height(), columns.cloned().collect())?)
}

/// These columns, in this order.
pub fn select(frame: &DataFrame, names: &[PlSmallStr]) -> Result<DataFrame> {
    let columns = names.iter().map(|name| frame.column(name).cloned());
    Ok(DataFrame::new(frame.height(), columns.collect::<PolarsResult<_>>()?)?)
}

/// A run of the rows, which shares their memory.
pub(crate) fn slice(frame: &DataFrame, rows: std::ops::Range<usize>) -> Result<DataFrame> {
    let columns = frame.columns().iter().map(|column| column.slice(rows.start as i64, rows.len()));
    Ok(DataFrame::new(rows.len(), columns.collect())?)
}

/// With more columns.
pub fn widen(frame: DataFrame, more: impl IntoIterator<Item = Column>) -> Result<DataFrame> {
    Ok(DataFrame::new(frame.height(), frame.into_columns().into_iter().chain(more).collect())?)
}

/// The rows for which the mask is true, which null is not.
pub fn filter(frame: &DataFrame, mask: &BooleanChunked) -> Result<DataFrame> {
    let columns = frame.columns().iter().map(|column| column.filter(mask));
    Ok(DataFrame::new(mask.num_trues(), columns.collect::<PolarsResult<_>>()?)?)
}

/// The rows at these places. Null gives a row of nulls.
pub fn take(frame: &DataFrame, rows: &IdxCa) -> Result<DataFrame> {
    let column = |column: &Column| match rows.null_count() == rows.len() {
        true => Ok(Column::full_null(column.name().clone(), rows.len(), column.dtype())),
        false => column.take(rows),
    };
    Ok(DataFrame::new(rows.len(), frame.columns().iter().map(column).collect::<PolarsResult<_>>()?)?)
}

/// Frames with the same columns, one below the other and in one piece.
pub fn stack(frames: Vec<DataFrame>) -> Result<DataFrame> {
    let height = frames.iter().map(DataFrame::height).sum();
    let mut frames = frames.into_iter().map(DataFrame::into_columns);
    let mut columns = frames.next().unwrap_or_default();
    for more in frames {
        for (column, more) in columns.iter_mut().zip(more) {
            column.append_owned(more)?;
        }
    }
    Ok(DataFrame::new(height, columns.into_iter().map(|column| column.rechunk()).collect())?)
}

/// Columns that need no names, as a frame.
pub(crate) fn unnamed(columns: &[Series]) -> Result<DataFrame> {
    let named = |(index, series): (usize, &Series)| series.clone().with_name(index.to_string().into()).into();
    Ok(DataFrame::new_infer_height(columns.iter().enumerate().map(named).collect())?)
}

/// The rows of a group, in order.
pub fn members(group: GroupsIndicator<'_>) -> impl Iterator<Item = IdxSize> {
    let (listed, run) = match group {
        GroupsIndicator::Idx((_, rows)) => (&rows[..], 0..0),
        GroupsIndicator::Slice([first, length]) => (&[][..], first..first + length),
    };
    listed.iter().copied().chain(run)
}

/// How one key sorts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Direction {
    pub descending: bool,
    pub nulls_first: bool,
}

/// The rows in the order of the keys. Ties keep their order.
pub fn order(keys: &[Series], directions: &[Direction], height: usize) -> Result<Vec<IdxSize>> {
    if keys.is_empty() || height < 2 {
        return Ok((0..height as IdxSize).collect());
    }
    // The row's number is the last key, so that no way of polars' to sort has ties to settle.
    let rows = indices((0..height as IdxSize).collect()).into_series();
    let frame = unnamed(&[keys, &[rows]].concat())?;
    let directions = || directions.iter().copied().chain([Direction::default()]);
    let options = SortMultipleOptions::new()
        .with_order_descending_multi(directions().map(|direction| direction.descending))
        .with_nulls_last_multi(directions().map(|direction| !direction.nulls_first));
    Ok(polars::chunked_array::ops::sort::arg_sort(frame.columns(), options)?.into_no_null_iter().collect())
}
