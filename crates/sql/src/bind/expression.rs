//! Operators, and the other forms of expression that have a syntax of their own.

use anyhow::Result;
use sqlparser::ast::{self, BinaryOperator as Sign, Expr as Written};

use super::literals::{literal, target};
use super::query::unbracketed;
use super::{Binder, unknown};
use crate::expr::{DEPTH, Expr};
use crate::functions::compare::{self, Comparison};
use crate::functions::{cast, lists, logic, named, numbers, texts};
use crate::types::Type;
use crate::value::Value;

fn comparison(sign: &Sign) -> Option<Comparison> {
    Some(match sign {
        Sign::Eq => Comparison::Equal,
        Sign::NotEq => Comparison::NotEqual,
        Sign::Lt => Comparison::Less,
        Sign::LtEq => Comparison::AtMost,
        Sign::Gt => Comparison::Greater,
        Sign::GtEq => Comparison::AtLeast,
        _ => return None,
    })
}

fn not_if(is_negated: bool, flag: Result<Expr>) -> Result<Expr> {
    if is_negated { logic::not(&flag?) } else { flag }
}

fn whole(number: i64) -> Expr {
    Expr::constant(number, Type::Whole)
}

/// `10 < x < 11` would compare a flag with 11.
fn refuse_chain(whole: &Written, left: &Written) -> Result<()> {
    if matches!(left, Written::BinaryOp { op, .. } if comparison(op).is_some()) {
        refuse!(
            Between; "`{whole}` chains comparisons, which SQL does not: join them with AND,"
        );
    }
    Ok(())
}

/// DuckDB's grammar has no `a IS NULL IN (b)` and no `a LIKE b IN (c)`.
fn refuse_test_of_test(whole: &Written) -> Result<()> {
    use Written::*;
    let is_distinct = |test: &Written| matches!(test, IsDistinctFrom(..) | IsNotDistinctFrom(..));
    let is_chained = match whole {
        IsDistinctFrom(one, other) | IsNotDistinctFrom(one, other) => is_distinct(one) || is_distinct(other),
        In { expr, .. } | Between { expr, .. } => {
            matches!(**expr, IsNull(_) | IsNotNull(_) | Like { .. } | ILike { .. })
        }
        _ => false,
    };
    if is_chained {
        refuse!("`{whole}` chains two tests: put brackets around the one that comes first");
    }
    Ok(())
}

/// `a = true & b` would compare `a` with all the rest.
fn refuse_joined_flags(side: &Written, value: &Expr) -> Result<()> {
    if let Written::BinaryOp { op: op @ (Sign::BitwiseAnd | Sign::BitwiseOr | Sign::Xor), .. } = side
        && value.kind == Type::Flag
    {
        refuse!("`{op}` binds before the comparison beside `{side}`: {}", numbers::JOIN_ADVICE);
    }
    Ok(())
}

/// Programs differ on where `XOR` stands among `&` and `|`.
fn refuse_mixed_joins(left: &Written, sign: &Sign, value: &Expr) -> Result<()> {
    if let Written::BinaryOp { op, .. } = left
        && (is_and_or(op) && *sign == Sign::Xor || *op == Sign::Xor && *sign == Sign::BitwiseAnd)
        && value.kind == Type::Flag
    {
        refuse!("`{sign}` after `{left}` can be read in two ways: put brackets around what comes first");
    }
    Ok(())
}

fn is_and_or(sign: &Sign) -> bool {
    matches!(sign, Sign::BitwiseAnd | Sign::BitwiseOr)
}

/// Terms with `&` and `|` between them. Of flags, `a | b & c` is `a | (b & c)`, as in polars and pandas.
/// The bits of numbers are taken from the left, as in DuckDB.
fn and_or<'a>(signs: impl Iterator<Item = &'a Sign>, mut terms: Vec<Expr>) -> Result<Expr> {
    let are_flags = terms.iter().any(|term| term.kind == Type::Flag);
    let mut joined = vec![terms.remove(0)];
    for (sign, term) in signs.zip(terms) {
        let left = joined.pop_if(|_| !are_flags || *sign == Sign::BitwiseAnd);
        joined.push(match left {
            Some(left) => operator(sign, left, term)?,
            None => term,
        });
    }
    let first = joined.remove(0);
    joined.into_iter().try_fold(first, |left, term| operator(&Sign::BitwiseOr, left, term))
}

