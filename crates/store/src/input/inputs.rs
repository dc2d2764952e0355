//! All the inputs of one command, read in order as one list.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::{fs, io, thread, vec};

use trawl_work::Message;

use super::argument::{Argument, NONE, OpenTable, Stored, fingerprints, unless_stopped};
use super::error::{Cause, Error};
use super::sink::{Reading, Sink};
use super::source::{Fingerprint, Source};
use super::{Input, Record, parquet, read_bytes};
use crate::names::{name_of, not_opened, shared};
use crate::part::{Part, is_parquet};

/// Files, folders and standard input, to be read in the order given.
pub struct Inputs {
    arguments: Vec<Argument>,
    reading: Reading,
    /// Other files that go with them.
    beside: Vec<PathBuf>,
    note: Box<dyn Fn(Message) + Send + Sync>,
}

/// What a pass over the whole input shows.
pub struct Census {
    pub records: u64,
    /// The names of all the [`Fields::columns`](super::Fields::columns).
    pub columns: Vec<Arc<str>>,
}

impl Inputs {
    /// Lists the files. `-` is standard input, and a folder stands for the files below it.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let inputs: Vec<_> = paths.into_iter().map(|path| Input::Path(path.as_ref().into())).collect();
        Self::list(&inputs, Reading::default(), &[], None)
    }

    /// With `open`, an argument may also be a folder of a table's parts, or a puzzle itself. A table among
    /// the run's `outputs` is not read for lying in a folder.
    pub fn list(
        inputs: &[Input],
        reading: Reading,
        outputs: &[&Path],
        open: Option<OpenTable>,
    ) -> Result<Self, Error> {
        let mut arguments = Vec::new();
        for input in inputs {
            let path = match input {
                Input::Path(path) => path,
                Input::Items { name, items } => {
                    arguments.push(Argument::One(Source::items(name.clone(), items.clone())));
                    continue;
                }
                Input::Bytes { name, bytes } => {
                    arguments.push(Argument::One(Source::bytes(name.clone(), bytes.clone())));
                    continue;
                }
            };
            let text = path.to_string_lossy();
            let is_puzzle = || match read_bytes("", text.as_bytes()) {
                Ok(_) => true,
                Err(error) => matches!(error.cause, Cause::OnlyDamaged(..)),
            };
            // Windows drops the dots at the end of a name, and so would take the empty grid for this folder.
            let is_no_name = cfg!(windows) && text.ends_with('.') && is_puzzle();
            let found = if is_no_name { Err(io::ErrorKind::NotFound.into()) } else { fs::metadata(path) };
            arguments.push(match found {
                _ if text == "-" => Argument::One(Source::standard_input()),
                Ok(metadata) if metadata.is_dir() => Argument::folder(path, outputs, reading, open)?,
                Ok(_) if is_parquet(path) => {
                    let by_itself: OpenTable = |path, _| Ok(vec![Arc::new(Part::open(path)?)]);
                    Argument::Table(Stored::open(path, &[], open.unwrap_or(by_itself))?)
                }
                Ok(metadata) => Argument::One(Source::at(path, &metadata, path)),
                Err(_) if open.is_some() && is_puzzle() => Argument::One(Source::bytes(
                    format!("argument {}", arguments.len() + 1),
                    text.into_owned().into(),
                )),
                Err(error) => return Err(Error::new(name_of(path), not_opened(path, error))),
            });
        }
        let mut inputs = Self { arguments, reading, beside: Vec::new(), note: Box::new(|_| ()) };
        let mut names = HashSet::new();
        if let Some(repeated) = inputs.sources().find(|source| !names.insert(&source.name)) {
            return Err(Error::new(&repeated.name, Cause::Refused("given twice".into())));
        }
        inputs.pass_over_scans();
        Ok(inputs)
    }

    /// The results of earlier scans may lie in a folder, and must not change what it holds.
    fn pass_over_scans(&mut self) {
        let is_scan = |file: &&Source| matches!(file.table(), Some(Ok(part)) if parquet::is_scan_of(&part, |input| self.has(input)));
        let folders = self.arguments.iter().filter(|argument| matches!(argument, Argument::Folder { .. }));
        let names: HashSet<_> =
            folders.flat_map(Argument::sources).filter(is_scan).map(|file| file.name.clone()).collect();
        for argument in &mut self.arguments {
            if let Argument::Folder { files, scans, .. } = argument {
                scans.extend(files.extract_if(.., |file| names.contains(&file.name)).map(|file| file.name));
            }
        }
    }

    /// Whether one of the files is this input, with or without more lines.
    pub fn has(&self, input: &Fingerprint) -> bool {
        self.sources().any(|source| source.begins_with(input))
    }

    /// With other files among its [`paths`](Self::paths), such as that of a condition.
    #[must_use]
    pub fn beside(self, beside: Vec<PathBuf>) -> Self {
        Self { beside, ..self }
    }

    /// Where to send what the user should know: a file skipped, a number that may be a rating.
    #[must_use]
    pub fn on_note(self, note: impl Fn(Message) + Send + Sync + 'static) -> Self {
        Self { note: Box::new(note), ..self }
    }

    /// Starts reading. An error is the last item.
    pub fn records(self) -> Records {
        Arc::new(self).share(0..u64::MAX)
    }

    /// Reads the records with these numbers, counted from 0. Of the others it only finds the lines.
    pub fn share(self: &Arc<Self>, wanted: Range<u64>) -> Records {
        self.read(wanted, true)
    }

    /// Reads all the records without a note, for they will be read again.
    pub fn preview(self: &Arc<Self>) -> Records {
        self.read(0..u64::MAX, false)
    }

    fn read(self: &Arc<Self>, wanted: Range<u64>, with_notes: bool) -> Records {
        let (sender, pieces) = mpsc::sync_channel(4);
        let inputs = self.clone();
        // An archive's members borrow from it, so the walk calls us and can't be an iterator itself.
        let reader = thread::spawn(move || {
            let mut deliver = |records| sender.send(records).is_ok();
            let note = |text| {
                if with_notes {
                    (inputs.note)(text)
                }
            };
            let mut sink = Sink::new(wanted, &mut deliver, &note);
            sink.reading = inputs.reading;
            unless_stopped(inputs.arguments.iter().try_for_each(|argument| argument.read(&mut sink)))
        });
        Records { piece: Vec::new().into_iter(), pieces, reader: Some(reader) }
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.arguments.iter().flat_map(Argument::sources)
    }

    /// The arguments that are tables.
    pub fn tables(&mut self) -> impl Iterator<Item = &mut Stored> {
        self.arguments
            .iter_mut()
            .filter_map(|argument| if let Argument::Table(table) = argument { Some(table) } else { None })
    }

    /// Takes out the tables that pass, which are then no longer read.
    pub fn take_tables(&mut self, is_taken: impl Fn(&Stored) -> bool) -> Vec<Stored> {
        let taken = self
            .arguments
            .extract_if(.., |argument| matches!(argument, Argument::Table(table) if is_taken(table)));
        taken
            .filter_map(|argument| if let Argument::Table(table) = argument { Some(table) } else { None })
            .collect()
    }

    /// Leaves out the files that have the bytes of a known input or of an earlier file, and returns their names.
    pub fn leave_out(&mut self, known: &[Fingerprint]) -> Result<Vec<String>, Error> {
        let (mut seen, mut names) =
            (known.iter().map(|input| &input.sha256).collect::<HashSet<_>>(), Vec::new());
        for source in self.sources() {
            let is_repeat =
                source.fingerprint(!self.reading.no_mmap)?.is_some_and(|own| !seen.insert(&own.sha256));
            names.extend(is_repeat.then(|| source.name.clone()));
        }
        let is_new = |source: &Source| !names.contains(&source.name);
        self.arguments.retain_mut(|argument| match argument {
            Argument::Folder { files, .. } if !files.iter().all(is_new) => {
                files.retain(is_new);
                !argument.lacks_puzzles(self.reading)
            }
            other => other.sources().is_empty() || other.sources().iter().any(is_new),
        });
        Ok(names)
    }

    pub fn is_empty(&self) -> bool {
        self.arguments.is_empty()
    }

    /// Fails if a file is no longer as its fingerprint says.
    pub fn check_unchanged(&self) -> Result<(), Error> {
        self.sources().try_for_each(|source| source.check_unchanged(!self.reading.no_mmap))
    }

    /// Whether some input can be read only once.
    pub fn has_pipe(&self) -> bool {
        self.sources().any(Source::is_pipe)
    }

    /// Copies the pipes to temporary files.
    pub fn keep_pipes(&mut self) -> Result<(), Error> {
        self.arguments.iter_mut().try_for_each(|argument| match argument {
            Argument::One(source) => source.keep(),
            Argument::Folder { .. } | Argument::Table(_) => Ok(()),
        })
    }

    /// The files that are read, with `-` for standard input.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.sources().filter_map(Source::path).chain(self.beside.clone()).collect()
    }

    /// The names of the files, and of those that the tables among them were made from. Sources begin with these.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for source in self.sources() {
            names.push(source.name.strip_prefix(&source.above).unwrap_or(&source.name).into());
            let tables = source.table().into_iter().flatten();
            names.extend(
                tables.flat_map(|table| parquet::inputs(&table)).map(|input| shared(&input.name).into()),
            );
        }
        names
    }

    /// Reads each argument but a pipe up to its first puzzle, so that a wrong one is refused before
    /// hours are spent on those in front of it.
    pub fn probe(&self) -> Result<(), Error> {
        let is_pipe = |argument: &&Argument| matches!(argument, Argument::One(source) if source.is_pipe());
        self.arguments
            .iter()
            .filter(|argument| !is_pipe(argument))
            .try_for_each(|argument| argument.probe(self.reading).0)
    }

    /// Counts the records. This uses up a pipe.
    pub fn census(&self) -> Result<Census, Error> {
        let mut deliver = |_| true;
        let mut sink = Sink::new(NONE, &mut deliver, &|_| ());
        sink.reading = self.reading;
        self.arguments.iter().try_for_each(|argument| argument.read(&mut sink))?;
        Ok(Census { records: sink.count, columns: sink.columns })
    }

    /// Each input's name, size and hash. A pipe is among them once it has been read to its end.
    pub fn fingerprints(&self) -> Result<Vec<Fingerprint>, Error> {
        fingerprints(self.sources(), !self.reading.no_mmap)
    }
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
