//! Which detectors run, and which of their findings are wanted.

use std::ops::ControlFlow;

use super::context::Context;
use super::defined::{Defined, Named};
use super::detectors::{run, virus_chains};
use super::sink::{Effort, Sink};
use super::{Evidence, Family, Finding, Flag};

/// How many findings are listed for one puzzle.
pub const FINDINGS_LIMIT: usize = 1000;

const VIRUS_CHAIN: &str = "virus_chain";

/// Some built-in families, and patterns from files.
#[derive(Clone, Debug, Default)]
pub struct Detectors {
    pub families: Vec<Family>,
    pub defined: Defined,
}

impl Detectors {
    /// Hands every finding to `found`, until it says to stop. It breaks too if a search was given up.
    pub fn findings(
        &self,
        context: &Context<'_>,
        mut found: impl FnMut(Finding) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut sink = Sink::new(Effort::Full, &mut found);
        self.defined.detect(context, &mut sink)?;
        run(context, &self.families, &mut sink)
    }

    /// The names that pick a pattern, a flag or a family. A pattern from a file also goes by its flag.
    fn names(&self) -> Vec<String> {
        let patterns = Evidence::PATTERNS.iter().map(|&(name, ..)| name);
        let flags = Flag::ALL.iter().map(|flag| flag.name());
        let families = Family::ALL.iter().map(|family| family.name());
        let mut names: Vec<String> = patterns.chain(flags).chain(families).map(plain).collect();
        names.sort_unstable();
        names.dedup();
        names.splice(..0, self.defined.names().iter().map(|named| named.name.clone()));
        names
    }

    /// Fails, with the choices, unless [`Selection::new`] knows what a user means by this name.
    pub fn check_name(&self, typed: &str) -> Result<(), String> {
        const LISTED: usize = 60;
        let (mut names, wanted) = (self.names(), plain(typed));
        if names.contains(&wanted) || self.defined.names().iter().any(|named| named.flag() == wanted) {
            return Ok(());
        }
        if let Some(last) = names.get_mut(LISTED) {
            *last = "and more".into();
        }
        names.truncate(LISTED + 1);
        Err(format!("{typed:?} is not known: choose from {}", names.join(", ")))
    }
}

/// Names are taken with `-` or `_`, and in either case.
fn plain(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

/// Some patterns, by name.
pub struct Selection {
    detectors: Detectors,
    patterns: Vec<&'static str>,
    /// Names from files, whose findings are wanted whatever `patterns` says.
    defined: Vec<String>,
}

impl Selection {
    /// A flag's name picks every pattern that raises it, and a built-in pattern that is named is
    /// looked for even if it is costly. No name at all picks all that `detectors` find.
    pub fn new(names: &[impl AsRef<str>], detectors: &Detectors) -> Self {
        let names: Vec<String> = names.iter().map(|name| plain(name.as_ref())).collect();
        let has = |name: &str| names.contains(&plain(name));
        let is_whole = |family: Family| match names.is_empty() {
            true => family == Family::File || detectors.families.contains(&family),
            false => has(family.name()) && !family.flags().any(|flag| flag.name() == family.name()),
        };
        let has_five = is_whole(Family::Floors5);
        let picked = Evidence::PATTERNS.iter().filter(|&&(pattern, family, flags)| {
            has(pattern)
                || flags.iter().any(|flag| has(flag.name()))
                || (is_whole(family) && pattern != VIRUS_CHAIN)
                || (has_five && family == Family::Floors)
        });
        let (patterns, mut families): (Vec<_>, Vec<_>) =
            picked.map(|&(pattern, family, _)| (pattern, family)).unzip();
        if has_five || (families.contains(&Family::Floors) && detectors.families.contains(&Family::Floors5)) {
            families.push(Family::Floors5);
        }
        let is_named = |named: &Named| names.contains(&named.name) || names.contains(&named.flag());
        let named = detectors.defined.filter(is_named);
        Self {
            defined: named.names().iter().map(|named| named.name.clone()).collect(),
            detectors: Detectors {
                defined: if families.contains(&Family::File) { detectors.defined.clone() } else { named },
                families,
            },
            patterns,
        }
    }

    /// Whether it can find anything in a puzzle of which some flags are known to be false.
    pub fn may_find(&self, is_false: impl Fn(&str) -> bool) -> bool {
        let mut picked = Evidence::PATTERNS.iter().filter(|(pattern, ..)| self.patterns.contains(pattern));
        picked.any(|(_, _, flags)| !flags.iter().any(|flag| is_false(flag.name())))
            || self.detectors.defined.names().iter().any(|named| !is_false(&named.flag()))
    }

    /// At most `limit` findings, and whether there are more.
    pub fn find(&self, context: &Context<'_>, limit: usize) -> (Vec<Finding>, bool) {
        let mut found = Vec::new();
        let mut keep = |finding: Finding| {
            let is_named = || self.defined.iter().any(|name| finding.evidence.name_in_file() == Some(name));
            if self.patterns.contains(&finding.pattern()) || is_named() {
                if found.len() == limit {
                    return ControlFlow::Break(());
                }
                found.push(finding);
            }
            ControlFlow::Continue(())
        };
        let cut = self.detectors.findings(context, &mut keep).is_break()
            || (self.patterns.contains(&VIRUS_CHAIN) && virus_chains(context, &mut keep).is_break());
        (found, cut)
    }
}
