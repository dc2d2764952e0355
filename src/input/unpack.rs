//! From a file's bytes to its text: compression, archives and encodings, known by content alone.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use zip::ZipArchive;
use zip::result::ZipError;

use super::error::{Cause, Error};
use super::lines::Lines;
use super::parser::Parser;
use super::sink::Sink;
use super::token::is_cell;
use super::{NESTING_LIMIT, SPOOL_LIMIT};

/// How much text is parsed before its records are handed on.
const PIECE: usize = 64 << 10;

enum Kind {
    Text,
    Utf16(&'static Encoding),
    Gzip,
    Zstd,
    Zip,
    Binary(&'static str),
}

fn kind(head: &[u8]) -> Kind {
    let zeros = |from| head.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count();
    let controls = head.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    // A crash may leave a list with a tail of zeros.
    let starts_with_puzzle = || head.get(..81).is_some_and(|start| start.iter().all(|&byte| is_cell(byte)));
    match head {
        [0x1f, 0x8b, ..] => Kind::Gzip,
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Kind::Zstd,
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Kind::Zip,
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Kind::Binary("UTF-32; save it as UTF-8"),
        [0xff, 0xfe, ..] => Kind::Utf16(UTF_16LE),
        [0xfe, 0xff, ..] => Kind::Utf16(UTF_16BE),
        [b'%', b'P', b'D', b'F', ..] => Kind::Binary("a PDF"),
        [b'P', b'A', b'R', b'1', 0x15, ..] => {
            Kind::Binary("a Parquet table; `trawl export` lists its puzzles")
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Kind::Binary(OFFICE),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Kind::Binary("xz data; unpack it first"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Kind::Binary("bzip2 data; unpack it first"),
        [b'7', b'z', 0xbc, 0xaf, ..] => Kind::Binary("a 7z archive; unpack it first"),
        [b'R', b'a', b'r', b'!', 0x1a, ..] => Kind::Binary("a RAR archive; unpack it first"),
        _ if head.get(257..262) == Some(b"ustar") => Kind::Binary("a tar archive; unpack it first"),
        _ if zeros(0) == 0 && zeros(1) * 3 > head.len() => Kind::Utf16(UTF_16LE),
        _ if zeros(1) == 0 && zeros(0) * 3 > head.len() => Kind::Utf16(UTF_16BE),
        _ if controls * 16 > head.len() && !starts_with_puzzle() => Kind::Binary("binary data"),
        _ => Kind::Text,
    }
}

const OFFICE: &str = "a workbook or document; save it as CSV or text";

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

fn decoded(format: &'static str, decoder: impl Read) -> impl BufRead {
    BufReader::with_capacity(PIECE, Decoder(format, decoder))
}

/// Reads what allows seeking, and says whether it had any record.
pub(super) fn file(name: &str, mut file: impl BufRead + Seek, sink: &mut Sink<'_>) -> Result<bool, Error> {
    match kind(file.fill_buf().map(|bytes| &bytes[..bytes.len().min(4)]).map_err(|e| Error::new(name, e))?) {
        Kind::Zip => archive(name, file, 1, sink),
        _ => stream(name, &mut file, 0, sink),
    }
}

/// Reads what lies within `depth` layers of packing, and says whether it had any record.
pub(super) fn stream(
    name: &str,
    reader: &mut dyn BufRead,
    depth: usize,
    sink: &mut Sink<'_>,
) -> Result<bool, Error> {
    let failed = |error: io::Error| Error::new(name, error);
    let head = head(reader).map_err(failed)?;
    let mut reader = head.as_slice().chain(reader);
    match kind(&head) {
        Kind::Gzip | Kind::Zstd | Kind::Zip if depth == NESTING_LIMIT => {
            Err(Error::new(name, Cause::Refused(format!("packed more than {NESTING_LIMIT} layers deep"))))
        }
        Kind::Gzip => {
            stream(name, &mut decoded("gzip", flate2::bufread::MultiGzDecoder::new(reader)), depth + 1, sink)
        }
        Kind::Zstd => {
            let decoder = zstd::Decoder::with_buffer(reader).map_err(failed)?;
            stream(name, &mut decoded("zstd", decoder), depth + 1, sink)
        }
        Kind::Zip => archive(name, BufReader::new(spool(reader).map_err(failed)?), depth + 1, sink),
        Kind::Utf16(encoding) => {
            let decoder = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(reader);
            text(name, &mut decoded("UTF-16", decoder), sink).map_err(|cause| Error::new(name, cause))
        }
        Kind::Text => text(name, &mut reader, sink).map_err(|cause| Error::new(name, cause)),
        Kind::Binary(what) => Err(Error::new(name, Cause::Binary(what))),
    }
}

/// A zip's list of members is at its end, so one that comes as a stream is copied to disk first.
fn spool(reader: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    if io::copy(&mut reader.take(SPOOL_LIMIT + 1), &mut file)? > SPOOL_LIMIT {
        let cause =
            format!("a zip in a pipe or an archive is over {} GiB; save it as a file", SPOOL_LIMIT >> 30);
        return Err(io::Error::other(Cause::Refused(cause)));
    }
    Ok(file)
}

fn archive(name: &str, file: impl Read + Seek, depth: usize, sink: &mut Sink<'_>) -> Result<bool, Error> {
    let failed = |name: &str, error| match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Error::new(name, Cause::Refused(format!("{error}; unpack it first")))
        }
        _ => Error::new(name, Cause::Damaged("zip", error.to_string())),
    };
    let mut archive = ZipArchive::new(file).map_err(|error| failed(name, error))?;
    if ["[Content_Types].xml", "META-INF/manifest.xml"].iter().any(|n| archive.index_for_name(n).is_some()) {
        return Err(Error::new(name, Cause::Binary(OFFICE)));
    }
    let mut has_record = false;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(|error| failed(name, error))?;
        if !member.is_dir() {
            let name = format!("{name}/{}", member.name().map_err(|error| failed(name, error))?);
            let outcome = stream(&name, &mut decoded("zip", member), depth, sink);
            has_record |= skip_if_empty(&name, outcome, sink)?;
        }
    }
    Ok(has_record)
}

/// In a folder or an archive, a file without puzzles is no error.
pub(super) fn skip_if_empty(
    name: &str,
    outcome: Result<bool, Error>,
    sink: &Sink<'_>,
) -> Result<bool, Error> {
    match outcome {
        Ok(false) => sink.note(&format!("{name}: skipped: {}", Cause::NoPuzzle)),
        Err(Error { cause: cause @ Cause::Binary(_), .. }) => sink.note(&format!("{name}: skipped: {cause}")),
        outcome => return outcome,
    }
    Ok(false)
}

fn text(name: &str, reader: &mut dyn BufRead, sink: &mut Sink<'_>) -> Result<bool, Cause> {
    let mut lines = Lines::default();
    let mut parser = Parser::new(sink.source(name));
    loop {
        let bytes = reader.fill_buf()?;
        let amount = bytes.len().min(PIECE);
        if amount == 0 {
            break;
        }
        lines.feed(&bytes[..amount], |line| parser.line(line, sink));
        reader.consume(amount);
        sink.flush()?;
    }
    if let Some(line) = lines.rest() {
        parser.line(line, sink);
    }
    let has_record = parser.finish(sink);
    sink.flush()?;
    Ok(has_record)
}
