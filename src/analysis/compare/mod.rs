//! Setting sources of ratings against each other.

mod agreement;
mod layout;
mod pair;
mod sources;

use anyhow::{Result, ensure};
use polars::prelude::*;
use serde::Serialize;

use self::pair::Pair;
pub(crate) use self::sources::{Field, Sources};
use super::attach::Joined;
use super::list::{is_rating, number};
use super::{Tables, engine};
use crate::usage::Usage;

/// The whole answer. Its fields are those of `--format json`.
#[derive(Serialize)]
pub(crate) struct Comparison {
    #[serde(rename = "where")]
    condition: Option<String>,
    rows: u64,
    sources: Vec<Source>,
    pairs: Vec<Pair>,
}

#[derive(Serialize)]
struct Source {
    name: String,
    /// The table or file.
    from: String,
    rater: Option<String>,
    /// The rows that it rates.
    rated: u64,
    /// The rows of a table's column that hold 0.0, 20.0 or a text that is no number.
    not_ratings: u64,
    /// For a list.
    joined: Option<Joined>,
}

/// A column's ratings. On a scale of whole numbers, such as a depth, 0 is a value like any other.
fn ratings(column: &Column) -> Result<Vec<Option<f64>>> {
    if let Some(texts) = column.try_str() {
        let rating =
            |text: &str| number(text).filter(|&value| is_rating(value) || !text.contains(['.', ',']));
        return Ok(texts.iter().map(|text| text.and_then(rating)).collect());
    }
    let is_whole = column.dtype().is_integer();
    let reals = column.cast(&DataType::Float64)?;
    Ok(reals.f64()?.iter().map(|value| value.filter(|&value| is_whole || is_rating(value))).collect())
}

impl Source {
    fn new(name: &str, tables: &Tables, raters: &[(String, String)]) -> Self {
        let list = tables.lists.iter().find(|list| list.columns.iter().any(|own| own == name));
        let mut versions: Vec<_> =
            tables.members.iter().map(|member| &*member.table.metadata.version).collect();
        versions.dedup();
        let ours = format!("trawl {}", versions.join(", "));
        let known = match (list, name) {
            (Some(list), _) => list.has_rater_form.then(|| "serate, skfr or trawl, by its form".into()),
            (None, "own_er" | "own_ep" | "own_ed") => Some(ours),
            (None, "exotic_er") => Some(ours + " with the exotic patterns"),
            _ => None,
        };
        let stated = raters.iter().find(|(own, _)| own == name || list.is_some_and(|list| *own == list.name));
        Self {
            name: name.into(),
            from: list.map_or_else(|| tables.name(), |list| list.path.display().to_string()),
            rater: stated.map(|(_, rater)| rater.clone()).or(known),
            rated: 0,
            not_ratings: 0,
            joined: list.map(|list| list.joined.clone()),
        }
    }
}

impl Comparison {
    /// Compares every two sources, and lists so many of the largest disagreements of each pair.
    /// `raters` says who made a source, by its name.
    pub fn new(sources: &Sources, raters: &[(String, String)], largest: usize) -> Result<Self> {
        let Sources { tables, columns } = sources;
        for (name, _) in raters {
            let is_source = columns.contains(name) || tables.lists.iter().any(|list| list.name == *name);
            ensure!(
                is_source,
                Usage(format!("--rater: no source is called `{name}`; there are {}", columns.join(", ")))
            );
        }
        let mut sources: Vec<_> = columns.iter().map(|name| Source::new(name, tables, raters)).collect();
        let mut rows = 0;
        engine::batches(tables.frame()?.select(columns.iter().map(col).collect::<Vec<_>>()), |batch| {
            rows += batch.height() as u64;
            for (source, column) in sources.iter_mut().zip(batch.columns()) {
                let rated = ratings(column)?.iter().flatten().count();
                source.rated += rated as u64;
                source.not_ratings += (column.len() - column.null_count() - rated) as u64;
            }
            Ok(())
        })?;
        let mut pairs = Vec::new();
        for (index, first) in columns.iter().enumerate() {
            for second in &columns[index + 1..] {
                pairs.push(Pair::new(tables, [first, second], largest)?);
            }
        }
        Ok(Self { condition: tables.condition().map(Into::into), rows, sources, pairs })
    }
}
