//! A whole query: its `WITH`, its `UNION`s and `VALUES`, and its `ORDER BY` and `LIMIT`.

use std::ops::Range;

use anyhow::Result;
use polars::prelude::{DataFrame, IntoColumn};
use sqlparser::ast::{self, SetExpr, SetOperator, SetQuantifier};

use super::items::heading;
use super::scope::{Scope, find, is_called};
use super::select::Clauses;
use super::{Binder, Field, Relation, unknown};
use crate::expr::{Expr, Id};
use crate::frame::Direction;
use crate::functions::{cast, expect};
use crate::plan::Plan;
use crate::plan::join::Sets;
use crate::plan::sort::SortKey;
use crate::types::Type;
use crate::value::{Value, series};

/// The columns of [`Plan::Outer`], with their values in the query around. The first numbers its
/// rows, and has no value there. None, if the subquery names nothing of that query.
pub(super) type Captured = Vec<(Id, Expr)>;

/// Nulls come last unless the query says otherwise, as in DuckDB.
fn direction(options: &ast::OrderByOptions) -> Result<Direction> {
    if let Some(ast::OrderBySort::Using(operator)) = &options.sort {
        return unknown(&format!("USING {operator}"));
    }
    let descending = matches!(options.sort, Some(ast::OrderBySort::Desc));
    Ok(Direction { descending, nulls_first: options.nulls_first == Some(true) })
}

pub(super) fn sort_key(key: &ast::OrderByExpr, value: Expr) -> Result<SortKey> {
    if key.with_fill.is_some() {
        return unknown(key);
    }
    Ok(SortKey { value, direction: direction(&key.options)? })
}

pub(super) fn unbracketed(mut expr: &ast::Expr) -> &ast::Expr {
    while let ast::Expr::Nested(inner) = expr {
        expr = inner;
    }
    expr
}

/// The column of the result that a bare number stands for.
pub(super) fn by_number(user: &str, key: &ast::Expr, outputs: &[Field]) -> Result<Option<Expr>> {
    let literal = match unbracketed(key) {
        ast::Expr::UnaryOp { op: ast::UnaryOperator::Minus, expr } => unbracketed(expr),
        other => other,
    };
    let ast::Expr::Value(literal) = literal else { return Ok(None) };
    match unbracketed(key)
        .to_string()
        .parse::<usize>()
        .ok()
        .and_then(|number| outputs.get(number.wrapping_sub(1)))
    {
        Some(field) => Ok(Some(field.value.clone())),
        None if matches!(literal.value, ast::Value::Null | ast::Value::Boolean(_)) => Ok(None),
        None => refuse!(
            "{user} {key} is no column: give its name without single quotes, or its number from 1 to {}",
            outputs.len()
        ),
    }
}

impl<'a> Binder<'a> {
    pub fn query(&mut self, query: &'a ast::Query) -> Result<Relation> {
        Ok(self.any_query(query, false)?.0)
    }

    /// With `may_capture`, it may name the columns of the query around it.
    pub(super) fn any_query(
        &mut self,
        query: &'a ast::Query,
        may_capture: bool,
    ) -> Result<(Relation, Captured)> {
        let ast::Query {
            with,
            body,
            order_by,
            limit_clause,
            fetch,
            locks,
            for_clause,
            settings,
            format_clause,
            pipe_operators,
        } = query;
        if !locks.is_empty()
            || for_clause.is_some()
            || settings.is_some()
            || format_clause.is_some()
            || !pipe_operators.is_empty()
        {
            return unknown(query);
        }
        let in_sight = self.with.len();
        for (with, table) in
            with.iter().flat_map(|with| with.cte_tables.iter().map(move |table| (with, table)))
        {
            let name = &table.alias.name.value;
            if with.recursive || table.from.is_some() {
                return unknown(with);
            } else if self.with[in_sight..].iter().any(|other| is_called(&other.alias.name.value, name)) {
                refuse!("WITH names two tables `{name}`");
            }
            self.with.push(table);
        }
        let result = match &**body {
            SetExpr::Select(select) => self.select(select, Some(query), may_capture)?,
            SetExpr::Query(inner) if order_by.is_none() && limit_clause.is_none() && fetch.is_none() => {
                self.any_query(inner, may_capture)?
            }
            other => {
                let Relation { plan, fields } = self.rows(other)?;
                let outputs = fields.clone();
                let (clauses, scope) = self.within(Scope::of(fields), |binder| {
                    // An expression can only mean the column that it heads.
                    let order = binder.order_by(query, &outputs, true)?;
                    Ok(Clauses { order, places: binder.places(query)?, outputs, ..Clauses::default() })
                })?;
                self.assemble(plan, clauses, scope)?
            }
        };
        self.with.truncate(in_sight);
        Ok(result)
    }

