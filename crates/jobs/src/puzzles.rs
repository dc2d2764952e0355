//! The puzzles that a request names.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use trawl_store::input::{Content, Input, Inputs, Reading, Record};
use trawl_store::output::Output;
use trawl_store::table;
use trawl_work::{Observer, Progress, Stage, Total, usage};

use crate::{Sql, sql, with_sql};

#[derive(Clone, Default)]
pub struct Puzzles {
    pub inputs: Vec<Input>,
    /// It picks the rows of the inputs that are tables.
    pub condition: Option<Sql>,
    pub reading: Reading,
}

impl Puzzles {
    /// Their one record, which is a puzzle or pencil marks.
    pub fn only_record(&self, observer: &Observer) -> Result<Record> {
        let mut records = self.open(observer)?.records();
        let record = records.next().context("there is no puzzle")??;
        if let Content::Unreadable(cause) = &record.content {
            bail!("{}: {cause}", record.place());
        }
        if let Some(second) = records.next() {
            bail!("{}: a second puzzle, where only one is taken", second?.place());
        }
        Ok(record)
    }

    /// With `strict`, no file of a folder is skipped for not being text.
    pub(crate) fn strict(&self, strict: bool) -> Self {
        Self { reading: Reading { strict, ..self.reading }, ..self.clone() }
    }

    pub(crate) fn open(&self, observer: &Observer) -> Result<Inputs> {
        self.open_without(&[], observer)
    }

    /// For a job whose tables may lie in a folder that it reads.
    pub(crate) fn open_without(&self, outputs: &[&Path], observer: &Observer) -> Result<Inputs> {
        let own = observer.clone();
        let inputs = Inputs::list(&self.inputs, self.reading, outputs, Some(table::parts_of))?;
        let mut inputs = inputs.beside(sql::files(&self.condition)).on_note(move |note| own.note(note));
        self.condition.iter().try_for_each(|condition| pick(&mut inputs, &condition.text, observer))?;
        Ok(inputs)
    }
}

/// Counting the records takes a thousandth of a scan's time. A pipe's can't be counted.
pub(crate) fn total_of(inputs: &Arc<Inputs>) -> Total {
    let inputs = inputs.clone();
    match inputs.has_pipe() {
        true => Total::Unknown,
        false => Total::Countable(Box::new(move || Some(inputs.census().ok()?.records))),
    }
}

/// A stage for a job that says much of each puzzle. Printed, its results show by themselves how far it is.
pub(crate) fn progress_unless_printed<'a>(
    inputs: &Arc<Inputs>,
    output: &Output,
    observer: &'a Observer,
) -> Option<Progress<'a>> {
    (!output.is_standard())
        .then(|| Progress::begin(observer, Stage { total: total_of(inputs), ..Stage::default() }))
}

fn pick(inputs: &mut Inputs, condition: &str, observer: &Observer) -> Result<()> {
    let paths: Vec<_> = inputs.tables().map(|table| table.path.clone()).collect();
    ensure!(
        !paths.is_empty(),
        usage("a condition picks rows of a table, and no input is one: `trawl scan` makes it")
    );
    let (picked, mut start) = (with_sql::picked(&paths, condition, observer)?, 0);
    ensure!(
        picked.len() == inputs.tables().map(|table| table.height()).sum::<usize>(),
        "a table was changed while it was being read"
    );
    if picked.count_set_bits() == 0 {
        observer.note("no row meets the condition".into());
    }
    for table in inputs.tables() {
        table.picked = Some(picked.slice(start, table.height()));
        start += table.height();
    }
    Ok(())
}
