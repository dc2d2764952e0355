//! The lines of one file to records: which form a line has, and what it leaves for the next.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::delimited::DELIMITERS;
use super::header::{Header, Row};
use super::rows::{self, Grid, Rows};
use super::sink::Sink;
use super::{Content, Fields, LINE_LIMIT, Record, delimited, lines, token};

/// How far above its first puzzle a header may stand, blank lines and comments aside.
const TITLES: usize = 8;

pub(super) struct Parser {
    source: Arc<str>,
    line: u64,
    header: Option<Header>,
    /// The last lines without a puzzle, one of which may prove to be a header.
    titles: VecDeque<(u64, String)>,
    /// The lines so far of a row whose quoted value runs on.
    quoted: Option<(u64, String)>,
    grid: Rows,
    has_record: bool,
    has_puzzle: bool,
    /// Each doubt is voiced once for a file.
    doubts: Vec<&'static str>,
}

fn is_comment(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#').or_else(|| line.strip_prefix("\"#")) else {
        return line.starts_with("//");
    };
    // `#12` may number a puzzle, and `#` may name a header's first column.
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let numbered = (1..10).contains(&digits) && token::long_run(rest).is_some_and(|run| run.start > digits);
    !numbered && !rest.trim_start_matches('"').starts_with(['!', ',', ';'])
}

fn has_puzzle(line: &str) -> bool {
    token::find(line).is_some()
        || DELIMITERS
            .into_iter()
            .any(|d| delimited::split(line, d).any(|value| token::is_puzzle(&value.text)))
}

impl Parser {
    pub fn new(source: Arc<str>) -> Self {
        Self {
            source,
            line: 0,
            header: None,
            titles: VecDeque::new(),
            quoted: None,
            grid: Rows::default(),
            has_record: false,
            has_puzzle: false,
            doubts: Vec::new(),
        }
    }

    pub fn line(&mut self, bytes: &[u8], sink: &mut Sink<'_>) {
        self.line += 1;
        if bytes.len() > LINE_LIMIT {
            self.flush(sink);
            let content = Content::Unreadable(format!("the line is over {} KiB long", LINE_LIMIT >> 10));
            return self.emit(Record::new(self.source.clone(), self.line, lines::cut(bytes), content), sink);
        }
        let mut text = lines::decode(bytes);
        let mut line = self.line;
        if let Some((first, start)) = self.quoted.take() {
            // A quote that was never closed must not take the next puzzle with it.
            let two_puzzles = has_puzzle(&text) && has_puzzle(&start);
            if two_puzzles || start.len() + text.len() >= LINE_LIMIT {
                self.whole_line(first, &start, sink);
            } else {
                (line, text) = (first, (start + "\n" + &text).into());
            }
        }
        if is_comment(text.trim_start()) {
            return;
        }
        if !self.titles.is_empty() && has_puzzle(&text) {
            self.find_header(&text, sink);
        }
        if self.header.as_ref().is_some_and(|header| header.is_open(&text)) {
            self.quoted = Some((line, text.into_owned()));
        } else {
            self.whole_line(line, &text, sink);
        }
    }

    /// Ends the file, and says whether it had any record.
    pub fn finish(mut self, sink: &mut Sink<'_>) -> bool {
        self.flush(sink);
        self.has_record
    }

    fn flush(&mut self, sink: &mut Sink<'_>) {
        if let Some((line, text)) = self.quoted.take() {
            self.whole_line(line, &text, sink);
        }
        self.end_grid(sink);
    }

    fn whole_line(&mut self, line: u64, text: &str, sink: &mut Sink<'_>) {
        if let Some(run) = token::long_run(text) {
            self.end_grid(sink);
            // This is all that is done for a line of another shard's share.
            if self.has_puzzle && sink.pass_over() {
                return;
            }
            let record = self.one_line(line, text, sink).unwrap_or_else(|| self.at(line, text, run, sink));
            return self.emit(record, sink);
        }
        if self.header.is_none() || !self.fits_header(text) {
            if let Some(ended) = self.grid.push(line, text) {
                return self.emit_grid(ended, sink);
            } else if delimited::is_blank(text) {
                return self.grid.blank_line();
            } else if rows::is_rule(text) && (!self.grid.is_empty() || token::find(text).is_none()) {
                return;
            }
        }
        self.end_grid(sink);
        if let Some(record) = self.one_line(line, text, sink) {
            return self.emit(record, sink);
        }
        if self.titles.len() == TITLES {
            self.titles.pop_front();
        }
        self.titles.push_back((line, text.into()));
    }

