//! The folder `OUT.partial`, and the tables in it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{Keeping, LOCK, Layout, Lock, SavedWork, VERSION, beside, read_json};
use crate::output::paths::{STATE, partial};
use crate::output::{Buffer, Draft, Unfinished, cannot_write, is_filled, remove};
use crate::part::Part;

fn in_the_way(path: &Path) -> String {
    format!(
        "{} is in the way, and may hold the unfinished work of another version of trawl: \
         finish that with its own version, or move it or delete it",
        path.display()
    )
}

impl SavedWork {
    /// `OUT.partial` is a folder for some jobs and a file for others.
    pub(super) fn clear_the_way(&self) -> Result<()> {
        let Some(root) = &self.output.place.file().map(partial) else { return Ok(()) };
        let has_index = beside(root, "index").join(STATE).exists();
        let layout = match self.keeping.layout {
            Layout::Folder | Layout::Finds if root.is_file() && has_index => Layout::Lines,
            Layout::Lines if root.is_dir() => Layout::Folder,
            Layout::Folder | Layout::Finds if root.is_file() => bail!(in_the_way(root)),
            Layout::Lines if is_filled(root) && !has_index => bail!(in_the_way(root)),
            _ => return Ok(()),
        };
        Self::open(&self.output, Keeping { layout, run: "run", wait: false }, &self.observer)?
            .give_up("it was begun by another subcommand")
    }

    /// Makes the folder, or sees that the one that is there is ours and this version's.
    pub(super) fn make_folder(&self, folder: &Path) -> Result<()> {
        match fs::create_dir(folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            made => return made.with_context(|| cannot_write(folder)),
        }
        ensure!(
            read_json(&folder.join(STATE)).ok().flatten().is_none_or(|state| state["version"] == VERSION),
            "{} holds the unfinished work of another version of trawl: finish it with that version, \
             or delete that folder to start again",
            folder.display()
        );
        let is_empty = fs::read_dir(folder).is_ok_and(|mut all| all.next().is_none());
        ensure!(is_empty || folder.join(LOCK).exists(), in_the_way(folder));
        Ok(())
    }

    /// Where a file of the folder is, if there is a folder.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(name))
    }

    /// Begins a table of the folder. It is there to be read once it has been [put](Self::put).
    pub fn begin(&self, name: &str) -> Result<Draft> {
        match self.path(name) {
            Some(path) => Draft::of_file(&path, None, cannot_write(self.name())),
            None => Ok(Draft::in_memory(Buffer::default())),
        }
    }

    pub fn put(&mut self, name: &str, table: Draft) -> Result<()> {
        self.in_memory.extend(table.buffer().map(|buffer| (name.into(), buffer.take().into())));
        self.check_held().and_then(|()| table.finish())
    }

    pub fn part(&self, name: &str) -> Result<Part> {
        match self.path(name) {
            Some(path) => Part::open(&path),
            None => Part::of_bytes(name, self.in_memory.get(name).cloned().unwrap_or_default()),
        }
    }

    /// Begins the output itself. A kill leaves its draft within the folder.
    pub fn begin_output(&self) -> Result<Draft> {
        self.check_held().and_then(|()| self.output.begin_in(self.folder.as_deref()))
    }

    /// Removes the folder, once the output is written.
    pub fn discard(mut self) {
        self.is_kept = false;
    }

    /// The work's files but the lock, in the order in which they go. So a kill half way leaves a folder
    /// that is still known as ours and promises nothing.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let Some(folder) = &self.folder else { return Vec::new() };
        let lines = self.root.clone().filter(|_| self.keeping.layout == Layout::Lines);
        let is_ours = |path: &PathBuf| {
            path.extension().is_some_and(|own| ["segment", "log", "tmp"].iter().any(|ending| own == *ending))
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        lines.into_iter().chain([folder.join(STATE)]).chain(entries.filter(is_ours)).collect()
    }

    pub(super) fn clear(&self) {
        self.files().iter().for_each(|path| remove(path));
    }
}

impl Drop for SavedWork {
    fn drop(&mut self) {
        if !self.lock.as_ref().is_some_and(Lock::is_held) {
            self.unfinished.drain(..).for_each(Unfinished::keep);
        } else if let Some(folder) =
            self.folder.as_ref().filter(|_| !self.is_kept || self.keeping.layout == Layout::Finds)
        {
            self.clear();
            remove(&folder.join(LOCK));
            remove(folder);
            self.unfinished.drain(..).for_each(Unfinished::keep);
        }
    }
}
