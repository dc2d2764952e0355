//! A file of saved work that only grows.

use std::fs::File;
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::output::uninterrupted;

pub struct Log {
    pub(super) file: File,
    /// How the message of a failure begins.
    pub(super) failed: String,
}

impl Log {
    pub(super) fn open(path: &Path, failed: String) -> Result<Self> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        Ok(Self { file: file.with_context(|| failed.clone())?, failed })
    }

    /// Writes all of the bytes or, as on a full disk, none.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let mut file = &self.file;
        let appended = file.seek(SeekFrom::End(0)).and_then(|length| {
            uninterrupted(|| file.write_all(bytes).inspect_err(|_| drop(file.set_len(length))))
        });
        appended.with_context(|| self.failed.clone())
    }

    /// Keeps only the first so many bytes.
    pub fn cut(&mut self, length: u64) -> Result<()> {
        self.file.set_len(length).with_context(|| self.failed.clone())
    }

    pub fn sync(&self) -> Result<()> {
        self.file.sync_all().with_context(|| self.failed.clone())
    }

    /// From its start.
    pub fn read(&self) -> io::Result<BufReader<&File>> {
        (&self.file).rewind()?;
        Ok(BufReader::new(&self.file))
    }
}
