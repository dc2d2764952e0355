//! One scan from its checks to its table.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use arrow_array::RecordBatch;
use trawl_store::input::{self, Inputs, Record, Records};
use trawl_store::output::{self, AtomicFile, cannot_write};
use trawl_store::table::{Kind, Metadata, Row, Shard, Status, Step};
use trawl_work::parallel;

use super::assemble::Assembly;
use super::journal::{self, Journal, State};
use super::known::Known;
use super::old::{Census, Old};
use super::recorder::Recorder;
use super::resume::{self, Saved};
use super::{Options, Tally, patch};

pub(crate) struct Scan {
    /// Old tables add their own to these.
    pub options: Options,
    pub output: PathBuf,
    /// Whether the output is the first input, and is to be replaced.
    pub update: bool,
    /// Where the findings go, if `options` asks for them.
    pub findings: Option<PathBuf>,
    pub shard: Option<Shard>,
    /// The condition that has picked the rows of the tables among the inputs.
    pub condition: Option<String>,
    /// Whether to leave out the new puzzles that are morphs of old ones.
    pub skip_known: bool,
    pub lists: Option<Lists>,
    pub threads: NonZeroUsize,
    /// Whether a row that is not `ok` ends the scan.
    pub strict: bool,
    pub resume: bool,
    /// The longest time between two saves.
    pub checkpoint: Duration,
}

/// Lists that become columns of the table.
pub(crate) struct Lists {
    /// The file of each, by the column's name.
    pub files: BTreeMap<String, String>,
    /// Gives their values for the rows of the table at this path.
    pub join: Box<Join>,
}

type Join = dyn Fn(&Path) -> Result<RecordBatch> + Sync;

/// Is told how a scan goes.
pub(crate) trait Watcher {
    fn note(&mut self, text: &str);
    /// The work begins, with `done` rows from an earlier run. Without a `total`, it is all of `inputs`.
    fn begin(&mut self, inputs: &Arc<Inputs>, done: u64, total: Option<u64>);
    /// One more row is done.
    fn advance(&mut self);
    /// The row of this file and line is not `ok`, or has a column left null.
    fn message(&mut self, place: &str, status: Status, cause: &str);
}

pub(crate) enum Outcome {
    /// With the counts of the whole table, the options that it has, and how many of its rows are new.
    Written { tally: Tally, options: Options, added: Option<u64> },
    /// There was nothing to resume, for the table is finished. It has so many rows.
    AlreadyWhole(u64),
    /// The table that was to be updated lacks nothing.
    UpToDate(u64),
}

