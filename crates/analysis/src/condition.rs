//! The SQL condition that `--where` takes.

use anyhow::Result;
use polars::prelude::*;
use trawl_sql::{Catalog, Condition};
use trawl_work::{Usage, usage};

use super::mistakes::worded;
use super::rows::Rows;

/// The most of a condition that a message repeats, in characters.
const QUOTED: usize = 200;

pub fn wrong_condition(text: &str, cause: impl std::fmt::Display) -> anyhow::Error {
    let end = text.char_indices().nth(QUOTED).map_or(text.len(), |(end, _)| end);
    let more = if end < text.len() { "..." } else { "" };
    usage(format!("--where `{}{more}`: {cause:#}", &text[..end]))
}

/// Fails unless `text` is a condition on these columns. Its subqueries may read `puzzles`.
pub(super) fn parse(text: &str, columns: &Schema, puzzles: Option<Rows>) -> Result<Condition> {
    let tables = Vec::from_iter(puzzles.map(|rows| ("puzzles", Arc::new(rows) as _)));
    Condition::new(text, "puzzles", columns, &Catalog { tables, open: None })
        .map_err(worded)
        .map_err(|error| if error.is::<Usage>() { wrong_condition(text, error) } else { error })
}
