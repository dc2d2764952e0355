//! The aggregates: what each takes and gives, and what it means. All but `count` are null for no rows.

use std::sync::Arc;

use anyhow::Result;

use crate::expr::Expr;
use crate::functions::numbers::{fitting, number_type};
use crate::functions::{cast, expect, texts};
use crate::limits;
use crate::plan::aggregate::{Method, Shortcut};
use crate::types::Type;
use crate::value::Value;

/// For each argument, its values in the rows.
type Columns<'a, 'b> = &'a [Vec<Value<'b>>];

/// A method, its result's type, and its arguments in the types that it takes.
type Typed = (Method, Type, Vec<Expr>);

const OF_ONE: &str = "count sum total avg mean min max count_if countif bool_and bool_or median mode first last \
    any_value arbitrary list array_agg string_agg group_concat listagg product bit_and bit_or bit_xor \
    stddev stddev_samp stdev stdev_samp stddev_pop variance var var_samp var_pop";
const OF_TWO: &str = "quantile quantile_cont quantile_disc arg_min arg_max argmin argmax min_by max_by \
    string_agg group_concat listagg corr covar covar_samp covar_pop";

pub(super) fn is_one(name: &str, arguments: usize) -> bool {
    ["count", OF_ONE, OF_TWO].get(arguments).is_some_and(|names| names.split(' ').any(|own| own == name))
}

/// `fold` is never shown no rows.
fn typed(
    name: &str,
    kind: Type,
    arguments: Vec<Expr>,
    fold: impl Fn(Columns<'_, '_>) -> Result<Value<'static>> + Send + Sync + 'static,
) -> Typed {
    let fold =
        Arc::new(move |all: Columns<'_, '_>| if all[0].is_empty() { Ok(Value::Null) } else { fold(all) });
    let shortcut = match name {
        "sum" => Some(Shortcut::Sum),
        "avg" => Some(Shortcut::Mean),
        "min" => Some(Shortcut::Min),
        "max" => Some(Shortcut::Max),
        _ => None,
    };
    (
        Method { name: name.into(), fold, shortcut, sees_nulls: matches!(name, "first" | "last" | "list") },
        kind,
        arguments,
    )
}

fn mean(values: &[Value<'_>]) -> f64 {
    // From the first value, so that equal values have exactly that as their mean.
    let first = Some(values[0].real()).filter(|first| first.is_finite()).unwrap_or(0.0);
    first + values.iter().map(|value| value.real() - first).sum::<f64>() / values.len() as f64
}

/// The sum of the products of the differences from the means.
fn moment(one: &[Value<'_>], other: &[Value<'_>]) -> f64 {
    let means = [mean(one), mean(other)];
    one.iter().zip(other).map(|(one, other)| (one.real() - means[0]) * (other.real() - means[1])).sum()
}

fn sorted<'a, 'b>(values: &'a [Value<'b>]) -> Vec<&'a Value<'b>> {
    let mut sorted = Vec::from_iter(values);
    sorted.sort_by(|one, other| one.order(other));
    sorted
}

