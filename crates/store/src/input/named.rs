//! Rows that come as named values, from JSON or from other people's Parquet. Each is written as a line
//! under a header, and so is read by the rules for those.

use std::sync::Arc;

use super::header::{self, Header};
use super::sink::Sink;
use super::{Content, Record, token};
use crate::csv;

/// Turns the rows of one file into records, whose `line` is the row's number.
pub(super) struct NamedRows {
    source: Arc<str>,
    /// Of the last row, with its names and the place of its puzzle.
    header: Option<(Vec<String>, usize, Header)>,
    /// Each doubt is voiced once for a file.
    doubts: Vec<&'static str>,
}

/// The place of the puzzle among a row's values: the one named so, or else the first grid that is
/// neither named a solution nor, while there is another, solved.
pub(super) fn puzzle_among<'a>(values: impl Iterator<Item = (&'a str, &'a str)>) -> Option<usize> {
    let grids = values.enumerate().filter(|(_, (_, value))| token::is_puzzle(value));
    let grids = grids.map(|(place, (name, value))| (place, header::normal(name), value));
    let grids = grids.filter(|(_, name, _)| !header::names_solution(name));
    grids
        .min_by_key(|(_, name, value)| (!header::names_puzzle(name), token::is_solved(value)))
        .map(|(place, ..)| place)
}

impl NamedRows {
    pub fn new(source: Arc<str>) -> Self {
        Self { source, header: None, doubts: Vec::new() }
    }

    pub fn doubt(&mut self, number: u64, doubt: Option<&'static str>, sink: &Sink<'_>) {
        if let Some(doubt) = doubt.filter(|doubt| !self.doubts.contains(doubt)) {
            self.doubts.push(doubt);
            sink.note(&format!("{}:{number}: {doubt}", self.source));
        }
    }

    /// A puzzle with nothing beside it.
    pub fn bare(&self, number: u64, text: &str, sink: &mut Sink<'_>) {
        sink.push(Record::new(self.source.clone(), number, text.into(), token::read(text)));
    }

    pub fn unreadable(&self, number: u64, text: String, cause: &str, sink: &mut Sink<'_>) {
        sink.push(Record::new(self.source.clone(), number, text, Content::Unreadable(cause.into())));
    }

    /// A row whose puzzle is the value at that place.
    pub fn push(
        &mut self,
        number: u64,
        names: &[String],
        values: &[String],
        puzzle: usize,
        sink: &mut Sink<'_>,
    ) {
        let line = |values: &[String]| csv::between_semicolons(values.iter().map(|value| &**value));
        let (own, _, header) =
            match self.header.take().filter(|(own, place, _)| own == names && *place == puzzle) {
                Some(same) => same,
                None => {
                    let normal: Vec<_> = names.iter().map(|name| header::normal(name)).collect();
                    let header = Header::new(&line(names), ';', &normal, puzzle);
                    sink.add_columns(header.others());
                    self.doubt(number, header.doubt(), sink);
                    (names.to_vec(), puzzle, header)
                }
            };
        let text = line(values);
        match header.read(&text) {
            Some(row) => {
                self.doubt(number, row.doubt, sink);
                let header = Some(header.text.clone()).filter(|_| names.len() > 1);
                sink.push(Record { header, ..row.record(self.source.clone(), number, &text) });
            }
            None => self.unreadable(number, text, "the puzzle's column holds no puzzle", sink),
        }
        self.header = Some((own, puzzle, header));
    }
}
