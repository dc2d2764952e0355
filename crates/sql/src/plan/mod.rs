//! The steps of a query. Each hands its rows on in batches, in only the columns that are wanted.

pub(super) mod aggregate;
pub(super) mod join;
pub(super) mod numbering;
mod pushdown;
pub(super) mod sort;
pub(super) mod window;

use anyhow::Result;
use polars::prelude::*;
use trawl_work::parallel;

use self::aggregate::Grouping;
use self::join::{Join, Sets};
use self::sort::SortKey;
use self::window::Window;
use super::expr::{self, Cost, Expr, Id, Ids};
use crate::limits::sized::{self, Held, Lists};
use crate::limits::{self, Pile, Room};
use crate::types::Type;
use crate::value::Value;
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

fn columns(exprs: &[Expr], rows: &DataFrame) -> Result<(Vec<Series>, Room)> {
    sized::kept(exprs.iter().map(|expr| expr.column(rows)))
}

/// Frees the rows, and what else the step holds, before the next step is given what it made of them.
fn then(rows: Held, step: impl FnOnce(&DataFrame) -> Result<DataFrame>, take: Take<'_>) -> Result<bool> {
    let made = step(&rows)?;
    drop(rows);
    take(made)
}

/// Steps call one another as deep as the plan is. Each gets the stack that the deepest expression needs.
fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(parallel::STACK, 4 * parallel::STACK, work)
}

fn named(id: &Id, series: Series) -> Column {
    series.with_name(id.clone()).into_column()
}

impl Plan {
    /// Hands `take` the rows, with those of the wanted columns that this plan has. There is a first
    /// batch even if there is no row. Returns whether to go on.
    pub fn run(&self, wanted: &Ids, outer: &DataFrame, take: Take<'_>) -> Result<bool> {
        let mut count = 0;
        let take = &mut |batch: DataFrame| {
            count += batch.height();
            limits::rows("a step of this query would make", count)?;
            let height = batch.height();
            let columns = batch.into_columns().into_iter().filter(|column| wanted.contains(column.name()));
            with_stack(|| take(DataFrame::new(height, columns.collect())?))
        };
        with_stack(|| self.step(wanted, outer, take))
    }

    fn step(&self, wanted: &Ids, outer: &DataFrame, take: Take<'_>) -> Result<bool> {
        match self {
            Self::Table { rows, columns, terms } => read(&**rows, columns, terms, wanted, take),
            Self::Constant(rows) => take(rows.clone()),
            Self::Outer(_) => take(outer.clone()),
            Self::Filter(input, terms) => input.feed(terms, wanted, outer, &mut |batch| {
                let step = |rows: &DataFrame| {
                    let mask = expr::passing(terms, rows)?;
                    Ok(sized::filter(&frame::keep(rows, |id| wanted.contains(id))?, &mask)?.release())
                };
                then(batch, step, take)
            }),
            Self::Compute(input, added) => {
                let (ids, exprs): (Vec<_>, Vec<_>) =
                    added.iter().filter(|(id, _)| wanted.contains(id)).cloned().unzip();
                let step = |rows: &DataFrame| {
                    let (added, _) = columns(&exprs, rows)?;
                    frame::widen(rows.clone(), ids.iter().zip(added).map(|(id, series)| named(id, series)))
                };
                input.feed(&exprs, wanted, outer, &mut |batch| then(batch, step, take))
            }
            Self::Unnest(input, lists) => {
                let exprs: Vec<_> = lists.iter().map(|(_, list)| list.clone()).collect();
                input.feed(&exprs, wanted, outer, &mut |batch| unnest(&batch, lists, wanted, take))
            }
            Self::Join(join) => join.run(wanted, outer, take),
            Self::Group(input, grouping) => {
                let rows = input.collect(&grouping.needs(wanted), outer)?.in_pieces()?;
                then(rows, |rows| grouping.run(rows, wanted, outer), take)
            }
            Self::Window(input, windows) => {
                let windows: Vec<_> = windows.iter().filter(|(id, _)| wanted.contains(id)).collect();
                let rows = input
                    .collect(&and(wanted, windows.iter().flat_map(|(_, window)| window.exprs())), outer)?
                    .finish()?;
                let step = |rows: &DataFrame| {
                    let (added, _) = sized::kept(windows.iter().map(|(_, window)| window.run(rows)))?;
                    frame::widen(
                        rows.clone(),
                        windows.iter().zip(added).map(|((id, _), series)| named(id, series)),
                    )
                };
                then(rows, step, take)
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

    fn collect(&self, wanted: &Ids, outer: &DataFrame) -> Result<Pile> {
        let mut pile = Pile::default();
        self.run(wanted, outer, &mut |batch| pile.push(&batch).map(|()| true))?;
        Ok(pile)
    }

    /// Runs for a step that works out these expressions.
    fn feed(
        &self,
        exprs: &[Expr],
        wanted: &Ids,
        outer: &DataFrame,
        take: &mut dyn FnMut(Held) -> Result<bool>,
    ) -> Result<bool> {
        let wanted = and(wanted, exprs);
        match exprs.iter().any(|expr| expr.cost == Cost::EachCall) {
            true => take(self.collect(&wanted, outer)?.finish()?),
            false => self.run(&wanted, outer, &mut |batch| take(Held::new(batch)?)),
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

fn unnest(rows: &DataFrame, lists: &[(Id, Expr)], wanted: &Ids, take: Take<'_>) -> Result<bool> {
    let as_list = |list: &Expr| match list.kind {
        Type::Null => Expr::constant(Value::Null, Type::Null.list()),
        _ => list.clone(),
    };
    let (columns, _room) =
        sized::kept(lists.iter().map(|(_, list)| sized::in_one_piece(as_list(list).column(rows)?)))?;
    let all = columns.iter().map(Lists::new).collect::<Result<Vec<_>>>()?;
    let rows = frame::keep(rows, |id| wanted.contains(id))?;
    let step = sized::batch_rows(rows.materialized_column_iter().chain(all.iter().map(|lists| &lists.items)));
    let length = |row| all.iter().filter_map(|lists| Some(lists.places(row)?.len())).max().unwrap_or(0);
    let mut places = (0..rows.height()).flat_map(|row| (0..length(row)).map(move |place| (row, place)));
    loop {
        let _room = Room::new(step * size_of::<(usize, usize)>())?;
        let some: Vec<_> = places.by_ref().take(step).collect();
        let items = |lists: &Lists| {
            let place = |&(row, place): &(usize, usize)| Some(lists.places(row)?.nth(place)? as IdxSize);
            sized::take_values(&lists.items, &some.iter().map(place).collect())
        };
        let repeated =
            sized::take(&rows, &frame::indices(some.iter().map(|&(row, _)| row as IdxSize).collect()))?;
        let (items, _) = sized::kept(all.iter().map(items))?;
        let items = lists.iter().zip(items).map(|((id, _), items)| named(id, items));
        let goes_on = take(frame::widen(repeated.release(), items)?)?;
        if !goes_on || some.len() < step {
            return Ok(goes_on);
        }
    }
}
