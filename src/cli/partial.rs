//! Output that appears whole or not at all, and of which a run that is stopped still loses no line.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use trawl_store::output::{cannot_write, is_device, target, uninterrupted};

use super::output::Output;
use super::progress::{ON_INTERRUPT, say};

/// Each line is written at once. Those for a file wait in `FILE.partial` until the last has come.
pub(super) enum Lines {
    Stream(Output),
    /// `file` is made with the first line.
    Kept {
        path: PathBuf,
        partial: PathBuf,
        file: Option<File>,
    },
}

/// Where the lines for `output` wait, if it is a file.
pub(super) fn partial(output: Option<&Path>) -> Option<PathBuf> {
    output
        .filter(|&path| path != "-" && !is_device(path))
        .map(|path| target(path).with_added_extension("partial"))
}

/// Takes the file for this run alone. Some clusters' file systems have no locks.
fn own(file: File, partial: &Path) -> Result<File> {
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        bail!("another run is writing {}", partial.display());
    }
    let _ = ON_INTERRUPT.set(format!("interrupted; {}", so_far(partial)).leak());
    Ok(file)
}

impl Lines {
    /// No path, or `-`, is standard output. `advice` is for one who finds an earlier run's lines there.
    pub fn create(path: Option<&Path>, advice: &str) -> Result<Self> {
        // For a file this only shows, before any work is done, that it can be written.
        let output = Output::create(path)?;
        let (Some(path), Some(partial)) = (path, partial(path)) else { return Ok(Self::Stream(output)) };
        ensure!(
            !partial.exists(),
            "{} is in the way: it holds the lines of a run that has not finished. {advice}",
            partial.display()
        );
        Ok(Self::Kept { path: path.into(), partial, file: None })
    }

    /// Goes on with an earlier run's lines. `kept` reads them, and says how many bytes are to stay.
    pub fn reopen(path: &Path, partial: PathBuf, kept: impl FnOnce(&File) -> Result<u64>) -> Result<Self> {
        Output::create(Some(path))?;
        let failed = || cannot_write(&partial);
        let mut file =
            own(File::options().read(true).write(true).open(&partial).with_context(failed)?, &partial)?;
        let length = kept(&file)?;
        file.set_len(length).and_then(|()| file.seek(io::SeekFrom::End(0))).with_context(failed)?;
        Ok(Self::Kept { path: path.into(), partial, file: Some(file) })
    }

    pub fn write(&mut self, line: &str) -> Result<()> {
        match self {
            Self::Stream(output) => Ok(output.write_all(line.as_bytes()).and_then(|()| output.flush())?),
            Self::Kept { partial, file, .. } => {
                let failed = || cannot_write(partial);
                let file = match file {
                    Some(file) => file,
                    None => file.insert(own(File::create_new(&partial).with_context(failed)?, partial)?),
                };
                append(file, line.as_bytes()).with_context(failed)
            }
        }
    }

    /// Puts the file in place if the work succeeded. If not, says where the lines are.
    pub fn finish(self, work: Result<()>) -> Result<()> {
        match self {
            Self::Stream(output) => work.and_then(|()| output.finish()),
            Self::Kept { path, file: None, .. } => work.and_then(|()| Output::create(Some(&path))?.finish()),
            Self::Kept { path, partial, file: Some(file) } => {
                work.and_then(|()| copy(&file, &path)).inspect_err(|_| say(&so_far(&partial)))?;
                fs::remove_file(&partial).with_context(|| format!("cannot remove {}", partial.display()))
            }
        }
    }
}

/// Writes all of the bytes or, as on a full disk, none.
pub(super) fn append(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    let length = file.stream_position()?;
    uninterrupted(|| file.write_all(bytes).inspect_err(|_| drop(file.set_len(length))))
}

fn so_far(partial: &Path) -> String {
    format!("the lines so far are in {}", partial.display())
}

/// Unlike a renaming, this keeps the permissions of an earlier file.
fn copy(mut lines: &File, path: &Path) -> Result<()> {
    let mut output = Output::create(Some(path))?;
    lines.rewind()?;
    io::copy(&mut lines, &mut output)?;
    output.finish()
}
