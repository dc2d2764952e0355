//! Output that appears whole or not at all, and of which a run that is stopped still loses no line.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::output::Output;
use super::progress::{ON_INTERRUPT, say};
use crate::output::{cannot_write, is_device, target};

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

impl Lines {
    /// No path, or `-`, is standard output.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        // For a file this only shows, before any work is done, that it can be written.
        let output = Output::create(path)?;
        let Some(path) = path.filter(|&path| path != "-" && !is_device(path)) else {
            return Ok(Self::Stream(output));
        };
        let partial = target(path).with_added_extension("partial");
        ensure!(
            !partial.exists(),
            "{} is in the way: it holds the lines of a run that has not finished. Move it or delete it",
            partial.display()
        );
        Ok(Self::Kept { path: path.into(), partial, file: None })
    }

    pub fn write(&mut self, line: &str) -> Result<()> {
        match self {
            Self::Stream(output) => Ok(output.write_all(line.as_bytes()).and_then(|()| output.flush())?),
            Self::Kept { partial, file, .. } => {
                let failed = || cannot_write(partial);
                let file = match file {
                    Some(file) => file,
                    None => {
                        let made = File::create_new(&partial).with_context(failed)?;
                        let _ = ON_INTERRUPT.set(format!("interrupted; {}", so_far(partial)).leak());
                        file.insert(made)
                    }
                };
                file.write_all(line.as_bytes()).with_context(failed)
            }
        }
    }

    /// Puts the file in place if the work succeeded. If not, says where the lines are.
    pub fn finish(self, work: Result<()>) -> Result<()> {
        match self {
            Self::Stream(output) => work.and_then(|()| output.finish()),
            Self::Kept { path, file: None, .. } => work.and_then(|()| Output::create(Some(&path))?.finish()),
            Self::Kept { path, partial, file: Some(file) } => {
                work.and_then(|()| copy(file, &path)).inspect_err(|_| say(&so_far(&partial)))?;
                fs::remove_file(&partial).with_context(|| format!("cannot remove {}", partial.display()))
            }
        }
    }
}

fn so_far(partial: &Path) -> String {
    format!("the lines so far are in {}", partial.display())
}

/// Unlike a renaming, this keeps the permissions of an earlier file.
fn copy(mut lines: File, path: &Path) -> Result<()> {
    let mut output = Output::create(Some(path))?;
    lines.rewind()?;
    io::copy(&mut lines, &mut output)?;
    output.finish()
}
