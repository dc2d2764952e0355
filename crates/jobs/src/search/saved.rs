//! The file of finds, and the state from which a search is resumed.
//!
//! Finds are appended to a list as they come, and to a table with each save. So after a kill the
//! state is true, if a little behind.

use std::io::Read;
use std::time::{Duration, Instant};
use std::{fs, mem};

use anyhow::{Context, Result, bail, ensure};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use trawl_engine::grid::Puzzle;
use trawl_store::input::hex;
use trawl_store::output::{Earlier, InUse, Output};
use trawl_store::part::Part;
use trawl_store::saved::{Keeping, Layout, Log, SavedWork};
use trawl_work::{Observer, message};

use super::climb;
use super::hunt::{End, Find, Hunt, Standing};
use super::request::{Request, Way};
use super::table::FindsTable;
use crate::Sql;

/// The newest form of the state. It adds these options, and a search without them is saved in the first.
const FORMAT: u64 = 2;
const OF_FORMAT_2: [&str; 2] = ["--maximize", "--keep-cells"];
/// A puzzle and a line feed.
const LINE: usize = 82;
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// A table and a climb are written whole. So saves come so many times as far apart as they take, if that is longer.
const SAVES_APART: u32 = 20;
/// After a save that another program was in the way of.
const TRY_AGAIN: Duration = Duration::from_secs(20);

#[derive(Serialize, Deserialize)]
struct State {
    #[serde(deserialize_with = "known_format")]
    format: u64,
    /// All that decides the order of the work and what passes.
    options: Map<String, Value>,
    standing: Standing,
    /// A hash of the finds that `standing` counts, and of any climb.
    digest: String,
    /// Whether the file still has what it had before the search, which it keeps until the first find.
    #[serde(default)]
    waiting: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    climb: Option<climb::State>,
}

impl State {
    /// `finds` has hashed those that it counts. A climb is taken on trust after this, so it is hashed too.
    fn digest_after(&self, mut finds: Sha256) -> Result<String> {
        if let Some(climb) = &self.climb {
            finds.update(serde_json::to_vec(&(self.standing, climb))?);
        }
        Ok(hex(finds))
    }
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
    /// Whether anything would be lost with the file and the state.
    has_work: bool,
    /// Whether another program was in the way of the last save.
    was_in_use: bool,
    observer: Observer,
}

fn lines(puzzles: &[Puzzle]) -> Vec<u8> {
    puzzles.iter().flat_map(|puzzle| puzzle.to_bytes().into_iter().chain([b'\n'])).collect()
}

fn options(hunt: &Hunt, way: &Way, request: &Request) -> Map<String, Value> {
    let mut options = Map::from_iter([
        ("seeds".into(), hex(Sha256::new_with_prefix(lines(&hunt.seeds))).into()),
        ("--with".into(), hunt.whole_rows.then(|| json!(hunt.sieve.catalogue.with())).into()),
    ]);
    let text = |sql: &Option<Sql>| sql.as_ref().map(|sql| sql.text.clone());
    let own: Vec<(&str, Value)> = match way {
        Way::InOrder(way) => vec![
            ("--where", request.condition().into()),
            ("--remove", way.neighbourhood.remove.into()),
            ("--add", way.neighbourhood.add.into()),
            ("--feed-back", way.feed_back.into()),
            ("--per-parent", way.per_parent.into()),
        ],
        Way::Climb(way) => vec![
            ("--maximize", text(&request.maximize).into()),
            ("--where", text(&request.condition).into()),
            ("--seed", way.seed.into()),
        ],
    };
    let own = own.into_iter().chain(request.keep_cells.then_some(("--keep-cells", true.into())));
    options.extend(own.map(|(name, value)| (name.into(), value)));
    options.extend(hunt.sieve.definitions(hunt.whole_rows).map(|(name, hash)| (name.into(), hash.into())));
    options
}

