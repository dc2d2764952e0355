//! The tables among a scan's inputs, whose rows are kept and not scanned again.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_buffer::BooleanBuffer;
use arrow_schema::FieldRef;
use trawl_engine::catalogue::{Catalogue, Entry, Extra, KIN_COLUMNS};
use trawl_engine::patterns::{Defined, Family};
use trawl_engine::techniques::Rating;
use trawl_store::input::{Fingerprint, Inputs, Stored};
use trawl_store::names::list_and_place;
use trawl_store::part::{Mending, Part};
use trawl_store::table::{self, Metadata, Shard, SourceNames, Status};
use trawl_work::{Message, Observer, message};

use super::examine::solvable;
use super::repeats::{Repeats, each_line, groups, note_repeats};
use super::{Options, stored};
use crate::scales::has_patterns_for_levels;

const BATCH_ROWS: usize = 4096;

pub(super) struct OldTable {
    pub stored: Stored,
    pub metadata: Metadata,
    /// That of its own scan.
    catalogue: Catalogue,
}

#[derive(Default)]
pub(super) struct Old {
    pub tables: Vec<OldTable>,
}

/// What a pass over the old rows shows.
#[derive(Default)]
pub(super) struct Census {
    pub not_ok: u64,
    /// The indices of the entries that some row lacks.
    pub missing: BTreeSet<usize>,
    /// Whether some row has pencil marks that an earlier version did not search.
    pub has_unsearched: bool,
}

/// Whether a scan wrote it, and it has not been touched since.
fn is_scanned(part: &Part) -> bool {
    let own = table::schema(&table::own_columns());
    part.is_original()
        && own.fields().iter().all(|field| part.schema().fields().iter().any(|has| has == field))
}

impl OldTable {
    fn new(mut stored: Stored, names: &mut SourceNames) -> Result<Self> {
        let mut metadata = Metadata::read(stored.parts[0].description().unwrap_or_default())?;
        metadata.shard.take_if(|_| stored.path.is_dir());
        let (sources, catalogue) = (names.settle(&mut metadata), metadata.scanned_with()?);
        for listed in &metadata.catalogue {
            let is_older = |entry: &Entry| entry.name == listed.name && entry.version < listed.version;
            let name = &listed.name;
            ensure!(
                !catalogue.entries().iter().any(is_older),
                "it has `{name}` by a later definition: upgrade trawl"
            );
        }
        // What has been corrected since is missing, and so is worked out again.
        let outdated = metadata.outdated(&catalogue).flat_map(|entry| &entry.columns);
        let mending = Mending { hidden: outdated.map(|column| column.name.clone()).collect(), sources };
        Part::mend_all(&mut stored.parts, |own| own.clone_from(&mending));
        Ok(Self { catalogue, metadata, stored })
    }

    /// Keeps those of the rows kept so far that pass.
    pub fn retain(&mut self, mut is_kept: impl FnMut() -> bool) {
        let picked = self.stored.picked.take();
        let is_kept = |row| picked.as_ref().is_none_or(|picked| picked.value(row)) && is_kept();
        self.stored.picked = Some(BooleanBuffer::collect_bool(self.stored.height(), is_kept));
    }

    fn has_kin(&self) -> bool {
        table::is_one_file(&self.stored.parts)
            && self.catalogue.with().contains(&Extra::Kin)
            && KIN_COLUMNS.iter().all(|name| self.stored.parts[0].has(name))
    }

