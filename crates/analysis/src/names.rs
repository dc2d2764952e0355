//! The columns that trawl writes, and what to say of a name that is none of a table's.

use std::sync::LazyLock;

use polars::prelude::*;
use trawl_engine::catalogue::{Catalogue, Extra};
use trawl_engine::patterns::{Defined, Family};
use trawl_store::table::{self, FindingRow, Kind};
use trawl_work::usage;

use super::convert;

/// The type that a scan gives a column of this name.
pub(super) fn usual_type(table: Kind, name: &str) -> Option<DataType> {
    static PUZZLES: LazyLock<arrow_schema::SchemaRef> = LazyLock::new(|| {
        table::schema(&table::columns(
            &Catalogue::new(Family::DEFAULT, &Extra::all().collect::<Vec<_>>(), Defined::default()),
            &[],
        ))
    });
    static FINDINGS: LazyLock<arrow_schema::SchemaRef> =
        LazyLock::new(|| table::schema(&FindingRow::columns()));
    let schema = if table == Kind::Puzzles { &PUZZLES } else { &FINDINGS };
    convert::kind(schema.field_with_name(name).ok()?.data_type())
}

/// Whether a scan's table may have a column of this name that no list was attached for.
pub fn is_own_column(name: &str) -> bool {
    ["input_", "has_", "guardians_"].iter().any(|prefix| name.starts_with(prefix))
        || usual_type(Kind::Puzzles, name).is_some()
}

/// What a column of this type holds, in words.
pub(super) fn holds(kind: &DataType) -> &'static str {
    match kind {
        DataType::Boolean => "flags",
        DataType::String => "text",
        DataType::List(_) => "lists",
        _ if kind.is_integer() => "whole numbers",
        _ => "numbers",
    }
}

/// The error for a name that is no column's, with the nearest of the names that there are.
pub(super) fn no_column<'a>(name: &str, names: impl IntoIterator<Item = &'a str>) -> anyhow::Error {
    let wrong = name.to_lowercase();
    let adds = |extra: &Extra| extra.adds(&wrong);
    let option = Extra::all().find(adds).map(Extra::name);
    let names: Vec<_> = names.into_iter().collect();
    let option = option.filter(|_| !names.contains(&wrong.as_str()));
    let likeness = |name: &str| {
        let part = wrong.len() > 2 && name.contains(&wrong);
        strsim::normalized_damerau_levenshtein(&wrong, name) + if part { 0.5 } else { 0.0 }
    };
    let is_of_file = |name: &str| name.starts_with("has_") || name.starts_with("guardians_");
    let lacks_file = is_of_file(&wrong) && !names.iter().any(|name| is_of_file(name));
    let nearest = names.into_iter().rev().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
    let advice = match (option, nearest) {
        _ if name.is_empty() => "; is there a comma too many?".into(),
        (Some(option), _) => format!("; `trawl scan --with {option}` adds it"),
        _ if lacks_file => "; such columns come from `--patterns FILE`".into(),
        (_, Some(name)) if likeness(name) >= 0.5 => format!("; did you mean `{name}`?"),
        (_, Some(name)) => format!("; the nearest is `{name}`. Text goes in 'single quotes'"),
        (None, None) => String::new(),
    };
    usage(format!("there is no column `{name}`{advice}"))
}
