//! The work that a long job saves beside its output, so that a later run of that job goes on with it.
//!
//! A job puts its files on disk first, and then saves the state that counts them. The state is replaced
//! in one step, so after a kill at any moment it describes a true beginning of the work.

mod folder;
mod lines;
mod lock;
mod log;

use std::collections::HashMap;
use std::fmt::Display;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use trawl_work::Observer;

pub use self::lines::Lines;
use self::lock::Lock;
pub use self::log::Log;
use crate::output::paths::{PARTIAL, STATE, partial, search_state};
use crate::output::{Draft, Format, Output, Place, Unfinished, cannot_write, is_filled, refusal};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LOCK: &str = "lock";

/// How the work lies beside the output `OUT`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// In the folder `OUT.partial`, which only the version that began it may touch.
    Folder,
    /// In the file `OUT.partial`, which has the lines so far, and in such a folder `OUT.index.partial`.
    Lines,
    /// In `OUT` itself, with the state in `OUT.search`. Both stay, and later versions go on with them.
    /// The folder `OUT.partial` has only the lock, which so keeps a scan away too.
    Finds,
}

/// How a job keeps its work.
#[derive(Clone, Copy)]
pub struct Keeping {
    pub layout: Layout,
    /// What one run is called in a message.
    pub run: &'static str,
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
    folder: Option<PathBuf>,
    /// The tables that would be in the folder.
    in_memory: HashMap<String, Bytes>,
    /// Whether there is work, which then outlasts an error.
    is_kept: bool,
    /// Those that earlier runs have worked.
    seconds: f64,
    begun_at: Instant,
    saved_at: Instant,
    /// What goes even at a signal. It goes before the lock is let go.
    unfinished: Vec<Unfinished>,
    lock: Option<Lock>,
}

/// `OUT.name.partial`, for `OUT.partial`.
fn beside(partial: &Path, name: &str) -> PathBuf {
    partial.with_extension(format!("{name}.{PARTIAL}"))
}

fn read_json(path: &Path) -> Result<Option<Value>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(serde_json::from_slice(&bytes?).map(Some)?),
    }
}

impl SavedWork {
    /// Takes the work for this run alone.
    pub fn open(output: &Output, keeping: Keeping, observer: &Observer) -> Result<Self> {
        let root = match (keeping.layout, output.place.file(), &output.place) {
            (Layout::Finds, Some(path), _) => Some(path.into()),
            (_, Some(path), _) => Some(partial(path)),
            // What goes to a device may be more than memory holds.
            (Layout::Folder, None, Place::Path(_)) => {
                Some(std::env::temp_dir().join(format!("trawl-{:016x}.{PARTIAL}", fastrand::u64(..))))
            }
            _ => None,
        };
        let folder = match keeping.layout {
            Layout::Folder => root.clone(),
            Layout::Lines => root.as_ref().map(|root| beside(root, "index")),
            Layout::Finds => root.as_deref().map(partial),
        };
        let mut work = Self {
            keeping,
            output: output.clone(),
            observer: observer.clone(),
            root,
            folder,
            in_memory: HashMap::new(),
            is_kept: false,
            seconds: 0.0,
            begun_at: Instant::now(),
            saved_at: Instant::now(),
            unfinished: Vec::new(),
            lock: None,
        };
        if let Some((root, folder)) = work.root.clone().zip(work.folder.clone()) {
            work.take(&root, &folder)?;
        }
        Ok(work)
    }

