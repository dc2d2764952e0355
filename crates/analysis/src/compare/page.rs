//! A comparison as one offline page, with its cross tables as heat maps.

use std::io::Write;

use anyhow::Result;
use askama::Template;
use trawl_render::page::Page;

use super::Comparison;
use super::agreement::Agreement;
use super::cross::Axes;
use super::pair::Pair;
use crate::sheet::{Cell, Sheet, percent};

/// The most rows and columns of a heat map.
const ROWS: usize = 80;
const COLUMNS: usize = 30;
/// So many of the flags that occur get heat maps. A pattern file can bring thousands.
const FLAGS: usize = 100;

#[derive(Template)]
#[template(path = "compare.html")]
struct Content {
    title: String,
    sources: Sheet,
    sections: Vec<Section>,
}

impl Content {
    /// The tables of `charts.html` link a flag to its example, and this page has none.
    fn has_example<T>(&self, _: T) -> bool {
        false
    }
}

/// One pair of sources.
struct Section {
    agreement: Sheet,
    largest: Option<Sheet>,
    axes: Axes,
    all: Option<HeatMap>,
    /// Each flag that occurs, with the puzzles that have it and those that do not.
    patterns: Vec<(String, Vec<HeatMap>)>,
    is_cut: bool,
}

struct HeatMap {
    caption: String,
    /// Each with its label. A square without a puzzle is `None`.
    rows: Vec<(String, Vec<Option<Square>>)>,
}

struct Square {
    count: Cell<'static>,
    share: String,
    fill: String,
    is_dark: bool,
}

impl HeatMap {
    /// `None` if there is no such puzzle.
    fn new(name: &str, agreement: &Agreement, axes: &Axes) -> Option<Self> {
        let counts = axes.counts(agreement.cross.as_ref()?);
        let most = *counts.iter().flatten().max().filter(|&&most| most > 0)?;
        let square = |&count: &u64| {
            // The hardest puzzles are the rarest, and on a linear scale they would not show.
            let heat = (count as f64).ln_1p() / (most as f64).ln_1p();
            let channel = |dark: f64| (244.0 + (dark - 244.0) * heat).round();
            (count > 0).then(|| Square {
                count: Cell::count(count),
                share: percent(count as f64 / agreement.n as f64),
                fill: format!("rgb({} {} {})", channel(0.0), channel(70.0), channel(125.0)),
                is_dark: heat > 0.65,
            })
        };
        let mut caption = format!("{name}: {}", Cell::count(agreement.n));
        caption.extend(agreement.spearman.map(|rho| format!(", Spearman {rho:.3}")));
        let rows = counts.iter().map(|row| row.iter().map(square).collect());
        Some(Self { caption, rows: axes.down.labels.iter().cloned().zip(rows).collect() })
    }
}

impl Section {
    fn new(pair: &Pair) -> Self {
        let axes = Axes::new(pair, ROWS, COLUMNS);
        let seen: Vec<_> = pair.patterns.iter().filter(|pattern| pattern.with.n > 0).collect();
        let patterns = seen.iter().take(FLAGS).map(|pattern| {
            let sides = [("With", &pattern.with), ("Without", &pattern.without)].into_iter();
            let maps = sides
                .filter_map(|(word, side)| HeatMap::new(&format!("{word} {}", pattern.name), side, &axes));
            (pattern.name.clone(), maps.collect())
        });
        Self {
            agreement: pair.agreement(),
            largest: pair.disagreements.first().map(|_| pair.largest()),
            all: HeatMap::new("All puzzles", &pair.all, &axes),
            patterns: patterns.collect(),
            is_cut: seen.len() > FLAGS,
            axes,
        }
    }
}

impl Comparison {
    /// It must have been made with its cross tables.
    pub fn write_page(&self, output: &mut dyn Write) -> Result<()> {
        let names: Vec<_> = self.sources.iter().map(|source| source.name.as_str()).collect();
        let content = &Content {
            title: format!("Ratings compared: {}", names.join(", ")),
            sources: self.sources(),
            sections: self.pairs.iter().map(Section::new).collect(),
        };
        let style = include_str!("../../templates/compare.css");
        Ok(Page { title: &content.title, style, content }.write_into(output)?)
    }
}
