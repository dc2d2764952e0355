//! Arithmetic. Whole numbers and decimals are exact in 64 bits, and fail rather than wrap.

use anyhow::Result;

use super::cast::{self, divide_rounding, ten_to};
use super::compare::Comparison;
use super::{dates, expect, logic, strict};
use crate::expr::Expr;
use crate::types::{PLACES, Type};
use crate::value::Value;

pub(crate) fn fitting(number: Option<i64>) -> Result<Value<'static>> {
    match number {
        Some(number) => Ok(Value::Whole(number)),
        None => refuse!("a number is too large for 64 bits: cast what it is made of with ::DOUBLE"),
    }
}

/// The type that arithmetic on these is done in.
pub(crate) fn number_type(user: &str, numbers: &[&Expr]) -> Result<Type> {
    let mut kind = Type::Whole;
    for number in numbers {
        kind = match kind.common(&number.kind) {
            Some(common) => common,
            None => refuse!(
                "{user} takes numbers, and this is {}: make it one with ::INT or ::DOUBLE",
                number.kind
            ),
        };
    }
    Ok(kind)
}

/// A function of reals. With `Type::Single`, its result is rounded to that.
fn of_reals(
    name: &str,
    kind: Type,
    arguments: &[&Expr],
    each: impl Fn(f64, f64) -> Result<f64> + Send + Sync + 'static,
) -> Result<Expr> {
    let is_single = kind == Type::Single;
    number_type(name, arguments)?;
    let arguments = arguments.iter().map(|argument| cast::to(argument, &kind)).collect::<Result<_>>()?;
    strict(name, kind, arguments, move |row| {
        let result = each(row[0].real(), row[row.len() - 1].real())?;
        Ok(Value::Real(if is_single { f64::from(result as f32) } else { result }))
    })
}

fn divisor<T: PartialEq + Default>(number: T) -> Result<T> {
    if number == T::default() {
        refuse!("a division by zero; nullif(x, 0) in place of the divisor x gives null there");
    }
    Ok(number)
}

/// `+`, `-`, `*`, `/`, `//` or `%`.
pub(crate) fn arithmetic(sign: &'static str, one: &Expr, other: &Expr) -> Result<Expr> {
    if let Some(result) = dates::arithmetic(sign, one, other)? {
        return Ok(result);
    }
    let kind = number_type(&format!("`{sign}`"), &[one, other])?;
    let places = one.kind.places().zip(other.kind.places()).map(|(one, other)| one + other);
    let is_exact = match sign {
        "/" => false,
        "//" => kind == Type::Whole,
        "*" => places.is_some_and(|places| places <= PLACES),
        _ => places.is_some(),
    };
    if !is_exact {
        let real: fn(f64, f64) -> Result<f64> = match sign {
            "+" => |one, other| Ok(one + other),
            "-" => |one, other| Ok(one - other),
            "*" => |one, other| Ok(one * other),
            "/" => |one, other| Ok(one / other),
            "//" => |one, other| Ok(one / divisor(other)?),
            _ => |one, other| Ok(one % other),
        };
        return of_reals(sign, if kind == Type::Single { kind } else { Type::Real }, &[one, other], real);
    }
    let exact: fn(i64, i64) -> Result<Option<i64>> = match sign {
        "+" => |one, other| Ok(one.checked_add(other)),
        "-" => |one, other| Ok(one.checked_sub(other)),
        "*" => |one, other| Ok(one.checked_mul(other)),
        "//" => |one, other| Ok(one.checked_div(divisor(other)?)),
        _ => |one, other| Ok(one.checked_rem(divisor(other)?)),
    };
    // A product has the places of both factors.
    let side =
        |side: &Expr| cast::to(side, &if sign == "*" { number_type(sign, &[side])? } else { kind.clone() });
    let sides = vec![side(one)?, side(other)?];
    let kind = if sign == "*" && kind != Type::Whole { Type::Decimal(places.unwrap_or(0)) } else { kind };
    strict(sign, kind, sides, move |row| fitting(exact(row[0].whole(), row[1].whole())?))
}

/// A function that keeps its argument's type.
fn in_own_type(
    name: &str,
    number: &Expr,
    exact: fn(i64) -> Option<i64>,
    real: fn(f64) -> f64,
) -> Result<Expr> {
    let kind = number_type(name, &[number])?;
    if kind.places().is_none() {
        return of_reals(name, kind, &[number], move |number, _| Ok(real(number)));
    }
    strict(name, kind.clone(), vec![cast::to(number, &kind)?], move |row| fitting(exact(row[0].whole())))
}