    fn name(&self) -> std::path::Display<'_> {
        self.stored.path.display()
    }

    pub fn rows(&self) -> usize {
        self.stored.picked.as_ref().map_or_else(|| self.stored.height(), BooleanBuffer::count_set_bits)
    }

    /// These columns of the rows that are kept.
    pub fn batches<'a>(
        &'a self,
        columns: &'a [&str],
    ) -> impl Iterator<Item = Result<RecordBatch>> + Send + 'a {
        self.stored.groups().flat_map(move |(part, group, picked)| {
            let (batches, error) = match part.batches(group, columns, picked, BATCH_ROWS) {
                Ok(batches) => (Some(batches), None),
                Err(error) => (None, Some(Err(error))),
            };
            batches.into_iter().flatten().chain(error)
        })
    }

    /// The indices of the entries of `catalogue` that none of its rows has.
    pub fn missing(&self, catalogue: &Catalogue) -> Vec<usize> {
        let run = self.catalogue.entries().iter().filter(|entry| !entry.is_skipped());
        let is_stored =
            |entry: &&Entry| entry.columns.iter().all(|column| self.stored.parts[0].has(&column.name));
        let own: HashSet<_> = run.filter(is_stored).map(|entry| &entry.name).collect();
        let entries = catalogue.entries().iter().enumerate();
        entries
            .filter(|(_, entry)| !entry.is_skipped() && !own.contains(&entry.name))
            .map(|(index, _)| index)
            .collect()
    }

    /// How many of the rows that were not searched will turn out not to be `ok`.
    fn unsolvable_marks(&self) -> Result<u64> {
        let mut count = 0;
        for batch in self.batches(&stored::MARKS) {
            let batch = batch?;
            let is_unsearched =
                |&row: &usize| stored::text(&batch, "status", row) == Some(Status::Position.name());
            let marks =
                (0..batch.num_rows()).filter(is_unsearched).filter_map(|row| stored::marks(&batch, row));
            count += marks.filter(|marks| solvable(marks).is_err()).count() as u64;
        }
        Ok(count)
    }

    /// The columns that no scan fills: attached lists, and a find's parent.
    fn lasting(&self) -> impl Iterator<Item = &FieldRef> {
        let own: HashSet<_> =
            table::columns(&self.catalogue, &[]).into_iter().map(|column| column.name).collect();
        let fields = self.stored.parts[0].schema().fields().iter();
        fields.filter(move |field| !own.contains(field.name()) && !field.name().starts_with("input_"))
    }
}

impl Old {
    /// Takes them out of the inputs.
    pub fn take(inputs: &mut Inputs, observer: &Observer) -> Result<Self> {
        let taken = inputs.take_tables(|table| table.parts.iter().all(|part| is_scanned(part)));
        for table in inputs
            .tables()
            .filter(|table| ["source", "line", "status"].iter().all(|key| table.parts[0].has(key)))
        {
            observer.note(format!(
                "{} is not as a scan wrote it, so only its puzzles and what their files said of them are kept",
                table.path.display()
 ).into());
        }
        let mut names = SourceNames::default();
        let open = |stored: Stored| {
            let name = stored.path.display().to_string();
            OldTable::new(stored, &mut names).context(name)
        };
        Ok(Self { tables: taken.into_iter().map(open).collect::<Result<_>>()? })
    }

    pub fn rows(&self) -> u64 {
        self.tables.iter().map(|table| table.rows() as u64).sum()
    }

    /// What is asked for now, together with all that the tables have.
    pub fn options(&self, asked: &Options) -> Result<Options> {
        let Some(first) = self.tables.first() else {
            return has_patterns_for_levels(&asked.catalogue).map(|()| asked.clone());
        };
        let after = asked.after.or(first.metadata.after());
        let option = |after: Option<Rating>| match after {
            Some(rating) => message!("with ", [after], " {rating}"),
            None => message!("without ", [after]),
        };
        if let Some(table) = self.tables.iter().find(|table| table.metadata.after() != after) {
            let (name, own) = (table.name(), option(table.metadata.after()));
            let clash = message!("{name} was scanned ")
                .and(own)
                .text(", and its rows cannot stand beside others scanned ");
            bail!(clash.and(option(after)).text(": `trawl export` gives its puzzles, to be scanned anew"));
        }
        let name = first.name();
        ensure!(
            after.is_none() || asked.findings.is_none(),
            message!("{name} was scanned with ", [after], ", which has no findings")
        );
        let all = || self.tables.iter().map(|table| &table.catalogue).chain([&*asked.catalogue]);
        let is_run = |family: &Family| all().any(|catalogue| catalogue.families().contains(family));
        let families: Vec<_> = Family::DEFAULT.iter().copied().filter(is_run).collect();
        let with: Vec<_> = all().flat_map(Catalogue::with).copied().collect();
        let mut seen = HashSet::new();
        let named = all()
            .flat_map(|catalogue| catalogue.detectors().defined.names())
            .filter(|named| seen.insert(&named.name));
        let defined = Defined::new(named.flat_map(|named| named.definitions.clone()).collect());
        let catalogue = Catalogue::new(&families, &with, defined);
        has_patterns_for_levels(&catalogue)?;
        let hashes: HashMap<_, _> =
            catalogue.entries().iter().map(|entry| (&entry.name, &entry.hash)).collect();
        // The levels that are asked for now take the patterns of the tables too.
        let is_levels = |entry: &&Entry| entry.name == Extra::FileLevels.name();
        let stored = self.tables.iter().flat_map(|table| table.catalogue.entries());
        let mut each = stored.chain(asked.catalogue.entries().iter().filter(|entry| !is_levels(entry)));
        match each.find(|entry| hashes.get(&entry.name) != Some(&&entry.hash)) {
            Some(entry) if is_levels(&entry) => bail!(
                "a table's file levels rest on its own impossible patterns, so it can take no others: \
                 `trawl export` gives its puzzles, to be scanned anew"
            ),
            Some(Entry { name, .. }) => bail!(
                "`{name}` has two definitions among the tables and pattern files: give the new one another name"
            ),
            None => {}
        }
        Ok(Options { catalogue: catalogue.into(), after, ..asked.clone() })
    }

