//! A query inside an expression. One that names columns of the query around it is run once for all
//! the different values that they have, as a join, and not once for each row.

use anyhow::Result;
use polars::prelude::*;
use sqlparser::ast;

use super::query::Captured;
use super::{Binder, Relation};
use crate::expr::{self, Cost, Expr, Function, Id, Kernel, Operator};
use crate::functions::cast;
use crate::functions::compare::{Choices, Comparison};
use crate::limits::Room;
use crate::limits::sized::{self, Held};
use crate::plan::Plan;
use crate::plan::numbering::Numbering;
use crate::types::Type;
use crate::value::{Value, series, values};

struct Subquery {
    plan: Plan,
    captured: Captured,
    /// What is taken from each of its rows.
    value: Expr,
    /// So many rows settle the answer.
    most: usize,
}

impl Subquery {
    /// The values that it gives for each row of `outer`.
    fn run(&self, outer: &DataFrame) -> Result<(Vec<Vec<Value<'static>>>, Room)> {
        let number = self.captured.first().map(|(id, value)| Expr::of_column(id.clone(), value.kind.clone()));
        let number = number.unwrap_or_else(|| Expr::constant(0i64, Type::Whole));
        let mut room = Room::new(outer.height() * 2 * Value::BYTES)?;
        let (mut all, mut unsettled) = (vec![Vec::new(); outer.height()], outer.height());
        self.plan.run(&expr::ids([&number, &self.value]), outer, &mut |batch| {
            let batch = Held::new(batch)?;
            let (numbers, found) = (number.column(&batch)?, self.value.column(&batch)?);
            let _room = (Room::of([&numbers, &found])?, Room::new(sized::heaviest(&found))?);
            for (number, value) in numbers.i64()?.into_no_null_iter().zip(values(&found)?) {
                let own = &mut all[number as usize];
                if own.len() < self.most {
                    if own.len() == own.capacity() {
                        let more = own.len().max(1);
                        room.grow(more * size_of::<Value<'_>>())?;
                        own.reserve_exact(more);
                    }
                    if let Value::Text(_) | Value::List(_) = value {
                        room.grow(value.bytes())?;
                    }
                    own.push(value.into_owned());
                    unsettled -= usize::from(own.len() == self.most);
                }
            }
            Ok(unsettled > 0)
        })?;
        Ok((all, room))
    }

    /// The different rows of the captured columns, numbered, and the number of each row.
    fn outer(&self, columns: &[Series]) -> Result<(Held, Numbering)> {
        let numbering = Numbering::new(columns, columns[0].len())?;
        let firsts = numbering.firsts()?;
        let numbers = (0..numbering.count as i64).collect::<Series>();
        let different = columns.iter().map(|column| sized::take_values(column, &firsts));
        let (different, _) = sized::kept([Ok(numbers)].into_iter().chain(different))?;
        let named = different
            .into_iter()
            .zip(&self.captured)
            .map(|(series, (id, _))| series.with_name(id.clone()).into_column());
        Ok((Held::new(DataFrame::new(numbering.count, named.collect())?)?, numbering))
    }

    /// `sum_up` makes one thing of the values that it gives, and `answer` the result of that and `subject`.
    fn into_expr<T: Send + Sync + 'static>(
        mut self,
        name: Id,
        kind: Type,
        subject: Expr,
        sum_up: fn(Vec<Value<'static>>) -> Result<T>,
        answer: impl Fn(&T, &Value<'_>) -> Value<'static> + Send + Sync + 'static,
    ) -> Result<Expr> {
        let arguments = [subject]
            .into_iter()
            .chain(self.captured.iter().skip(1).map(|(_, value)| value.clone()))
            .collect();
        let (cost, kernel): (_, Kernel) = if self.captured.is_empty() {
            if self.most < usize::MAX {
                self.plan.cut();
            }
            let (mut all, room) = self.run(&DataFrame::new(1, Vec::new())?)?;
            let only = (sum_up(all.pop().unwrap_or_default())?, room);
            // The room goes with the values.
            let each = move |row: &[Value<'_>]| {
                let (only, _room) = &only;
                Ok(answer(only, &row[0]))
            };
            (Cost::EachRow, expr::by_row(&kind, Box::new(each)))
        } else {
            let stored = kind.stored();
            let kernel = move |arguments: &[Series]| {
                let height = arguments.iter().map(|argument| argument.len()).max().unwrap_or(1);
                let (all, _room) =
                    sized::kept(arguments.iter().map(|argument| sized::spread(argument.clone(), height)))?;
                let (outer, numbering) = self.outer(&all[1..])?;
                let (found, _room) = self.run(&outer)?;
                let sums = found.into_iter().map(sum_up).collect::<Result<Vec<_>>>()?;
                series(
                    &stored,
                    &mut values(&all[0])?
                        .zip(numbering.numbers.iter().copied())
                        .map(|(subject, number)| Ok(answer(&sums[number as usize], &subject))),
                )
            };
            (Cost::EachCall, Arc::new(kernel))
        };
        Expr::new(
            Operator::Call(Function { name: name.to_string(), cost, sees_nulls: true, kernel }),
            kind,
            arguments,
        )
    }
}

impl<'a> Binder<'a> {
    fn of_one_column(&mut self, query: &'a ast::Query, most: usize) -> Result<Subquery> {
        let (Relation { plan, fields }, captured) = self.any_query(query, true)?;
        match &fields[..] {
            [field] => Ok(Subquery { plan, captured, value: field.value.clone(), most }),
            _ => refuse!(
                "a subquery that stands for a value must have one column, and this has {}",
                fields.len()
            ),
        }
    }

    /// `(SELECT ...)`
    pub(super) fn scalar(&mut self, query: &'a ast::Query) -> Result<Expr> {
        let subquery = self.of_one_column(query, 2)?;
        let only = |mut values: Vec<Value<'static>>| match values.len() {
            0 | 1 => Ok(values.pop().unwrap_or(Value::Null)),
            _ => refuse!(
                "a subquery that stands for a value gave several rows: use IN, an aggregate, or LIMIT 1"
            ),
        };
        let kind = subquery.value.kind.clone();
        subquery.into_expr(self.new_id(), kind, Expr::null(), only, |value, _| value.clone())
    }

    pub(super) fn exists(&mut self, query: &'a ast::Query) -> Result<Expr> {
        let (Relation { plan, .. }, captured) = self.any_query(query, true)?;
        let subquery = Subquery { plan, captured, value: Expr::null(), most: 1 };
        subquery.into_expr(
            self.new_id(),
            Type::Flag,
            Expr::null(),
            |values| Ok(!values.is_empty()),
            |&exists, _| exists.into(),
        )
    }

    /// `value IN (SELECT ...)`, and the same with other comparisons and `ANY`.
    pub(super) fn any_of(
        &mut self,
        comparison: Comparison,
        value: &Expr,
        query: &'a ast::Query,
    ) -> Result<Expr> {
        let mut subquery = self.of_one_column(query, usize::MAX)?;
        let (mut both, _) = cast::unify("IN", &[value.clone(), subquery.value])?;
        subquery.value = both.remove(1);
        let any = move |choices: &Choices, value: &Value<'_>| choices.any(comparison, value);
        subquery.into_expr(self.new_id(), Type::Flag, both.remove(0), |values| Ok(Choices::new(values)), any)
    }
}
