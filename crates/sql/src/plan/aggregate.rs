//! One value for each group of rows: the groups of `GROUP BY`, or the rows that a window spans.

use anyhow::Result;
use polars::prelude::*;
use trawl_work::parallel;

use super::numbering::{Members, Numbering};
use super::sort::{self, SortKey};
use super::{columns, named};
use crate::expr::{self, Expr, Id, Ids, SLICE};
use crate::frame;
use crate::functions::numbers::fitting;
use crate::limits::sized::{self, Held};
use crate::limits::{Pile, Room};
use crate::types::Type;
use crate::value::{Value, series, values};

/// The most values that are folded one by one for overlapping groups, whose sum grows as a square.
const FOLDED: usize = 200_000_000;

/// From the values of each argument in a group's rows, to the result.
pub(crate) type Fold = Arc<dyn Fn(&[Vec<Value<'_>>]) -> Result<Value<'static>> + Send + Sync>;

/// What polars can work out for all groups at once, from the first argument.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shortcut {
    Count,
    Sum,
    Mean,
    Min,
    Max,
}

#[derive(Clone)]
pub(crate) struct Method {
    pub name: String,
    /// What it means. The shortcut is the same, only faster.
    pub fold: Fold,
    pub shortcut: Option<Shortcut>,
    /// Whether the fold is shown the rows in which an argument is null.
    pub sees_nulls: bool,
}

impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Aggregate {
    pub method: Method,
    pub kind: Type,
    /// At least one.
    pub arguments: Vec<Expr>,
    pub distinct: bool,
    pub filter: Option<Expr>,
    pub order: Vec<SortKey>,
}

/// polars slides a sum along by taking away the values that leave it, and the rounding of a large one
/// stays behind. That shows if the others are far smaller.
fn would_drift(values: &Float64Chunked, groups: &GroupsType) -> bool {
    let GroupsType::Slice { groups, monotonic: true, .. } = groups else { return false };
    let slides = |pair: &[[IdxSize; 2]]| pair[0][0] < pair[1][0] && pair[1][0] < pair[0][0] + pair[0][1];
    let sizes = || values.iter().flatten().map(f64::abs).filter(|&size| size > 0.0);
    groups.windows(2).any(slides) && sizes().fold(0.0, f64::max) > 1e6 * sizes().fold(f64::INFINITY, f64::min)
}

impl Aggregate {
    pub(crate) fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.arguments.iter().chain(&self.filter).chain(self.order.iter().map(|key| &key.value))
    }

    pub(crate) fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.arguments
            .iter_mut()
            .chain(&mut self.filter)
            .chain(self.order.iter_mut().map(|key| &mut key.value))
    }

    /// The groups must be of these rows.
    pub(super) fn run(&self, rows: &DataFrame, groups: &GroupsType) -> Result<Series> {
        let mask = expr::passing(self.filter.as_slice(), rows)?;
        let argument = |argument: &Expr| sized::in_one_piece(argument.column_where(rows, &mask)?);
        let (arguments, _room) = sized::kept(self.arguments.iter().map(argument))?;
        match self.shortcut(&arguments[0], groups)? {
            Some(results) => Ok(results),
            None => self.fold(&arguments, &mask, rows, groups),
        }
    }

    fn shortcut(&self, values: &Series, groups: &GroupsType) -> Result<Option<Series>> {
        let Some(shortcut) = self.method.shortcut.filter(|_| !values.is_empty() && !groups.is_empty()) else {
            return Ok(None);
        };
        let is_plain = match values.dtype() {
            // polars would let a sum wrap.
            DataType::Int64 => {
                let largest = values.i64()?.iter().flatten().map(i64::unsigned_abs).max().unwrap_or(0);
                shortcut != Shortcut::Sum
                    || fitting((u128::from(largest) * values.len() as u128).try_into().ok()).is_ok()
            }
            // It passes over NaN.
            DataType::Float64 => {
                let is_sum = matches!(shortcut, Shortcut::Sum | Shortcut::Mean);
                values.f64()?.iter().flatten().all(f64::is_finite)
                    && !(is_sum && would_drift(values.f64()?, groups))
            }
            DataType::String => !groups.is_overlapping(),
            _ => false,
        };
        // polars looks for the different values of one group on each core.
        let largest = || groups.iter().map(|group| group.len()).max().unwrap_or(0);
        let searched = if self.distinct { values.len().min(largest() * parallel::cores().get()) } else { 0 };
        let known = if values.has_nulls() { values.len() * size_of::<i64>() } else { 0 };
        let working = known + sized::flat(values.dtype(), 3 * searched);
        let copied = matches!(shortcut, Shortcut::Min | Shortcut::Max) && is_plain;
        let results =
            if copied { sized::weight(values).min(groups.len() * sized::heaviest(values)) } else { 0 };
        let _room = Room::new(working + groups.len() * Value::BYTES + 2 * results)?;
        let values = values.clone().into_column();
        // SAFETY: the groups are of these rows, so every index is in range.
        let results = unsafe {
            let counts = match values.has_nulls() {
                true => values
                    .is_not_null()
                    .cast(&DataType::Int64)?
                    .into_column()
                    .agg_sum(groups)
                    .take_materialized_series(),
                false => groups.iter().map(|group| group.len() as i64).collect(),
            };
            let results = match (shortcut, self.distinct) {
                (Shortcut::Count, false) => {
                    return Ok(Some(counts.i64()?.iter().map(|count| count.unwrap_or(0)).collect()));
                }
                (Shortcut::Count, true) if !groups.is_overlapping() && !values.dtype().is_list() => {
                    let all = values.agg_n_unique(groups).take_materialized_series();
                    // Null is one of polars' distinct values.
                    let each = all.idx()?.iter().zip(counts.i64()?.iter()).zip(groups.iter());
                    let distinct = each.map(|((all, known), group)| match known.unwrap_or(0) {
                        0 => 0,
                        known => i64::from(all.unwrap_or(0)) - i64::from(known < group.len() as i64),
                    });
                    return Ok(Some(distinct.collect()));
                }
                (Shortcut::Sum, false) if is_plain => values.agg_sum(groups),
                (Shortcut::Mean, false) if is_plain => values.agg_mean(groups),
                (Shortcut::Min, _) if is_plain => values.agg_min(groups),
                (Shortcut::Max, _) if is_plain => values.agg_max(groups),
                _ => return Ok(None),
            };
            // The sum of no value is null, and not 0.
            let places =
                counts.i64()?.iter().zip(0..).map(|(count, place)| (count > Some(0)).then_some(place));
            sized::take_values(results.as_materialized_series(), &places.collect())?
        };
        Ok(Some(results))
    }

    fn fold(
        &self,
        arguments: &[Series],
        mask: &BooleanChunked,
        rows: &DataFrame,
        groups: &GroupsType,
    ) -> Result<Series> {
        if groups.is_overlapping() && groups.iter().map(|group| group.len()).sum::<usize>() > FOLDED {
            refuse!(
                "{} over this window would look at more than {FOLDED} values: narrow it with ROWS BETWEEN or PARTITION BY",
                self.method.name
            );
        }
        let mut shown = mask.clone();
        for argument in arguments.iter().filter(|_| !self.method.sees_nulls) {
            shown = shown & argument.is_not_null();
        }
        let shown = shown.rechunk();
        let shown = shown.downcast_as_array().values();
        let ranked = if self.order.is_empty() { 0 } else { rows.height() };
        let _room = Room::new(ranked * size_of::<IdxSize>())?;
        let mut ranks: Vec<IdxSize> = vec![0; ranked];
        if ranked > 0 {
            sort::order(&self.order, rows)?
                .into_iter()
                .zip(0..)
                .for_each(|(row, rank)| ranks[row as usize] = rank);
        }
        // A few groups at a time, because values take far more room one by one than in a column.
        let (mut groups, mut pile) = (groups.iter().peekable(), Pile::default());
        loop {
            let (mut members, mut counts, mut room) = (Vec::new(), Vec::new(), Room::default());
            while let Some(group) = groups.next_if(|_| members.len() + counts.len() < SLICE) {
                let before = members.len();
                room.grow(2 * group.len() * size_of::<IdxSize>())?;
                members.extend(frame::members(group).filter(|&row| shown.get_bit(row as usize)));
                counts.push(members.len() - before);
            }
            pile.push(&self.fold_some(arguments, &frame::indices(members), &counts, &ranks)?.into_frame())?;
            if groups.peek().is_none() {
                return Ok(pile.finish()?[0].as_materialized_series().clone());
            }
        }
    }

    /// Of groups that have so many of the members each. `ranks` has each row's place, if there is an order.
    fn fold_some(
        &self,
        arguments: &[Series],
        members: &IdxCa,
        counts: &[usize],
        ranks: &[IdxSize],
    ) -> Result<Series> {
        let is_sorted = self.distinct || !ranks.is_empty();
        let (mut taken, mut room) = (Vec::new(), Room::new(members.len() * 2 * size_of::<usize>())?);
        for argument in arguments {
            let own = sized::take_values(argument, members)?;
            // Texts are borrowed, and lists are copied.
            let copy = match own.dtype().is_list() {
                true => 2 * sized::weight(&own),
                false => own.len() * size_of::<Value<'_>>() + sized::heaviest(&own),
            };
            room.grow(sized::flat(own.dtype(), own.len()) + copy * (1 + usize::from(is_sorted)))?;
            taken.push(own);
        }
        let mut columns = taken.iter().map(values).collect::<Result<Vec<_>>>()?;
        let mut members = members.cont_slice()?;
        let mut results = counts.iter().map(|&count| {
            let rows;
            (rows, members) = members.split_at(count);
            let mut all: Vec<Vec<_>> = columns
                .iter_mut()
                .map(|column| (0..count).map(|_| column.next().unwrap_or(Value::Null)).collect())
                .collect();
            if is_sorted {
                let compare = |one: usize, other: usize| {
                    let mut orders = all.iter().map(|values| values[one].order(&values[other]));
                    orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
                };
                let mut own: Vec<_> = (0..count).collect();
                if self.distinct {
                    own.sort_by(|&one, &other| compare(one, other));
                    own.dedup_by(|one, other| compare(*one, *other).is_eq());
                }
                own.sort_by_key(|&place| (ranks.get(rows[place] as usize), place));
                all = all
                    .iter()
                    .map(|values| own.iter().map(|&place| values[place].clone()).collect())
                    .collect();
            }
            (self.method.fold)(&all)
        });
        series(&self.kind.stored(), &mut results)
    }
}

