//! Constants, and the names of types.

use anyhow::Result;
use sqlparser::ast;

use super::unknown;
use crate::expr::Expr;
use crate::functions::cast::{self, Target};
use crate::types::{PLACES, Type};

pub(super) fn literal(value: &ast::Value) -> Result<Expr> {
    match value {
        ast::Value::Null => Ok(Expr::null()),
        ast::Value::Boolean(flag) => Ok(Expr::constant(*flag, Type::Flag)),
        ast::Value::SingleQuotedString(text) | ast::Value::EscapedStringLiteral(text) => {
            Ok(Expr::constant(text.as_str(), Type::Text))
        }
        ast::Value::DollarQuotedString(text) => Ok(Expr::constant(text.value.as_str(), Type::Text)),
        ast::Value::Number(digits, false) => number(&digits.replace('_', "")),
        other => unknown(other),
    }
}

fn number(digits: &str) -> Result<Expr> {
    let places = digits.split_once('.').map(|(_, fraction)| fraction.len());
    let exact = match places.map(u8::try_from) {
        _ if digits.contains(['e', 'E']) => None,
        None => match digits.parse::<i64>() {
            Ok(number) => return Ok(Expr::constant(number, Type::Whole)),
            Err(_) => refuse!("{digits} is too large for 64 bits: write {digits}e0 for a real near it"),
        },
        Some(Ok(places @ ..=PLACES)) => {
            cast::exact(digits, places).map(|number| Expr::constant(number, Type::Decimal(places)))
        }
        Some(_) => None,
    };
    match exact.or_else(|| Some(Expr::constant(digits.parse::<f64>().ok()?, Type::Real))) {
        Some(number) => Ok(number),
        None => refuse!("{digits} is no number"),
    }
}

/// What `CAST(x AS type)` makes.
pub(super) fn target(written: &ast::DataType, is_try: bool) -> Result<Target> {
    if let ast::DataType::Array(ast::ArrayElemTypeDef::SquareBracket(item, None)) = written {
        return Ok(Target { kind: target(item, is_try)?.kind.list(), range: None });
    }
    let text = written.to_string().to_uppercase();
    let (name, sizes) = text.split_once('(').unwrap_or((&text, ""));
    let sizes: Vec<u32> = sizes.split([',', ')']).filter_map(|size| size.trim().parse().ok()).collect();
    let whole = |least: i64, most: i64| (Type::Whole, Some((least, most)));
    // TRY_CAST to a type of more than 64 bits would give null for a number that fits it.
    let (kind, range) = match (name, &sizes[..]) {
        ("BOOL" | "BOOLEAN", []) => (Type::Flag, None),
        ("TINYINT" | "INT1", []) => whole(i8::MIN.into(), i8::MAX.into()),
        ("SMALLINT" | "INT2" | "INT16", []) => whole(i16::MIN.into(), i16::MAX.into()),
        ("INT" | "INTEGER" | "INT4" | "INT32" | "SIGNED", []) => whole(i32::MIN.into(), i32::MAX.into()),
        ("BIGINT" | "INT8" | "INT64" | "LONG", []) => (Type::Whole, None),
        ("HUGEINT" | "INT128", []) if !is_try => (Type::Whole, None),
        ("UTINYINT" | "UINT8" | "TINYINT UNSIGNED", []) => whole(0, u8::MAX.into()),
        ("USMALLINT" | "UINT16" | "SMALLINT UNSIGNED", []) => whole(0, u16::MAX.into()),
        ("UINTEGER" | "UINT32" | "INT UNSIGNED" | "INTEGER UNSIGNED", []) => whole(0, u32::MAX.into()),
        ("UBIGINT" | "UINT64" | "BIGINT UNSIGNED", []) if !is_try => whole(0, i64::MAX),
        ("REAL" | "FLOAT" | "FLOAT4", []) | ("FLOAT", [1..=24]) => (Type::Single, None),
        ("DOUBLE" | "DOUBLE PRECISION" | "FLOAT8", []) | ("FLOAT", [25..=53]) => (Type::Real, None),
        ("DECIMAL" | "NUMERIC" | "DEC", _) => {
            let (digits, places) =
                sizes.first().map_or((18, 3), |&digits| (digits, sizes.get(1).copied().unwrap_or(0)));
            if places > digits.min(PLACES.into())
                || digits == 0
                || digits > if is_try { 18 } else { 38 }
                || text.contains('-')
            {
                refuse!("a DECIMAL may have 18 digits and {PLACES} places at most: use DOUBLE");
            }
            (Type::Decimal(places as u8), 10i64.checked_pow(digits).map(|limit| (1 - limit, limit - 1)))
        }
        ("TEXT" | "VARCHAR" | "STRING" | "CHAR" | "CHARACTER" | "CHAR VARYING" | "CHARACTER VARYING", _) => {
            (Type::Text, None)
        }
        ("DATE", []) => (Type::Date, None),
        ("TIMESTAMP" | "DATETIME", []) => (Type::Timestamp, None),
        _ => refuse!(
            "trawl has no type {written}; it has BOOLEAN, INT, BIGINT, DOUBLE, DECIMAL, TEXT, DATE and TIMESTAMP"
        ),
    };
    Ok(Target { kind, range })
}
