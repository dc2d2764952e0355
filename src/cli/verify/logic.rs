//! Judges truths and links that a user has typed or pasted.

use std::io::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;

use super::{Format, Report};
use crate::cli::progress;
use crate::input::{Content, Record, Text, read_bytes};
use crate::render::text;
use crate::verify::Verifier;
use crate::verify::typed::{self, Blocks, Logic};

const LONGEST_MEBIBYTES: u64 = 64;

/// The blocks of logic in a text, each with its line, and the text without them.
pub(super) fn read(name: &str, text: Text<'_>) -> Result<(Blocks, String)> {
    let text = text.whole(LONGEST_MEBIBYTES)?;
    let (blocks, rest) = typed::blocks(&text).map_err(|(line, error)| anyhow!("{name}:{line}: {error}"))?;
    ensure!(
        !blocks.is_empty(),
        "{name}: there are no findings in it, and no line of truths such as `Truths = {{2789R2457}}`"
    );
    Ok((blocks, rest))
}

impl Report {
    /// Each block is judged in the last position above it, or else in the first below.
    pub(super) fn post(&mut self, name: &str, text: Text<'_>) -> Result<()> {
        let (blocks, rest) = read(name, text)?;
        let others = rest.lines().filter(|line| line.trim_start().starts_with("=> r")).count();
        if others > 0 {
            progress::say(&format!(
                "{name}: {others} findings without truths are not checked; `show --format json` gives them in a form that is"
            ));
        }
        // What `show` indents is commentary, in which a symmetry's morphed puzzle may stand.
        let is_show = rest.lines().any(|line| line.starts_with("Basics"));
        let rest: String = rest
            .lines()
            .flat_map(|line| [if is_show && line.starts_with("  ") { "" } else { line }, "\n"])
            .collect();
        let records = read_bytes(name, rest.as_bytes())
            .context("truths and links need a position: put it in the text, or name it and use --logic")?;
        for (line, logic) in blocks {
            let record = records.iter().rev().find(|record| record.line < line).unwrap_or(&records[0]);
            self.logic(&format!("{name}:{line}"), record, &logic)?;
        }
        Ok(())
    }

    pub(super) fn logic(&mut self, place: &str, record: &Record, logic: &Logic) -> Result<()> {
        let verifier = match &record.content {
            Content::Puzzle(puzzle) => Verifier::of_puzzle(puzzle).with_context(|| record.place())?,
            Content::Position { position, .. } => Verifier::of_position(position),
            Content::Unreadable(cause) => bail!("{}: {cause}", record.place()),
        };
        let verdict = verifier.judge(logic);
        self.checked += 1;
        self.rejected += u64::from(verdict.is_err());
        match (self.format, verdict) {
            (Format::Text, Ok(verdict)) => write!(self.output, "{place}: {}", text::verdict(&verdict))?,
            (Format::Text, Err(reason)) => writeln!(self.output, "{place}: {reason}")?,
            (Format::Json, Ok(verdict)) => {
                let mut object = json!(verdict);
                (object["place"], object["accepted"]) = (place.into(), true.into());
                writeln!(self.output, "{object}")?;
            }
            (Format::Json, Err(reason)) => writeln!(
                self.output,
                "{}",
                json!({"place": place, "accepted": false, "reason": reason.to_string()})
            )?,
        }
        Ok(())
    }
}
