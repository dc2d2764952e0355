//! How the scores of a search's finds rose. `templates/charts.html` draws it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::Result;
use polars::prelude::*;

use super::charts::{PANEL_HEIGHT, PANEL_WIDTH, tenths};
use crate::Tables;
use crate::sheet::{Cell, Sheet};

/// Of so many searches in one table, the first are drawn.
const MOST: usize = 24;
/// Finds that are closer than this, in pixels, share a dot.
const DOT: f64 = 1.5;

pub(super) struct Climbs {
    pub charts: Vec<Chart>,
    /// Each find that beat those before it.
    pub records: Sheet,
    pub left_out: usize,
}

/// One search. All have the same scales.
pub(super) struct Chart {
    pub title: String,
    pub scores: [String; 2],
    pub tested: Cell<'static>,
    /// The paths of the finds, and of the best so far.
    pub dots: String,
    pub line: String,
}

struct Find<'a> {
    tested: u64,
    score: f64,
    puzzle: &'a str,
}

/// To six places at most, which hides the last bits of a sum.
pub fn rounded(score: f64) -> String {
    format!("{score:.6}").trim_end_matches('0').trim_end_matches('.').into()
}

/// `None` unless some rows are finds of a climb.
pub(super) fn climbs(tables: &Tables) -> Result<Option<Climbs>> {
    let kinds = [
        ("source", DataType::String),
        ("puzzle", DataType::String),
        ("score", DataType::Float64),
        ("tested", DataType::Int64),
    ];
    if !kinds.iter().all(|(name, kind)| tables.schema().get(name) == Some(kind)) {
        return Ok(None);
    }
    let rows = tables.matching().collect(&kinds.map(|(name, _)| name))?;
    let (sources, puzzles) = (rows.column("source")?.str()?, rows.column("puzzle")?.str()?);
    let numbers = rows.column("score")?.f64()?.iter().zip(rows.column("tested")?.i64()?.iter());
    let mut searches = BTreeMap::<&str, Vec<Find<'_>>>::new();
    for ((source, puzzle), numbers) in sources.iter().zip(puzzles.iter()).zip(numbers) {
        if let (Some(source), Some(puzzle), (Some(score), Some(tested @ 0..))) = (source, puzzle, numbers)
            && score.is_finite()
        {
            searches.entry(source).or_default().push(Find { tested: tested.cast_unsigned(), score, puzzle });
        }
    }
    let all = || searches.values().take(MOST).flatten();
    let Some(longest) = all().map(|find| find.tested.max(1)).max() else { return Ok(None) };
    let extreme = |pick: fn(f64, f64) -> f64| all().map(|find| find.score).fold(f64::NAN, pick);
    let (low, high) = (extreme(f64::min), extreme(f64::max));
    let x = |tested: u64| PANEL_WIDTH * tested as f64 / longest as f64;
    let y = |score: f64| PANEL_HEIGHT * if high > low { (high - score) / (high - low) } else { 0.5 };

    let (mut records, mut charts) = (Sheet::new(["search", "tested", "score", "puzzle"]), Vec::new());
    let (left_out, names) = (searches.len().saturating_sub(MOST), tables.short_names());
    for (source, mut finds) in searches.into_iter().take(MOST) {
        finds.sort_by_key(|find| find.tested);
        let title = names.of(source).to_string();
        let (mut best, mut line) = (finds[0].score, String::new());
        write!(line, "M{} {}", tenths(x(finds[0].tested)), tenths(y(best)))?;
        for (place, &Find { tested, score, puzzle }) in finds.iter().enumerate() {
            if place == 0 || score > best {
                best = score;
                write!(line, "H{}V{}", tenths(x(tested)), tenths(y(score)))?;
                let numbers = [Cell::count(tested), Cell::Figure(rounded(score))];
                records
                    .rows
                    .push([[Cell::text(&title)].as_slice(), &numbers, &[Cell::text(puzzle)]].concat());
            }
        }
        write!(line, "H{}", tenths(x(finds[finds.len() - 1].tested)))?;
        let place = |find: &Find<'_>| [x(find.tested), y(find.score)].map(|own| (own / DOT).round() as u32);
        let dot = |place: [u32; 2]| format!("M{} {}h0", f64::from(place[0]) * DOT, f64::from(place[1]) * DOT);
        let dots = BTreeSet::from_iter(finds.iter().map(place)).into_iter().map(dot).collect();
        let scores = if high > low { [low, high].map(rounded) } else { Default::default() };
        let title = format!("{title}: best {}", rounded(best));
        charts.push(Chart { title, scores, tested: Cell::count(longest), dots, line });
    }
    Ok(Some(Climbs { charts, records, left_out }))
}
