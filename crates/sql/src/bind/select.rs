//! One `SELECT`. All its clauses are bound first, because any of them may bring an aggregate, a
//! window or a column of an outer query, and so change the steps.

use std::ops::Range;

use anyhow::Result;
use sqlparser::ast;

use super::query::{Captured, by_number, values_of};
use super::scope::{Scope, share};
use super::{Binder, Field, Relation, unknown};
use crate::expr::{self, Expr, Id};
use crate::functions::expect;
use crate::plan::Plan;
use crate::plan::aggregate::Grouping;
use crate::plan::join::Keeps;
use crate::plan::sort::SortKey;
use crate::types::Type;

#[derive(Default)]
pub(super) struct Clauses {
    pub filter: Vec<Expr>,
    /// Those of `GROUP BY`, if there is one.
    pub keys: Option<Vec<Expr>>,
    pub having: Vec<Expr>,
    pub qualify: Vec<Expr>,
    pub outputs: Vec<Field>,
    pub distinct: Option<Vec<Expr>>,
    pub order: Vec<SortKey>,
    pub places: Option<Range<usize>>,
}

/// Whether it has a clause of some other database's.
fn is_foreign(select: &ast::Select) -> bool {
    // Every field is named, so that one that a later sqlparser adds cannot go unseen.
    let ast::Select {
        select_token: _,
        optimizer_hints: _,
        distinct: _,
        top_before_distinct: _,
        projection: _,
        from: _,
        selection: _,
        group_by: _,
        having: _,
        named_window: _,
        qualify: _,
        window_before_qualify: _,
        flavor: _,
        select_modifiers,
        top,
        exclude,
        into,
        lateral_views,
        prewhere,
        connect_by,
        cluster_by,
        distribute_by,
        sort_by,
        value_table_mode,
    } = select;
    select_modifiers.is_some()
        || top.is_some()
        || exclude.is_some()
        || into.is_some()
        || prewhere.is_some()
        || value_table_mode.is_some()
        || lateral_views.len() + connect_by.len() + cluster_by.len() + distribute_by.len() + sort_by.len() > 0
}

/// After `DISTINCT`, a row has no one value of a column that was not selected.
fn refuse_hidden_keys(clauses: &Clauses) -> Result<()> {
    let shown = |field: &Field| (field.value.clone(), Expr::of_column("".into(), field.value.kind.clone()));
    let shown: Vec<_> =
        clauses.outputs.iter().filter(|field| field.value.value().is_none()).map(shown).collect();
    for key in &clauses.order {
        if expr::ids([&key.value.replace(&shown)?]).iter().any(|id| !id.is_empty()) {
            refuse!(
                Aggregate;
                "with DISTINCT, ORDER BY may use only what is selected: \
                 use GROUP BY, and sort by an aggregate"
            );
        }
    }
    Ok(())
}

impl<'a> Binder<'a> {
    /// `query` has its `ORDER BY` and `LIMIT`.
    pub(super) fn select(
        &mut self,
        select: &'a ast::Select,
        query: Option<&'a ast::Query>,
        may_capture: bool,
    ) -> Result<(Relation, Captured)> {
        if select.top.is_some() {
            refuse!("write LIMIT n at the end in place of TOP n");
        } else if is_foreign(select) {
            return unknown(select);
        }
        self.count_step()?;
        let Relation { plan, fields } = self.from(&select.from)?;
        let scope = Scope {
            named_windows: &select.named_window,
            captured: may_capture.then(Vec::new),
            ..Scope::of(fields)
        };
        let (clauses, scope) = self.within(scope, |binder| binder.clauses(select, query))?;
        self.assemble(plan, clauses, scope)
    }

    fn clauses(&mut self, select: &'a ast::Select, query: Option<&'a ast::Query>) -> Result<Clauses> {
        let mut clauses = Clauses { outputs: self.outputs(select)?, ..Clauses::default() };
        if let Some(condition) = &select.selection {
            clauses.filter = expect("WHERE", &self.of_one_row("WHERE", condition)?, Type::Flag)?.terms();
        }
        clauses.keys = self.group_by(&select.group_by, &clauses.outputs)?;
        if let Some(condition) = &select.having {
            let keys = clauses.keys.get_or_insert_default();
            self.scope.grouped = Some(keys.iter().filter_map(Expr::id).cloned().collect());
            let condition = self.expression(condition)?;
            self.scope.grouped = None;
            clauses.having =
                expect("HAVING", &self.scope.before_windows("HAVING", condition)?, Type::Flag)?.terms();
        }
        if let Some(condition) = &select.qualify {
            clauses.qualify = expect("QUALIFY", &self.expression(condition)?, Type::Flag)?.terms();
            let ids = expr::ids(&clauses.qualify);
            if self.scope.windows.is_empty() || self.scope.unnested.iter().any(|(id, _)| ids.contains(id)) {
                refuse!("QUALIFY tests a function with OVER: test anything else with WHERE or HAVING");
            }
        }
        clauses.distinct = match &select.distinct {
            None | Some(ast::Distinct::All) => None,
            Some(ast::Distinct::Distinct) => Some(values_of(&clauses.outputs)),
            Some(ast::Distinct::On(keys)) if keys.is_empty() => refuse!("DISTINCT ON needs a column"),
            Some(ast::Distinct::On(keys)) => Some(
                keys.iter()
                    .map(|key| self.key("DISTINCT ON", key, &clauses.outputs, false))
                    .collect::<Result<_>>()?,
            ),
        };
        if let Some(query) = query {
            (clauses.order, clauses.places) =
                (self.order_by(query, &clauses.outputs, false)?, self.places(query)?);
        }
        if matches!(select.distinct, Some(ast::Distinct::Distinct)) {
            refuse_hidden_keys(&clauses)?;
        }
        Ok(clauses)
    }

