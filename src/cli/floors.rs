//! `trawl floors`: a puzzle seen through a few digits.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use trawl_engine::grid::{Candidates, Digits};
use trawl_engine::solve::{FLOORS_WORK_LIMIT, Floors, Templates, floors};
use trawl_render::text;
use trawl_store::input::Record;
use trawl_work::parallel;

use super::arguments::{Format, InputArgs, ThreadArgs};
use super::failures::Failures;
use super::format::OutputArgs;
use super::subject::Subject;

/// Show what a few digits can prove by themselves
///
/// The floors 1247 are the position seen through the digits 1, 2, 4 and 7 alone. A combination is one
/// way to place all of those digits on the board. The potential of the floors is the candidates that
/// every combination rules out, and their own potential is the part of it that no fewer digits give.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Example:
  trawl floors 98.7.....7.6...8...54......6..8..3......9..2......4..1.3.6..7......5..9......1..4 3678
  trawl floors puzzles.txt --own")]
pub(super) struct Args {
    /// A puzzle, or a file of them; `-` reads standard input
    puzzle: PathBuf,

    /// The digits, such as 1247 [default: rank the sets of two to five digits by their potential]
    #[arg(value_parser = some_digits)]
    digits: Option<Digits>,

    /// Rank by own potential: the eliminations that need all of a set's digits
    #[arg(long, conflicts_with = "digits")]
    own: bool,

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
    let inputs = InputArgs::of(vec![args.puzzle.clone()]).open()?;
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
    let shown: Vec<Digits> = match args.digits {
        Some(digits) => vec![digits],
        None => Digits::ALL.subsets().filter(|digits| (2..=5).contains(&digits.len())).collect(),
    };
    // A set's own potential is what it has beyond those with a digit fewer.
    let fewer = |digits: Digits| digits.iter().map(move |digit| digits.without(digit));
    let is_needed =
        |set: &Digits| shown.iter().any(|&digits| digits == *set || fewer(digits).any(|other| other == *set));
    let sets: Vec<Digits> = Digits::ALL.subsets().filter(is_needed).collect();
    let mut ranked: Vec<Floors> = Vec::new();
    let count = |digits| floors(position, &templates, digits, &Default::default());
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
    let with_own = |set: &Floors| {
        let subsets =
            ranked.iter().filter(|other| other.digits != set.digits && other.digits.is_subset(set.digits));
        (set.clone(), set.potential - subsets.map(|subset| subset.potential).collect())
    };
    let mut ranked: Vec<(Floors, Candidates)> =
        ranked.iter().filter(|set| shown.contains(&set.digits)).map(with_own).collect();
    ranked.sort_by_key(|(set, own)| {
        let sizes = (if args.own { own.len() } else { 0 }, set.potential.len());
        (std::cmp::Reverse(sizes), set.digits.len(), set.digits.to_string())
    });
    if format == Format::Json {
        let entry = |(set, own): &(Floors, Candidates)| {
            let mut entry = json!(set);
            entry["own_potential"] = json!(own);
            entry
        };
        let sets: Vec<_> = ranked.iter().map(entry).collect();
        let shown = json!({"source": *record.source, "line": record.line, "puzzle": subject.puzzle(), "floors": sets});
        return Ok(format!("{shown}\n"));
    }
    let body =
        if args.digits.is_some() { text::floors(position, &ranked[0]) } else { text::ranking(&ranked) };
    Ok(format!("{}\n\n{body}", subject.heading(record)))
}
