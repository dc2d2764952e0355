//! Functions of lists. Places count from 1.

use anyhow::Result;

use super::cast::{self, unify};
use super::compare::{Choices, Comparison};
use super::numbers::{arithmetic, fitting, number_type};
use super::{expect, lenient, strict, texts};
use crate::expr::Expr;
use crate::types::Type;
use crate::value::Value;

pub(crate) fn item_type(user: &str, list: &Expr) -> Result<Type> {
    match &list.kind {
        Type::List(item) => Ok(Type::clone(item)),
        Type::Null => Ok(Type::Null),
        other => refuse!("{user} takes a list, and this is {other}"),
    }
}

/// `[a, b, c]`
pub(crate) fn list(items: &[Expr]) -> Result<Expr> {
    let (items, kind) = unify("a list", items)?;
    lenient("list", kind.list(), items, |row| Ok(Value::List(row.iter().map(Value::owned).collect())))
}

/// The list and the value, with the value and the items in one type.
fn with_item(user: &str, list: &Expr, value: &Expr) -> Result<Vec<Expr>> {
    let item = Expr::of_column("".into(), item_type(user, list)?);
    let (mut both, kind) = unify(user, &[item, value.clone()])?;
    both[0] = cast::to(list, &kind.list())?;
    Ok(both)
}

/// `value = ANY (list)`, and the same with other comparisons.
pub(crate) fn any(comparison: Comparison, value: &Expr, list: &Expr) -> Result<Expr> {
    lenient(&format!("any {comparison:?}"), Type::Flag, with_item("ANY", list, value)?, move |row| {
        let items = if row[0].is_null() { Vec::new() } else { row[0].list().to_vec() };
        Ok(Choices::new(items).any(comparison, &row[1]))
    })
}

/// A place counted from 0. A negative one counts from the end.
fn offset(place: i64, length: i64) -> i64 {
    if place < 0 { length + place } else { place - 1 }
}

/// `x[place]`, of a list or of text.
pub(crate) fn element(subject: &Expr, place: &Expr) -> Result<Expr> {
    let kind = if subject.kind == Type::Text { Type::Text } else { item_type("[]", subject)? };
    strict("element", kind, vec![subject.clone(), expect("[]", place, Type::Whole)?], |row| match &row[0] {
        Value::Text(text) => {
            let start = offset(row[1].whole(), texts::length(text));
            Ok(texts::part(text, start..start + 1))
        }
        list => Ok(list
            .list()
            .get(offset(row[1].whole(), list.list().len() as i64) as usize)
            .cloned()
            .unwrap_or(Value::Null)),
    })
}

/// `x[first:last]`, of a list or of text.
pub(crate) fn slice(subject: &Expr, first: &Expr, last: &Expr) -> Result<Expr> {
    if subject.kind != Type::Text {
        item_type("[:]", subject)?;
    }
    let arguments =
        vec![subject.clone(), expect("[:]", first, Type::Whole)?, expect("[:]", last, Type::Whole)?];
    strict("slice", subject.kind.clone(), arguments, |row| {
        let places = |length| offset(row[1].whole(), length).max(0)..offset(row[2].whole(), length) + 1;
        Ok(match &row[0] {
            Value::Text(text) => texts::part(text, places(texts::length(text))),
            list => {
                let (items, places) = (list.list(), places(list.list().len() as i64));
                Value::List(
                    items
                        .iter()
                        .take(places.end.max(0) as usize)
                        .skip(places.start as usize)
                        .cloned()
                        .collect(),
                )
            }
        })
    })
}

fn known<'a>(list: &'a Value<'_>) -> impl Iterator<Item = &'a Value<'static>> {
    list.list().iter().filter(|item| !item.is_null())
}