fn operator(sign: &Sign, one: Expr, other: Expr) -> Result<Expr> {
    let by_regex =
        |name, options: &str| named(name, &[one.clone(), other.clone(), Expr::constant(options, Type::Text)]);
    match sign {
        Sign::Plus => numbers::arithmetic("+", &one, &other),
        Sign::Minus => numbers::arithmetic("-", &one, &other),
        Sign::Multiply => numbers::arithmetic("*", &one, &other),
        Sign::Divide => numbers::arithmetic("/", &one, &other),
        Sign::DuckIntegerDivide => numbers::arithmetic("//", &one, &other),
        Sign::Modulo => numbers::arithmetic("%", &one, &other),
        Sign::BitwiseXor | Sign::PGExp => named("pow", &[one, other]),
        Sign::BitwiseAnd => numbers::bits("&", &one, &other),
        Sign::BitwiseOr => numbers::bits("|", &one, &other),
        Sign::Xor => numbers::bits("xor", &one, &other),
        Sign::PGBitwiseShiftLeft => numbers::bits("<<", &one, &other),
        Sign::PGBitwiseShiftRight => numbers::bits(">>", &one, &other),
        Sign::StringConcat => named("||", &[one, other]),
        Sign::PGStartsWith => named("starts_with", &[one, other]),
        Sign::Spaceship => compare::is_same(&one, &other),
        Sign::PGRegexMatch | Sign::PGRegexNotMatch => {
            not_if(matches!(sign, Sign::PGRegexNotMatch), by_regex("regexp_matches", ""))
        }
        Sign::PGRegexIMatch | Sign::PGRegexNotIMatch => {
            not_if(matches!(sign, Sign::PGRegexNotIMatch), by_regex("regexp_matches", "i"))
        }
        Sign::PGLikeMatch | Sign::PGNotLikeMatch => {
            not_if(matches!(sign, Sign::PGNotLikeMatch), texts::like(&one, &other, None, false))
        }
        Sign::PGILikeMatch | Sign::PGNotILikeMatch => {
            not_if(matches!(sign, Sign::PGNotILikeMatch), texts::like(&one, &other, None, true))
        }
        _ => comparison(sign).map_or_else(|| unknown(sign), |comparison| comparison.of(&one, &other)),
    }
}

impl<'a> Binder<'a> {
    pub(super) fn expressions(&mut self, all: impl IntoIterator<Item = &'a Written>) -> Result<Vec<Expr>> {
        all.into_iter().map(|expr| self.expression(expr)).collect()
    }

    pub(super) fn expression(&mut self, written: &'a Written) -> Result<Expr> {
        match written {
            Written::Identifier(name) => Ok(self.field(None, &name.value)?.value),
            Written::CompoundIdentifier(names) if names.len() == 2 => {
                Ok(self.field(Some(&names[0].value), &names[1].value)?.value)
            }
            Written::Value(value) => literal(&value.value),
            Written::Nested(inner) => self.expression(inner),
            Written::Array(list) => lists::list(&self.expressions(&list.elem)?),
            Written::Function(call) => self.call(call),
            Written::BinaryOp { .. } => self.operators(written),
            Written::UnaryOp { op, expr } => {
                let value = self.expression(expr)?;
                match op {
                    ast::UnaryOperator::Not => logic::not(&value),
                    ast::UnaryOperator::Minus => numbers::negate(&value),
                    ast::UnaryOperator::Plus => cast::to(&value, &numbers::number_type("`+`", &[&value])?),
                    ast::UnaryOperator::BitwiseNot => named("bit_not", &[value]),
                    _ => unknown(written),
                }
            }
            Written::Cast { kind, expr, data_type, format: None } => {
                let is_try = matches!(kind, ast::CastKind::TryCast | ast::CastKind::SafeCast);
                cast::cast(&self.expression(expr)?, target(data_type, is_try)?, is_try)
            }
            Written::TypedString(text) => {
                cast::cast(&literal(&text.value.value)?, target(&text.data_type, false)?, false)
            }
            Written::Case { operand, conditions, else_result, .. } => {
                let operand = operand.as_ref().map(|operand| self.expression(operand)).transpose()?;
                let mut tests = self.expressions(conditions.iter().map(|branch| &branch.condition))?;
                if let Some(operand) = operand {
                    tests = tests
                        .iter()
                        .map(|value| Comparison::Equal.of(&operand, value))
                        .collect::<Result<_>>()?;
                }
                let mut results = self.expressions(
                    conditions.iter().map(|branch| &branch.result).chain(else_result.as_deref()),
                )?;
                results.resize(tests.len() + 1, Expr::null());
                logic::case("CASE", &tests, &results)
            }
            Written::Subquery(query) => self.scalar(query),
            Written::CompoundFieldAccess { root, access_chain } => self.element(root, access_chain),
            Written::Tuple(_) => refuse!(
                "`{written}` is several values where one belongs: test them one by one, or with EXISTS"
            ),
            _ => self.test(written),
        }
    }

