//! Files that are to leave no trace, even if a signal ends the process.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::remove;

static ALL: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn all() -> MutexGuard<'static, Vec<PathBuf>> {
    ALL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every unfinished file, for the process is about to end. From now on no other can be made.
pub fn abandon() {
    let paths = all();
    paths.iter().rev().for_each(|path| remove(path));
    mem::forget(paths);
}

/// [`abandon`] waits until the step is done.
pub(crate) fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    let _held = all();
    step()
}

/// A file that is removed when this is dropped.
pub(crate) struct Unfinished(PathBuf);

impl Unfinished {
    pub fn new(path: PathBuf) -> Self {
        all().push(path.clone());
        Self(path)
    }

    /// For a file that is yet to be made, so that no signal comes between.
    pub fn made<T, E>(make: impl FnOnce() -> Result<(T, PathBuf), E>) -> Result<(T, Self), E> {
        let mut all = all();
        let (made, path) = make()?;
        all.push(path.clone());
        Ok((made, Self(path)))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The file stays.
    pub fn keep(self) {
        all().retain(|path| *path != self.0);
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        for path in all().extract_if(.., |path| *path == self.0) {
            remove(&path);
        }
    }
}
