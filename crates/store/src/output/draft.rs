//! The bytes of an output on their way.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};

use super::{Unfinished, folder_of, is_device, target};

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

/// What we print quotes the input, which is not to steer the terminal.
pub fn without_escapes(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// A file appears only on [`finish`](Self::finish), and until then an earlier one is untouched.
pub struct Draft {
    sink: Sink,
    /// How the message of a failure begins.
    failed: String,
}

enum Sink {
    Standard { stream: BufWriter<Stdout>, is_terminal: bool },
    Memory(Buffer),
    Device(BufWriter<File>),
    File { file: BufWriter<File>, temporary: Unfinished, path: PathBuf },
}

impl Draft {
    /// In place of `println!`, which panics on a closed pipe.
    pub fn standard() -> Self {
        let (stream, is_terminal) =
            (BufWriter::with_capacity(BUFFERED, io::stdout()), io::stdout().is_terminal());
        Self {
            sink: Sink::Standard { stream, is_terminal },
            failed: "cannot write to standard output".into(),
        }
    }

    pub(crate) fn in_memory(buffer: Buffer) -> Self {
        Self { sink: Sink::Memory(buffer), failed: String::new() }
    }

    pub(crate) fn of_file(path: &Path, folder: Option<&Path>, failed: String) -> Result<Self> {
        let create = || {
            if is_device(path) {
                return Ok(Sink::Device(BufWriter::with_capacity(BUFFERED, File::create(path)?)));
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
        Ok(Self { sink: create().with_context(|| failed.clone())?, failed })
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
        fs::rename(temporary.path(), path).context(self.failed)?;
        temporary.keep();
        Ok(())
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", self.failed))
    }
}

fn print_safely(bytes: &[u8], terminal: &mut dyn Write) -> io::Result<usize> {
    for chunk in bytes.utf8_chunks() {
        terminal.write_all(without_escapes(&chunk.valid().replace("\r\n", "\n")).as_bytes())?;
        terminal.write_all(chunk.invalid())?;
    }
    Ok(bytes.len())
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.sink {
            Sink::Standard { stream, is_terminal: true } => print_safely(bytes, stream),
            Sink::Standard { stream, .. } => stream.write(bytes),
            Sink::Memory(buffer) => buffer.bytes().write(bytes),
            Sink::Device(file) | Sink::File { file, .. } => file.write(bytes),
        };
        written.map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = match &mut self.sink {
            Sink::Standard { stream, .. } => stream.flush(),
            Sink::Memory(_) => Ok(()),
            Sink::Device(file) | Sink::File { file, .. } => file.flush(),
        };
        flushed.map_err(|error| self.named(error))
    }
}