    fn rows(&mut self, body: &'a SetExpr) -> Result<Relation> {
        self.count_step()?;
        match body {
            SetExpr::Select(select) => Ok(self.select(select, None, false)?.0),
            SetExpr::Query(query) => self.query(query),
            SetExpr::Values(values) => self.values(values),
            SetExpr::SetOperation { left, op, set_quantifier, right } => {
                let sides = [self.rows(left)?, self.rows(right)?];
                let is_mixed = |side: usize, body| {
                    let is_fraction =
                        |field: &Field| field.value.kind.is_number() && field.value.kind.places() != Some(0);
                    has_sets(body) && sides[side].fields.iter().any(is_fraction)
                };
                let mixed = [is_mixed(0, left), is_mixed(1, right)];
                self.sets(sides, *op, *set_quantifier, mixed)
            }
            other => unknown(other),
        }
    }

    fn values(&mut self, values: &'a ast::Values) -> Result<Relation> {
        let mut columns = vec![Vec::new(); values.rows.first().map_or(0, |row| row.content.len())];
        for row in &values.rows {
            if row.content.len() != columns.len() || columns.is_empty() {
                refuse!("the rows of VALUES must all be as long, and not empty");
            }
            for (column, value) in columns.iter_mut().zip(&row.content) {
                column.push(self.constant("VALUES", value)?);
            }
        }
        let (mut stored, mut fields) = (Vec::new(), Vec::new());
        for (index, column) in columns.iter().enumerate() {
            let ((column, kind), id) = (cast::unify("VALUES", column)?, self.new_id());
            stored.push(
                series(&kind.stored(), &mut column.iter().map(Expr::only_value))?
                    .with_name(id.clone())
                    .into_column(),
            );
            fields.push(Field::new(format!("col{index}"), Expr::of_column(id, kind)));
        }
        Ok(Relation { plan: Plan::Constant(DataFrame::new(values.rows.len(), stored)?), fields })
    }

    /// A side is `mixed` if it is a `UNION` or the like itself, and has fractions.
    fn sets(
        &mut self,
        [left, right]: [Relation; 2],
        operator: SetOperator,
        quantifier: SetQuantifier,
        mixed: [bool; 2],
    ) -> Result<Relation> {
        use SetQuantifier::{All, AllByName, ByName, DistinctByName};
        let mut pairs: Vec<(Field, Expr)> = Vec::new();
        if matches!(quantifier, ByName | AllByName | DistinctByName) {
            for field in left.fields.iter().chain(&right.fields) {
                let value = |side: &Relation| {
                    Ok::<_, anyhow::Error>(
                        find(&side.fields, &field.name)?.map_or_else(Expr::null, |own| own.value.clone()),
                    )
                };
                if !pairs.iter().any(|(own, _)| is_called(&own.name, &field.name)) {
                    pairs.push((Field { value: value(&left)?, ..field.clone() }, value(&right)?));
                }
            }
        } else if left.fields.len() == right.fields.len() {
            pairs.extend(left.fields.into_iter().zip(right.fields.into_iter().map(|field| field.value)));
        } else {
            refuse!(
                "the two sides of {operator} have {} and {} columns, and must have as many",
                left.fields.len(),
                right.fields.len()
            );
        }
        let (mut fields, mut added) = (Vec::new(), [Vec::new(), Vec::new()]);
        for (field, other) in pairs {
            // DuckDB would turn each inner side into text by itself, and so give 1 where we had 1.0.
            let is_text = |side: &Expr, other_is_mixed: bool| side.kind == Type::Text && !other_is_mixed;
            let has_text = is_text(&field.value, mixed[1]) || is_text(&other, mixed[0]);
            let Some(kind) = field.value.kind.common(&other.kind).or(has_text.then_some(Type::Text)) else {
                refuse!(
                    "{operator} cannot mix {} with {} in the column `{}`: cast one of them, as with ::TEXT",
                    field.value.kind,
                    other.kind,
                    field.name
                );
            };
            let id = self.new_id();
            added[0].push((id.clone(), cast::to(&field.value, &kind)?));
            added[1].push((id.clone(), cast::to(&other, &kind)?));
            fields.push(Field { value: Expr::of_column(id, kind), ..field });
        }
        let all = matches!(quantifier, All | AllByName);
        let kind = match operator {
            SetOperator::Union => Sets::Union,
            SetOperator::Intersect => Sets::Intersect { all },
            SetOperator::Except | SetOperator::Minus => Sets::Except { all },
        };
        let (columns, [of_left, of_right]) = (added[0].iter().map(|(id, _)| id.clone()).collect(), added);
        let sides = Box::new([
            Plan::Compute(Box::new(left.plan), of_left),
            Plan::Compute(Box::new(right.plan), of_right),
        ]);
        let plan = Plan::Sets { sides, columns, kind };
        Ok(Relation { plan: if all { plan } else { plan.distinct(values_of(&fields)) }, fields })
    }

