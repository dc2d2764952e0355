//! A drawn example of each pattern.

use anyhow::Result;
use polars::prelude::*;
use rayon::prelude::*;
use trawl_engine::patterns::{Evidence, Flag};
use trawl_work::parallel;

use crate::Tables;
use crate::histogram::{MarkedRows, Mask};
use crate::rows::ROW;
use crate::specimen::{Specimen, pattern_flags};
use crate::study::{Study, Wanted};

pub(super) struct Example {
    pub flag: String,
    pub about: String,
    pub specimen: Specimen,
    /// An `svg` element.
    pub picture: String,
    pub proof: Vec<String>,
    /// Why the picture is of another pattern, if it is.
    pub remark: Option<String>,
}

/// How many rows are kept for a flag, so that its example need not be another flag's too.
const CHOICES: usize = 4;

/// A pattern file can bring thousands of flags. The first so many that occur get an example.
const MOST: usize = 100;

/// For each flag that occurs, a row that has it. One without a narrower flag comes first, for it
/// shows what the wider flag adds: an exocet that is no junior, a V loop that is no SK loop.
fn choose(tables: &Tables) -> Result<Vec<(String, IdxSize)>> {
    let names = pattern_flags(tables)?;
    // For each combination of flags, its first rows.
    let mut firsts = PlHashMap::<Mask, Vec<IdxSize>>::default();
    let columns: Vec<_> = names.iter().map(String::as_str).chain([ROW]).collect();
    tables.matching().batches(&columns, |batch| {
        let marked = MarkedRows::read(&batch, &names)?;
        let mut seen = vec![0; marked.combinations.len()];
        for (row, place) in batch.column(ROW)?.idx()?.iter().flatten().zip(marked.places) {
            seen[place as usize] += 1;
            if seen[place as usize] <= CHOICES {
                let rows = firsts.entry(marked.combinations[place as usize].yes.clone()).or_default();
                rows.extend((rows.len() < CHOICES).then_some(row));
            }
        }
        Ok(())
    })?;
    let mut chosen: Vec<(String, IdxSize)> = Vec::new();
    for (index, flag) in names.iter().enumerate() {
        let raising = Evidence::PATTERNS
            .iter()
            .filter(|(name, _, raised)| name != flag && raised.iter().any(|own| own.name() == flag));
        let narrower: Vec<usize> =
            raising.filter_map(|(name, ..)| names.iter().position(|other| other == name)).collect();
        let having = firsts.iter().filter(|(yes, _)| yes.contains(index));
        let rows = having.flat_map(|(yes, rows)| {
            let is_narrower = narrower.iter().any(|&other| yes.contains(other));
            rows.iter().map(move |&row| (is_narrower, row))
        });
        let best = rows
            .min_by_key(|&(is_narrower, row)| (is_narrower, chosen.iter().any(|&(_, own)| own == row), row));
        chosen.extend(best.map(|(_, row)| (flag.clone(), row)));
        if chosen.len() == MOST {
            break;
        }
    }
    Ok(chosen)
}

/// What the tables say that a flag means. A table that says nothing has built-in flags only.
pub(super) fn about(tables: &Tables, flag: &str) -> Option<String> {
    let mut entries = tables.members.iter().flat_map(|member| &member.table.metadata.catalogue);
    let built_in = || Flag::ALL.iter().find(|own| own.name() == flag).map(|own| own.about().into());
    entries.find_map(|entry| entry.columns.get(flag).cloned()).or_else(built_in)
}

fn remark(flag: &str, drawn: &Evidence) -> Option<String> {
    let pattern = drawn.pattern();
    let why = match Evidence::PATTERNS.iter().any(|&(name, ..)| name == flag) {
        true => format!(" Every puzzle here that has {flag} has a narrower kind too."),
        false => String::new(),
    };
    (pattern != flag && drawn.name_in_file().is_none())
        .then(|| format!("The picture shows {pattern}, which is one kind of {flag}.{why}"))
}

pub(super) fn find(tables: &Tables) -> Result<Vec<Example>> {
    let chosen = choose(tables)?;
    let mut rows: Vec<_> = chosen.iter().map(|&(_, row)| row).collect();
    rows.sort_unstable();
    rows.dedup();
    let specimens = Specimen::read(tables, &tables.only(&rows).collect(&Specimen::columns(tables))?)?;
    let abouts: Vec<String> =
        chosen.iter().map(|(flag, _)| about(tables, flag).unwrap_or_default()).collect();
    let example = |((flag, row), about): ((String, IdxSize), String)| {
        let specimen = specimens.get(rows.binary_search(&row).ok()?)?.clone()?;
        let study = Study::new(&specimen, &Wanted::Best(vec![flag.clone()]));
        let (picture, _, proof) = study.pictures().into_iter().next()?;
        let remark = study.digest.findings.first().and_then(|finding| remark(&flag, &finding.evidence));
        Some(Example { flag, about, specimen, picture, proof, remark })
    };
    Ok(parallel::pool(parallel::cores())?
        .install(|| chosen.into_par_iter().zip(abouts).filter_map(example).collect()))
}
