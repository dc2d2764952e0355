//! The grids being read: mostly one, or else several side by side.

use std::ops::Range;

use super::rows::{Grid, Rows};
use super::{delimited, row_cells, token};

/// A line of more rows is a puzzle with gaps in it, whole or damaged.
const MOST: usize = 7;

/// Grids that have ended, each with its column, counted from the left.
pub(super) type Ended = Vec<(usize, Grid)>;

/// One for each column, and never none.
pub(super) struct Grids(Vec<Rows>);

impl Grids {
    pub fn new() -> Self {
        Self(vec![Rows::default()])
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Rows::is_empty)
    }

    /// Whether a band has ended, and another is to come.
    pub fn is_between_bands(&self) -> bool {
        self.0[0].is_between_bands()
    }

    pub fn blank_line(&mut self) {
        self.0.iter_mut().for_each(Rows::blank_line);
    }

    /// Takes a line if it is a row or several, and returns with `Some` any grids that this ends.
    pub fn push(&mut self, line: u64, text: &str) -> Option<Ended> {
        let parts = self.split(text).unwrap_or_else(|| vec![text]);
        let mut ended = Vec::new();
        if parts.len() != self.0.len() {
            // A line that is no row, such as a rule, leaves the columns as they are.
            if parts.len() == 1 {
                Rows::default().push(line, text)?;
            }
            ended = self.finish();
            self.0.resize_with(parts.len(), Rows::default);
        }
        for (column, part) in parts.iter().enumerate() {
            match self.0[column].push(line, part) {
                None if parts.len() == 1 && ended.is_empty() => return None,
                pushed => ended.extend(self.kept(column, pushed.flatten())),
            }
        }
        Some(ended)
    }

    /// Ends the grids being read.
    pub fn finish(&mut self) -> Ended {
        let ended = (0..self.0.len()).filter_map(|column| {
            let grid = self.0[column].finish();
            self.kept(column, grid)
        });
        ended.collect()
    }

    /// A single line that looked like several rows is some other list of numbers.
    fn kept(&self, column: usize, grid: Option<Grid>) -> Option<(usize, Grid)> {
        Some((column, grid.filter(|grid| !grid.lone || self.0.len() == 1)?))
    }

    /// The rows of a line that has several whole ones. The last keeps any note.
    fn split<'a>(&self, text: &'a str) -> Option<Vec<&'a str>> {
        if !(2 * 9..=row_cells::WIDEST).contains(&text.len()) {
            return None;
        }
        let (mut words, uprights) = (row_cells::words(text), uprights(text));
        // An arrow may lead from one grid to the next.
        words.retain(|word| !text[word.clone()].ends_with(['>', '→']));
        let is_open = self.0.len() > 1 && !self.is_empty();
        let may_be_marks =
            !is_open && row_cells::begin_with_marks(words.iter().map(|word| &text[word.clone()]));
        let (values, stretches) = (values(text), stretches(text));
        // A row is nine values of a spreadsheet, or has four uprights or ten. Or else it is nine words, three
        // or one, and a label is one more. Rows that are written differently need a wide gap between them.
        [(&values, 9), (&uprights, 4), (&uprights, 10)]
            .into_iter()
            .chain([9, 10, 3, 4, 1, 2].map(|size| (&words, size)))
            .chain([(&stretches, 1)])
            .filter(|(parts, size)| parts.len() >= 2 * size && (*size >= 9 || !may_be_marks))
            .find_map(|(parts, size)| self.rows_of(text, parts, size))
    }

    /// The same, if each row has so many of these parts of the line.
    fn rows_of<'a>(&self, text: &'a str, parts: &[Range<usize>], size: usize) -> Option<Vec<&'a str>> {
        let fresh = Rows::default();
        let is_row = |(column, span): &(usize, Range<usize>)| {
            self.0.get(*column).unwrap_or(&fresh).is_whole_row(&text[span.clone()])
        };
        let spans = parts.chunks_exact(size).map(|own| own[0].start..own[size - 1].end);
        let mut spans: Vec<_> = spans.enumerate().take_while(is_row).map(|(_, span)| span).collect();
        let last = spans.last_mut()?;
        if !row_cells::words(&text[last.end..]).is_empty() {
            last.end = row_cells::is_note(&text[last.end..]).then_some(text.len())?;
        }
        (2..=MOST).contains(&spans.len()).then(|| spans.into_iter().map(|span| &text[span]).collect())
    }
}

fn uprights(line: &str) -> Vec<Range<usize>> {
    line.match_indices(row_cells::is_upright).map(|(start, upright)| start..start + upright.len()).collect()
}

/// The values of a spreadsheet's line, without the empty column that may part two grids.
fn values(line: &str) -> Vec<Range<usize>> {
    let delimiter = delimited::DELIMITERS.into_iter().find(|&delimiter| line.contains(delimiter));
    let values: Vec<_> = delimiter.into_iter().flat_map(|own| delimited::split(line, own)).zip(1..).collect();
    let has_gaps = values.len() % 10 == 9;
    let kept =
        values.into_iter().filter(|(value, place)| !(has_gaps && place % 10 == 0 && value.text.is_empty()));
    kept.map(|(value, _)| value.span).collect()
}

/// What lies between gaps of two spaces or more.
fn stretches(line: &str) -> Vec<Range<usize>> {
    line.split("  ").map(str::trim).filter(|own| !own.is_empty()).map(|own| token::span(line, own)).collect()
}
