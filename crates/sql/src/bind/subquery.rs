//! A query inside an expression. One that names columns of the query around it is run once for all
//! the different values that they have, as a join, and not once for each row.

use anyhow::Result;
use polars::prelude::*;
use sqlparser::ast;

use super::query::Captured;
use super::{Binder, Relation};
use crate::expr::{self, Cost, Expr, Function, Id, Kernel, Operator};
use crate::frame;
use crate::functions::cast;
use crate::functions::compare::{Choices, Comparison};
use crate::plan::Plan;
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
    fn run(&self, outer: &DataFrame) -> Result<Vec<Vec<Value<'static>>>> {
        let number = self.captured.first().map(|(id, value)| Expr::of_column(id.clone(), value.kind.clone()));
        let number = number.unwrap_or_else(|| Expr::constant(0i64, Type::Whole));
        let (mut all, mut unsettled) = (vec![Vec::new(); outer.height()], outer.height());
        self.plan.run(&expr::ids([&number, &self.value]), outer, &mut |batch| {
            let (numbers, found) = (number.column(&batch)?, self.value.column(&batch)?);
            for (number, value) in numbers.i64()?.into_no_null_iter().zip(values(&found)?) {
                let own = &mut all[number as usize];
                if own.len() < self.most {
                    own.push(value.into_owned());
                    unsettled -= usize::from(own.len() == self.most);
                }
            }
            Ok(unsettled > 0)
        })?;
        Ok(all)
    }

    /// The different rows of the captured columns, numbered, and the number of each row.
    fn outer(&self, columns: &[Series]) -> Result<(DataFrame, Vec<IdxSize>)> {
        let height = columns[0].len();
        let groups = frame::groups(columns, height)?;
        let firsts = frame::indices(groups.iter().map(|group| group.first()).collect());
        let mut different = vec![(0..groups.len() as i64).collect::<Series>()];
        for column in columns {
            different.push(column.take(&firsts)?);
        }
        let named = different
            .into_iter()
            .zip(&self.captured)
            .map(|(series, (id, _))| series.with_name(id.clone()).into_column());
        Ok((DataFrame::new(groups.len(), named.collect())?, frame::group_numbers(&groups, height)))
    }

    /// `sum_up` makes one thing of the values that it gives, and `answer` the result of that and `subject`.
    fn into_expr<T: Send + Sync + 'static>(
        self,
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
            let only = sum_up(self.run(&DataFrame::new(1, Vec::new())?)?.concat())?;
            (
                Cost::EachRow,
                expr::by_row(&kind, Box::new(move |row: &[Value<'_>]| Ok(answer(&only, &row[0])))),
            )
        } else {
            let stored = kind.stored();
            let kernel = move |arguments: &[Series]| {
                let height = arguments.iter().map(|argument| argument.len()).max().unwrap_or(1);
                let all = arguments
                    .iter()
                    .map(|argument| expr::spread(argument.clone(), height))
                    .collect::<Result<Vec<_>>>()?;
                let (outer, numbers) = self.outer(&all[1..])?;
                let sums = self.run(&outer)?.into_iter().map(sum_up).collect::<Result<Vec<_>>>()?;
                series(
                    &stored,
                    &mut values(&all[0])?
                        .zip(numbers)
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
