//! `trawl floors`: a puzzle seen through a few digits.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::arguments::{Format, InputArgs, ThreadArgs};
use super::failures::Failures;
use super::format::OutputArgs;
use super::subject::Subject;
use crate::grid::Digits;
use crate::input::Record;
use crate::parallel;
use crate::render::text;
use crate::solve::{FLOORS_WORK_LIMIT, Floors, Templates, floors};

/// Count the combinations of a set of digits and show what they rule out, or rank all the sets
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  trawl floors 98.7.....7.6...8...54......6..8..3......9..2......4..1.3.6..7......5..9......1..4 3678")]
pub(super) struct Args {
    /// A puzzle, or a file of them; `-` reads standard input
    puzzle: PathBuf,

    /// The floors, such as 1247 [default: rank the sets of two to five digits by their potential]
    #[arg(value_parser = some_digits)]
    digits: Option<Digits>,

    #[command(flatten)]
    output: OutputArgs<Format>,

    #[command(flatten)]
    threads: ThreadArgs,
}

fn some_digits(text: &str) -> Result<Digits, &'static str> {
    text.parse()
        .ok()
        .filter(|digits: &Digits| !digits.is_empty())
        .ok_or("floors are digits from 1 to 9, such as 1247")
}

pub(super) fn run(args: Args) -> Result<()> {
    let inputs = InputArgs { files: vec![args.puzzle.clone()], no_mmap: false }.open()?;
    let (mut output, mut failures) = (args.output.create(&inputs)?, Failures::default());
    let format = args.output.format()?.unwrap_or(Format::Text);
    for record in inputs.records() {
        let gap = if format == Format::Text && failures.any_used() { "\n" } else { "" };
        if let Some(shown) = failures.sift(show(&record?, &args, format)) {
            write!(output, "{gap}{shown}")?;
            output.flush()?;
        }
    }
    if failures.any_used() {
        output.finish()?;
    }
    failures.finish()
}

fn show(record: &Record, args: &Args, format: Format) -> Result<String> {
    let subject = Subject::new(record)?;
    let position = subject.context()?.position();
    let templates = Templates::new(position);
    let sets: Vec<Digits> = match args.digits {
        Some(digits) => vec![digits],
        None => Digits::ALL.subsets().filter(|digits| (2..=5).contains(&digits.len())).collect(),
    };
    let mut ranked: Vec<Floors> = Vec::new();
    let count = |digits| floors(position, &templates, digits);
    parallel::map_in_order(sets.into_iter(), args.threads.get(), count, |found| {
        ranked.push(found.with_context(|| record.place())?);
        let work: u64 = ranked.iter().map(|set| set.work).sum();
        ensure!(
            work <= 10 * FLOORS_WORK_LIMIT,
            "{}: too many combinations to rank all the sets; name the digits",
            record.place()
        );
        Ok(())
    })?;
    ranked.sort_by_key(|set| {
        (std::cmp::Reverse(set.potential.len()), set.digits.len(), set.digits.to_string())
    });
    if format == Format::Json {
        let shown = json!({"source": *record.source, "line": record.line, "puzzle": subject.puzzle(), "floors": ranked});
        return Ok(format!("{shown}\n"));
    }
    let body =
        if args.digits.is_some() { text::floors(position, &ranked[0]) } else { text::ranking(&ranked) };
    Ok(format!("{}\n\n{body}", subject.heading(record)))
}
