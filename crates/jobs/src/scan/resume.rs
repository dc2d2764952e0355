//! What an earlier run has left, and how much of it can be kept.

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};
use trawl_store::input::{self, Inputs};
use trawl_store::saved::SavedWork;
use trawl_store::table::{Kind, Metadata, Status, Table};
use trawl_work::message;

use super::Scan;
use super::new_records::{Supplied, Supply};
use super::recorder::hash;
use super::saved::{Mark, State, mark};

/// The work of an earlier run.
pub(super) struct Saved {
    state: State,
    /// One for each segment that is whole.
    marks: Vec<Mark>,
}

impl Scan<'_> {
    /// The number of rows, if an earlier run has finished this very scan.
    pub(super) fn finished(&self, now: &Metadata) -> Result<Option<u64>> {
        let files = self
            .outputs()
            .map(|(output, kind)| Some((output.place.file().filter(|path| path.is_file())?, kind)));
        let Some(files) = files.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let rows = files.into_iter().try_fold(0, |_, (path, kind)| {
            let (Table { metadata, rows, .. }, name) =
                (Table::open(path, kind).context("cannot resume")?, path.display());
            match other_method(&metadata, now).or_else(|| now.other_inputs(&metadata)) {
                Some(difference) => {
                    bail!(message!(
                        "cannot resume {name}: it was made with {difference}; ",
                        [force],
                        " makes it anew"
                    ))
                }
                None => Ok(rows),
            }
        });
        if self.request.force { Ok(rows.ok()) } else { rows.map(Some) }
    }

    /// The work that is to be carried on, if its records come again.
    pub(super) fn saved(
        &self,
        work: &mut SavedWork,
        now: &Metadata,
        inputs: &Inputs,
    ) -> Result<Option<Saved>> {
        let Some(state) = work.take_up::<State>()? else { return Ok(None) };
        // The marks show whether the saved rows come again. But a shard's share depends on every input.
        let may_differ =
            now.shard.is_none() && (state.bad_input || now.inputs.first() == state.metadata.inputs.first());
        let other_inputs = || now.other_inputs(&state.metadata).filter(|_| !may_differ);
        // A pipe could not be read again, if it turned out to bring other puzzles.
        let piped = || (self.request.force && inputs.has_pipe()).then(|| "a pipe".into());
        if let Some(difference) = other_method(&state.metadata, now).or_else(other_inputs).or_else(piped) {
            let table = self.table.place.file().and_then(|path| Table::open(path, Kind::Puzzles).ok());
            match table.is_some_and(|table| is_spent(&state, &table.metadata)) {
                true => work.forget(),
                false => work.give_up(format!("it was begun with {difference}"))?,
            }
            return Ok(None);
        }
        let (folder, kinds) = (work.root().display(), Vec::from_iter(self.outputs().map(|(_, kind)| kind)));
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

    /// The marks of the segments that are kept, and the records that are still to be done. After a repair,
    /// the saved segments are kept up to the first whose records are no longer the same.
    pub(super) fn catch_up(
        &self,
        work: &mut SavedWork,
        saved: Option<Saved>,
        supply: &Supply,
        now: &Metadata,
    ) -> Result<(Vec<Mark>, Supplied)> {
        let (mut records, mut done) = (supply.records(0)?, 0);
        let Some(Saved { state, mut marks }) = saved else { return Ok((Vec::new(), records)) };
        for index in 0..marks.len() {
            let mut digest = Sha256::new();
            for record in records.by_ref().take((marks[index].records - done).try_into()?) {
                hash(&record?, &mut digest);
            }
            if input::hex(digest) != marks[index].digest {
                marks.truncate(index);
                if !state.bad_input || supply.inputs.has_pipe() {
                    let difference = now.other_inputs(&state.metadata).unwrap_or("other input".into());
                    work.give_up(format!("it was begun with {difference}"))?;
                    (marks, done) = (Vec::new(), 0);
                }
                drop(records);
                return Ok((marks, supply.records(done)?));
            }
            done = marks[index].records;
        }
        Ok((marks, records))
    }
}

/// Whether the work has made this table, and only a kill has left it.
fn is_spent(state: &State, table: &Metadata) -> bool {
    table.difference(&state.metadata).is_none()
        && table.shard == state.metadata.shard
        && table.other_tables(&state.metadata).is_none()
}

/// For an update that has nothing to do.
pub(super) fn give_up_unless_spent(work: &mut SavedWork, table: &Metadata) -> Result<()> {
    match work.take_up()? {
        Some(state) if !is_spent(&state, table) => {
            work.give_up("to go on with it, give its inputs and options again")
        }
        _ => Ok(()),
    }
}

fn other_method(earlier: &Metadata, now: &Metadata) -> Option<String> {
    let shard = |table: &Metadata| table.shard.map_or("none".into(), |shard| shard.to_string());
    let other_shard = || format!("other options (shard: {}, not {})", shard(earlier), shard(now));
    let difference = now.other_method(earlier).or_else(|| now.other_tables(earlier));
    difference.or_else(|| (earlier.shard != now.shard).then(other_shard))
}
