//! What we print quotes the input, which is not to steer a terminal or to reorder the text around it.

use std::borrow::Cow;

/// Control characters, and Unicode's embeddings, overrides and isolates of direction.
fn steers(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// With U+FFFD for each character that steers. Tabs and line ends stay.
///
/// ```
/// assert_eq!(trawl_work::harmless("a\u{1b}[2J\u{202e}é\r\n"), "a\u{fffd}[2J\u{fffd}é\r\n");
/// ```
pub fn harmless(text: &str) -> Cow<'_, str> {
    if text.bytes().fold(true, |plain, byte| plain & matches!(byte, b'\n' | b' '..=b'~')) {
        return text.into();
    }
    let lines: Vec<_> = text.split("\r\n").map(|line| line.replace(steers, "\u{fffd}")).collect();
    lines.join("\r\n").into()
}
