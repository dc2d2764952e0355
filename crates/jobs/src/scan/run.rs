//! One scan from its checks to its table.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use indicatif::HumanCount;
use trawl_engine::Control;
use trawl_store::input::{self, Input, Inputs, Record, Records, paths};
use trawl_store::output::{AlsoAnInput, Format, Output, Place, ending, target};
use trawl_store::saved::{Keeping, Layout, SavedWork};
use trawl_store::table::{Kind, Metadata, Row, Status, Step};
use trawl_work::{Message, Observer, Progress, Stage, Total, message, usage};

use super::assemble::Assembly;
use super::known::Known;
use super::old::{Census, Old};
use super::recorder::Recorder;
use super::resume::{self, Saved};
use super::saved::State;
use super::{Options, Outcome, Request, patch};
use crate::Puzzles;
use crate::failures::BadLines;
use crate::puzzles::total_of;
use crate::with_sql::check_lasting;
use crate::workers::Workers;

/// A request whose outputs may be written.
pub(super) struct Scan<'a> {
    pub request: &'a Request,
    table: Output,
    pub findings: Option<Output>,
    workers: Workers<'a>,
    pub observer: &'a Observer,
}

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<Outcome> {
    let (workers, options) = (Workers::new(request.threads, control)?, request.options()?);
    request.attach.iter().try_for_each(check_lasting)?;
    let mut reads = paths(&request.patterns);
    reads.extend(request.attach.iter().map(|list| list.path.clone()));
    let output =
        |place: &Place, reads: &[PathBuf]| Output::new(&place.clone().into(), &[Format::Parquet], reads);
    let (mut puzzles, mut early): (Puzzles, _) = (request.puzzles.clone(), None);
    if let Some(path) = request.table.path().filter(|_| request.update) {
        puzzles.inputs.retain(|input| input.path().is_none_or(|own| target(own) != target(path)));
        puzzles.inputs.insert(0, Input::Path(path.into()));
        // A table is read under its lock, lest another update replace it meanwhile.
        let table = output(&request.table, &reads)?;
        early = Some((lock(&table, request, observer)?, table));
    }
    let (inputs, (early, table)) = (puzzles.open(observer)?, early.unzip());
    reads.extend(inputs.paths());
    let findings = request.findings.as_ref().map(|place| output(place, &reads)).transpose()?;
    let table = table.map_or_else(|| output(&request.table, &reads), Ok).map_err(|error| {
        if !error.is::<AlsoAnInput>() || request.table.path().and_then(ending).as_deref() != Some("parquet") {
            return error;
        }
        message!("{error}; write ", [update], " in place of -o to change a table where it is").into()
    })?;
    if let Some((findings, table)) = request.findings.as_ref().and_then(Place::path).zip(request.table.path())
    {
        ensure!(
            target(findings) != target(table),
            "{}: the puzzles and the findings need a file each",
            table.display()
        );
    }
    Scan { request, table, findings, workers, observer }.run(inputs, &options, early)
}

fn lock(table: &Output, request: &Request, observer: &Observer) -> Result<SavedWork> {
    let keeping =
        Keeping { layout: Layout::Folder, run: "scan", resume: Some(request.resume), wait: request.resume };
    SavedWork::open(table, keeping, observer)
}

/// What is told of the rows as they come.
struct Report<'a> {
    progress: Progress<'a>,
    bad: BadLines<'a>,
}

