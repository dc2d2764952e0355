//! All the inputs of one command, read in order as one list.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::{fs, thread, vec};

use walkdir::WalkDir;

use super::error::{Cause, Error};
use super::sink::Sink;
use super::source::{Fingerprint, Source};
use super::{Record, read_bytes, unpack};

/// One argument, in which there must be a puzzle.
enum Argument {
    One(Source),
    Folder { name: String, files: Vec<Source> },
}

/// Files, folders and standard input, to be read in the order given.
pub struct Inputs {
    arguments: Vec<Argument>,
    map: bool,
    note: Box<dyn Fn(&str) + Send + Sync>,
}

/// What a pass over the whole input shows.
pub(crate) struct Census {
    pub records: u64,
    /// The names of all the [`Fields::columns`](super::Fields::columns).
    pub columns: Vec<Arc<str>>,
}

fn list(folder: &Path) -> Result<Vec<Source>, Error> {
    // A scan's own results may lie in the folder, and must not change what it holds.
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.') || name.ends_with(".parquet") || name.ends_with(".partial"))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(wanted)
    {
        let failed = |error: walkdir::Error| {
            let name = error.path().unwrap_or(folder).display().to_string();
            let looped = || Cause::Refused("a link leads back into its own folder".into());
            Error::new(name, error.into_io_error().map_or_else(looped, Cause::Io))
        };
        let entry = entry.map_err(failed)?;
        if entry.file_type().is_file() {
            files.push(Source::at(entry.path(), &entry.metadata().map_err(failed)?));
        }
    }
    Ok(files)
}