pub(crate) struct Grouping {
    pub keys: Vec<(Id, Expr)>,
    pub aggregates: Vec<(Id, Aggregate)>,
    /// In a subquery without `GROUP BY`, the columns of [`Plan::Outer`](super::Plan::Outer), of which
    /// the first numbers its rows. Each of those has a group, even of no rows.
    pub outer: Vec<Id>,
}

impl Grouping {
    pub(super) fn ids(&self) -> Ids {
        let keys = self.keys.iter().map(|(id, _)| id).chain(&self.outer);
        keys.chain(self.aggregates.iter().map(|(id, _)| id)).cloned().collect()
    }

    fn wanted<'a>(&'a self, wanted: &'a Ids) -> impl Iterator<Item = &'a (Id, Aggregate)> {
        self.aggregates.iter().filter(|(id, _)| wanted.contains(id))
    }

    pub(super) fn needs(&self, wanted: &Ids) -> Ids {
        let exprs = self.wanted(wanted).flat_map(|(_, aggregate)| aggregate.exprs());
        let mut ids = expr::ids(exprs.chain(self.keys.iter().map(|(_, key)| key)));
        ids.extend(self.outer.first().cloned());
        ids
    }

    pub(super) fn run(&self, rows: &DataFrame, wanted: &Ids, outer: &DataFrame) -> Result<DataFrame> {
        let ((groups, _room), keys) = self.groups(rows, outer)?;
        let (results, _) =
            sized::kept(self.wanted(wanted).map(|(_, aggregate)| aggregate.run(rows, &groups)))?;
        frame::widen(
            keys.release(),
            self.wanted(wanted).zip(results).map(|((id, _), series)| named(id, series)),
        )
    }

