//! What a stream holds under its compression, known by content alone.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::GzDecoder;

use super::NESTING_LIMIT;
pub(super) use super::encoding::Stream;
use super::encoding::{Encoding, PIECE, is_misread};
use super::error::Cause;
use super::token::is_cell;
use crate::part::PARQUET;

enum Kind {
    Text,
    Gzip,
    Zstd,
    Zip,
    Parquet,
    Binary(&'static str),
    Unread(&'static str),
}

fn kind(head: &[u8], encoding: Encoding) -> Kind {
    let controls = head.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    // A crash may leave a list with a tail of zeros.
    let starts_with_puzzle = || head.get(..81).is_some_and(|start| start.iter().all(|&byte| is_cell(byte)));
    match head {
        [0x1f, 0x8b, ..] => Kind::Gzip,
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Kind::Zstd,
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Kind::Zip,
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Kind::Unread("UTF-32; save it as UTF-8"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Kind::Text,
        [b'%', b'P', b'D', b'F', ..] => Kind::Binary("a PDF"),
        _ if head.starts_with(PARQUET) => Kind::Parquet,
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Kind::Unread(OFFICE),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Kind::Unread("xz data; unpack it first"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Kind::Unread("bzip2 data; unpack it first"),
        [b'7', b'z', 0xbc, 0xaf, ..] => Kind::Unread("a 7z archive; unpack it first"),
        [b'R', b'a', b'r', b'!', 0x1a, ..] => Kind::Unread("a RAR archive; unpack it first"),
        _ if head.get(257..262) == Some(b"ustar") => Kind::Unread("a tar archive; unpack it first"),
        _ if encoding.is_utf16() || starts_with_puzzle() || is_misread(head) => Kind::Text,
        _ if controls * 16 > head.len() => Kind::Binary("binary data"),
        _ => Kind::Text,
    }
}

pub(super) const OFFICE: &str = "a workbook or document; save it as CSV or text";

/// Enough of the start to tell the kind. One who types a puzzle is not kept waiting for more.
fn head(reader: &mut dyn BufRead) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    while head.len() < 4096 && !(head.len() > 80 && head.ends_with(b"\n")) {
        let bytes = reader.fill_buf()?;
        let amount = bytes.len().min(4096 - head.len());
        if amount == 0 {
            break;
        }
        head.extend_from_slice(&bytes[..amount]);
        reader.consume(amount);
    }
    Ok(head)
}

/// Names a decoder's format in its errors.
struct Decoder<R>(&'static str, R);

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|error| match Cause::from(error) {
            Cause::Io(error) if error.raw_os_error().is_some() => error,
            Cause::Io(error) => io::Error::other(Cause::Damaged(self.0, error.to_string())),
            named => io::Error::other(named),
        })
    }
}

pub(super) fn decoded<'a>(format: &'static str, decoder: impl Read + Send + 'a) -> Stream<'a> {
    Box::new(BufReader::with_capacity(PIECE, Decoder(format, decoder)))
}

/// The members of a gzip file. Tapes and some downloads add zeros after the last, which `gzip -d` drops.
struct Gzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !buffer.is_empty()) {
            if let amount @ 1.. = member.read(buffer)? {
                return Ok(amount);
            }
            let rest = member.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let goes_on = !rest.fill_buf()?.is_empty();
            self.0 = self.0.take().filter(|_| goes_on).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// The start of a text, and all of it.
pub(super) fn peek(mut stream: Stream<'_>) -> io::Result<(Vec<u8>, Stream<'_>)> {
    let head = head(&mut stream)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

pub(super) fn is_zip(head: &[u8]) -> bool {
    matches!(kind(&head[..head.len().min(4)], Encoding::default()), Kind::Zip)
}

/// What lies under all the compression.
pub(super) enum Inside<'a> {
    /// Still in its own encoding.
    Text(Stream<'a>),
    /// With the layers of packing around its members.
    Zip(Stream<'a>, usize),
    Parquet(Stream<'a>),
}

/// Decodes what lies within `depth` layers of packing.
pub(super) fn inside(stream: Stream<'_>, depth: usize, encoding: Encoding) -> Result<Inside<'_>, Cause> {
    let (head, stream) = peek(stream)?;
    match kind(&head, encoding) {
        Kind::Gzip | Kind::Zstd | Kind::Zip if depth == NESTING_LIMIT => {
            Err(Cause::Refused(format!("packed more than {NESTING_LIMIT} layers deep")))
        }
        Kind::Gzip => inside(decoded("gzip", Gzip(Some(GzDecoder::new(stream)))), depth + 1, encoding),
        Kind::Zstd => inside(decoded("zstd", zstd::Decoder::with_buffer(stream)?), depth + 1, encoding),
        Kind::Zip => Ok(Inside::Zip(stream, depth + 1)),
        Kind::Parquet => Ok(Inside::Parquet(stream)),
        Kind::Text => Ok(Inside::Text(stream)),
        Kind::Binary(what) => Err(Cause::Binary(what)),
        Kind::Unread(what) => Err(Cause::Unread(what)),
    }
}
