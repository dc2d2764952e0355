//! What the passes add up to over a collection.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::count::{Known, Occurrences};
use crate::catalogue::NAMED;
use crate::grid::{Candidates, Puzzle};
use crate::patterns::Finding;
use crate::solve::GaveUp;

/// All that is known of the leading shapes so far.
#[derive(Default, Serialize, Deserialize)]
pub struct Tally {
    /// The puzzles in which the search met a shape,
    pub with_shape: u64,
    /// and those in which it reached the limit of work.
    pub cut: u64,
    pub counts: Vec<Counts>,
    pub profiles: Vec<Profile>,
    /// The counts in the second collection.
    pub against: Vec<Counts>,
}

/// How many puzzles of a collection have a shape.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Counts {
    pub puzzles: u64,
    /// Those of them that have no shape listed before it.
    pub adds: u64,
    /// The puzzles in which the search for it reached the limit of work. They are not among the others.
    pub undecided: u64,
}

/// Adds one puzzle, given whether it has each shape.
pub fn count(counts: &mut [Counts], has: impl IntoIterator<Item = Result<bool, GaveUp>>) {
    let mut is_explained = false;
    for (counts, has) in counts.iter_mut().zip(has) {
        counts.undecided += u64::from(has.is_err());
        if has == Ok(true) {
            counts.puzzles += 1;
            counts.adds += u64::from(!is_explained);
            is_explained = true;
        }
    }
}

/// A puzzle, and where it comes from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub puzzle: Puzzle,
    pub source: String,
    pub line: u64,
    /// What its file calls it.
    pub title: Option<String>,
}

impl Entry {
    pub fn place(&self) -> String {
        format!("{}:{}", self.source, self.line)
    }
}

/// A shape in one puzzle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Example {
    #[serde(flatten)]
    pub entry: Entry,
    pub findings: [Finding; 1],
}

/// What a shape does. Every figure is a number of the puzzles that have it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Profile {
    /// By the truths, or the guardians, of its clearest occurrence.
    pub sizes: BTreeMap<usize, u64>,
    /// By the eliminations of that one.
    pub eliminations: BTreeMap<usize, u64>,
    pub flags: BTreeMap<String, u64>,
    pub without_named: u64,
    pub beyond_named: u64,
    /// By the named patterns whose findings remove all that it does,
    pub matched_by_named: BTreeMap<String, u64>,
    /// and by the ranks of the shapes that do.
    pub matched_by_shapes: BTreeMap<usize, u64>,
    /// With its size.
    pub example: Option<(usize, Example)>,
}

/// Adds one puzzle.
pub fn describe(profiles: &mut [Profile], entry: &Entry, known: &Known, found: &[Option<&Occurrences>]) {
    let by_named: Candidates = known.removed.values().copied().collect();
    let had = || found.iter().enumerate().filter_map(|(index, own)| Some((index, (*own)?)));
    for (index, own) in had() {
        let (profile, eliminations) = (&mut profiles[index], own.clearest.eliminations.len());
        *profile.sizes.entry(own.size).or_default() += 1;
        *profile.eliminations.entry(eliminations).or_default() += 1;
        for flag in &known.flags {
            *profile.flags.entry(flag.name().into()).or_default() += 1;
        }
        profile.without_named += u64::from(!NAMED.iter().any(|flag| known.flags.contains(flag)));
        profile.beyond_named += u64::from(!(own.removed - by_named).is_empty());
        let is_matched = |by: Candidates| !own.removed.is_empty() && (own.removed - by).is_empty();
        for (&pattern, _) in known.removed.iter().filter(|&(_, &removed)| is_matched(removed)) {
            *profile.matched_by_named.entry(pattern.into()).or_default() += 1;
        }
        for (other, _) in had().filter(|&(other, by)| other != index && is_matched(by.removed)) {
            *profile.matched_by_shapes.entry(other + 1).or_default() += 1;
        }
        let order = |size: usize, eliminations: usize| (eliminations == 0, size, Reverse(eliminations));
        let is_clearer = |(size, example): &(usize, Example)| {
            order(own.size, eliminations) < order(*size, example.findings[0].eliminations.len())
        };
        if profile.example.as_ref().is_none_or(is_clearer) {
            let example = Example { entry: entry.clone(), findings: [own.clearest.clone()] };
            profile.example = Some((own.size, example));
        }
    }
}

/// The lower median of the values that have been counted.
pub fn median(counts: &BTreeMap<usize, u64>) -> Option<usize> {
    let (all, mut so_far) = (counts.values().sum::<u64>(), 0);
    let is_past_half = |(_, count): &(&usize, &u64)| {
        so_far += **count;
        2 * so_far >= all
    };
    counts.iter().find(is_past_half).map(|(&value, _)| value)
}
