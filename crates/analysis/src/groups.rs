//! Splitting rows by the values of one column or two, and counting the flags of each group.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use polars::prelude::*;
use trawl_sql::value::{Value, values};
use trawl_work::{message, usage};

use super::Tables;
use super::histogram::{Histogram, MarkedRows, Marks};
use super::kin_tally::{KIN_GROUP, KinRow, KinTally, kin_groups};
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
        ensure!(names.len() <= 2, usage(message!([by], " takes one column or two; `query` groups by more")));
        ensure!(
            names.len() < 2 || names[0] != names[1],
            usage(message!([by]).text(format!(" names `{}` twice", names[0])))
        );
        ensure!(
            bands.len() <= names.len(),
            usage(message!(
                [band],
                " has more widths than ",
                [by],
                " has columns; decimals take a point, as in 0.5"
            ))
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

/// The flags of a group's rows.
#[derive(Default)]
pub(super) struct Tally {
    /// How often each combination occurs.
    pub combinations: Vec<(Marks, u64)>,
    pub kin: Option<KinTally>,
}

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
            usage(message!([band], " needs numbers, and `{column}` has none"))
        );
        if kind.is_integer() && by.band.is_some_and(|band| band.fract() != 0.0) {
            bail!(usage(message!("`{column}` holds whole numbers, so ", [band], " must be one")));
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
/// With `distinct`, only the first row of each value in that column counts within a group. With
/// `by_kin`, the rows that count are also tallied by their kin groups.
pub(super) fn count(
    rows: &Rows,
    flags: &[String],
    splits: &[Split<'_>],
    distinct: Option<&str>,
    by_kin: bool,
) -> Result<Vec<(Vec<Key>, Tally)>> {
    let columns: Vec<_> = flags
        .iter()
        .map(String::as_str)
        .chain(splits.iter().map(|split| split.column))
        .chain(distinct)
        .chain(by_kin.then_some(KIN_GROUP))
        .collect();
    let (mut keys, mut histogram) = (<[Keys; 2]>::default(), Histogram::<[usize; 2]>::default());
    let (mut pairs, mut seen) = (PlHashSet::new(), PlHashSet::new());
    let mut kin_rows = PlHashMap::<[usize; 2], Vec<KinRow>>::new();
    let prepare = |batch: DataFrame| {
        let own = splits.iter().map(|split| split.keys(&batch)).collect::<Result<Vec<_>>>()?;
        let kin = by_kin.then(|| kin_groups(&batch)).transpose()?;
        Ok((MarkedRows::read(&batch, flags)?, own, kin, batch))
    };
    rows.map(&columns, prepare, |(marks, own, kin, batch)| {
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
        let rows = groups.into_iter().zip(histogram.number(marks)).enumerate();
        let mut add = |(row, (group, combination)): (usize, ([usize; 2], usize))| {
            histogram.add(group, combination);
            if let Some(kin) = &kin {
                let row = KinRow { kin_group: kin[row], combination: combination as u32 };
                kin_rows.entry(group).or_default().push(row);
            }
        };
        match distinct {
            None => rows.for_each(add),
            Some(distinct) => {
                for (row @ (_, (group, _)), value) in
                    rows.zip(values(batch.column(distinct)?.as_materialized_series())?)
                {
                    let value: Option<Box<str>> = match value {
                        // Two rows without a value are not known to be relatives.
                        Value::Null => None,
                        Value::Text(text) => Some(text.into()),
                        other => Some(format!("{other:?}").into()),
                    };
                    if value.is_none_or(|value| seen.insert((group, value))) {
                        add(row);
                    }
                }
            }
        }
        ensure!(
            keys[0].all.len().max(pairs.len()) <= GROUP_LIMIT,
            message!([by], " makes over {GROUP_LIMIT} groups; try ", [band], ", or `query`")
        );
        Ok(true)
    })?;
    let empty = Tally { kin: by_kin.then(KinTally::default), ..Tally::default() };
    let mut numbered = BTreeMap::from_iter(splits.is_empty().then_some(([0; 2], empty)));
    for (group, rows) in kin_rows {
        let kin = KinTally::new(rows, |number| histogram.combination(number as usize));
        numbered.entry(group).or_default().kin = Some(kin);
    }
    for (group, marks, rows) in histogram.sorted() {
        numbered.entry(group).or_default().combinations.push((marks, rows));
    }
    let keys_of =
        |group: [usize; 2]| (0..splits.len()).map(|side| keys[side].all[group[side]].clone()).collect();
    let mut groups: Vec<(Vec<Key>, _)> =
        numbered.into_iter().map(|(group, tally)| (keys_of(group), tally)).collect();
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
