//! Judges what a user has typed or pasted.

use std::io::Write;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;
use trawl_engine::grid::Candidates;
use trawl_engine::verify::judge::Verdict;
use trawl_engine::verify::typed::{Argument, Loose, Post, Statement};
use trawl_engine::verify::{Doubt, Verifier, as_defined};
use trawl_render::pictures::{Illustration, Pictures};
use trawl_render::text;
use trawl_render::title::title;
use trawl_store::input::{Content, Record, read_bytes};
use trawl_work::message;

use super::{Format, Report};
use crate::drawing::Drawn;

const UNCHECKED: &str =
    "not checked: it follows from no pattern, truths or exocet that is stated, nor from basics";

/// Those on these lines, each with its place.
pub(super) fn within<'a, T>(
    name: &'a str,
    all: &'a [(u64, T)],
    lines: Range<u64>,
) -> impl Iterator<Item = (String, &'a T)> {
    let [start, end] = [lines.start, lines.end].map(|line| all.partition_point(|(own, _)| *own < line));
    all[start..end].iter().map(move |(line, item)| (format!("{name}:{line}"), item))
}

pub(super) fn read_post(name: &str, text: &str) -> Result<Post> {
    let post = Post::read(text).map_err(|(line, error)| anyhow!("{name}:{line}: {error}"))?;
    ensure!(
        !post.statements.is_empty() || !post.loose.is_empty() || post.says_none,
        "{name}: there are no findings in it, no steps, no truths such as `Truths = {{2789R2457}}`, \
         and no exocet such as `base r7c56 target r8c3 r9c9`"
    );
    Ok(post)
}

