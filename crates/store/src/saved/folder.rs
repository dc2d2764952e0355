//! The folder `OUT.partial`, and the tables in it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{LOCK, Layout, STATE, SavedWork, VERSION, in_the_way};
use crate::output::{Buffer, Draft, cannot_write};
use crate::part::Part;

impl SavedWork {
    /// Makes the folder, or sees that the one that is there is this job's and this version's.
    pub(super) fn make_folder(&self, folder: &Path) -> Result<()> {
        match fs::create_dir(folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            made => return made.with_context(|| cannot_write(folder)),
        }
        let state = self.read_state().ok().flatten();
        let has = |key: &str, own: &str| state.as_ref().is_none_or(|state| state[key] == own);
        ensure!(
            has("version", VERSION),
            "{} holds the unfinished work of another version of trawl: finish it with that version, \
             or delete that folder to start again",
            folder.display()
        );
        let is_empty = fs::read_dir(folder).is_ok_and(|mut all| all.next().is_none());
        let is_ours = is_empty || folder.join(LOCK).exists() && has("run", self.keeping.run);
        ensure!(is_ours, in_the_way(folder, self.keeping.run));
        Ok(())
    }

    /// Where a file of the folder is, if there is a folder.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.root.as_ref().filter(|_| self.keeping.layout == Layout::Folder).map(|folder| folder.join(name))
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
        table.finish()
    }

    pub fn part(&self, name: &str) -> Result<Part> {
        match self.path(name) {
            Some(path) => Part::open(&path),
            None => Part::of_bytes(name, self.in_memory.get(name).cloned().unwrap_or_default()),
        }
    }

    /// Begins the output itself. A kill leaves its draft within the folder.
    pub fn begin_output(&self) -> Result<Draft> {
        self.output.begin_in(self.path("").as_deref())
    }

    /// Removes the folder, once the output is written.
    pub fn discard(mut self) {
        self.is_kept = false;
    }
}

impl Drop for SavedWork {
    /// The state goes first and the lock last, so that a kill half way leaves a folder that is still
    /// known as ours and promises nothing. What is left behind does no harm.
    fn drop(&mut self) {
        let Some(folder) = self.path("").filter(|_| !self.is_kept) else { return };
        let _ = fs::remove_file(folder.join(STATE));
        let is_ours = |path: &PathBuf| {
            self.logs.contains(path)
                || path.extension().is_some_and(|ending| ending == "segment" || ending == "tmp")
        };
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for path in entries.filter(is_ours).chain([folder.join(LOCK)]) {
            let _ = fs::remove_file(path);
        }
        let _ = fs::remove_dir(folder);
    }
}