/// The place of the first of the least, or of the greatest.
fn extreme(values: &[Value<'_>], is_least: bool) -> usize {
    let is_better = |next: usize, best: usize| {
        let order = values[next].order(&values[best]);
        if is_least { order.is_lt() } else { order.is_gt() }
    };
    (1..values.len()).fold(0, |best, next| if is_better(next, best) { next } else { best })
}

/// With `between`, a number between the two nearest values; else the first with that share at or below it.
fn quantile(name: &str, value: &Expr, share: &Expr, between: bool) -> Result<Typed> {
    let share = share.kind.is_number().then(|| cast::to(share, &Type::Real)).transpose()?;
    let share = match share.as_ref().and_then(|share| share.value()) {
        Some(&Value::Real(share)) if (0.0..=1.0).contains(&share) => share,
        _ => refuse!("{name} takes a constant share from 0 to 1 after its column"),
    };
    let name = format!("{name} {share}");
    if !between {
        return Ok(typed(&name, value.kind.clone(), vec![value.clone()], move |all| {
            // 100 * 0.07 is a little over 7.
            let count = (all[0].len() as f64 * share * (1.0 - 4.0 * f64::EPSILON)).ceil() as usize;
            Ok(sorted(&all[0])[count.max(1) - 1].owned())
        }));
    }
    let kind = Some(number_type("quantile_cont", &[value])?)
        .filter(|kind| *kind != Type::Whole)
        .unwrap_or(Type::Real);
    let is_single = kind == Type::Single;
    Ok(typed(&name, kind.clone(), vec![cast::to(value, &kind)?], move |all| {
        let (sorted, place) = (sorted(&all[0]), (all[0].len() - 1) as f64 * share);
        let mix = |low: f64, high: f64| {
            if low == high { low } else { low * (1.0 - place.fract()) + high * place.fract() }
        };
        Ok(match (sorted[place.floor() as usize], sorted[place.ceil() as usize]) {
            // A decimal gets no more places than it had.
            (&Value::Whole(low), &Value::Whole(high)) => Value::Whole(mix(low as f64, high as f64) as i64),
            (low, high) if is_single => f64::from(mix(low.real(), high.real()) as f32).into(),
            (low, high) => mix(low.real(), high.real()).into(),
        })
    }))
}

/// Of a name and arguments for which [`is_one`] is true.
pub(super) fn method(name: &str, arguments: &[Expr]) -> Result<Typed> {
    let all_as = |kind: Type| {
        arguments.iter().map(|argument| expect(name, argument, kind.clone())).collect::<Result<Vec<_>>>()
    };
    let Some(value) = arguments.first() else { return method(name, &[Expr::constant(true, Type::Flag)]) };
    let (own, kind) = (arguments.to_vec(), value.kind.clone());
    Ok(match name {
        "count" => {
            let fold = Arc::new(|all: Columns<'_, '_>| Ok(all[0].len().into()));
            (
                Method { name: name.into(), fold, shortcut: Some(Shortcut::Count), sees_nulls: false },
                Type::Whole,
                own,
            )
        }
        "count_if" | "countif" => method("sum", &all_as(Type::Flag)?)?,
        "sum" => {
            let kind =
                Some(number_type(name, &[value])?).filter(|kind| *kind != Type::Single).unwrap_or(Type::Real);
            typed(name, kind.clone(), vec![cast::to(value, &kind)?], |all| match all[0][0] {
                Value::Real(_) => Ok(all[0].iter().map(Value::real).sum::<f64>().into()),
                _ => fitting(
                    all[0].iter().map(|value| i128::from(value.whole())).sum::<i128>().try_into().ok(),
                ),
            })
        }
        "total" => {
            let fold = Arc::new(|all: Columns<'_, '_>| {
                Ok(all[0].iter().fold(0.0, |sum, value| sum + value.real()).into())
            });
            (
                Method { name: name.into(), fold, shortcut: None, sees_nulls: false },
                Type::Real,
                all_as(Type::Real)?,
            )
        }
        "avg" | "mean" => typed("avg", Type::Real, all_as(Type::Real)?, |all| Ok(mean(&all[0]).into())),
        "product" => typed(name, Type::Real, all_as(Type::Real)?, |all| {
            Ok(all[0].iter().map(Value::real).product::<f64>().into())
        }),
        "bool_and" => method("min", &all_as(Type::Flag)?)?,
        "bool_or" => method("max", &all_as(Type::Flag)?)?,
        "min" | "max" | "arg_min" | "arg_max" | "argmin" | "argmax" | "min_by" | "max_by" => {
            let is_least = name.contains("min");
            typed(name, kind, own, move |all| Ok(all[0][extreme(&all[all.len() - 1], is_least)].owned()))
        }
        "first" | "arbitrary" => typed("first", kind, own, |all| Ok(all[0][0].owned())),
        "any_value" => typed(name, kind, own, |all| Ok(all[0][0].owned())),
        "last" => typed(name, kind, own, |all| Ok(all[0][all[0].len() - 1].owned())),
        "list" | "array_agg" => typed("list", kind.list(), own, |all| {
            limits::fits(all[0].iter().map(Value::bytes).sum())?;
            Ok(Value::List(all[0].iter().map(Value::owned).collect()))
        }),
        "mode" => typed(name, kind, own, |all| {
            let sorted = sorted(&all[0]);
            // Of values that are as common, the one that comes first.
            let runs = sorted.chunk_by(|one, other| one.order(other).is_eq());
            Ok(runs
                .max_by_key(|run| (run.len(), std::cmp::Reverse(std::ptr::from_ref(run[0]))))
                .map_or(Value::Null, |run| run[0].owned()))
        }),
        "median" if matches!(kind, Type::Date | Type::Timestamp) => {
            refuse!("median takes no dates: use quantile_disc(x, 0.5)")
        }
        "median" => {
            quantile(name, value, &Expr::constant(0.5, Type::Real), kind.is_number() && kind != Type::Flag)?
        }
        "quantile" | "quantile_disc" | "quantile_cont" => {
            quantile(name, value, &arguments[1], name == "quantile_cont")?
        }
        "string_agg" | "group_concat" | "listagg" => {
            let between = match arguments.get(1).map(Expr::value) {
                None => ",".into(),
                Some(Some(Value::Text(between))) => between.to_string(),
                _ => refuse!("{name} takes a separator in 'single quotes' after its column"),
            };
            typed(
                &format!("string_agg {between}"),
                Type::Text,
                vec![cast::to(value, &Type::Text)?],
                move |all| texts::joined(&all[0].iter().map(Value::text).collect::<Vec<_>>(), &between),
            )
        }
        "bit_and" | "bit_or" | "bit_xor" => {
            let step: fn(i64, i64) -> i64 = match name {
                "bit_and" => |one, other| one & other,
                "bit_or" => |one, other| one | other,
                _ => |one, other| one ^ other,
            };
            typed(name, Type::Whole, all_as(Type::Whole)?, move |all| {
                Ok(all[0].iter().map(Value::whole).reduce(step).into())
            })
        }
        "corr" => typed(name, Type::Real, all_as(Type::Real)?, |all| {
            Ok((moment(&all[0], &all[1]) / (moment(&all[0], &all[0]) * moment(&all[1], &all[1])).sqrt())
                .into())
        }),
        // Variances, standard deviations and covariances are all that is left.
        _ => {
            let (lost, is_root) = (usize::from(!name.ends_with("_pop")), name.starts_with("std"));
            typed(name, Type::Real, all_as(Type::Real)?, move |all| {
                let variance = (all[0].len() > lost)
                    .then(|| moment(&all[0], &all[all.len() - 1]) / (all[0].len() - lost) as f64);
                Ok(variance.map(|variance| if is_root { variance.sqrt() } else { variance }).into())
            })
        }
    })
}
