//! The one list of what is worked out for a puzzle, made at run time.
//!
//! ```text
//! built-in families ─┐
//! --with columns     ├─> Catalogue ─> scan, search, the summary, help
//! pattern files     ─┘       └──────> the table's metadata ─> report, export, --resume
//! ```

mod entry;
mod extra;
mod patterns;
mod scales;
mod values;
mod versions;

use std::fmt;

pub use entry::{Entry, Heading, Job, Type, Value};
pub use extra::{Extra, KIN_COLUMNS};
pub use patterns::NAMED;
pub use values::{StoredValues, Values};

use crate::patterns::{Defined, Detectors, Family};

/// The index of the entry `any_pattern`. Those after it are the costly ones.
const ANY_PATTERN: usize = Family::DEFAULT.len();

pub struct Catalogue {
    /// The families of the default scan that are run.
    families: Vec<Family>,
    /// In the order of their columns, and each once.
    with: Vec<Extra>,
    /// Those whose findings go with its columns.
    detectors: Detectors,
    entries: Vec<Entry>,
    /// Where each entry's values begin in a row, and where the last one's end.
    starts: Vec<usize>,
    /// The entries' indices, the cheapest first.
    by_cost: Vec<usize>,
    /// The places of the [`NAMED`] flags among the values.
    named: Vec<usize>,
}

impl Catalogue {
    /// Every family of the default scan has its columns, which are null unless it is among `families`.
    pub fn new(families: &[Family], with: &[Extra], defined: Defined) -> Self {
        let has_five = with.contains(&Extra::Family(Family::Floors5));
        let is_added =
            |extra: &Extra| with.contains(extra) || (has_five && extra.family() == Some(Family::Floors));
        let with: Vec<Extra> = Extra::all().filter(is_added).collect();
        let is_run = |family: &Family| families.contains(family);
        let of_family = |family: &Family| patterns::family(*family).skipped_unless(is_run(family));
        let mut entries: Vec<Entry> = Family::DEFAULT.iter().map(of_family).collect();
        // With a family left out it could only be true or null, and every share of it would be 100%.
        entries.push(patterns::any_pattern().skipped_unless(Family::DEFAULT.iter().all(is_run)));
        entries.extend(with.iter().map(|extra| extra.entry(&defined)));
        entries.extend((0..defined.names().len()).map(|index| patterns::defined(&defined, index)));
        let costly = with.iter().filter_map(|extra| extra.family());
        let detectors = Detectors { families: families.iter().copied().chain(costly).collect(), defined };
        let mut starts = vec![0];
        for entry in &entries {
            starts.push(starts[starts.len() - 1] + entry.columns.len());
        }
        let mut by_cost: Vec<usize> = (0..entries.len()).collect();
        by_cost[ANY_PATTERN + 1..].sort_by_key(|&index| entries[index].cost);
        let columns = entries.iter().flat_map(|entry| &entry.columns).enumerate();
        let named = columns.filter(|(_, column)| NAMED.iter().any(|flag| flag.name() == column.name));
        let named = named.map(|(place, _)| place).collect();
        Self { families: families.to_vec(), with, detectors, entries, starts, by_cost, named }
    }

    pub fn default_scan() -> Self {
        Self::new(Family::DEFAULT, &[], Defined::default())
    }

    pub fn detectors(&self) -> &Detectors {
        &self.detectors
    }

    pub fn families(&self) -> &[Family] {
        &self.families
    }

    pub fn with(&self) -> &[Extra] {
        &self.with
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The columns in the table's order, each with its place among the [`Values`] and its entry.
    pub fn columns(&self) -> Vec<(usize, &Heading, &Entry)> {
        let all =
            self.entries.iter().flat_map(|entry| entry.columns.iter().map(move |column| (column, entry)));
        let mut columns: Vec<_> =
            all.enumerate().map(|(index, (column, entry))| (index, column, entry)).collect();
        // The flags of the default scan stand together, before its counts.
        columns[..self.starts[ANY_PATTERN + 1]].sort_by_key(|(_, column, _)| column.kind != Type::Flag);
        columns
    }
}

impl fmt::Debug for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries.iter().map(|entry| &entry.name)).finish()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::time::Duration;

    use super::*;
    use crate::Control;
    use crate::testing::examples;

    #[test]
    fn every_column_has_a_name_of_its_own_and_gets_a_value_of_its_type() {
        let catalogue = Catalogue::new(Family::DEFAULT, &Vec::from_iter(Extra::all()), Defined::default());
        let easy = crate::testing::unsolved_puzzles(1).next().unwrap();
        let values = catalogue.values(&Job::new(&easy, easy.position(), &Control::default()));
        let mut names = BTreeSet::new();
        for (index, Heading { name, kind, .. }, entry) in catalogue.columns() {
            assert!(names.insert(name), "{name}");
            let found = match values.get(index) {
                Value::Null if entry.is_of_table => continue,
                Value::Null => panic!("{name} is null"),
                Value::Flag(_) => Type::Flag,
                Value::Count(_) => Type::Count,
                Value::Rating(_) => Type::Rating,
                Value::Grid(_) => Type::Grid,
                Value::Text(_) => Type::Text,
            };
            assert_eq!(found, *kind, "{name}");
        }
    }

    #[test]
    fn work_past_the_deadline_leaves_null_and_says_so() {
        let (catalogue, hard) =
            (Catalogue::new(&[], &[Extra::Rating], Defined::default()), examples(0).next().unwrap());
        let late = Control::default().within(Some(Duration::ZERO));
        let values = catalogue.values(&Job::new(&hard, hard.position(), &late));
        assert!((0..values.len()).all(|index| *values.get(index) == Value::Null));
        assert_eq!(values.message.unwrap(), "rating is left null: the time ran out");
    }
}
