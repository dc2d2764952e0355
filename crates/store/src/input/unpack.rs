//! From a file to the lines of each text in it, through any archives.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::decode::{self, Inside, OFFICE, Stream, decoded};
use super::encoding::PIECE;
use super::error::{Cause, Error};
use super::lines::Lines;
use super::parser::Parser;
use super::sink::Sink;
use super::source::{Fingerprint, begins_with};
use super::{SPOOL_LIMIT, json, opensudoku, parquet};
use crate::part::{PARQUET, Part};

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
    match decode::inside(bytes, depth, sink.reading.encoding).map_err(failed)? {
        Inside::Text(bytes) => text(name, bytes, sink).map_err(failed),
        Inside::Parquet(bytes) => {
            parquet::read_file(name, &spooled_table(name, bytes)?, sink).map_err(failed)
        }
        Inside::Zip(bytes, depth) => {
            let file = spool(bytes).map_err(|error| Error::new(name, error))?;
            archive(name, BufReader::new(file), depth, sink)
        }
    }
}

fn spooled_table(name: &str, bytes: impl Read) -> Result<Part, Error> {
    let copy = spool(bytes).map_err(|error| Error::new(name, error))?;
    Part::of_copy(name, copy).map_err(|error| Error::new(name, Cause::Table(error)))
}

/// A zip or a Parquet file has its contents at its end, so one that comes as a stream is copied to disk first.
fn spool(reader: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    if io::copy(&mut reader.take(SPOOL_LIMIT + 1), &mut file)? > SPOOL_LIMIT {
        let cause = format!(
            "a zip or a table in a pipe or an archive is over {} GiB; save it as a file",
            SPOOL_LIMIT >> 30
        );
        return Err(io::Error::other(Cause::Refused(cause)));
    }
    Ok(file)
}

fn archive(
    name: &str,
    mut file: impl Read + Seek + Send,
    depth: usize,
    sink: &mut Sink<'_>,
) -> Result<bool, Error> {
    let failed = |name: &str, error| match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Error::new(name, Cause::Refused(format!("{error}; unpack it first")))
        }
        _ => Error::new(name, Cause::Damaged("zip", error.to_string())),
    };
    let outline = ZipArchive::new(&mut file).map_err(|error| failed(name, error))?;
    let (start, count) = (outline.central_directory_start(), outline.len());
    if listed(&mut file, start).map_err(|error| Error::new(name, error))? > count {
        let cause = "two of its members have the same name; unpack it, and keep those that are wanted";
        return Err(Error::new(name, Cause::Refused(cause.into())));
    }
    let mut archive = ZipArchive::new(file).map_err(|error| failed(name, error))?;
    if ["[Content_Types].xml", "META-INF/manifest.xml"].iter().any(|n| archive.index_for_name(n).is_some()) {
        return Err(Error::new(name, Cause::Unread(OFFICE)));
    }
    let mut members = Vec::new();
    for index in 0..count {
        let member = archive.by_index_raw(index).map_err(|error| failed(name, error))?;
        // Windows PowerShell writes the names with backslashes.
        let own = member.name().map_err(|error| failed(name, error))?.replace('\\', "/");
        if !member.is_dir() && !own.split('/').any(is_hidden) {
            members.push((index, format!("{name}/{own}"), member.compression(), member.size()));
        }
    }
    let mut has_record = false;
    for (index, own, method, _) in &members {
        if let Some(method) = unread(*method) {
            let cause = format!("it is packed with {method}, which trawl does not read; unpack it first");
            return Err(Error::new(own, Cause::Refused(cause)));
        }
        let member = decoded("zip", archive.by_index(*index).map_err(|error| failed(name, error))?);
        let (head, member) = decode::peek(member).map_err(|error| Error::new(own, error))?;
        let outcome = if head.starts_with(PARQUET) {
            let part = spooled_table(own, member)?;
            let is_member = |input: &Fingerprint| {
                let mut alike = members.iter().filter(|(_, name, _, size)| input.may_begin(name, *size));
                alike.any(|other| archive.by_index(other.0).is_ok_and(|other| begins_with(other, input)))
            };
            if parquet::is_scan_of(&part, is_member) {
                sink.note(&format!("{own}: {}", parquet::ONLY_A_SCAN));
                continue;
            }
            parquet::read_file(own, &part, sink).map_err(|cause| Error::new(own, cause))
        } else {
            stream(own, member, depth, sink)
        };
        has_record |= skip_if_empty(own, outcome, sink)?;
    }
    sink.why_none = "none of its members has one, hidden ones aside".into();
    Ok(has_record)
}

fn unread(method: CompressionMethod) -> Option<&'static str> {
    use CompressionMethod as Method;
    let known = [
        (Method::BZIP2, "bzip2"),
        (Method::LZMA, "LZMA"),
        (Method::XZ, "xz"),
        (Method::ZSTD, "zstd"),
        (Method::PPMD, "PPMd"),
    ];
    known.into_iter().find(|(own, _)| *own == method).map(|(_, name)| name)
}

/// Whether a file in a folder or an archive is passed over: it is hidden, or the work of a run of ours.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != "." && name != ".." || name.ends_with(".partial")
}

/// How many members a zip's list has. The zip crate shows only one of those that share a name.
fn listed(file: &mut (impl Read + Seek), start: u64) -> io::Result<usize> {
    let (mut entry, mut count) = ([0; 46], 0);
    file.seek(SeekFrom::Start(start))?;
    while file.read_exact(&mut entry).is_ok() && entry.starts_with(b"PK\x01\x02") {
        // Its name, its extra field and its comment follow.
        let lengths =
            entry[28..34].chunks(2).map(|bytes| i64::from(u16::from_le_bytes([bytes[0], bytes[1]])));
        file.seek_relative(lengths.sum())?;
        count += 1;
    }
    Ok(count)
}

/// In a folder or an archive, a file without puzzles is no error.
pub(super) fn skip_if_empty(
    name: &str,
    outcome: Result<bool, Error>,
    sink: &mut Sink<'_>,
) -> Result<bool, Error> {
    match outcome {
        Ok(false) => sink.note(&format!("{name}: skipped: {}", Cause::NoPuzzle)),
        Err(Error { cause: cause @ (Cause::Binary(_) | Cause::Unread(_)), .. }) if !sink.reading.strict => {
            sink.has_unread |= matches!(cause, Cause::Unread(_));
            sink.note(&format!("{name}: skipped: {cause}"));
        }
        outcome => return outcome,
    }
    Ok(false)
}

fn text(name: &str, reader: Stream<'_>, sink: &mut Sink<'_>) -> Result<bool, Cause> {
    let (reader, undecoded) = sink.reading.encoding.decode(name, reader);
    sink.undecoded = Some(undecoded);
    let (head, mut reader) = decode::peek(reader)?;
    if let Some(preface) = json::preface(&head) {
        return json::read(name, preface, reader, sink).and_then(|any| sink.flush().map(|()| any));
    } else if opensudoku::begins(&head) {
        return opensudoku::read(name, reader, sink).and_then(|any| sink.flush().map(|()| any));
    }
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
