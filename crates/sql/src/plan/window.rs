//! Functions `OVER` a window. The rows are sorted so that each partition, and in it each run of
//! ties, lies together; then the rows that a function spans are a range of places.

use std::cmp::Ordering;
use std::ops::Range;

use anyhow::Result;
use polars::prelude::*;

use super::aggregate::Aggregate;
use super::sort::{self, SortKey};
use crate::expr::{self, Expr};
use crate::frame::{self, Direction};
use crate::limits::{Room, sized};
use crate::value::{Value, values};

/// How many rows the spans must have on average before each result is made from the one before.
/// That is faster, but lets the rounding of reals add up.
const LONG_SPAN: usize = 32;

#[derive(Clone, PartialEq)]
pub(crate) enum Function {
    RowNumber,
    Rank,
    DenseRank,
    PercentRank,
    CumeDist,
    Ntile(usize),
    /// The value, how many rows further on it is taken, and what stands in where there is no such row.
    Lead([Expr; 3]),
    /// The value in the span's row at this place from 0, or in its last.
    Nth(Expr, Option<usize>),
    Aggregate(Aggregate),
}

/// One end of the rows that a function spans.
#[derive(Clone, PartialEq)]
pub(crate) enum Bound {
    First,
    Last,
    /// So many rows further on.
    Rows(i64),
    /// So many runs of ties further on.
    Ties(i64),
    /// Where the first, which is the sort key, comes to the second's value in the current row.
    Value([Expr; 2]),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Window {
    pub function: Function,
    pub partition: Vec<Expr>,
    pub order: Vec<SortKey>,
    pub bounds: [Bound; 2],
}

/// A row in its place.
#[derive(Clone, Copy)]
struct Place<'a> {
    row: usize,
    /// Where each run of ties in its partition begins, and last where the partition ends.
    runs: &'a [usize],
    run: usize,
}

impl Place<'_> {
    fn partition(self) -> Range<usize> {
        self.runs[0]..self.runs[self.runs.len() - 1]
    }
}

/// Whether each row differs from the one before it in any of the keys.
fn changes(keys: &[Expr], rows: &DataFrame) -> Result<Vec<bool>> {
    let mut changes = vec![false; rows.height()];
    for key in keys {
        let key = key.column(rows)?;
        let _room = (Room::of([&key])?, Room::new(2 * sized::heaviest(&key))?);
        let pairs = values(&key)?.zip(values(&key)?.skip(1));
        changes
            .iter_mut()
            .skip(1)
            .zip(pairs)
            .for_each(|(change, (one, next))| *change |= one.order(&next).is_ne());
    }
    Ok(changes)
}

fn take(values: Series, rows: IdxCa) -> Result<Series> {
    let values = sized::in_one_piece(values)?;
    let _room = Room::of([&values])?;
    sized::take_values(&values, &rows)
}

fn compare(one: &Value<'_>, other: &Value<'_>, direction: Direction) -> Ordering {
    let is_reversed =
        if one.is_null() || other.is_null() { direction.nulls_first } else { direction.descending };
    if is_reversed { other.order(one) } else { one.order(other) }
}

impl Window {
    pub(crate) fn exprs(&self) -> Vec<&Expr> {
        let own = match &self.function {
            Function::Lead(exprs) => exprs.iter().collect(),
            Function::Nth(value, _) => vec![value],
            Function::Aggregate(aggregate) => aggregate.exprs().collect(),
            _ => Vec::new(),
        };
        own.into_iter().chain(&self.partition).chain(self.order.iter().map(|key| &key.value)).collect()
    }

