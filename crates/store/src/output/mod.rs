//! Every output of every job. [`Output`] alone decides whether it may be written, and in what format.

mod draft;
mod format;
mod in_use;
mod loss;
pub(crate) mod paths;
mod unfinished;

use std::error;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use trawl_work::{Message, message};

pub use self::draft::{Buffer, Draft};
pub use self::format::{Format, ending};
pub use self::in_use::InUse;
pub(crate) use self::in_use::remove;
pub use self::loss::Earlier;
pub(crate) use self::loss::is_filled;
use self::loss::{Loss, losses};
use self::paths::{descriptor, is_read, partial, search_state};
pub use self::paths::{is_device, is_same_target};
pub use self::unfinished::abandon;
pub(crate) use self::unfinished::{Unfinished, uninterrupted};

/// Where a result goes.
#[derive(Clone, Debug, Default)]
pub enum Place {
    #[default]
    Standard,
    Path(PathBuf),
    Memory(Buffer),
}

/// `-` is standard output.
impl From<PathBuf> for Place {
    fn from(path: PathBuf) -> Self {
        if path.as_os_str() == "-" { Self::Standard } else { Self::Path(path) }
    }
}

impl Place {
    pub fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }

    /// Its path, unless that is a device's or a pipe's.
    pub fn file(&self) -> Option<&Path> {
        self.path().filter(|path| !is_device(path))
    }

    /// Whether it is standard output, under any name.
    pub fn is_standard(&self) -> bool {
        matches!(self, Self::Standard) || self.path().and_then(descriptor) == Some(1)
    }
}

/// An output as a request asks for it.
#[derive(Clone, Debug, Default)]
pub struct Destination {
    pub place: Place,
    /// Without one, the ending of the file's name decides.
    pub format: Option<Format>,
    /// Whether to write it even if something of value is lost.
    pub force: bool,
}

impl From<Place> for Destination {
    fn from(place: Place) -> Self {
        Self { place, format: None, force: false }
    }
}

/// The refusal to write over what the same run reads.
#[derive(Debug, thiserror::Error)]
#[error("{}: the output is also an input", .0.display())]
pub struct AlsoAnInput(PathBuf);

/// The refusal to lose what the words describe.
pub(crate) fn refusal(words: impl Into<Message>) -> Message {
    words.into().and(message!(": choose another name, or add ", [force], " to give it up"))
}

/// An output that may be written. A job makes all of its own before it starts to work.
#[derive(Clone)]
pub struct Output {
    pub place: Place,
    pub format: Format,
    pub force: bool,
    /// The state of a search whose file this takes.
    obsolete: Option<PathBuf>,
}

impl Output {
    /// `formats` are those that an ending may pick, with the default first. `reads` is all that the run
    /// reads: `-` is standard input, and a folder stands for everything below it.
    pub fn new(asked: &Destination, formats: &[Format], reads: &[PathBuf]) -> Result<Self> {
        Self::continuing(asked, formats, reads, &[])
    }

    /// For a job that may carry on with these earlier things, and so must itself see that they are not lost.
    pub fn continuing(
        asked: &Destination,
        formats: &[Format],
        reads: &[PathBuf],
        own: &[Earlier],
    ) -> Result<Self> {
        let Destination { place, format, force } = asked.clone();
        let mut output = Self { place, format: format.unwrap_or(formats[0]), force, obsolete: None };
        let Some(path) = asked.place.path() else { return Ok(output) };
        ensure!(!is_read(path, reads), AlsoAnInput(path.into()));
        if format.is_none() {
            output.format = Format::of_name(path, formats)?;
        }
        if is_device(path) {
            return Ok(output);
        }
        let work = partial(path);
        ensure!(!own.contains(&Earlier::Work) || !is_read(&work, reads), AlsoAnInput(work));
        output.spare(|earlier| earlier.is_none_or(|earlier| !own.contains(&earlier)))?;
        // What would fail when all the work is done fails now.
        output.begin()?;
        let state = search_state(path);
        let is_obsolete = !own.contains(&Earlier::Finds) && loss::is_search_state(&state);
        output.obsolete = Some(state).filter(|state| is_obsolete && !is_read(state, reads));
        Ok(output)
    }

    /// Fails if writing it would lose this.
    pub fn spare_earlier(&self, earlier: Earlier) -> Result<()> {
        self.spare(|other| other == Some(earlier))
    }

    fn spare(&self, is_lost: impl Fn(Option<Earlier>) -> bool) -> Result<()> {
        let Some(path) = self.place.file().filter(|_| !self.force) else { return Ok(()) };
        match losses(path, self.format).into_iter().find(|loss| is_lost(loss.earlier)) {
            Some(Loss { words, .. }) => bail!(refusal(format!("{} {words}", path.display()))),
            None => Ok(()),
        }
    }

    pub fn is_standard(&self) -> bool {
        self.place.is_standard()
    }

    pub fn is_terminal(&self) -> bool {
        self.is_standard() && io::stdout().is_terminal()
    }

    /// Whether a spreadsheet is likely to open it.
    pub fn is_sheet(&self) -> bool {
        self.place.path().and_then(ending).is_some_and(|ending| ending == "csv" || ending == "tsv")
    }

    pub fn begin(&self) -> Result<Draft> {
        self.begin_in(None)
    }

    /// A file is drafted in `folder`, which must be on its file system, or else beside it.
    pub(crate) fn begin_in(&self, folder: Option<&Path>) -> Result<Draft> {
        let mut draft = match &self.place {
            Place::Memory(buffer) => Draft::in_memory(buffer.clone()),
            Place::Path(path) if !self.is_standard() => Draft::of_file(path, folder, cannot_write(path))?,
            _ => Draft::standard(),
        };
        draft.is_made_harmless = self.format.is_for_people() || self.is_terminal();
        draft.obsolete.clone_from(&self.obsolete);
        Ok(draft)
    }

    /// Has what `write` writes, if that succeeds.
    pub fn fill<T>(&self, write: impl FnOnce(&mut Draft) -> Result<T>) -> Result<T> {
        let mut draft = self.begin()?;
        let outcome = write(&mut draft)?;
        draft.finish().map(|()| outcome)
    }

    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.fill(|draft| Ok(draft.write_all(bytes.as_ref())?))
    }
}

/// How a message about a failed write begins.
pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Whether the error is only that whoever reads the output, `head` perhaps, has had enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause: &(dyn error::Error + 'static)| {
        let json = || cause.downcast_ref::<serde_json::Error>()?.io_error_kind();
        cause.downcast_ref().map(io::Error::kind).or_else(json) == Some(io::ErrorKind::BrokenPipe)
    })
}

/// The outcome of writing one of several outputs.
pub fn unless_closed_pipe(written: Result<()>) -> Result<()> {
    written.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}
