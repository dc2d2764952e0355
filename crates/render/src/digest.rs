//! Which findings a reader is shown, and in what order.

use std::cmp::Reverse;
use std::collections::HashSet;

use trawl_engine::grid::{Candidates, Cells};
use trawl_engine::patterns::{Evidence, FINDINGS_LIMIT, Finding, Standing};
use trawl_engine::words::eliminations;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// The first of each pattern that matters, and any that removes something new.
    Main,
    /// All, for the reader has named their patterns. A double exocet is still given once.
    Named,
    /// All, as they were found.
    All,
}

impl Detail {
    pub fn new(all: bool, names: &[String]) -> Self {
        match (all, names.is_empty()) {
            (true, _) => Self::All,
            (false, true) => Self::Main,
            (false, false) => Self::Named,
        }
    }
}

#[derive(Default)]
pub struct Digest {
    pub findings: Vec<Finding>,
    /// What is left out, in sentences.
    pub notes: Vec<String>,
}

/// Whether it only builds on a pattern or comes near one, as scenarios and partial exocets do.
pub fn is_secondary(evidence: &Evidence) -> bool {
    matches!(evidence.standing(), Standing::Secondary(_))
}

/// How many exocets of a double are no juniors. The fewer, the plainer its proof.
pub fn general_exocets(evidence: &Evidence) -> usize {
    match evidence {
        Evidence::DoubleExocet(double) => {
            double.exocets.iter().filter(|each| each.cross_lines.is_empty()).count()
        }
        _ => 0,
    }
}

/// The bases of a finding that a double exocet on them would take in.
fn bases(evidence: &Evidence) -> Option<Cells> {
    match evidence {
        Evidence::DoubleExocet(double) => Some(double.exocets[0].base | double.exocets[1].base),
        Evidence::JuniorExocet(exocet) | Evidence::Exocet(exocet) => Some(exocet.base),
        Evidence::ComplementaryPairs(pairs) => Some(pairs.bases[0] | pairs.bases[1]),
        _ => None,
    }
}

impl Digest {
    /// `cut` says that the search did not list all findings. No elimination of those that it did is left out.
    pub fn new(all: Vec<Finding>, cut: bool, detail: Detail) -> Self {
        Self::naming("--all", all, cut, detail)
    }

    /// The same, where the reader gets every finding with this `option`.
    pub fn naming(option: &str, mut all: Vec<Finding>, cut: bool, detail: Detail) -> Self {
        let cut = cut.then(|| match all.len() {
            FINDINGS_LIMIT => format!("There are more: the search is cut at {FINDINGS_LIMIT} findings."),
            _ => "There may be more: a search reached its limit of work.".into(),
        });
        if detail == Detail::All {
            return Self { findings: all, notes: Vec::from_iter(cut) };
        }
        all.sort_by_cached_key(|finding| {
            let Finding { evidence, eliminations } = finding;
            let general = general_exocets(evidence);
            (evidence.standing(), evidence.guardians(), general, Reverse(eliminations.len()), finding.size())
        });
        let (mut findings, mut idle, mut repeats) = (Vec::new(), 0, 0);
        let (mut removed, mut doubles, mut patterns) =
            (Candidates::default(), Vec::<Cells>::new(), HashSet::new());
        let mut variants = Vec::new();
        for finding in all {
            let Finding { evidence, eliminations } = &finding;
            let pattern = (evidence.pattern(), evidence.name_in_file().map(String::from));
            let in_double =
                bases(evidence).is_some_and(|own| doubles.iter().any(|&both| own.is_subset(both)));
            if in_double && (detail == Detail::Main || matches!(evidence, Evidence::DoubleExocet(_))) {
                variants.push(*eliminations);
                continue;
            }
            let stands_alone =
                detail == Detail::Named || !(is_secondary(evidence) || patterns.contains(&pattern));
            if stands_alone || !(*eliminations - removed).is_empty() {
                removed |= *eliminations;
                patterns.insert(pattern);
                doubles.extend(bases(evidence).filter(|_| matches!(evidence, Evidence::DoubleExocet(_))));
                findings.push(finding);
            } else {
                *(if eliminations.is_empty() { &mut idle } else { &mut repeats }) += 1;
            }
        }
        let further: Candidates = variants.iter().map(|&variant| variant - removed).collect();
        let adding = variants.iter().filter(|&&variant| !(variant - removed).is_empty()).count();
        let notes = [left_out(idle, repeats + variants.len() - adding), other_targets(adding, &further)];
        let notes = notes.into_iter().flatten().map(|note| format!("Not shown without {option}: {note}"));
        Self { findings, notes: notes.chain(cut).collect() }
    }

    /// What stands in place of the findings if there is none.
    pub fn none(&self) -> &'static str {
        if self.notes.is_empty() { "No pattern found" } else { "No pattern to show" }
    }
}

fn other_targets(count: usize, further: &Candidates) -> Option<String> {
    let findings = if count == 1 { "finding" } else { "findings" };
    (count > 0).then(|| {
        let further = eliminations(further);
        format!("{count} {findings} on the double exocet's bases, adding {further}.")
    })
}

fn left_out(idle: usize, repeats: usize) -> Option<String> {
    let count = |count: usize, what: &str| match count {
        0 => None,
        1 => Some(format!("1 finding that removes {what}")),
        _ => Some(format!("{count} findings that remove {what}")),
    };
    let counts: Vec<_> = count(idle, "nothing").into_iter().chain(count(repeats, "nothing new")).collect();
    (!counts.is_empty()).then(|| format!("{}.", counts.join(" and ")))
}