    fn take(&mut self, root: &Path, folder: &Path) -> Result<()> {
        let Keeping { layout, run, wait } = self.keeping;
        self.clear_the_way()?;
        let path = folder.join(LOCK);
        let busy = || {
            let busy = format!("another {run} is writing {}", self.name().display());
            ensure!(wait, busy);
            self.observer.note(format!("{busy}; waiting for it to end").into());
            Ok(())
        };
        self.lock = loop {
            self.make_folder(folder)?;
            if let Some(lock) = Lock::take(&path, &busy)? {
                break Some(lock);
            }
        };
        self.begun_at = Instant::now();
        let has_state =
            self.read_state().map_or(true, |state| state.is_some_and(|state| state["empty"] != true));
        // Whoever deletes the lines or the finds means to start again.
        self.is_kept = match layout {
            Layout::Folder => has_state,
            Layout::Lines => is_filled(root),
            Layout::Finds => has_state && root.is_file(),
        };
        if layout == Layout::Finds {
            // The output has been spared, unless it is forced, if the folder has the work of another job.
            self.clear();
            self.unfinished = [folder.into(), path].map(Unfinished::new).into();
        }
        if self.output.place.file().is_some() && (self.is_kept || layout != Layout::Lines) {
            self.observer.keeps(self.what_is_kept().into());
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

    /// Whether an earlier run has left any work, or this one has saved some.
    pub fn is_kept(&self) -> bool {
        self.is_kept
    }

    fn what_is_kept(&self) -> String {
        let kept = match self.keeping.layout {
            Layout::Folder => "the work up to the last save is kept".into(),
            Layout::Lines => format!("the lines so far are in {}", self.root().display()),
            Layout::Finds if self.output.format == Format::Parquet => {
                "the table has the finds up to its last save".into()
            }
            Layout::Finds => "the finds are kept".into(),
        };
        kept + ", and the same command goes on from there"
    }

    /// Where the state is, if it is saved at all.
    pub fn state_path(&self) -> Option<PathBuf> {
        if self.keeping.layout == Layout::Finds {
            self.root.as_deref().map(search_state)
        } else {
            self.path(STATE)
        }
    }

    fn read_state(&self) -> Result<Option<Value>> {
        self.state_path().map_or(Ok(None), |path| read_json(&path))
    }

    /// The state that an earlier run has saved. The caller sees whether that was the same job, and if not
    /// must [give it up](Self::give_up).
    pub fn take_up<State: DeserializeOwned>(&mut self) -> Result<Option<State>> {
        let json = self.read_state();
        let field = |name| json.as_ref().ok()?.as_ref()?.get(name).cloned();
        (self.seconds, self.saved_at) =
            (field("seconds").and_then(|seconds| seconds.as_f64()).unwrap_or(0.0), Instant::now());
        if let Some(Value::String(run)) = field("run").filter(|run| run != self.keeping.run) {
            return self.give_up(format!("it was begun by a {run}")).map(|()| None);
        }
        json.and_then(|json| Ok(json.map(serde_json::from_value).transpose()?)).or_else(|error| {
            let why = format!("the checkpoint is damaged, or of another version of trawl ({error})");
            self.give_up(why).map(|()| None)
        })
    }

    /// The one rule for the work of another job: however little it is, only `force` throws it away.
    pub fn give_up(&mut self, why: impl Display) -> Result<()> {
        let (root, minutes) = (self.root().display(), self.minutes());
        let amount = if minutes > 1 { format!("{minutes} minutes of ") } else { String::new() };
        let work = match self.keeping.layout {
            Layout::Finds => "the work of another search",
            _ => "the unfinished work of another job",
        };
        ensure!(!self.is_kept || self.output.force, refusal(format!("{root} holds {amount}{work}; {why}")));
        self.forget();
        Ok(())
    }

    /// Drops what an earlier run has left, which is of no more use.
    pub fn forget(&mut self) {
        (self.is_kept, self.seconds) = (false, 0.0);
        self.clear();
    }

    pub fn since_save(&self) -> Duration {
        self.saved_at.elapsed()
    }

    /// The whole minutes that this run and the earlier ones have worked.
    pub fn minutes(&self) -> u64 {
        (self.all_seconds() / 60.0) as u64
    }

    fn all_seconds(&self) -> f64 {
        self.seconds + self.begun_at.elapsed().as_secs_f64()
    }

    /// Comes before every change to the work.
    pub fn check_held(&self) -> Result<()> {
        let (run, name) = (self.keeping.run, self.name().display());
        ensure!(
            self.lock.as_ref().is_none_or(Lock::is_held),
            "another {run} has taken over the writing of {name}, or its saved work was deleted"
        );
        Ok(())
    }

    /// `has_work` says whether it is worth keeping if the run fails.
    pub fn save(&mut self, state: &impl Serialize, has_work: bool) -> Result<()> {
        self.saved_at = Instant::now();
        let Some(path) = self.state_path() else { return Ok(()) };
        let mut json = serde_json::to_value(state)?;
        (json["version"], json["run"], json["seconds"], json["empty"]) =
            (VERSION.into(), self.keeping.run.into(), self.all_seconds().into(), (!has_work).into());
        let mut draft = Draft::of_file(&path, None, cannot_write(self.name()))?;
        draft.write_all(format!("{json:#}").as_bytes())?;
        self.check_held().and_then(|()| draft.finish())?;
        self.is_kept = has_work && self.output.place.file().is_some();
        self.saved_at = Instant::now();
        Ok(())
    }

    /// A log in the folder.
    pub fn log(&self, name: &str) -> Result<Log> {
        let failed = cannot_write(self.name());
        match self.path(name) {
            Some(path) => Log::open(&path.with_added_extension("log"), failed),
            None => Ok(Log { file: tempfile::tempfile().with_context(|| failed.clone())?, failed }),
        }
    }

    /// The lines so far, or a list of finds.
    pub fn own_log(&self) -> Result<Log> {
        Log::open(self.root(), cannot_write(self.root()))
    }
}
