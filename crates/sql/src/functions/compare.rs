//! Comparing a value with another, or with any of many.

use std::cmp::Ordering;

use anyhow::Result;
use polars::prelude::{ChunkCompareEq, ChunkCompareIneq, IntoSeries};

use super::cast::unify;
use super::{lenient, logic, strict, whole_columns};
use crate::expr::Expr;
use crate::limits;
use crate::types::Type;
use crate::value::Value;

/// The longest list whose values are compared one by one. A longer one is searched.
const SHORT_LIST: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    fn sign(self) -> &'static str {
        ["=", "<>", "<", "<=", ">", ">="][self as usize]
    }

    fn holds(self, order: Ordering) -> bool {
        [order.is_eq(), order.is_ne(), order.is_lt(), order.is_le(), order.is_gt(), order.is_ge()]
            [self as usize]
    }

    pub fn opposite(self) -> Self {
        [Self::NotEqual, Self::Equal, Self::AtLeast, Self::Greater, Self::AtMost, Self::Less][self as usize]
    }

    pub fn of(self, one: &Expr, other: &Expr) -> Result<Expr> {
        let (sides, kind) = unify(&format!("`{}`", self.sign()), &[one.clone(), other.clone()])?;
        if let Type::List(_) = kind {
            return strict(self.sign(), Type::Flag, sides, move |row| {
                Ok(self.holds(row[0].order(&row[1])).into())
            });
        }
        whole_columns(self.sign(), Type::Flag, false, sides, move |sides| {
            let (one, other) = (&sides[0], &sides[1]);
            let flags = match self {
                Self::Equal => one.equal(other),
                Self::NotEqual => one.not_equal(other),
                Self::Less => one.lt(other),
                Self::AtMost => one.lt_eq(other),
                Self::Greater => one.gt(other),
                Self::AtLeast => one.gt_eq(other),
            };
            Ok(flags?.into_series())
        })
    }
}

/// `IS NOT DISTINCT FROM`, for which null equals null.
pub(crate) fn is_same(one: &Expr, other: &Expr) -> Result<Expr> {
    let (sides, _) = unify("IS DISTINCT FROM", &[one.clone(), other.clone()])?;
    lenient("is same", Type::Flag, sides, |row| Ok(row[0].order(&row[1]).is_eq().into()))
}

/// The values after `IN` or `ANY`.
#[derive(Clone, Default)]
pub(crate) struct Choices {
    /// Without the nulls.
    sorted: Vec<Value<'static>>,
    has_null: bool,
}

impl Choices {
    pub fn new(mut sorted: Vec<Value<'static>>) -> Self {
        let has_null = sorted.iter().any(Value::is_null);
        sorted.retain(|value| !value.is_null());
        sorted.sort_unstable_by(|one, other| one.order(other));
        Self { sorted, has_null }
    }

    /// Whether the comparison holds with any of them. Null leaves that open, unless there is none.
    pub fn any(&self, comparison: Comparison, value: &Value<'_>) -> Value<'static> {
        if value.is_null() {
            return (self.sorted.is_empty() && !self.has_null).then_some(false).into();
        }
        let holds = match comparison {
            Comparison::Equal => self.sorted.binary_search_by(|choice| choice.order(value)).is_ok(),
            _ => self
                .sorted
                .first()
                .into_iter()
                .chain(self.sorted.last())
                .any(|end| comparison.holds(value.order(end))),
        };
        (holds || !self.has_null).then_some(holds).into()
    }
}

/// `value IN (list)`
pub(crate) fn is_in(value: &Expr, list: &[Expr]) -> Result<Expr> {
    let (mut list, _) = unify("IN", &[list, std::slice::from_ref(value)].concat())?;
    let value = list.pop().unwrap_or_else(Expr::null);
    // Each is copied, and spelled out with escapes in the name.
    limits::fits(8 * list.iter().filter_map(Expr::value).map(Value::bytes).sum::<usize>())?;
    let constants: Option<Vec<_>> = list.iter().map(|item| item.value().cloned()).collect();
    match constants.filter(|constants| constants.len() > SHORT_LIST) {
        Some(constants) => {
            let (name, choices) = (format!("in {constants:?}"), Choices::new(constants));
            strict(&name, Type::Flag, vec![value], move |row| Ok(choices.any(Comparison::Equal, &row[0])))
        }
        None => {
            logic::any(list.iter().map(|item| Comparison::Equal.of(&value, item)).collect::<Result<_>>()?)
        }
    }
}

/// The terms of an `OR`, with `a = 1 OR a = 2 OR ...` made one search where that pays.
pub(crate) fn gather_equalities(terms: Vec<Expr>) -> Result<Vec<Expr>> {
    /// More values than this are seldom compared with long lists, and looking for each costs time.
    const SUBJECTS: usize = 16;
    if terms.len() <= SHORT_LIST {
        return Ok(terms);
    }
    let (mut lists, mut rest) = (Vec::<(Expr, Vec<Expr>)>::new(), Vec::new());
    for term in terms {
        let sides = term.sides().filter(|[_, constant]| constant.value().is_some());
        match (sides, sides.and_then(|[subject, _]| lists.iter().position(|(own, _)| own == subject))) {
            (Some([_, constant]), Some(place)) => lists[place].1.push(constant.clone()),
            (Some([subject, constant]), None) if lists.len() < SUBJECTS => {
                lists.push((subject.clone(), vec![constant.clone()]))
            }
            _ => rest.push(term),
        }
    }
    lists.iter().map(|(subject, list)| is_in(subject, list)).chain(rest.into_iter().map(Ok)).collect()
}
