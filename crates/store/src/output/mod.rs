//! Every output of every job. [`Output`] alone decides whether it may be written, and in what format.

mod draft;
mod format;
mod unfinished;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::{error, fs};

use anyhow::{Result, ensure};
use same_file::Handle;

pub use self::draft::{Buffer, Draft, without_escapes};
pub use self::format::{Format, ending};
pub use self::unfinished::abandon_and_exit;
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
}

/// An output as a request asks for it.
#[derive(Clone, Debug, Default)]
pub struct Destination {
    pub place: Place,
    /// Without one, the ending of the file's name decides.
    pub format: Option<Format>,
}

impl From<Place> for Destination {
    fn from(place: Place) -> Self {
        Self { place, format: None }
    }
}

/// The refusal to write over what the same run reads.
#[derive(Debug, thiserror::Error)]
#[error("{}: the output is also an input", .0.display())]
pub struct AlsoAnInput(PathBuf);

/// An output that may be written. A job makes all of its own before it starts to work.
#[derive(Clone)]
pub struct Output {
    pub place: Place,
    pub format: Format,
}

impl Output {
    /// `formats` are those that an ending may pick, with the default first. `reads` is all that the run
    /// reads: `-` is standard input, and a folder stands for everything below it.
    pub fn new(asked: &Destination, formats: &[Format], reads: &[PathBuf]) -> Result<Self> {
        let mut output = Self { place: asked.place.clone(), format: asked.format.unwrap_or(formats[0]) };
        let Some(path) = asked.place.path() else { return Ok(output) };
        ensure!(!is_read(path, reads), AlsoAnInput(path.into()));
        if asked.format.is_none() {
            output.format = Format::of_name(path, formats)?;
        }
        if !is_device(path) {
            // What would fail when all the work is done fails now.
            output.begin()?;
        }
        Ok(output)
    }

    pub fn is_standard(&self) -> bool {
        matches!(self.place, Place::Standard)
    }

    pub fn is_terminal(&self) -> bool {
        self.is_standard() && io::stdout().is_terminal()
    }

    pub fn begin(&self) -> Result<Draft> {
        self.begin_in(None)
    }

    /// A file is drafted in `folder`, which must be on its file system, or else beside it.
    pub(crate) fn begin_in(&self, folder: Option<&Path>) -> Result<Draft> {
        match &self.place {
            Place::Standard => Ok(Draft::standard()),
            Place::Memory(buffer) => Ok(Draft::in_memory(buffer.clone())),
            Place::Path(path) => Draft::of_file(path, folder, cannot_write(path)),
        }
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

/// Under any name. A pipe is never opened to find out, since that could wait for ever.
fn is_read(output: &Path, reads: &[PathBuf]) -> bool {
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(own) = open(output) else { return false };
    reads.iter().any(|read| match read.as_os_str() == "-" {
        true => Handle::stdin().is_ok_and(|input| input == own),
        false if read.is_dir() => target(output).starts_with(target(read)),
        false => open(read).is_some_and(|input| input == own),
    })
}

/// Whether a path is a device or a pipe, which can be written to but must not be replaced.
pub fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// The file that writing to `path` would change, with links followed.
pub fn target(path: &Path) -> PathBuf {
    let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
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
