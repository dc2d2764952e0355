//! `trawl solve`: a puzzle's path, step by step.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;
use trawl_engine::Control;
use trawl_engine::grid::{Position, Puzzle};
use trawl_engine::rate::{Advice, Choices, Ladder, Start};
use trawl_engine::solve::NotUnique;
use trawl_engine::techniques::Technique;
use trawl_render::answer::Answer;
use trawl_render::path::Steps;
use trawl_render::title::{heading, title};
use trawl_store::input::{Content, Record};
use trawl_work::parallel;

use super::arguments::{InputArgs, ThreadArgs, seconds};
use super::failures::{Failures, guarded};
use super::format::OutputArgs;
use super::in_turn::InTurn;
use super::ladder::LadderArgs;
use super::subject::{givens, start};
use super::{Usage, solve_braids};

/// Solve a puzzle step by step, with the reason for each step
///
/// The easiest technique that applies is always taken. In a chain, +3r7c9 says that row 7, column 9
/// holds a 3, and -3r7c9 says that it does not.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Example:
  trawl solve 1.......2.3..4..5...25.67....89.15......7......74.52....16.79...6..9..1.9.......8
  trawl solve position.txt --all-steps --format json
  trawl solve puzzle.sdk --technique xy-wing
  trawl solve puzzle.sdk --braids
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

    /// Give the steps of this technique, at the first position of the path where it applies
    #[arg(long, value_name = "NAME")]
    technique: Option<Technique>,

    /// Use only the techniques of Sudoku Explainer, for the path that `trawl rate` follows
    #[arg(long)]
    explainer: bool,

    /// Use only singles and Berthier's braids, the shortest first, for a path that attains the B rating
    #[arg(long, conflicts_with_all = ["all_steps", "technique", "explainer", "enable", "disable", "exotic_rating"])]
    braids: bool,

    /// Give up on a puzzle after this many seconds. The steps of its path so far are still given
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,

    #[command(flatten)]
    ladder: LadderArgs,

    #[command(flatten)]
    output: OutputArgs<Format>,

    #[command(flatten)]
    threads: ThreadArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people, with a paragraph for each step
    Text,
    /// One object to a line
    Json,
    /// One page that works offline and steps through the path of one puzzle
    Html,
}

#[derive(Serialize)]
struct Report<'a, A> {
    source: &'a str,
    line: u64,
    puzzle: Option<&'a Puzzle>,
    status: &'static str,
    #[serde(flatten)]
    answer: &'a A,
}

pub(super) fn run(args: Args) -> Result<()> {
    let ladder = ladder(&args)?;
    let inputs = args.input.open()?;
    let output = args.output.create(&inputs)?;
    let format = args.output.format()?.unwrap_or(Format::Text);
    if args.braids && format == Format::Html {
        bail!(Usage("--braids writes text or json, and no page".into()));
    }
    let (mut failures, output) =
        (Failures::default(), InTurn::new(output, if format == Format::Text { "\n\n" } else { "" }));
    let work = |(number, record): (usize, Result<Record, _>)| {
        let write = |text: &str| output.add(number, text, false);
        let outcome =
            record.map(|record| guarded(&record, || report(&record, &ladder, &args, format, &write)));
        output.add(number, "", true);
        outcome
    };
    let mut records = inputs.records();
    let ahead: Vec<_> = records.by_ref().take(if format == Format::Html { 2 } else { 0 }).collect();
    if let [Ok(_), Ok(second)] = &ahead[..] {
        bail!(Usage(format!("{}: a second puzzle, but a page is for one", second.place())));
    }
    parallel::map_in_order(
        ahead.into_iter().chain(records).enumerate(),
        args.threads.get(),
        work,
        |outcome| {
            output.check()?;
            failures.sift(outcome?);
            Ok(())
        },
    )?;
    output.finish()?;
    failures.finish()
}

