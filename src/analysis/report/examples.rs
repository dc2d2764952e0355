//! A drawn example of each pattern.

use anyhow::Result;
use polars::prelude::*;
use rayon::prelude::*;

use crate::analysis::histogram::{Marks, Mask};
use crate::analysis::specimen::Specimen;
use crate::analysis::study::{Shown, Study};
use crate::analysis::tables::ROW;
use crate::analysis::{Tables, engine};
use crate::parallel;
use crate::patterns::{Evidence, Flag};

pub(super) struct Example {
    pub flag: Flag,
    pub specimen: Specimen,
    /// An `svg` element.
    pub picture: String,
}

/// How many rows are kept for a flag, so that its example need not be another flag's too.
const CHOICES: usize = 4;

/// For each flag that occurs, a row that has it. One without a narrower flag comes first, for it
/// shows what the wider flag adds: an exocet that is no junior, a V loop that is no SK loop.
fn choose(tables: &Tables) -> Result<Vec<(Flag, IdxSize)>> {
    let flags: Vec<_> =
        Flag::ALL.iter().copied().filter(|flag| tables.schema.contains(flag.name())).collect();
    let names: Vec<_> = flags.iter().map(ToString::to_string).collect();
    // For each combination of flags, its first rows.
    let mut firsts = PlHashMap::<Mask, Vec<IdxSize>>::default();
    let columns: Vec<_> = names.iter().map(String::as_str).chain([ROW]).map(col).collect();
    engine::batches(tables.frame()?.select(columns), |batch| {
        for (row, marks) in batch.column(ROW)?.idx()?.iter().flatten().zip(Marks::read(&batch, &names)?) {
            let rows = firsts.entry(marks.yes).or_default();
            rows.extend((rows.len() < CHOICES).then_some(row));
        }
        Ok(())
    })?;
    let mut chosen = Vec::new();
    for (index, &flag) in flags.iter().enumerate() {
        let implies = |other: &Flag| {
            let mut patterns = Evidence::PATTERNS.iter();
            *other != flag
                && patterns.any(|(name, _, raised)| *name == other.name() && raised.contains(&flag))
        };
        let narrower: Mask =
            (0..flags.len()).filter(|&other| implies(&flags[other])).map(|other| 1 << other).sum();
        let having = firsts.iter().filter(|(yes, _)| *yes >> index & 1 == 1);
        let rows = having.flat_map(|(yes, rows)| rows.iter().map(move |&row| (yes & narrower != 0, row)));
        let best = rows
            .min_by_key(|&(is_narrower, row)| (is_narrower, chosen.iter().any(|&(_, own)| own == row), row));
        chosen.extend(best.map(|(_, row)| (flag, row)));
    }
    Ok(chosen)
}

pub(super) fn find(tables: &Tables) -> Result<Vec<Example>> {
    let chosen = choose(tables)?;
    let mut rows: Vec<_> = chosen.iter().map(|&(_, row)| row).collect();
    rows.sort_unstable();
    rows.dedup();
    let specimens = Specimen::read(tables, &engine::collect(tables.only(&rows)?)?)?;
    let example = |(flag, row): (Flag, IdxSize)| {
        let specimen = specimens.get(rows.binary_search(&row).ok()?)?.clone()?;
        let picture = Study::new(&specimen, &Shown::Best(vec![flag])).pictures().concat();
        Some(Example { flag, specimen, picture })
    };
    Ok(parallel::pool(parallel::cores())?.install(|| chosen.into_par_iter().filter_map(example).collect()))
}
