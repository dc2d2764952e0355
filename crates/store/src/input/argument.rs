//! One argument: a file, a folder or a table.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::BooleanArray;
use arrow_buffer::BooleanBuffer;
use same_file::is_same_file;
use walkdir::WalkDir;

use super::error::{Cause, Error};
use super::sink::{Reading, Sink};
use super::source::{Fingerprint, Source};
use super::{parquet, unpack};
use crate::names::name_of;
use crate::part::{Part, is_parquet};

/// One argument, in which there must be a puzzle.
pub(super) enum Argument {
    One(Source),
    Folder {
        name: String,
        files: Vec<Source>,
        /// The names of the tables that are left out, for they are scans of other inputs.
        scans: Vec<String>,
    },
    Table(Stored),
}

/// A Parquet file, or a folder of them.
pub struct Stored {
    pub path: PathBuf,
    /// In the order of their rows.
    pub parts: Vec<Arc<Part>>,
    /// For each row, whether it is wanted. None means all.
    pub picked: Option<BooleanBuffer>,
    files: Vec<Source>,
}

/// Gives the files of a table, in order. Those of a folder that are named second are no part of it.
pub type OpenTable = fn(&Path, &[&Path]) -> anyhow::Result<Vec<Arc<Part>>>;

/// The files below a folder that are wanted.
fn list(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<Source>, Error> {
    let wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !unpack::is_hidden(&entry.file_name().to_string_lossy())
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(wanted)
    {
        let failed = |error: walkdir::Error| {
            let name = name_of(error.path().unwrap_or(folder));
            let looped = || Cause::Refused("a link leads back into its own folder".into());
            Error::new(name, error.into_io_error().map_or_else(looped, Cause::Io))
        };
        let entry = entry.map_err(failed)?;
        if entry.file_type().is_file() && is_wanted(entry.path()) {
            files.push(Source::at(entry.path(), &entry.metadata().map_err(failed)?, folder));
        }
    }
    Ok(files)
}

fn has_table(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.path().extension().is_some_and(|ending| ending == "parquet"))
}

impl Stored {
    pub(super) fn open(path: &Path, outputs: &[&Path], open: OpenTable) -> Result<Self, Error> {
        let parts = open(path, outputs).map_err(|error| Error::new(name_of(path), Cause::Table(error)))?;
        let file = |part: &Arc<Part>| match fs::metadata(&part.path) {
            Ok(metadata) => Ok(Source::at(&part.path, &metadata, path)),
            Err(error) => Err(Error::new(name_of(&part.path), error)),
        };
        Ok(Self {
            path: path.into(),
            files: parts.iter().map(file).collect::<Result<_, _>>()?,
            parts,
            picked: None,
        })
    }

    /// Each row group that has a wanted row: its file, its number there, and which of its rows unless all.
    pub fn groups(&self) -> impl Iterator<Item = (&Arc<Part>, usize, Option<BooleanArray>)> {
        let all = self
            .parts
            .iter()
            .flat_map(|part| part.groups().enumerate().map(move |(group, rows)| (part, group, rows)));
        let mut start = 0;
        all.filter_map(move |(part, group, rows)| {
            let picked = self.picked.as_ref().map(|picked| picked.slice(start, rows));
            let count = picked.as_ref().map_or(rows, BooleanBuffer::count_set_bits);
            start += rows;
            (count > 0).then(|| (part, group, picked.filter(|_| count < rows).map(Into::into)))
        })
    }

    /// How many rows it has, wanted or not.
    pub fn height(&self) -> usize {
        self.parts.iter().flat_map(|part| part.groups()).sum()
    }

    /// Each file's name, size and hash.
    pub fn fingerprints(&self) -> Result<Vec<Fingerprint>, Error> {
        fingerprints(self.files.iter(), false)
    }

    /// Fails if a file is no longer as its fingerprint says.
    pub fn check_unchanged(&self) -> Result<(), Error> {
        self.files.iter().try_for_each(|file| file.check_unchanged(false))
    }
}

