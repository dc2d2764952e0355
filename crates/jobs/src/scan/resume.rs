//! What an earlier run has left, and how much of it can be kept.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};
use trawl_store::input::{self, Inputs, Records};
use trawl_store::saved::SavedWork;
use trawl_store::table::{Metadata, Status, Table};
use trawl_work::message;

use super::Scan;
use super::recorder::hash;
use super::saved::{Mark, State, mark};

/// The work of an earlier run.
pub(super) struct Saved {
    pub state: State,
    /// One for each segment that is whole.
    pub marks: Vec<Mark>,
}

impl Scan<'_> {
    /// The number of rows, if an earlier run has finished this very scan.
    pub(super) fn finished(&self, now: &Metadata) -> Result<Option<u64>> {
        let mut rows = None;
        let files = self
            .outputs()
            .map(|(output, kind)| Some((output.place.file().filter(|path| path.is_file())?, kind)));
        if let Some(files) = files.collect::<Option<Vec<_>>>() {
            for (path, kind) in files {
                let table = Table::open(path, kind).context("cannot resume")?;
                check_method(&table.metadata, now, path)?;
                now.other_inputs(&table.metadata).map_or(Ok(()), |difference| refuse(path, &difference))?;
                rows = Some(table.rows);
            }
        }
        Ok(rows)
    }

    /// The work that is to be carried on.
    pub(super) fn saved(&self, work: &mut SavedWork, now: &Metadata) -> Result<Option<Saved>> {
        let Some(state) = work.take_up(|state: &State| state.segments > 0)? else { return Ok(None) };
        let folder = work.root().display();
        check_method(&state.metadata, now, self.name())?;
        // The marks show whether the saved rows come again. But a shard's share depends on every input.
        let may_differ =
            now.shard.is_none() && (state.bad_input || now.inputs.first() == state.metadata.inputs.first());
        if let Some(difference) = now.other_inputs(&state.metadata).filter(|_| !may_differ) {
            refuse(self.name(), &difference)?;
        }
        let kinds: Vec<_> = self.outputs().map(|(_, kind)| kind).collect();
        let marks: Vec<_> = (0..state.segments).map_while(|index| mark(work, index, &kinds)).collect();
        if marks.len() < state.segments {
            self.note(format!(
                "{folder}: checkpoint {} of {} is damaged, so the work is done again from there",
                marks.len() + 1,
                state.segments
            ));
        }
        let bad = marks.last().map_or(0, |mark| mark.tally.rows() - mark.tally.with_status(Status::Ok));
        ensure!(
            !self.request.strict || bad == 0,
            message!("{bad} of the rows in {folder} are not ok (", [strict], ")")
        );
        Ok(Some(Saved { state, marks }))
    }

    /// The records of the share that are still to be done. After a repair, the saved segments are kept
    /// up to the first whose records are no longer the same.
    pub(super) fn catch_up(
        &self,
        saved: &mut Saved,
        inputs: &Arc<Inputs>,
        share: Range<u64>,
        now: &Metadata,
    ) -> Result<Records> {
        let (mut records, mut done) = (inputs.share(share.clone()), 0);
        for (index, mark) in saved.marks.iter().enumerate() {
            let mut digest = Sha256::new();
            for record in records.by_ref().take((mark.records - done).try_into()?) {
                hash(&record?, &mut digest);
            }
            if input::hex(digest) != mark.digest {
                if !saved.state.bad_input || inputs.has_pipe() {
                    refuse(
                        self.name(),
                        &now.other_inputs(&saved.state.metadata).unwrap_or("other input".into()),
                    )?;
                }
                saved.marks.truncate(index);
                return Ok(inputs.share(share.start + done..share.end));
            }
            done = mark.records;
        }
        Ok(records)
    }
}

/// Fails if there is any work but that which has made this table, and which a kill has left.
pub(super) fn check_spent(work: &SavedWork, table: &Metadata) -> Result<()> {
    let is_spent = |(state, _): (State, _)| {
        state.segments == 0
            || table.difference(&state.metadata).is_none() && table.other_tables(&state.metadata).is_none()
    };
    let folder = work.root().display();
    let advice =
        message!("give its inputs and options again with ", [resume], "; to give it up, delete that folder");
    ensure!(
        work.load()?.is_none_or(is_spent),
        message!("{folder} holds an unfinished scan: to go on with it, ").and(advice)
    );
    Ok(())
}

fn check_method(earlier: &Metadata, now: &Metadata, output: &Path) -> Result<()> {
    let shard = |table: &Metadata| table.shard.map_or("none".into(), |shard| shard.to_string());
    let other_shard = || format!("other options (shard: {}, not {})", shard(earlier), shard(now));
    let difference = now.other_method(earlier).or_else(|| now.other_tables(earlier));
    let difference = difference.or_else(|| (earlier.shard != now.shard).then(other_shard));
    difference.map_or(Ok(()), |difference| refuse(output, &difference))
}

fn refuse(output: &Path, difference: &str) -> Result<()> {
    let name = output.display();
    bail!(message!(
        "cannot resume {name}: it was begun with {difference}; without ",
        [resume],
        " the scan starts again"
    ))
}