impl Scan {
    pub fn run(&self, open: impl FnOnce() -> Result<Inputs>, watcher: &mut impl Watcher) -> Result<Outcome> {
        // A table is read under its lock, lest another update replace it meanwhile.
        let early = self.update.then(|| self.lock(watcher)).transpose()?;
        let mut inputs = open()?;
        self.check_outputs(&inputs)?;
        let mut old = Old::take(&mut inputs, |text| watcher.note(text))?;
        self.check_old(&old)?;
        let known_rows =
            if self.skip_known { Known::leave_out_rows(&mut old, self.update, self.threads)? } else { 0 };
        let options = old.options(&self.options)?;
        let lasting = old.lasting(&options.catalogue)?;
        let census = old.census(&options.catalogue)?;
        ensure!(
            !self.strict || census.not_ok == 0,
            "{} of the old rows are not ok (--strict)",
            census.not_ok
        );
        if self.shard.is_some() || self.skip_known {
            inputs.keep_pipes()?;
        }
        if self.condition.is_none() && !old.tables.is_empty() {
            let is_whole = !self.leaves_rows_out(&old) && old.shard().is_none();
            let whole = if is_whole { old.inputs() } else { old.last_inputs() };
            for name in inputs.leave_out(&whole)? {
                watcher.note(&format!("{name} is in the table already"));
            }
        }
        inputs.avoid(census.sources.clone());
        let inputs = Arc::new(inputs);
        inputs.probe()?;
        let journal = early.map_or_else(|| self.lock(watcher), Ok)?;
        let patches = !census.missing.is_empty() || options.findings.is_some();
        if self.update && old.tables.len() == 1 && inputs.is_empty() && !patches && self.lists.is_none() {
            resume::check_spent(&journal, &old.tables[0].metadata)?;
            journal.discard();
            return Ok(Outcome::UpToDate(old.rows()));
        }
        let metadata = self.metadata(&options, &old, &census, &inputs)?;
        let saved = self.saved(&journal, &metadata, watcher)?;
        // A finished table may hold the rows that `--strict` refuses, and it has no hash of a list.
        if self.resume
            && !(self.strict || self.update || saved.is_some() || inputs.has_pipe())
            && self.lists.is_none()
            && let Some(rows) = self.finished(&metadata)?
        {
            return Ok(Outcome::AlreadyWhole(rows));
        }
        let known = self.skip_known.then(|| Known::find(&old, &inputs, self.threads)).transpose()?;

        let (mut columns, mut share, mut total) = (old.input_columns(), 0..u64::MAX, None);
        if let Some(shard) = self.shard {
            // Every part gets the columns of the whole input, so that the parts read as one table.
            let (new, before) = (inputs.census()?, old.rows());
            let own = shard.of(before + new.records);
            let more: Vec<_> =
                new.columns.iter().map(ToString::to_string).filter(|name| !columns.contains(name)).collect();
            columns.extend(more);
            old.keep(&own);
            share = own.start.saturating_sub(before)..own.end.saturating_sub(before);
            total = Some(share.end - share.start);
        }
        let patched = if patches { old.rows() } else { 0 };
        if patched > 0 && total.is_none() && !inputs.has_pipe() {
            total = inputs.census().ok().map(|new| new.records);
        }

        let fresh = State { metadata: metadata.clone(), segments: 0, bad_input: false, seconds: 0.0 };
        let mut saved = saved.unwrap_or_else(|| Saved { state: fresh.clone(), marks: Vec::new() });
        let records = self.catch_up(&mut saved, &inputs, share, &metadata)?;
        let state = State { segments: saved.marks.len(), seconds: saved.state.seconds, ..fresh };
        let mut recorder = Recorder::new(
            journal,
            (state, &saved.marks),
            columns,
            &options,
            &census.missing,
            self.checkpoint,
        )?;
        watcher.begin(&inputs, recorder.mark.old + recorder.mark.records, total.map(|total| patched + total));
        if recorder.mark.old < patched {
            self.patch(&old, &options, &mut recorder, watcher)?;
        }
        let scanned = self.scan(records, known.as_ref(), &options, &mut recorder, watcher);
        if let Err(error) = scanned.and_then(|()| Ok(inputs.check_unchanged()?)) {
            if error.is::<input::Error>() && recorder.save_for_repair()? {
                watcher.note("the rows so far are saved; once the input is repaired, --resume keeps those that it still gives");
            }
            return Err(error);
        }
        // Unless a list may yet be refused, the last segment is not put on record: the table is about
        // to be, and if that fails, no more is lost than by a kill.
        if self.lists.is_some() { recorder.save() } else { recorder.close().map(drop) }
            .with_context(|| cannot_write(&self.output))?;

        // The pipes have their fingerprints by now.
        let (mut metadata, mut tally) =
            (self.metadata(&options, &old, &census, &inputs)?, recorder.mark.tally.clone());
        tally.known += known_rows;
        if let Some(step) = metadata.steps.last_mut().filter(|_| self.skip_known) {
            step.known = Some(tally.known);
        }
        Assembly { options: &options, old: &old, lasting: &lasting, recorder, metadata }.write(self)?;
        // To the table that is updated, the rows of the other tables are new too.
        let merged = if self.update { old.rows() - old.tables[0].rows() as u64 } else { 0 };
        let added = (!old.tables.is_empty()).then(|| merged + tally.rows());
        if added.is_some() && self.output.is_file() {
            tally.recount(&self.output, &options.catalogue)?;
        }
        Ok(Outcome::Written { tally, options, added })
    }

    fn patch(
        &self,
        old: &Old,
        options: &Options,
        recorder: &mut Recorder<'_>,
        watcher: &mut impl Watcher,
    ) -> Result<()> {
        let names: Vec<_> =
            recorder.missing.iter().map(|&index| options.catalogue.entries()[index].name.as_str()).collect();
        if !names.is_empty() {
            let more = if names.len() > 10 { ", ..." } else { "" };
            watcher.note(&format!(
                "working out what the old rows lack: {}{more}",
                names[..names.len().min(10)].join(", ")
            ));
        }
        patch::each(old, recorder.mark.old, options, self.threads, |row| {
            if let Some(cause) = row.values.message.as_deref().filter(|_| row.has_new_message) {
                watcher.message(&format!("{}:{}", row.source, row.line), Status::Ok, cause);
            }
            watcher.advance();
            recorder.push_old(row)
        })
    }

