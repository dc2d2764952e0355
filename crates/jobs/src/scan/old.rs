//! The tables among a scan's inputs, whose rows are kept and not scanned again.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_buffer::BooleanBuffer;
use arrow_schema::FieldRef;
use trawl_engine::catalogue::{Catalogue, Entry};
use trawl_engine::patterns::{Defined, Family};
use trawl_engine::techniques::Rating;
use trawl_store::input::{Fingerprint, Inputs, Stored};
use trawl_store::part::Part;
use trawl_store::table::{self, Metadata, Shard, Status};
use trawl_work::{Observer, message};

use super::Options;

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
    pub sources: HashSet<Arc<str>>,
    pub not_ok: u64,
    /// The indices of the entries that some row lacks.
    pub missing: BTreeSet<usize>,
}

/// Whether a scan wrote it, and it has not been touched since.
fn is_scanned(part: &Part) -> bool {
    let own = table::schema(&table::own_columns());
    part.is_original()
        && own.fields().iter().all(|field| part.schema().fields().iter().any(|has| has == field))
}

impl OldTable {
    fn new(stored: Stored) -> Result<Self> {
        let metadata = Metadata::read(stored.parts[0].description().unwrap_or_default())?;
        let shard = metadata.shard.filter(|_| !stored.path.is_dir());
        Ok(Self { catalogue: metadata.scanned_with()?, metadata: Metadata { shard, ..metadata }, stored })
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
        let open = |stored: Stored| {
            let name = stored.path.display().to_string();
            OldTable::new(stored).context(name)
        };
        Ok(Self { tables: taken.into_iter().map(open).collect::<Result<_>>()? })
    }

    pub fn rows(&self) -> u64 {
        self.tables.iter().map(|table| table.rows() as u64).sum()
    }

    /// What is asked for now, together with all that the tables have.
    pub fn options(&self, asked: &Options) -> Result<Options> {
        let Some(first) = self.tables.first() else { return Ok(asked.clone()) };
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
        let hashes: HashMap<_, _> =
            catalogue.entries().iter().map(|entry| (&entry.name, &entry.hash)).collect();
        let stored = self
            .tables
            .iter()
            .flat_map(|table| &table.metadata.catalogue)
            .map(|entry| (&entry.name, &entry.hash));
        let mut each = stored.chain(asked.catalogue.entries().iter().map(|entry| (&entry.name, &entry.hash)));
        if let Some((name, _)) = each.find(|(name, hash)| hashes.get(name) != Some(hash)) {
            bail!(
                "`{name}` has two definitions among the tables and pattern files: give the new one another name"
            );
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
        for OldTable { stored, .. } in &mut self.tables {
            let is_kept = |row| {
                let is_picked = stored.picked.as_ref().is_none_or(|picked| picked.value(row));
                number += u64::from(is_picked);
                is_picked && share.contains(&(number - 1))
            };
            stored.picked = Some(BooleanBuffer::collect_bool(stored.height(), is_kept));
        }
    }

    /// Fails if two tables have a row with the same key.
    pub fn census(&self, catalogue: &Catalogue) -> Result<Census> {
        let mut census = Census::default();
        // For each source, the lines of its rows and their tables.
        let mut lines = HashMap::<Arc<str>, Vec<(i64, usize)>>::new();
        for (index, table) in self.tables.iter().enumerate() {
            census.missing.extend(table.missing(catalogue));
            let mut last: Arc<str> = "".into();
            for batch in table.batches(&["source", "line", "status", "message"]) {
                let batch = batch?;
                let [sources, statuses, messages] =
                    ["source", "status", "message"].map(|name| batch[name].as_string::<i32>());
                for (row, &line) in batch["line"].as_primitive::<Int64Type>().values().iter().enumerate() {
                    if *last != *sources.value(row) {
                        last = sources.value(row).into();
                        census.sources.insert(last.clone());
                    }
                    if self.tables.len() > 1 {
                        lines.entry(last.clone()).or_default().push((line, index));
                    }
                    if statuses.value(row) != Status::Ok.name() {
                        census.not_ok += 1;
                    } else if !messages.value(row).is_empty() {
                        census.missing.extend(catalogue.timed_out(messages.value(row)));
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
        Ok(census)
    }
}
