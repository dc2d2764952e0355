//! A list in memory. Each item gives exactly one record, whatever it holds, so that the results can
//! be put beside the column that the list came from.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;

use trawl_work::Message;

use super::error::Cause;
use super::parser::Parser;
use super::sink::Sink;
use super::{Content, Record};

/// So many records are handed on at a time.
const PIECE: usize = 512;

/// A record's `line` is its item's number. Says whether there was any.
pub(super) fn read(name: &str, items: &[String], sink: &mut Sink<'_>) -> Result<bool, Cause> {
    let (source, mut doubts) = (sink.source(name), HashSet::new());
    if items.is_empty() {
        // A filter may well pick no row.
        sink.outcome = Ok(());
    }
    for (number, item) in (1..).zip(items) {
        let notes = RefCell::new(Vec::new());
        let record = record(&source, number, item, &|note| notes.borrow_mut().push(note.to_string()))?;
        for note in notes.into_inner() {
            // As in a file, each doubt is voiced once.
            if doubts.insert(note.split_once(": ").map(|(_, doubt)| doubt.to_owned())) {
                sink.note(&note);
            }
        }
        sink.add_columns(record.fields.columns.iter().map(|(name, _)| name));
        sink.push(record);
        if (number as usize).is_multiple_of(PIECE) {
            sink.flush()?;
        }
    }
    sink.flush()?;
    Ok(!items.is_empty())
}

fn record(source: &Arc<str>, number: u64, item: &str, note: &dyn Fn(Message)) -> Result<Record, Cause> {
    let mut records = Vec::new();
    let mut deliver = |piece| {
        records = piece;
        true
    };
    let (mut sink, mut parser) =
        (Sink::new(0..u64::MAX, &mut deliver, note), Parser::after(source.clone(), number - 1));
    item.lines().flat_map(|line| line.split('\r')).for_each(|line| parser.line(line.as_bytes(), &mut sink));
    parser.finish(&mut sink);
    sink.flush()?;
    let cause = match records.len() {
        1 => return Ok(Record { line: number, ..records.remove(0) }),
        0 if item.trim().is_empty() => "the item is empty".into(),
        0 => format!("{:?} is not a puzzle", item.chars().take(40).collect::<String>()),
        count => format!("the item holds {count} puzzles, and may hold only one"),
    };
    Ok(Record::new(source.clone(), number, item.into(), Content::Unreadable(cause)))
}
