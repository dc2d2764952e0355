//! Bytes to lines, in bounded memory.

use std::borrow::Cow;

use super::LINE_LIMIT;

/// UTF-8's byte-order mark.
pub(super) const MARK: &[u8] = b"\xef\xbb\xbf";

/// Splits at LF, CRLF and bare CR, wherever the pieces that it is fed happen to end.
#[derive(Default)]
pub(super) struct Lines {
    /// The start of a line whose end is still to come, up to one byte over the limit.
    start: Vec<u8>,
    after_cr: bool,
}

impl Lines {
    pub fn feed(&mut self, bytes: &[u8], mut line: impl FnMut(&[u8])) {
        let mut from = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            let ends_crlf = self.after_cr && end == from && bytes[end] == b'\n';
            if !self.start.is_empty() {
                self.keep(&bytes[from..end]);
                line(&self.start);
                self.start.clear();
            } else if !ends_crlf {
                line(&bytes[from..end]);
            }
            self.after_cr = bytes[end] == b'\r';
            from = end + 1;
        }
        self.keep(&bytes[from..]);
    }

    fn keep(&mut self, bytes: &[u8]) {
        let room = LINE_LIMIT + 1 - self.start.len();
        self.start.extend_from_slice(&bytes[..bytes.len().min(room)]);
    }

    /// The last line, if nothing ends it.
    pub fn rest(&self) -> Option<&[u8]> {
        Some(&self.start[..]).filter(|rest| !rest.is_empty())
    }
}

/// A line of text that is UTF-8 by now.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Joining files leaves their byte-order marks within, and DOS ends a file with Ctrl-Z.
    let bytes = bytes.strip_prefix(MARK).unwrap_or(bytes);
    let bytes = bytes.strip_suffix(b"\x1a").unwrap_or(bytes);
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into)
}

/// As much of a line as is kept.
pub(super) fn cut(bytes: &[u8]) -> String {
    let kept = bytes[..bytes.len().min(LINE_LIMIT)].utf8_chunks().next();
    decode(kept.map_or(&[], |kept| kept.valid().as_bytes())).into()
}
