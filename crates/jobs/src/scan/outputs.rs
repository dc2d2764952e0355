//! Opening a scan's inputs and outputs, and sparing the tables that it would replace.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use trawl_engine::Control;
use trawl_store::input::{Input, Inputs, paths};
use trawl_store::output::{AlsoAnInput, Destination, Earlier, Format, Output, Place, ending, is_same_target};
use trawl_store::saved::{Keeping, Layout, SavedWork};
use trawl_store::table::{Kind, Metadata, Table};
use trawl_work::{Message, Observer, message};

use super::{Outcome, Request, Scan};
use crate::with_sql::Lists;
use crate::workers::Workers;

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<Outcome> {
    let (workers, options) = (Workers::new(request.threads, control)?, request.options(observer)?);
    let lists = Lists::read(&request.attach, request.puzzles.reading.encoding, observer)?;
    let mut reads = [paths(&request.patterns), lists.paths()].concat();
    let output = |place: &Place, reads: &[PathBuf], own: &[Earlier]| {
        let to = Destination { place: place.clone(), format: None, force: request.force };
        Output::continuing(&to, &[Format::Parquet], reads, own)
    };
    let (mut puzzles, mut early) = (request.puzzles.strict(request.strict), None);
    if let Some(path) = request.table.path().filter(|_| request.update) {
        puzzles.inputs.retain(|input| input.path().is_none_or(|own| !is_same_target(own, path)));
        puzzles.inputs.insert(0, Input::Path(path.into()));
        // A table is read under its lock, lest another update replace it meanwhile.
        let table = output(&request.table, &[], &[Earlier::Work, Earlier::Table, Earlier::Finds])?;
        early = Some((lock(&table, request, observer)?, table));
    }
    let own: Vec<&Path> = request.findings.iter().chain([&request.table]).filter_map(Place::file).collect();
    let (inputs, (early, table)) = (puzzles.open_without(&own, observer)?, early.unzip());
    reads.extend(inputs.paths());
    let findings =
        request.findings.as_ref().map(|place| output(place, &reads, &[Earlier::Table])).transpose()?;
    let table = table.map_or_else(|| output(&request.table, &reads, &[Earlier::Work, Earlier::Table]), Ok);
    let table = table.map_err(|error| {
        if !error.is::<AlsoAnInput>() || request.table.path().and_then(ending).as_deref() != Some("parquet") {
            return error;
        }
        message!("{error}; write ", [update], " in place of -o to change a table where it is").into()
    })?;
    if let Some((findings, table)) = request.findings.as_ref().and_then(Place::path).zip(request.table.path())
    {
        ensure!(
            !is_same_target(findings, table),
            "{}: the puzzles and the findings need a file each",
            table.display()
        );
    }
    Scan { request, table, findings, workers, observer }.run(inputs, &options, lists, early)
}

pub(super) fn lock(table: &Output, request: &Request, observer: &Observer) -> Result<SavedWork> {
    SavedWork::open(table, Keeping { layout: Layout::Folder, run: "scan", wait: request.resume }, observer)
}

impl Scan<'_> {
    pub(super) fn outputs(&self) -> impl Iterator<Item = (&Output, Kind)> {
        self.findings.iter().map(|output| (output, Kind::Findings)).chain([(&self.table, Kind::Puzzles)])
    }

    /// Fails if a table that is worth keeping would be replaced, and not made again.
    pub(super) fn spare_tables(&self, metadata: &Metadata, inputs: &Inputs) -> Result<()> {
        for (output, kind) in
            self.outputs().filter(|&(_, kind)| kind == Kind::Findings || !self.request.update)
        {
            let Err(refusal) = output.spare_earlier(Earlier::Table) else { continue };
            let (own, earlier) = (
                Metadata { table: kind, ..metadata.clone() },
                output.place.file().map(|path| Table::open(path, kind)),
            );
            let is_complete = self.request.timeout.is_none();
            let is_made_again = matches!(earlier, Some(Ok(earlier))
                if is_complete && earlier.parts[0].is_original() && own.makes_again(&earlier.metadata, |input| inputs.has(input)));
            let advice = message!("; ", [update], " in place of -o adds to it");
            ensure!(
                is_made_again,
                refusal.downcast::<Message>()?.and(if kind == Kind::Puzzles { advice } else { "".into() })
            );
        }
        Ok(())
    }
}
