//! A row's puzzle, searched again for the findings behind its flags.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use anyhow::Result;
use polars::prelude::*;

use crate::grid::{Position, Puzzle};
use crate::input::Fields;
use crate::patterns::{self, Context, Family, Finding, Flag};
use crate::render::svg::Board;
use crate::solve::{self, Unique};

/// How many findings of a family are looked through. A clue-rich puzzle can have thousands.
const FINDINGS: usize = 1000;

/// What a row says of its puzzle.
#[derive(Clone)]
pub(super) struct Specimen {
    pub puzzle: Puzzle,
    /// `file:line`
    pub place: String,
    pub fields: Fields,
    /// Those that are true.
    pub flags: Vec<Flag>,
    /// Why it has no flags, if its status is not `ok`.
    pub message: Option<String>,
}

/// The ratings, author, label and number of each row.
pub(super) fn fields(batch: &DataFrame) -> Result<impl Iterator<Item = Fields>> {
    let real = |name| anyhow::Ok(batch.column(name)?.f64()?.iter());
    let text = |name| anyhow::Ok(batch.column(name)?.str()?.iter().map(|text| text.map(String::from)));
    let ratings = real("er")?.zip(real("ep")?).zip(real("ed")?);
    let names = text("author")?.zip(text("label")?).zip(batch.column("sequence")?.i64()?.iter());
    Ok(ratings.zip(names).map(|(((er, ep), ed), ((author, label), sequence))| Fields {
        er,
        ep,
        ed,
        author,
        label,
        sequence,
        ..Fields::default()
    }))
}

impl Specimen {
    /// One for each row, or none where the row has no puzzle.
    pub fn read(batch: &DataFrame) -> Result<Vec<Option<Self>>> {
        let text = |name| anyhow::Ok(batch.column(name)?.str()?);
        let (puzzles, sources, messages) = (text("puzzle")?, text("source")?, text("message")?);
        let lines = batch.column("line")?.i64()?;
        let column = |flag: &Flag| Some((*flag, batch.column(flag.name()).ok()?.try_bool()?));
        let flags: Vec<_> = Flag::ALL.iter().filter_map(column).collect();
        let specimen = |(row, fields)| {
            Some(Self {
                puzzle: puzzles.get(row)?.parse().ok()?,
                place: format!("{}:{}", sources.get(row)?, lines.get(row)?),
                fields,
                flags: flags
                    .iter()
                    .filter(|(_, all)| all.get(row) == Some(true))
                    .map(|(flag, _)| *flag)
                    .collect(),
                message: messages.get(row).map(Into::into),
            })
        };
        Ok(fields(batch)?.enumerate().map(specimen).collect())
    }

    /// Its label, author and rating, as far as they are known; or else its place.
    pub fn title(&self) -> String {
        let Fields { label, author, er, .. } = &self.fields;
        let parts = [
            label.clone(),
            author.as_ref().map(|name| format!("by {name}")),
            er.map(|er| format!("ER {er:?}")),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if label.is_none() && author.is_none() {
            return [std::slice::from_ref(&self.place), &parts].concat().join(", ");
        }
        parts.join(", ")
    }

    /// The most telling finding for each of the `wanted` flags that it has. If it has none of
    /// them, the same for each family that it has.
    pub fn study(&self, wanted: &[Flag]) -> Study {
        let Some(unique) = solve::unique(&self.puzzle).ok().filter(|_| self.message.is_none()) else {
            return Study { unique: None, findings: Vec::new() };
        };
        let wanted: Vec<_> = wanted.iter().copied().filter(|flag| self.flags.contains(flag)).collect();
        let flags = if wanted.is_empty() { &self.flags } else { &wanted };
        let (context, mut findings) = (Context::new(&unique), Vec::new());
        for &family in Family::ALL {
            let own: Vec<_> = flags.iter().copied().filter(|flag| flag.family() == family).collect();
            let all = if own.is_empty() { Vec::new() } else { search(&context, family) };
            for flags in own.chunks(if wanted.is_empty() { usize::MAX } else { 1 }) {
                let best = best(&all, flags).filter(|best| !findings.contains(*best));
                findings.extend(best.cloned());
            }
        }
        Study { unique: Some(unique), findings }
    }
}

fn search(context: &Context<'_>, family: Family) -> Vec<Finding> {
    let mut all = Vec::new();
    let _ = patterns::findings(context, &[family], |finding| {
        all.push(finding);
        if all.len() < FINDINGS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    all
}

/// Of the findings that raise one of the flags: one that goes by a flag's own name, then the one
/// that removes most, then the smallest. The total of all rank-0 logic is too large to read.
fn best<'a>(all: &'a [Finding], flags: &[Flag]) -> Option<&'a Finding> {
    let raising =
        all.iter().filter(|finding| finding.evidence.flags().iter().any(|flag| flags.contains(flag)));
    raising.min_by_key(|finding| {
        let is_total = matches!(finding.evidence, patterns::Evidence::Rank0Total(_));
        let is_named = flags.iter().any(|flag| flag.name() == finding.pattern());
        (is_total, !is_named, Reverse(finding.eliminations.len()), finding.size())
    })
}

pub(super) struct Study {
    /// None unless the puzzle has exactly one solution.
    pub unique: Option<Unique>,
    pub findings: Vec<Finding>,
}

impl Study {
    /// An `svg` element for each finding, or one of the bare board if there is none.
    pub fn pictures(&self, puzzle: &Puzzle) -> Vec<String> {
        let position =
            self.unique.as_ref().map_or_else(|| Position::new(puzzle), |unique| unique.position().clone());
        let board = || Board::new(Some(puzzle), &position);
        let draw = |finding| board().finding(finding).title(Finding::pattern(finding)).to_string();
        if self.findings.is_empty() {
            vec![board().to_string()]
        } else {
            self.findings.iter().map(draw).collect()
        }
    }
}
