//! The SQL condition that `--where` takes.

use anyhow::{Context, Result, ensure};
use polars::prelude::*;

use super::engine::{self, NoColumn};
use crate::usage::Usage;

pub(crate) fn wrong_condition(text: &str, cause: impl std::fmt::Display) -> anyhow::Error {
    Usage(format!("--where `{text}`: {cause:#}")).into()
}

/// A condition that is known to fit some columns.
pub(super) struct Condition(Expr);

impl Condition {
    pub(super) fn new(text: &str, schema: &Schema) -> Result<Self> {
        let check = || {
            // Parsed as it was typed first, so that an error's place is right.
            let _ = engine::guard(|| polars::sql::sql_expr(text))?;
            // Outside brackets, polars would take the last word of `exocet rank0` for a new name.
            let whole = format!("({}\n)", super::sql::mend(text)?);
            let whole = engine::guard(|| polars::sql::sql_expr(whole)).ok();
            let condition = Self(whole.context("there is more after the condition: is an AND missing?")?);
            if let Some(wrong) = condition.columns().into_iter().find(|name| !schema.contains(name)) {
                return Err(NoColumn(wrong).among(schema.iter_names()));
            }
            let empty = DataFrame::empty_with_schema(schema).lazy();
            let tried = engine::guard(|| empty.select([condition.0.clone()]).collect())?;
            let is_flag = matches!(tried.columns(), [one] if one.dtype().is_bool() || one.dtype().is_null());
            ensure!(is_flag, "this is not true or false, as `er >= 11 AND NOT exocet` is");
            Ok(Self(condition.0.cast(DataType::Boolean)))
        };
        check().map_err(|error| wrong_condition(text, error))
    }

    /// The columns that it mentions, each once.
    pub fn columns(&self) -> Vec<String> {
        let mut names: Vec<_> = self.0.clone().meta().root_names().iter().map(ToString::to_string).collect();
        names.sort();
        names.dedup();
        names
    }

    /// Its value in each row.
    pub fn values(&self, rows: DataFrame) -> Result<Vec<Option<bool>>> {
        let height = rows.height();
        let values = engine::guard(|| rows.lazy()._with_eager(true).select([self.0.clone()]).collect())?;
        // A condition that mentions no column has one value for all.
        let values: Vec<_> = values[0].bool()?.iter().collect();
        Ok(values.into_iter().cycle().take(height).collect())
    }

    /// The rows for which it is true, which null is not.
    pub(super) fn filter(&self, frame: LazyFrame) -> LazyFrame {
        frame.filter(self.0.clone())
    }
}