    /// The `input_` columns, without that prefix.
    pub(crate) fn input_columns(&self) -> Vec<String> {
        let fields = self.tables.iter().flat_map(|table| table.stored.parts[0].schema().fields());
        let mut seen = HashSet::new();
        let names =
            fields.filter_map(|field| field.name().strip_prefix("input_")).filter(|name| seen.insert(*name));
        names.map(Into::into).collect()
    }

    /// The columns that no scan fills, each once.
    pub(crate) fn lasting(&self, catalogue: &Catalogue) -> Result<Vec<FieldRef>> {
        let (filled, mut all) = (table::columns(catalogue, &[]), Vec::<FieldRef>::new());
        for (table, field) in
            self.tables.iter().flat_map(|table| table.lasting().map(move |field| (table, field)))
        {
            let (table, name) = (table.name(), field.name());
            ensure!(
                filled.iter().all(|column| column.name != *name),
                "{table}: its column `{name}` is not the one that a scan makes"
            );
            match all.iter().find(|other| other.name() == name) {
                Some(other) => ensure!(
                    other == field,
                    "{table}: its column `{name}` has another type than in an earlier table"
                ),
                None => all.push(field.clone()),
            }
        }
        Ok(all)
    }

    /// The files that their rows came from, each once.
    pub fn inputs(&self) -> Vec<Fingerprint> {
        let mut seen = HashSet::new();
        let all = self.tables.iter().flat_map(|table| &table.metadata.inputs);
        all.filter(|input| seen.insert((&input.name, &input.sha256))).cloned().collect()
    }

    /// The files that the last step of each table added, unless it took only some of their rows.
    pub(crate) fn last_inputs(&self) -> Vec<Fingerprint> {
        let mut all = Vec::new();
        for OldTable { metadata, .. } in &self.tables {
            let step =
                metadata.steps.last().filter(|step| step.condition.is_none() && metadata.shard.is_none());
            all.extend(metadata.inputs.iter().rev().take(step.map_or(0, |step| step.inputs.len())).cloned());
        }
        all
    }

    /// Whether the rows are all those of one table whose kin groups have been found.
    pub fn has_kin(&self) -> bool {
        matches!(&self.tables[..], [table] if table.has_kin() && table.rows() == table.stored.height())
    }

    /// Has the kin groups read as null, for they are those of other rows than the new table's.
    pub fn forget_kin(&mut self) {
        for table in self.tables.iter_mut().filter(|table| table.catalogue.with().contains(&Extra::Kin)) {
            Part::mend_all(&mut table.stored.parts, |own| own.hidden.extend(KIN_COLUMNS.map(Into::into)));
        }
    }

    /// The shard that the rows are, if there is one table and that is one.
    pub fn shard(&self) -> Option<Shard> {
        if let [table] = &self.tables[..] { table.metadata.shard } else { None }
    }

    /// Whether some shard is here without all the others of its scan.
    pub(crate) fn lacks_shards(&self) -> bool {
        self.tables.iter().any(|OldTable { metadata, .. }| {
            let count = |table: &OldTable| table.metadata.shard.map(|shard| shard.count);
            let Some(own) = metadata.shard else { return false };
            let is_alike = |other: &&OldTable| {
                other.metadata.inputs == metadata.inputs && count(other) == Some(own.count)
            };
            self.tables.iter().filter(is_alike).count() != own.count as usize
        })
    }

    /// Keeps only the rows with these numbers, counted from 0 among those kept so far.
    pub fn keep(&mut self, share: &Range<u64>) {
        let mut number = 0;
        for table in &mut self.tables {
            table.retain(|| {
                number += 1;
                share.contains(&(number - 1))
            });
        }
    }