    /// A run of operators. It is a tree as deep as the run is long, so it is walked in a loop.
    fn operators(&mut self, written: &'a Written) -> Result<Expr> {
        let (mut first, mut rest) = (written, Vec::new());
        while let Written::BinaryOp { left, op, right } = first {
            if comparison(op).is_some() {
                refuse_chain(first, left)?;
            }
            rest.push((op, &**left, &**right));
            first = left;
        }
        rest.reverse();
        let mut result = self.expression(first)?;
        let is_same_word =
            |one: &Sign, other: &Sign| matches!((one, other), (Sign::And, Sign::And) | (Sign::Or, Sign::Or));
        if rest.chunk_by(|one, other| is_same_word(one.0, other.0)).count() > DEPTH {
            refuse!("operators may nest {DEPTH} deep at most");
        }
        let is_one_run =
            |one: &Sign, other: &Sign| is_same_word(one, other) || is_and_or(one) && is_and_or(other);
        for run in rest.chunk_by(|one, other| is_one_run(one.0, other.0)) {
            let mut terms = [vec![result], self.expressions(run.iter().map(|(.., right)| *right))?].concat();
            if comparison(run[0].0).is_some() {
                refuse_joined_flags(run[0].1, &terms[0])?;
                refuse_joined_flags(run[0].2, &terms[1])?;
            }
            refuse_mixed_joins(run[0].1, run[0].0, &terms[0])?;
            result = match run[0].0 {
                Sign::And => logic::all(terms)?,
                Sign::Or => logic::any(compare::gather_equalities(terms)?)?,
                sign if is_and_or(sign) => and_or(run.iter().map(|(sign, ..)| *sign), terms)?,
                sign => operator(sign, terms.remove(0), terms.remove(0))?,
            };
        }
        Ok(result)
    }

    /// The forms that give a flag.
    fn test(&mut self, written: &'a Written) -> Result<Expr> {
        refuse_test_of_test(written)?;
        match written {
            Written::IsNull(value) | Written::IsUnknown(value) => logic::is_null(&self.expression(value)?),
            Written::IsNotNull(value) | Written::IsNotUnknown(value) => {
                not_if(true, logic::is_null(&self.expression(value)?))
            }
            Written::IsTrue(value) => logic::is(&self.expression(value)?, true),
            Written::IsFalse(value) => logic::is(&self.expression(value)?, false),
            Written::IsNotTrue(value) => not_if(true, logic::is(&self.expression(value)?, true)),
            Written::IsNotFalse(value) => not_if(true, logic::is(&self.expression(value)?, false)),
            Written::IsDistinctFrom(one, other) | Written::IsNotDistinctFrom(one, other) => {
                let same = compare::is_same(&self.expression(one)?, &self.expression(other)?);
                not_if(matches!(written, Written::IsDistinctFrom(..)), same)
            }
            Written::Between { expr, negated, low, high } => {
                let (all, _) = cast::unify("BETWEEN", &self.expressions([&**expr, low, high])?)?;
                not_if(
                    *negated,
                    logic::all(vec![
                        Comparison::AtLeast.of(&all[0], &all[1])?,
                        Comparison::AtMost.of(&all[0], &all[2])?,
                    ]),
                )
            }
            Written::In { expr, target, negated, global: false } => {
                let value = self.expression(expr)?;
                let is_in = match target {
                    ast::InTarget::List(list) => compare::is_in(&value, &self.expressions(list)?),
                    ast::InTarget::Subquery(query) => self.any_of(Comparison::Equal, &value, query),
                    _ => unknown(written),
                };
                not_if(*negated, is_in)
            }
            Written::AnyOp { left, compare_op, right, .. } | Written::AllOp { left, compare_op, right } => {
                let Some(comparison) = comparison(compare_op) else { return unknown(written) };
                refuse_chain(written, left)?;
                // It holds for all if its opposite holds for none.
                let (is_all, value) = (matches!(written, Written::AllOp { .. }), self.expression(left)?);
                let comparison = if is_all { comparison.opposite() } else { comparison };
                let any = match unbracketed(right) {
                    Written::Subquery(query) => self.any_of(comparison, &value, query),
                    list => lists::any(comparison, &value, &self.expression(list)?),
                };
                not_if(is_all, any)
            }
            Written::Exists { subquery, negated } => not_if(*negated, self.exists(subquery)),
            Written::Like { negated, any: false, expr, pattern, escape_char }
            | Written::ILike { negated, any: false, expr, pattern, escape_char } => {
                let escape = match escape_char
                    .as_ref()
                    .map(|escape| self.constant("ESCAPE", escape)?.only_value())
                    .transpose()?
                {
                    None => None,
                    Some(Value::Text(escape)) if escape.chars().count() <= 1 => escape.chars().next(),
                    _ => refuse!("ESCAPE takes one character in 'single quotes'"),
                };
                let any_case = matches!(written, Written::ILike { .. });
                not_if(
                    *negated,
                    texts::like(&self.expression(expr)?, &self.expression(pattern)?, escape, any_case),
                )
            }
            Written::SimilarTo { negated, expr, pattern, escape_char: None } => {
                not_if(*negated, named("regexp_full_match", &self.expressions([&**expr, pattern])?))
            }
            Written::RLike { negated, expr, pattern, .. } => {
                not_if(*negated, named("regexp_matches", &self.expressions([&**expr, pattern])?))
            }
            _ => self.worded_call(written),
        }
    }

