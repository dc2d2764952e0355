//! Setting sources of ratings against each other.

mod agreement;
mod cross;
mod disagreement;
mod layout;
mod page;
mod pair;
mod scale;
mod sources;
mod summary;

use anyhow::{Result, ensure};
use serde::Serialize;
use trawl_engine::catalogue::Extra;
use trawl_render::short_names::ShortNames;
use trawl_store::names::{name_of, shared};
use trawl_work::{message, usage};

use self::pair::Pair;
use self::scale::Scale;
pub use self::scale::Scales;
pub use self::sources::{Field, Sources};
use super::Tables;
use super::attach::Joined;

#[derive(Clone)]
pub struct Options {
    /// Who made a source, by its name.
    pub raters: Vec<(String, String)>,
    /// How many of the largest disagreements of each pair to list.
    pub largest: usize,
    /// `None` leaves it to be told from the sources.
    pub scales: Option<Scales>,
    /// Whether like scales get cross tables too, and CSV has those in place of the agreement.
    pub cross: bool,
}

/// The whole answer. Its fields are those of `--format json`.
#[derive(Serialize)]
pub struct Comparison {
    #[serde(rename = "where")]
    condition: Option<String>,
    rows: u64,
    sources: Vec<Source>,
    pairs: Vec<Pair>,
    #[serde(skip)]
    wants_cross: bool,
    /// What a page calls the files.
    #[serde(skip)]
    names: ShortNames,
}

#[derive(Serialize)]
struct Source {
    name: String,
    /// The table or file.
    from: String,
    /// The same for a page.
    #[serde(skip)]
    short_from: String,
    rater: Option<String>,
    /// The rows that it rates.
    rated: u64,
    /// The rows of a table's column that hold 0.0, 20.0 or a text that is no number.
    not_ratings: u64,
    /// For a list.
    joined: Option<Joined>,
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
            // In a table that was saved anew, a column with one of our names may be anyone's.
            _ if tables.members.iter().any(|member| !member.table.has_metadata) => None,
            (None, "own_er" | "own_ep" | "own_ed" | "te_depth") => Some(ours),
            _ if Extra::OF_CHAINS.iter().any(|extra| extra.adds(name)) => Some(ours),
            (None, "exotic_er") => Some(ours + " with the exotic patterns"),
            _ => None,
        };
        let stated = raters.iter().find(|(own, _)| own == name || list.is_some_and(|list| *own == list.name));
        let file = list.map(|list| shared(&name_of(&list.path)).to_owned());
        Self {
            name: name.into(),
            short_from: file
                .as_ref()
                .map_or_else(|| tables.short_name(), |file| tables.short_names().of(file).into()),
            from: file.unwrap_or_else(|| tables.name()),
            rater: stated.map(|(_, rater)| rater.clone()).or(known),
            rated: 0,
            not_ratings: 0,
            joined: list.map(|list| list.joined.clone()),
        }
    }
}

impl Comparison {
    /// Compares every two sources.
    pub fn new(sources: &Sources, options: &Options) -> Result<Self> {
        let (Sources { tables, columns }, raters) = (sources, &options.raters);
        for (name, _) in raters {
            let is_source = columns.contains(name) || tables.lists.iter().any(|list| list.name == *name);
            ensure!(
                is_source,
                usage(
                    message!([rater], ": no source is called `{name}`; there are ").text(columns.join(", "))
                )
            );
        }
        let mut sources: Vec<_> = columns.iter().map(|name| Source::new(name, tables, raters)).collect();
        let mut scales: Vec<_> = columns.iter().map(|name| Scale::new(name, tables)).collect();
        tables.matching().batches(columns, |batch| {
            scales.iter_mut().zip(batch.columns()).for_each(|(scale, column)| scale.see(column));
            Ok(())
        })?;
        let mut rows = 0;
        tables.matching().batches(columns, |batch| {
            rows += batch.height() as u64;
            for ((source, scale), column) in sources.iter_mut().zip(&scales).zip(batch.columns()) {
                let rated = scale.ratings(column)?.iter().flatten().count();
                source.rated += rated as u64;
                source.not_ratings += (column.len() - column.null_count() - rated) as u64;
            }
            Ok(())
        })?;
        let mut pairs = Vec::new();
        for (index, first) in columns.iter().enumerate() {
            for (second, scale) in columns.iter().zip(&scales).skip(index + 1) {
                pairs.push(Pair::new(tables, [(first, &scales[index]), (second, scale)], options)?);
            }
        }
        Ok(Self {
            condition: tables.condition().map(Into::into),
            rows,
            sources,
            pairs,
            wants_cross: options.cross,
            names: tables.short_names(),
        })
    }
}
