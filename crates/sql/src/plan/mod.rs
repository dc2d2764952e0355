//! The steps of a query. Each hands its rows on in batches, in only the columns that are wanted.

pub(super) mod aggregate;
pub(super) mod join;
mod pushdown;
pub(super) mod sort;
pub(super) mod window;

use anyhow::Result;
use polars::prelude::*;

use self::aggregate::Grouping;
use self::join::{Join, Sets};
use self::sort::SortKey;
use self::window::Window;
use super::expr::{self, Cost, Expr, Id, Ids};
use crate::value::{Value, series, values};
use crate::{Filter, RowSource, frame};

/// Takes a batch, and says whether to go on.
pub(super) type Take<'a> = &'a mut dyn FnMut(DataFrame) -> Result<bool>;

pub(super) enum Plan {
    /// The rows that pass all the terms. Each column has its id, and its name in the table.
    Table {
        rows: Arc<dyn RowSource>,
        columns: Vec<(Id, PlSmallStr)>,
        terms: Vec<Expr>,
    },
    Constant(DataFrame),
    /// In a subquery, a row for each set of values that the query around it gives it.
    Outer(Vec<Id>),
    Filter(Box<Plan>, Vec<Expr>),
    /// Adds columns.
    Compute(Box<Plan>, Vec<(Id, Expr)>),
    /// Repeats each row for each item of its lists, which run side by side.
    Unnest(Box<Plan>, Vec<(Id, Expr)>),
    Join(Box<Join>),
    Group(Box<Plan>, Grouping),
    Window(Box<Plan>, Vec<(Id, Window)>),
    /// No more than `first` rows will be asked for.
    Sort {
        input: Box<Plan>,
        keys: Vec<SortKey>,
        first: Option<usize>,
    },
    /// Of the rows that share the values of `each`, those at these places. `DISTINCT` is one.
    Limit {
        input: Box<Plan>,
        each: Vec<Expr>,
        places: std::ops::Range<usize>,
    },
    /// Of two plans that both have these columns.
    Sets {
        sides: Box<[Plan; 2]>,
        columns: Vec<Id>,
        kind: Sets,
    },
}

/// What is wanted, and what these need as well.
fn and<'a>(wanted: &Ids, exprs: impl IntoIterator<Item = &'a Expr>) -> Ids {
    wanted | &expr::ids(exprs)
}

fn columns(exprs: &[Expr], rows: &DataFrame) -> Result<Vec<Series>> {
    exprs.iter().map(|expr| expr.column(rows)).collect()
}

fn named(id: &Id, series: Series) -> Column {
    series.with_name(id.clone()).into_column()
}

impl Plan {
    /// Hands `take` the rows, with those of the wanted columns that this plan has. There is a first
    /// batch even if there is no row. Returns whether to go on.
    pub fn run(&self, wanted: &Ids, outer: &DataFrame, take: Take<'_>) -> Result<bool> {
        let take = &mut |batch: DataFrame| take(frame::keep(&batch, |id| wanted.contains(id))?);
        match self {
            Self::Table { rows, columns, terms } => read(&**rows, columns, terms, wanted, take),
            Self::Constant(rows) => take(rows.clone()),
            Self::Outer(_) => take(outer.clone()),
            Self::Filter(input, terms) => input.feed(terms, wanted, outer, &mut |batch| {
                take(frame::filter(
                    &frame::keep(&batch, |id| wanted.contains(id))?,
                    &expr::passing(terms, &batch)?,
                )?)
            }),
            Self::Compute(input, added) => {
                let (ids, exprs): (Vec<_>, Vec<_>) =
                    added.iter().filter(|(id, _)| wanted.contains(id)).cloned().unzip();
                input.feed(&exprs, wanted, outer, &mut |batch| {
                    let added = columns(&exprs, &batch)?;
                    take(frame::widen(batch, ids.iter().zip(added).map(|(id, series)| named(id, series)))?)
                })
            }
            Self::Unnest(input, lists) => {
                let exprs: Vec<_> = lists.iter().map(|(_, list)| list.clone()).collect();
                input.feed(&exprs, wanted, outer, &mut |batch| take(unnest(&batch, lists, wanted)?))
            }
            Self::Join(join) => join.run(wanted, outer, take),
            Self::Group(input, grouping) => {
                take(grouping.run(&input.collect(&grouping.needs(wanted), outer)?, wanted, outer)?)
            }
            Self::Window(input, windows) => {
                let windows: Vec<_> = windows.iter().filter(|(id, _)| wanted.contains(id)).collect();
                let rows = input
                    .collect(&and(wanted, windows.iter().flat_map(|(_, window)| window.exprs())), outer)?;
                let added = windows.iter().map(|(id, window)| Ok(named(id, window.run(&rows)?)));
                let added = added.collect::<Result<Vec<_>>>()?;
                take(frame::widen(rows, added)?)
            }
            Self::Sort { input, keys, first } => take(sort::sorted(input, keys, *first, wanted, outer)?),
            Self::Limit { input, each, places } => sort::limit(input, each, places, wanted, outer, take),
            Self::Sets { sides, columns, kind } => kind.run(sides, columns, wanted, outer, take),
        }
    }