/// Asking for an exotic technique enables it.
fn ladder(args: &Args) -> Result<Ladder> {
    let ladder = if args.explainer { Ladder::explainer() } else { Ladder::extended() };
    let ladder = args
        .ladder
        .apply(ladder.with(args.technique.map(Technique::group).as_slice()), args.output.output.as_deref())?;
    match args.technique.filter(|&technique| !ladder.finds(technique)) {
        None => Ok(ladder),
        Some(technique) if ladder.has(technique.group()) => {
            bail!(Usage(format!("Sudoku Explainer has no {}: leave out --explainer", technique.name())))
        }
        Some(technique) => {
            let family = technique.group().name();
            bail!(Usage(format!("--technique asks for one of the disabled family {family}")))
        }
    }
}

/// Writes the answer. A refusal, or a path that is cut short, is an error too.
fn report(
    record: &Record,
    ladder: &Ladder,
    args: &Args,
    format: Format,
    write: &dyn Fn(&str) -> bool,
) -> Result<()> {
    let control = &Control::default().within(args.timeout);
    let in_time =
        |is_late| if is_late { Err(anyhow!("{}: the time ran out", record.place())) } else { Ok(()) };
    let wants_path = args.technique.is_none() && !args.all_steps && !args.next;
    let (puzzle, start) = (givens(record), start(record));
    let solution = start.as_ref().map_or(Puzzle::EMPTY, |start| *start.solution());
    let advice =
        start.as_ref().ok().filter(|_| args.technique.is_none()).and_then(|start| Advice::new(ladder, start));
    let (status, answer, outcome) = match start {
        Ok(start) if args.braids => {
            let answer =
                solve_braids::Answer::new(&start, args.next, control).with_context(|| record.place())?;
            write(&text_or_json(record, "ok", &answer, || answer.text(), format)?);
            return Ok(());
        }
        Ok(start) if wants_path && format == Format::Text => {
            write(&format!("{}\n\n", heading(puzzle, &record.place())));
            let mut steps = Steps::new(start.position(), advice);
            let path = ladder.path_until(&start, control, |step| write(&steps.next(step)));
            write(&steps.end(&path));
            return in_time(path.timed_out);
        }
        Ok(start) if wants_path => {
            let path = ladder.path_until(&start, control, |_| true);
            let outcome = in_time(path.timed_out);
            ("ok", Answer::Path { position: start.position().clone(), path }, outcome)
        }
        Ok(start) => {
            let choices = choices(&start, ladder, args, control);
            // Some of them may be missing.
            in_time(control.is_over())?;
            ("ok", Answer::Choices(choices), Ok(()))
        }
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
        Format::Text | Format::Json => {
            text_or_json(record, status, &answer, || answer.text(args.technique, advice), format)?
        }
        Format::Html => {
            let title = title(record).unwrap_or_else(|| "Sudoku, step by step".into());
            answer.page(title, puzzle, &solution)? + "\n"
        }
    };
    write(&text);
    outcome
}

fn text_or_json(
    record: &Record,
    status: &'static str,
    answer: &impl Serialize,
    text: impl FnOnce() -> String,
    format: Format,
) -> Result<String> {
    let puzzle = givens(record);
    if format == Format::Text {
        return Ok(format!("{}\n\n{}", heading(puzzle, &record.place()), text()));
    }
    let report = Report { source: &record.source, line: record.line, puzzle, status, answer };
    Ok(serde_json::to_string(&report)? + "\n")
}

fn choices(start: &Start, ladder: &Ladder, args: &Args, control: &Control) -> Choices {
    let here = |steps| Choices::at(start, steps);
    let mut choices = match args.technique {
        Some(technique) => ladder.steps_of(start, technique, control).unwrap_or_else(|| here(Vec::new())),
        None if args.all_steps => here(ladder.all_steps_until(start, control)),
        None => here(ladder.steps_until(start, control.clone()).take(1).collect()),
    };
    if args.next {
        choices.steps.truncate(1);
    }
    choices
}

fn status(cause: &NotUnique) -> &'static str {
    match cause {
        NotUnique::Contradictory(_) => "contradictory",
        NotUnique::NoSolution => "no_solution",
        NotUnique::MultipleSolutions(_) => "multiple_solutions",
    }
}