pub(crate) fn negate(number: &Expr) -> Result<Expr> {
    in_own_type("`-`", number, i64::checked_neg, |number| -number)
}

pub(crate) const JOIN_ADVICE: &str = "write AND or OR, or put each comparison in brackets";

/// `&`, `|`, `xor`, `<<` or `>>`. The first three take two flags as well.
pub(crate) fn bits(sign: &'static str, one: &Expr, other: &Expr) -> Result<Expr> {
    match (sign, &one.kind, &other.kind) {
        ("&", Type::Flag, Type::Flag) => return logic::all(vec![one.clone(), other.clone()]),
        ("|", Type::Flag, Type::Flag) => return logic::any(vec![one.clone(), other.clone()]),
        ("xor", Type::Flag, Type::Flag) => return Comparison::NotEqual.of(one, other),
        // `x > 11 & flag` would take the bits of 11 and the flag.
        ("&" | "|" | "xor", Type::Flag, kind) | ("&" | "|" | "xor", kind, Type::Flag)
            if *kind != Type::Null =>
        {
            refuse!("`{sign}` joins a flag with {kind} here, as it binds before a comparison: {JOIN_ADVICE}")
        }
        _ => {}
    }
    let user = format!("`{sign}`");
    if let Some(side) = [one, other].iter().find(|side| side.kind.places() != Some(0)) {
        refuse!("{user} takes whole numbers, and this is {}. To join conditions, {JOIN_ADVICE}", side.kind);
    }
    let sides = vec![expect(&user, one, Type::Whole)?, expect(&user, other, Type::Whole)?];
    strict(sign, Type::Whole, sides, move |row| {
        let (one, other) = (row[0].whole(), row[1].whole());
        match sign {
            "&" => Ok((one & other).into()),
            "|" => Ok((one | other).into()),
            "xor" => Ok((one ^ other).into()),
            _ if one < 0 && !(sign == ">>" && other < 32) || other < 0 => {
                refuse!("{user} takes no negative number")
            }
            ">>" => Ok((one >> other.min(63)).into()),
            _ => fitting((i128::from(one) << other.min(63)).try_into().ok()),
        }
    })
}

/// `round`, `trunc`, `floor` or `ceil`, to so many places.
fn rounded(name: &str, number: &Expr, places: &Expr) -> Result<Expr> {
    type Quotient = fn(i128, i128) -> i128;
    let (real, exact): (fn(f64) -> f64, Quotient) = match name {
        "round" => (f64::round, divide_rounding),
        "trunc" => (f64::trunc, |number, unit| number / unit),
        "floor" => (f64::floor, i128::div_euclid),
        _ => (f64::ceil, |number, unit| -(-number).div_euclid(unit)),
    };
    let (mut kind, places) = (number_type(name, &[number])?, expect(name, places, Type::Whole)?);
    if kind == Type::Whole && matches!(name, "floor" | "ceil") {
        kind = Type::Real;
    }
    let arguments = vec![cast::to(number, &kind)?, places.clone()];
    let Some(own) = kind.places() else {
        let is_single = kind == Type::Single;
        return strict(name, kind, arguments, move |row| {
            let (number, places) = (row[0].real(), row[1].whole());
            let unit = 10f64.powf(places.unsigned_abs() as f64);
            let result = if places < 0 { real(number / unit) * unit } else { real(number * unit) / unit };
            let result = if result.is_finite() || !number.is_finite() {
                result
            } else if places < 0 {
                0.0
            } else {
                number
            };
            Ok(Value::Real(if is_single { f64::from(result as f32) } else { result }))
        });
    };
    let kept = match (&kind, places.value()) {
        (Type::Whole, _) | (_, Some(Value::Null)) => 0,
        (_, Some(places)) => places.whole().clamp(0, own.into()) as u8,
        _ => refuse!("{name} of an exact decimal needs constant places: cast it with ::DOUBLE"),
    };
    strict(name, if kind == Type::Whole { kind } else { Type::Decimal(kept) }, arguments, move |row| {
        let unit = 10i128.pow((i64::from(own) - row[1].whole().max(-20)).max(0) as u32);
        fitting((exact(row[0].whole().into(), unit) * unit / i128::from(ten_to(own - kept))).try_into().ok())
    })
}

