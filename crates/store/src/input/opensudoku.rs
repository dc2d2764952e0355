//! The XML files of OpenSudoku. It writes all its games on one line, so they are read tag by tag.

use std::io::{BufRead, Read};

use super::decode::Stream;
use super::error::Cause;
use super::lines::MARK;
use super::sink::Sink;
use super::{Content, LINE_LIMIT, Record, token};

/// Where a game has its cells, in one version or another.
const ATTRIBUTES: [&str; 2] = ["data", "cells_data"];

/// Whether a text that starts so is such a file.
pub(super) fn begins(head: &[u8]) -> bool {
    head.strip_prefix(MARK).unwrap_or(head).trim_ascii_start().starts_with(b"<")
        && memchr::memmem::find(head, b"<opensudoku").is_some()
}

/// A record's `line` is its game's number. Says whether there was any.
pub(super) fn read(name: &str, mut text: Stream<'_>, sink: &mut Sink<'_>) -> Result<bool, Cause> {
    let (source, mut bytes, mut count) = (sink.source(name), Vec::new(), 0);
    let (mut is_comment, mut is_open) = (false, false);
    // No value holds a `<`. The rest of a longer tag is the history of its moves.
    while text.by_ref().take(LINE_LIMIT as u64).read_until(b'<', &mut bytes)? > 0 {
        let tag = String::from_utf8_lossy(&bytes);
        let (element, attributes) =
            tag.split_once(|c: char| c.is_whitespace() || c == '>').unwrap_or((&tag, ""));
        let element = element.trim_end_matches('/');
        if is_comment || element.starts_with("!--") {
            is_comment = !tag.contains("-->");
        } else if element == "game" {
            let cells = cells(attributes);
            let content =
                cells.as_deref().map_or_else(|&cause| Content::Unreadable(cause.into()), token::read);
            let kept = cells.unwrap_or_else(|_| format!("<{}", tag.trim_end_matches('<').trim_end()));
            count += 1;
            let kept = kept[..kept.floor_char_boundary(LINE_LIMIT)].into();
            sink.push(Record::new(source.clone(), count, kept, content));
            sink.flush()?;
        } else if element.trim_start_matches('/') == "opensudoku" {
            is_open = element == "opensudoku";
        }
        bytes.clear();
    }
    if is_open {
        return Err(Cause::Damaged("OpenSudoku", format!("it ends at game {count}, without </opensudoku>")));
    }
    sink.why_none = "it is a file of OpenSudoku, but has no game".into();
    Ok(count > 0)
}

/// The first value that has one of these names.
fn attribute<'a>(mut tag: &'a str, names: &[&str]) -> Option<&'a str> {
    loop {
        let (name, rest) = tag.split_once('=')?;
        let quote = rest.trim_start().chars().next().filter(|c| matches!(c, '"' | '\''))?;
        let (value, rest) = rest.trim_start()[1..].split_once(quote)?;
        if names.contains(&name.trim()) {
            return Some(value);
        }
        tag = rest;
    }
}

/// A game's givens, without the play in progress. They are written as 81 digits, or else after a
/// version as `value|notes|editable|` for each cell, with one to three fields of notes.
fn cells(attributes: &str) -> Result<String, &'static str> {
    let data = attribute(attributes, &ATTRIBUTES).ok_or("this game has no `data`")?.trim();
    let Some(versioned) = data.strip_prefix("version:") else { return Ok(data.into()) };
    // The line end after the version is an entity, such as `&#10;`, or is itself.
    let list = versioned.trim_start().split_once([';', '\n', '\r', ' ']).map_or("", |(_, list)| list);
    // Version 2 doubles some bars.
    let fields: Vec<_> = list.split('|').map(str::trim).filter(|field| !field.is_empty()).collect();
    let width = fields.len() / 81;
    if width < 3 || fields.len() != 81 * width {
        return Err("this game does not have a value, notes and a flag for each of 81 cells");
    }
    let given = |cell: &[&str]| match (cell[0].as_bytes(), cell[width - 1]) {
        (&[digit @ b'1'..=b'9'], "0") => Ok(char::from(digit)),
        ([b'0'..=b'9'], "0" | "1") => Ok('.'),
        _ => Err("a cell of this game does not begin with a digit and end with 0 or 1"),
    };
    fields.chunks(width).map(given).collect()
}
