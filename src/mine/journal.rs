//! The work so far. For a run that writes a file it is kept in the folder `OUT.partial`.
//!
//! The keys of the shapes met are appended to one file. `state.json` says how many of them are
//! safely on disk, and is replaced in one step, so after a kill it describes a true beginning of the run.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use trawl_engine::mine::ranking::{AT_A_TIME, Ranking, rank};
use trawl_engine::mine::{Shape, Tally};
use trawl_store::output::{AtomicFile, cannot_write, target};

const STATE: &str = "state.json";
const SHAPES: &str = "shapes";
const KEY_BYTES: u64 = 16;

/// Saved work that took longer than this is not thrown away for want of `--resume`.
const PRECIOUS_SECONDS: f64 = 600.0;

/// How far one pass has come.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Pass {
    pub done: u64,
    /// Those of them that could not be used.
    pub left_out: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct State {
    /// All that decides the result.
    job: Map<String, Value>,
    seconds: f64,
    keys: u64,
    keys_crc: u32,
    pub searched: Pass,
    pub counted: Pass,
    pub compared: Pass,
    pub tally: Tally,
}

pub(crate) struct Journal {
    pub(super) state: State,
    /// `None` if the work is not to outlast the run.
    folder: Option<PathBuf>,
    keys: BufWriter<File>,
    checkpoint: Duration,
    saved: Instant,
}

impl Journal {
    pub(super) fn temporary() -> Result<Self> {
        let keys = BufWriter::new(tempfile::tempfile().context("cannot make a temporary file")?);
        Ok(Self {
            state: State::default(),
            folder: None,
            keys,
            checkpoint: Duration::MAX,
            saved: Instant::now(),
        })
    }

    /// With `resume`, it has the work of an earlier run of this job, if there is any.
    pub(super) fn beside(
        output: &Path,
        job: Map<String, Value>,
        resume: bool,
        checkpoint: Duration,
    ) -> Result<Self> {
        let folder = target(output).with_added_extension("partial");
        let (name, mut keys) = (folder.display(), lock(&folder)?);
        let state = match (resume, load(&folder)) {
            (true, Err(error)) => {
                bail!("cannot resume: {name} is damaged ({error}); delete it to start again")
            }
            (true, Ok(Some(state))) => {
                if let Some((what, _)) = job.iter().find(|&(what, now)| state.job.get(what) != Some(now)) {
                    bail!("cannot resume: {name} was begun with other {what}; delete it to start again");
                }
                let is_whole = crc(&keys, state.keys * KEY_BYTES)? == Some(state.keys_crc);
                ensure!(is_whole, "cannot resume: {name} is damaged; delete it to start again");
                state
            }
            (false, Ok(Some(state))) if state.seconds >= PRECIOUS_SECONDS => bail!(
                "{name} holds {:.0} minutes of unfinished mining: add --resume to go on with it, \
                 or delete that folder to start again",
                state.seconds / 60.0
            ),
            _ => {
                let _ = fs::remove_file(folder.join(STATE));
                State { job, ..State::default() }
            }
        };
        keys.set_len(state.keys * KEY_BYTES).with_context(|| cannot_write(&folder))?;
        keys.seek(SeekFrom::End(0))?;
        Ok(Self {
            state,
            folder: Some(folder),
            keys: BufWriter::new(keys),
            checkpoint,
            saved: Instant::now(),
        })
    }

    fn failed(&self) -> String {
        self.folder.as_deref().map_or("cannot write a temporary file".into(), cannot_write)
    }

    pub(super) fn note(&mut self, shape: Shape) -> Result<()> {
        let (key, mut crc) =
            (shape.key().to_le_bytes(), crc32fast::Hasher::new_with_initial(self.state.keys_crc));
        crc.update(&key);
        (self.state.keys, self.state.keys_crc) = (self.state.keys + 1, crc.finalize());
        self.keys.write_all(&key).with_context(|| self.failed())
    }

    /// Of the shapes noted. None is noted after this.
    pub(super) fn rank(&mut self, top: usize) -> Result<Ranking> {
        self.keys.flush().with_context(|| self.failed())?;
        Ok(rank(self.keys.get_ref(), self.state.keys, top, AT_A_TIME)?)
    }

    pub(super) fn save_if_due(&mut self) -> Result<()> {
        if self.saved.elapsed() >= self.checkpoint { self.save() } else { Ok(()) }
    }

    pub(super) fn save(&mut self) -> Result<()> {
        let Some(path) = self.folder.as_ref().map(|folder| folder.join(STATE)) else { return Ok(()) };
        self.keys.flush().and_then(|()| self.keys.get_ref().sync_data()).with_context(|| self.failed())?;
        self.state.seconds += std::mem::replace(&mut self.saved, Instant::now()).elapsed().as_secs_f64();
        let mut file = AtomicFile::create(&path)?;
        serde_json::to_writer(&mut file, &self.state).with_context(|| cannot_write(&path))?;
        file.commit()
    }

    /// Removes the folder, once the results are written.
    pub fn discard(self) {
        let Self { folder: Some(folder), keys, .. } = self else { return };
        // What is left behind does no harm. The state goes first, so that it promises nothing.
        let _ = fs::remove_file(folder.join(STATE));
        drop(keys);
        let _ = fs::remove_dir_all(folder);
    }
}

/// Makes or takes the folder, and gives its file of keys, which one run has at a time.
fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(SHAPES);
    let is_ours = |name: &str| [STATE, SHAPES].contains(&name) || name.starts_with(".trawl-");
    let is_foreign = |entry: io::Result<fs::DirEntry>| {
        !entry.is_ok_and(|entry| is_ours(&entry.file_name().to_string_lossy()))
    };
    let is_taken = folder.is_file() || fs::read_dir(folder).is_ok_and(|mut all| all.any(is_foreign));
    ensure!(!is_taken, "{} is in the way: mining keeps its work under that name", folder.display());
    let open = || File::options().read(true).write(true).create(true).truncate(false).open(&path);
    let file = fs::create_dir_all(folder).and_then(|()| open()).with_context(|| cannot_write(folder))?;
    // Any other failure means a file system without locks, as some clusters have.
    ensure!(
        !matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
        "another run is using {}",
        folder.display()
    );
    Ok(file)
}

fn load(folder: &Path) -> io::Result<Option<State>> {
    match fs::read(folder.join(STATE)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(Some(serde_json::from_slice(&bytes?)?)),
    }
}

/// Of the first so many bytes, if there are so many.
fn crc(file: &File, bytes: u64) -> io::Result<Option<u32>> {
    let mut reader = flate2::CrcReader::new(io::Read::take(file, bytes));
    Ok((io::copy(&mut reader, &mut io::sink())? == bytes).then(|| reader.crc().sum()))
}
