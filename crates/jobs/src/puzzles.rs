//! The puzzles that a request names.

use std::sync::Arc;

use anyhow::{Result, ensure};
use trawl_store::input::{Input, Inputs};
use trawl_store::table;
use trawl_work::{Observer, Total, usage};

use crate::with_sql;

#[derive(Clone, Default)]
pub struct Puzzles {
    pub inputs: Vec<Input>,
    /// In SQL. It picks the rows of the inputs that are tables.
    pub condition: Option<String>,
    /// Whether to read files, and not to map them into memory.
    pub no_mmap: bool,
}

impl Puzzles {
    pub fn of(inputs: Vec<Input>) -> Self {
        Self { inputs, ..Self::default() }
    }

    pub(crate) fn open(&self, observer: &Observer) -> Result<Inputs> {
        let own = observer.clone();
        let inputs = Inputs::list(&self.inputs, true, table::parts_of)?;
        let mut inputs = inputs.mmap(!self.no_mmap).on_note(move |note| own.note(note.into()));
        self.condition.iter().try_for_each(|condition| pick(&mut inputs, condition, observer))?;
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
