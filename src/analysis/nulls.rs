//! What a condition makes of a value that is not known yet.

use anyhow::{Result, ensure};
use polars::prelude::*;

use super::engine;

/// Whether a condition that is true or false while some columns are null stays so whatever they
/// come to hold. `IS NULL`, `COALESCE` and `CASE` break that, and so may any function not listed here.
///
/// Fails if the answer for a row depends on the other rows.
pub(crate) fn treats_null_as_unknown(text: &str) -> Result<bool> {
    use BooleanFunction::{IsIn, Not};
    let mended = super::sql::mend(text)?;
    let condition = engine::guard(|| polars::sql::sql_expr(mended))?;
    let spans_rows = |part: &Expr| match part {
        // The list after `IN` is an aggregate too, but of constants.
        Expr::Agg(_) => part.into_iter().any(|inner| matches!(inner, Expr::Column(_))),
        _ => matches!(part, Expr::Len | Expr::Over { .. }),
    };
    ensure!(
        !condition.into_iter().any(spans_rows),
        "puzzles are tested one by one, so there is nothing to sum up"
    );
    Ok(condition.into_iter().all(|part| match part {
        Expr::Column(_) | Expr::Literal(_) | Expr::Cast { .. } | Expr::Agg(_) => true,
        Expr::BinaryExpr { op, .. } => !matches!(op, Operator::EqValidity | Operator::NotEqValidity),
        Expr::Function { function: FunctionExpr::Boolean(test), .. } => {
            matches!(test, Not | IsIn { nulls_equal: false })
        }
        _ => false,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_logic_may_be_decided_early() {
        for text in ["a AND NOT b OR c + 1 >= 2", "c IN (1, 2) AND a = true", "c BETWEEN 1 AND 2"] {
            assert!(treats_null_as_unknown(text).unwrap(), "{text}");
        }
        for text in [
            "a IS NOT NULL",
            "a IS TRUE",
            "a IS NOT FALSE",
            "COALESCE(a, false)",
            "CASE WHEN a THEN b ELSE false END",
            "c <=> 1",
        ] {
            assert!(!treats_null_as_unknown(text).unwrap(), "{text}");
        }
        assert!(treats_null_as_unknown("c < AVG(c)").is_err());
    }
}
