//! Splitting rows by the values of one column or two, and counting the flags of each group.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use polars::prelude::*;
use trawl_sql::value::{Value, values};
use trawl_work::usage;

use super::Tables;
use super::histogram::{Histogram, MarkedRows, Marks};
use super::rows::Rows;

/// The most groups of one table. More are a listing, which `query` makes.
const GROUP_LIMIT: usize = 100_000;

/// The width of a band of ratings, unless the user gives one.
const RATING_BAND: f64 = 0.5;

/// What to split the rows by.
pub struct By {
    pub column: String,
    /// Numbers are put into bands this wide, which begin at its multiples.
    pub band: Option<f64>,
}

impl By {
    /// From `--by` and `--band`. Of two columns, one width is for the one with decimals, or else the first.
    pub fn parse(text: &str, bands: &[f64], tables: &Tables) -> Result<Vec<Self>> {
        // A column of the input may have a comma in its name.
        let names: Vec<_> = if tables.schema().contains(text) {
            vec![text]
        } else {
            text.split(',').map(str::trim).collect()
        };
        ensure!(names.len() <= 2, usage("--by takes one column or two; `query` groups by more"));
        ensure!(names.len() < 2 || names[0] != names[1], usage(format!("--by names `{}` twice", names[0])));
        ensure!(
            bands.len() <= names.len(),
            usage("--band has more widths than --by has columns; decimals take a point, as in 0.5")
        );
        let has_decimals = |name: &&str| tables.schema().get(name).is_some_and(DataType::is_float);
        let skipped = names.iter().position(has_decimals).filter(|_| bands.len() == 1).unwrap_or(0);
        let band = |index: usize| bands.get(index.checked_sub(skipped)?).copied();
        Ok(names
            .iter()
            .enumerate()
            .map(|(index, &name)| Self { column: name.into(), band: band(index) })
            .collect())
    }
}

/// What the rows of a group share in one column. Groups come in this order.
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
            usage(format!("--band needs numbers, and `{column}` has none"))
        );
        if kind.is_integer() && by.band.is_some_and(|band| band.fract() != 0.0) {
            bail!(usage(format!("`{column}` holds whole numbers, so --band must be one")));
        }
        Ok(Self { column, band: by.band.or(kind.is_float().then_some(RATING_BAND)), kind })
    }

    /// Whole numbers, or else text.
    fn keys(&self, batch: &DataFrame) -> Result<Series> {
        let column = batch.column(self.column)?.as_materialized_series();
        Ok(match self.band {
            Some(band) => {
                // 11.2 / 0.1 falls just short of 112.
                let number = |value: f64| value.is_finite().then(|| (value / band + 1e-7).floor() as i64);
                column.cast(&DataType::Float64)?.f64()?.iter().map(|value| number(value?)).collect()
            }
            None if self.kind.is_integer() => column.cast(&DataType::Int64)?,
            None => column.cast(&DataType::String)?,
        })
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

/// The groups of the rows, in order, each with its key for each of at most two splits. Without a
/// split there is one, however few its rows.
///
/// With `distinct`, only the first row of each value in that column counts within a group.
pub(super) fn count(
    rows: &Rows,
    flags: &[String],
    splits: &[Split<'_>],
    distinct: Option<&str>,
) -> Result<Vec<(Vec<Key>, Combinations)>> {
    let columns: Vec<_> = flags
        .iter()
        .map(String::as_str)
        .chain(splits.iter().map(|split| split.column))
        .chain(distinct)
        .collect();
    let (mut keys, mut histogram) = (<[Keys; 2]>::default(), Histogram::<[usize; 2]>::default());
    let (mut pairs, mut seen) = (PlHashSet::new(), PlHashSet::new());
    let prepare = |batch: DataFrame| {
        let own = splits.iter().map(|split| split.keys(&batch)).collect::<Result<Vec<_>>>()?;
        Ok((MarkedRows::read(&batch, flags)?, own, batch))
    };
    rows.map(&columns, prepare, |(marks, own, batch)| {
        // A row's group is the numbers of its keys.
        let mut groups = vec![[0; 2]; batch.height()];
        for (side, (own, keys)) in own.iter().zip(&mut keys).enumerate() {
            let places = groups.iter_mut().map(|group| &mut group[side]);
            if own.dtype().is_string() {
                own.str()?.iter().zip(places).for_each(|(text, place)| *place = keys.text(text));
            } else {
                own.i64()?.iter().zip(places).for_each(|(number, place)| *place = keys.number(number));
            }
        }
        if splits.len() > 1 {
            pairs.extend(groups.iter().copied());
        }
        let rows = groups.into_iter().zip(histogram.number(marks));
        match distinct {
            None => rows.for_each(|(group, marks)| histogram.add(group, marks)),
            Some(distinct) => {
                for ((group, marks), value) in
                    rows.zip(values(batch.column(distinct)?.as_materialized_series())?)
                {
                    let value: Box<str> = match value {
                        // Two rows without a value are not known to be relatives.
                        Value::Null => {
                            histogram.add(group, marks);
                            continue;
                        }
                        Value::Text(text) => text.into(),
                        other => format!("{other:?}").into(),
                    };
                    if seen.insert((group, value)) {
                        histogram.add(group, marks);
                    }
                }
            }
        }
        ensure!(
            keys[0].all.len().max(pairs.len()) <= GROUP_LIMIT,
            "--by makes over {GROUP_LIMIT} groups; try --band, or `query`"
        );
        Ok(true)
    })?;
    let mut numbered = BTreeMap::from_iter(splits.is_empty().then_some(([0; 2], Combinations::new())));
    for (group, marks, rows) in histogram.sorted() {
        numbered.entry(group).or_default().push((marks, rows));
    }
    let keys_of =
        |group: [usize; 2]| (0..splits.len()).map(|side| keys[side].all[group[side]].clone()).collect();
    let mut groups: Vec<(Vec<Key>, _)> =
        numbered.into_iter().map(|(group, combinations)| (keys_of(group), combinations)).collect();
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
