//! The file of finds, and `OUT.search` beside it, from which a search is resumed.
//!
//! Finds are appended as they come. The state is replaced in one step, and only after the finds
//! that it counts are on disk, so after a kill it is true, if a little behind.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::{Search, Standing};
use crate::grid::Puzzle;
use crate::input::hex;
use crate::output::{AtomicFile, cannot_write};

/// The newest form of the state that this program reads, and the one that it writes.
const FORMAT: u64 = 1;
/// A puzzle and a line feed.
const LINE: usize = 82;
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// Finds that took longer than this are not thrown away for want of `--resume`.
const PRECIOUS_SECONDS: f64 = 60.0;

#[derive(Serialize, Deserialize)]
struct State {
    format: u64,
    /// All that decides the order of the work and what passes.
    options: Map<String, Value>,
    standing: Standing,
    /// A hash of the finds that `standing` counts.
    digest: String,
    seconds: f64,
}

pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    digest: Sha256,
    state: State,
    saved_at: Instant,
}

fn state_path(output: &Path) -> PathBuf {
    let mut name = output.as_os_str().to_owned();
    name.push(".search");
    name.into()
}

fn lines(puzzles: &[Puzzle]) -> Vec<u8> {
    puzzles.iter().flat_map(|puzzle| puzzle.to_bytes().into_iter().chain([b'\n'])).collect()
}

fn load(path: &Path) -> Result<Option<State>> {
    let read = || {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes?,
        };
        let json: Value = serde_json::from_slice(&bytes)?;
        ensure!(json["format"].as_u64() <= Some(FORMAT), "a newer trawl wrote it");
        Ok(Some(serde_json::from_value(json)?))
    };
    read().with_context(|| format!("cannot read the state of a search from {}", path.display()))
}

impl Journal {
    /// Takes the file for one search. Returns the finds that it holds, if the search is resumed.
    pub fn open(path: &Path, search: &Search, condition: &str, resume: bool) -> Result<(Self, Vec<Puzzle>)> {
        let options = Map::from_iter([
            ("seeds".into(), hex(Sha256::new_with_prefix(lines(&search.seeds))).into()),
            ("--where".into(), condition.into()),
            ("--remove".into(), search.neighbourhood.remove.into()),
            ("--add".into(), search.neighbourhood.add.into()),
            ("--feed-back".into(), search.feed_back.into()),
        ]);
        let (name, earlier) = (path.display(), load(&state_path(path))?);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.with_context(|| cannot_write(path))?;
        // Any other failure means a file system without locks.
        ensure!(
            !matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
            "another search is writing {name}"
        );
        let is_empty = file.metadata()?.len() == 0;

        let state = State {
            format: FORMAT,
            options,
            standing: Standing::default(),
            digest: String::new(),
            seconds: 0.0,
        };
        let mut journal =
            Self { path: path.into(), file, digest: Sha256::new(), state, saved_at: Instant::now() };
        let finds = match earlier {
            Some(earlier) if resume => {
                journal.take_up(earlier).with_context(|| format!("cannot resume {name}"))?
            }
            None if resume && !is_empty => {
                bail!("cannot resume {name}: there is no {}", state_path(path).display())
            }
            Some(earlier) if !is_empty && earlier.seconds >= PRECIOUS_SECONDS => bail!(
                "{name} holds the finds of {:.0} seconds of search: add --resume to go on, or delete it to start again",
                earlier.seconds
            ),
            _ => Vec::new(),
        };
        journal.state.standing.finds = finds.len();
        journal.digest.update(lines(&finds));
        journal.save()?;
        let end = (finds.len() * LINE) as u64;
        let cut = journal.file.set_len(end).and_then(|()| journal.file.seek(SeekFrom::Start(end)));
        cut.with_context(|| cannot_write(path))?;
        Ok((journal, finds))
    }

    fn take_up(&mut self, earlier: State) -> Result<Vec<Puzzle>> {
        for (name, now) in &self.state.options {
            match earlier.options.get(name).unwrap_or(&Value::Null) {
                then if then == now => {}
                _ if name == "seeds" => bail!("it was begun with other seeds"),
                then => bail!("it was begun with other options ({name}: {then}, not {now})"),
            }
        }
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes)?;
        let counted = bytes.get(..earlier.standing.finds.saturating_mul(LINE));
        let is_same = counted.is_some_and(|bytes| hex(Sha256::new_with_prefix(bytes)) == earlier.digest);
        // A last line that a kill cut short is found again.
        let is_cut_line =
            bytes.chunks_exact(LINE).remainder().iter().all(|byte| b".123456789".contains(byte));
        let puzzle = |line: &[u8]| Puzzle::from_bytes(line.strip_suffix(b"\n")?).ok();
        let finds: Option<Vec<_>> = bytes.chunks_exact(LINE).map(puzzle).collect();
        self.state = earlier;
        finds.filter(|_| is_same && is_cut_line).context("the file has been changed since")
    }

    pub fn standing(&self) -> Standing {
        self.state.standing
    }

    /// Appends new finds, and now and then saves the standing.
    pub fn record(&mut self, finds: &[Puzzle], standing: Standing) -> Result<()> {
        let bytes = lines(finds);
        self.file.write_all(&bytes).with_context(|| cannot_write(&self.path))?;
        self.digest.update(bytes);
        self.state.standing = standing;
        if self.saved_at.elapsed() >= SAVE_EVERY { self.save() } else { Ok(()) }
    }

    pub fn save(&mut self) -> Result<()> {
        self.file.sync_all().with_context(|| cannot_write(&self.path))?;
        self.state.digest = hex(self.digest.clone());
        self.state.seconds += std::mem::replace(&mut self.saved_at, Instant::now()).elapsed().as_secs_f64();
        let mut file = AtomicFile::create(&state_path(&self.path))?;
        serde_json::to_writer_pretty(&mut file, &self.state)?;
        file.commit()
    }
}
