//! Checks the findings of a table or of `show`'s JSON, a puzzle at a time.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use trawl_engine::grid::{Candidate, Candidates, Position, Puzzle};
use trawl_engine::patterns::{Defined, Finding};
use trawl_engine::verify::typed::Claims;
use trawl_engine::verify::{Verifier, as_defined};
use trawl_store::input::{Content, read_marks};
use trawl_store::names::shared;
use trawl_store::table::{FindingRow, Table};
use trawl_work::usage;

use super::{Format, Report};
use crate::show::Shown;

/// The findings of one puzzle: where it is, and for each its pattern and the verdict.
type Checked = (String, Vec<(String, Result<()>)>);

/// Without definitions, the name of a pattern from a file is taken on trust.
fn check(verifier: &Result<Verifier>, finding: Result<Finding>, defined: Option<&Defined>) -> Result<()> {
    let (verifier, finding) = (verifier.as_ref().map_err(|error| anyhow!("{error}"))?, finding?);
    if let Err(reason) = verifier.check(&finding) {
        let refuted = verifier.refute(&Claims { removed: finding.eliminations, ..Claims::default() });
        bail!("{reason}{}", refuted.map(|refuted| format!("; the claim is {refuted}")).unwrap_or_default());
    }
    Ok(defined.map_or(Ok(()), |defined| as_defined(&finding.evidence, verifier.position(), defined))?)
}

/// For a position that sound steps are said to have reached from a puzzle.
fn later(puzzle: &Puzzle, position: &Position) -> Result<Verifier> {
    let later = Verifier::later(puzzle, position).context("the position lacks givens of the puzzle")?;
    later.refute(&later.taken_on_trust()).map_or(Ok(later), |reason| bail!("the position is {reason}"))
}

/// For the pencil marks of this line, or for a position that is said to follow from them.
fn of_marks(line: &str, reached: Option<&Position>) -> Result<Verifier> {
    let Content::Position { position, givens } = read_marks(line) else {
        bail!("`pencil_marks` is not a line of pencil marks");
    };
    let position = reached.unwrap_or(&position);
    givens.map_or_else(|| Ok(Verifier::of_position(position)), |givens| later(&givens, position))
}

/// What a step of basics claims.
#[derive(Deserialize)]
pub(crate) struct Basic {
    placed: Option<Candidate>,
    eliminations: Candidates,
}

/// A finding that cannot be read is rejected by itself.
impl Shown<Value, Basic> {
    fn verifier(&self) -> Result<Verifier> {
        // Written out, a position does not say whether a cell's only digit is placed.
        let is_shown = |verifier: &Verifier| {
            self.position
                .as_ref()
                .is_none_or(|position| position.to_string() == verifier.position().to_string())
        };
        if let Some(line) = self.pencil_marks.as_ref().filter(|_| self.puzzle.is_none()) {
            let verifier = of_marks(line, self.position.as_ref().filter(|_| self.after.is_some()))?;
            ensure!(is_shown(&verifier), "the position is not that of `pencil_marks`");
            return Ok(verifier);
        }
        let Some(puzzle) = &self.puzzle else {
            return self
                .position
                .as_ref()
                .map(Verifier::of_position)
                .context("there is no puzzle and no position");
        };
        if let Some(position) = self.position.as_ref().filter(|_| self.after.is_some()) {
            return later(puzzle, position);
        }
        let verifier = Verifier::of_puzzle(puzzle)?;
        let removed = self.basics.iter().map(|step| step.eliminations).collect();
        let claims = Claims { removed, placed: self.basics.iter().filter_map(|step| step.placed).collect() };
        ensure!(
            verifier.follow_by_basics(&claims, Candidates::default()),
            "basics do not give all that `basics` lists"
        );
        ensure!(is_shown(&verifier), "the position is not the one that basics leave");
        Ok(verifier)
    }

    fn check(self, name: &str, number: u64, defined: Option<&Defined>) -> Checked {
        let verifier = self.verifier();
        let place = match (self.source, self.line) {
            (Some(source), Some(line)) => format!("{name}, object {number}, from {}:{line}", shared(&source)),
            _ => format!("{name}, object {number}"),
        };
        let one = |finding: Value| {
            let pattern = finding["pattern"].as_str().unwrap_or("no pattern").to_owned();
            (pattern, check(&verifier, serde_json::from_value(finding).map_err(Into::into), defined))
        };
        let mut verdicts: Vec<_> = self.findings.into_iter().map(one).collect();
        if let (Err(error), []) = (verifier, &verdicts[..]) {
            verdicts.push(("no pattern".into(), Err(error)));
        }
        (place, verdicts)
    }
}

fn check_rows(rows: Vec<FindingRow>, defined: &Defined) -> Checked {
    let verifier = match &rows[0].marks {
        Some(line) => of_marks(line, None),
        None => Verifier::of_puzzle(&rows[0].puzzle).map_err(Into::into),
    };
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
    pub(super) fn json(
        &mut self,
        name: &str,
        objects: impl Iterator<Item = serde_json::Result<Shown<Value, Basic>>> + Send,
    ) -> Result<()> {
        let (defined, has_later) = (self.defined.clone(), AtomicBool::new(false));
        self.findings(name, objects.zip(1..), |(shown, number)| {
            let shown = shown.with_context(|| name.to_owned())?;
            has_later.fetch_or(shown.after.is_some(), Ordering::Relaxed);
            Ok(shown.check(name, number, defined.as_ref()))
        })?;
        if has_later.into_inner() {
            self.note(format!("{name}: the positions that have `after` are taken on trust"));
        }
        Ok(())
    }

    pub(super) fn table(&mut self, name: &str, table: &Table) -> Result<()> {
        let defined = self.defined.clone().map_or_else(|| table.metadata.defined(), Ok);
        let defined = defined.with_context(|| name.to_owned())?;
        let mut rows = table.findings().peekable();
        let puzzles = std::iter::from_fn(move || {
            Some(rows.next()?.map(|first| {
                let key = (first.source.clone(), first.line, first.puzzle, first.marks.clone());
                let same = |row: &Result<FindingRow>| {
                    row.as_ref().is_ok_and(|row| {
                        (&row.source, row.line, row.puzzle, &row.marks) == (&key.0, key.1, key.2, &key.3)
                    })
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
