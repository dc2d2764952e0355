//! `trawl rate`: ER, EP and ED, with the options of serate.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use clap::ArgAction;

use super::arguments::{InputArgs, ThreadArgs};
use super::failures::guarded;
use super::ladder::LadderArgs;
use super::partial::Lines;
use super::progress::{self, Progress};
use super::subject::start;
use crate::input::Record;
use crate::parallel;
use crate::rate::{Demand, Ladder, Limits, Outcome, Ratings};
use crate::render::serate;

/// Rate puzzles as Sudoku Explainer 1.2.1 does, with the options and the output of its serate
#[derive(clap::Args)]
#[command(
    version,
    args_override_self = true,
    after_help = "\
Format codes:
  %r ER, the hardest step    %p EP, the hardest up to the first placement    %d ED, the first step
  %R %P %D their techniques  %g the input line   %i the 81 cells   %n the puzzle's number
  %e the time taken          %t a tab            %l a newline      %% a percent sign

0.0 means an error, a timeout or nothing to solve. 20.0 means not solved, or turned down.

Example:
  trawl rate --format '%g ED=%r/%p/%d' --input puzzles.txt --output rated.txt
  trawl rate --enable exotic --timeout 60 puzzles.txt"
)]
pub(super) struct Args {
    #[command(flatten)]
    puzzles: InputArgs,

    /// Read puzzles from this file; `-` is standard input
    #[arg(short, long, alias = "in", value_name = "FILE", allow_hyphen_values = true)]
    input: Option<PathBuf>,

    /// Write to this file. Until the last puzzle is rated, the lines are in FILE.partial
    #[arg(short, long, alias = "out", value_name = "FILE")]
    output: Option<PathBuf>,

    /// What to write for each puzzle
    #[arg(short, long, default_value = "%r/%p/%d", allow_hyphen_values = true)]
    format: String,

    /// Give 20.0 as soon as ER is known to be above EP
    #[arg(short, long, overrides_with = "diamond")]
    pearl: bool,

    /// Give 20.0 as soon as ER is known to be above ED
    #[arg(short, long)]
    diamond: bool,

    /// Leave a puzzle unrated, as 0.0, after so many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,

    #[command(flatten)]
    ladder: LadderArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    /// Print help, as serate's options of these names do
    #[arg(short, long, visible_alias = "html", action = ArgAction::HelpLong)]
    man: Option<bool>,
}

fn seconds(text: &str) -> Result<Duration> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).context("give a number of seconds above 0")
}

pub(super) fn run(mut args: Args) -> Result<()> {
    let ladder = args.ladder.apply(Ladder::explainer())?;
    let demand = args.pearl.then_some(Demand::Pearl).or(args.diamond.then_some(Demand::Diamond));
    let limits = Limits { demand, time: args.timeout, ceiling: None };
    args.puzzles.files.splice(..0, args.input);
    let inputs = Arc::new(args.puzzles.open()?);
    args.output.iter().try_for_each(|path| inputs.refuse_output(path))?;
    // Rating can take days.
    inputs.probe()?;
    let mut output = Lines::create(args.output.as_deref())?;
    let progress = Progress::over(&inputs, 0);
    let work = |record: Result<Record, _>| {
        record.map(|record| {
            let began = Instant::now();
            let ratings = guarded(&record, || rate(&record, &ladder, limits));
            (record, ratings, began.elapsed())
        })
    };
    let mut number = 0;
    let done = parallel::map_in_order(inputs.share(0..u64::MAX), args.threads.get(), work, |rated| {
        let (record, ratings, time) = rated?;
        let ratings = ratings.inspect_err(|error| progress::say(&format!("{error:#}"))).unwrap_or_default();
        number += 1;
        let line = serate::line(&args.format, &record, number, &ratings, time);
        progress.advance(1);
        progress.aside(|| output.write(&line))
    });
    output.finish(done)
}

fn rate(record: &Record, ladder: &Ladder, limits: Limits) -> Result<Ratings> {
    match ladder.rate(&start(record)?, limits) {
        Outcome::TimedOut => Err(anyhow!("{}: not rated: the time ran out", record.place())),
        outcome => Ok(outcome.as_serate()),
    }
}
