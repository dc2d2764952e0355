//! `trawl show`: the findings of each puzzle, with their proofs.

use std::io::Write;

use anyhow::{Result, ensure};
use askama::Template;
use serde::Serialize;

use super::arguments::{InputArgs, ThreadArgs};
use super::failures::{Failures, guarded};
use super::format::OutputArgs;
use super::subject::{Subject, givens};
use crate::grid::{Position, Puzzle};
use crate::input::Record;
use crate::parallel;
use crate::patterns::{Finding, Selection};
use crate::render::pictures::{self, Pictures};
use crate::render::svg::{Group, Sheet};
use crate::render::text;
use crate::render::title::title;
use crate::scan::FINDINGS_LIMIT;
use crate::solve::BasicStep;

/// Show a puzzle's position and each pattern in it, with the argument and the eliminations
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  trawl show ........3..1..56...9..4..7......9.5.7.......8.5.4.2....8..2..9...35..1..6........
  trawl show puzzles.txt --pattern msls --format json
  trawl show puzzle.txt --format html -o puzzle.html")]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Show only these patterns, or those that raise these flags; `virus-chain` is shown only on request
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = Selection::name)]
    pattern: Vec<&'static str>,

    #[command(flatten)]
    output: OutputArgs<Format>,

    #[command(flatten)]
    threads: ThreadArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// As for a post on the forum
    Text,
    /// One object to a line
    Json,
    /// One picture, with a board for each finding
    Svg,
    /// One page that works offline, with each finding drawn beside its argument
    Html,
}

/// An SVG file states its size first, so its boards wait in memory.
const BOARD_LIMIT: usize = 2 * FINDINGS_LIMIT;

/// What one record adds to the output.
enum Part {
    Text(String),
    Boards(Group),
}

#[derive(Serialize)]
struct Shown<'a> {
    source: &'a str,
    line: u64,
    puzzle: Option<&'a Puzzle>,
    basics: Vec<BasicStep>,
    position: &'a Position,
    findings: &'a [Finding],
    cut: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let inputs = args.input.open()?;
    let mut output = args.output.create(&inputs)?;
    let format = args.output.format()?.unwrap_or(Format::Text);
    let selection = Selection::new(&args.pattern);
    let [opening, gap, closing] = match format {
        Format::Text => ["", "\n\n", ""].map(String::from),
        Format::Json | Format::Svg => Default::default(),
        Format::Html => pictures::frame().map(|[opening, closing]| [opening, "\n".into(), closing])?,
    };
    let (mut failures, mut opening) = (Failures::default(), Some(opening));
    let (mut groups, mut boards) = (Vec::new(), 0);
    let work = |(index, record): (usize, Result<Record, _>)| {
        record.map(|record| guarded(&record, || show(&record, index + 1, &selection, format)))
    };
    parallel::map_in_order(inputs.records().enumerate(), args.threads.get(), work, |shown| {
        match failures.sift(shown?) {
            Some(Part::Text(text)) => {
                write!(output, "{}{text}", opening.take().as_ref().unwrap_or(&gap))?;
                output.flush()?;
            }
            Some(Part::Boards(group)) => {
                boards += group.len();
                ensure!(
                    boards <= BOARD_LIMIT,
                    "more than {BOARD_LIMIT} boards for one picture: narrow them with `--pattern`, or use `--format html`"
                );
                groups.push(group);
            }
            None => {}
        }
        Ok(())
    })?;
    if failures.any_used() {
        if format == Format::Svg {
            writeln!(output, "{}", Sheet(&groups))?;
        }
        output.write_all(closing.as_bytes())?;
        output.finish()?;
    }
    failures.finish()
}

fn show(record: &Record, number: usize, selection: &Selection, format: Format) -> Result<Part> {
    let subject = Subject::new(record)?;
    let context = subject.context()?;
    let (findings, cut) = selection.find(&context, FINDINGS_LIMIT);
    let pictures = || Pictures {
        number,
        name: title(record),
        place: record.place(),
        puzzle: subject.puzzle(),
        givens: givens(record),
        position: context.position(),
        findings: &findings,
        cut,
    };
    Ok(Part::Text(match format {
        Format::Svg => return Ok(Part::Boards(pictures().group())),
        Format::Html => pictures().render()?,
        Format::Text => {
            let basics = subject.puzzle().map(|puzzle| text::basics(puzzle) + "\n").unwrap_or_default();
            let rest = if cut {
                format!("\nThere are more: the list is cut at {FINDINGS_LIMIT} findings.\n")
            } else {
                String::new()
            };
            format!("{}\n\n{basics}{}{rest}", subject.heading(record), text::post(&context, &findings))
        }
        Format::Json => {
            let (puzzle, position) = (subject.puzzle(), context.position());
            let basics = puzzle.map(text::basic_steps).unwrap_or_default();
            let shown = Shown {
                source: &record.source,
                line: record.line,
                puzzle,
                basics,
                position,
                findings: &findings,
                cut,
            };
            serde_json::to_string(&shown)? + "\n"
        }
    }))
}