pub(super) fn fingerprints<'a>(
    sources: impl Iterator<Item = &'a Source>,
    map: bool,
) -> Result<Vec<Fingerprint>, Error> {
    sources.filter_map(|source| source.fingerprint(map).map(Option::<&_>::cloned).transpose()).collect()
}

impl Argument {
    /// With `open`, a folder that has the parts of a table and no list is that table.
    /// The `outputs` of the run are no part of it.
    pub(super) fn folder(
        path: &Path,
        outputs: &[&Path],
        reading: Reading,
        open: Option<OpenTable>,
    ) -> Result<Self, Error> {
        let folder = |files| Self::Folder { name: name_of(path), files, scans: Vec::new() };
        let is_table = |file: &Path| file.extension().is_some_and(|ending| ending == "parquet");
        let is_output = |file: &Path| outputs.iter().any(|own| is_same_file(own, file).unwrap_or(false));
        let files = list(path, |file| !((is_table(file) || is_parquet(file)) && is_output(file)))?;
        if let Some(open) = open.filter(|_| has_table(path))
            && folder(list(path, |file| !is_table(file))?).lacks_puzzles(reading)
        {
            // Whole tables are read one after another, but shards only all together.
            let is_whole = |table: Result<Part, Error>| table.is_ok_and(|table| !parquet::is_shard(&table));
            match Stored::open(path, outputs, open) {
                Err(_) if files.iter().filter_map(Source::table).all(is_whole) => {}
                table => return table.map(Self::Table),
            }
        }
        Ok(folder(files))
    }

    pub(super) fn read(&self, sink: &mut Sink<'_>) -> Result<(), Error> {
        let name = match self {
            Self::One(source) => source.read(sink).map(|_| source.name.clone())?,
            Self::Folder { name, files, scans } => {
                scans.iter().for_each(|scan| sink.note(&format!("{scan}: {}", parquet::ONLY_A_SCAN)));
                for file in files {
                    unpack::skip_if_empty(&file.name, file.read(sink), sink)?;
                }
                sink.why_none = "none of its files has one, hidden files aside".into();
                name.clone()
            }
            Self::Table(table) => {
                let mut start = 0;
                table.parts.iter().take(1).for_each(|first| parquet::begin_table(first, sink));
                for (part, file) in table.parts.iter().zip(&table.files) {
                    sink.above.clone_from(&file.above);
                    let rows = part.groups().sum();
                    let picked = table.picked.as_ref().map(|picked| picked.slice(start, rows));
                    parquet::read(&file.name, part, picked, sink)
                        .map_err(|cause| Error::new(&file.name, cause))?;
                    start += rows;
                }
                if table.picked.is_some() {
                    // A condition may well pick no row.
                    sink.outcome = Ok(());
                }
                name_of(&table.path)
            }
        };
        sink.end_argument().map_err(|cause| Error::new(name, cause))
    }

    /// Reads up to the first puzzle. Also says whether a file was skipped that may well hold some.
    pub(super) fn probe(&self, reading: Reading) -> (Result<(), Error>, bool) {
        let mut deliver = |_| true;
        let mut sink = Sink::new(NONE, &mut deliver, &|_| ());
        (sink.probing, sink.reading) = (true, reading);
        (unless_stopped(self.read(&mut sink)), sink.has_unread)
    }

    pub(super) fn lacks_puzzles(&self, reading: Reading) -> bool {
        matches!(
            self.probe(Reading { strict: false, ..reading }),
            (Err(Error { cause: Cause::NothingLikeOne(_) | Cause::OnlyDamaged(..), .. }), false)
        )
    }

    pub(super) fn sources(&self) -> &[Source] {
        match self {
            Self::One(source) => std::slice::from_ref(source),
            Self::Folder { files, .. } | Self::Table(Stored { files, .. }) => files,
        }
    }
}

/// No record is wanted, and reading does not stop for that.
pub(super) const NONE: Range<u64> = u64::MAX..u64::MAX;

pub(super) fn unless_stopped(outcome: Result<(), Error>) -> Result<(), Error> {
    outcome.or_else(|error| if matches!(error.cause, Cause::Stopped) { Ok(()) } else { Err(error) })
}
