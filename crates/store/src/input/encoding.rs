//! From bytes to text.

use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use encoding_rs::{CoderResult, Decoder, UTF_8, UTF_16BE, UTF_16LE};
use trawl_work::{Message, message};

/// How much text is decoded at a time, and parsed before its records are handed on.
pub(super) const PIECE: usize = 64 << 10;

pub(super) type Stream<'a> = Box<dyn BufRead + Send + 'a>;

/// What stands for bytes that do not decode. They may have been a space or a bar, so it parts cells and numbers.
pub(super) const UNDECODED: char = '\u{fffd}';

/// That of a file without a byte order mark. The default is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()).map(Self).ok_or(
            "name an encoding as a web page would, such as windows-1252, cp1251, shift_jis or utf-16le",
        )
    }
}

impl Encoding {
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    pub(super) fn is_utf16(self) -> bool {
        self.0 == UTF_16LE || self.0 == UTF_16BE
    }

    /// The text as UTF-8, with U+FFFD for bytes that do not decode.
    pub(super) fn decode<'a>(self, name: &str, bytes: Stream<'a>) -> (Stream<'a>, Undecoded) {
        let undecoded = Undecoded { name: name.into(), is_met: Arc::default() };
        let text = Decoding { bytes, decoder: Some(self.0.new_decoder()), is_met: undecoded.is_met.clone() };
        (Box::new(BufReader::with_capacity(PIECE, text)), undecoded)
    }
}

/// Learns whether a text has had bytes that do not decode.
pub(super) struct Undecoded {
    name: String,
    is_met: Arc<AtomicBool>,
}

impl Undecoded {
    pub fn is_met(&self) -> bool {
        self.is_met.load(Ordering::Relaxed)
    }

    pub fn note(&self) -> Message {
        let name = &self.name;
        let words = message!(
            "{name}: some bytes do not decode, and are read as {UNDECODED}; name the file's encoding with ",
            [encoding]
        );
        words.text(", such as windows-1252 or cp1251")
    }
}

struct Decoding<'a> {
    bytes: Stream<'a>,
    /// `None` after the end.
    decoder: Option<Decoder>,
    is_met: Arc<AtomicBool>,
}

impl Read for Decoding<'_> {
    /// The buffer has room for a character.
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let bytes = self.bytes.fill_buf()?;
            let is_end = bytes.is_empty();
            let (result, read, written, is_lossy) = decoder.decode_to_utf8(bytes, text, is_end);
            self.bytes.consume(read);
            self.is_met.fetch_or(is_lossy, Ordering::Relaxed);
            self.decoder.take_if(|_| is_end && result == CoderResult::InputEmpty);
            if written > 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
}

pub(super) const MISREAD: &str = "this line is in another encoding: the file mixes encodings, as `>>` in \
    PowerShell 5 adds UTF-16 to UTF-8, or it is UTF-16 without a byte order mark and needs --encoding utf-16le";

/// Whether a text has cells that were UTF-16 and are read as bytes, or the other way round.
pub(super) fn is_misread(text: &[u8]) -> bool {
    if text.iter().fold(true, |plain, byte| plain & matches!(byte, 1..=127)) {
        return false;
    }
    let is_in_grid = |byte: u8| byte.is_ascii_digit() || b"., ".contains(&byte);
    let is_padded = |bytes: &[u8]| bytes.chunks(2).all(|two| is_in_grid(two[0]) && two[1] == 0);
    // No language is written in these characters.
    let is_pair =
        |unit: &u16| *unit > 0xff && unit.to_le_bytes().iter().all(|&byte| byte == 0 || is_in_grid(byte));
    let units: Vec<u16> = String::from_utf8_lossy(text).encode_utf16().collect();
    text.windows(8).any(is_padded)
        || units.windows(4).any(|four| four.iter().all(is_pair) && four != [four[0]; 4])
}
