//! The work so far: the keys of the shapes met, and a state that says how many of them count.

use std::io::{self, Read};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use trawl_engine::mine::ranking::{AT_A_TIME, Ranking, rank};
use trawl_engine::mine::{Shape, Tally};
use trawl_store::output::Output;
use trawl_store::saved::{Keeping, Layout, Log, SavedWork};
use trawl_work::Observer;

use super::Request;

const KEY_BYTES: u64 = 16;

/// How far one pass has come.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Pass {
    pub done: u64,
    /// Those of them that could not be used.
    pub left_out: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct State {
    job: Map<String, Value>,
    keys: u64,
    keys_crc: u32,
    pub searched: Pass,
    pub counted: Pass,
    pub compared: Pass,
    pub tally: Tally,
}

impl State {
    /// Why this job cannot go on from it.
    fn misfit(&self, job: &Map<String, Value>, work: &SavedWork) -> Result<Option<String>> {
        if let Some((what, _)) = job.iter().find(|&(what, now)| self.job.get(what) != Some(now)) {
            return Ok(Some(format!("it was begun with other {what}")));
        }
        let (keys, length) = (work.log("shapes")?, self.keys * KEY_BYTES);
        let mut kept = flate2::CrcReader::new(keys.read()?.take(length));
        let is_whole = io::copy(&mut kept, &mut io::sink())? == length && kept.crc().sum() == self.keys_crc;
        Ok((!is_whole).then(|| "it is damaged".into()))
    }
}

pub(super) struct Saved {
    pub state: State,
    work: SavedWork,
    keys: Log,
    /// Those that are not yet in the log.
    new_keys: Vec<u8>,
    checkpoint: Duration,
}

impl Saved {
    /// It has the work of an earlier run of this job, if there is any.
    pub fn open(
        output: &Output,
        job: Map<String, Value>,
        request: &Request,
        observer: &Observer,
    ) -> Result<Self> {
        let keeping = Keeping { layout: Layout::Folder, run: "miner", wait: false };
        let mut work = SavedWork::open(output, keeping, observer)?;
        let mut earlier = work.take_up::<State>()?;
        if let Some(why) = earlier.as_ref().map(|state| state.misfit(&job, &work)).transpose()?.flatten() {
            work.give_up(why)?;
            earlier = None;
        }
        let (state, mut keys) = (earlier.unwrap_or(State { job, ..State::default() }), work.log("shapes")?);
        keys.cut(state.keys * KEY_BYTES)?;
        Ok(Self { state, work, keys, new_keys: Vec::new(), checkpoint: request.checkpoint })
    }

    pub fn check_held(&self) -> Result<()> {
        self.work.check_held()
    }

    pub fn note(&mut self, shape: Shape) -> Result<()> {
        let (key, mut crc) =
            (shape.key().to_le_bytes(), crc32fast::Hasher::new_with_initial(self.state.keys_crc));
        crc.update(&key);
        (self.state.keys, self.state.keys_crc) = (self.state.keys + 1, crc.finalize());
        self.new_keys.extend(key);
        if self.new_keys.len() < 64 << 10 { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<()> {
        self.work.check_held().and_then(|()| self.keys.append(&std::mem::take(&mut self.new_keys)))
    }

    /// Of the shapes noted. None is noted after this.
    pub fn rank(&mut self, top: usize) -> Result<Ranking> {
        self.flush()?;
        Ok(rank(self.keys.read()?, self.state.keys, top, AT_A_TIME)?)
    }

    pub(crate) fn save_if_due(&mut self) -> Result<()> {
        if self.work.since_save() >= self.checkpoint { self.save() } else { Ok(()) }
    }

    pub fn save(&mut self) -> Result<()> {
        if self.work.state_path().is_some() {
            self.flush().and_then(|()| self.keys.sync())?;
        }
        self.work.save(&self.state, true)
    }

    /// Once the results are written.
    pub fn discard(self) {
        self.work.discard();
    }
}
