//! From a file to the lines of each text in it, through any archives.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use zip::ZipArchive;
use zip::result::ZipError;

use super::SPOOL_LIMIT;
use super::decode::{self, Inside, OFFICE, PIECE, Stream, decoded};
use super::error::{Cause, Error};
use super::lines::Lines;
use super::parser::Parser;
use super::sink::Sink;

/// Reads what allows seeking, and says whether it had any record.
pub(super) fn file(
    name: &str,
    mut file: impl BufRead + Seek + Send,
    sink: &mut Sink<'_>,
) -> Result<bool, Error> {
    match decode::is_zip(file.fill_buf().map_err(|error| Error::new(name, error))?) {
        true => archive(name, file, 1, sink),
        false => stream(name, Box::new(file), 0, sink),
    }
}

/// Reads what lies within `depth` layers of packing, and says whether it had any record.
pub(super) fn stream(
    name: &str,
    bytes: Stream<'_>,
    depth: usize,
    sink: &mut Sink<'_>,
) -> Result<bool, Error> {
    let failed = |cause: Cause| Error::new(name, cause);
    match decode::inside(bytes, depth).map_err(failed)? {
        Inside::Text(mut bytes) => text(name, &mut *bytes, sink).map_err(failed),
        Inside::Zip(bytes, depth) => {
            let file = spool(bytes).map_err(|error| Error::new(name, error))?;
            archive(name, BufReader::new(file), depth, sink)
        }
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

fn archive(
    name: &str,
    file: impl Read + Seek + Send,
    depth: usize,
    sink: &mut Sink<'_>,
) -> Result<bool, Error> {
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
            let outcome = stream(&name, decoded("zip", member), depth, sink);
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
