//! Keeping users' text text.

use std::borrow::Cow;

/// On one line, with nothing that steers a terminal.
pub(in crate::analysis) fn line(text: &str) -> Cow<'_, str> {
    if text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte)) {
        return text.into();
    }
    let plain = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        _ if c.is_control() => '\u{fffd}',
        _ => c,
    };
    text.chars().map(plain).collect()
}

pub(in crate::analysis) fn markdown(text: &str) -> String {
    let text: Vec<char> = line(text).chars().collect();
    let in_word = |index: usize| text.get(index).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::with_capacity(text.len());
    for (index, &c) in text.iter().enumerate() {
        match c {
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '_' if in_word(index.wrapping_sub(1)) && in_word(index + 1) => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// BBCode has no escape, not even for the end of a code block, so brackets become parentheses.
pub(in crate::analysis) fn bbcode(text: &str) -> String {
    line(text).replace('[', "(").replace(']', ")")
}

/// Appends a value of a CSV. A spreadsheet runs what begins like a formula, in quotes or not,
/// unless an apostrophe goes first. Empty text is quoted, which tells it from null.
pub(super) fn csv(text: &str, line: &mut Vec<u8>) {
    let formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    let special = |byte| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t');
    let quoted = text.bytes().fold(text.is_empty(), |any, byte| any | special(byte));
    line.extend(quoted.then_some(b'"'));
    line.extend(formula.then_some(b'\''));
    let text = if quoted && text.contains('"') { &text.replace('"', "\"\"") } else { text };
    line.extend_from_slice(text.as_bytes());
    line.extend(quoted.then_some(b'"'));
}
