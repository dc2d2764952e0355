//! The file of finds, and the state from which a search is resumed.
//!
//! Finds are appended to a list as they come, and to a table with each save. So after a kill the
//! state is true, if a little behind.

use std::fs;
use std::io::Read;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use trawl_engine::grid::Puzzle;
use trawl_store::input::hex;
use trawl_store::output::Output;
use trawl_store::saved::{Keeping, Layout, Log, SavedWork};
use trawl_work::Observer;

use super::table::FindsTable;
use super::{Find, Hunt, Request, Standing};

/// The newest form of the state that this program reads, and the one that it writes.
const FORMAT: u64 = 1;
/// A puzzle and a line feed.
const LINE: usize = 82;
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// A table is written whole, so its saves come so many times as far apart as they take, if that is longer.
const SAVES_APART: u32 = 20;

#[derive(Serialize, Deserialize)]
struct State {
    #[serde(deserialize_with = "known_format")]
    format: u64,
    /// All that decides the order of the work and what passes.
    options: Map<String, Value>,
    standing: Standing,
    /// A hash of the finds that `standing` counts.
    digest: String,
}

fn known_format<'de, D: Deserializer<'de>>(json: D) -> Result<u64, D::Error> {
    Some(u64::deserialize(json)?)
        .filter(|&format| format <= FORMAT)
        .ok_or(D::Error::custom("a newer trawl wrote it"))
}

enum Finds {
    List(Log),
    Table(Box<FindsTable>),
}

pub(super) struct Saved {
    work: SavedWork,
    finds: Finds,
    digest: Sha256,
    state: State,
    save_every: Duration,
}

fn lines(puzzles: &[Puzzle]) -> Vec<u8> {
    puzzles.iter().flat_map(|puzzle| puzzle.to_bytes().into_iter().chain([b'\n'])).collect()
}

fn options(hunt: &Hunt, condition: &str) -> Map<String, Value> {
    let mut options = Map::from_iter([
        ("seeds".into(), hex(Sha256::new_with_prefix(lines(&hunt.seeds))).into()),
        ("--where".into(), condition.into()),
        ("--remove".into(), hunt.neighbourhood.remove.into()),
        ("--add".into(), hunt.neighbourhood.add.into()),
        ("--feed-back".into(), hunt.feed_back.into()),
        ("--per-parent".into(), hunt.per_parent.into()),
        ("--with".into(), hunt.whole_rows.then(|| json!(hunt.sieve.catalogue.with())).into()),
    ]);
    options.extend(hunt.sieve.definitions(hunt.whole_rows).map(|(name, hash)| (name.into(), hash.into())));
    options
}

impl Saved {
    /// Takes the file for one search: a table if that makes whole rows, or else a list. Returns the
    /// finds that it holds, if the search is resumed.
    pub fn open(
        output: &Output,
        hunt: &Hunt,
        request: &Request,
        observer: &Observer,
    ) -> Result<(Self, Vec<Puzzle>)> {
        let keeping =
            Keeping { layout: Layout::Finds, run: "search", resume: Some(request.resume), wait: false };
        let (mut work, options) =
            (SavedWork::open(output, keeping, observer)?, options(hunt, &request.condition));
        let path = work.name().to_owned();
        let is_empty = !fs::metadata(&path).is_ok_and(|file| file.len() > 0);
        let earlier =
            work.take_up(|earlier: &State| !is_empty && (!hunt.whole_rows || earlier.standing.finds > 0))?;
        let finds = match hunt.whole_rows {
            true => Finds::Table(FindsTable::new(output, &path, &hunt.sieve.catalogue, &options).into()),
            false => Finds::List(work.own_log()?),
        };
        let state = State { format: FORMAT, options, standing: Standing::default(), digest: String::new() };
        let mut saved = Self { work, finds, digest: Sha256::new(), state, save_every: SAVE_EVERY };
        let refusal = || format!("cannot resume {}", path.display());
        let mut finds = match (earlier, saved.work.state_path()) {
            (Some(earlier), _) => saved.take_up(earlier).with_context(refusal)?,
            (None, Some(state)) if request.resume && !is_empty => {
                bail!("{}: there is no {}", refusal(), state.display())
            }
            _ => Vec::new(),
        };
        if hunt.per_parent.is_some() {
            // The state does not know whose the later finds are. They will be found again.
            finds.truncate(saved.state.standing.finds);
        }
        if let Finds::Table(table) = &mut saved.finds {
            table.keep(&finds);
        }
        saved.state.standing.finds = finds.len();
        saved.digest.update(lines(&finds));
        saved.save()?;
        if let Finds::List(list) = &mut saved.finds {
            list.cut((finds.len() * LINE) as u64)?;
        }
        Ok((saved, finds))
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
        let finds = match &self.finds {
            Finds::Table(table) => table.puzzles()?,
            Finds::List(list) => read_list(list)?,
        };
        self.state = earlier;
        let is_same = |finds: &Vec<Puzzle>| {
            let counted = finds.get(..self.state.standing.finds);
            counted.is_some_and(|finds| hex(Sha256::new_with_prefix(lines(finds))) == self.state.digest)
        };
        finds.filter(is_same).context("the file has been changed since")
    }

    pub fn standing(&self) -> Standing {
        self.state.standing
    }

    /// Appends new finds, and now and then saves the standing.
    pub fn record(&mut self, finds: Vec<Find>, standing: Standing) -> Result<()> {
        let bytes = lines(&finds.iter().map(|find| find.puzzle).collect::<Vec<_>>());
        match &mut self.finds {
            Finds::Table(table) => finds.into_iter().for_each(|find| table.push(find)),
            Finds::List(list) => list.append(&bytes)?,
        }
        self.digest.update(bytes);
        self.state.standing = standing;
        if self.work.since_save() >= self.save_every { self.save() } else { Ok(()) }
    }

    pub fn save(&mut self) -> Result<()> {
        match &mut self.finds {
            Finds::Table(table) => {
                let began = Instant::now();
                table.save()?;
                self.save_every = SAVE_EVERY.max(SAVES_APART * began.elapsed());
            }
            Finds::List(list) => list.sync()?,
        }
        self.state.digest = hex(self.digest.clone());
        self.work.save(&self.state, true)
    }
}

/// Its puzzles, if it holds nothing else.
fn read_list(list: &Log) -> Result<Option<Vec<Puzzle>>> {
    let mut bytes = Vec::new();
    list.read()?.read_to_end(&mut bytes)?;
    // A last line that a kill cut short is found again.
    let is_cut_line = bytes.chunks_exact(LINE).remainder().iter().all(|byte| b".123456789".contains(byte));
    let puzzle = |line: &[u8]| Puzzle::from_bytes(line.strip_suffix(b"\n")?).ok();
    Ok(bytes.chunks_exact(LINE).map(puzzle).collect::<Option<Vec<_>>>().filter(|_| is_cut_line))
}
