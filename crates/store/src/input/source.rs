//! One top-level input: a file, a pipe, text from the command line, or a list in memory.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::encoding::PIECE;
use super::error::{Cause, Error};
use super::map::FileReader;
use super::sink::Sink;
use super::{items, parquet, unpack};
use crate::names::{folders_above, name_of};
use crate::part::{Part, is_parquet};

/// What tells one input from another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub name: String,
    /// In bytes, before any unpacking.
    pub size: u64,
    pub sha256: String,
}

impl Fingerprint {
    /// Whether a file may be this one under any name, or this one with more lines.
    pub(super) fn may_begin(&self, name: &str, size: u64) -> bool {
        size == self.size
            || size > self.size && Path::new(name).file_name() == Path::new(&self.name).file_name()
    }
}

/// Whether the bytes begin with all those of an input.
pub(super) fn begins_with(bytes: impl Read, input: &Fingerprint) -> bool {
    hash(hashing(bytes.take(input.size))).is_ok_and(|(_, sha256)| sha256 == input.sha256)
}

enum Origin {
    File {
        path: PathBuf,
        size: u64,
    },
    /// Standard input, or a named pipe.
    Pipe(Option<PathBuf>),
    /// A pipe's bytes, kept on disk to be read again, by one reader at a time.
    Copy {
        file: Arc<File>,
        size: u64,
    },
    Bytes(Bytes),
    Items(Arc<Vec<String>>),
}

pub(super) struct Source {
    pub name: String,
    /// The start of the name that is left out of what gets shared.
    pub above: String,
    origin: Origin,
    fingerprint: OnceLock<Fingerprint>,
}

/// Hashes what is read through it.
struct Hashing<R> {
    reader: R,
    size: u64,
    hash: Sha256,
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.reader.read(buffer)?;
        self.size += amount as u64;
        self.hash.update(&buffer[..amount]);
        Ok(amount)
    }
}

pub fn hex(hash: Sha256) -> String {
    hex::encode(hash.finalize())
}

impl Source {
    fn new(name: String, origin: Origin) -> Self {
        Self { name, above: String::new(), origin, fingerprint: OnceLock::new() }
    }

    pub fn standard_input() -> Self {
        Self::new("-".into(), Origin::Pipe(None))
    }

    pub fn bytes(name: String, bytes: Bytes) -> Self {
        Self::new(name, Origin::Bytes(bytes))
    }

    pub fn items(name: String, items: Arc<Vec<String>>) -> Self {
        Self::new(name, Origin::Items(items))
    }

    /// `argument` is the path, or a folder above it, that the user has named.
    pub fn at(path: &Path, metadata: &fs::Metadata, argument: &Path) -> Self {
        let origin = match metadata.is_file() {
            true => Origin::File { path: path.into(), size: metadata.len() },
            false => Origin::Pipe(Some(path.into())),
        };
        Self { above: folders_above(&name_of(argument)).into(), ..Self::new(name_of(path), origin) }
    }

    /// The table that it is, unless it is packed or no table.
    pub fn table(&self) -> Option<Result<Part, Error>> {
        let Origin::File { path, .. } = &self.origin else { return None };
        is_parquet(path)
            .then(|| Part::open(path).map_err(|error| Error::new(&self.name, Cause::Table(error))))
    }

    /// Whether it is a file that begins with all the bytes of an input.
    pub fn begins_with(&self, input: &Fingerprint) -> bool {
        matches!(self.origin, Origin::File { size, .. } if input.may_begin(&self.name, size))
            && self.open(false).is_ok_and(|opened| begins_with(opened.into_reader(), input))
    }

    pub fn is_pipe(&self) -> bool {
        matches!(self.origin, Origin::Pipe(_))
    }

    pub fn path(&self) -> Option<PathBuf> {
        match &self.origin {
            Origin::File { path, .. } => Some(path.clone()),
            Origin::Pipe(None) => Some("-".into()),
            _ => None,
        }
    }

