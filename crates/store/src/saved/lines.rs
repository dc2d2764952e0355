//! Output that appears whole or not at all, and of which a run that is stopped still loses no line.

use std::fs;
use std::io::{self, Write};

use anyhow::{Context, Result};
use trawl_work::Observer;

use super::{Keeping, Layout, Log, SavedWork};
use crate::output::{Draft, Output, Unfinished};

/// Each line is written at once. Those for a file wait in `FILE.partial` until the last has come.
pub enum Lines {
    Stream(Draft),
    Kept(Box<SavedWork>, Log),
}

impl Lines {
    /// With `resume`, the log has an earlier run's lines. The caller cuts it to those that are to stay.
    pub fn open(output: &Output, resume: Option<bool>, observer: &Observer) -> Result<Self> {
        if output.place.file().is_none() {
            return output.begin().map(Self::Stream);
        }
        let work = SavedWork::open(
            output,
            Keeping { layout: Layout::Lines, run: "run", resume, wait: false },
            observer,
        )?;
        let log = work.own_log()?;
        Ok(Self::Kept(work.into(), log))
    }

    /// Whether any line waits in the log.
    pub fn has_any(&self) -> bool {
        matches!(self, Self::Kept(work, _) if work.is_kept)
    }

    pub fn write(&mut self, line: &str) -> Result<()> {
        match self {
            Self::Stream(draft) => Ok(draft.write_all(line.as_bytes()).and_then(|()| draft.flush())?),
            Self::Kept(work, log) => {
                if !work.is_kept {
                    work.is_kept = true;
                    work.unfinished.drain(..).for_each(Unfinished::keep);
                    work.observer.keeps(work.what_is_kept());
                }
                log.append(line.as_bytes())
            }
        }
    }

    /// Puts the file in place if the work has `ended` well. If not, says where the lines are.
    pub fn finish(self, ended: Result<()>) -> Result<()> {
        let (mut work, log) = match self {
            Self::Stream(draft) => return ended.and_then(|()| draft.finish()),
            Self::Kept(work, log) => (work, log),
        };
        // Unlike a renaming, this keeps the permissions of an earlier file.
        let copied = ended.and_then(|()| {
            let mut draft = work.output.begin()?;
            io::copy(&mut log.read()?, &mut draft)?;
            draft.finish()
        });
        if !work.is_kept {
            return copied;
        }
        copied.inspect_err(|_| work.observer.note(work.what_is_kept()))?;
        work.unfinished.extend(work.logs.drain(..).map(Unfinished::new));
        fs::remove_file(work.root()).with_context(|| format!("cannot remove {}", work.root().display()))
    }
}