    /// The rows of each group, and its keys.
    fn groups(&self, rows: &DataFrame, outer: &DataFrame) -> Result<((GroupsType, Room), Held)> {
        if let Some(number) = self.outer.first() {
            let numbers = rows.column(number)?.i64()?.rechunk();
            let numbers = numbers.downcast_as_array().values().iter().map(|&number| number as IdxSize);
            let members = Members::new((0..).zip(numbers), outer.height())?;
            return Ok((members.into_groups()?, Held::new(outer.clone())?));
        } else if self.keys.is_empty() {
            // There is one group, even of no rows.
            let all = GroupsType::new_slice(vec![[0, rows.height() as IdxSize]], false, true);
            return Ok(((all, Room::default()), Held::new(DataFrame::new(1, Vec::new())?)?));
        }
        let (ids, keys): (Vec<_>, Vec<_>) = self.keys.iter().cloned().unzip();
        let (keys, _room) = columns(&keys, rows)?;
        let numbering = Numbering::new(&keys, rows.height())?;
        let keys =
            DataFrame::new(rows.height(), ids.iter().zip(keys).map(|(id, key)| named(id, key)).collect())?;
        let keys = sized::take(&keys, &numbering.firsts()?)?;
        let members = Members::new((0..).zip(numbering.numbers.iter().copied()), numbering.count)?;
        drop(numbering);
        Ok((members.into_groups()?, keys))
    }
}