    /// The functions that may have words between their arguments.
    fn worded_call(&mut self, written: &'a Written) -> Result<Expr> {
        match written {
            Written::Ceil {
                expr,
                field: ast::CeilFloorKind::DateTimeField(ast::DateTimeField::NoDateTime),
            } => named("ceil", &[self.expression(expr)?]),
            Written::Floor {
                expr,
                field: ast::CeilFloorKind::DateTimeField(ast::DateTimeField::NoDateTime),
            } => named("floor", &[self.expression(expr)?]),
            Written::Position { expr, r#in } => named("strpos", &self.expressions([&**r#in, expr])?),
            Written::Extract { field, expr, .. } => named(
                "date_part",
                &[Expr::constant(field.to_string().trim_matches('\''), Type::Text), self.expression(expr)?],
            ),
            Written::Substring { expr, substring_from, substring_for, .. }
                if substring_from.is_some() || substring_for.is_some() =>
            {
                let start = substring_from.as_ref().map_or(Ok(whole(1)), |start| self.expression(start))?;
                named(
                    "substr",
                    &[vec![self.expression(expr)?, start], self.expressions(substring_for.as_deref())?]
                        .concat(),
                )
            }
            Written::Trim { trim_where, trim_what, expr, trim_characters } => {
                let name = match trim_where {
                    Some(ast::TrimWhereField::Leading) => "ltrim",
                    Some(ast::TrimWhereField::Trailing) => "rtrim",
                    _ => "trim",
                };
                named(
                    name,
                    &self.expressions(
                        [&**expr]
                            .into_iter()
                            .chain(trim_what.as_deref())
                            .chain(trim_characters.iter().flatten()),
                    )?,
                )
            }
            _ => unknown(written),
        }
    }

    /// `list[1]` and `text[2:5]`
    fn element(&mut self, root: &'a Written, chain: &'a [ast::AccessExpr]) -> Result<Expr> {
        let (mut value, chain) = match (root, chain) {
            (Written::Identifier(table), [ast::AccessExpr::Dot(Written::Identifier(name)), rest @ ..]) => {
                (self.field(Some(&table.value), &name.value)?.value, rest)
            }
            _ => (self.expression(root)?, chain),
        };
        for step in chain {
            value = match step {
                ast::AccessExpr::Subscript(ast::Subscript::Index { index }) => {
                    lists::element(&value, &self.expression(index)?)?
                }
                ast::AccessExpr::Subscript(ast::Subscript::Slice {
                    lower_bound,
                    upper_bound,
                    stride: None,
                }) => {
                    let mut end = |end: &'a Option<Written>, usual| {
                        end.as_ref().map_or(Ok(whole(usual)), |end| self.expression(end))
                    };
                    lists::slice(&value, &end(lower_bound, 1)?, &end(upper_bound, -1)?)?
                }
                other => return unknown(other),
            };
        }
        Ok(value)
    }
}
