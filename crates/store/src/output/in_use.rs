//! Replacing and removing a file that is open, which Windows does not always allow.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use anyhow::Result;

use super::ending;
use super::paths::PARTIAL;

/// A virus scanner or a reader of ours has a file open for less than this.
const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(10);

/// A file could not be replaced, but may be later.
#[derive(Debug, thiserror::Error)]
#[error("another program has it open; close it there, and try again")]
pub struct InUse(#[source] io::Error);

fn is_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Renames `new` to `path`, in one step.
pub(super) fn replace(path: &Path, new: &Path) -> Result<()> {
    let begun = Instant::now();
    loop {
        match fs::rename(new, path) {
            Err(error) if is_in_use(&error) && begun.elapsed() > PATIENCE => return Err(InUse(error).into()),
            Err(error) if is_in_use(&error) => thread::sleep(PAUSE),
            renamed => return Ok(renamed?),
        }
    }
}

/// Removes a file or an empty folder, if it can.
///
/// On Windows a deleted file may keep its name until it is closed, and so its folder too. But it can be
/// moved, so one in a folder of saved work leaves that folder first.
pub(crate) fn remove(path: &Path) {
    let work = path.parent().filter(|folder| cfg!(windows) && ending(folder).as_deref() == Some(PARTIAL));
    let outside = work.map(|work| work.with_file_name(format!(".trawl-{:08x}.tmp", fastrand::u32(..))));
    let moved = outside.filter(|outside| path.is_file() && fs::rename(path, outside).is_ok());
    let _ = fs::remove_file(moved.as_deref().unwrap_or(path)).or_else(|_| fs::remove_dir(path));
}
