//! A row's puzzle, searched again for the findings behind its flags.

use std::cmp::Reverse;

use super::specimen::Specimen;
use crate::grid::{Position, Puzzle};
use crate::patterns::{Context, Evidence, Family, Finding, Flag, Selection};
use crate::rate::{Ladder, Start};
use crate::render::svg::Board;
use crate::scan::FINDINGS_LIMIT;
use crate::solve::{self, Unique};

/// Which findings of a puzzle to show.
pub(super) enum Shown {
    /// All of these patterns, as `show --pattern` gives them.
    All(Selection),
    /// The most telling for each of these flags that it has. If it has none of them, the same for
    /// each family that it has.
    Best(Vec<Flag>),
}

pub(super) struct Study {
    puzzle: Puzzle,
    /// The position that the scan searched. None unless the puzzle has exactly one solution.
    searched: Option<(Unique, Position)>,
    pub findings: Vec<Finding>,
    /// Whether [`Shown::All`] has more findings than are listed.
    pub cut: bool,
}

impl Study {
    pub fn new(specimen: &Specimen, shown: &Shown) -> Self {
        let unique = solve::unique(&specimen.puzzle).ok().filter(|_| specimen.message.is_none());
        let searched = unique.map(|unique| {
            let later = specimen.after.map(|rating| Ladder::explainer().after(&Start::new(&unique), rating));
            let position = later.unwrap_or_else(|| unique.position().clone());
            (unique, position)
        });
        let study = Self { puzzle: specimen.puzzle, searched, findings: Vec::new(), cut: false };
        let (findings, cut) = match (study.context(), shown) {
            (None, _) => (Vec::new(), false),
            (Some(context), Shown::All(selection)) => selection.find(&context, FINDINGS_LIMIT),
            (Some(context), Shown::Best(wanted)) => (most_telling(&context, &specimen.flags, wanted), false),
        };
        Self { findings, cut, ..study }
    }

    pub fn context(&self) -> Option<Context<'_>> {
        self.searched.as_ref().map(|(unique, position)| Context::later(unique, position))
    }

    /// An `svg` element for each finding, or one of the bare board if there is none.
    pub fn pictures(&self) -> Vec<String> {
        let givens = Position::new(&self.puzzle);
        let position = self.searched.as_ref().map_or(&givens, |(_, position)| position);
        let board = || Board::new(Some(&self.puzzle), position);
        let draw = |finding| board().finding(finding).title(Finding::pattern(finding)).to_string();
        if self.findings.is_empty() {
            vec![board().to_string()]
        } else {
            self.findings.iter().map(draw).collect()
        }
    }
}

fn most_telling(context: &Context<'_>, raised: &[Flag], wanted: &[Flag]) -> Vec<Finding> {
    let wanted: Vec<_> = wanted.iter().copied().filter(|flag| raised.contains(flag)).collect();
    let flags = if wanted.is_empty() { raised } else { &wanted };
    let mut findings = Vec::new();
    for &family in Family::ALL {
        let own: Vec<_> = flags.iter().copied().filter(|flag| flag.family() == family).collect();
        if own.is_empty() {
            continue;
        }
        let names: Vec<_> = own.iter().map(|flag| flag.name()).collect();
        let (all, _) = Selection::new(&names).find(context, FINDINGS_LIMIT);
        for flags in own.chunks(if wanted.is_empty() { usize::MAX } else { 1 }) {
            let best = best(&all, flags).filter(|best| !findings.contains(*best));
            findings.extend(best.cloned());
        }
    }
    findings
}

/// Of the findings that raise one of the flags: one that goes by a flag's own name, then the one
/// that removes most, then the smallest. The total of all rank-0 logic is too large to read.
fn best<'a>(all: &'a [Finding], flags: &[Flag]) -> Option<&'a Finding> {
    let raising =
        all.iter().filter(|finding| finding.evidence.flags().iter().any(|flag| flags.contains(flag)));
    raising.min_by_key(|finding| {
        let is_total = matches!(finding.evidence, Evidence::Rank0Total(_));
        let is_named = flags.iter().any(|flag| flag.name() == finding.pattern());
        (is_total, !is_named, Reverse(finding.eliminations.len()), finding.size())
    })
}
