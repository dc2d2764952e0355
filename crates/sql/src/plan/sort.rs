//! `ORDER BY`, and the steps that pick rows by their place.

use std::ops::Range;

use anyhow::Result;
use polars::prelude::*;

use super::{Plan, Take, and, columns};
use crate::expr::{Expr, Ids};
use crate::frame::{self, Direction};
use crate::value;

#[derive(Clone, PartialEq)]
pub(crate) struct SortKey {
    pub value: Expr,
    pub direction: Direction,
}

/// The rows' places, in the order of the keys.
pub(super) fn order(keys: &[SortKey], rows: &DataFrame) -> Result<Vec<IdxSize>> {
    let (values, directions): (Vec<_>, Vec<_>) =
        keys.iter().map(|key| (key.value.clone(), key.direction)).unzip();
    let columns = columns(&values, rows)?.into_iter().map(ranked_if_lists).collect::<Result<Vec<_>>>()?;
    frame::order(&columns, &directions, rows.height())
}

/// polars would place a null inside a list by `NULLS FIRST`, where DuckDB has it as the largest item.
fn ranked_if_lists(column: Series) -> Result<Series> {
    if !column.dtype().is_list() {
        return Ok(column);
    }
    let lists: Vec<_> = value::values(&column)?.collect();
    let mut sorted: Vec<_> = lists.iter().collect();
    sorted.sort_by(|one, other| one.order(other));
    let rank = |list| sorted.partition_point(|other| other.order(list).is_lt()) as i64;
    Ok(lists.iter().map(|list| (!list.is_null()).then(|| rank(list))).collect())
}

pub(super) fn sorted(
    input: &Plan,
    keys: &[SortKey],
    first: Option<usize>,
    wanted: &Ids,
    outer: &DataFrame,
) -> Result<DataFrame> {
    let first = first.unwrap_or(usize::MAX);
    let best = |rows: &DataFrame| {
        let mut order = order(keys, rows)?;
        order.truncate(first);
        frame::take(rows, &frame::indices(order))
    };
    let mut batches = Vec::new();
    input.run(&and(wanted, keys.iter().map(|key| &key.value)), outer, &mut |batch| {
        // A row that is not among the first of its batch is not among the first of all.
        batches.push(if batch.height() / 2 > first { best(&batch)? } else { batch });
        Ok(true)
    })?;
    best(&frame::stack(batches)?)
}

pub(super) fn limit(
    input: &Plan,
    each: &[Expr],
    places: &Range<usize>,
    wanted: &Ids,
    outer: &DataFrame,
    take: Take<'_>,
) -> Result<bool> {
    if !each.is_empty() {
        let rows = input.collect(&and(wanted, each), outer)?;
        let groups = frame::groups(&columns(each, &rows)?, rows.height())?;
        let mut kept: Vec<_> = groups
            .iter()
            .flat_map(|group| frame::members(group).take(places.end).skip(places.start))
            .collect();
        kept.sort_unstable();
        return take(frame::take(&frame::keep(&rows, |id| wanted.contains(id))?, &frame::indices(kept))?);
    }
    let (mut seen, mut goes_on) = (0, true);
    input.run(wanted, outer, &mut |batch| {
        let [start, end] =
            [places.start, places.end].map(|place| place.saturating_sub(seen).min(batch.height()));
        seen += batch.height();
        let columns = batch.columns().iter().map(|column| column.slice(start as i64, end - start));
        goes_on = take(DataFrame::new(end - start, columns.collect())?)?;
        Ok(goes_on && seen < places.end)
    })?;
    Ok(goes_on)
}
