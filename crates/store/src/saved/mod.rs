//! The work that a long job saves beside its output, so that a later run can go on with it.
//!
//! A job puts its files on disk first, and then saves the state that counts them. The state is replaced
//! in one step, so after a kill at any moment it describes a true beginning of the work.

mod folder;
mod lines;
mod lock;
mod log;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::mem;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use trawl_work::{Message, Observer, message};

pub use self::lines::Lines;
use self::lock::lock;
pub use self::log::Log;
use crate::output::{Draft, Format, Output, Place, Unfinished, cannot_write, target};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const STATE: &str = "state.json";
const LOCK: &str = "lock";

/// How the work lies beside the output `OUT`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// In the folder `OUT.partial`, which only the version that began it may touch.
    Folder,
    /// In the file `OUT.partial`, which has the lines so far and needs no state.
    Lines,
    /// In `OUT` itself, with the state in `OUT.search`. Both stay, and later versions go on with them.
    Finds,
}

impl Layout {
    /// Work that took so many seconds is not thrown away for want of `--resume`.
    fn precious_seconds(self) -> f64 {
        match self {
            Self::Folder => 600.0,
            Self::Finds => 60.0,
            Self::Lines => 0.0,
        }
    }
}

/// How a job keeps its work.
#[derive(Clone, Copy)]
pub struct Keeping {
    pub layout: Layout,
    /// What one run is called in a message.
    pub run: &'static str,
    /// Whether to go on with what an earlier run has left. `None` if the job cannot.
    pub resume: Option<bool>,
    /// Whether to wait for another run that has the work, and not to fail.
    pub wait: bool,
}

/// One run's hold on its saved work.
pub struct SavedWork {
    keeping: Keeping,
    output: Output,
    observer: Observer,
    /// The folder or file that has the work. Without an output on disk there is none, and nothing lasts.
    root: Option<PathBuf>,
    /// The tables that would be in the folder.
    in_memory: HashMap<String, Bytes>,
    /// Those that were opened. They go with the work.
    logs: Vec<PathBuf>,
    /// Whether there is work, which then outlasts an error.
    is_kept: bool,
    seconds: f64,
    saved_at: Instant,
    /// The files that go unless they come to hold work. They go before the lock does.
    unfinished: Vec<Unfinished>,
    lock: Option<File>,
}

impl SavedWork {
    /// Takes the work for this run alone.
    pub fn open(output: &Output, keeping: Keeping, observer: &Observer) -> Result<Self> {
        let root = match (keeping.layout, output.place.file(), &output.place) {
            (Layout::Finds, Some(path), _) => Some(path.into()),
            (_, Some(path), _) => Some(target(path).with_added_extension("partial")),
            // What goes to a device may be more than memory holds.
            (Layout::Folder, None, Place::Path(_)) => {
                Some(std::env::temp_dir().join(format!("trawl-{:016x}.partial", fastrand::u64(..))))
            }
            _ => None,
        };
        let mut work = Self {
            keeping,
            output: output.clone(),
            observer: observer.clone(),
            root,
            in_memory: HashMap::new(),
            logs: Vec::new(),
            is_kept: true,
            seconds: 0.0,
            saved_at: Instant::now(),
            unfinished: Vec::new(),
            lock: None,
        };
        work.root.clone().iter().try_for_each(|root| work.take(root))?;
        Ok(work)
    }

    fn take(&mut self, root: &Path) -> Result<()> {
        let (Keeping { layout, run, resume, wait }, is_table) =
            (self.keeping, self.output.format == Format::Parquet);
        let path = match layout {
            Layout::Folder => root.join(LOCK),
            // A table is replaced at each save, so it cannot hold the lock itself.
            Layout::Finds if is_table => root.with_added_extension(LOCK),
            Layout::Finds | Layout::Lines => root.into(),
        };
        let busy = || {
            let busy = format!("another {run} is writing {}", self.name().display());
            ensure!(wait, busy);
            self.observer.note(format!("{busy}; waiting for it to end").into());
            Ok(())
        };
        let file = loop {
            match layout {
                Layout::Folder => self.make_folder(root)?,
                _ => ensure!(!path.is_dir(), in_the_way(root, run)),
            }
            if let Some(file) = lock(&path, &busy)? {
                break file;
            }
        };
        let is_empty = file.metadata()?.len() == 0;
        self.lock = Some(file);
        self.is_kept = match layout {
            Layout::Folder => root.join(STATE).exists(),
            Layout::Lines => !is_empty,
            Layout::Finds => true,
        };
        match layout {
            Layout::Lines if is_empty => self.unfinished.push(Unfinished::new(path)),
            Layout::Lines if resume != Some(true) => self.give_up(self.seconds)?,
            Layout::Finds if is_table => self.unfinished.push(Unfinished::new(path)),
            _ => {}
        }
        if self.output.place.file().is_some() && (self.is_kept || layout == Layout::Folder) {
            self.observer.keeps(self.what_is_kept());
        }
        Ok(())
    }

    /// The output, as it was named.
    pub fn name(&self) -> &Path {
        self.output.place.path().unwrap_or(Path::new("a temporary file"))
    }

    /// The folder or file that has the work, for a message.
    pub fn root(&self) -> &Path {
        self.root.as_deref().unwrap_or(self.name())
    }