fn of_one_real(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "sqrt" => f64::sqrt,
        "cbrt" => f64::cbrt,
        "exp" => f64::exp,
        "ln" => f64::ln,
        "log" | "log10" => f64::log10,
        "log2" => f64::log2,
        "log1p" => f64::ln_1p,
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "cot" => |angle| 1.0 / angle.tan(),
        "asin" => f64::asin,
        "acos" => f64::acos,
        "atan" => f64::atan,
        "degrees" => f64::to_degrees,
        "radians" => f64::to_radians,
        _ => return None,
    })
}

pub(super) fn call(name: &str, arguments: &[Expr]) -> Result<Option<Expr>> {
    let real = |argument| expect(name, argument, Type::Real);
    let whole = |argument| expect(name, argument, Type::Whole);
    let inner = |name: &str, arguments: &[Expr]| {
        Ok::<_, anyhow::Error>(call(name, arguments)?.into_iter().collect::<Vec<_>>())
    };
    if let (Some(each), [number]) = (of_one_real(name), arguments) {
        return of_reals(name, Type::Real, &[number], move |number, _| Ok(each(number))).map(Some);
    }
    Ok(Some(match (name, arguments) {
        ("pi", []) => Expr::constant(std::f64::consts::PI, Type::Real),
        ("abs", [number]) => in_own_type(name, number, i64::checked_abs, f64::abs)?,
        ("sign", [number]) => strict(name, Type::Whole, vec![real(number)?], |row| {
            Ok((i64::from(row[0].real() > 0.0) - i64::from(row[0].real() < 0.0)).into())
        })?,
        ("isnan", [number]) => {
            strict(name, Type::Flag, vec![real(number)?], |row| Ok(row[0].real().is_nan().into()))?
        }
        ("isinf", [number]) => {
            strict(name, Type::Flag, vec![real(number)?], |row| Ok(row[0].real().is_infinite().into()))?
        }
        ("isfinite", [number]) => {
            strict(name, Type::Flag, vec![real(number)?], |row| Ok(row[0].real().is_finite().into()))?
        }
        ("ceiling", [_]) => return call("ceil", arguments),
        ("round" | "trunc" | "floor" | "ceil", [number]) => {
            rounded(name, number, &Expr::constant(0i64, Type::Whole))?
        }
        ("round" | "trunc", [number, places]) => rounded(name, number, places)?,
        ("pow" | "power", [base, power]) => {
            of_reals("pow", Type::Real, &[base, power], |base, power| Ok(base.powf(power)))?
        }
        ("log", [base, number]) => {
            of_reals(name, Type::Real, &[base, number], |base, number| Ok(number.log10() / base.log10()))?
        }
        ("atan2", [y, x]) => of_reals(name, Type::Real, &[y, x], |y, x| Ok(y.atan2(x)))?,
        ("sind" | "cosd" | "tand" | "cotd", [_]) => return call(&name[..3], &inner("radians", arguments)?),
        ("asind" | "acosd" | "atand", [_]) | ("atan2d", [_, _]) => {
            return call("degrees", &inner(&name[..name.len() - 1], arguments)?);
        }
        ("mod", [one, other]) => arithmetic("%", one, other)?,
        ("div" | "divide", [one, other]) => arithmetic("//", one, other)?,
        ("bit_and" | "bitand", [one, other]) => bits("&", one, other)?,
        ("bit_or" | "bitor", [one, other]) => bits("|", one, other)?,
        ("xor" | "bit_xor" | "bitxor", [one, other]) => bits("xor", one, other)?,
        ("bit_not" | "bitnot", [flag]) if flag.kind == Type::Flag => logic::not(flag)?,
        ("bit_not" | "bitnot", [number]) => {
            strict("~", Type::Whole, vec![whole(number)?], |row| Ok((!row[0].whole()).into()))?
        }
        ("bit_count" | "bitcount", [number]) => {
            strict(name, Type::Whole, vec![whole(number)?], |row| match row[0].whole() {
                // It would depend on the width of the type.
                ..0 => refuse!("bit_count takes no negative number"),
                number => Ok(i64::from(number.count_ones()).into()),
            })?
        }
        _ => return Ok(None),
    }))
}
