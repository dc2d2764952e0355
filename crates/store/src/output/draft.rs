//! The bytes of an output on their way.

use std::fs::{self, File};
use std::io::{self, BufWriter, Stdout, Write};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};
use trawl_work::harmless;

use super::Unfinished;
use super::in_use::replace;
use super::paths::{folder_of, is_device, target};

const BUFFERED: usize = 64 << 10;

/// An output in memory, which its clones share. Like a stream, it has what was written before an error.
#[derive(Clone, Debug, Default)]
pub struct Buffer(Arc<Mutex<Vec<u8>>>);

impl Buffer {
    fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self) -> Vec<u8> {
        mem::take(&mut self.bytes())
    }
}

/// A file appears only on [`finish`](Self::finish), and until then an earlier one is untouched.
pub struct Draft {
    sink: Sink,
    /// How the message of a failure begins.
    failed: String,
    pub(crate) is_made_harmless: bool,
    /// A file that goes when this one takes its place.
    pub(super) obsolete: Option<PathBuf>,
}

enum Sink {
    Standard(BufWriter<Stdout>),
    Memory(Buffer),
    Device(BufWriter<File>),
    File { file: BufWriter<File>, temporary: Unfinished, path: PathBuf },
}

impl Draft {
    fn new(sink: Sink, failed: String) -> Self {
        Self { sink, failed, is_made_harmless: false, obsolete: None }
    }

    /// In place of `println!`, which panics on a closed pipe.
    pub fn standard() -> Self {
        let sink = Sink::Standard(BufWriter::with_capacity(BUFFERED, io::stdout()));
        Self { is_made_harmless: true, ..Self::new(sink, "cannot write to standard output".into()) }
    }

    pub(crate) fn in_memory(buffer: Buffer) -> Self {
        Self::new(Sink::Memory(buffer), String::new())
    }

    pub(crate) fn of_file(path: &Path, folder: Option<&Path>, failed: String) -> Result<Self> {
        let create = || {
            if is_device(path) {
                // A descriptor may be that of a file to which the shell appends. Windows has no such names.
                let device = File::options().write(true).append(cfg!(unix)).open(path)?;
                return Ok(Sink::Device(BufWriter::with_capacity(BUFFERED, device)));
            }
            let (earlier, target) =
                (fs::metadata(path).ok().map(|metadata| metadata.permissions()), target(path));
            let folder = folder.unwrap_or(folder_of(&target));
            if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
                bail!("it names a folder");
            } else if earlier.as_ref().is_some_and(fs::Permissions::readonly) {
                bail!("it is read-only");
            } else if !folder.is_dir() {
                bail!("there is no folder {}", folder.display());
            }
            let (file, temporary) = Unfinished::made(|| {
                let mut names = tempfile::Builder::new();
                let made =
                    names.prefix(".trawl-").suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
                made.keep().map_err(|failure| failure.error)
            })?;
            earlier.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
            Ok(Sink::File { file: BufWriter::with_capacity(BUFFERED, file), temporary, path: target })
        };
        Ok(Self::new(create().with_context(|| failed.clone())?, failed))
    }

    pub(crate) fn buffer(&self) -> Option<&Buffer> {
        if let Sink::Memory(buffer) = &self.sink { Some(buffer) } else { None }
    }

    /// Puts all the bytes on disk. A full disk shows here at the latest.
    pub fn sync(&mut self) -> Result<()> {
        self.flush()?;
        let Sink::File { file, .. } = &self.sink else { return Ok(()) };
        file.get_ref().sync_all().with_context(|| self.failed.clone())
    }

    pub fn finish(mut self) -> Result<()> {
        self.sync()?;
        let Sink::File { file, temporary, path } = self.sink else { return Ok(()) };
        drop(file);
        replace(&path, temporary.path()).context(self.failed)?;
        temporary.keep();
        self.obsolete.iter().for_each(|path| drop(fs::remove_file(path)));
        Ok(())
    }

    fn named(failed: &str, error: io::Error) -> io::Error {
        // Windows has this third code for a pipe whose reader has gone, and Rust gives it no kind.
        const PIPE_NOT_CONNECTED: i32 = 233;
        let is_closed = cfg!(windows) && error.raw_os_error() == Some(PIPE_NOT_CONNECTED);
        io::Error::new(
            if is_closed { io::ErrorKind::BrokenPipe } else { error.kind() },
            format!("{failed}: {error}"),
        )
    }
}

impl Write for Draft {
    /// Takes all the bytes, so that no character is split.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sink: &mut dyn Write = match &mut self.sink {
            Sink::Standard(stream) => stream,
            Sink::Memory(buffer) => &mut *buffer.bytes(),
            Sink::Device(file) | Sink::File { file, .. } => file,
        };
        let written = match self.is_made_harmless.then(|| str::from_utf8(bytes)) {
            Some(Ok(text)) => sink.write_all(harmless(text).as_bytes()),
            _ => sink.write_all(bytes),
        };
        written.map(|()| bytes.len()).map_err(|error| Self::named(&self.failed, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = match &mut self.sink {
            Sink::Standard(stream) => stream.flush(),
            Sink::Memory(_) => Ok(()),
            Sink::Device(file) | Sink::File { file, .. } => file.flush(),
        };
        flushed.map_err(|error| Self::named(&self.failed, error))
    }
}
