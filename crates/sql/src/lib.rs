//! SQL with DuckDB's meaning, run on polars' data frames. It knows nothing of what the tables hold.
//!
//! `parse` makes sqlparser's syntax tree. `bind` gives every name its column and every value
//! its type, and refuses whatever it does not know. The result is a `plan` of steps, whose
//! expressions are made of `functions`.

/// Returns an error that is the query's fault, and so ends the program with status 2.
/// An [`Example`] and a semicolon may go first.
macro_rules! refuse {
    ($example:expr; $($text:tt)*) => {
        return Err(crate::Mistake::WithExample(format!($($text)*), { use crate::Example::*; $example }).into())
    };
    ($($text:tt)*) => {
        return Err(trawl_work::usage(format!($($text)*)))
    };
}

mod bind;
mod expr;
pub mod frame;
mod functions;
mod limits;
mod mistake;
mod parse;
mod plan;
mod source;
mod types;
pub mod value;

use std::collections::BTreeSet;
use std::sync::RwLock;

use anyhow::Result;
use polars::prelude::*;

use self::bind::{Binder, Names};
use self::expr::{Expr, Ids};
use self::limits::Room;
use self::limits::sized::{self, Held};
pub use self::mistake::{Example, Mistake};
use self::plan::Plan;
pub use self::source::{Filter, RowSource};

/// A syntax tree is as deep as its longest chain of operators, and is walked by recursion.
fn with_deep_stack<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    stacker::grow(512 << 20, || frame::guard(work))
}

/// A writer may keep a copy of so many rows, to lay out its columns by them.
pub const FIRST_ROWS: usize = 2000;

/// What a query may read.
pub struct Catalog<'a> {
    pub tables: Vec<(&'static str, Arc<dyn RowSource>)>,
    pub open: Option<Open<'a>>,
}

/// What `read_parquet` does with a file's name.
type Open<'a> = &'a dyn Fn(&str) -> Result<Arc<dyn RowSource>>;

pub struct Query {
    plan: Plan,
    columns: Vec<Expr>,
    /// One for each column, and no two the same.
    pub headings: Vec<String>,
    /// The columns that the query names.
    pub named: BTreeSet<String>,
}

impl Query {
    pub fn new(text: &str, tables: &Catalog<'_>) -> Result<Self> {
        with_deep_stack(|| {
            let query = parse::query(text)?;
            let mut binder = Binder::new(tables);
            let result = binder.query(&query)?;
            let (own, mut names) =
                (BTreeSet::from_iter(result.fields.iter().map(|field| &*field.name)), Names::default());
            let heading = |field: &bind::Field| {
                let qualified = field.table.as_ref().map(|table| format!("{}:{table}", field.name));
                names.free(&field.name, qualified, |name| !own.contains(name))
            };
            let headings = result.fields.iter().map(heading).collect();
            let columns = result.fields.into_iter().map(|field| functions::cast::for_output(field.value));
            Ok(Self {
                plan: result.plan,
                columns: columns.collect::<Result<_>>()?,
                headings,
                named: binder.named,
            })
        })
    }

    /// Hands the rows to `take` in batches, of which there is at least one.
    pub fn run(&self, take: &mut dyn FnMut(DataFrame) -> Result<()>) -> Result<()> {
        let (mut room, mut first) = (Room::default(), FIRST_ROWS);
        let mut give = |batch: DataFrame| {
            let batch = Held::new(batch)?;
            // A table's own column keeps its 32 bits.
            let values = |column: &Expr| match column.id() {
                Some(id) => Ok(batch.column(id)?.as_materialized_series().clone()),
                None => column.column(&batch),
            };
            let (columns, _room) = sized::kept(self.columns.iter().map(values))?;
            room.grow(columns.iter().map(|column| sized::weight(&column.slice(0, first))).sum())?;
            first = first.saturating_sub(batch.height());
            sized::in_batches(frame::unnamed(&columns)?, take).map(|()| true)
        };
        frame::guard(|| self.plan.run(&expr::ids(&self.columns), &DataFrame::empty(), &mut give)).map(drop)
    }
}

/// A condition that is known to fit some columns.
pub struct Condition(Expr);

impl Condition {
    /// The columns may be named with `table` before them.
    pub fn new(text: &str, table: &str, columns: &Schema, tables: &Catalog<'_>) -> Result<Self> {
        with_deep_stack(|| {
            let condition = parse::expression(text, "condition", "an AND")?;
            Binder::new(tables).condition(&condition, table, columns).map(Self)
        })
    }

    /// The columns that it mentions, each once.
    pub fn columns(&self) -> Vec<PlSmallStr> {
        expr::ids([&self.0]).into_iter().collect()
    }

    /// Its value in each row.
    pub fn values(&self, rows: &DataFrame) -> Result<Vec<Option<bool>>> {
        frame::guard(|| Ok(self.0.column(rows)?.bool()?.iter().collect()))
    }

    /// Keeps the rows for which it is true, which null is not.
    pub fn filter(&self) -> Filter {
        let terms = self.0.terms();
        let columns: Ids = expr::ids(&terms);
        let (reads_table, turn) = (self.0.cost == expr::Cost::EachCall, RwLock::new(()));
        let test = move |rows: &DataFrame| {
            let shared = turn.read();
            match expr::passing(&terms, rows) {
                // Each thread runs the subquery, and there may be memory for only one at a time.
                Err(_) if reads_table => {
                    drop(shared);
                    let _alone = turn.write();
                    expr::passing(&terms, rows)
                }
                result => result,
            }
        };
        Filter { columns: columns.into_iter().collect(), test: Arc::new(test) }
    }

    /// Whether a value that is true or false while some columns are null stays so whatever they
    /// come to hold. `IS NULL`, `coalesce` and `CASE` break that.
    pub fn treats_null_as_unknown(&self) -> bool {
        !self.0.sees_nulls()
    }
}

/// A number for each row, as in `bxb * 100 + own_er`. A flag counts as 0 or 1.
pub struct Formula(Expr);

impl Formula {
    /// The columns may be named with `table` before them.
    pub fn new(text: &str, table: &str, columns: &Schema, tables: &Catalog<'_>) -> Result<Self> {
        with_deep_stack(|| {
            let formula = parse::expression(text, "formula", "an operator")?;
            Binder::new(tables).formula(&formula, table, columns).map(Self)
        })
    }

    /// The columns that it mentions, each once.
    pub fn columns(&self) -> Vec<PlSmallStr> {
        expr::ids([&self.0]).into_iter().collect()
    }

    /// Its value in each row.
    pub fn values(&self, rows: &DataFrame) -> Result<Vec<Option<f64>>> {
        frame::guard(|| Ok(self.0.column(rows)?.f64()?.iter().collect()))
    }
}
