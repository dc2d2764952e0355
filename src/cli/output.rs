//! Where a subcommand's result goes.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use trawl_engine::caller::{self, Caller};
use trawl_store::output::{AtomicFile, cannot_write};

use super::progress::without_escapes;

const STANDARD_FAILED: &str = "cannot write to standard output";

/// Standard output, or a file that appears only on [`finish`](Self::finish).
///
/// Write with `writeln!(output, ...)?` and never `println!`, which panics on a closed pipe. To keep
/// an input from being overwritten, call `Inputs::refuse_output` first.
pub(super) enum Output {
    Standard(BufWriter<Stdout>),
    /// Users' labels are printed, and must not steer it.
    Terminal(BufWriter<Stdout>),
    /// In place of standard output.
    Caller(Arc<Caller>),
    File(AtomicFile, PathBuf),
}

impl Output {
    pub fn standard() -> Self {
        if let Some(caller) = caller::current() {
            return Self::Caller(caller);
        }
        let output = BufWriter::with_capacity(64 << 10, io::stdout());
        if io::stdout().is_terminal() { Self::Terminal(output) } else { Self::Standard(output) }
    }

    /// No path, or `-`, is standard output.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        match path.filter(|&path| path != "-") {
            Some(path) => Ok(Self::File(AtomicFile::create(path)?, path.into())),
            None => Ok(Self::standard()),
        }
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Terminal(_))
    }

    pub fn finish(self) -> Result<()> {
        match self {
            Self::Standard(mut output) | Self::Terminal(mut output) => {
                output.flush().context(STANDARD_FAILED)
            }
            Self::Caller(_) => Ok(()),
            Self::File(file, _) => file.commit(),
        }
    }

    fn with<T>(&mut self, act: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let named = |error: io::Error, name: &str| io::Error::new(error.kind(), format!("{name}: {error}"));
        match self {
            Self::Standard(output) | Self::Terminal(output) => {
                act(output).map_err(|error| named(error, STANDARD_FAILED))
            }
            Self::Caller(caller) => act(&mut &**caller),
            Self::File(file, path) => act(file).map_err(|error| named(error, &cannot_write(path))),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !matches!(self, Self::Terminal(_)) {
            return self.with(|output| output.write(bytes));
        }
        for chunk in bytes.utf8_chunks() {
            let text = without_escapes(&chunk.valid().replace("\r\n", "\n"));
            self.with(|output| {
                output.write_all(text.as_bytes()).and_then(|()| output.write_all(chunk.invalid()))
            })?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with(|output| output.flush())
    }
}