    fn group_by(&mut self, clause: &'a ast::GroupByExpr, outputs: &[Field]) -> Result<Option<Vec<Expr>>> {
        let mut keys = Vec::new();
        match clause {
            ast::GroupByExpr::All(modifiers) if modifiers.is_empty() => {
                let is_key = |value: &Expr| {
                    value.value().is_none()
                        && !self.scope.has_aggregate(value)
                        && !self.scope.comes_late(value)
                };
                keys.extend(values_of(outputs).into_iter().filter(is_key));
                if keys.is_empty() && self.scope.aggregates.is_empty() {
                    refuse!("GROUP BY ALL finds no column to group by");
                }
            }
            ast::GroupByExpr::Expressions(written, modifiers) if modifiers.is_empty() => {
                if written.is_empty() {
                    return Ok(None);
                }
                for key in written.iter().flat_map(|key| {
                    if let ast::Expr::Tuple(keys) = key { keys } else { std::slice::from_ref(key) }
                }) {
                    let value =
                        by_number("GROUP BY", key, outputs)?.map_or_else(|| self.expression(key), Ok)?;
                    keys.push(self.scope.before_groups("GROUP BY", value)?);
                }
            }
            other => return unknown(other),
        }
        Ok(Some(keys))
    }

    /// The steps, in SQL's order. In a subquery, each is kept apart for the rows of the outer query.
    pub(super) fn assemble(
        &mut self,
        mut plan: Plan,
        mut clauses: Clauses,
        mut scope: Scope<'a>,
    ) -> Result<(Relation, Captured)> {
        let mut captured = scope.captured.take().unwrap_or_default();
        if !captured.is_empty() {
            captured.insert(0, (self.new_id(), Expr::constant(0i64, Type::Whole)));
            let outer = Plan::Outer(captured.iter().map(|(id, _)| id.clone()).collect());
            plan = Plan::join([outer, plan], Keeps::Pairs, Vec::new());
        }
        let outer: Vec<_> = captured
            .iter()
            .map(|(id, value)| (id.clone(), Expr::of_column(id.clone(), value.kind.clone())))
            .collect();
        let apart: Vec<_> = outer.iter().take(1).map(|(_, number)| number.clone()).collect();

        plan = plan.filter(std::mem::take(&mut clauses.filter));
        if clauses.keys.is_some() || !scope.aggregates.is_empty() {
            let grouping = self.grouping(&mut clauses, &mut scope, outer)?;
            plan = Plan::Group(Box::new(plan), grouping).filter(clauses.having);
        }
        if !scope.windows.is_empty() {
            scope.windows.iter_mut().for_each(|(_, window)| window.partition.extend_from_slice(&apart));
            plan = Plan::Window(Box::new(plan), scope.windows).filter(clauses.qualify);
        }
        if !scope.unnested.is_empty() {
            plan = Plan::Unnest(Box::new(plan), scope.unnested);
        }
        let mut distinct = clauses.distinct.map(|keys| [keys, apart.clone()].concat());
        // Rows that sort alike can be thinned out first. Otherwise the sort picks the row to keep.
        if let Some(keys) = distinct.take_if(|keys| clauses.order.iter().all(|key| keys.contains(&key.value)))
        {
            plan = plan.distinct(keys);
        }
        if !clauses.order.is_empty() {
            let first = clauses
                .places
                .as_ref()
                .filter(|_| distinct.is_none() && apart.is_empty())
                .map(|places| places.end);
            plan = Plan::Sort { input: Box::new(plan), keys: clauses.order, first };
        }
        if let Some(keys) = distinct {
            plan = plan.distinct(keys);
        }
        if let Some(places) = clauses.places {
            if apart.is_empty() && places.end < usize::MAX {
                plan.cut();
            }
            plan = Plan::Limit { input: Box::new(plan), each: apart, places };
        }
        Ok((self.relation(plan, clauses.outputs), captured))
    }

    /// Makes all that comes after the grouping read its keys and aggregates, and nothing else.
    fn grouping(
        &mut self,
        clauses: &mut Clauses,
        scope: &mut Scope<'a>,
        outer: Vec<(Id, Expr)>,
    ) -> Result<Grouping> {
        let (mut keys, mut pairs) = (Vec::new(), Vec::new());
        for key in clauses.keys.take().unwrap_or_default() {
            let column = Expr::of_column(share(&mut keys, self.new_id(), key.clone()), key.kind.clone());
            pairs.extend(key.value().is_none().then_some((key, column)));
        }
        let later = (clauses.having.iter_mut().chain(&mut clauses.qualify))
            .chain(clauses.outputs.iter_mut().map(|field| &mut field.value))
            .chain(clauses.distinct.iter_mut().flatten())
            .chain(clauses.order.iter_mut().map(|key| &mut key.value))
            .chain(scope.windows.iter_mut().flat_map(|(_, window)| window.exprs_mut()))
            .chain(scope.unnested.iter_mut().map(|(_, list)| list));
        for value in later {
            *value = value.replace(&pairs)?;
            let ids = expr::ids([&*value]);
            if let Some(Field { name, .. }) =
                scope.fields.iter().find(|field| field.value.id().is_some_and(|id| ids.contains(id)))
            {
                refuse!(
                    Pick(name.clone());
                    "`{name}` has many values in a group: add it to GROUP BY, or pick one,"
                );
            }
        }
        let aggregates = std::mem::take(&mut scope.aggregates);
        Ok(match keys.is_empty() {
            true => Grouping { keys, aggregates, outer: outer.into_iter().map(|(id, _)| id).collect() },
            false => Grouping { keys: [keys, outer].concat(), aggregates, outer: Vec::new() },
        })
    }
}
