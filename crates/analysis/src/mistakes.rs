//! Advice on mistakes in SQL, with examples from our tables.

use trawl_sql::{Example, Mistake};
use trawl_work::usage;

use super::names::no_column;

fn example(example: Example) -> String {
    match example {
        Example::From => "is FROM puzzles missing?".into(),
        Example::Condition => "as `er >= 11 AND NOT exocet` is".into(),
        Example::Comparison => "as in `er >= 11`".into(),
        Example::Between => "as in 10 < er AND er < 11".into(),
        Example::Aggregate => "such as max(er)".into(),
        Example::Subquery => "as in er = (SELECT max(er) FROM puzzles), or test groups with HAVING".into(),
        Example::Window(name) => format!("as in {name}(...) OVER (ORDER BY er DESC)"),
        Example::Pick(name) => format!("as any_value({name}) and arg_max({name}, er) do"),
        Example::Cast => "as in input_q::INT or clues::TEXT, or put text in 'single quotes'".into(),
    }
}

/// Puts a [`Mistake`] into words. Any other error stays as it is.
pub(super) fn worded(error: anyhow::Error) -> anyhow::Error {
    let words = match error.downcast() {
        Err(other) => return other,
        Ok(Mistake::NoColumn { name, known }) => return no_column(&name, known.iter().map(String::as_str)),
        Ok(Mistake::NoTable { name, is_any: false }) => {
            format!("there is no table `{name}`: these puzzles are in none yet")
        }
        Ok(Mistake::NoTable { name, is_any: true }) => format!(
            "there is no table `{name}`: the tables are `puzzles` and, with --findings F.parquet, `findings`"
        ),
        Ok(Mistake::NoFiles) => "only `trawl query` reads other files".into(),
        Ok(Mistake::WithExample(text, wanted)) => format!("{text} {}", example(wanted)),
    };
    usage(words)
}
