//! What the Python package in `python/` needs. It is no part of the library's interface.
//!
//! The package runs the command's own subcommands, so that options, results and messages are the same.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{io, thread};

use anyhow::{Context, Result, bail, ensure};
use arrow_array::RecordBatch;
use trawl_engine::caller::{self, Caller};
use trawl_engine::grid::{Position, Puzzle};
use trawl_engine::patterns::Finding;
use trawl_render::digest::{Detail, Digest};
use trawl_render::svg::{Figure, Picture};
use trawl_render::{png, text};
use trawl_store::input::{self, Content, Inputs, Record};
use trawl_store::table::{self, Kind};
use trawl_work::parallel;

use crate::cli;

/// The command's version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A subcommand at work on a thread of its own.
pub struct Run {
    caller: Arc<Caller>,
    ended: mpsc::Receiver<Result<Result<()>, String>>,
}

/// What a run has left.
pub struct Ended {
    /// What the command writes to standard output.
    pub output: Vec<u8>,
    /// What it writes to standard error, but for the error.
    pub messages: Vec<String>,
    /// Its outcome, or else the message of a panic.
    pub outcome: Result<Result<()>, String>,
}

impl Run {
    /// Starts `trawl` with these arguments. One that is the name of a list stands for its items.
    pub fn start(arguments: Vec<OsString>, lists: HashMap<String, Vec<String>>) -> io::Result<Self> {
        let (caller, (end, ended)) = (Arc::new(Caller::new(lists)), mpsc::channel());
        let own = caller.clone();
        thread::Builder::new().stack_size(parallel::STACK).spawn(move || {
            caller::work_for(Some(own));
            let outcome = parallel::catch(|| cli::run(arguments));
            let _ = end.send(outcome);
        })?;
        Ok(Self { caller, ended })
    }

    /// Asks it to end soon. Work that was saved for `--resume` stays.
    pub fn stop(&self) {
        self.caller.stop();
    }

    /// `None` if it is still at work after so long.
    pub fn wait(&mut self, time: Duration) -> Option<Ended> {
        let outcome = match self.ended.recv_timeout(time) {
            Ok(outcome) => outcome,
            Err(mpsc::RecvTimeoutError::Timeout) => return None,
            Err(mpsc::RecvTimeoutError::Disconnected) => Err("it was stopped".into()),
        };
        Some(Ended { output: self.caller.take_output(), messages: self.caller.take_messages(), outcome })
    }
}

/// The operating system's failure behind an error, if there is one.
pub fn io_error(error: &anyhow::Error) -> Option<io::ErrorKind> {
    error.chain().find_map(|cause| match cause.downcast_ref::<input::Error>() {
        Some(error) => error.io_error(),
        None => cause.downcast_ref().map(io::Error::kind),
    })
}

/// The one record of a file or a text, which is a puzzle or pencil marks.
pub fn only_record(argument: &Path) -> Result<Record> {
    let mut records = Inputs::list([argument], true, table::parts_of)?.records();
    let record = records.next().context("there is no puzzle")??;
    if let Content::Unreadable(cause) = &record.content {
        bail!("{}: {cause}", record.place());
    }
    if let Some(second) = records.next() {
        bail!("{}: a second puzzle, where only one is taken", second?.place());
    }
    Ok(record)
}

/// A table or a folder of its parts, checked against its checksums.
pub struct Table(table::Table);

impl Table {
    /// `findings` chooses between the two tables that a folder may hold.
    pub fn open(path: &Path, findings: bool) -> Result<Self> {
        let open = |kind| table::Table::open(path, kind).map(Self);
        match findings {
            true => open(Kind::Findings),
            false if path.is_file() => open(Kind::Puzzles).or_else(|_| open(Kind::Findings)),
            false => open(Kind::Puzzles),
        }
    }

    /// Hands on these columns or else all, in at least one batch.
    pub fn read(
        &self,
        columns: Option<&[String]>,
        take: &mut dyn FnMut(RecordBatch) -> Result<()>,
    ) -> Result<()> {
        for part in &self.0.parts {
            let all = part.schema().fields().iter().map(|field| field.name());
            let names: Vec<&str> = match columns {
                Some(columns) => columns.iter().map(String::as_str).collect(),
                None => all.map(String::as_str).collect(),
            };
            for name in &names {
                ensure!(part.has(name), "{}: there is no column `{name}`", part.path.display());
            }
            if part.groups().sum::<usize>() == 0 {
                take(RecordBatch::new_empty(part.schema().clone()))?;
            }
            for group in 0..part.groups().count() {
                part.read(group, &names, None)?.into_iter().try_for_each(&mut *take)?;
            }
        }
        Ok(())
    }
}

/// The findings that `trawl show` prints, in its order, and what it says of the rest.
pub fn digest(findings: Vec<Finding>, cut: bool, all: bool, names: &[String]) -> (Vec<Finding>, Vec<String>) {
    let Digest { findings, notes } = Digest::new(findings, cut, Detail::new(all, names));
    (findings, notes)
}

/// A finding's title, argument and eliminations, or without one the pencil-mark grid.
pub fn text(position: &Position, finding: Option<&Finding>) -> String {
    finding.map_or_else(|| text::pencil_marks(position), |finding| text::finding(position, finding, 0))
}

/// The board, with the finding drawn on it.
pub fn svg(givens: Option<&Puzzle>, position: &Position, finding: Option<&Finding>) -> String {
    let board = Picture::new(givens, position);
    match finding {
        Some(finding) => {
            board.figure(Figure::of_finding(finding, position)).title(text::title(finding)).to_string()
        }
        None => board.to_string(),
    }
}

/// A picture from [`svg`] as PNG.
pub fn png(svg: &str) -> Result<Vec<u8>> {
    png::png(svg)
}