    fn what_is_kept(&self) -> Message {
        let root = self.root().display();
        match self.keeping.layout {
            Layout::Folder => message!("add ", [resume], " to go on from the last save"),
            Layout::Lines => message!("the lines so far are in {root}"),
            Layout::Finds if self.output.format == Format::Parquet => {
                message!("the table has the finds up to its last save, and ", [resume], " goes on")
            }
            Layout::Finds => message!("the finds are kept, and ", [resume], " goes on"),
        }
    }

    /// Where the state is, if it is saved at all.
    pub fn state_path(&self) -> Option<PathBuf> {
        match self.keeping.layout {
            Layout::Folder => self.path(STATE),
            Layout::Finds => Some(self.root.as_ref()?.with_added_extension("search")),
            Layout::Lines => None,
        }
    }

    fn read_state(&self) -> Result<Option<Value>> {
        match self.state_path().map(fs::read) {
            Some(Err(error)) if error.kind() == ErrorKind::NotFound => Ok(None),
            bytes => bytes.map(|bytes| Ok(serde_json::from_slice(&bytes?)?)).transpose(),
        }
    }

    /// The state that an earlier run has saved, and how many seconds its work took.
    pub fn load<State: DeserializeOwned>(&self) -> Result<Option<(State, f64)>> {
        let parse =
            |json: Value| anyhow::Ok((State::deserialize(&json)?, json["seconds"].as_f64().unwrap_or(0.0)));
        self.read_state().and_then(|json| json.map(parse).transpose()).map_err(|error| {
            let path = self.state_path().unwrap_or_default();
            let whole = if self.keeping.layout == Layout::Folder { self.root() } else { &path };
            anyhow!(
                "{}: the checkpoint is damaged, or of another version of trawl ({error}): delete {} to start again",
                path.display(),
                whole.display()
            )
        })
    }

    /// The state to go on from, if the run resumes. If not, the earlier work is given up where it may be.
    pub fn take_up<State: DeserializeOwned>(
        &mut self,
        has_work: impl Fn(&State) -> bool,
    ) -> Result<Option<State>> {
        let (layout, resume, earlier) = (self.keeping.layout, self.keeping.resume == Some(true), self.load());
        self.saved_at = Instant::now();
        match earlier {
            Ok(Some((state, seconds))) if resume => {
                self.seconds = seconds;
                return Ok(Some(state));
            }
            Ok(Some((state, seconds))) if has_work(&state) => self.give_up(seconds)?,
            // Finds are of use without their state.
            Err(error) if resume || layout == Layout::Finds => return Err(error),
            _ => {}
        }
        if let Some(state) = self.path(STATE) {
            let _ = fs::remove_file(state);
            self.is_kept = false;
        }
        Ok(None)
    }

    /// The one rule for throwing away an earlier run's work, which took so long.
    fn give_up(&self, seconds: f64) -> Result<()> {
        let (layout, root) = (self.keeping.layout, self.root().display());
        if seconds < layout.precious_seconds() {
            if layout == Layout::Folder {
                self.observer.note(message!("starting again; ", [resume], " would have gone on from {root}"));
            }
            return Ok(());
        }
        let minutes = seconds / 60.0;
        let holds = match layout {
            Layout::Folder => format!("holds {minutes:.0} minutes of unfinished work"),
            Layout::Finds => format!("holds the finds of {seconds:.0} seconds of search"),
            Layout::Lines => "is in the way: it holds the lines of a run that has not finished".into(),
        };
        let advice = match self.keeping.resume.is_some() {
            true => message!("add ", [resume], " to go on with it, or delete it to start again"),
            false => "move it or delete it".into(),
        };
        bail!(message!("{root} {holds}: ").and(advice))
    }

    pub fn since_save(&self) -> Duration {
        self.saved_at.elapsed()
    }

    /// `has_work` says whether it is worth keeping if the run fails.
    pub fn save(&mut self, state: &impl Serialize, has_work: bool) -> Result<()> {
        self.seconds += mem::replace(&mut self.saved_at, Instant::now()).elapsed().as_secs_f64();
        let Some(path) = self.state_path() else { return Ok(()) };
        let mut json = serde_json::to_value(state)?;
        (json["version"], json["run"], json["seconds"]) =
            (VERSION.into(), self.keeping.run.into(), self.seconds.into());
        let mut draft = Draft::of_file(&path, None, cannot_write(self.name()))?;
        draft.write_all(format!("{json:#}").as_bytes())?;
        draft.finish()?;
        self.is_kept = has_work && self.output.place.file().is_some();
        self.saved_at = Instant::now();
        Ok(())
    }

    /// A log in the folder, or beside the lines.
    pub fn log(&mut self, name: &str) -> Result<Log> {
        let beside = || Some(self.root.as_ref()?.with_extension(format!("{name}.partial")));
        let (path, failed) = (self.path(name).or_else(beside), cannot_write(self.name()));
        let open = |path| File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = path.as_ref().map_or_else(tempfile::tempfile, open).with_context(|| failed.clone())?;
        let goes = self.keeping.layout == Layout::Lines && !self.is_kept;
        self.unfinished.extend(path.clone().filter(|_| goes).map(Unfinished::new));
        self.logs.extend(path);
        Ok(Log { file, failed })
    }

    /// The file that is locked: the lines, or a list of finds.
    pub fn own_log(&self) -> Result<Log> {
        let file = self.lock.as_ref().context("the output is no file")?.try_clone()?;
        Ok(Log { file, failed: cannot_write(self.root()) })
    }
}

fn in_the_way(root: &Path, run: &str) -> String {
    format!("{} is in the way: a {run} keeps its work under that name", root.display())
}
