//! A page of puzzles with their findings drawn.

use std::io::Write;

use anyhow::{Result, ensure};
use askama::Template;
use trawl_render::page::{self, Page};
use trawl_work::parallel;

use super::Tally;
use crate::Tables;
use crate::rows::Rows;
use crate::specimen::Specimen;
use crate::study::{Study, Wanted};

/// The most puzzles on a page.
const LIMIT: usize = 1000;
/// The most pictures, of which each takes some 20 KB.
const PICTURES: usize = 5000;

#[derive(Template)]
#[template(path = "gallery.html")]
struct Gallery<'a> {
    tables: String,
    condition: Option<&'a str>,
    positions: String,
    puzzles: Vec<(Specimen, Study)>,
}

pub(super) fn write(tables: &Tables, rows: Rows, shown: &Wanted, output: &mut dyn Write) -> Result<Tally> {
    let rows = rows.limit(LIMIT + 1).collect(&Specimen::columns(tables))?;
    ensure!(rows.height() <= LIMIT, "a gallery holds {LIMIT} puzzles at most: add --limit or --sample");
    let mut tally = Tally::default();
    let specimens: Vec<_> =
        Specimen::read(tables, &rows)?.into_iter().filter_map(|row| tally.count(row)).collect();
    let (mut puzzles, mut pictures) = (Vec::new(), 0);
    let study = |specimen| (Study::new(&specimen, shown), specimen);
    parallel::map_in_order(specimens.into_iter(), parallel::cores(), study, |(study, specimen)| {
        pictures += study.digest.findings.len().max(1);
        ensure!(
            pictures <= PICTURES,
            "a gallery holds {PICTURES} pictures at most: narrow --pattern, or add --limit"
        );
        puzzles.push((specimen, study));
        Ok(())
    })?;
    let (condition, positions) = (tables.condition(), tables.positions());
    let content = &Gallery { tables: tables.short_name(), condition, positions, puzzles };
    let title = &format!("Puzzles from {}", content.tables);
    Page { title, style: include_str!("../../templates/gallery.css"), content }.write_into(output)?;
    Ok(tally)
}
