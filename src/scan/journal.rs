//! The folder `OUT.partial`, which holds a scan's work until the table is whole.
//!
//! Rows are saved in segments. `state.json` counts the segments that are safely on disk and is
//! replaced in one step, so after a kill at any moment it describes a true beginning of the table.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use same_file::Handle;
use serde::{Deserialize, Serialize};
use trawl_store::output::{self, AtomicFile};
use trawl_store::part::Part;
use trawl_store::table::{Kind, Metadata};

use super::Tally;

const STATE: &str = "state.json";
const LOCK: &str = "lock";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct State {
    /// What is being scanned and how. Pipes are not among its inputs.
    pub metadata: Metadata,
    pub segments: usize,
    /// Whether the run ended at a fault of its input, which may since have been repaired.
    pub bad_input: bool,
    /// How long the work took.
    pub seconds: f64,
}

/// What has been done up to the end of a segment, in whose footer it stands.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Mark {
    /// The old rows that have their missing columns. All of them come before the first record.
    pub old: u64,
    /// The records read, whether they became rows or were known.
    pub records: u64,
    /// A hash of this segment's records, by which the input is known to bring the same ones again.
    pub digest: String,
    pub tally: Tally,
    /// The input's columns that we have no name for.
    pub columns: Vec<String>,
}

pub(super) struct Journal {
    folder: PathBuf,
    /// Whether it holds work, and so outlasts an error.
    precious: bool,
    /// The system lets go of this when the process ends, however it ends.
    _lock: Handle,
}

/// Where the work on `output` is kept.
pub(super) fn folder(output: &Path) -> PathBuf {
    if output::is_device(output) {
        return std::env::temp_dir().join(format!("trawl-{:016x}.partial", fastrand::u64(..)));
    }
    let mut name = output::target(output).into_os_string();
    name.push(".partial");
    name.into()
}

impl Journal {
    /// Takes the folder, which one scan has at a time. If another has it, `busy` fails or we wait.
    pub fn lock(folder: PathBuf, mut busy: impl FnMut() -> Result<()>) -> Result<Self> {
        let path = folder.join(LOCK);
        let unwritable = || output::cannot_write(&folder);
        loop {
            match fs::create_dir(&folder) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    let filled = fs::read_dir(&folder).is_ok_and(|mut all| all.next().is_some());
                    if folder.is_file() || filled && !path.exists() {
                        bail!("{} is in the way: a scan keeps its work under that name", folder.display());
                    }
                }
                made => made.with_context(unwritable)?,
            }
            let file = File::options().create(true).truncate(false).write(true).open(&path);
            let file = file.with_context(unwritable)?;
            // Any other failure means a file system without locks, as some clusters have.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                busy()?;
                file.lock().with_context(unwritable)?;
            }
            // The scan that we waited for may have finished and removed the folder.
            let lock = Handle::from_file(file).with_context(unwritable)?;
            if Handle::from_path(&path).is_ok_and(|current| current == lock) {
                return Ok(Self { precious: folder.join(STATE).exists(), folder, _lock: lock });
            }
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn segment(&self, kind: Kind, index: usize) -> PathBuf {
        self.folder.join(format!("{kind}-{index}.segment"))
    }

    pub fn load(&self) -> Result<Option<State>> {
        let path = self.folder.join(STATE);
        let load = || match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => anyhow::Ok(None),
            bytes => Ok(Some(serde_json::from_slice(&bytes?)?)),
        };
        load().map_err(|error| {
            anyhow!(
                "{}: the checkpoint is damaged, or of another version of trawl ({error}): delete {} to start again",
                path.display(),
                self.folder.display()
            )
        })
    }

    /// The mark of the segment with this index, if its files are whole.
    pub fn mark(&self, index: usize, kinds: &[Kind]) -> Option<Mark> {
        let mut mark = None;
        for &kind in kinds {
            let part = Part::open(&self.segment(kind, index)).ok().filter(Part::is_original)?;
            part.verify().ok()?;
            mark = serde_json::from_str(part.description()?).ok();
        }
        mark
    }

    pub fn save(&mut self, state: &State) -> Result<()> {
        let path = self.folder.join(STATE);
        let mut file = AtomicFile::create(&path)?;
        serde_json::to_writer(&mut file, state).with_context(|| output::cannot_write(&path))?;
        file.commit()?;
        self.precious = state.segments > 0;
        Ok(())
    }

    /// Removes the folder.
    pub fn discard(mut self) {
        self.precious = false;
    }

    /// The state goes first and the lock last, so that a kill half way leaves a folder that is
    /// still known as ours and promises nothing.
    fn remove(&self) -> io::Result<()> {
        let _ = fs::remove_file(self.folder.join(STATE));
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "segment" || extension == "tmp") {
                fs::remove_file(path)?;
            }
        }
        fs::remove_file(self.folder.join(LOCK))?;
        fs::remove_dir(&self.folder)
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if !self.precious {
            // What is left behind does no harm, and the next scan clears it.
            let _ = self.remove();
        }
    }
}
