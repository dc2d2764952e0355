//! A call by name: of a function of one row, an aggregate, or either `OVER` a window.

use anyhow::Result;
use sqlparser::ast::{self, FunctionArg, FunctionArgExpr, FunctionArgumentClause, FunctionArguments};

use super::items::parts;
use super::query::sort_key;
use super::scope::share;
use super::{Binder, aggregates, unknown, windows};
use crate::expr::{self, Expr};
use crate::functions::{self, expect, lists};
use crate::plan::aggregate::Aggregate;
use crate::plan::window::Function;
use crate::types::Type;

impl<'a> Binder<'a> {
    pub(super) fn call(&mut self, call: &'a ast::Function) -> Result<Expr> {
        let ast::Function {
            name,
            uses_odbc_syntax: false,
            parameters: FunctionArguments::None,
            args: FunctionArguments::List(list),
            within_group,
            filter,
            null_treatment: None,
            over,
        } = call
        else {
            return unknown(call);
        };
        let (None, name) = parts(name)? else { return unknown(call) };
        let mut name = name.to_lowercase();
        let mut order = match &list.clauses[..] {
            [] => &within_group[..],
            [FunctionArgumentClause::OrderBy(order)] if within_group.is_empty() => order,
            _ => return unknown(call),
        };
        let mut written = Vec::new();
        for argument in &list.args {
            match argument {
                FunctionArg::Unnamed(argument)
                    if name == "columns" && list.args.len() == 1 && over.is_none() =>
                {
                    return self.each_column(argument);
                }
                FunctionArg::Unnamed(FunctionArgExpr::Expr(argument)) => written.push(argument),
                FunctionArg::Unnamed(FunctionArgExpr::Wildcard)
                    if name == "count" && list.args.len() == 1 && list.duplicate_treatment.is_none() => {}
                _ => return unknown(call),
            }
        }
        // These take what they sum up from WITHIN GROUP.
        if let ("percentile_cont" | "percentile_disc" | "mode", [key]) = (&*name, &within_group[..]) {
            if sort_key(key, Expr::null())?.direction.descending {
                refuse!("{name} takes no DESC here: give the share from the other end");
            }
            written.insert(0, &key.expr);
            (name, order) = (name.replace("percentile", "quantile"), &[]);
        }
        let distinct = matches!(list.duplicate_treatment, Some(ast::DuplicateTreatment::Distinct));
        let is_bare = !distinct && filter.is_none() && order.is_empty();

        // Inside an aggregate, a name is of a column before it is an alias.
        let is_aggregate = aggregates::is_one(&name, written.len());
        let grouped = self.scope.grouped.take_if(|_| is_aggregate);
        let arguments = self.expressions(written)?;
        let mut aggregate = None;
        if is_aggregate {
            let (method, kind, arguments) = aggregates::method(&name, &arguments)?;
            let filter = filter
                .as_ref()
                .map(|filter| expect("FILTER", &self.expression(filter)?, Type::Flag))
                .transpose()?;
            let order = order
                .iter()
                .map(|key| sort_key(key, self.expression(&key.expr)?))
                .collect::<Result<Vec<_>>>()?;
            if name.starts_with("quantile") && order.iter().any(|key| key.direction.descending) {
                refuse!("{name} takes no DESC here: give the share from the other end");
            }
            aggregate = Some(Aggregate { method, kind, arguments, distinct, filter, order });
        } else if !is_bare {
            refuse!(
                "DISTINCT, FILTER and ORDER BY belong in an aggregate, and {name} with these arguments is none"
            );
        }
        self.scope.grouped = grouped.or(self.scope.grouped.take());

        match (aggregate, over, &arguments[..]) {
            (Some(aggregate), None, _) => self.aggregate(&name, aggregate),
            (Some(aggregate), Some(window), _) => {
                self.over(aggregate.kind.clone(), Function::Aggregate(aggregate), window)
            }
            (None, None, [list]) if name == "unnest" => {
                let (kind, list) =
                    (lists::item_type(&name, list)?, self.scope.before_windows(&name, list.clone())?);
                let id = self.new_id();
                Ok(Expr::of_column(share(&mut self.scope.unnested, id, list), kind))
            }
            (None, over, _) => match (windows::function(&name, &arguments)?, over) {
                (Some((function, kind)), Some(window)) => self.over(kind, function, window),
                (Some(_), None) => {
                    refuse!(Window(name.to_string()); "{name} needs a window,")
                }
                (None, Some(_)) => refuse!("{name} with these arguments cannot have OVER"),
                (None, None) => functions::named(&name, &arguments),
            },
        }
    }

    fn aggregate(&mut self, name: &str, aggregate: Aggregate) -> Result<Expr> {
        if aggregate.exprs().any(|value| self.scope.has_aggregate(value) || self.scope.comes_late(value)) {
            refuse!(
                "{name} cannot have an aggregate, OVER or unnest inside it: SELECT the inner one in a subquery"
            );
        }
        // SQL would take it over the outer query's rows.
        let is_captured = |id| self.scope.captured.iter().flatten().any(|(own, _)| own == id);
        let ids = expr::ids(aggregate.exprs());
        if !ids.is_empty() && ids.iter().all(is_captured) {
            refuse!("{name} in this subquery reads only columns of the outer query: move it there");
        }
        let (id, kind) = (self.new_id(), aggregate.kind.clone());
        Ok(Expr::of_column(share(&mut self.scope.aggregates, id, aggregate), kind))
    }
}
