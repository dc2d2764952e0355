//! The SQL condition that `--where` takes, and the formula of `--maximize`.

use anyhow::Result;
use polars::prelude::*;
use trawl_sql::{Catalog, Condition, Formula};
use trawl_work::{Message, Usage, usage};

use super::mistakes::worded;
use super::rows::Rows;

/// The most of the SQL that a message repeats, in characters.
const QUOTED: usize = 200;

pub fn wrong_sql(option: &'static str, text: &str, cause: impl std::fmt::Display) -> anyhow::Error {
    let end = text.char_indices().nth(QUOTED).map_or(text.len(), |(end, _)| end);
    let more = if end < text.len() { "..." } else { "" };
    usage(Message::default().option(option).text(format_args!(" `{}{more}`: {cause:#}", &text[..end])))
}

/// Fails unless `text` is a condition on these columns. Its subqueries may read `puzzles`.
pub(super) fn parse(text: &str, columns: &Schema, puzzles: Option<Rows>) -> Result<Condition> {
    let tables = Vec::from_iter(puzzles.map(|rows| ("puzzles", Arc::new(rows) as _)));
    Condition::new(text, "puzzles", columns, &Catalog { tables, open: None })
        .map_err(|error| blamed("where", text, error))
}

/// Fails unless `text` makes a number of these columns.
pub(super) fn parse_formula(text: &str, columns: &Schema) -> Result<Formula> {
    Formula::new(text, "puzzles", columns, &Catalog { tables: Vec::new(), open: None })
        .map_err(|error| blamed("maximize", text, error))
}

fn blamed(option: &'static str, text: &str, error: anyhow::Error) -> anyhow::Error {
    let error = worded(error);
    if error.is::<Usage>() { wrong_sql(option, text, error) } else { error }
}