impl Saved {
    /// Takes the file for one search: a table if that makes whole rows, or else a list. Returns the
    /// finds that it holds, if they are this search's.
    pub fn open(
        output: &Output,
        hunt: &Hunt,
        way: &Way,
        request: &Request,
        observer: &Observer,
    ) -> Result<(Self, Vec<Puzzle>)> {
        let keeping = Keeping { layout: Layout::Finds, run: "search", wait: false };
        let (mut work, options) = (SavedWork::open(output, keeping, observer)?, options(hunt, way, request));
        let path = work.name().to_owned();
        let (size, earlier) = (fs::metadata(&path).ok().map(|file| file.len()), work.take_up::<State>()?);
        let finds = match hunt.whole_rows {
            true => Finds::Table(FindsTable::new(output, &path, &hunt.sieve.catalogue, &options).into()),
            false => Finds::List(work.own_log()?),
        };
        let state = State {
            format: if OF_FORMAT_2.iter().any(|name| options.contains_key(*name)) { FORMAT } else { 1 },
            options,
            standing: Standing::default(),
            digest: String::new(),
            waiting: true,
            climb: None,
        };
        let mut saved = Self {
            work,
            finds,
            digest: Sha256::new(),
            state,
            save_every: SAVE_EVERY,
            has_work: false,
            was_in_use: false,
            observer: observer.clone(),
        };
        let mut finds = Vec::new();
        if let Some(earlier) = earlier.filter(|_| size.is_some()) {
            match saved.finds_of(&earlier, hunt, request) {
                Ok(own) => (finds, saved.state) = (own, earlier),
                Err(why) => saved
                    .work
                    .give_up(format!("{why:#}"))
                    .and_then(|()| output.spare_earlier(Earlier::Finds))?,
            }
        } else if size.is_some_and(|size| size > 0) {
            let is_blank = Part::open(&path).is_ok_and(|table| table.groups().sum::<usize>() == 0);
            let state = saved.work.state_path().unwrap_or_default();
            ensure!(
                !request.resume || is_blank || output.force,
                "cannot resume {}: there is no {}",
                path.display(),
                state.display()
            );
            output.spare_earlier(Earlier::Finds)?;
        }
        if !matches!(way, Way::InOrder(way) if way.per_parent.is_none()) {
            // The state knows nothing of the later finds, and it must. They will be found again.
            finds.truncate(saved.state.standing.finds);
        }
        if let Finds::Table(table) = &mut saved.finds {
            table.keep(&finds);
        }
        saved.state.standing.finds = finds.len();
        saved.has_work = saved.state.standing.tested > 0 || !finds.is_empty();
        saved.digest.update(lines(&finds));
        saved.save()?;
        if !saved.state.waiting || size.is_none_or(|size| size == 0) {
            saved.take_file()?;
        }
        Ok((saved, finds))
    }

    /// From now on the file has the finds that the state counts, and nothing else.
    fn take_file(&mut self) -> Result<()> {
        self.work.check_held()?;
        if let Finds::List(list) = &mut self.finds {
            list.cut((self.state.standing.finds * LINE) as u64)?;
        }
        if mem::take(&mut self.state.waiting) { self.save() } else { Ok(()) }
    }

