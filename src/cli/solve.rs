//! `trawl solve`: a puzzle's path, step by step.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::Usage;
use super::arguments::{InputArgs, ThreadArgs};
use super::ladder::{LadderArgs, start};
use super::output::{self, Output};
use super::subject::Failures;
use crate::grid::{Cells, Position, Puzzle};
use crate::input::{Content, Record};
use crate::parallel;
use crate::rate::{Ladder, Path, Start};
use crate::render::player::Subject;
use crate::render::title::title;
use crate::render::{path, text};
use crate::solve::NotUnique;
use crate::techniques::{Step, Technique};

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

    /// The form of the result [default: text, unless -o ends in .json or .html]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Write to this file and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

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

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Path {
        position: Position,
        #[serde(flatten)]
        path: Path,
    },
    /// Steps that all apply in `position`, which is `after` so many steps of the path.
    Choices {
        position: Position,
        after: usize,
        steps: Vec<Step>,
    },
    Refused {
        message: String,
        solutions: Vec<Puzzle>,
    },
}

impl Args {
    fn format(&self) -> Format {
        self.format.or_else(|| output::format_of(self.output.as_deref()?)).unwrap_or(Format::Text)
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    let ladder = ladder(&args)?;
    let inputs = args.input.open()?;
    args.output.iter().try_for_each(|path| inputs.refuse_output(path))?;
    let mut output = Output::create(args.output.as_deref())?;
    let (mut failures, mut first) = (Failures::default(), true);
    let work = |record: Result<Record, _>| {
        record.map(|record| {
            let fault = |panic| anyhow!("{}: a fault in trawl; please report it: {panic}", record.place());
            parallel::catch(|| report(&record, &ladder, &args))
                .unwrap_or_else(|panic| (None, Err(fault(panic))))
        })
    };
    let mut records = inputs.records();
    let ahead: Vec<_> = records.by_ref().take(if args.format() == Format::Html { 2 } else { 0 }).collect();
    if let [Ok(_), Ok(second)] = &ahead[..] {
        return Err(Usage(format!("{}: a second puzzle, but a page is for one", second.place())).into());
    }
    parallel::map_in_order(ahead.into_iter().chain(records), args.threads.get(), work, |reported| {
        let (text, outcome) = reported?;
        if let Some(text) = text {
            let gap = if !std::mem::take(&mut first) && args.format() == Format::Text { "\n\n" } else { "" };
            write!(output, "{gap}{text}")?;
            output.flush()?;
        }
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
    let family = args.technique.map(Technique::family);
    if let Some(family) = family.filter(|&family| args.ladder.disables(family)) {
        return Err(
            Usage(format!("--technique asks for one of the disabled family {}", family.name())).into()
        );
    }
    let ladder = if args.explainer { Ladder::explainer() } else { Ladder::extended() };
    args.ladder.apply(ladder.with(family.as_slice()))
}

/// What to write, and whether the record could be used.
fn report(record: &Record, ladder: &Ladder, args: &Args) -> (Option<String>, Result<()>) {
    let start = start(record);
    let solution = start.as_ref().map_or(Puzzle::EMPTY, |start| *start.solution());
    let (status, answer, outcome) = match start {
        Ok(start) => ("ok", answer(&start, ladder, args), Ok(())),
        Err(error) => match error.downcast_ref() {
            Some(cause) => {
                let (status, answer) = refusal(record, cause);
                (status, answer, Err(error))
            }
            None => return (None, Err(error)),
        },
    };
    let puzzle = match &record.content {
        Content::Puzzle(puzzle) => Some(puzzle),
        Content::Position { givens, .. } => givens.as_ref(),
        Content::Unreadable(_) => None,
    };
    let text = match args.format() {
        Format::Text => {
            let heading =
                puzzle.map_or_else(|| format!("The position at {}", record.place()), Puzzle::to_string);
            format!("{heading}\n\n{}", as_text(&answer, args))
        }
        Format::Json => {
            let report =
                Report { source: &record.source, line: record.line, puzzle, status, answer: &answer };
            serde_json::to_string(&report).expect("a report has only text for keys") + "\n"
        }
        Format::Html => match as_page(record, puzzle, &solution, &answer) {
            Ok(page) => page + "\n",
            Err(error) => return (None, Err(error.into())),
        },
    };
    (Some(text), outcome)
}

fn answer(start: &Start, ladder: &Ladder, args: &Args) -> Answer {
    let mut position = start.position().clone();
    let (after, mut steps) = match args.technique {
        Some(technique) => ladder.steps_of(start, technique).unwrap_or_default(),
        None if args.all_steps => (0, ladder.all_steps(start)),
        None if args.next => (0, ladder.steps(start).take(1).collect()),
        None => return Answer::Path { position, path: ladder.path(start) },
    };
    ladder.steps(start).take(after).for_each(|step| step.apply(&mut position));
    steps.truncate(if args.next { 1 } else { usize::MAX });
    Answer::Choices { position, after, steps }
}

fn refusal(record: &Record, cause: &NotUnique) -> (&'static str, Answer) {
    let (status, message, solutions) = match cause {
        NotUnique::Contradictory(clash) => {
            ("contradictory", format!("There is no solution: {clash}."), Vec::new())
        }
        NotUnique::NoSolution => {
            let clash = match &record.content {
                Content::Puzzle(puzzle) => crate::rate::dead_end(&Position::new(puzzle)),
                Content::Position { position, .. } => crate::rate::dead_end(position),
                Content::Unreadable(cause) => cause.clone(),
            };
            ("no_solution", format!("There is no solution: {clash}."), Vec::new())
        }
        NotUnique::MultipleSolutions(two) => {
            let differ = Cells::ALL.filter(|cell| two[0].get(cell) != two[1].get(cell));
            (
                "multiple_solutions",
                format!("There are several solutions. These two differ in {differ}:"),
                two.to_vec(),
            )
        }
    };
    (status, Answer::Refused { message, solutions })
}

fn as_text(answer: &Answer, args: &Args) -> String {
    match (answer, args.technique) {
        (Answer::Path { position, path }, _) => path::path(position, path),
        (Answer::Choices { position, .. }, _) if position.open().is_empty() => {
            "There is nothing to solve.\n".into()
        }
        (Answer::Choices { steps, .. }, Some(technique)) if steps.is_empty() => {
            format!("{technique} applies nowhere on the path.\n")
        }
        (Answer::Choices { steps, .. }, None) if steps.is_empty() => "No enabled technique applies.\n".into(),
        (Answer::Choices { position, after: 0, steps }, _) => path::choices(position, steps),
        (Answer::Choices { position, after, steps }, _) => {
            format!(
                "After {}:\n\n{}\n{}",
                path::steps(*after),
                text::pencil_marks(position),
                path::choices(position, steps)
            )
        }
        (Answer::Refused { message, solutions }, _) => {
            solutions.iter().fold(format!("{message}\n"), |text, solution| format!("{text}{solution}\n"))
        }
    }
}

fn as_page(
    record: &Record,
    givens: Option<&Puzzle>,
    solution: &Puzzle,
    answer: &Answer,
) -> askama::Result<String> {
    let position = match (answer, &record.content) {
        (Answer::Path { position, .. } | Answer::Choices { position, .. }, _) => position,
        (_, Content::Position { position, .. }) => position,
        _ => &Position::new(givens.unwrap_or(&Puzzle::EMPTY)),
    };
    let title = title(record).unwrap_or_else(|| "Sudoku, step by step".into());
    let subject = Subject { title, givens, position };
    match answer {
        Answer::Path { path, .. } => subject.path(solution, path),
        Answer::Choices { after, steps, .. } => subject.choices(solution, *after, steps),
        Answer::Refused { message, solutions } => subject.refusal(message, solutions),
    }
}
