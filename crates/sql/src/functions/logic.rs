//! Flags, nulls and choices between values.

use anyhow::Result;
use polars::prelude::IntoSeries;

use super::cast::{self, unify};
use super::compare::Comparison;
use super::{expect, lenient, whole_columns};
use crate::expr::{Expr, Operator};
use crate::types::Type;
use crate::value::Value;

fn join(word: &str, operator: Operator, terms: Vec<Expr>) -> Result<Expr> {
    let mut flat = Vec::new();
    for term in terms {
        match term.operator == operator {
            true => flat.extend(term.arguments.iter().cloned()),
            false => flat.push(expect(word, &term, Type::Flag)?),
        }
    }
    if flat.len() == 1 { Ok(flat.remove(0)) } else { Expr::new(operator, Type::Flag, flat) }
}

pub(crate) fn all(terms: Vec<Expr>) -> Result<Expr> {
    join("AND", Operator::And, terms)
}

pub(crate) fn any(terms: Vec<Expr>) -> Result<Expr> {
    join("OR", Operator::Or, terms)
}

pub(crate) fn not(flag: &Expr) -> Result<Expr> {
    let flag = expect("NOT", flag, Type::Flag)?;
    whole_columns("not", Type::Flag, false, vec![flag], |flags| Ok((!flags[0].bool()?).into_series()))
}

pub(crate) fn is_null(value: &Expr) -> Result<Expr> {
    whole_columns("is null", Type::Flag, true, vec![value.clone()], |all| Ok(all[0].is_null().into_series()))
}

/// `IS TRUE` or `IS FALSE`, which are never null.
pub(crate) fn is(value: &Expr, wanted: bool) -> Result<Expr> {
    let flag = cast::to(value, &Type::Flag)?;
    all(vec![if wanted { flag.clone() } else { not(&flag)? }, not(&is_null(&flag)?)?])
}

/// The result of the first condition that is true, or else the one after them.
pub(crate) fn case(user: &str, conditions: &[Expr], results: &[Expr]) -> Result<Expr> {
    let (results, kind) = unify(user, results)?;
    let mut arguments = Vec::new();
    for (index, result) in results.into_iter().enumerate() {
        arguments
            .extend(conditions.get(index).map(|condition| expect(user, condition, Type::Flag)).transpose()?);
        arguments.push(result);
    }
    Expr::new(Operator::Case, kind, arguments)
}

pub(crate) fn coalesce(values: &[Expr]) -> Result<Expr> {
    let known = values[..values.len() - 1].iter().map(|value| not(&is_null(value)?));
    case("coalesce", &known.collect::<Result<Vec<_>>>()?, values)
}

pub(super) fn call(name: &str, arguments: &[Expr]) -> Result<Option<Expr>> {
    Ok(Some(match (name, arguments) {
        ("coalesce", [_, ..]) | ("ifnull", [_, _]) => coalesce(arguments)?,
        ("if", [condition, _, _]) => case(name, std::slice::from_ref(condition), &arguments[1..])?,
        ("nullif", [value, other]) => {
            case(name, &[Comparison::Equal.of(value, other)?], &[Expr::null(), value.clone()])?
        }
        ("greatest" | "least", [_, ..]) => {
            let ((values, kind), is_least) = (unify(name, arguments)?, name == "least");
            lenient(name, kind, values, move |row| {
                let known = row.iter().filter(|value| !value.is_null());
                let best =
                    known.reduce(|best, next| if next.order(best).is_lt() == is_least { next } else { best });
                Ok(best.map_or(Value::Null, Value::owned))
            })?
        }
        _ => return Ok(None),
    }))
}
