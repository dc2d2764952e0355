//! Findings picked by the names that users give.

use std::ops::ControlFlow;

use super::context::Context;
use super::detectors::{findings, virus_chains};
use super::finding::{Evidence, Finding};
use super::flag::{Family, Flag};

const VIRUS_CHAIN: &str = "virus_chain";

/// Some patterns, by name.
pub(crate) struct Selection {
    patterns: Vec<&'static str>,
    families: Vec<Family>,
}

impl Selection {
    /// The pattern, flag or family that a user means, with `-` or `_` and in either case.
    pub fn name(typed: &str) -> Result<&'static str, String> {
        let patterns = Evidence::PATTERNS.iter().map(|&(name, ..)| name);
        let mut names: Vec<_> = patterns
            .chain(Flag::ALL.iter().map(|flag| flag.name()))
            .chain(Family::ALL.iter().map(|family| family.name()))
            .collect();
        names.sort_unstable();
        names.dedup();
        let wanted = typed.to_lowercase().replace('-', "_");
        names
            .iter()
            .copied()
            .find(|&name| name == wanted)
            .ok_or_else(|| format!("choose from {}", names.join(", ")))
    }

    /// A flag's name picks every pattern that raises it. No name at all picks all but virus chains.
    pub fn new(names: &[&str]) -> Self {
        let is_flag = |name: &str| Flag::ALL.iter().any(|flag| flag.name() == name);
        let picked = Evidence::PATTERNS.iter().filter(|&&(pattern, family, flags)| {
            let whole_family =
                names.is_empty() || (names.contains(&family.name()) && !is_flag(family.name()));
            names.contains(&pattern)
                || flags.iter().any(|flag| names.contains(&flag.name()))
                || (whole_family && pattern != VIRUS_CHAIN)
        });
        let (patterns, families) = picked.map(|&(pattern, family, _)| (pattern, family)).unzip();
        Self { patterns, families }
    }

    /// At most `limit` findings, and whether there are more.
    pub fn find(&self, context: &Context<'_>, limit: usize) -> (Vec<Finding>, bool) {
        let mut found = Vec::new();
        let mut keep = |finding: Finding| {
            if self.patterns.contains(&finding.pattern()) {
                if found.len() == limit {
                    return ControlFlow::Break(());
                }
                found.push(finding);
            }
            ControlFlow::Continue(())
        };
        let cut = findings(context, &self.families, &mut keep).is_break()
            || (self.patterns.contains(&VIRUS_CHAIN) && virus_chains(context, &mut keep).is_break());
        (found, cut)
    }
}