    /// A key of `ORDER BY` or `DISTINCT ON`, where a bare name or number is of a column of the result.
    pub(super) fn key(
        &mut self,
        user: &str,
        key: &'a ast::Expr,
        outputs: &[Field],
        by_heading: bool,
    ) -> Result<Expr> {
        let name = match unbracketed(key) {
            ast::Expr::Identifier(name) => Some(name.value.clone()),
            other => by_heading.then(|| heading(other)),
        };
        if let Some(value) = by_number(user, key, outputs)? {
            return Ok(value);
        }
        for fields in [&self.scope.aliases[..], outputs] {
            if let Some(field) = name.as_ref().map(|name| find(fields, name)).transpose()?.flatten() {
                self.named.insert(field.name.clone());
                return Ok(field.value.clone());
            }
        }
        if by_heading { self.of_one_row(user, key) } else { self.expression(key) }
    }

    pub(super) fn order_by(
        &mut self,
        query: &'a ast::Query,
        outputs: &[Field],
        by_heading: bool,
    ) -> Result<Vec<SortKey>> {
        let Some(order) = &query.order_by else { return Ok(Vec::new()) };
        match &order.kind {
            _ if order.interpolate.is_some() => unknown(order),
            ast::OrderByKind::All(options) => {
                let direction = direction(options)?;
                Ok(values_of(outputs).into_iter().map(|value| SortKey { value, direction }).collect())
            }
            ast::OrderByKind::Expressions(keys) => keys
                .iter()
                .map(|key| sort_key(key, self.key("ORDER BY", &key.expr, outputs, by_heading)?))
                .collect(),
        }
    }

    /// The places of the rows that `LIMIT`, `OFFSET` and `FETCH` keep, if there is any of them.
    pub(super) fn places(&mut self, query: &'a ast::Query) -> Result<Option<Range<usize>>> {
        let (limit, offset) = match &query.limit_clause {
            None => (None, None),
            Some(ast::LimitClause::OffsetCommaLimit { offset, limit }) => (Some(limit), Some(offset)),
            Some(ast::LimitClause::LimitOffset { limit, offset, limit_by }) if limit_by.is_empty() => {
                (limit.as_ref(), offset.as_ref().map(|offset| &offset.value))
            }
            Some(other) => return unknown(other),
        };
        let mut count =
            |user, count: Option<&'a ast::Expr>| count.map_or(Ok(None), |count| self.count(user, count));
        let most = match &query.fetch {
            None => count("LIMIT", limit)?,
            Some(fetch) if fetch.with_ties || fetch.percent || limit.is_some() => return unknown(fetch),
            Some(ast::Fetch { quantity: None, .. }) => Some(1),
            Some(fetch) => count("FETCH", fetch.quantity.as_ref())?,
        };
        let start = count("OFFSET", offset)?.unwrap_or(0);
        Ok((most.is_some() || start > 0).then(|| start..start.saturating_add(most.unwrap_or(usize::MAX))))
    }

    /// An expression that names no column.
    pub(super) fn constant(&mut self, user: &str, expr: &'a ast::Expr) -> Result<Expr> {
        let (value, _) =
            self.within(Scope::of(self.scope.fields.clone()), |binder| binder.of_one_row(user, expr))?;
        if !super::super::expr::ids([&value]).is_empty() {
            refuse!("{user} takes a constant, and `{expr}` is none");
        }
        Ok(Expr::constant(value.only_value()?, value.kind.clone()))
    }

    /// A constant number of rows, or null.
    pub(super) fn count(&mut self, user: &str, expr: &'a ast::Expr) -> Result<Option<usize>> {
        match expect(user, &self.constant(user, expr)?, Type::Whole)?.only_value()? {
            Value::Whole(..0) => refuse!("{user} takes no negative number"),
            Value::Whole(count) => Ok(Some(count as usize)),
            _ => Ok(None),
        }
    }
}

fn has_sets(body: &SetExpr) -> bool {
    match body {
        SetExpr::Query(query) => has_sets(&query.body),
        other => matches!(other, SetExpr::SetOperation { .. }),
    }
}

pub(super) fn values_of(fields: &[Field]) -> Vec<Expr> {
    fields.iter().map(|field| field.value.clone()).collect()
}