    pub(crate) fn exprs_mut(&mut self) -> Vec<&mut Expr> {
        let own = match &mut self.function {
            Function::Lead(exprs) => exprs.iter_mut().collect(),
            Function::Nth(value, _) => vec![value],
            Function::Aggregate(aggregate) => aggregate.exprs_mut().collect(),
            _ => Vec::new(),
        };
        let bounds = self
            .bounds
            .iter_mut()
            .flat_map(|bound| if let Bound::Value(exprs) = bound { &mut exprs[..] } else { &mut [] });
        own.into_iter()
            .chain(&mut self.partition)
            .chain(self.order.iter_mut().map(|key| &mut key.value))
            .chain(bounds)
            .collect()
    }

    /// Its value in each row.
    pub(super) fn run(&self, rows: &DataFrame) -> Result<Series> {
        let partition = self
            .partition
            .iter()
            .map(|value| SortKey { value: value.clone(), direction: Direction::default() });
        let order = sort::order(&partition.chain(self.order.iter().cloned()).collect::<Vec<_>>(), rows)?;
        // The order and its inverse, and two flags for each row.
        let mut room = Room::new(order.len() * (2 * size_of::<IdxSize>() + 2))?;
        let mut back = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&row, place)| back[row as usize] = place);
        let needed = expr::ids(self.exprs());
        let rows = sized::take(&frame::keep(rows, |id| needed.contains(id))?, &frame::indices(order))?;

        let keys: Vec<_> = self.order.iter().map(|key| key.value.clone()).collect();
        let (new_partition, new_run) = (changes(&self.partition, &rows)?, changes(&keys, &rows)?);
        let is_start = |row: usize| row == 0 || row == rows.height() || new_partition[row];
        let starts = (0..=rows.height()).filter(|&row| is_start(row) || new_run[row]);
        room.grow(starts.clone().count() * 3 * size_of::<usize>())?;
        let starts: Vec<_> = starts.collect();
        let partitions: Vec<_> = (0..starts.len()).filter(|&run| is_start(starts[run])).collect();
        room.grow(rows.height() * size_of::<Place<'_>>())?;
        let mut places = Vec::with_capacity(rows.height());
        for runs in partitions.windows(2).map(|ends| &starts[ends[0]..=ends[1]]) {
            for (run, ends) in runs.windows(2).enumerate() {
                places.extend((ends[0]..ends[1]).map(|row| Place { row, runs, run }));
            }
        }
        room.grow(rows.height() * size_of::<i64>())?;
        let values = self.in_order(&rows, &places)?;
        drop(places);
        take(values, frame::indices(back))
    }

    fn in_order(&self, rows: &DataFrame, places: &[Place<'_>]) -> Result<Series> {
        let whole =
            |each: &dyn Fn(Place<'_>) -> usize| places.iter().map(|&place| each(place) as i64).collect();
        let share = |each: &dyn Fn(Place<'_>) -> (usize, usize)| {
            places
                .iter()
                .map(|&place| each(place))
                .map(|(part, all)| part as f64 / all.max(1) as f64)
                .collect()
        };
        match &self.function {
            Function::RowNumber => Ok(whole(&|place| place.row - place.runs[0] + 1)),
            Function::Rank => Ok(whole(&|place| place.runs[place.run] - place.runs[0] + 1)),
            Function::DenseRank => Ok(whole(&|place| place.run + 1)),
            Function::PercentRank => {
                Ok(share(&|place| (place.runs[place.run] - place.runs[0], place.partition().len() - 1)))
            }
            Function::CumeDist => {
                Ok(share(&|place| (place.runs[place.run + 1] - place.runs[0], place.partition().len())))
            }
            Function::Ntile(tiles) => Ok(whole(&|place| {
                // The first tiles have one row more.
                let (row, all) = (place.row - place.runs[0], place.partition().len());
                let (size, larger) = (all / tiles, all % tiles);
                1 + if row < larger * (size + 1) { row / (size + 1) } else { (row - larger) / size }
            })),
            Function::Lead([value, step, default]) => {
                let mut both = value.column(rows)?;
                let _room = Room::of([&both])?;
                both.append_owned(default.column(rows)?)?;
                let source = |(place, step): (&Place<'_>, Option<i64>)| {
                    let row = place
                        .row
                        .checked_add_signed(step? as isize)
                        .filter(|row| place.partition().contains(row));
                    Some(row.unwrap_or(rows.height() + place.row) as IdxSize)
                };
                take(both, places.iter().zip(step.column(rows)?.i64()?.iter()).map(source).collect())
            }
            Function::Nth(value, place) => {
                let values = value.column(rows)?;
                let _room = Room::of([&values])?;
                let source =
                    |mut span: Range<usize>| place.map_or(span.clone().next_back(), |place| span.nth(place));
                take(
                    values,
                    self.spans(rows, places)?
                        .into_iter()
                        .map(|span| Some(source(span)? as IdxSize))
                        .collect(),
                )
            }
            Function::Aggregate(aggregate) => {
                // Ties and whole partitions share a span, which is worked out once.
                let (mut groups, mut sources) = (Vec::<[IdxSize; 2]>::new(), Vec::new());
                for span in self.spans(rows, places)? {
                    let group = [span.start as IdxSize, span.len() as IdxSize];
                    groups.extend((groups.last() != Some(&group)).then_some(group));
                    sources.push(groups.len() as IdxSize - 1);
                }
                let ends = |group: [IdxSize; 2]| [group[0], group[0] + group[1]];
                let pairs = || groups.windows(2).map(|pair| (ends(pair[0]), ends(pair[1])));
                let overlapping = pairs().any(|(one, next)| next[0] < one[1]);
                let is_long =
                    groups.iter().map(|group| group[1] as usize).sum::<usize>() > LONG_SPAN * groups.len();
                let monotonic = is_long && pairs().all(|(one, next)| one[0] <= next[0] && one[1] <= next[1]);
                take(
                    aggregate.run(rows, &GroupsType::Slice { groups, overlapping, monotonic })?,
                    frame::indices(sources),
                )
            }
        }
    }

    fn spans(&self, rows: &DataFrame, places: &[Place<'_>]) -> Result<Vec<Range<usize>>> {
        let _room = Room::new(places.len() * 2 * size_of::<Range<usize>>())?;
        let (starts, ends) = (self.edges(rows, places, false)?, self.edges(rows, places, true)?);
        Ok(starts.into_iter().zip(ends).map(|(start, end)| start.min(end)..end).collect())
    }

    /// For each row, the place where its span begins, or the place after its end.
    fn edges(&self, rows: &DataFrame, places: &[Place<'_>], is_end: bool) -> Result<Vec<usize>> {
        let further = |place: usize, step: i64| {
            place.saturating_add_signed(step.saturating_add(is_end.into()) as isize)
        };
        let places = places.iter();
        Ok(match &self.bounds[usize::from(is_end)] {
            Bound::First => places.map(|place| place.partition().start).collect(),
            Bound::Last => places.map(|place| place.partition().end).collect(),
            Bound::Rows(step) => places
                .map(|place| further(place.row, *step).clamp(place.runs[0], place.partition().end))
                .collect(),
            Bound::Ties(step) => {
                places.map(|place| place.runs[further(place.run, *step).min(place.runs.len() - 1)]).collect()
            }
            Bound::Value([key, limit]) => {
                let (keys, limits) = (key.column(rows)?, limit.column(rows)?);
                let _room = Room::new(2 * sized::weight(&keys))?;
                let keys: Vec<_> = values(&keys)?.collect();
                let edge = |(place, limit): (&Place<'_>, Value<'_>)| {
                    let is_before = |key: &Value<'_>| {
                        compare(key, &limit, self.order[0].direction)
                            .then(if is_end { Ordering::Less } else { Ordering::Greater })
                            .is_lt()
                    };
                    place.runs[0] + keys[place.partition()].partition_point(is_before)
                };
                places.zip(values(&limits)?).map(edge).collect()
            }
        })
    }
}
