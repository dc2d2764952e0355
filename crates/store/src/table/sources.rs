//! The `source` of rows that are read from tables: without folders, and different for different files.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Metadata;
use crate::names::{folders_above, numbered, shared, unnumbered};

/// The names that the files behind some tables have got so far.
#[derive(Clone, Debug, Default)]
pub struct SourceNames {
    /// By a file's own name and its hash.
    given: HashMap<(String, String), String>,
    taken: HashSet<String>,
    /// How many files have had each name. A table numbers the sources of its own, so those numbers are taken.
    counts: HashMap<String, usize>,
}

impl SourceNames {
    /// Puts the names to be used into a table's metadata. Gives the new name of each input, if any has changed.
    pub fn settle(&mut self, metadata: &mut Metadata) -> HashMap<String, String> {
        let (mut names, mut own) = (HashMap::<String, String>::new(), HashSet::new());
        let folders = metadata.inputs.iter().map(|input| folders_above(&input.name).to_owned());
        let folders: BTreeSet<_> = folders.filter(|folders| folders.len() > 1).collect();
        for input in &mut metadata.inputs {
            let short = shared(&input.name).to_owned();
            let key = (unnumbered(&short).to_owned(), input.sha256.clone());
            let count = self.counts.entry(short.clone()).or_default();
            let name = names.entry(input.name.clone()).or_insert_with(|| {
                let known = self.given.get(&key).filter(|name| !own.contains(*name)).cloned();
                known.unwrap_or_else(|| numbered(&short, *count + 1, |name| !self.taken.contains(name)))
            });
            *count += usize::from(!self.given.contains_key(&key));
            self.given.entry(key).or_insert_with(|| name.clone());
            self.taken.insert(name.clone());
            own.insert(name.clone());
            input.name.clone_from(name);
        }
        for step in &mut metadata.steps {
            let tables = step.tables.iter_mut().map(|table| &mut table.name);
            for name in tables.chain(&mut step.inputs).chain(step.attached.values_mut()) {
                *name = shared(name).into();
            }
            if let Some(condition) = &mut step.condition {
                *condition = folders.iter().rev().fold(condition.clone(), |text, own| text.replace(own, ""));
            }
        }
        if names.iter().all(|(old, new)| old == new) { HashMap::new() } else { names }
    }
}
