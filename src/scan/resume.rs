//! What an earlier run has left, and how much of it can be kept.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};
use trawl_store::input::{self, Inputs, Records};
use trawl_store::table::{Metadata, Status, Table};

use super::journal::{Journal, Mark, State};
use super::recorder::hash;
use super::{Scan, Watcher};

/// Saved work that took longer than this is not thrown away for want of `--resume`.
const PRECIOUS_SECONDS: f64 = 600.0;

/// The work of an earlier run.
pub(super) struct Saved {
    pub state: State,
    /// One for each segment that is whole.
    pub marks: Vec<Mark>,
}

impl Scan {
    /// The number of rows, if an earlier run has finished this very scan.
    pub(super) fn finished(&self, now: &Metadata) -> Result<Option<u64>> {
        let mut rows = None;
        if self.outputs().all(|(path, _)| path.is_file()) {
            for (path, kind) in self.outputs() {
                let table = Table::open(path, kind).context("cannot resume")?;
                check_method(&table.metadata, now, path)?;
                now.other_inputs(&table.metadata).map_or(Ok(()), |difference| refuse(path, &difference))?;
                rows = Some(table.rows);
            }
        }
        Ok(rows)
    }

    /// The work that is to be carried on.
    pub(super) fn saved(
        &self,
        journal: &Journal,
        now: &Metadata,
        watcher: &mut impl Watcher,
    ) -> Result<Option<Saved>> {
        let folder = journal.folder().display();
        if !self.resume {
            if let Some(state) = journal.load().ok().flatten().filter(|state| state.segments > 0) {
                ensure!(
                    state.seconds < PRECIOUS_SECONDS,
                    "{folder} holds {:.0} minutes of an unfinished scan: add --resume to go on with it, \
                     or delete that folder to start again",
                    state.seconds / 60.0
                );
                watcher.note(&format!("starting again; --resume would have gone on from {folder}"));
            }
            return Ok(None);
        }
        let Some(state) = journal.load()? else { return Ok(None) };
        check_method(&state.metadata, now, &self.output)?;
        // The marks show whether the saved rows come again. But a shard's share depends on every input.
        let may_differ =
            now.shard.is_none() && (state.bad_input || now.inputs.first() == state.metadata.inputs.first());
        if let Some(difference) = now.other_inputs(&state.metadata).filter(|_| !may_differ) {
            refuse(&self.output, &difference)?;
        }
        let kinds: Vec<_> = self.outputs().map(|(_, kind)| kind).collect();
        let marks: Vec<_> = (0..state.segments).map_while(|index| journal.mark(index, &kinds)).collect();
        if marks.len() < state.segments {
            watcher.note(&format!(
                "{folder}: checkpoint {} of {} is damaged, so the work is done again from there",
                marks.len() + 1,
                state.segments
            ));
        }
        let bad = marks.last().map_or(0, |mark| mark.tally.rows() - mark.tally.with_status(Status::Ok));
        ensure!(!self.strict || bad == 0, "{bad} of the rows in {folder} are not ok (--strict)");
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
                        &self.output,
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

/// Fails if the journal holds any work but that which has made this table, and which a kill has left.
pub(super) fn check_spent(journal: &Journal, table: &Metadata) -> Result<()> {
    let is_spent = |state: State| {
        state.segments == 0
            || table.difference(&state.metadata).is_none() && table.other_tables(&state.metadata).is_none()
    };
    ensure!(
        journal.load()?.is_none_or(is_spent),
        "{} holds an unfinished scan: to go on with it, give its inputs and options again with --resume; \
         to give it up, delete that folder",
        journal.folder().display()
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
    bail!(
        "cannot resume {}: it was begun with {difference}; without --resume the scan starts again",
        output.display()
    )
}
