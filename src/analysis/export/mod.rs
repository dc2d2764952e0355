//! Pulling puzzles out of a table.

mod gallery;
mod post;
mod select;

use std::io::Write;

use anyhow::{Context, Result};
use polars::prelude::*;

pub(crate) use self::select::{Selection, SortKey};
use super::sheet::Format;
use super::study::Shown;
use super::{Tables, engine, rows, specimen};
use crate::input::LineWriter;
use crate::patterns::{self, Flag};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Form {
    /// The puzzle and what its file said of it, as `scan` reads them
    Lines,
    /// The 81 characters alone
    #[value(alias = "bare")]
    Puzzles,
    /// A table for spreadsheets
    Csv,
    /// A list with an object for each row
    Json,
    /// A post for the forum, with each grid and its findings
    #[value(alias = "forum", alias = "bbcode")]
    Post,
    /// An HTML page with the findings drawn
    #[value(alias = "html")]
    Gallery,
}

pub(crate) struct Export {
    pub selection: Selection,
    pub form: Form,
    /// For CSV and JSON. None means all.
    pub columns: Vec<String>,
    /// The patterns that a post or gallery shows. None means the best of the flags that the condition names.
    pub patterns: Vec<&'static str>,
}

impl Export {
    pub fn write(&self, tables: &Tables, output: &mut dyn Write) -> Result<()> {
        let named = |name: &String| tables.column(name).map(|_| col(name.as_str())).context("--columns");
        let columns: Vec<_> = self.columns.iter().map(named).collect::<Result<_>>()?;
        let columns = if columns.is_empty() { tables.columns() } else { columns };
        let frame = self.selection.frame(tables)?;
        let tally = match self.form {
            Form::Lines => lines(tables, frame, output)?,
            Form::Puzzles => puzzles(frame, output)?,
            Form::Csv => Tally::all(rows::write(frame.select(columns), Format::Csv, output)?),
            Form::Json => Tally::all(rows::write(frame.select(columns), Format::Json, output)?),
            Form::Post => post::write(tables, frame, &self.shown(tables), output)?,
            Form::Gallery => gallery::write(tables, frame, &self.shown(tables), output)?,
        };
        if tally.left_out > 0 {
            let count = tally.left_out;
            (tables.note)(&format!(
                "rows left out for want of a puzzle: {count}; --format csv has every row"
            ));
        } else if tally.written == 0 && self.selection.limit != Some(0) {
            (tables.note)("no row matches");
        }
        Ok(())
    }

    fn shown(&self, tables: &Tables) -> Shown {
        if !self.patterns.is_empty() {
            return Shown::All(patterns::Selection::new(&self.patterns));
        }
        let mentioned = tables.mentioned();
        let named = Flag::ALL.iter().copied().filter(|flag| mentioned.iter().any(|name| name == flag.name()));
        Shown::Best(named.collect())
    }
}

#[derive(Default)]
struct Tally {
    written: u64,
    left_out: u64,
}

impl Tally {
    fn all(written: u64) -> Self {
        Self { written, left_out: 0 }
    }

    /// Counts a row, which is written if it has a puzzle.
    fn count<T>(&mut self, puzzle: Option<T>) -> Option<T> {
        *(if puzzle.is_some() { &mut self.written } else { &mut self.left_out }) += 1;
        puzzle
    }
}

/// The puzzles of a batch. Pencil marks make none: their digits alone would be another puzzle.
fn givens(batch: &DataFrame) -> Result<impl Iterator<Item = Option<&str>>> {
    let rows = batch.column("puzzle")?.str()?.iter().zip(batch.column("status")?.str()?.iter());
    Ok(rows.map(|(puzzle, status)| puzzle.filter(|_| status != Some("position"))))
}

fn puzzles(frame: LazyFrame, output: &mut dyn Write) -> Result<Tally> {
    let mut tally = Tally::default();
    engine::batches(frame.select([col("puzzle"), col("status")]), |batch| {
        let mut text = String::new();
        givens(&batch)?
            .filter_map(|puzzle| tally.count(puzzle))
            .for_each(|puzzle| text.extend([puzzle, "\n"]));
        Ok(output.write_all(text.as_bytes())?)
    })?;
    Ok(tally)
}

fn lines(tables: &Tables, frame: LazyFrame, output: &mut dyn Write) -> Result<Tally> {
    let texts = tables.schema.iter().filter(|(_, kind)| kind.is_string()).map(|(name, _)| name.as_str());
    let (inputs, names): (Vec<_>, Vec<Arc<str>>) =
        texts.filter_map(|column| Some((column, Arc::from(column.strip_prefix("input_")?)))).unzip();
    let columns = ["puzzle", "status", "extra", "er", "ep", "ed", "author", "label", "sequence"];
    let columns: Vec<_> = columns.iter().chain(&inputs).copied().map(col).collect();
    let (mut tally, mut writer, mut text) = (Tally::default(), LineWriter::new(&names), String::new());
    engine::batches(frame.select(columns), |batch| {
        let others = inputs.iter().map(|column| Ok(batch.column(column)?.str()?.iter()));
        let mut others = others.collect::<Result<Vec<_>>>()?;
        let rest = specimen::fields(&batch)?.zip(batch.column("extra")?.str()?.iter());
        for (puzzle, (mut fields, extra)) in givens(&batch)?.zip(rest) {
            let values = others.iter_mut().map(|values| values.next().flatten().map(String::from));
            fields.columns.extend(names.iter().cloned().zip(values));
            let Some(puzzle) = tally.count(puzzle) else { continue };
            text.clear();
            writer.write(puzzle, &fields, extra, &mut text);
            output.write_all(text.as_bytes())?;
        }
        Ok(())
    })?;
    Ok(tally)
}