    /// The first of the rows that share these values.
    pub fn distinct(self, each: Vec<Expr>) -> Self {
        Self::Limit { input: Box::new(self), each, places: 0..1 }
    }

    pub fn collect(&self, wanted: &Ids, outer: &DataFrame) -> Result<DataFrame> {
        let mut batches = Vec::new();
        self.run(wanted, outer, &mut |batch| {
            batches.push(batch);
            Ok(true)
        })?;
        frame::stack(batches)
    }

    /// Runs for a step that works out these expressions.
    fn feed(&self, exprs: &[Expr], wanted: &Ids, outer: &DataFrame, take: Take<'_>) -> Result<bool> {
        let wanted = and(wanted, exprs);
        match exprs.iter().any(|expr| expr.cost == Cost::EachCall) {
            true => take(self.collect(&wanted, outer)?),
            false => self.run(&wanted, outer, take),
        }
    }
}

fn read(
    rows: &dyn RowSource,
    columns: &[(Id, PlSmallStr)],
    terms: &[Expr],
    wanted: &Ids,
    take: Take<'_>,
) -> Result<bool> {
    let among = |ids: &Ids| -> (Vec<_>, Vec<_>) {
        columns.iter().filter(|(id, _)| ids.contains(id)).cloned().unzip()
    };
    fn renamed(batch: &DataFrame, ids: &[Id]) -> Result<DataFrame> {
        let columns =
            batch.columns().iter().zip(ids).map(|(column, id)| column.clone().with_name(id.clone()));
        Ok(DataFrame::new(batch.height(), columns.collect())?)
    }
    let filter = (!terms.is_empty()).then(|| {
        let ((ids, columns), terms) = (among(&expr::ids(terms)), terms.to_vec());
        Filter { columns, test: Arc::new(move |batch| expr::passing(&terms, &renamed(batch, &ids)?)) }
    });
    let (ids, names) = among(wanted);
    rows.read(&names, filter, &mut |batch| take(renamed(&batch, &ids)?))
}

fn unnest(rows: &DataFrame, lists: &[(Id, Expr)], wanted: &Ids) -> Result<DataFrame> {
    let items = |(_, list): &(Id, Expr)| {
        let own = |list: Value<'_>| if let Value::List(items) = list { items } else { Vec::new() };
        Ok(values(&list.column(rows)?)?.map(own).collect::<Vec<_>>())
    };
    let all = lists.iter().map(items).collect::<Result<Vec<_>>>()?;
    let length = |row: usize| all.iter().map(|lists| lists[row].len()).max().unwrap_or(0);
    let places = || (0..rows.height()).flat_map(|row| (0..length(row)).map(move |place| (row, place)));
    let column = |((id, list), own): (&(Id, Expr), &Vec<Vec<Value<'static>>>)| {
        let mut items = places().map(|(row, place)| Ok(own[row].get(place).cloned().unwrap_or(Value::Null)));
        Ok(named(id, series(list.kind.stored().inner_dtype().unwrap_or(&DataType::Boolean), &mut items)?))
    };
    let repeats = frame::indices(places().map(|(row, _)| row as IdxSize).collect());
    let repeated = frame::take(&frame::keep(rows, |id| wanted.contains(id))?, &repeats)?;
    frame::widen(repeated, lists.iter().zip(&all).map(column).collect::<Result<Vec<_>>>()?)
}
