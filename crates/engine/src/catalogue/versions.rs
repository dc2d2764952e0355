//! The version of each entry's definition.
//!
//! Whoever changes a value that an entry gives, for any puzzle, raises its version here. A scan then works
//! that entry out again for the rows of older tables. Think of those that build on it: `exotic_rating`
//! on the families, and nearly all on the basics.

use crate::patterns::Family;

/// The patterns from files share one, since the same code looks for them all.
const FROM_FILES: &str = "has_";

const VERSIONS: &[(&str, u32)] = &[
    ("exocet", 1),
    ("loop", 1),
    ("rank0", 1),
    ("symmetry", 1),
    ("tridagon", 1),
    ("any_pattern", 1),
    ("minlex", 1),
    ("expanded", 1),
    ("solution_minlex", 1),
    ("minimal", 1),
    ("te_depth", 1),
    ("braids", 1),
    ("rating", 1),
    ("exotic_rating", 1),
    ("floors", 1),
    ("floors-5", 1),
    ("impossible", 1),
    ("position", 1),
    ("more-exocets", 1),
    (FROM_FILES, 1),
];

pub(super) fn of(entry: &str) -> u32 {
    let name = if entry.starts_with(FROM_FILES) { FROM_FILES } else { entry };
    let own = VERSIONS.iter().find(|(own, _)| *own == name).expect("every entry has a version").1;
    let corrections = || Family::DEFAULT.iter().map(|family| of(family.name()) - 1).sum();
    own + if name == "any_pattern" { corrections() } else { 0 }
}
