//! `trawl solve`: a puzzle's path, step by step.

use std::io::Write;

use anyhow::{Result, bail};
use serde::Serialize;

use super::Usage;
use super::arguments::{InputArgs, ThreadArgs};
use super::failures::{Failures, guarded};
use super::format::OutputArgs;
use super::ladder::LadderArgs;
use super::subject::{givens, start};
use crate::grid::{Position, Puzzle};
use crate::input::{Content, Record};
use crate::parallel;
use crate::rate::{Choices, Ladder, Start};
use crate::render::answer::Answer;
use crate::render::title::{heading, title};
use crate::solve::NotUnique;
use crate::techniques::Technique;

/// Solve a puzzle step by step, always by the easiest technique, with the reason for each step
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  trawl solve 1.......2.3..4..5...25.67....89.15......7......74.52....16.79...6..9..1.9.......8
  trawl solve position.txt --all-steps --format json
  trawl solve puzzle.sdk --technique xy-wing
  trawl solve puzzle.sdk --format html -o path.html")]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Give only the next step
    #[arg(long)]
    next: bool,

    /// Give all steps that apply now
    #[arg(long, conflicts_with = "next")]
    all_steps: bool,

    /// Give the steps of this technique: those that apply now, or else where the path first has any
    #[arg(long, value_name = "NAME")]
    technique: Option<Technique>,

    /// Use only the techniques of Sudoku Explainer, for the path that `trawl rate` follows
    #[arg(long)]
    explainer: bool,

    #[command(flatten)]
    ladder: LadderArgs,

    #[command(flatten)]
    output: OutputArgs<Format>,

    #[command(flatten)]
    threads: ThreadArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A step to a paragraph
    Text,
    /// One object to a line
    Json,
    /// One page that works offline and steps through the path of one puzzle
    Html,
}

#[derive(Serialize)]
struct Report<'a> {
    source: &'a str,
    line: u64,
    puzzle: Option<&'a Puzzle>,
    status: &'static str,
    #[serde(flatten)]
    answer: &'a Answer,
}

pub(super) fn run(args: Args) -> Result<()> {
    let ladder = ladder(&args)?;
    let inputs = args.input.open()?;
    let mut output = args.output.create(&inputs)?;
    let format = args.output.format()?.unwrap_or(Format::Text);
    let (mut failures, mut first) = (Failures::default(), true);
    let work = |record: Result<Record, _>| {
        record.map(|record| guarded(&record, || report(&record, &ladder, &args, format)))
    };
    let mut records = inputs.records();
    let ahead: Vec<_> = records.by_ref().take(if format == Format::Html { 2 } else { 0 }).collect();
    if let [Ok(_), Ok(second)] = &ahead[..] {
        bail!(Usage(format!("{}: a second puzzle, but a page is for one", second.place())));
    }
    parallel::map_in_order(ahead.into_iter().chain(records), args.threads.get(), work, |reported| {
        let outcome = match reported? {
            Ok((text, outcome)) => {
                let gap = if !std::mem::take(&mut first) && format == Format::Text { "\n\n" } else { "" };
                write!(output, "{gap}{text}")?;
                output.flush()?;
                outcome
            }
            Err(error) => Err(error),
        };
        failures.sift(outcome);
        Ok(())
    })?;
    if !first {
        output.finish()?;
    }
    failures.finish()
}

/// Asking for an exotic technique enables it.
fn ladder(args: &Args) -> Result<Ladder> {
    let ladder = if args.explainer { Ladder::explainer() } else { Ladder::extended() };
    let ladder = args.ladder.apply(ladder.with(args.technique.map(Technique::family).as_slice()))?;
    match args.technique.filter(|&technique| !ladder.finds(technique)) {
        None => Ok(ladder),
        Some(technique) if ladder.has(technique.family()) => {
            bail!(Usage(format!("Sudoku Explainer has no {}: leave out --explainer", technique.name())))
        }
        Some(technique) => {
            let family = technique.family().name();
            bail!(Usage(format!("--technique asks for one of the disabled family {family}")))
        }
    }
}

/// What to write, and an error beside it if that is a refusal.
fn report(record: &Record, ladder: &Ladder, args: &Args, format: Format) -> Result<(String, Result<()>)> {
    let (puzzle, start) = (givens(record), start(record));
    let solution = start.as_ref().map_or(Puzzle::EMPTY, |start| *start.solution());
    let (status, answer, outcome) = match start {
        Ok(start) => ("ok", answer(&start, ladder, args), Ok(())),
        Err(error) => {
            let (cause, position) = match (error.downcast_ref(), &record.content) {
                (Some(cause), Content::Puzzle(puzzle)) => (cause, Position::new(puzzle)),
                (Some(cause), Content::Position { position, .. }) => (cause, Position::clone(position)),
                _ => return Err(error),
            };
            (status(cause), Answer::refusal(position, cause), Err(error))
        }
    };
    let text = match format {
        Format::Text => format!("{}\n\n{}", heading(puzzle, &record.place()), answer.text(args.technique)),
        Format::Json => {
            let report =
                Report { source: &record.source, line: record.line, puzzle, status, answer: &answer };
            serde_json::to_string(&report)? + "\n"
        }
        Format::Html => {
            let title = title(record).unwrap_or_else(|| "Sudoku, step by step".into());
            answer.page(title, puzzle, &solution)? + "\n"
        }
    };
    Ok((text, outcome))
}

fn answer(start: &Start, ladder: &Ladder, args: &Args) -> Answer {
    let here = |steps| Choices::at(start, steps);
    let mut choices = match args.technique {
        Some(technique) => ladder.steps_of(start, technique).unwrap_or_else(|| here(Vec::new())),
        None if args.all_steps => here(ladder.all_steps(start)),
        None if args.next => here(ladder.steps(start).take(1).collect()),
        None => return Answer::Path { position: start.position().clone(), path: ladder.path(start) },
    };
    if args.next {
        choices.steps.truncate(1);
    }
    Answer::Choices(choices)
}

fn status(cause: &NotUnique) -> &'static str {
    match cause {
        NotUnique::Contradictory(_) => "contradictory",
        NotUnique::NoSolution => "no_solution",
        NotUnique::MultipleSolutions(_) => "multiple_solutions",
    }
}
