//! The one way to have a file to oneself.

use std::fs::{File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result};
use same_file::Handle;

use crate::output::cannot_write;

/// Makes or opens the file, and locks it. The system lets go when it is closed, however the process ends.
///
/// If another run has it, `busy` fails or we wait. `None` if that run has removed it meanwhile.
pub(super) fn lock(path: &Path, busy: &dyn Fn() -> Result<()>) -> Result<Option<File>> {
    let failed = || cannot_write(path);
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    let file = file.with_context(failed)?;
    // Any other failure means a file system without locks, as some clusters have.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        busy()?;
        file.lock().with_context(failed)?;
    }
    let own = file.try_clone().and_then(Handle::from_file).with_context(failed)?;
    Ok(Handle::from_path(path).is_ok_and(|current| current == own).then_some(file))
}
