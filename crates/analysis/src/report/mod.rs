//! One page that says what a table holds.

mod charts;
mod climb;
mod examples;

use std::borrow::Borrow;
use std::fmt::Display;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use askama::Template;
use serde_json::Value;
use trawl_render::page::{self, Page};
use trawl_render::short_names::ShortNames;
use trawl_store::names::{name_of, shared};
use trawl_work::usage;

use self::charts::{FEW, Line, Panel, Square};
use self::climb::Climbs;
pub use self::climb::rounded;
use self::examples::Example;
use super::sheet::{Cell, Sheet};
use super::stats::{self, Stats};
use super::tables::Member;
use super::{By, Tables};

/// Bands of ratings, the finest first. The first that makes no more than `BANDS` is taken.
const WIDTHS: [f64; 4] = [0.1, 0.2, 0.5, 1.0];
const BANDS: f64 = 30.0;

/// Beyond so many inputs, they are not counted apart.
const SOURCES: usize = 50;

pub struct Options {
    pub title: Option<String>,
    /// The column of ratings. By default it is the file's own, or else ours.
    pub rating: Option<String>,
    pub band: Option<f64>,
    pub confidence: Option<f64>,
    pub examples: bool,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    title: String,
    condition: Option<&'a str>,
    positions: String,
    rows: u64,
    kin_groups: Option<u64>,
    confidence: Option<f64>,
    statuses: Vec<(String, u64)>,
    climbs: Option<Climbs>,
    frequencies: Vec<Line>,
    table: Sheet,
    meanings: Vec<(String, String)>,
    overlaps: Vec<Line>,
    squares: Vec<(String, Vec<Square>)>,
    matrix: Option<Sheet>,
    breakdowns: Vec<Breakdown>,
    examples: Option<Vec<Example>>,
    members: &'a [Member],
    lists: Vec<(&'a str, String)>,
    names: ShortNames,
}

/// The shares of the flags, split by one column.
struct Breakdown {
    id: &'static str,
    title: String,
    /// The charts, for a column of numbers.
    panels: Vec<Panel>,
    /// Those for a column of names.
    lines: Vec<(String, Vec<Line>)>,
    /// None where the column is empty.
    table: Option<Sheet>,
}

/// How the page's shares are counted.
#[derive(Clone, Copy)]
struct Counter<'a> {
    tables: &'a Tables,
    confidence: Option<f64>,
    wants_kin: bool,
}

impl Counter<'_> {
    fn count(self, by: &[By], matrix: bool) -> Result<Stats> {
        let options =
            stats::Options { pool: true, matrix, confidence: self.confidence, ..Default::default() };
        Stats::count(self.tables, by, &options, self.wants_kin)
    }

    fn split(self, column: &str, band: Option<f64>) -> Result<Stats> {
        self.count(&[By { column: column.into(), band }], false)
    }
}

impl Breakdown {
    fn new(id: &'static str, title: String, stats: &Stats, band: f64) -> Self {
        let groups: Vec<_> = stats.groups.iter().filter_map(|group| Some((group.start?, group))).collect();
        let table = stats.groups.iter().any(|group| group.value.is_some()).then(|| stats.a_row_each());
        let lines = if groups.is_empty() { charts::lines_by_flag(&stats.groups) } else { Vec::new() };
        Self { id, title, panels: charts::panels(&groups, band), lines, table }
    }