    /// For each row of the tables, whether it is kept.
    pub fn kept(&self) -> impl Iterator<Item = bool> {
        self.tables.iter().flat_map(|OldTable { stored, .. }| {
            (0..stored.height()).map(|row| stored.picked.as_ref().is_none_or(|picked| picked.value(row)))
        })
    }

    /// The minutes of work that they hold, if that is known.
    pub fn minutes(&self) -> Option<u64> {
        self.tables.iter().flat_map(|table| &table.stored.parts).map(|part| part.minutes()).sum()
    }

    /// Finds the rows that an earlier table has from the same list. An update leaves them out. A merge keeps
    /// them, for they may have values of their own.
    pub fn sift_repeats(&mut self, is_update: bool, observer: &Observer) -> Result<()> {
        for index in 1..self.tables.len() {
            let (earlier, [table, ..]) = self.tables.split_at_mut(index) else { break };
            let is_sibling = |other: &OldTable| {
                other.metadata.shard.is_some() && other.metadata.inputs == table.metadata.inputs
            };
            if table.metadata.shard.is_some() && earlier.iter().all(is_sibling) {
                continue;
            }
            let mut repeats = Repeats::new(earlier.iter().flat_map(|table| groups(&table.stored)).collect())?;
            let (mut last, mut rows, mut count) = (String::new(), 0.., 0);
            for group in groups(&table.stored) {
                each_line(&group, |source, line| {
                    if list_and_place(source).0 == last && last != source {
                        repeats.push_along(rows.next());
                        return Ok(());
                    } else if last != source {
                        (last, count) = (source.into(), count + repeats.end());
                    }
                    repeats.push(line, rows.next())
                })?;
            }
            if let count @ 1.. = count + repeats.end() {
                if !is_update {
                    let twice = format!(
                        "{}: {count} of its lines are in an earlier table too, and will count twice; ",
                        table.name()
                    );
                    observer.note(Message::from(twice).option("update").text(" would leave them out"));
                    continue;
                }
                note_repeats(table.name(), count, observer);
                let mut rows = 0..;
                table.retain(|| {
                    let row = rows.next();
                    repeats.new.pop_front_if(|new| *new == row).is_some()
                });
            }
        }
        Ok(())
    }

    /// Fails if two tables have a row with the same key.
    pub fn check_keys(&self) -> Result<()> {
        // For each source, the lines of its rows and their tables.
        let mut lines = BTreeMap::<String, Vec<(i64, usize)>>::new();
        for (index, table) in self.tables.iter().enumerate().filter(|_| self.tables.len() > 1) {
            for batch in table.batches(&["source", "line"]) {
                let batch = batch?;
                let sources = batch["source"].as_string::<i32>();
                for (row, &line) in batch["line"].as_primitive::<Int64Type>().values().iter().enumerate() {
                    match lines.get_mut(sources.value(row)) {
                        Some(own) => own.push((line, index)),
                        None => drop(lines.insert(sources.value(row).into(), vec![(line, index)])),
                    }
                }
            }
        }
        for (source, mut lines) in lines {
            lines.sort_unstable();
            if let Some([(line, one), (_, other)]) =
                lines.windows(2).find(|two| two[0].0 == two[1].0 && two[0].1 != two[1].1)
            {
                bail!(
                    "{} and {} both have the row {source}:{line}",
                    self.tables[*one].name(),
                    self.tables[*other].name()
                );
            }
        }
        Ok(())
    }

    pub fn census(&self, catalogue: &Catalogue) -> Result<Census> {
        let mut census = Census::default();
        for table in &self.tables {
            let mut has_unsearched = false;
            census.missing.extend(table.missing(catalogue));
            for batch in table.batches(&["status", "message"]) {
                let batch = batch?;
                let [statuses, messages] = ["status", "message"].map(|name| batch[name].as_string::<i32>());
                for (status, message) in statuses.iter().zip(messages) {
                    if status == Some(Status::Position.name()) {
                        has_unsearched = true;
                    } else if status != Some(Status::Ok.name()) {
                        census.not_ok += 1;
                    } else if let Some(message) = message {
                        census.missing.extend(catalogue.timed_out(message));
                    }
                }
            }
            if has_unsearched {
                (census.has_unsearched, census.not_ok) = (true, census.not_ok + table.unsolvable_marks()?);
            }
        }
        Ok(census)
    }
}
