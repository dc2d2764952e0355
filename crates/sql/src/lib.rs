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
mod mistake;
mod parse;
mod plan;
mod source;
mod types;
pub mod value;

use std::collections::BTreeSet;

use anyhow::Result;
use polars::prelude::*;

use self::bind::Binder;
use self::expr::{Expr, Ids};
pub use self::mistake::{Example, Mistake};
use self::plan::Plan;
pub use self::source::{Filter, RowSource};

/// A syntax tree is as deep as its longest chain of operators, and is walked by recursion.
fn with_room<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    stacker::grow(512 << 20, || frame::guard(work))
}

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
        with_room(|| {
            let query = parse::query(text)?;
            let mut binder = Binder::new(tables);
            let result = binder.query(&query)?;
            let mut headings = Vec::new();
            for field in &result.fields {
                let qualified = field.table.iter().map(|table| format!("{}:{table}", field.name));
                let numbered = (1..).map(|number| format!("{}_{number}", field.name));
                let is_free = |name: &String| {
                    !headings.contains(name)
                        && (*name == field.name || result.fields.iter().all(|other| other.name != *name))
                };
                let heading = [field.name.clone()].into_iter().chain(qualified).chain(numbered).find(is_free);
                headings.extend(heading);
            }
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
        let mut give = |batch: DataFrame| {
            let column = |(index, column): (usize, &Expr)| {
                // A table's own column keeps its 32 bits.
                let values = match column.id() {
                    Some(id) => batch.column(id)?.clone(),
                    None => column.column(&batch)?.into_column(),
                };
                Ok(values.with_name(index.to_string().into()))
            };
            let columns = self.columns.iter().enumerate().map(column).collect::<Result<_>>()?;
            take(DataFrame::new(batch.height(), columns)?).map(|()| true)
        };
        with_room(|| self.plan.run(&expr::ids(&self.columns), &DataFrame::empty(), &mut give)).map(drop)
    }
}

/// A condition that is known to fit some columns.
pub struct Condition(Expr);

impl Condition {
    /// The columns may be named with `table` before them.
    pub fn new(text: &str, table: &str, columns: &Schema, tables: &Catalog<'_>) -> Result<Self> {
        with_room(|| {
            let condition = parse::condition(text)?;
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
        Filter {
            columns: columns.into_iter().collect(),
            test: Arc::new(move |rows| expr::passing(&terms, rows)),
        }
    }

    /// Whether a value that is true or false while some columns are null stays so whatever they
    /// come to hold. `IS NULL`, `coalesce` and `CASE` break that.
    pub fn treats_null_as_unknown(&self) -> bool {
        !self.0.sees_nulls()
    }
}
