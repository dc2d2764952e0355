//! Operators and functions of one row: the types that each takes and gives, and its values.

pub(super) mod cast;
pub(super) mod compare;
mod dates;
pub(super) mod lists;
pub(super) mod logic;
pub(super) mod numbers;
pub(super) mod texts;

use anyhow::Result;
use polars::prelude::Series;

use super::expr::{self, Cost, Each, Expr, Function, Operator};
use super::types::Type;
use crate::value::Value;

/// A call of the function of that name.
pub(super) fn named(name: &str, arguments: &[Expr]) -> Result<Expr> {
    for family in [logic::call, lists::call, numbers::call, texts::call, dates::call] {
        if let Some(expr) = family(name, arguments)? {
            return Ok(expr);
        }
    }
    let (count, ending) = (arguments.len(), if arguments.len() == 1 { "" } else { "s" });
    refuse!("there is no function `{name}` of {count} argument{ending}; docs/sql.md lists the functions")
}

/// A function that goes row by row, and gives null if any argument is null.
fn strict(name: &str, kind: Type, arguments: Vec<Expr>, each: impl Each) -> Result<Expr> {
    let each =
        move |row: &[Value<'_>]| if row.iter().any(Value::is_null) { Ok(Value::Null) } else { each(row) };
    let kernel = expr::by_row(&kind, Box::new(each));
    let function = Function { name: name.into(), cost: Cost::EachRow, sees_nulls: false, kernel };
    Expr::new(Operator::Call(function), kind, arguments)
}

/// One that is shown nulls too.
fn lenient(name: &str, kind: Type, arguments: Vec<Expr>, each: impl Each) -> Result<Expr> {
    let kernel = expr::by_row(&kind, Box::new(each));
    let function = Function { name: name.into(), cost: Cost::EachRow, sees_nulls: true, kernel };
    Expr::new(Operator::Call(function), kind, arguments)
}

/// One that polars works out for whole columns.
fn whole_columns(
    name: &str,
    kind: Type,
    sees_nulls: bool,
    arguments: Vec<Expr>,
    kernel: impl Fn(&[Series]) -> Result<Series> + Send + Sync + 'static,
) -> Result<Expr> {
    let function =
        Function { name: name.into(), cost: Cost::Little, sees_nulls, kernel: std::sync::Arc::new(kernel) };
    Expr::new(Operator::Call(function), kind, arguments)
}

/// The argument as the type that `user` takes: any number for a real, and else that very type.
pub(super) fn expect(user: &str, argument: &Expr, wanted: Type) -> Result<Expr> {
    let fits = match (&argument.kind, &wanted) {
        (Type::Null, _) | (Type::Flag, Type::Whole) => true,
        (Type::Whole, Type::Flag) => argument.value().is_some(),
        (own, Type::Real) => own.is_number(),
        (own, wanted) => own == wanted,
    };
    if !fits {
        let wrong = format!("{user} takes {wanted}, and this is {}", argument.kind);
        let advice = match wanted {
            Type::Flag => refuse!(Comparison; "{wrong}: compare it with something,"),
            Type::Text => "make it that with ::TEXT",
            Type::Whole => "make it that with ::INT",
            _ => "make it that with ::DOUBLE",
        };
        refuse!("{wrong}: {advice}");
    }
    cast::to(argument, &wanted)
}