    fn scan(
        &self,
        records: Records,
        known: Option<&Known>,
        options: &Options,
        recorder: &mut Recorder<'_>,
        watcher: &mut impl Watcher,
    ) -> Result<()> {
        #[expect(
            clippy::large_enum_variant,
            reason = "nearly all are rows, and a box would cost each an allocation"
        )]
        enum Done {
            Row(Row),
            Known(Record),
        }
        let examine = |record: Record| match known {
            Some(known) if known.has(&record) => Done::Known(record),
            _ => Done::Row(options.examine(record)),
        };
        parallel::map_in_order(
            records,
            self.threads,
            |record| record.map(examine),
            |done| {
                watcher.advance();
                let row = match done? {
                    Done::Row(row) => row,
                    Done::Known(record) => return recorder.pass_over(&record),
                };
                match row.message() {
                    Some(cause) if self.strict && row.status() != Status::Ok => {
                        bail!("{}: {}: {cause} (--strict)", row.record.place(), row.status().name())
                    }
                    Some(cause) => watcher.message(&row.record.place(), row.status(), cause),
                    None => {}
                }
                recorder.push(row)
            },
        )
    }

    fn lock(&self, watcher: &mut impl Watcher) -> Result<Journal> {
        Journal::lock(journal::folder(&self.output), || {
            let busy = format!("another scan is writing {}", self.output.display());
            ensure!(self.resume, busy);
            watcher.note(&format!("{busy}; waiting for it to end"));
            Ok(())
        })
    }

    /// Whether the old rows may be fewer than those of their inputs, a lone shard aside.
    fn leaves_rows_out(&self, old: &Old) -> bool {
        let mut steps = old.tables.iter().flat_map(|table| &table.metadata.steps);
        self.condition.is_some()
            || steps.any(|step| step.picked)
            || old.shard().is_none() && old.lacks_shards()
    }

    fn metadata(&self, options: &Options, old: &Old, census: &Census, inputs: &Inputs) -> Result<Metadata> {
        let new = inputs.fingerprints()?;
        // A shard that only gains columns is still that shard.
        let old_shard = old.shard().filter(|_| inputs.is_empty() && self.shard.is_none());
        let tables =
            old.tables.iter().map(|table| table.stored.fingerprints()).collect::<Result<Vec<_>, _>>()?;
        let missing = census.missing.iter().flat_map(|&index| &options.catalogue.entries()[index].columns);
        let step = Step {
            version: env!("CARGO_PKG_VERSION").into(),
            tables: tables.concat(),
            condition: self.condition.clone(),
            picked: self.leaves_rows_out(old) || old.shard() != old_shard,
            inputs: new.iter().map(|input| input.name.clone()).collect(),
            known: self.skip_known.then_some(0),
            columns: missing.map(|column| column.name.clone()).collect(),
            attached: self.lists.as_ref().map(|lists| lists.files.clone()).unwrap_or_default(),
        };
        let mut metadata =
            Metadata::new(options.describe(), self.shard.or(old_shard), [old.inputs(), new].concat());
        metadata.steps.extend(old.tables.iter().flat_map(|table| table.metadata.steps.clone()));
        metadata.steps.extend(
            (!old.tables.is_empty() || self.condition.is_some() || self.lists.is_some()).then_some(step),
        );
        Ok(metadata.listing(&options.catalogue))
    }

    pub(super) fn outputs(&self) -> impl Iterator<Item = (&Path, Kind)> {
        let findings = self.findings.as_deref().map(|path| (path, Kind::Findings));
        findings.into_iter().chain([(self.output.as_path(), Kind::Puzzles)])
    }

    /// Refuses now what would otherwise fail, or do harm, when all the work is done.
    fn check_outputs(&self, inputs: &Inputs) -> Result<()> {
        for (path, kind) in self.outputs().filter(|(path, _)| !output::is_device(path)) {
            match inputs.refuse_output(path) {
                Err(_) if kind == Kind::Puzzles && self.update => {}
                Err(error) if kind == Kind::Puzzles && output::ending(path).as_deref() == Some("parquet") => {
                    bail!("{error}; write --update in place of -o to change a table where it is")
                }
                other => other?,
            }
            output::check_ending(path, &["parquet"])?;
            AtomicFile::create(path)?;
        }
        let twice = self.findings.as_deref().map(output::target) == Some(output::target(&self.output));
        ensure!(!twice, "{}: the puzzles and the findings need a file each", self.output.display());
        Ok(())
    }

    fn check_old(&self, old: &Old) -> Result<()> {
        ensure!(
            !self.update || old.tables.first().is_some_and(|table| table.stored.path == self.output),
            "{}: only a table that is as a scan wrote it can be updated; -o makes a new one of its puzzles",
            self.output.display()
        );
        ensure!(
            !self.skip_known || !old.tables.is_empty(),
            trawl_work::usage::Usage(
                "--skip-known needs a table among the inputs; for lists there is `trawl dedupe`".into()
            )
        );
        Ok(())
    }
}
