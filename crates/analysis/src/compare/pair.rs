//! Two sources: their agreement on all rows, and on those with and without each flag.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::Result;
use polars::prelude::*;
use serde::Serialize;

use super::agreement::{Agreement, difference};
use super::scale::{Scale, Scales};
use super::{Options, cross};
use crate::Tables;
use crate::histogram::{Histogram, MarkedRows, Marks};
use crate::rows::ROW;

#[derive(Serialize)]
pub(super) struct Pair {
    pub first: String,
    pub second: String,
    /// If not, there are no differences and no disagreements.
    pub same_scale: bool,
    /// The rows that just one of them rates.
    pub only_first: u64,
    pub only_second: u64,
    pub all: Agreement,
    pub patterns: Vec<Pattern>,
    pub disagreements: Vec<Disagreement>,
}

#[derive(Serialize)]
pub(super) struct Pattern {
    pub name: String,
    pub with: Agreement,
    /// The rows where the flag is false, which null is not.
    pub without: Agreement,
}

#[derive(Serialize)]
pub(super) struct Disagreement {
    pub source: Option<String>,
    pub line: Option<i64>,
    pub puzzle: Option<String>,
    pub first: f64,
    pub second: f64,
    pub difference: f64,
    pub flags: Vec<String>,
}

impl Pair {
    pub fn new(
        tables: &Tables,
        [first, second]: [&str; 2],
        scales: [&Scale; 2],
        options: &Options,
    ) -> Result<Self> {
        let same_scale =
            options.scales.map_or_else(|| scales[0].is_like(scales[1]), |said| said == Scales::Same);
        let largest = if same_scale { options.largest } else { 0 };
        let flags = tables.flags();
        let columns: Vec<_> = flags.iter().map(String::as_str).chain([first, second, ROW]).collect();
        let (mut histogram, mut only) = (Histogram::<[u64; 2]>::default(), [0; 2]);
        // On top is the next to go: the least difference, and of those the last row.
        let mut worst = BinaryHeap::new();
        tables.matching().batches(&columns, |batch| {
            let both = scales[0]
                .ratings(batch.column(first)?)?
                .into_iter()
                .zip(scales[1].ratings(batch.column(second)?)?);
            let marks = histogram.number(MarkedRows::read(&batch, &flags)?);
            let rows = batch.column(ROW)?.idx()?.iter().flatten().zip(marks);
            for (both, (row, marks)) in both.zip(rows) {
                let (Some(one), Some(other)) = both else {
                    only[0] += u64::from(both.0.is_some());
                    only[1] += u64::from(both.1.is_some());
                    continue;
                };
                histogram.add([one, other].map(f64::to_bits), marks);
                // The bits of positive numbers sort as the numbers do.
                let rank = (Reverse(difference(one, other).abs().to_bits()), row);
                if rank.0.0 > 0 && (worst.len() < largest || worst.peek().is_some_and(|top| rank < *top)) {
                    worst.push(rank);
                    if worst.len() > largest {
                        worst.pop();
                    }
                }
            }
            Ok(())
        })?;
        let entries = histogram.sorted().into_iter();
        let mut entries: Vec<_> =
            entries.map(|(bits, marks, rows)| (bits.map(f64::from_bits), marks, rows)).collect();
        entries.sort_by(|one, other| one.0[0].total_cmp(&other.0[0]));
        let agreement = |flags: &[usize], has| {
            let wanted = entries.iter().filter(|(_, marks, _)| marks.has(flags, &[]) == Some(has));
            let cells: Vec<_> = wanted.map(|&([one, other], _, rows)| (one, other, rows)).collect();
            let cross = (options.cross || !same_scale).then(|| cross::tallies(&cells));
            Agreement { cross, ..Agreement::new(&cells, same_scale) }
        };
        let pattern = |(index, name): (usize, &String)| Pattern {
            name: name.clone(),
            with: agreement(&[index], true),
            without: agreement(&[index], false),
        };
        let mut worst: Vec<_> = worst.into_iter().map(|(_, row)| row).collect();
        worst.sort_unstable();
        Ok(Self {
            first: first.into(),
            second: second.into(),
            same_scale,
            only_first: only[0],
            only_second: only[1],
            all: agreement(&[], true),
            patterns: flags.iter().enumerate().map(pattern).collect(),
            disagreements: disagreements(tables, &worst, [first, second], scales)?,
        })
    }
}

/// Of these rows, the largest first.
fn disagreements(
    tables: &Tables,
    rows: &[IdxSize],
    [first, second]: [&str; 2],
    scales: [&Scale; 2],
) -> Result<Vec<Disagreement>> {
    let flags = tables.flags();
    let columns: Vec<_> =
        flags.iter().map(String::as_str).chain([first, second, "source", "line", "puzzle"]).collect();
    let rows = tables.only(rows).collect(&columns)?;
    let (firsts, seconds) =
        (scales[0].ratings(rows.column(first)?)?, scales[1].ratings(rows.column(second)?)?);
    let (sources, lines) = (rows.column("source")?.str()?, rows.column("line")?.i64()?);
    let puzzles = rows.column("puzzle")?.str()?;
    let disagreement = |(row, marks): (usize, &Marks)| {
        let (first, second) = (firsts[row]?, seconds[row]?);
        let raised = flags.iter().enumerate().filter(|(index, _)| marks.yes.contains(*index));
        Some(Disagreement {
            source: sources.get(row).map(Into::into),
            line: lines.get(row),
            puzzle: puzzles.get(row).map(Into::into),
            first,
            second,
            difference: difference(first, second),
            flags: raised.map(|(_, flag)| flag.clone()).collect(),
        })
    };
    let mut all: Vec<_> =
        MarkedRows::read(&rows, &flags)?.iter().enumerate().filter_map(disagreement).collect();
    all.sort_by(|one, other| other.difference.abs().total_cmp(&one.difference.abs()));
    Ok(all)
}
