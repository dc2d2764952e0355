//! SQL over the tables `puzzles` and `findings`.

use std::cell::RefCell;
use std::collections::btree_map::{BTreeMap, Entry};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use trawl_engine::patterns::Family;
use trawl_sql as sql;
use trawl_store::output::Format;

use super::Tables;
use super::mistakes::worded;
use super::tables::Member;
use super::write::write;

pub struct Query {
    query: sql::Query,
    /// The files that it names itself.
    pub paths: Vec<PathBuf>,
}

/// Refuses the findings of other puzzles, and warns where a missing finding could pass for "none".
fn check_findings(puzzles: &Tables, findings: &Tables) -> Result<()> {
    let may_match = |own: &Member, found: &Member| {
        let [own, found] = [own, found].map(|member| &member.table);
        let hashes =
            [own, found].map(|table| table.metadata.inputs.iter().map(|input| (&input.name, &input.sha256)));
        let [mut of_own, mut of_found] = hashes;
        // A table that has grown has the inputs of its earlier findings first.
        !own.has_metadata || !found.has_metadata || of_found.all(|input| of_own.next() == Some(input))
    };
    for found in &findings.members {
        let name = &found.name;
        let Some(own) = puzzles.members.iter().find(|own| may_match(own, found)) else {
            bail!("{name}: these findings are of other input than the puzzles");
        };
        for family in Family::DEFAULT.iter().filter(|&&family| found.skips(family)) {
            puzzles.note(format!(
                "{name} was scanned without the {family} detectors, so it lacks their findings"
            ));
        }
        if own.table.has_metadata && found.table.has_metadata && own.after() != found.after() {
            puzzles.note(format!("{name} and {} were scanned with different --after", own.name));
        }
    }
    for own in &puzzles.members {
        let matching = findings.members.iter().filter(|found| may_match(own, found));
        let inputs = |found: &Member| {
            if found.table.has_metadata { found.table.metadata.inputs.len() } else { usize::MAX }
        };
        if let Some(input) = own.table.metadata.inputs.get(matching.map(inputs).max().unwrap_or(0)) {
            puzzles.note(format!("--findings has none for the rows of {} in {}", input.name, own.name));
        }
    }
    Ok(())
}

impl Query {
    pub fn new(text: &str, puzzles: &Tables, findings: Option<&Tables>) -> Result<Self> {
        findings.iter().try_for_each(|findings| check_findings(puzzles, findings))?;
        let tables = [("puzzles", Some(puzzles)), ("findings", findings)];
        let tables: Vec<_> = tables
            .into_iter()
            .filter_map(|(name, tables)| Some((name, Arc::new(tables?.matching()) as _)))
            .collect();
        let files = RefCell::new(BTreeMap::<String, Tables>::new());
        let open = |path: &str| {
            Ok(Arc::new(match files.borrow_mut().entry(path.into()) {
                Entry::Occupied(known) => known.get().matching(),
                Entry::Vacant(new) => {
                    new.insert(Tables::open_any(path.as_ref(), &puzzles.observer)?).matching()
                }
            }) as _)
        };
        let query = sql::Query::new(text, &sql::Catalog { tables, open: Some(&open) }).map_err(worded)?;
        for tables in [puzzles].into_iter().chain(files.borrow().values()) {
            let named = query.named.iter().filter(|column| tables.schema().contains(column));
            named.for_each(|column| tables.note_if_skipped(column));
        }
        Ok(Self { query, paths: files.take().values().flat_map(Tables::paths).collect() })
    }

    /// Writes the result, and returns the number of its rows.
    pub fn write(self, format: Format, output: &mut dyn Write) -> Result<u64> {
        write(self.query.headings.clone(), &|take| self.query.run(take), format, output)
    }
}