impl Inputs {
    /// Lists the files. `-` is standard input, and a folder stands for the files below it.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        Self::list(paths, false)
    }

    /// With `typed`, an argument that names no file may be a puzzle itself.
    pub(crate) fn list(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        typed: bool,
    ) -> Result<Self, Error> {
        let mut arguments = Vec::new();
        for path in paths {
            let path = path.as_ref();
            let text = path.to_string_lossy();
            let is_puzzle = || match read_bytes("", text.as_bytes()) {
                Ok(_) => true,
                Err(error) => matches!(error.cause, Cause::OnlyDamaged(..)),
            };
            arguments.push(match fs::metadata(path) {
                _ if text == "-" => Argument::One(Source::standard_input()),
                Ok(metadata) if metadata.is_dir() => {
                    Argument::Folder { name: text.into(), files: list(path)? }
                }
                Ok(metadata) => Argument::One(Source::at(path, &metadata)),
                Err(_) if typed && is_puzzle() => {
                    Argument::One(Source::text(format!("argument {}", arguments.len() + 1), text.into()))
                }
                Err(error) => return Err(Error::new(text, error)),
            });
        }
        let inputs = Self { arguments, map: true, note: Box::new(|_| ()) };
        let mut names = HashSet::new();
        if let Some(repeated) = inputs.sources().find(|source| !names.insert(&source.name)) {
            return Err(Error::new(&repeated.name, Cause::Refused("given twice".into())));
        }
        Ok(inputs)
    }

    /// Whether to map files into memory, as is the default, or to read them.
    #[must_use]
    pub fn mmap(self, map: bool) -> Self {
        Self { map, ..self }
    }

    /// Where to send what the user should know: a file skipped, a number that may be a rating.
    #[must_use]
    pub fn on_note(self, note: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { note: Box::new(note), ..self }
    }

    /// Starts reading. An error is the last item.
    pub fn records(self) -> Records {
        Arc::new(self).share(0..u64::MAX)
    }

    /// Reads the records with these numbers, counted from 0. Of the others it only finds the lines.
    pub(crate) fn share(self: &Arc<Self>, wanted: Range<u64>) -> Records {
        let (sender, pieces) = mpsc::sync_channel(4);
        let inputs = self.clone();
        // An archive's members borrow from it, so the walk calls us and can't be an iterator itself.
        let reader = thread::spawn(move || {
            let mut deliver = |records| sender.send(records).is_ok();
            let mut sink = Sink::new(wanted, &mut deliver, &inputs.note);
            unless_stopped(inputs.arguments.iter().try_for_each(|argument| inputs.read(argument, &mut sink)))
        });
        Records { piece: Vec::new().into_iter(), pieces, reader: Some(reader) }
    }

    fn read(&self, argument: &Argument, sink: &mut Sink<'_>) -> Result<(), Error> {
        let name = match argument {
            Argument::One(source) => source.read(self.map, sink).map(|_| &source.name)?,
            Argument::Folder { name, files } => {
                for file in files {
                    unpack::skip_if_empty(&file.name, file.read(self.map, sink), sink)?;
                }
                name
            }
        };
        std::mem::replace(&mut sink.outcome, Err(Cause::NoPuzzle)).map_err(|cause| Error::new(name, cause))
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.arguments.iter().flat_map(|argument| match argument {
            Argument::One(source) => std::slice::from_ref(source),
            Argument::Folder { files, .. } => files,
        })
    }

    /// Whether some input can be read only once.
    pub(crate) fn has_pipe(&self) -> bool {
        self.sources().any(Source::is_pipe)
    }

    /// Copies the pipes to temporary files.
    pub(crate) fn keep_pipes(&mut self) -> Result<(), Error> {
        self.arguments.iter_mut().try_for_each(|argument| match argument {
            Argument::One(source) => source.keep(),
            Argument::Folder { .. } => Ok(()),
        })
    }

    /// Fails if the file at `path` is one of the inputs, under any name.
    pub(crate) fn refuse_output(&self, path: &Path) -> Result<(), Error> {
        let file = path.is_file().then(|| same_file::Handle::from_path(path).ok()).flatten();
        if file.is_some_and(|file| self.sources().any(|source| source.is(&file))) {
            return Err(Error::new(path.display(), Cause::Refused("the output is also an input".into())));
        }
        Ok(())
    }

    /// Reads each argument but a pipe up to its first puzzle, so that a wrong one is refused before
    /// hours are spent on those in front of it.
    pub(crate) fn probe(&self) -> Result<(), Error> {
        let is_pipe = |argument: &&Argument| matches!(argument, Argument::One(source) if source.is_pipe());
        self.arguments.iter().filter(|argument| !is_pipe(argument)).try_for_each(|argument| {
            let mut deliver = |_| true;
            let mut sink = Sink::new(NONE, &mut deliver, &|_| ());
            sink.probing = true;
            unless_stopped(self.read(argument, &mut sink))
        })
    }

    /// Counts the records. This uses up a pipe.
    pub(crate) fn census(&self) -> Result<Census, Error> {
        let mut deliver = |_| true;
        let mut sink = Sink::new(NONE, &mut deliver, &|_| ());
        self.arguments.iter().try_for_each(|argument| self.read(argument, &mut sink))?;
        Ok(Census { records: sink.count, columns: sink.columns })
    }

    /// Each input's name, size and hash. A pipe is among them once it has been read to its end.
    pub(crate) fn fingerprints(&self) -> Result<Vec<Fingerprint>, Error> {
        self.sources()
            .filter_map(|source| source.fingerprint(self.map).map(Option::<&_>::cloned).transpose())
            .collect()
    }
}

/// No record is wanted, and reading does not stop for that.
const NONE: Range<u64> = u64::MAX..u64::MAX;

fn unless_stopped(outcome: Result<(), Error>) -> Result<(), Error> {
    outcome.or_else(|error| if matches!(error.cause, Cause::Stopped) { Ok(()) } else { Err(error) })
}

/// The records of [`Inputs`], read a little ahead on a thread of their own.
///
/// The lower bound of `size_hint` is how many can be had without waiting.
pub struct Records {
    piece: vec::IntoIter<Record>,
    pieces: mpsc::Receiver<Vec<Record>>,
    reader: Option<thread::JoinHandle<Result<(), Error>>>,
}

impl Iterator for Records {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(record) = self.piece.next() {
                return Some(Ok(record));
            }
            let Ok(piece) = self.pieces.recv() else {
                let outcome = self.reader.take()?.join();
                return outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).err().map(Err);
            };
            self.piece = piece.into_iter();
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.piece.len(), None)
    }
}
