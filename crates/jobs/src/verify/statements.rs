//! Judges what a user has typed or pasted.

use std::io::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;
use trawl_engine::verify::judge::Verdict;
use trawl_engine::verify::typed::{Argument, Post, Statement};
use trawl_engine::verify::{Rejection, Verifier, as_defined};
use trawl_render::pictures::{Illustration, Pictures};
use trawl_render::text;
use trawl_render::title::{short_place, title};
use trawl_store::input::{Content, Record, Text, read_bytes};
use trawl_work::message;

use super::{Format, Report};
use crate::drawing::Drawn;

const LONGEST_MEBIBYTES: u64 = 64;

impl Report<'_> {
    pub(super) fn read_post(&self, name: &str, text: Text<'_>) -> Result<Post> {
        let text = text.whole(LONGEST_MEBIBYTES)?;
        let post = Post::read(&text).map_err(|(line, error)| anyhow!("{name}:{line}: {error}"))?;
        ensure!(
            !post.statements.is_empty() || post.says_none,
            "{name}: there are no findings in it, no truths such as `Truths = {{2789R2457}}`, \
         and no exocet such as `base r7c56 target r8c3 r9c9`"
        );
        match post.unchecked[..] {
        [] => {}
        [line] => self.note(format!(
            "{name}:{line}: not checked, for these eliminations follow no pattern, truths or exocet"
        )),
        [line, ref more @ ..] => self.note(format!(
            "{name}:{line} and {} more lines: not checked, for their eliminations follow no pattern, truths or exocet",
            more.len()
        )),
    }
        Ok(post)
    }

    /// The verifier for the last of these records. Pencil marks take their givens from a puzzle above them.
    fn verifier(&self, records: &[Record]) -> Result<Verifier> {
        let (record, above) = records.split_last().context("there is no position")?;
        let (position, own) = match &record.content {
            Content::Puzzle(puzzle) => return Verifier::of_puzzle(puzzle).with_context(|| record.place()),
            Content::Position { position, givens } => (position, givens.as_ref()),
            Content::Unreadable(cause) => bail!("{}: {cause}", record.place()),
        };
        let puzzle = above.iter().rev().find_map(|record| match &record.content {
            Content::Puzzle(puzzle) => Some(puzzle),
            _ => None,
        });
        let later = own.or(puzzle).and_then(|givens| Verifier::later(givens, position));
        if let Some(givens) = later.as_ref().and_then(Verifier::givens).filter(|_| own.is_none())
            && Verifier::of_puzzle(givens)
                .is_ok_and(|basics| !(basics.position().candidates() - position.candidates()).is_empty())
        {
            self.note(format!(
                "{}: this grid lacks candidates that basics leave, and is taken on trust",
                record.place()
            ));
        }
        Ok(later.unwrap_or_else(|| Verifier::of_position(position)))
    }

    fn note(&self, note: String) {
        self.observer.note(note.into());
    }

    /// Each statement is judged in the last position above it, or else in the first below.
    pub(super) fn post(&mut self, name: &str, text: Text<'_>) -> Result<()> {
        let Post { statements, rest, .. } = self.read_post(name, text)?;
        if statements.is_empty() {
            self.note(format!("{name}: it has no finding to check"));
            return Ok(());
        }
        let records = read_bytes(name, rest.as_bytes()).map_err(|error| {
            message!(
                "truths, links and exocets need a position: put it in the text, or name it and use ",
                [logic],
                ": {error}"
            )
        })?;
        let up_to = |line: u64| records.partition_point(|record| record.line < line).max(1);
        for together in statements.chunk_by(|one, next| up_to(one.0) == up_to(next.0)) {
            let placed = together.iter().map(|(line, statement)| (format!("{name}:{line}"), statement));
            self.statements(&records[..up_to(together[0].0)], placed)?;
        }
        Ok(())
    }

    /// Judges statements, each with its place, in the position of the last record.
    pub(super) fn statements<'a>(
        &mut self,
        records: &[Record],
        statements: impl Iterator<Item = (String, &'a Statement)>,
    ) -> Result<()> {
        let (verifier, record) = (self.verifier(records)?, &records[records.len() - 1]);
        let (mut earlier, mut illustrations) = (Vec::new(), Vec::new());
        for (place, statement) in statements {
            let mut verdict = verifier.judge(statement, &earlier);
            if let Ok(Verdict::Finding(finding)) = &verdict {
                earlier.push(finding.evidence.clone());
                if let Some(Err(reason)) =
                    self.defined.as_ref().map(|defined| as_defined(&finding.evidence, defined))
                {
                    verdict = Err(reason);
                }
            }
            self.outcome.checked += 1;
            self.outcome.rejected += u64::from(verdict.is_err());
            if self.drawing.is_none() {
                self.write(&place, &verifier, statement, verdict)?;
                continue;
            }
            verdict.as_ref().err().inspect(|reason| self.note(format!("{place}: {reason}")));
            illustrations.push(Illustration::of_statement(&verifier, statement, &verdict));
        }
        let Some(drawing) = &mut self.drawing else { return Ok(()) };
        self.positions += 1;
        let pictures = Pictures {
            number: self.positions,
            name: title(record),
            place: short_place(record),
            puzzle: verifier.givens().filter(|_| matches!(record.content, Content::Puzzle(_))),
            givens: verifier.givens(),
            position: verifier.position(),
            illustrations,
            none: "",
            notes: &[],
        };
        drawing.add(Drawn::new(&pictures, self.format))
    }

    fn write(
        &mut self,
        place: &str,
        verifier: &Verifier,
        statement: &Statement,
        verdict: Result<Verdict, Rejection>,
    ) -> Result<()> {
        // A printed finding has its proof beside it already.
        let with_proof = !matches!(statement.argument, Argument::Printed(_));
        match (self.format == Format::Json, verdict) {
            (false, Ok(verdict)) => {
                write!(self.output, "{place}: {}", text::verdict(verifier.position(), &verdict, with_proof))?
            }
            (false, Err(reason)) => writeln!(self.output, "{place}: {reason}")?,
            (true, Ok(verdict)) => {
                let mut object = json!(verdict);
                (object["place"], object["accepted"]) = (place.into(), true.into());
                writeln!(self.output, "{object}")?;
            }
            (true, Err(reason)) => writeln!(
                self.output,
                "{}",
                json!({"place": place, "accepted": false, "reason": reason.to_string()})
            )?,
        }
        Ok(())
    }
}