impl Report<'_> {
    /// The verifier for the last of these records. Pencil marks take their givens from a puzzle above them.
    fn verifier(&mut self, records: &[Record], is_of_path: bool) -> Result<Verifier> {
        let (record, above) = records.split_last().context("there is no position")?;
        let (position, own) = match &record.content {
            Content::Puzzle(puzzle) => return Verifier::of_puzzle(puzzle).with_context(|| record.place()),
            Content::Position { position, givens } => (position, givens.as_ref()),
            Content::Unreadable(cause) => bail!("{}: {cause}", record.place()),
        };
        // A grid may only draw the line above it, which also says whether a cell's only digit is placed.
        let (position, own) = match above.last().map(|record| &record.content) {
            Some(Content::Position { position: drawn, givens: Some(givens) })
                if own.is_none() && drawn.to_string() == position.to_string() =>
            {
                (drawn, Some(givens))
            }
            _ => (position, own),
        };
        let puzzle = above.iter().rev().find_map(|record| record.content.givens());
        let later = own.or(puzzle).and_then(|givens| Verifier::later(givens, position));
        if let Some((later, trusted)) = later.as_ref().map(|later| (later, later.taken_on_trust())) {
            match later.refute(&trusted) {
                Some(reason) => self.reject(&record.place(), &format!("this grid is {reason}"))?,
                None if is_of_path || own.is_some() || trusted.removed.is_empty() => {}
                None => self.note(format!(
                    "{}: this grid lacks candidates that basics leave, and is taken on trust",
                    record.place()
                )),
            }
        }
        Ok(later.unwrap_or_else(|| Verifier::of_position(position)))
    }

    pub(super) fn note(&self, note: String) {
        self.observer.note(note.into());
    }

    pub(super) fn post(&mut self, name: &str, text: &str) -> Result<()> {
        let post = read_post(name, text)?;
        if post.statements.is_empty() && post.loose.is_empty() {
            self.note(format!("{name}: it has no finding to check"));
            return Ok(());
        }
        let records = read_bytes(name, post.rest.as_bytes()).map_err(|error| {
            message!(
                "truths, links and exocets need a position: put it in the text, or name it and use ",
                [logic],
                ": {error}"
            )
        })?;
        self.in_their_positions(name, &post, &records, false)
    }

    /// Each statement is judged in the last position above it, or else in the first below. The grids are
    /// judged too, but those of a path are left to its own check.
    pub(super) fn in_their_positions(
        &mut self,
        name: &str,
        post: &Post,
        records: &[Record],
        is_of_path: bool,
    ) -> Result<()> {
        for (index, record) in records.iter().enumerate() {
            let start = if index == 0 { 0 } else { record.line + 1 };
            let lines = start..records.get(index + 1).map_or(u64::MAX, |next| next.line + 1);
            let (mut statements, mut loose) = (
                within(name, &post.statements, lines.clone()).peekable(),
                within(name, &post.loose, lines).peekable(),
            );
            let is_grid = !is_of_path && matches!(record.content, Content::Position { .. });
            if statements.peek().is_some() || loose.peek().is_some() || is_grid {
                self.statements(&records[..=index], statements, loose, is_of_path)?;
            }
        }
        Ok(())
    }

    /// Judges statements, each with its place, in the position of the last record.
    pub(super) fn statements<'a>(
        &mut self,
        records: &[Record],
        statements: impl Iterator<Item = (String, &'a Statement)>,
        loose: impl Iterator<Item = (String, &'a Loose)>,
        is_of_path: bool,
    ) -> Result<()> {
        let (verifier, record) = (self.verifier(records, is_of_path)?, &records[records.len() - 1]);
        let (mut earlier, mut illustrations, mut proven) = (Vec::new(), Vec::new(), Candidates::default());
        for (place, statement) in statements {
            let mut verdict = verifier.judge(statement, &earlier);
            if let Ok(Verdict::Finding(finding)) = &verdict {
                earlier.push(finding.evidence.clone());
                if let Some(Err(reason)) = self
                    .defined
                    .as_ref()
                    .map(|defined| as_defined(&finding.evidence, verifier.position(), defined))
                {
                    verdict = Err(reason);
                }
            }
            match &verdict {
                Ok(verdict) => {
                    proven |= verdict.eliminations();
                    self.accept(&place, &verifier, statement, verdict)?;
                }
                Err(reason) => {
                    let refuted =
                        verifier.refute(&statement.claims).map(|refuted| format!("; the claim is {refuted}"));
                    self.reject(&place, &format!("{reason}{}", refuted.unwrap_or_default()))?;
                }
            }
            illustrations.extend(
                self.drawing.is_some().then(|| Illustration::of_statement(&verifier, statement, &verdict)),
            );
        }
        for (place, loose) in loose {
            match verifier.judge_loose(loose, proven) {
                Ok(()) => {}
                Err(Doubt::False(reason)) => self.reject(&place, &reason.to_string())?,
                Err(Doubt::Unchecked) => {
                    self.outcome.unchecked += 1;
                    self.list(&place, UNCHECKED, false)?;
                }
            }
        }
        let Some(drawing) = self.drawing.as_mut().filter(|_| !illustrations.is_empty()) else {
            return Ok(());
        };
        self.positions += 1;
        let pictures = Pictures {
            number: self.positions,
            name: title(record),
            place: self.names.place(record),
            puzzle: verifier.givens().filter(|_| matches!(record.content, Content::Puzzle(_))),
            givens: verifier.givens(),
            position: verifier.position(),
            illustrations,
            none: "",
            notes: &[],
        };
        drawing.add(Drawn::new(&pictures, self.format))
    }

    fn accept(
        &mut self,
        place: &str,
        verifier: &Verifier,
        statement: &Statement,
        verdict: &Verdict,
    ) -> Result<()> {
        self.outcome.checked += 1;
        if self.format == Format::Json {
            let mut object = json!(verdict);
            (object["place"], object["accepted"]) = (place.into(), true.into());
            writeln!(self.output, "{object}")?;
        } else if self.drawing.is_none() {
            // A printed finding has its proof beside it already.
            let with_proof = !matches!(statement.argument, Argument::Printed(_));
            write!(self.output, "{place}: {}", text::verdict(verifier.position(), verdict, with_proof))?;
        }
        Ok(())
    }

    pub(super) fn reject(&mut self, place: &str, reason: &str) -> Result<()> {
        self.outcome.checked += 1;
        self.outcome.rejected += 1;
        self.list(place, reason, true)
    }

    /// Says why something is not accepted.
    fn list(&mut self, place: &str, reason: &str, is_checked: bool) -> Result<()> {
        if self.format == Format::Json {
            let object = json!({"place": place, "accepted": false, "checked": is_checked, "reason": reason});
            writeln!(self.output, "{object}")?;
        } else if self.drawing.is_none() {
            writeln!(self.output, "{place}: {reason}")?;
        } else {
            self.note(format!("{place}: {reason}"));
        }
        Ok(())
    }
}