    fn fits_header(&self, text: &str) -> bool {
        self.grid.is_empty() && self.header.as_ref().is_some_and(|header| header.read(text).is_some())
    }

    fn find_header(&mut self, text: &str, sink: &mut Sink<'_>) {
        let titles = Vec::from(std::mem::take(&mut self.titles));
        let fit = |index: usize, at_top| Some((index, Header::fit(&titles[index].1, text, at_top)?));
        let upwards = || (0..titles.len()).rev();
        let found = upwards().find_map(|index| fit(index, false));
        let found = found.or_else(|| upwards().find_map(|index| fit(index, !self.has_record)));
        let Some((index, header)) = found else { return };
        sink.add_columns(header.others());
        self.doubt(titles[index].0, header.doubt(), sink);
        self.header = Some(header);
        // Rows that have lost their puzzle may stand between the header and the first whole one.
        for (line, text) in &titles[index + 1..] {
            if let Some(record) = self.under_header(*line, text, sink) {
                self.emit(record, sink);
            }
        }
    }

    fn one_line(&mut self, line: u64, text: &str, sink: &mut Sink<'_>) -> Option<Record> {
        if let Some(record) = self.under_header(line, text, sink) {
            return Some(record);
        }
        let trimmed = text.trim();
        if let Some(content) = token::hodoku(trimmed) {
            return Some(Record::new(self.source.clone(), line, text.into(), content));
        }
        let indent = text.len() - text.trim_start().len();
        let whole = || token::spaced(trimmed).map(|_| 0..trimmed.len());
        let span = token::find(trimmed).filter(|span| span.len() >= 81);
        let span = span.or_else(whole).or_else(|| token::find(trimmed))?;
        Some(self.at(line, text, span.start + indent..span.end + indent, sink))
    }

    /// The record of a line without a header whose puzzle is at `span`.
    fn at(&mut self, line: u64, text: &str, span: Range<usize>, sink: &mut Sink<'_>) -> Record {
        let content = token::read(&text[span.clone()]);
        let (before, after) = delimited::around(text, span.clone());
        let (fields, doubt) = match &content {
            Content::Puzzle(puzzle) => Fields::read(before, after, || puzzle.clues().len()),
            Content::Position { .. } => Fields::read(before, after, || 0),
            // Where the puzzle ends is not certain, so nothing after it is.
            Content::Unreadable(_) => Default::default(),
        };
        self.record(line, text, Row { content, span, fields, doubt }, sink)
    }

    fn under_header(&mut self, line: u64, text: &str, sink: &mut Sink<'_>) -> Option<Record> {
        let header = self.header.as_ref()?;
        let (row, header) = (header.read(text)?, Some(header.text.clone()));
        Some(Record { header, ..self.record(line, text, row, sink) })
    }

    fn record(&mut self, line: u64, text: &str, row: Row, sink: &mut Sink<'_>) -> Record {
        self.doubt(line, row.doubt, sink);
        let mut record = Record::new(self.source.clone(), line, text.into(), row.content);
        record.fields = row.fields;
        if record.extra.is_none() {
            record.extra = match delimited::around(text, row.span) {
                ("", "") => None,
                (before, "") => Some(before.trim_end().into()),
                (before, after) => Some([before, after].concat()),
            };
        }
        record
    }

    fn doubt(&mut self, line: u64, doubt: Option<&'static str>, sink: &mut Sink<'_>) {
        if let Some(doubt) = doubt.filter(|doubt| !self.doubts.contains(doubt)) {
            self.doubts.push(doubt);
            sink.note(&format!("{}:{line}: {doubt}", self.source));
        }
    }

    fn end_grid(&mut self, sink: &mut Sink<'_>) {
        if !self.grid.is_empty() {
            let grid = self.grid.finish();
            self.emit_grid(grid, sink);
        }
    }

    fn emit_grid(&mut self, grid: Option<Grid>, sink: &mut Sink<'_>) {
        if let Some(grid) = grid.filter(|grid| self.has_record || !grid.lone) {
            self.emit(Record::new(self.source.clone(), grid.line, grid.text, grid.content), sink);
        }
    }

    fn emit(&mut self, record: Record, sink: &mut Sink<'_>) {
        self.titles.clear();
        self.has_record = true;
        self.has_puzzle |= !matches!(record.content, Content::Unreadable(_));
        sink.push(record);
    }
}
