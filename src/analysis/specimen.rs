//! A table's row, read back as a puzzle with what is known of it.

use anyhow::Result;
use polars::prelude::*;

use super::Tables;
use super::tables::ROW;
use crate::grid::Puzzle;
use crate::input::{Content, Fields, Record};
use crate::patterns::Flag;
use crate::render::title::title;
use crate::techniques::Rating;

/// What a row says of its puzzle.
#[derive(Clone)]
pub(super) struct Specimen {
    pub puzzle: Puzzle,
    /// Its place and fields.
    pub record: Record,
    /// Those that are true.
    pub flags: Vec<Flag>,
    /// The scan's `--after`, which decides the position that the flags are of.
    pub after: Option<Rating>,
    /// Why it has no flags, if its status is not `ok`.
    pub message: Option<String>,
}

/// The ratings, author, label and number of each row.
pub(super) fn fields(batch: &DataFrame) -> Result<impl Iterator<Item = Fields>> {
    let real = |name| anyhow::Ok(batch.column(name)?.f64()?.iter());
    let text = |name| anyhow::Ok(batch.column(name)?.str()?.iter().map(|text| text.map(String::from)));
    let ratings = real("er")?.zip(real("ep")?).zip(real("ed")?);
    let names = text("author")?.zip(text("label")?).zip(batch.column("sequence")?.i64()?.iter());
    Ok(ratings.zip(names).map(|(((er, ep), ed), ((author, label), sequence))| Fields {
        er,
        ep,
        ed,
        author,
        label,
        sequence,
        ..Fields::default()
    }))
}

impl Specimen {
    /// One for each row, or none where the row has no puzzle.
    pub fn read(tables: &Tables, batch: &DataFrame) -> Result<Vec<Option<Self>>> {
        let text = |name| anyhow::Ok(batch.column(name)?.str()?);
        let (puzzles, sources, messages) = (text("puzzle")?, text("source")?, text("message")?);
        let (lines, rows) = (batch.column("line")?.i64()?, batch.column(ROW)?.idx()?);
        let column = |flag: &Flag| Some((*flag, batch.column(flag.name()).ok()?.try_bool()?));
        let flags: Vec<_> = Flag::ALL.iter().filter_map(column).collect();
        let specimen = |(row, fields)| {
            let (puzzle, line) = (puzzles.get(row)?.parse().ok()?, lines.get(row)?.try_into().ok()?);
            let record = Record::new(sources.get(row)?.into(), line, String::new(), Content::Puzzle(puzzle));
            Some(Self {
                puzzle,
                record: Record { fields, ..record },
                after: tables.member_with(rows.get(row)?)?.after(),
                flags: flags
                    .iter()
                    .filter(|(_, all)| all.get(row) == Some(true))
                    .map(|(flag, _)| *flag)
                    .collect(),
                message: messages.get(row).map(Into::into),
            })
        };
        Ok(fields(batch)?.enumerate().map(specimen).collect())
    }

    /// Its label, author and rating, as far as they are known; or else its place.
    pub fn title(&self) -> String {
        let Fields { label, author, .. } = &self.record.fields;
        let place = (label.is_none() && author.is_none()).then(|| self.record.place());
        place.into_iter().chain(title(&self.record)).collect::<Vec<_>>().join(", ")
    }
}