    fn by_rating(options: &Options, counter: Counter<'_>) -> Result<Self> {
        let tables = counter.tables;
        let column = match &options.rating {
            Some(column) => column,
            None if tables.schema().contains("own_er") && !tables.has_values("er")? => "own_er",
            None => "er",
        };
        let kind = tables.column(column).context("--rating")?;
        ensure!(kind.is_primitive_numeric(), usage(format!("--rating: `{column}` does not hold numbers")));
        let mut band = options.band.unwrap_or(if kind.is_float() { WIDTHS[0] } else { 1.0 });
        let mut stats = counter.split(column, Some(band))?;
        let starts = || stats.groups.iter().filter_map(|group| group.start);
        let range = starts().next_back().unwrap_or(0.0) - starts().next().unwrap_or(0.0);
        if options.band.is_none() && range / band > BANDS {
            let fitting = WIDTHS.into_iter().find(|&width| width > band && range / width <= BANDS);
            band = fitting.unwrap_or((range / BANDS).ceil());
            stats = counter.split(column, Some(band))?;
        }
        Ok(Self::new("ratings", format!("By rating ({column})"), &stats, band))
    }
}

pub fn write(tables: &Tables, options: &Options, output: &mut dyn Write) -> Result<()> {
    let confidence = options.confidence;
    let counter = Counter { tables, confidence, wants_kin: true };
    let plain = Counter { tables, confidence: None, wants_kin: false };
    let stats = counter.count(&[], tables.flags().len() <= stats::MATRIX_FLAGS)?;
    stats.note_missing_kin(tables, true);
    let all = &stats.groups[0];
    // A table that a user has saved may lack any column.
    let has = |column| tables.schema().contains(column);
    let groups = |column, counter: Counter<'_>| has(column).then(|| counter.split(column, None)).transpose();
    let mut breakdowns = Vec::new();
    if options.rating.is_some() || has("er") || tables.has_values("own_er")? {
        breakdowns.push(Breakdown::by_rating(options, counter)?);
    }
    if let Some(clues) = groups("clues", counter)? {
        breakdowns.push(Breakdown::new("clues", "By clue count".into(), &clues, 1.0));
    }
    if let Some(mut sources) =
        groups("source", counter)?.filter(|own| (2..=SOURCES).contains(&own.groups.len()))
    {
        let names = ShortNames::new(sources.groups.iter().flat_map(|group| &group.value));
        for source in sources.groups.iter_mut().flat_map(|group| &mut group.value) {
            *source = names.of(source).into();
        }
        breakdowns.push(Breakdown::new("sources", "By input file".into(), &sources, 1.0));
    }
    breakdowns.retain(|_| all.rows > 0);
    let statuses = groups("status", plain)?.into_iter().flat_map(|statuses| statuses.groups);
    let report = Report {
        title: options.title.clone().unwrap_or_else(|| format!("Patterns in {}", tables.short_name())),
        condition: tables.condition(),
        positions: tables.positions(),
        rows: all.rows,
        kin_groups: all.kin_groups,
        confidence,
        statuses: statuses.filter_map(|group| Some((group.value?, group.rows))).collect(),
        climbs: climb::climbs(tables)?,
        frequencies: charts::lines(&all.flags),
        table: stats.frequencies(),
        meanings: tables
            .flags()
            .into_iter()
            .filter_map(|flag| Some((flag.clone(), examples::about(tables, &flag)?)))
            .collect(),
        overlaps: charts::lines(&all.overlaps),
        squares: charts::squares(all),
        matrix: stats.matrix(all),
        breakdowns,
        examples: options.examples.then(|| examples::find(tables)).transpose()?,
        members: &tables.members,
        lists: tables
            .lists
            .iter()
            .map(|list| (list.name.as_str(), shared(&name_of(&list.path)).to_owned()))
            .collect(),
        names: tables.short_names(),
    };
    let style = include_str!("../../templates/report.css");
    Ok(Page { title: &report.title, style, content: &report }.write_into(output)?)
}

impl Report<'_> {
    fn has_example(&self, name: impl Display) -> bool {
        let name = name.to_string();
        self.examples.iter().flatten().any(|example| example.flag == name)
    }

    fn count(&self, count: impl Borrow<u64>) -> Cell<'static> {
        Cell::count(*count.borrow())
    }
}

/// An option of the scan, without JSON's punctuation.
fn setting(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => items.iter().map(setting).collect::<Vec<_>>().join(", "),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
