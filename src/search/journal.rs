//! The file of finds, and `OUT.search` beside it, from which a search is resumed.
//!
//! Finds are appended to a list as they come, and to a table with each save. The state is replaced
//! in one step, and only after the finds that it counts are on disk, so after a kill it is true, if
//! a little behind.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use trawl_engine::grid::Puzzle;
use trawl_store::input::hex;
use trawl_store::output::{AtomicFile, cannot_write};

use super::table::FindsTable;
use super::{Find, Search, Standing};

/// The newest form of the state that this program reads, and the one that it writes.
const FORMAT: u64 = 1;
/// A puzzle and a line feed.
const LINE: usize = 82;
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// A table is written whole, so its saves come so many times as far apart as they take, if that is longer.
const SAVES_APART: u32 = 20;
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
    /// It is locked. It is the list of finds or, since a table is replaced at each save, `OUT.lock`.
    file: File,
    table: Option<FindsTable>,
    digest: Sha256,
    state: State,
    saved_at: Instant,
    save_every: Duration,
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.table.is_some() {
            let _ = fs::remove_file(self.path.with_added_extension("lock"));
        }
    }
}

fn state_path(output: &Path) -> PathBuf {
    output.with_added_extension("search")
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
    /// Takes the file for one search: a table if that makes whole rows, or else a list. Returns the
    /// finds that it holds, if the search is resumed.
    pub fn open(path: &Path, search: &Search, condition: &str, resume: bool) -> Result<(Self, Vec<Puzzle>)> {
        let mut options = Map::from_iter([
            ("seeds".into(), hex(Sha256::new_with_prefix(lines(&search.seeds))).into()),
            ("--where".into(), condition.into()),
            ("--remove".into(), search.neighbourhood.remove.into()),
            ("--add".into(), search.neighbourhood.add.into()),
            ("--feed-back".into(), search.feed_back.into()),
            ("--per-parent".into(), search.per_parent.into()),
            ("--with".into(), search.whole_rows.then(|| json!(search.sieve.catalogue.with())).into()),
        ]);
        let definitions = search.sieve.definitions(search.whole_rows);
        options.extend(definitions.map(|(name, hash)| (name.into(), hash.into())));
        let (name, earlier) = (path.display(), load(&state_path(path))?);
        let table = search.whole_rows.then(|| FindsTable::new(path, &search.sieve.catalogue, &options));
        let locked = if table.is_some() { &path.with_added_extension("lock") } else { path };
        let file = File::options().read(true).write(true).create(true).truncate(false).open(locked);
        let file = file.with_context(|| cannot_write(path))?;
        // Any other failure means a file system without locks.
        ensure!(
            !matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
            "another search is writing {name}"
        );
        let is_empty = !fs::metadata(path).is_ok_and(|file| file.len() > 0);
        let has_finds = |earlier: &State| !is_empty && (!search.whole_rows || earlier.standing.finds > 0);

        let state = State {
            format: FORMAT,
            options,
            standing: Standing::default(),
            digest: String::new(),
            seconds: 0.0,
        };
        let mut journal = Self {
            path: path.into(),
            file,
            table,
            digest: Sha256::new(),
            state,
            saved_at: Instant::now(),
            save_every: SAVE_EVERY,
        };
        let mut finds = match earlier {
            Some(earlier) if resume => {
                journal.take_up(earlier).with_context(|| format!("cannot resume {name}"))?
            }
            None if resume && !is_empty => {
                bail!("cannot resume {name}: there is no {}", state_path(path).display())
            }
            Some(earlier) if has_finds(&earlier) && earlier.seconds >= PRECIOUS_SECONDS => bail!(
                "{name} holds the finds of {:.0} seconds of search: add --resume to go on, or delete it to start again",
                earlier.seconds
            ),
            _ => Vec::new(),
        };
        if search.per_parent.is_some() {
            // The state does not know whose the later finds are. They will be found again.
            finds.truncate(journal.state.standing.finds);
        }
        journal.table.iter_mut().for_each(|table| table.keep(&finds));
        journal.state.standing.finds = finds.len();
        journal.digest.update(lines(&finds));
        journal.save()?;
        let end = if journal.table.is_some() { 0 } else { (finds.len() * LINE) as u64 };
        let cut = journal.file.set_len(end).and_then(|()| journal.file.seek(SeekFrom::Start(end)));
        cut.with_context(|| cannot_write(path))?;
        Ok((journal, finds))
    }

    fn take_up(&mut self, earlier: State) -> Result<Vec<Puzzle>> {
        for (name, now) in &self.state.options {
            match earlier.options.get(name).unwrap_or(&Value::Null) {
                then if then == now => {}
                _ if name == "seeds" => bail!("it was begun with other seeds"),
                _ if name.starts_with("has_") => bail!("it was begun with another definition of {name}"),
                then => bail!("it was begun with other options ({name}: {then}, not {now})"),
            }
        }
        let finds = match &self.table {
            Some(table) => table.puzzles()?,
            None => self.read_list()?,
        };
        self.state = earlier;
        let is_same = |finds: &Vec<Puzzle>| {
            let counted = finds.get(..self.state.standing.finds);
            counted.is_some_and(|finds| hex(Sha256::new_with_prefix(lines(finds))) == self.state.digest)
        };
        finds.filter(is_same).context("the file has been changed since")
    }

    /// Its puzzles, if it holds nothing else.
    fn read_list(&self) -> Result<Option<Vec<Puzzle>>> {
        let mut bytes = Vec::new();
        (&self.file).read_to_end(&mut bytes)?;
        // A last line that a kill cut short is found again.
        let is_cut_line =
            bytes.chunks_exact(LINE).remainder().iter().all(|byte| b".123456789".contains(byte));
        let puzzle = |line: &[u8]| Puzzle::from_bytes(line.strip_suffix(b"\n")?).ok();
        Ok(bytes.chunks_exact(LINE).map(puzzle).collect::<Option<Vec<_>>>().filter(|_| is_cut_line))
    }

    pub fn standing(&self) -> Standing {
        self.state.standing
    }

    /// Appends new finds, and now and then saves the standing.
    pub fn record(&mut self, finds: Vec<Find>, standing: Standing) -> Result<()> {
        let bytes = lines(&finds.iter().map(|find| find.puzzle).collect::<Vec<_>>());
        match &mut self.table {
            Some(table) => finds.into_iter().for_each(|find| table.push(find)),
            None => self.file.write_all(&bytes).with_context(|| cannot_write(&self.path))?,
        }
        self.digest.update(bytes);
        self.state.standing = standing;
        if self.saved_at.elapsed() >= self.save_every { self.save() } else { Ok(()) }
    }

    pub fn save(&mut self) -> Result<()> {
        match &mut self.table {
            Some(table) => {
                let began = Instant::now();
                table.save()?;
                self.save_every = SAVE_EVERY.max(SAVES_APART * began.elapsed());
            }
            None => self.file.sync_all().with_context(|| cannot_write(&self.path))?,
        }
        self.state.digest = hex(self.digest.clone());
        self.state.seconds += std::mem::replace(&mut self.saved_at, Instant::now()).elapsed().as_secs_f64();
        let mut file = AtomicFile::create(&state_path(&self.path))?;
        serde_json::to_writer_pretty(&mut file, &self.state)?;
        file.commit()
    }
}
