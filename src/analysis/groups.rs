//! Splitting rows by the value of a column, and counting the flags of each group.

use anyhow::{Result, bail, ensure};
use polars::prelude::*;

use super::Tables;
use super::engine;
use super::histogram::{Histogram, Marks};
use crate::usage::Usage;

/// The most groups of one table. More are a listing, which `query` makes.
const GROUP_LIMIT: usize = 100_000;

/// The width of a band of ratings, unless the user gives one.
const RATING_BAND: f64 = 0.5;

const KEY: &str = "#key";

/// What to split the rows by.
pub(crate) struct By {
    pub column: String,
    /// Numbers are put into bands this wide, which begin at its multiples.
    pub band: Option<f64>,
}

/// What the rows of a group share. Groups come in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Key {
    /// A whole number, or the number of a band.
    Number(i64),
    Text(String),
    Null,
}

/// How often each combination of flags occurs in a group.
pub(super) type Combinations = Vec<(Marks, u64)>;

/// A [`By`] that fits its table.
pub(super) struct Split<'a> {
    column: &'a str,
    kind: DataType,
    band: Option<f64>,
}

impl<'a> Split<'a> {
    pub fn new(by: &'a By, tables: &Tables) -> Result<Self> {
        let (column, kind) = (by.column.as_str(), tables.column(&by.column)?.clone());
        ensure!(
            by.band.is_none() || kind.is_primitive_numeric(),
            Usage(format!("--band needs numbers, and `{column}` has none"))
        );
        if kind.is_integer() && by.band.is_some_and(|band| band.fract() != 0.0) {
            bail!(Usage(format!("`{column}` holds whole numbers, so --band must be one")));
        }
        Ok(Self { column, band: by.band.or(kind.is_float().then_some(RATING_BAND)), kind })
    }

    fn key(&self) -> Expr {
        let column = super::engine::ranked(self.column);
        match self.band {
            // 11.2 / 0.1 falls just short of 112.
            Some(band) => {
                (column.cast(DataType::Float64) / lit(band) + lit(1e-7)).floor().cast(DataType::Int64)
            }
            None if self.kind.is_integer() => column.cast(DataType::Int64),
            None => column.cast(DataType::String),
        }
    }

    /// The least value of a group of numbers.
    pub fn start(&self, key: &Key) -> Option<f64> {
        let Key::Number(number) = *key else { return None };
        Some(round(number as f64 * self.band.unwrap_or(1.0)))
    }

    /// A group's name; none for the rows that have no value.
    pub fn label(&self, key: &Key) -> Option<String> {
        let (number, band) = match (key, self.band) {
            (Key::Null, _) => return None,
            (Key::Text(text), _) => return Some(text.clone()),
            (Key::Number(number), None) => return Some(number.to_string()),
            (Key::Number(number), Some(band)) => (*number as f64, band),
        };
        let (start, end) = (round(number * band), round((number + 1.0) * band));
        Some(match round(band * 10.0) {
            _ if self.kind.is_integer() && band == 1.0 => format!("{start}"),
            _ if self.kind.is_integer() => format!("{start}-{}", end - 1.0),
            // Ratings run in tenths.
            1.0 => format!("{start:.1}"),
            tenths if tenths.fract() == 0.0 => format!("{start:.1}-{:.1}", end - 0.1),
            _ => format!("{start}-<{end}"),
        })
    }
}

fn round(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

/// The groups of a frame, in order. Without a split there is one, however few its rows.
///
/// With `distinct`, only the first row of each value in that column counts within a group.
pub(super) fn count(
    frame: LazyFrame,
    flags: &[String],
    split: Option<&Split<'_>>,
    distinct: Option<&str>,
) -> Result<Vec<(Key, Combinations)>> {
    let mut frame = split.iter().fold(frame, |frame, split| frame.with_column(split.key().alias(KEY)));
    let key = split.map(|_| KEY);
    if let Some(distinct) = distinct {
        // Two rows without a value are not known to be relatives.
        let lone = frame.clone().filter(col(distinct).is_null());
        let subset = cols(key.into_iter().chain([distinct]));
        let first = frame.filter(col(distinct).is_not_null()).unique(Some(subset), UniqueKeepStrategy::First);
        frame = engine::stack(vec![first, lone])?;
    }
    let columns: Vec<_> = flags.iter().map(String::as_str).chain(key).map(col).collect();
    let (mut keys, mut histogram) = (Keys::default(), Histogram::new());
    if split.is_none() {
        keys.number(None);
    }
    engine::batches(frame.select(columns), |batch| {
        let marks = Marks::read(&batch, flags)?.into_iter();
        match key.map(|key| batch.column(key)).transpose()? {
            None => marks.for_each(|marks| histogram.add(0, marks)),
            Some(column) if column.dtype().is_string() => {
                column
                    .str()?
                    .iter()
                    .zip(marks)
                    .for_each(|(text, marks)| histogram.add(keys.text(text), marks));
            }
            Some(column) => {
                column
                    .i64()?
                    .iter()
                    .zip(marks)
                    .for_each(|(own, marks)| histogram.add(keys.number(own), marks));
            }
        }
        ensure!(
            keys.all.len() <= GROUP_LIMIT,
            "--by makes over {GROUP_LIMIT} groups; try --band, or `query`"
        );
        Ok(())
    })?;
    let mut groups: Vec<_> = keys.all.into_iter().map(|key| (key, Combinations::new())).collect();
    for (group, marks, rows) in histogram.sorted() {
        groups[group].1.push((marks, rows));
    }
    groups.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(groups)
}

/// The keys seen so far, numbered.
#[derive(Default)]
struct Keys {
    all: Vec<Key>,
    numbers: PlHashMap<Option<i64>, usize>,
    texts: PlHashMap<String, usize>,
}

impl Keys {
    fn number(&mut self, number: Option<i64>) -> usize {
        *self.numbers.entry(number).or_insert_with(|| {
            self.all.push(number.map_or(Key::Null, Key::Number));
            self.all.len() - 1
        })
    }

    fn text(&mut self, text: Option<&str>) -> usize {
        let Some(text) = text else { return self.number(None) };
        *self.texts.entry_ref(text).or_insert_with(|| {
            self.all.push(Key::Text(text.into()));
            self.all.len() - 1
        })
    }
}
