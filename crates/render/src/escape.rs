//! Keeping users' text text, on a terminal and on the forum.

use std::borrow::Cow;

/// On one line, with nothing that steers a terminal.
pub fn line(text: &str) -> Cow<'_, str> {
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

/// BBCode has no escape, not even for the end of a code block, so brackets become parentheses.
pub fn bbcode(text: &str) -> String {
    line(text).replace('[', "(").replace(']', ")")
}