    fn open(&self, map: bool) -> io::Result<Opened<'_>> {
        Ok(match &self.origin {
            Origin::File { path, size } => {
                Opened::File(FileReader::new(Arc::new(File::open(path)?), *size, map))
            }
            Origin::Copy { file, size } => Opened::File(FileReader::new(file.clone(), *size, map)),
            Origin::Pipe(Some(path)) => Opened::Stream(Box::new(File::open(path)?)),
            Origin::Pipe(None) => Opened::Stream(Box::new(io::stdin())),
            Origin::Bytes(bytes) => Opened::Stream(Box::new(&bytes[..])),
            // Only for the fingerprint. A line end will not do between items, for they may hold some.
            Origin::Items(items) => Opened::Stream(Box::new(io::Cursor::new(items.join("\0")))),
        })
    }

    /// Says whether there was any record.
    pub fn read(&self, sink: &mut Sink<'_>) -> Result<bool, Error> {
        sink.above.clone_from(&self.above);
        if let Some(part) = self.table() {
            return parquet::read_file(&self.name, &part?, sink)
                .map_err(|cause| Error::new(&self.name, cause));
        }
        if let Origin::Items(items) = &self.origin {
            return items::read(&self.name, items, sink).map_err(|cause| Error::new(&self.name, cause));
        }
        match self.open(!sink.reading.no_mmap).map_err(|error| Error::new(&self.name, error))? {
            Opened::File(file) => unpack::file(&self.name, BufReader::with_capacity(PIECE, file), sink),
            Opened::Stream(reader) => {
                let mut reader = hashing(reader);
                let has_record = unpack::stream(&self.name, Box::new(&mut reader), 0, sink)?;
                self.hash_rest(reader).map_err(|error| Error::new(&self.name, error))?;
                Ok(has_record)
            }
        }
    }

    fn hash_rest(&self, reader: BufReader<Hashing<impl Read>>) -> io::Result<&Fingerprint> {
        let fingerprint = self.hash(reader)?;
        Ok(self.fingerprint.get_or_init(|| fingerprint))
    }

    /// Fails unless a file still has the bytes that its fingerprint was made of.
    pub fn check_unchanged(&self, map: bool) -> Result<(), Error> {
        let Some(earlier) = self.fingerprint.get().filter(|_| matches!(self.origin, Origin::File { .. }))
        else {
            return Ok(());
        };
        let check = || match self.hash(hashing(self.open(map)?.into_reader()))? == *earlier {
            true => Ok(()),
            false => Err(io::Error::other("the file was changed while it was being read")),
        };
        check().map_err(|error| Error::new(&self.name, error))
    }

    fn hash(&self, reader: BufReader<Hashing<impl Read>>) -> io::Result<Fingerprint> {
        let (size, sha256) = hash(reader)?;
        Ok(Fingerprint {
            name: self.name.strip_prefix(&self.above).unwrap_or(&self.name).into(),
            size,
            sha256,
        })
    }

    /// A pipe has none until it has been read.
    pub fn fingerprint(&self, map: bool) -> Result<Option<&Fingerprint>, Error> {
        if self.is_pipe() || self.fingerprint.get().is_some() {
            return Ok(self.fingerprint.get());
        }
        let hashed = self.open(map).and_then(|opened| self.hash_rest(hashing(opened.into_reader())));
        hashed.map(Some).map_err(|error| Error::new(&self.name, error))
    }

    /// Copies a pipe to a temporary file.
    pub fn keep(&mut self) -> Result<(), Error> {
        if self.is_pipe() {
            let copy = || {
                let mut file = tempfile::tempfile()?;
                let size = io::copy(&mut self.open(false)?.into_reader(), &mut file)?;
                Ok(Origin::Copy { file: Arc::new(file), size })
            };
            self.origin = copy().map_err(|error: io::Error| Error::new(&self.name, error))?;
        }
        Ok(())
    }
}

/// Reads to the end, and gives the size and the hash of it all.
fn hash(mut reader: BufReader<Hashing<impl Read>>) -> io::Result<(u64, String)> {
    while let amount @ 1.. = reader.fill_buf()?.len() {
        reader.consume(amount);
    }
    let Hashing { size, hash, .. } = reader.into_inner();
    Ok((size, hex(hash)))
}

fn hashing<R: Read>(reader: R) -> BufReader<Hashing<R>> {
    BufReader::with_capacity(PIECE, Hashing { reader, size: 0, hash: Sha256::new() })
}

enum Opened<'a> {
    File(FileReader),
    Stream(Box<dyn Read + Send + 'a>),
}

impl<'a> Opened<'a> {
    fn into_reader(self) -> Box<dyn Read + Send + 'a> {
        match self {
            Self::File(file) => Box::new(file),
            Self::Stream(reader) => reader,
        }
    }
}
