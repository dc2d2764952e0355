//! The one way to have saved work to oneself.
//!
//! Some file systems of clusters have no locks, and some have locks that hold on one machine only. So the
//! holder also writes a number of its own into the file, and looks for it before each change to the work.
//! It touches the file all the while, to show that it lives.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use same_file::Handle;

use crate::output::cannot_write;

const TOUCH_EVERY: Duration = Duration::from_millis(500);
/// A holder that has not touched the file for so long is taken for dead.
const SILENCE: Duration = Duration::from_secs(10);
/// Long enough for a run that found the file free at the same moment to write its own number.
const TURN: Duration = Duration::from_millis(200);

pub(super) struct Lock {
    path: PathBuf,
    file: File,
    number: [u8; 16],
    /// The touching ends when this is dropped.
    _alive: Sender<()>,
}

impl Lock {
    /// Makes or opens the file, and takes it. If another run has it, `busy` fails or we wait. `None` if
    /// it is to be tried again, for another run has removed it or come first.
    pub fn take(path: &Path, busy: &dyn Fn() -> Result<()>) -> Result<Option<Self>> {
        let failed = || cannot_write(path);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.with_context(failed)?;
        let is_locked = match file.try_lock() {
            Ok(()) => true,
            Err(TryLockError::WouldBlock) => {
                busy().and_then(|()| file.lock().with_context(failed)).map(|()| true)?
            }
            Err(TryLockError::Error(_)) => false,
        };
        if !is_locked && has_live_holder(&file).with_context(failed)? {
            busy()?;
            while has_live_holder(&file).with_context(failed)? {}
        }
        let lock = Self::sign(path, file).with_context(failed)?;
        if !is_locked {
            thread::sleep(TURN);
        }
        Ok(Some(lock).filter(Self::is_held))
    }

    fn sign(path: &Path, mut file: File) -> io::Result<Self> {
        let (number, (alive, ended)) = (fastrand::u128(..).to_le_bytes(), mpsc::channel());
        file.write_all(&number)?;
        let touched = file.try_clone()?;
        thread::Builder::new().spawn(move || {
            while ended.recv_timeout(TOUCH_EVERY) == Err(RecvTimeoutError::Timeout) {
                let _ = touched.set_modified(SystemTime::now());
            }
        })?;
        Ok(Self { path: path.into(), file, number, _alive: alive })
    }

    pub fn is_held(&self) -> bool {
        let own = self.file.try_clone().and_then(Handle::from_file);
        self.is_signed()
            && Handle::from_path(&self.path).is_ok_and(|current| own.is_ok_and(|own| current == own))
    }

    /// The quick half of that, which is enough before a write to a file that is open already.
    pub fn is_signed(&self) -> bool {
        let (mut file, mut number) = (&self.file, [0; 16]);
        file.rewind().and_then(|()| file.read_exact(&mut number)).is_ok() && number == self.number
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.is_signed() {
            let _ = self.file.set_len(0);
            let _ = self.file.unlock();
        }
    }
}

/// The file's time is compared only with itself, for the machines' clocks may differ.
fn has_live_holder(file: &File) -> io::Result<bool> {
    let (first, start) = (file.metadata()?.modified()?, Instant::now());
    loop {
        let now = file.metadata()?;
        if now.len() == 0 || start.elapsed() > SILENCE {
            return Ok(false);
        } else if now.modified()? != first {
            return Ok(true);
        }
        thread::sleep(TURN);
    }
}
