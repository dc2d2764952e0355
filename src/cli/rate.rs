//! `trawl rate`: ER, EP and ED with the options of serate, or Berthier's ratings.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::ArgAction;
use trawl_engine::Control;
use trawl_engine::rate::Demand;
use trawl_jobs::rate::{self, MAX_LENGTHS, Request};
use trawl_jobs::{Scale, seconds};
use trawl_work::Observer;

use super::arguments::{InputArgs, count, variant};
use super::format::ForceArg;
use super::ladder::LadderArgs;
use super::level::LevelArgs;

/// Rate puzzles as Sudoku Explainer does, or by Berthier's braids, whips and levels
///
/// The ratings are those of Sudoku Explainer 1.2.1, and the options of its command line, serate, work
/// here too. `trawl solve` shows the steps behind a rating.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(
    version,
    args_override_self = true,
    after_help = "\
Format codes:
  %r ER, the hardest step    %p EP, the hardest up to the first placement    %d ED, the first step
  %R %P %D their techniques  %g the input line   %i the 81 cells   %n the puzzle's number
  %S %T %U the same techniques in short, as SukakuExplainer has them
  %e the time taken          %t a tab            %l a newline      %% a percent sign

0.0 means an error, a timeout or a grid that is already solved.
20.0 means that no technique applies, or that --pearl or --diamond turned the puzzle down.

With --scale braids:
  %d the depth of trial and error    %r the rating: B at depth 0 or 1, BxB at 2, BxBB at 3
  %R both in one, such as B7B        %g %i %n %e %t %l %% as above

With Berthier's other scales:
  %r the values, such as 7 6 6       %R the same with their names, such as W7 gW6 gB6

A value of Berthier's is null if the scale's chains do not solve the puzzle, or if its level is over 8.
It is also null if it could not be worked out, and then the cause is on standard error.

Example:
  trawl rate --format '%g ED=%r/%p/%d' --input puzzles.txt --output rated.txt
  trawl rate --enable exotic --timeout 60 puzzles.txt
  trawl rate --scale braids --format '%g %R' puzzles.txt
  trawl rate --scale whips puzzles.txt
  trawl rate --scale impossible-level --patterns mine.toml puzzles.txt"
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

    #[command(flatten)]
    force: ForceArg,

    /// Which ratings to give
    #[arg(long, default_value = "explainer", value_parser = variant::<Scale>())]
    scale: Scale,

    /// What to write for each puzzle [default: %r/%p/%d, for braids '%d %r', and for the other scales %r]
    #[arg(short, long, allow_hyphen_values = true)]
    format: Option<String>,

    /// For Berthier's scales: leave a puzzle unrated if it needs longer chains than this [default: 40, which is the most]
    #[arg(long, value_name = "N", value_parser = count(MAX_LENGTHS))]
    max_length: Option<usize>,

    #[command(flatten)]
    level: LevelArgs,

    /// Give 20.0 if a step after the first placement is harder than all before it (ER is above EP)
    #[arg(short, long, overrides_with = "diamond")]
    pearl: bool,

    /// Give 20.0 if any step is harder than the first (ER is above ED)
    #[arg(short, long)]
    diamond: bool,

    /// Leave a puzzle unrated after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,

    #[command(flatten)]
    ladder: LadderArgs,

    /// Changes nothing: a run that was stopped goes on whenever you give the same command again
    #[arg(long, requires = "output")]
    resume: bool,

    /// How many threads do the work; 0 is one for each core
    #[arg(short, long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=4096))]
    threads: u16,

    /// Print help, as serate's options of these names do
    #[arg(short, long, visible_alias = "html", action = ArgAction::HelpLong)]
    man: Option<bool>,
}

pub(super) fn run(mut args: Args, control: &Control, observer: &Observer) -> Result<()> {
    args.puzzles.files.splice(..0, args.input);
    let request = Request {
        puzzles: args.puzzles.get()?,
        scale: args.scale,
        level: args.level.get(),
        line: args.format,
        max_length: args.max_length,
        demand: args.pearl.then_some(Demand::Pearl).or(args.diamond.then_some(Demand::Diamond)),
        techniques: args.ladder.get(),
        timeout: args.timeout,
        output: args.force.to(args.output),
        threads: Some(args.threads.into()).filter(|&threads| threads > 0),
    };
    rate::run(&request, control, observer)
}
