//! A page of puzzles with their findings drawn.

use std::io::Write;

use anyhow::{Result, ensure};
use askama::Template;
use polars::prelude::*;
use rayon::prelude::*;

use super::Tally;
use crate::analysis::specimen::Specimen;
use crate::analysis::{Tables, engine};
use crate::patterns::Flag;

/// The most puzzles on a page. A picture takes some 20 KB.
const LIMIT: IdxSize = 1000;

#[derive(Template)]
#[template(path = "gallery.html")]
struct Gallery<'a> {
    tables: String,
    condition: Option<&'a str>,
    /// Each with its `svg` elements.
    puzzles: Vec<(Specimen, Vec<String>)>,
}

pub(super) fn write(
    tables: &Tables,
    frame: LazyFrame,
    shown: &[Flag],
    output: &mut dyn Write,
) -> Result<Tally> {
    let rows = engine::collect(frame.limit(LIMIT + 1))?;
    ensure!(
        rows.height() <= LIMIT as usize,
        "a gallery holds {LIMIT} puzzles at most: add --limit or --sample"
    );
    let mut tally = Tally::default();
    let specimens: Vec<_> = Specimen::read(&rows)?.into_iter().filter_map(|row| tally.count(row)).collect();
    let draw = |specimen: Specimen| {
        let pictures = specimen.study(shown).pictures(&specimen.puzzle);
        (specimen, pictures)
    };
    let puzzles = specimens.into_par_iter().map(draw).collect();
    Gallery { tables: tables.name(), condition: tables.condition(), puzzles }.write_into(output)?;
    Ok(tally)
}
