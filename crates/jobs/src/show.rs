//! The findings of each puzzle, with their proofs.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use trawl_engine::Control;
use trawl_engine::grid::{Position, Puzzle};
use trawl_engine::patterns::{Defined, Detectors, FINDINGS_LIMIT, Family, Selection};
use trawl_engine::record::Record;
use trawl_engine::techniques::Rating;
use trawl_render::digest::{Detail, Digest};
use trawl_render::pictures::{Illustration, Pictures};
use trawl_render::short_names::ShortNames;
use trawl_render::text;
use trawl_render::title::title;
use trawl_store::input::{Input, Inputs, marks_line, paths};
use trawl_store::output::{Destination, Format, Output};
use trawl_store::table::Metadata;
use trawl_work::{Observer, message, usage};

use crate::Puzzles;
use crate::drawing::{Drawing, Drawn, FORMATS};
use crate::failures::{Failures, guarded};
use crate::patterns::definitions;
use crate::puzzles::progress_unless_printed;
use crate::subject::Subject;
use crate::workers::Workers;

pub struct Request {
    pub puzzles: Puzzles,
    /// Only the findings of these patterns or flags are shown.
    pub names: Vec<String>,
    /// Whether to give even the findings that remove nothing new.
    pub all: bool,
    /// The costly families that are looked for too.
    pub with: Vec<Family>,
    pub patterns: Vec<Input>,
    pub output: Destination,
    pub threads: Option<usize>,
}

/// One puzzle in JSON, as `show` writes it and `verify` reads it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Shown<Finding, Basic> {
    pub source: Option<String>,
    pub line: Option<u64>,
    /// It must be there, if only as null: a position by itself is taken on trust.
    #[serde(deserialize_with = "Option::deserialize")]
    pub puzzle: Option<Puzzle>,
    /// Pencil marks whose givens are known, as a table has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pencil_marks: Option<String>,
    /// If the position is the one that the steps up to this rating leave, and not basics alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<f64>,
    #[serde(default = "Vec::new")]
    pub basics: Vec<Basic>,
    pub position: Option<Position>,
    pub findings: Vec<Finding>,
    #[serde(skip_deserializing)]
    cut: bool,
}

/// What one record adds to the output.
enum Piece {
    Text(String),
    Drawn(Drawn),
}

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<()> {
    let (workers, mut inputs) = (Workers::new(request.threads, control)?, request.puzzles.open(observer)?);
    let selection = selection(request, &mut inputs, observer)?;
    let output = Output::new(&request.output, FORMATS, &[inputs.paths(), paths(&request.patterns)].concat())?;
    let (mut draft, mut drawing) = (output.begin()?, Drawing::of(&output)?);
    let (mut failures, mut gap) = (Failures::new(observer), "");
    let (format, detail) = (output.format, Detail::new(request.all, &request.names));
    let names = ShortNames::new(inputs.names());
    let work = |(index, record): (usize, Result<Record, _>)| {
        record.map(|record| {
            guarded(&record, || show(&record, index + 1, &names, &selection, format, detail, control))
        })
    };
    let inputs = Arc::new(inputs);
    let progress = progress_unless_printed(&inputs, &output, observer);
    workers.map(inputs.share(0..u64::MAX).enumerate(), work, |shown| {
        progress.iter().for_each(|progress| progress.advance(1));
        match (failures.sift(shown?), &mut drawing) {
            (Some(Piece::Text(text)), _) => {
                write!(draft, "{gap}{text}")?;
                draft.flush()?;
                gap = if format == Format::Text { "\n\n" } else { "" };
            }
            (Some(Piece::Drawn(drawn)), Some(drawing)) => drawing.add(drawn)?,
            _ => {}
        }
        Ok(())
    })?;
    if failures.any_used() {
        drawing.map_or(Ok(()), |drawing| drawing.write("Patterns", &mut draft))?;
        draft.finish()?;
    }
    failures.finish()
}

/// With the patterns of the files, and those that the tables among the inputs were scanned with.
fn selection(request: &Request, inputs: &mut Inputs, observer: &Observer) -> Result<Selection> {
    let mut defined = Defined::new(definitions(&request.patterns, observer)?);
    for table in inputs.tables() {
        let Some(description) = table.parts[0].description() else { continue };
        let own = Metadata::read(description).and_then(|metadata| metadata.defined());
        defined = defined.or(&own.with_context(|| table.path.display().to_string())?);
    }
    let detectors = Detectors { families: [Family::DEFAULT, &request.with].concat(), defined };
    let known = request.names.iter().try_for_each(|name| detectors.check_name(name));
    known.map_err(|cause| usage(message!([pattern], ": {cause}")))?;
    Ok(Selection::new(&request.names, &detectors))
}

fn show(
    record: &Record,
    number: usize,
    names: &ShortNames,
    selection: &Selection,
    format: Format,
    detail: Detail,
    control: &Control,
) -> Result<Piece> {
    let subject = Subject::new(record)?;
    // A row's flags are of the position that its scan searched.
    let searched = subject.solvable().map(|solvable| (solvable, solvable.searched(record.after, control)));
    let after = record.after.filter(|_| searched.is_some());
    let context = searched
        .as_ref()
        .map_or_else(|| subject.context(), |(solvable, position)| Ok(solvable.context(position)));
    let context = context?.until(control);
    let (puzzle, position) = (subject.puzzle(), context.position());
    let (findings, cut) = selection.find(&context, FINDINGS_LIMIT);
    let marks = record.content.givens().and_then(|_| marks_line(&record.content));
    if format == Format::Json {
        let shown = Shown {
            source: Some(record.source.to_string()),
            line: Some(record.line),
            puzzle: puzzle.copied(),
            pencil_marks: marks,
            after: after.map(Rating::value),
            basics: puzzle.filter(|_| after.is_none()).map(text::basic_steps).unwrap_or_default(),
            position: Some(position.clone()),
            findings,
            cut,
        };
        return Ok(Piece::Text(serde_json::to_string(&shown)? + "\n"));
    }
    let digest = Digest::new(findings, cut, detail);
    if format == Format::Text {
        let basics = match after {
            Some(rating) => format!("In the position that the steps up to {rating} leave:\n"),
            None => puzzle.map(|puzzle| text::basics(puzzle) + "\n").unwrap_or_default(),
        };
        // A grid tells neither the givens nor whether a cell's only digit is placed, and a check needs both.
        let marks = marks.map(|line| format!("\n{line}")).unwrap_or_default();
        return Ok(Piece::Text(format!(
            "{}{marks}\n\n{basics}{}",
            subject.heading(record),
            text::post(position, &digest)
        )));
    }
    let pictures = Pictures {
        number,
        name: title(record),
        place: names.place(record),
        puzzle,
        givens: record.content.givens(),
        position,
        illustrations: Illustration::all(&digest, position),
        none: digest.none(),
        notes: &digest.notes,
    };
    Ok(Piece::Drawn(Drawn::new(&pictures, format)))
}