    /// Those in the file, or why this search cannot go on with them.
    fn finds_of(&self, earlier: &State, hunt: &Hunt, request: &Request) -> Result<Vec<Puzzle>> {
        for name in OF_FORMAT_2.into_iter().chain(self.state.options.keys().map(String::as_str)) {
            let now = self.state.options.get(name).unwrap_or(&Value::Null);
            match earlier.options.get(name).unwrap_or(&Value::Null) {
                then if then == now => {}
                _ if name == "seeds" => bail!("it was begun with other seeds"),
                _ if !name.starts_with("--") => bail!("it was begun with another definition of {name}"),
                Value::Null => bail!("it was begun with other options ({name} was not given)"),
                then if now.is_null() => bail!("it was begun with other options ({name} was {then})"),
                then => bail!("it was begun with other options ({name}: {then}, not {now})"),
            }
        }
        let finds = match &self.finds {
            _ if earlier.waiting => Some(Vec::new()),
            Finds::Table(table) => table.puzzles()?,
            Finds::List(list) => read_list(list)?,
        };
        let is_same = |finds: &Vec<Puzzle>| {
            let counted = finds.get(..earlier.standing.finds);
            let digest =
                counted.and_then(|finds| earlier.digest_after(Sha256::new_with_prefix(lines(finds))).ok());
            digest.as_ref() == Some(&earlier.digest)
        };
        let finds = finds.filter(is_same).context("the file or its state has been changed since")?;
        ensure!(
            request.resume
                || request.subtract.inputs.is_empty()
                || !finds
                    .iter()
                    .any(|find| hunt.form.of_puzzle(find).is_ok_and(|form| hunt.known.contains(&form))),
            message!([subtract], " has some of its finds, and only ", [resume], " goes on with them")
        );
        Ok(finds)
    }

    pub fn standing(&self) -> (Standing, Option<climb::State>) {
        (self.state.standing, self.state.climb.clone())
    }

    /// Appends new finds, and now and then saves the standing.
    pub fn record(
        &mut self,
        finds: Vec<Find>,
        standing: Standing,
        climb: Option<&climb::State>,
    ) -> Result<()> {
        self.has_work |= standing.tested > 0;
        if !finds.is_empty() && self.state.standing.finds == 0 {
            // The state says that there are finds before the file has any.
            self.take_file().and_then(|()| self.save())?;
        }
        let bytes = lines(&finds.iter().map(|find| find.puzzle).collect::<Vec<_>>());
        match &mut self.finds {
            Finds::Table(table) => finds.into_iter().for_each(|find| table.push(find)),
            Finds::List(list) => self.work.check_held().and_then(|()| list.append(&bytes))?,
        }
        self.digest.update(bytes);
        (self.state.standing, self.state.climb) = (standing, climb.cloned());
        // Whoever looks at the finds is not to hold up the search. A later save has them all.
        if self.work.since_save() >= self.save_every && !self.save_unless_in_use()? {
            self.save_every = self.work.since_save() + TRY_AGAIN;
        }
        Ok(())
    }

    /// A search that fails without a find leaves an earlier file as it was.
    pub fn finish(&mut self, end: End, has_failed: bool) -> Result<()> {
        self.has_work &= end != End::Exhausted || self.state.standing.finds > 0;
        if self.state.waiting && !has_failed { self.take_file() } else { self.save() }
    }

    /// Waits for as long as another program has the file open. Each try takes a few seconds then.
    fn save(&mut self) -> Result<()> {
        while !self.save_unless_in_use()? {}
        Ok(())
    }

    /// Says whether it has saved.
    fn save_unless_in_use(&mut self) -> Result<bool> {
        let saved = self.write();
        let is_in_use = saved.as_ref().is_err_and(anyhow::Error::is::<InUse>);
        if is_in_use && !self.was_in_use {
            let name = self.work.name().display();
            self.observer.note(
                format!("another program has {name} open; the finds will be saved once it is closed").into(),
            );
        }
        self.was_in_use = is_in_use;
        if is_in_use { Ok(false) } else { saved.map(|()| true) }
    }

    fn write(&mut self) -> Result<()> {
        self.work.check_held()?;
        let began = Instant::now();
        match &mut self.finds {
            _ if self.state.waiting => {}
            Finds::Table(table) => table.save()?,
            Finds::List(list) => list.sync()?,
        }
        self.state.digest = self.state.digest_after(self.digest.clone())?;
        self.work.save(&self.state, self.has_work)?;
        self.save_every = SAVE_EVERY.max(SAVES_APART * began.elapsed());
        Ok(())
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
