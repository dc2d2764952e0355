//! Splitting one line into the values of a CSV.
//!
//! The `csv` crate reads a whole stream in one dialect. Here each line may have a form of its own,
//! and a stray quote must not swallow the puzzles below it.

use std::borrow::Cow;
use std::ops::Range;

use super::encoding::UNDECODED;
use crate::csv;

/// The delimiters, those least likely to occur within a value first.
pub(super) const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];

/// As a delimiter, any run of white space.
pub(super) const SPACES: char = ' ';

/// One value of a line.
pub(super) struct Value<'a> {
    /// Without quotes or the spaces around it.
    pub text: Cow<'a, str>,
    /// Where it stands in the line, quotes and all.
    pub span: Range<usize>,
    /// Whether it opens a quote that the line does not close.
    pub open: bool,
}

pub(super) fn split(line: &str, delimiter: char) -> impl Iterator<Item = Value<'_>> {
    let ends = move |c: char| c == delimiter || delimiter == SPACES && (c.is_whitespace() || c == UNDECODED);
    let mut next = Some(0);
    let values = std::iter::from_fn(move || {
        let start = next?;
        let rest = &line[start..];
        // `="0012"` is how one keeps a spreadsheet from reading digits as a number.
        let bare = rest.trim_start_matches(|c| c == ' ' && !ends(c));
        let inside = bare.strip_prefix('"').or_else(|| bare.strip_prefix("=\""));
        let quoted = inside.map(|inside| (inside, closing_quote(inside)));
        let from = match quoted {
            Some((inside, Some(close))) => rest.len() - inside.len() + close,
            _ => 0,
        };
        let end = rest[from..].char_indices().find(|&(_, c)| ends(c));
        let length = end.map_or(rest.len(), |(place, _)| from + place);
        next = end.map(|(_, c)| start + length + c.len_utf8());
        let text = match quoted {
            Some((inside, Some(close))) if rest[from + 1..length].trim().is_empty() => {
                Cow::Owned(inside[..close].trim().replace("\"\"", "\""))
            }
            _ => Cow::Borrowed(rest[..length].trim()),
        };
        Some(Value {
            text: csv::unguarded(text),
            span: start..start + length,
            open: matches!(quoted, Some((_, None))),
        })
    });
    values.filter(move |value| delimiter != SPACES || !value.span.is_empty())
}

/// The first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut place = 0;
    loop {
        place += text[place..].find('"')?;
        if !text[place + 1..].starts_with('"') {
            return Some(place);
        }
        place += 2;
    }
}

/// Whether a line holds nothing but delimiters, as a spreadsheet's empty row does.
pub(super) fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '"'))
}

/// A line without the puzzle at `span`, and without the delimiter that parts the two.
pub(super) fn around(line: &str, span: Range<usize>) -> (&str, &str) {
    let (mut before, mut after) = (line[..span.start].trim_start(), line[span.end..].trim_end());
    if let Some(unquoted) = before.strip_suffix("=\"").or_else(|| before.strip_suffix('"')) {
        // The quotes are the puzzle's, or else a spreadsheet has taken the whole line for one value.
        if let Some(rest) = after.strip_prefix('"').or_else(|| after.strip_suffix('"')) {
            (before, after) = (unquoted, rest);
        }
    }
    let parts = |c: char| c == ':' || DELIMITERS.contains(&c);
    let after = after.trim_start_matches(|c: char| c.is_whitespace() && c != '\t');
    let after = after.strip_prefix(parts).unwrap_or(after).trim_start_matches(' ');
    let kept = |text| if is_blank(text) || text == "'" { "" } else { text };
    (kept(before), kept(after))
}
