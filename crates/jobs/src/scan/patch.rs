//! Working out what the old rows lack.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, BooleanArray, RecordBatch, StringArray};
use trawl_engine::Control;
use trawl_engine::catalogue::{Catalogue, NAMED, StoredValues, Values};
use trawl_engine::grid::Puzzle;
use trawl_engine::solve::Unique;
use trawl_store::table::{self, Column, FindingRow, Status};
use trawl_work::parallel;

use super::Options;
use super::examine::fault;
use super::old::Old;
use crate::workers::Workers;

/// What is added to one old row.
pub(super) struct Patched {
    pub source: Arc<str>,
    pub line: u64,
    /// Null but for what was missing. Its message takes the place of the row's.
    pub values: Values,
    pub has_new_message: bool,
    pub findings: Vec<FindingRow>,
}

/// Those of the entries with these indices, and `message`.
pub(super) fn columns(catalogue: &Catalogue, missing: &BTreeSet<usize>) -> Vec<Column<Values>> {
    let headings = missing.iter().flat_map(|&index| &catalogue.entries()[index].columns);
    let names: BTreeSet<_> = headings.map(|heading| &heading.name).collect();
    let mut columns = table::catalogue_columns(catalogue, |values: &Values| Some(values));
    columns.retain(|column| names.contains(&column.name));
    columns.insert(0, Column::text("message", |values: &Values| values.message.as_deref()));
    columns
}

/// Some old rows, in the columns that the work needs.
struct Batch {
    texts: [StringArray; 5],
    lines: Vec<i64>,
    named: Vec<BooleanArray>,
    /// The entries that their table lacks.
    missing: Arc<[usize]>,
}

const TEXTS: [&str; 5] = ["source", "puzzle", "solution", "status", "message"];

impl Batch {
    fn new(batch: &RecordBatch, missing: Arc<[usize]>) -> Self {
        let named =
            NAMED.iter().filter_map(|flag| batch.column_by_name(flag.name())?.as_boolean_opt().cloned());
        Self {
            texts: TEXTS.map(|name| batch[name].as_string().clone()),
            lines: batch["line"].as_primitive::<Int64Type>().values().to_vec(),
            named: named.collect(),
            missing,
        }
    }

    fn patch(&self, row: usize, options: &Options, control: &Control) -> Patched {
        let [source, puzzle, solution, status, message] =
            self.texts.each_ref().map(|texts| texts.is_valid(row).then(|| texts.value(row)));
        let (source, line, catalogue) =
            (source.unwrap_or_default().into(), self.lines[row] as u64, &options.catalogue);
        let only = |message: Option<String>| {
            let mut values = catalogue.blank();
            values.message = message;
            (values, Vec::new())
        };
        let is_ok = status == Some(Status::Ok.name());
        let retried = message
            .filter(|_| is_ok)
            .map(|message| [&self.missing[..], &catalogue.timed_out(message)].concat());
        let wanted = retried.as_deref().unwrap_or(&self.missing);
        let work = |puzzle: &Puzzle, solution: &Puzzle| {
            let has_named = self.named.iter().any(|flags| flags.is_valid(row) && flags.value(row));
            let stored = StoredValues { puzzle, solution, message, has_named };
            if options.findings.is_none() && !catalogue.needs_job(wanted) {
                return Some((catalogue.missing_values(wanted, &stored, None), Vec::new()));
            }
            let unique = Unique::proven(puzzle, solution)?;
            Some(options.with_job(&unique, (&source, line), control, |job| {
                catalogue.missing_values(wanted, &stored, Some(job))
            }))
        };
        let (values, findings) = if !is_ok || wanted.is_empty() && options.findings.is_none() {
            only(message.map(Into::into))
        } else {
            let grids =
                puzzle.and_then(|text| text.parse().ok()).zip(solution.and_then(|text| text.parse().ok()));
            let done = grids.and_then(|(puzzle, solution)| {
                parallel::catch(|| work(&puzzle, &solution))
                    .unwrap_or_else(|panic| Some(only(Some(fault(&puzzle, &panic)))))
            });
            done.unwrap_or_else(|| {
                only(Some("the row is damaged: its solution does not fit its puzzle".into()))
            })
        };
        let has_new_message = values.message.is_some() && values.message.as_deref() != message;
        Patched { source, line, values, has_new_message, findings }
    }
}

/// Hands `take` what is added to each old row but the first `done`, in order.
pub(super) fn each(
    old: &Old,
    done: u64,
    options: &Options,
    workers: Workers<'_>,
    mut take: impl FnMut(Patched) -> Result<()>,
) -> Result<()> {
    let names: Vec<_> = TEXTS.into_iter().chain(["line"]).chain(NAMED.map(|flag| flag.name())).collect();
    let batches = old.tables.iter().flat_map(|table| {
        let missing: Arc<[usize]> = table.missing(&options.catalogue).into();
        table.batches(&names).map(move |batch| anyhow::Ok(Arc::new(Batch::new(&batch?, missing.clone()))))
    });
    let rows = batches.flat_map(|batch| match batch {
        Ok(batch) => (0..batch.lines.len()).map(|row| Ok((batch.clone(), row))).collect(),
        Err(error) => vec![Err(error)],
    });
    let mut number = 0;
    let rows = rows.filter(|row| {
        number += 1;
        row.is_err() || number > done
    });
    let work =
        |row: Result<(Arc<Batch>, usize)>| row.map(|(batch, row)| batch.patch(row, options, workers.control));
    workers.map(parallel::Ready(rows), work, |patched| take(patched?))
}
