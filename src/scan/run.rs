//! One scan from its checks to its table.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::journal::{self, Journal, State};
use super::recorder::Recorder;
use super::{Options, Tally};
use crate::input::Inputs;
use crate::output::{self, AtomicFile};
use crate::parallel;
use crate::table::{Kind, Metadata, Row, Shard, Status, Table};

/// Saved work that took longer than this is not thrown away for want of `--resume`.
const PRECIOUS_SECONDS: f64 = 600.0;

pub(crate) struct Scan {
    pub options: Options,
    pub output: PathBuf,
    /// Where the findings go, if `options` asks for them.
    pub findings: Option<PathBuf>,
    pub shard: Option<Shard>,
    pub threads: NonZeroUsize,
    /// Whether a row that is not `ok` ends the scan.
    pub strict: bool,
    pub resume: bool,
    /// The longest time between two saves.
    pub checkpoint: Duration,
}

/// Is told how a scan goes.
pub(crate) trait Watcher {
    fn note(&mut self, text: &str);
    /// The work begins, with `done` rows from an earlier run. A shard knows its `total`.
    fn begin(&mut self, inputs: &Arc<Inputs>, done: u64, total: Option<u64>);
    fn row(&mut self, row: &Row);
}

pub(crate) enum Outcome {
    Written(Tally),
    /// There was nothing to resume, for the table is finished. It has so many rows.
    AlreadyWhole(u64),
}

impl Scan {
    pub fn run(&self, mut inputs: Inputs, watcher: &mut impl Watcher) -> Result<Outcome> {
        self.check_outputs(&inputs)?;
        if self.shard.is_some() {
            inputs.keep_pipes()?;
        }
        let inputs = Arc::new(inputs);
        inputs.probe()?;
        let journal = Journal::lock(journal::folder(&self.output), || {
            let busy = format!("another scan is writing {}", self.output.display());
            ensure!(self.resume, busy);
            watcher.note(&format!("{busy}; waiting for it to end"));
            Ok(())
        })?;
        let metadata = Metadata::new(self.options.describe(), self.shard, inputs.fingerprints()?);
        let saved = self.saved(&journal, &metadata, watcher)?;
        // A finished table may hold the rows that `--strict` refuses.
        if self.resume
            && !self.strict
            && saved.is_none()
            && !inputs.has_pipe()
            && let Some(rows) = self.finished(&metadata)?
        {
            return Ok(Outcome::AlreadyWhole(rows));
        }
        // Every part gets the columns of the whole input, so that the parts read as one table.
        let census = self.shard.map(|_| inputs.census()).transpose()?;
        let share = self.shard.zip(census.as_ref()).map(|(shard, census)| shard.of(census.records));
        let state = saved.unwrap_or_else(|| State {
            metadata,
            segments: 0,
            tally: Tally::default(),
            digest: String::new(),
            columns: census.iter().flat_map(|census| &census.columns).map(|name| name.to_string()).collect(),
            seconds: 0.0,
        });
        let mut recorder =
            Recorder::new(journal, state, self.findings.clone(), self.options.with.clone(), self.checkpoint)?;
        let total = share.as_ref().map(|share| share.end - share.start);
        let mut records = inputs.share(share.unwrap_or(0..u64::MAX));
        ensure!(recorder.catch_up(&mut records)?, refusal(&self.output, "other input"));
        watcher.begin(&inputs, recorder.rows(), total);
        let examine = |record: Result<_, _>| record.map(|record| self.options.examine(record));
        parallel::map_in_order(records, self.threads, examine, |row| {
            let row = row?;
            if let Some(cause) = row.message().filter(|_| self.strict) {
                bail!("{}: {}: {cause} (--strict)", row.record.place(), row.status().name());
            }
            watcher.row(&row);
            recorder.push(row)
        })?;
        Ok(Outcome::Written(recorder.finish(&self.output, inputs.fingerprints()?)?))
    }

    fn outputs(&self) -> impl Iterator<Item = (&Path, Kind)> {
        let findings = self.findings.as_deref().map(|path| (path, Kind::Findings));
        findings.into_iter().chain([(self.output.as_path(), Kind::Puzzles)])
    }

    /// Refuses now what would otherwise fail, or do harm, when all the work is done.
    fn check_outputs(&self, inputs: &Inputs) -> Result<()> {
        for (path, _) in self.outputs().filter(|(path, _)| !output::is_device(path)) {
            inputs.refuse_output(path)?;
            output::check_ending(path, &["parquet"])?;
            AtomicFile::create(path)?;
        }
        let twice = self.findings.as_deref().map(output::target) == Some(output::target(&self.output));
        ensure!(!twice, "{}: the puzzles and the findings need a file each", self.output.display());
        Ok(())
    }

    /// The number of rows, if an earlier run has finished this very scan.
    fn finished(&self, now: &Metadata) -> Result<Option<u64>> {
        let mut rows = None;
        if self.outputs().all(|(path, _)| path.is_file()) {
            for (path, kind) in self.outputs() {
                let table = Table::open(path, kind).context("cannot resume")?;
                check_same(&table.metadata, now, path)?;
                rows = Some(table.rows);
            }
        }
        Ok(rows)
    }

    /// The work of an earlier run that is to be carried on.
    fn saved(&self, journal: &Journal, now: &Metadata, watcher: &mut impl Watcher) -> Result<Option<State>> {
        let folder = journal.folder().display();
        if self.resume {
            let Some(state) = journal.load()? else { return Ok(None) };
            check_same(&state.metadata, now, &self.output)?;
            let segments = (0..state.segments)
                .flat_map(|index| self.outputs().map(move |(_, kind)| journal.segment(kind, index)));
            for segment in segments {
                ensure!(segment.is_file(), "cannot resume: {} is gone; delete {folder}", segment.display());
            }
            let bad = state.tally.rows() - state.tally.with_status(Status::Ok);
            ensure!(!self.strict || bad == 0, "{bad} of the rows in {folder} are not ok (--strict)");
            return Ok(Some(state));
        }
        if let Some(state) = journal.load().ok().flatten().filter(|state| state.segments > 0) {
            ensure!(
                state.seconds < PRECIOUS_SECONDS,
                "{folder} holds {:.0} minutes of an unfinished scan: add --resume to go on with it, \
                 or delete that folder to start again",
                state.seconds / 60.0
            );
            watcher.note(&format!("starting again; --resume would have gone on from {folder}"));
        }
        Ok(None)
    }
}

fn check_same(earlier: &Metadata, now: &Metadata, output: &Path) -> Result<()> {
    let shard = |table: &Metadata| table.shard.map_or("none".into(), |shard| shard.to_string());
    let other_shard = || format!("other options (shard: {}, not {})", shard(earlier), shard(now));
    match now.difference(earlier).or_else(|| (earlier.shard != now.shard).then(other_shard)) {
        Some(difference) => bail!(refusal(output, &difference)),
        None => Ok(()),
    }
}

fn refusal(output: &Path, difference: &str) -> String {
    format!(
        "cannot resume {}: it was begun with {difference}; without --resume the scan starts again",
        output.display()
    )
}
