//! `OVER (...)`, and the functions that exist only with it.

use anyhow::Result;
use sqlparser::ast::{self, WindowFrameBound, WindowFrameUnits};

use super::Binder;
use super::query::sort_key;
use super::scope::{is_called, share};
use crate::expr::Expr;
use crate::functions::{cast, expect, numbers};
use crate::plan::sort::SortKey;
use crate::plan::window::{Bound, Function, Window};
use crate::types::Type;
use crate::value::Value;

/// The function and its type, or none if no window function has that name and so many arguments.
pub(super) fn function(name: &str, arguments: &[Expr]) -> Result<Option<(Function, Type)>> {
    let positive = |number: &Expr| -> Result<usize> {
        match number.value() {
            Some(&Value::Whole(count @ 1..)) if number.kind == Type::Whole => Ok(count as usize),
            _ => refuse!("{name} takes a constant whole number from 1"),
        }
    };
    Ok(Some(match (name, arguments) {
        ("row_number", []) => (Function::RowNumber, Type::Whole),
        ("rank", []) => (Function::Rank, Type::Whole),
        ("dense_rank" | "rank_dense", []) => (Function::DenseRank, Type::Whole),
        ("percent_rank", []) => (Function::PercentRank, Type::Real),
        ("cume_dist", []) => (Function::CumeDist, Type::Real),
        ("ntile", [tiles]) => (Function::Ntile(positive(tiles)?), Type::Whole),
        ("first_value", [value]) => (Function::Nth(value.clone(), Some(0)), value.kind.clone()),
        ("last_value", [value]) => (Function::Nth(value.clone(), None), value.kind.clone()),
        ("nth_value", [value, place]) => {
            (Function::Nth(value.clone(), Some(positive(place)? - 1)), value.kind.clone())
        }
        ("lead" | "lag", [value, rest @ ..]) if rest.len() <= 2 => {
            let step = rest
                .first()
                .map_or(Ok(Expr::constant(1i64, Type::Whole)), |step| expect(name, step, Type::Whole))?;
            let step = if name == "lag" { numbers::negate(&step)? } else { step };
            let default = cast::to(rest.get(1).unwrap_or(&Expr::null()), &value.kind)?;
            (Function::Lead([value.clone(), step, default]), value.kind.clone())
        }
        _ => return Ok(None),
    }))
}

/// `PARTITION BY`, `ORDER BY` and the frame.
type Parts<'a> = (&'a [ast::Expr], &'a [ast::OrderByExpr], Option<&'a ast::WindowFrame>);

/// A window of the `WINDOW` clause, which may build on an earlier one.
fn named<'a>(name: &ast::Ident, all: &'a [ast::NamedWindowDefinition]) -> Result<Parts<'a>> {
    let mut places = (0..all.len()).filter(|&place| is_called(&all[place].0.value, &name.value));
    let (Some(place), None) = (places.next(), places.next()) else {
        refuse!("WINDOW must define `{name}`, once")
    };
    match &all[place].1 {
        ast::NamedWindowExpr::NamedWindow(other) => named(other, &all[..place]),
        ast::NamedWindowExpr::WindowSpec(window) => parts(window, &all[..place]),
    }
}

fn parts<'a>(window: &'a ast::WindowSpec, all: &'a [ast::NamedWindowDefinition]) -> Result<Parts<'a>> {
    let own = (&window.partition_by[..], &window.order_by[..], window.window_frame.as_ref());
    match (window.window_name.as_ref().map(|name| named(name, all)).transpose()?, own) {
        (None, _) => Ok(own),
        (Some((partition, order, None)), ([], [], frame))
        | (Some((partition, [], None)), ([], order, frame)) => Ok((partition, order, frame)),
        _ => refuse!("a window may add an ORDER BY or a frame to the one that it names, but change nothing"),
    }
}

/// Whether a bound lies before the row, at it, or after it.
fn side(bound: &WindowFrameBound) -> i8 {
    match bound {
        WindowFrameBound::Preceding(_) => -1,
        WindowFrameBound::CurrentRow => 0,
        WindowFrameBound::Following(_) => 1,
    }
}

impl<'a> Binder<'a> {
    pub(super) fn over(
        &mut self,
        kind: Type,
        function: Function,
        window: &'a ast::WindowType,
    ) -> Result<Expr> {
        let (partition, order, frame) = match window {
            ast::WindowType::NamedWindow(name) => named(name, self.scope.named_windows)?,
            ast::WindowType::WindowSpec(window) => parts(window, self.scope.named_windows)?,
        };
        // A named window could otherwise have a function over itself.
        let all = std::mem::take(&mut self.scope.named_windows);
        let partition = self.expressions(partition)?;
        let order =
            order.iter().map(|key| sort_key(key, self.expression(&key.expr)?)).collect::<Result<Vec<_>>>()?;
        self.scope.named_windows = all;
        let bounds = match frame {
            None => [Bound::First, Bound::Ties(0)],
            Some(ast::WindowFrame { units, start_bound, end_bound }) => {
                let end_bound = end_bound.as_ref().unwrap_or(&WindowFrameBound::CurrentRow);
                if side(start_bound) > side(end_bound) {
                    refuse!("a frame cannot run backwards, from {start_bound} to {end_bound}");
                }
                [self.bound(start_bound, *units, &order)?, self.bound(end_bound, *units, &order)?]
            }
        };
        if bounds[0] == Bound::Last || bounds[1] == Bound::First {
            refuse!("a frame cannot begin at UNBOUNDED FOLLOWING or end at UNBOUNDED PRECEDING");
        }
        let window = Window { function, partition, order, bounds };
        for value in window.exprs() {
            self.scope.before_windows("a function with OVER", value.clone())?;
        }
        let id = self.new_id();
        Ok(Expr::of_column(share(&mut self.scope.windows, id, window), kind))
    }

    fn bound(
        &mut self,
        bound: &'a WindowFrameBound,
        units: WindowFrameUnits,
        order: &[SortKey],
    ) -> Result<Bound> {
        let (distance, is_back) = match bound {
            WindowFrameBound::CurrentRow if matches!(units, WindowFrameUnits::Rows) => {
                return Ok(Bound::Rows(0));
            }
            WindowFrameBound::CurrentRow => return Ok(Bound::Ties(0)),
            WindowFrameBound::Preceding(None) => return Ok(Bound::First),
            WindowFrameBound::Following(None) => return Ok(Bound::Last),
            WindowFrameBound::Preceding(Some(distance)) => (distance, true),
            WindowFrameBound::Following(Some(distance)) => (distance, false),
        };
        if !matches!(units, WindowFrameUnits::Range) {
            let Some(count) = self.count("a frame", distance)? else {
                refuse!("a frame takes a number, and not null")
            };
            let step = if is_back { -(count as i64) } else { count as i64 };
            return Ok(if matches!(units, WindowFrameUnits::Rows) {
                Bound::Rows(step)
            } else {
                Bound::Ties(step)
            });
        }
        let ([key], distance) = (order, self.constant("RANGE", distance)?) else {
            refuse!("RANGE with a distance needs an ORDER BY of one number");
        };
        if !matches!(expect("RANGE", &distance, Type::Real)?.value(), Some(&Value::Real(distance)) if distance >= 0.0)
        {
            refuse!("RANGE takes a distance of 0 or more");
        }
        let limit = numbers::arithmetic(
            if is_back == key.direction.descending { "+" } else { "-" },
            &key.value,
            &distance,
        )?;
        Ok(Bound::Value([cast::to(&key.value, &limit.kind)?, limit]))
    }
}
