//! From one type to another, by a cast or because two values meet.

use anyhow::Result;
use polars::prelude::DataType;

use super::{dates, strict, whole_columns};
use crate::expr::Expr;
use crate::types::Type;
use crate::value::{Value, as_written};

pub(super) fn ten_to(places: u8) -> i64 {
    10i64.pow(places.into())
}

/// The quotient, with halves rounded away from zero.
pub(super) fn divide_rounding(number: i128, divisor: i128) -> i128 {
    (number + number.signum() * (divisor / 2)) / divisor
}

/// A number in digits, with any point and exponent, as a whole number of its last place to keep.
pub(crate) fn exact(text: &str, places: u8) -> Option<i64> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let number: i128 =
        format!("{whole}{fraction}").parse().ok().filter(|_| !fraction.starts_with(['+', '-']))?;
    let shift = i64::from(exponent.parse::<i32>().ok()?) + i64::from(places) - fraction.len() as i64;
    let scaled = match 10i128.checked_pow(shift.unsigned_abs().try_into().ok()?) {
        Some(factor) if shift >= 0 => number.checked_mul(factor)?,
        Some(factor) => divide_rounding(number.checked_add(factor)? - factor, factor),
        None => (shift < 0).then_some(0)?,
    };
    scaled.try_into().ok()
}

/// As DuckDB writes a real: `1e+16`, `1e-05`, `nan`.
fn real_text(written: String) -> String {
    match written.split_once('e') {
        Some((digits, exponent)) => format!("{digits}e{:+03}", exponent.parse().unwrap_or(0)),
        None => written.to_lowercase(),
    }
}

fn text(value: &Value<'_>, kind: &Type) -> String {
    match (value, kind) {
        (Value::Null, _) => "NULL".into(),
        (Value::Flag(flag), _) => flag.to_string(),
        (&Value::Whole(number), &Type::Decimal(places @ 1..)) => {
            let (sign, unit) = (if number < 0 { "-" } else { "" }, ten_to(places).unsigned_abs());
            let (size, places) = (number.unsigned_abs(), usize::from(places));
            format!("{sign}{}.{:0places$}", size / unit, size % unit)
        }
        (Value::Whole(number), _) => number.to_string(),
        (&Value::Real(number), Type::Single) => real_text(format!("{:?}", number as f32)),
        (Value::Real(number), _) => real_text(format!("{number:?}")),
        (Value::Text(text), _) => text.to_string(),
        (Value::List(items), kind) => {
            let kind = if let Type::List(item) = kind { item } else { kind };
            let item = |item: &Value<'_>| {
                let Value::Text(own) = item else { return text(item, kind) };
                let is_plain = !own.is_empty() && own.trim() == own && !own.eq_ignore_ascii_case("null");
                match is_plain && !own.contains(['"', '\'', '(', ')', ',', ':', '=', '[', ']', '{', '}']) {
                    true => own.to_string(),
                    false => format!("'{}'", own.replace('\\', "\\\\").replace('\'', "\\'")),
                }
            };
            format!("[{}]", items.iter().map(item).collect::<Vec<_>>().join(", "))
        }
    }
}

/// A text that may be a number, without the blanks around it and the `_` between its digits.
fn digits(text: &str) -> String {
    let bytes = text.trim_ascii().as_bytes();
    let is_digit = |place: usize| bytes.get(place).is_some_and(u8::is_ascii_digit);
    let is_gap =
        |place: usize| bytes[place] == b'_' && is_digit(place.wrapping_sub(1)) && is_digit(place + 1);
    (0..bytes.len()).filter(|&place| !is_gap(place)).map(|place| char::from(bytes[place])).collect()
}

fn of_text(text: &str, to: &Type) -> Option<Value<'static>> {
    Some(match to {
        Type::Flag => match &*text.to_ascii_lowercase() {
            "true" | "t" | "yes" | "y" | "1" => true.into(),
            "false" | "f" | "no" | "n" | "0" => false.into(),
            _ => return None,
        },
        Type::Whole => match text.trim_ascii().split_at_checked(2) {
            Some(("0x" | "0X", rest)) => i64::try_from(u64::from_str_radix(rest, 16).ok()?).ok()?.into(),
            Some(("0b" | "0B", rest)) => i64::try_from(u64::from_str_radix(rest, 2).ok()?).ok()?.into(),
            _ => text.parse().ok().or_else(|| exact(&digits(text), 0))?.into(),
        },
        Type::Decimal(places) => exact(&digits(text), *places)?.into(),
        Type::Single => f64::from(digits(text).parse::<f32>().ok()?).into(),
        Type::Real => digits(text).parse::<f64>().ok()?.into(),
        Type::Date => dates::read(text)?.date().to_string().into(),
        _ => dates::write(dates::read(text)?).into(),
    })
}

