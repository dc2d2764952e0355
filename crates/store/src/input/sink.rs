//! Where the records of all files gather, are counted, and are picked for a share.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::error::Cause;
use super::{COLUMN_LIMIT, Content, Record};

pub(super) struct Sink<'a> {
    /// The records to hand on, by their number in the whole input.
    wanted: Range<u64>,
    /// The number of the next record.
    pub count: u64,
    /// The names of the headers' other columns, in the order in which they appeared.
    pub columns: Vec<Arc<str>>,
    /// Whether the argument being read has had a puzzle, or else its first damaged line.
    pub outcome: Result<(), Cause>,
    /// What to say of the file just read, if there was nothing like a puzzle in it.
    pub why_none: String,
    /// Whether to stop at the first puzzle.
    pub probing: bool,
    /// The names that rows have as their source.
    pub sources: HashSet<Arc<str>>,
    /// Those of rows that are not read here, but will stand in the same table.
    pub taken: HashSet<Arc<str>>,
    ready: Vec<Record>,
    /// Takes records, and says whether more are wanted.
    deliver: &'a mut dyn FnMut(Vec<Record>) -> bool,
    note: &'a dyn Fn(&str),
}

impl<'a> Sink<'a> {
    pub fn new(
        wanted: Range<u64>,
        deliver: &'a mut dyn FnMut(Vec<Record>) -> bool,
        note: &'a dyn Fn(&str),
    ) -> Self {
        Self {
            wanted,
            count: 0,
            columns: Vec::new(),
            outcome: Err(Cause::NoPuzzle),
            why_none: String::new(),
            probing: false,
            sources: HashSet::new(),
            taken: HashSet::new(),
            ready: Vec::new(),
            deliver,
            note,
        }
    }

    /// A file's name as part of its rows' key, which must differ from that of any earlier rows.
    pub fn source(&mut self, name: &str) -> Arc<str> {
        let (mut source, mut number): (Arc<str>, _) = (name.into(), 1);
        while self.taken.contains(&source) || !self.sources.insert(source.clone()) {
            number += 1;
            source = format!("{name} ({number})").into();
        }
        if number > 1 {
            self.note(&format!("{name}: other rows have that source, so these have `{source}`"));
        }
        source
    }

    /// Counts the next record without seeing it, if it is not wanted.
    pub fn pass_over(&mut self) -> bool {
        let unwanted = !self.wanted.contains(&self.count);
        self.count += u64::from(unwanted);
        unwanted
    }

    pub fn push(&mut self, record: Record) {
        match (&record.content, &self.outcome) {
            (Content::Unreadable(cause), Err(Cause::NoPuzzle)) => {
                self.outcome = Err(Cause::OnlyDamaged(record.line, cause.clone()));
            }
            (Content::Unreadable(_), _) => {}
            _ => self.outcome = Ok(()),
        }
        if !self.pass_over() && self.columns.len() <= COLUMN_LIMIT {
            self.count += 1;
            self.ready.push(record);
        }
    }

    pub fn add_columns<'n>(&mut self, names: impl Iterator<Item = &'n Arc<str>>) {
        for name in names {
            if self.columns.len() <= COLUMN_LIMIT && !self.columns.contains(name) {
                self.columns.push(name.clone());
            }
        }
    }

    pub fn note(&self, text: &str) {
        (self.note)(text);
    }

    /// Ends an argument, which must have had a puzzle.
    pub fn end_argument(&mut self) -> Result<(), Cause> {
        match std::mem::replace(&mut self.outcome, Err(Cause::NoPuzzle)) {
            Err(Cause::NoPuzzle) => Err(Cause::NothingLikeOne(std::mem::take(&mut self.why_none))),
            outcome => outcome,
        }
    }

    /// Hands on the records so far. Called before each read, for a pipe may keep us waiting.
    pub fn flush(&mut self) -> Result<(), Cause> {
        if self.columns.len() > COLUMN_LIMIT {
            return Err(Cause::Refused(format!("the headers name over {COLUMN_LIMIT} columns")));
        }
        let unheard = !self.ready.is_empty() && !(self.deliver)(std::mem::take(&mut self.ready));
        let satisfied = self.count >= self.wanted.end || self.probing && self.outcome.is_ok();
        if unheard || satisfied { Err(Cause::Stopped) } else { Ok(()) }
    }
}