impl Scan<'_> {
    fn run(&self, mut inputs: Inputs, asked: &Options, early: Option<SavedWork>) -> Result<Outcome> {
        let mut old = Old::take(&mut inputs, self.observer)?;
        self.check_old(&old)?;
        let known_rows = if self.request.skip_known {
            Known::leave_out_rows(&mut old, self.request.update, self.workers)?
        } else {
            0
        };
        let options = old.options(asked)?;
        let lasting = old.lasting(&options.catalogue)?;
        let census = old.census(&options.catalogue)?;
        ensure!(
            !self.request.strict || census.not_ok == 0,
            Message::from(census.not_ok.to_string()).and(message!(
                " of the old rows are not ok (",
                [strict],
                ")"
            ))
        );
        if self.request.shard.is_some() || self.request.skip_known {
            inputs.keep_pipes()?;
        }
        if self.request.puzzles.condition.is_none() && !old.tables.is_empty() {
            let is_whole = !self.leaves_rows_out(&old) && old.shard().is_none();
            let whole = if is_whole { old.inputs() } else { old.last_inputs() };
            for name in inputs.leave_out(&whole)? {
                self.note(format!("{name} is in the table already"));
            }
        }
        inputs.avoid(census.sources.clone());
        let inputs = Arc::new(inputs);
        inputs.probe()?;
        let mut work = early.map_or_else(|| lock(&self.table, self.request, self.observer), Ok)?;
        let patches = !census.missing.is_empty() || options.findings.is_some();
        if self.request.update
            && old.tables.len() == 1
            && inputs.is_empty()
            && !patches
            && self.request.attach.is_empty()
        {
            resume::check_spent(&work, &old.tables[0].metadata)?;
            work.discard();
            self.note(message!(
                "there is nothing to add: name new puzzles (`-` for standard input), or columns with ",
                [with]
            ));
            return Ok(Outcome::UpToDate(old.rows()));
        }
        let metadata = self.metadata(&options, &old, &census, &inputs)?;
        let saved = self.saved(&mut work, &metadata)?;
        // A finished table may hold the rows that `--strict` refuses, and it has no hash of a list.
        if self.request.resume
            && !(self.request.strict || self.request.update || saved.is_some() || inputs.has_pipe())
            && self.request.attach.is_empty()
            && let Some(rows) = self.finished(&metadata)?
        {
            return Ok(Outcome::AlreadyWhole(rows));
        }
        let known = self.request.skip_known.then(|| Known::find(&old, &inputs, self.workers)).transpose()?;

        let (mut columns, mut share, mut total) = (old.input_columns(), 0..u64::MAX, None);
        if let Some(shard) = self.request.shard {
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

        let fresh = State { metadata: metadata.clone(), segments: 0, bad_input: false };
        let mut saved = saved.unwrap_or_else(|| Saved { state: fresh.clone(), marks: Vec::new() });
        let records = self.catch_up(&mut saved, &inputs, share, &metadata)?;
        let state = State { segments: saved.marks.len(), ..fresh };
        let mut recorder = Recorder::new(
            work,
            (state, &saved.marks),
            columns,
            &options,
            &census.missing,
            self.request.checkpoint,
        )?;
        let done = recorder.mark.old + recorder.mark.records;
        if done > 0 {
            self.note(format!("resuming after {} rows", HumanCount(done)));
        }
        let total = total.map_or_else(|| total_of(&inputs), |total| Total::Known(patched + total));
        let report = &mut Report {
            progress: Progress::begin(self.observer, Stage { done, total, ..Stage::default() }),
            bad: BadLines::new(
                "more lines are not ok; the table's `status` and `message` have them all",
                self.observer,
            ),
        };
        if recorder.mark.old < patched {
            self.patch(&old, &options, &mut recorder, report)?;
        }
        let scanned = self.scan(records, known.as_ref(), &options, &mut recorder, report);
        if let Err(error) = scanned.and_then(|()| Ok(inputs.check_unchanged()?)) {
            if error.is::<input::Error>() && recorder.save_for_repair()? {
                self.note(message!(
                    "the rows so far are saved; once the input is repaired, ",
                    [resume],
                    " keeps those that it still gives"
                ));
            }
            return Err(error);
        }
        // Unless a list may yet be refused, the last segment is not put on record: the table is about
        // to be, and if that fails, no more is lost than by a kill.
        if !self.request.attach.is_empty() { recorder.save() } else { recorder.close().map(drop) }?;

        // The pipes have their fingerprints by now.
        let (mut metadata, mut tally) =
            (self.metadata(&options, &old, &census, &inputs)?, recorder.mark.tally.clone());
        tally.known += known_rows;
        if let Some(step) = metadata.steps.last_mut().filter(|_| self.request.skip_known) {
            step.known = Some(tally.known);
        }
        Assembly { options: &options, old: &old, lasting: &lasting, recorder, metadata }.write(self)?;
        // To the table that is updated, the rows of the other tables are new too.
        let merged = if self.request.update { old.rows() - old.tables[0].rows() as u64 } else { 0 };
        let added = (!old.tables.is_empty()).then(|| merged + tally.rows());
        if let Some(path) = self.table.place.file().filter(|_| added.is_some()) {
            tally.recount(path, &options.catalogue)?;
        }
        if let Some(limit) = options.findings.filter(|_| tally.cut > 0) {
            let cut = HumanCount(tally.cut);
            self.note(message!(
                "puzzles whose findings are cut at {limit} (",
                [max_findings],
                ") or by a limit of work, and marked `cut`: {cut}"
            ));
        }
        Ok(Outcome::Written { tally, catalogue: options.catalogue.clone(), added })
    }

    fn patch(
        &self,
        old: &Old,
        options: &Options,
        recorder: &mut Recorder<'_>,
        report: &mut Report<'_>,
    ) -> Result<()> {
        let names: Vec<_> =
            recorder.missing.iter().map(|&index| options.catalogue.entries()[index].name.as_str()).collect();
        if !names.is_empty() {
            let more = if names.len() > 10 { ", ..." } else { "" };
            self.note(format!(
                "working out what the old rows lack: {}{more}",
                names[..names.len().min(10)].join(", ")
            ));
        }
        patch::each(old, recorder.mark.old, options, self.workers, |row| {
            if let Some(cause) = row.values.message.as_deref().filter(|_| row.has_new_message) {
                report.bad.add(format!("{}:{}: {cause}", row.source, row.line));
            }
            report.progress.advance(1);
            recorder.push_old(row)
        })
    }

    fn scan(
        &self,
        records: Records,
        known: Option<&Known>,
        options: &Options,
        recorder: &mut Recorder<'_>,
        report: &mut Report<'_>,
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
            _ => Done::Row(options.examine(record, self.workers.control)),
        };
        self.workers.map(
            records,
            |record| record.map(examine),
            |done| {
                report.progress.advance(1);
                let row = match done? {
                    Done::Row(row) => row,
                    Done::Known(record) => return recorder.pass_over(&record),
                };
                if let Some(cause) = row.message() {
                    let (place, status) = (row.record.place(), row.status());
                    let named =
                        if status == Status::Ok { String::new() } else { format!("{}: ", status.name()) };
                    let words = format!("{place}: {named}{cause}");
                    match status {
                        _ if self.request.strict && status != Status::Ok => {
                            bail!(message!("{words} (", [strict], ")"))
                        }
                        Status::Failed => self.note(words),
                        _ => report.bad.add(words),
                    }
                }
                recorder.push(row)
            },
        )
    }

    /// Whether the old rows may be fewer than those of their inputs, a lone shard aside.
    fn leaves_rows_out(&self, old: &Old) -> bool {
        let mut steps = old.tables.iter().flat_map(|table| &table.metadata.steps);
        self.request.puzzles.condition.is_some()
            || steps.any(|step| step.picked)
            || old.shard().is_none() && old.lacks_shards()
    }

    fn metadata(&self, options: &Options, old: &Old, census: &Census, inputs: &Inputs) -> Result<Metadata> {
        let new = inputs.fingerprints()?;
        // A shard that only gains columns is still that shard.
        let old_shard = old.shard().filter(|_| inputs.is_empty() && self.request.shard.is_none());
        let tables =
            old.tables.iter().map(|table| table.stored.fingerprints()).collect::<Result<Vec<_>, _>>()?;
        let missing = census.missing.iter().flat_map(|&index| &options.catalogue.entries()[index].columns);
        let step = Step {
            version: env!("CARGO_PKG_VERSION").into(),
            tables: tables.concat(),
            condition: self.request.puzzles.condition.clone(),
            picked: self.leaves_rows_out(old) || old.shard() != old_shard,
            inputs: new.iter().map(|input| input.name.clone()).collect(),
            known: self.request.skip_known.then_some(0),
            columns: missing.map(|column| column.name.clone()).collect(),
            attached: self
                .request
                .attach
                .iter()
                .map(|list| (list.name.clone(), list.path.display().to_string()))
                .collect(),
        };
        let mut metadata =
            Metadata::new(options.describe(), self.request.shard.or(old_shard), [old.inputs(), new].concat());
        metadata.steps.extend(old.tables.iter().flat_map(|table| table.metadata.steps.clone()));
        metadata.steps.extend(
            (!old.tables.is_empty()
                || self.request.puzzles.condition.is_some()
                || !self.request.attach.is_empty())
            .then_some(step),
        );
        Ok(metadata.listing(&options.catalogue))
    }

    pub(super) fn outputs(&self) -> impl Iterator<Item = (&Output, Kind)> {
        self.findings.iter().map(|output| (output, Kind::Findings)).chain([(&self.table, Kind::Puzzles)])
    }

    /// The table's, as it was named.
    pub(super) fn name(&self) -> &Path {
        self.table.place.path().unwrap_or(Path::new("the table"))
    }

    pub(super) fn note(&self, note: impl Into<Message>) {
        self.observer.note(note.into());
    }

    fn check_old(&self, old: &Old) -> Result<()> {
        ensure!(
            !self.request.update || old.tables.first().is_some_and(|table| table.stored.path == self.name()),
            "{}: only a table that is as a scan wrote it can be updated; -o makes a new one of its puzzles",
            self.name().display()
        );
        ensure!(
            !self.request.skip_known || !old.tables.is_empty(),
            usage(message!(
                [skip_known],
                " needs a table among the inputs; for lists there is `trawl dedupe`"
            ))
        );
        Ok(())
    }
}