/// None if this value has no like in the other type.
fn convert(value: &Value<'_>, from: &Type, to: &Type) -> Option<Value<'static>> {
    let whole = |real: f64| (real.abs() < 2f64.powi(63)).then_some(Value::Whole(real as i64));
    let unit = |kind: &Type| ten_to(kind.places().unwrap_or(0));
    match (value, to) {
        _ if value.is_null() || from == to => Some(value.owned()),
        (_, Type::Text) => Some(text(value, from).into()),
        (Value::Text(text), _) => of_text(text, to),
        (Value::List(items), Type::List(to)) => {
            let Type::List(from) = from else { return None };
            items.iter().map(|item| convert(item, from, to)).collect::<Option<_>>().map(Value::List)
        }
        (&Value::Flag(flag), _) => convert(&Value::Whole(flag.into()), &Type::Whole, to),
        (&Value::Whole(number), Type::Flag) => Some((number != 0).into()),
        (&Value::Whole(number), Type::Real) => Some((number as f64 / unit(from) as f64).into()),
        (&Value::Whole(number), Type::Single) => Some(f64::from(number as f32 / unit(from) as f32).into()),
        (&Value::Whole(number), _) => {
            let scaled = divide_rounding(i128::from(number) * i128::from(unit(to)), unit(from).into());
            i64::try_from(scaled).ok().map(Value::Whole)
        }
        (&Value::Real(real), Type::Flag) => Some((real != 0.0).into()),
        (&Value::Real(real), Type::Whole) => whole(real.round_ties_even()),
        (&Value::Real(real), Type::Decimal(_)) => whole((real * unit(to) as f64).round()),
        (&Value::Real(real), Type::Single) => Some(f64::from(real as f32))
            .filter(|single| single.is_finite() == real.is_finite())
            .map(Value::Real),
        _ => Some(value.owned()),
    }
}

fn is_possible(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Null, _) | (_, Type::Text) => true,
        (Type::List(from), Type::List(to)) => is_possible(from, to),
        (Type::List(_), _) | (_, Type::List(_)) => false,
        (Type::Text, _) => true,
        _ => from.is_number() == to.is_number(),
    }
}

/// What a cast is to.
pub(crate) struct Target {
    pub kind: Type,
    /// The least and the greatest that an exact number may be, counted in its last place.
    pub range: Option<(i64, i64)>,
}

/// `CAST`, or `TRY_CAST`, which gives null for a value that does not fit.
pub(crate) fn cast(expr: &Expr, target: Target, is_try: bool) -> Result<Expr> {
    let (from, Target { kind, range }) = (expr.kind.clone(), target);
    match (&from, &kind, range) {
        _ if from == kind && range.is_none() => return Ok(expr.clone()),
        (Type::Null, ..) => return Ok(Expr::constant(Value::Null, kind)),
        (Type::Flag, Type::Whole, _) | (Type::Flag | Type::Whole, Type::Real, _) => {
            let stored: DataType = kind.stored();
            return whole_columns("cast", kind, false, vec![expr.clone()], move |all| {
                Ok(all[0].cast(&stored)?)
            });
        }
        _ if !is_possible(&from, &kind) => refuse!("{from} cannot be cast to {kind}"),
        _ => {}
    }
    strict(&format!("cast {range:?} {is_try}"), kind.clone(), vec![expr.clone()], move |row| {
        let fits =
            |value: &Value<'_>| range.is_none_or(|(least, most)| (least..=most).contains(&value.whole()));
        match convert(&row[0], &from, &kind).filter(fits) {
            Some(value) => Ok(value),
            None if is_try => Ok(Value::Null),
            None if from == Type::Text => {
                refuse!(
                    "{:?} cannot be read as {kind}; TRY_CAST(x AS type) gives null for such text",
                    row[0].text()
                )
            }
            None => refuse!(
                "{} does not fit the type that it is cast to; ::DOUBLE holds more",
                text(&row[0], &from)
            ),
        }
    })
}

pub(crate) fn to(expr: &Expr, kind: &Type) -> Result<Expr> {
    cast(expr, Target { kind: kind.clone(), range: None }, false)
}

/// All in one type, and that type. Text in quotes takes the type of the rest: `x = '11.2'`.
pub(crate) fn unify(user: &str, exprs: &[Expr]) -> Result<(Vec<Expr>, Type)> {
    let is_quoted = |expr: &Expr| expr.kind == Type::Text && expr.value().is_some();
    let mut kind = Type::Null;
    for expr in exprs.iter().filter(|expr| !is_quoted(expr)) {
        kind = match kind.common(&expr.kind) {
            Some(common) => common,
            None => refuse!(
                Cast; "{user} cannot mix {kind} with {}: cast one of them,", expr.kind
            ),
        };
    }
    if kind == Type::Null && exprs.iter().any(is_quoted) {
        kind = Type::Text;
    }
    let one = |expr: &Expr| {
        let cast = to(expr, &kind)?;
        if is_quoted(expr) && cast.value().is_none() {
            refuse!("{user} needs {kind} here, and {:?} is none", expr.only_value()?.text());
        }
        Ok(cast)
    };
    Ok((exprs.iter().map(one).collect::<Result<_>>()?, kind))
}

/// As a result shows it: an exact number with places, or one of 32 bits, becomes the real that is
/// written the same.
pub(crate) fn for_output(expr: Expr) -> Result<Expr> {
    fn shown(kind: &Type) -> Type {
        match kind {
            Type::Decimal(_) | Type::Single => Type::Real,
            Type::List(item) => shown(item).list(),
            other => other.clone(),
        }
    }
    match expr.kind {
        Type::Single => {
            strict("written", Type::Real, vec![expr], |row| Ok(as_written(row[0].real() as f32).into()))
        }
        _ => to(&expr, &shown(&expr.kind)),
    }
}
