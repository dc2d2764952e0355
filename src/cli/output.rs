//! Where a subcommand's result goes.

use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::output::{AtomicFile, cannot_write};

const STANDARD_FAILED: &str = "cannot write to standard output";

/// Standard output, or a file that appears only on [`finish`](Self::finish).
///
/// Write with `writeln!(output, ...)?` and never `println!`, which panics on a closed pipe. To keep
/// an input from being overwritten, call `Inputs::refuse_output` first.
pub(super) enum Output {
    Standard(BufWriter<Stdout>),
    File(AtomicFile, PathBuf),
}

impl Output {
    pub fn standard() -> Self {
        Self::Standard(BufWriter::with_capacity(64 << 10, io::stdout()))
    }

    /// No path, or `-`, is standard output.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        match path.filter(|&path| path != "-") {
            Some(path) => Ok(Self::File(AtomicFile::create(path)?, path.into())),
            None => Ok(Self::standard()),
        }
    }

    pub fn finish(self) -> Result<()> {
        match self {
            Self::Standard(mut output) => output.flush().context(STANDARD_FAILED),
            Self::File(file, _) => file.commit(),
        }
    }

    fn with<T>(&mut self, act: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let named = |error: io::Error, name: &str| io::Error::new(error.kind(), format!("{name}: {error}"));
        match self {
            Self::Standard(output) => act(output).map_err(|error| named(error, STANDARD_FAILED)),
            Self::File(file, path) => act(file).map_err(|error| named(error, &cannot_write(path))),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with(|output| output.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with(|output| output.flush())
    }
}