fn sorted(items: impl IntoIterator<Item = Value<'static>>) -> Vec<Value<'static>> {
    let mut items = Vec::from_iter(items);
    items.sort_by(|one, other| one.order(other));
    items
}

fn sum(name: &str, list: &Expr) -> Result<Expr> {
    let kind = number_type(name, &[&Expr::of_column("".into(), item_type(name, list)?)])?;
    let kind = if kind == Type::Single { Type::Real } else { kind };
    strict("list sum", kind.clone(), vec![cast::to(list, &kind.list())?], |row| match known(&row[0]).next() {
        None => Ok(Value::Null),
        Some(Value::Real(_)) => Ok(known(&row[0]).map(Value::real).sum::<f64>().into()),
        Some(_) => fitting(known(&row[0]).try_fold(0i64, |sum, item| sum.checked_add(item.whole()))),
    })
}

pub(super) fn call(name: &str, arguments: &[Expr]) -> Result<Option<Expr>> {
    let is_list = |argument: &Expr| matches!(argument.kind, Type::List(_));
    // These names are of functions of text too.
    let short = match (name, name.strip_prefix("list_").or(name.strip_prefix("array_"))) {
        (_, Some(short)) => short,
        ("len" | "length" | "contains" | "||", _) if arguments.first().is_some_and(is_list) => name,
        ("||", _) if arguments.iter().any(is_list) => name,
        _ => return Ok(None),
    };
    if short == "value" {
        return list(arguments).map(Some);
    }
    let Some(list) = arguments.first() else { return Ok(None) };
    let (own, kind) = (vec![list.clone()], list.kind.clone());
    let item = || item_type(name, list);
    Ok(Some(match (short, &arguments[1..]) {
        ("len" | "length", []) => {
            item().and(strict("list length", Type::Whole, own, |row| Ok(row[0].list().len().into())))
        }
        ("count", []) => {
            item().and(strict("list count", Type::Whole, own, |row| Ok(known(&row[0]).count().into())))
        }
        ("contains" | "has", [value]) => {
            strict("list contains", Type::Flag, with_item(name, list, value)?, |row| {
                Ok(known(&row[0]).any(|item| item.order(&row[1]).is_eq()).into())
            })
        }
        ("extract" | "element" | "get", [place]) => element(list, place),
        ("slice", [first, last]) => slice(list, first, last),
        ("||", [_]) => {
            let (lists, kind) = unify("`||`", arguments)?;
            strict("list join", kind, lists, |row| Ok(Value::List([row[0].list(), row[1].list()].concat())))
        }
        ("reverse", []) => item().and(strict(name, kind, own, |row| {
            Ok(Value::List(row[0].list().iter().rev().cloned().collect()))
        })),
        ("sort", []) => {
            item().and(strict(name, kind, own, |row| Ok(Value::List(sorted(row[0].list().to_vec())))))
        }
        ("unique", []) => item().and(strict(name, Type::Whole, own, |row| {
            Ok(sorted(known(&row[0]).cloned()).chunk_by(|one, other| one.order(other).is_eq()).count().into())
        })),
        ("min" | "lower", []) => strict(name, item()?, own, |row| {
            Ok(known(&row[0]).min_by(|one, other| one.order(other)).cloned().unwrap_or(Value::Null))
        }),
        ("max" | "upper", []) => strict(name, item()?, own, |row| {
            Ok(known(&row[0]).max_by(|one, other| one.order(other)).cloned().unwrap_or(Value::Null))
        }),
        ("sum", []) => sum(name, list),
        ("avg" | "mean", []) => {
            arithmetic("/", &sum(name, list)?, &call("list_count", arguments)?.unwrap_or_else(Expr::null))
        }
        ("to_string", [between]) => {
            item()?;
            let arguments = vec![cast::to(list, &Type::Text.list())?, expect(name, between, Type::Text)?];
            strict(name, Type::Text, arguments, |row| {
                match known(&row[0]).map(Value::text).collect::<Vec<_>>() {
                    texts if texts.is_empty() && !row[0].list().is_empty() => Ok(Value::Null),
                    parts => texts::joined(&parts, row[1].text()),
                }
            })
        }
        _ => return Ok(None),
    }?))
}
