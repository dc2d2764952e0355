//! `ORDER BY`, and the steps that pick rows by their place.

use std::ops::Range;

use anyhow::Result;
use polars::prelude::*;

use super::numbering::Numbering;
use super::{Plan, Take, and, columns, then};
use crate::expr::{Expr, Ids};
use crate::frame::{self, Direction};
use crate::limits::sized::{self, Held};
use crate::limits::{Pile, Room};
use crate::value::{self, Value};

/// What polars takes to sort a row, besides a copy of its keys.
const SORTING: usize = 64;

#[derive(Clone, PartialEq)]
pub(crate) struct SortKey {
    pub value: Expr,
    pub direction: Direction,
}

/// The rows' places, in the order of the keys.
pub(super) fn order(keys: &[SortKey], rows: &DataFrame) -> Result<Vec<IdxSize>> {
    let (values, directions): (Vec<_>, Vec<_>) =
        keys.iter().map(|key| (key.value.clone(), key.direction)).unzip();
    let (columns, _room) = sized::kept(values.iter().map(|key| ranked_if_lists(key.column(rows)?)))?;
    // The copy has up to 9 bytes in the place of each value.
    let copy = |key: &Series| sized::weight(key) - key.len() * (Value::BYTES - 9);
    let of_row = if keys.is_empty() { size_of::<IdxSize>() } else { SORTING };
    let _room = Room::new(rows.height() * of_row + columns.iter().map(copy).sum::<usize>())?;
    frame::order(&columns, &directions, rows.height())
}

/// polars would place a null inside a list by `NULLS FIRST`, where DuckDB has it as the largest item.
pub(super) fn ranked_if_lists(column: Series) -> Result<Series> {
    if !column.dtype().is_list() {
        return Ok(column);
    }
    let _room = Room::new(2 * sized::weight(&column))?;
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
        sized::take(rows, &frame::indices(order))
    };
    let mut pile = Pile::default();
    input.run(&and(wanted, keys.iter().map(|key| &key.value)), outer, &mut |batch| {
        let batch = Held::new(batch)?;
        // A row that is not among the first of its batch is not among the first of all.
        pile.push(&*if batch.height() / 2 > first { best(&batch)? } else { batch })?;
        Ok(true)
    })?;
    Ok(best(&*pile.finish()?)?.release())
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
        let step = |rows: &DataFrame| {
            let (keys, _room) = columns(each, rows)?;
            let numbering = Numbering::new(&keys, rows.height())?;
            let _room = Room::new(numbering.count * size_of::<usize>())?;
            let mut seen = vec![0; numbering.count];
            let is_kept = |&number: &IdxSize| {
                seen[number as usize] += 1;
                Some(places.contains(&(seen[number as usize] - 1)))
            };
            let mask = numbering.numbers.iter().map(is_kept).collect();
            Ok(sized::filter(&frame::keep(rows, |id| wanted.contains(id))?, &mask)?.release())
        };
        let rows = input.collect(&and(wanted, each), outer)?.in_pieces()?;
        return then(rows, step, take);
    }
    let (mut seen, mut goes_on) = (0, true);
    input.run(wanted, outer, &mut |batch| {
        let [start, end] =
            [places.start, places.end].map(|place| place.saturating_sub(seen).min(batch.height()));
        seen += batch.height();
        let step = |rows: &DataFrame| match end - start == rows.height() {
            true => Ok(rows.clone()),
            // A slice would keep all the rows in memory.
            false => {
                Ok(sized::take(rows, &frame::indices((start as IdxSize..end as IdxSize).collect()))?
                    .release())
            }
        };
        goes_on = then(Held::new(batch)?, step, take)?;
        Ok(goes_on && seen < places.end)
    })?;
    Ok(goes_on)
}
