//! From sqlparser's syntax tree to a plan. Every part of the tree is either understood or refused.

mod aggregates;
mod call;
mod expression;
mod from;
mod items;
mod literals;
mod query;
mod scope;
mod select;
mod subquery;
mod windows;

use std::collections::BTreeSet;

use anyhow::Result;
use polars::prelude::{DataFrame, Schema};
use sqlparser::ast;

pub(super) use self::scope::Names;
use self::scope::Scope;
use super::Catalog;
use super::expr::{Expr, Id};
use super::limits::Room;
use super::plan::Plan;
use super::types::Type;

/// The most tables and `SELECT`s of a query, with each `WITH` written out wherever it is named.
const STEPS: usize = 2000;

/// The most columns of a `SELECT`.
const COLUMNS: usize = 10_000;

/// A column, as a query knows it.
#[derive(Clone)]
pub(super) struct Field {
    pub table: Option<String>,
    pub name: String,
    pub value: Expr,
    /// `USING` has merged it with another, so that it can only be named with its table.
    is_merged: bool,
}

impl Field {
    /// What a copy of it takes, with what the allocator adds.
    fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.name.len() + self.table.as_ref().map_or(0, String::len)
    }

    fn new(name: impl Into<String>, value: Expr) -> Self {
        Self { table: None, name: name.into(), value, is_merged: false }
    }
}

pub(super) struct Relation {
    pub plan: Plan,
    /// The value of each is a column of the plan.
    pub fields: Vec<Field>,
}

impl Relation {
    /// What a `SELECT` without `FROM` reads.
    fn one_row() -> Result<Self> {
        Ok(Self { plan: Plan::Constant(DataFrame::new(1, Vec::new())?), fields: Vec::new() })
    }
}

pub(super) struct Binder<'a> {
    catalog: &'a Catalog<'a>,
    /// The tables of `WITH` that are in sight, the innermost last.
    with: Vec<&'a ast::Cte>,
    scope: Scope<'a>,
    /// The scopes of the queries around this one, the innermost last.
    around: Vec<Scope<'a>>,
    ids: usize,
    steps: usize,
    /// For the fields of all the tables so far.
    room: Room,
    /// The columns that have been named.
    pub named: BTreeSet<String>,
}

impl<'a> Binder<'a> {
    pub fn new(catalog: &'a Catalog<'a>) -> Self {
        let (with, around, room, named) = Default::default();
        Self { catalog, with, scope: Scope::default(), around, ids: 0, steps: 0, room, named }
    }

    /// A condition on one row, whose columns have their own names as ids.
    pub fn condition(&mut self, condition: &'a ast::Expr, table: &str, columns: &Schema) -> Result<Expr> {
        let condition = self.of_columns("a condition", condition, table, columns)?;
        if !matches!(condition.kind, Type::Flag | Type::Null) {
            refuse!(Condition; "this is not true or false,");
        }
        Ok(condition)
    }

    /// The same for a number, which is made a real.
    pub fn formula(&mut self, formula: &'a ast::Expr, table: &str, columns: &Schema) -> Result<Expr> {
        let formula = self.of_columns("a formula", formula, table, columns)?;
        if !formula.kind.is_number() {
            refuse!("this is {}, and not a number", formula.kind);
        }
        crate::functions::cast::to(&formula, &Type::Real)
    }

    fn of_columns(&mut self, user: &str, expr: &'a ast::Expr, table: &str, columns: &Schema) -> Result<Expr> {
        let field = |(name, kind): (&Id, _)| Field {
            table: Some(table.into()),
            ..Field::new(name.as_str(), Expr::of_column(name.clone(), Type::of(kind)))
        };
        self.scope = Scope::of(columns.iter().map(field).collect());
        self.of_one_row(user, expr)
    }

    /// No table's column is called so.
    fn new_id(&mut self) -> Id {
        self.ids += 1;
        format!("\0{}", self.ids).into()
    }

    fn count_step(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps > STEPS {
            refuse!("a query may have {STEPS} tables and SELECTs at most, with each WITH written out");
        }
        Ok(())
    }

    /// The plan, with a column for each field that is not one yet.
    fn relation(&mut self, plan: Plan, mut fields: Vec<Field>) -> Relation {
        let mut added = Vec::new();
        for field in fields.iter_mut().filter(|field| field.value.id().is_none()) {
            let id = self.new_id();
            let column = Expr::of_column(id.clone(), field.value.kind.clone());
            added.push((id, std::mem::replace(&mut field.value, column)));
        }
        Relation { plan: if added.is_empty() { plan } else { Plan::Compute(Box::new(plan), added) }, fields }
    }
}

/// Refuses a part of SQL that means nothing here, and shows how it begins.
fn unknown<T>(part: &dyn std::fmt::Display) -> Result<T> {
    let text = part.to_string();
    let shown: String = text.chars().take(80).collect();
    let more = if shown.len() < text.len() { "..." } else { "" };
    refuse!(
        "`{shown}{more}` has SQL that trawl lacks. docs/sql.md lists what it has; for more, open the table in DuckDB"
    )
}
