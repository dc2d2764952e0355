//! Where the records of all files gather, are counted, and are picked for a share.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use trawl_work::Message;

use super::encoding::{Encoding, Undecoded};
use super::error::Cause;
use super::{COLUMN_LIMIT, Content, Record};
use crate::names::{numbered, shared};

/// How files are read.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// Whether to read files, and not to map them into memory.
    pub no_mmap: bool,
    pub encoding: Encoding,
    /// Whether a file of a folder or an archive that is not text is an error, and not skipped.
    pub strict: bool,
}

pub(super) struct Sink<'a> {
    pub reading: Reading,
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
    /// Those that the sources of the table being read have got.
    pub stored_sources: HashMap<String, Arc<str>>,
    /// The folders above the argument being read, which no source may have.
    pub above: String,
    /// Of the text being read, until it has been noted.
    pub undecoded: Option<Undecoded>,
    /// Whether a file was skipped that may well hold puzzles.
    pub has_unread: bool,
    ready: Vec<Record>,
    /// Takes records, and says whether more are wanted.
    deliver: &'a mut dyn FnMut(Vec<Record>) -> bool,
    note: &'a dyn Fn(Message),
}

impl<'a> Sink<'a> {
    pub fn new(
        wanted: Range<u64>,
        deliver: &'a mut dyn FnMut(Vec<Record>) -> bool,
        note: &'a dyn Fn(Message),
    ) -> Self {
        Self {
            reading: Reading::default(),
            wanted,
            count: 0,
            columns: Vec::new(),
            outcome: Err(Cause::NoPuzzle),
            why_none: String::new(),
            probing: false,
            sources: HashSet::new(),
            stored_sources: HashMap::new(),
            above: String::new(),
            undecoded: None,
            has_unread: false,
            ready: Vec::new(),
            deliver,
            note,
        }
    }

    /// A file's name as part of its rows' key, which must differ from that of any earlier rows.
    pub fn source(&mut self, name: &str) -> Arc<str> {
        let short = shared(name.strip_prefix(&self.above).unwrap_or(name));
        let source: Arc<str> = numbered(short, 1, |source| !self.sources.contains(source)).into();
        if *source != *short {
            self.note(&format!("{name}: other rows have that source, so these have `{source}`"));
        }
        self.sources.insert(source.clone());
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
        (self.note)(text.into());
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
        if let Some(undecoded) = self.undecoded.take_if(|undecoded| undecoded.is_met()) {
            (self.note)(undecoded.note());
        }
        if self.columns.len() > COLUMN_LIMIT {
            return Err(Cause::Refused(format!("the headers name over {COLUMN_LIMIT} columns")));
        }
        let unheard = !self.ready.is_empty() && !(self.deliver)(std::mem::take(&mut self.ready));
        let satisfied = self.count >= self.wanted.end || self.probing && self.outcome.is_ok();
        if unheard || satisfied { Err(Cause::Stopped) } else { Ok(()) }
    }
}
