//! Checks the findings of a table or of `show`'s JSON, a puzzle at a time.

use std::io::{Read, Write};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use trawl_engine::grid::Position;
use trawl_engine::patterns::{Defined, Finding};
use trawl_engine::verify::{Verifier, as_defined};
use trawl_store::table::{FindingRow, Table};
use trawl_work::usage;

use super::{Format, Report};
use crate::show::Shown;

/// The findings of one puzzle: where it is, and for each its pattern and the verdict.
type Checked = (String, Vec<(String, Result<()>)>);

/// Without definitions, the name of a pattern from a file is taken on trust.
fn check(verifier: &Result<Verifier>, finding: Result<Finding>, defined: Option<&Defined>) -> Result<()> {
    let (verifier, finding) = (verifier.as_ref().map_err(|error| anyhow!("{error}"))?, finding?);
    verifier.check(&finding)?;
    Ok(defined.map_or(Ok(()), |defined| as_defined(&finding.evidence, defined))?)
}

/// A finding that cannot be read is rejected by itself.
impl Shown<Value> {
    fn verifier(&self) -> Result<Verifier> {
        let Some(puzzle) = &self.puzzle else {
            return self
                .position
                .as_ref()
                .map(Verifier::of_position)
                .context("there is no puzzle and no position");
        };
        let verifier = Verifier::of_puzzle(puzzle)?;
        // Written out, a position does not say whether a cell's only digit is placed.
        let same = |position: &Position| position.to_string() == verifier.position().to_string();
        ensure!(self.position.as_ref().is_none_or(same), "the position is not the one that basics leave");
        Ok(verifier)
    }

    fn check(self, name: &str, number: u64, defined: Option<&Defined>) -> Checked {
        let verifier = self.verifier();
        let place = match (self.source, self.line) {
            (Some(source), Some(line)) => format!("{name}, object {number}, from {source}:{line}"),
            _ => format!("{name}, object {number}"),
        };
        let one = |finding: Value| {
            let pattern = finding["pattern"].as_str().unwrap_or("no pattern").to_owned();
            (pattern, check(&verifier, serde_json::from_value(finding).map_err(Into::into), defined))
        };
        (place, self.findings.into_iter().map(one).collect())
    }
}

fn check_rows(rows: Vec<FindingRow>, defined: &Defined) -> Checked {
    let verifier = Verifier::of_puzzle(&rows[0].puzzle).map_err(Into::into);
    let one = |row: &FindingRow| {
        let finding = row.finding().and_then(|finding| {
            ensure!(
                (row.size, row.pure) == (finding.size(), finding.is_pure()),
                "`size` or `pure` is not that of the evidence"
            );
            ensure!(row.name.as_deref() == finding.evidence.name(), "`name` is not that of the evidence");
            Ok(finding)
        });
        (row.pattern.clone(), check(&verifier, finding, Some(defined)))
    };
    (format!("{}:{}", rows[0].source, rows[0].line), rows.iter().map(one).collect())
}

impl Report<'_> {
    pub(super) fn json(&mut self, name: &str, text: impl Read + Send) -> Result<()> {
        let objects = serde_json::Deserializer::from_reader(text).into_iter::<Shown<Value>>().zip(1..);
        let defined = self.defined.clone();
        self.findings(name, objects, |(shown, number)| {
            Ok(shown.with_context(|| name.to_owned())?.check(name, number, defined.as_ref()))
        })
    }

    pub(super) fn table(&mut self, name: &str, table: &Table) -> Result<()> {
        let defined = self.defined.clone().map_or_else(|| table.metadata.defined(), Ok);
        let defined = defined.with_context(|| name.to_owned())?;
        let mut rows = table.findings().peekable();
        let puzzles = std::iter::from_fn(move || {
            Some(rows.next()?.map(|first| {
                let key = (first.source.clone(), first.line, first.puzzle);
                let same = |row: &Result<FindingRow>| {
                    row.as_ref()
                        .is_ok_and(|row| (&row.source, row.line, row.puzzle) == (&key.0, key.1, key.2))
                };
                std::iter::once(first).chain(std::iter::from_fn(|| rows.next_if(same)?.ok())).collect()
            }))
        });
        self.findings(name, puzzles, |rows| Ok(check_rows(rows?, &defined)))
    }

    fn findings<T: Send>(
        &mut self,
        name: &str,
        puzzles: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<Checked> + Sync,
    ) -> Result<()> {
        ensure!(
            self.drawing.is_none(),
            usage(format!(
                "{name}: only posts, truths and exocets are drawn here; `show` and `export` draw findings"
            ))
        );
        let (mut accepted, mut rejected, mut count) = (0_u64, 0_u64, 0_u64);
        self.workers.map(puzzles, work, |checked| {
            let (place, verdicts) = checked?;
            count += 1;
            self.outcome.checked += verdicts.len() as u64;
            for ((pattern, verdict), number) in verdicts.into_iter().zip(1..) {
                let Err(reason) = verdict.map_err(|error| format!("{error:#}")) else {
                    accepted += 1;
                    continue;
                };
                rejected += 1;
                self.outcome.rejected += 1;
                match self.format == Format::Json {
                    false => {
                        writeln!(self.output, "{place}: finding {number} ({pattern}) is rejected: {reason}")?
                    }
                    true => writeln!(
                        self.output,
                        "{}",
                        json!({"place": place, "finding": number, "pattern": pattern, "reason": reason})
                    )?,
                }
            }
            Ok(())
        })?;
        match self.format == Format::Json {
            false => writeln!(
                self.output,
                "{name}: {accepted} findings accepted, {rejected} rejected, in {count} puzzles"
            )?,
            true => writeln!(
                self.output,
                "{}",
                json!({"file": name, "accepted": accepted, "rejected": rejected, "puzzles": count})
            )?,
        }

        Ok(())
    }
}
