//! Joining a list to a table as a column.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use polars::prelude::*;
use serde::Serialize;

use super::list::{List, is_rating};
use super::{Tables, engine};
use crate::grid::Puzzle;

/// How many of the lines that found no row are named.
const EXAMPLES: usize = 5;

/// `NAME=FILE`
#[derive(Clone, Debug)]
pub(crate) struct Attachment {
    pub name: String,
    pub path: PathBuf,
}

impl FromStr for Attachment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, path) =
            text.split_once('=').filter(|(_, path)| !path.is_empty()).ok_or("write NAME=FILE")?;
        let is_name =
            name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let attachment = is_name.then(|| Self { name: name.into(), path: path.into() });
        attachment.ok_or("a name is a letter, and then letters, digits or `_`")
    }
}

/// What became of a list's entries.
#[derive(Default, Serialize)]
pub(super) struct Joined {
    pub entries: u64,
    /// Entries whose puzzle is in no row.
    pub unmatched: u64,
    /// The lines of the first few of those.
    pub unmatched_lines: Vec<u64>,
    /// Entries for a puzzle that an earlier one has. The first with a value counts.
    pub repeated: u64,
    /// Those of them that give another value.
    pub conflicting: u64,
    /// Lines with a damaged puzzle.
    pub unreadable: u64,
    /// Rows that no entry is for.
    pub rows_without: u64,
}

impl Joined {
    /// What was left over, if anything.
    pub fn remarks(&self) -> Vec<String> {
        let lines: Vec<_> = self.unmatched_lines.iter().map(u64::to_string).collect();
        let more = if self.unmatched > lines.len() as u64 { ", ..." } else { "" };
        let remarks = [
            (self.unmatched, format!("puzzles that are in no row (line {}{more})", lines.join(", "))),
            (self.rows_without, "rows that are not in the list".into()),
            (self.repeated, "repeated puzzles, of which the first value counts".into()),
            (self.conflicting, "repeats with another value".into()),
            (self.unreadable, "unreadable lines".into()),
        ];
        remarks
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{what}: {count}"))
            .collect()
    }
}

/// The column with serate's marks made null.
pub(super) fn without_marks(column: Column) -> Column {
    let Some(reals) = column.try_f64() else { return column };
    let ratings: Float64Chunked = reals.iter().map(|real| real.filter(|&real| is_rating(real))).collect();
    ratings.with_name(column.name().clone()).into_column()
}

impl List {
    /// Its columns with a value for each of so many rows. A list with puzzles is joined on them,
    /// and `puzzles` is asked for those of the rows; a plain list goes line by line.
    pub fn align(
        self,
        rows: usize,
        puzzles: impl FnOnce(&mut dyn FnMut(Option<Puzzle>)) -> Result<()>,
    ) -> Result<(Vec<Column>, Joined)> {
        let entries = self.lines.len();
        let mut joined = Joined { entries: entries as u64, unreadable: self.unreadable, ..Joined::default() };
        let Some(own) = &self.puzzles else {
            ensure!(
                entries == rows,
                "a list without puzzles needs one value for each of the {rows} rows, and this has {entries}; \
                 blank lines and `#` comments do not count, and `-` stands for no value"
            );
            return Ok((self.columns, joined));
        };
        let values = without_marks(self.columns[0].clone());
        let mut places = PlHashMap::<&Puzzle, usize>::with_capacity(entries);
        for (index, puzzle) in own.iter().enumerate() {
            let first = places.entry(puzzle).or_insert(index);
            if *first != index {
                let (earlier, later) = (values.get(*first)?, values.get(index)?);
                joined.repeated += 1;
                joined.conflicting += u64::from(!earlier.is_null() && !later.is_null() && earlier != later);
                *first = if earlier.is_null() { index } else { *first };
            }
        }
        let (mut taken, mut used) = (Vec::with_capacity(rows), vec![false; entries]);
        puzzles(&mut |puzzle| {
            let place = puzzle.and_then(|puzzle| places.get(&puzzle).copied());
            place.inspect(|&place| used[place] = true);
            taken.push(place.map(|place| place as IdxSize));
        })?;
        let unmatched = || (0..entries).filter(|&index| !used[index] && !used[places[&own[index]]]);
        joined.unmatched = unmatched().count() as u64;
        joined.unmatched_lines = unmatched().take(EXAMPLES).map(|index| self.lines[index]).collect();
        let taken: IdxCa = taken.into_iter().collect();
        joined.rows_without = taken.null_count() as u64;
        Ok((self.columns.iter().map(|column| column.take(&taken)).collect::<PolarsResult<_>>()?, joined))
    }
}

/// Hands on the puzzle of each row of a frame.
pub(super) fn each_puzzle(
    frame: LazyFrame,
    column: &str,
    take: &mut dyn FnMut(Option<Puzzle>),
) -> Result<()> {
    engine::batches(frame.select([col(column)]), |batch| {
        batch.column(column)?.str()?.iter().for_each(|text| take(text.and_then(|text| text.parse().ok())));
        Ok(())
    })
}

impl Tables {
    /// Adds a list as a column. This goes before any [`restrict`](Self::restrict).
    pub fn attach(&mut self, attachment: &Attachment) -> Result<()> {
        let Attachment { name, path } = attachment;
        let list = List::read(name, path)?;
        let aligned = list.align(self.rows(), |take| each_puzzle(self.frame()?, "puzzle", take));
        let (columns, joined) = aligned.with_context(|| path.display().to_string())?;
        joined.remarks().iter().for_each(|remark| (self.note)(&format!("{}: {remark}", path.display())));
        self.lists.push(path.clone());
        columns.into_iter().try_for_each(|column| self.add(without_marks(column)))
    }
}
