//! `trawl rate`: ER, EP and ED with the options of serate, or the ratings by braids.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use clap::ArgAction;
use trawl_engine::Control;
use trawl_engine::braids::{self, BraidRating};
use trawl_engine::rate::{Demand, Ladder, Limits, Outcome};
use trawl_render::{self as render, serate};
use trawl_store::input::Record;
use trawl_work::parallel;

use super::Usage;
use super::arguments::{InputArgs, seconds};
use super::failures::guarded;
use super::ladder::LadderArgs;
use super::progress::{self, Progress};
use super::rated_lines::RatedLines;
use super::subject::start;

/// Rate puzzles as Sudoku Explainer does, or by Berthier's B, BxB and BxBB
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

A rating by braids that is not known is written as null, with the cause on standard error.

Example:
  trawl rate --format '%g ED=%r/%p/%d' --input puzzles.txt --output rated.txt
  trawl rate --enable exotic --timeout 60 puzzles.txt
  trawl rate --scale braids --format '%g %R' puzzles.txt"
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

    /// Which ratings to give
    #[arg(long, value_enum, default_value_t = Scale::Explainer)]
    scale: Scale,

    /// What to write for each puzzle [default: %r/%p/%d, or for braids '%d %r']
    #[arg(short, long, allow_hyphen_values = true)]
    format: Option<String>,

    /// For braids: leave a puzzle unrated if it needs longer braids than this [default: 40, which is the most]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=braids::LONGEST as i64))]
    max_length: Option<u8>,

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

    /// Keep the lines that a stopped run left in FILE.partial, and rate the remaining puzzles
    #[arg(long, requires = "output")]
    resume: bool,

    /// How many threads do the work; 0 is one for each core
    #[arg(short, long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=4096))]
    threads: u16,

    /// Print help, as serate's options of these names do
    #[arg(short, long, visible_alias = "html", action = ArgAction::HelpLong)]
    man: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Scale {
    /// Sudoku Explainer's ER, EP and ED
    Explainer,
    /// Berthier's depth of trial and error, and his B, BxB or BxBB
    Braids,
}

/// What a puzzle's line is made from, and why it lacks a rating if it does.
type Rated<R> = (R, Option<anyhow::Error>);

pub(super) fn run(args: Args) -> Result<()> {
    match args.scale {
        Scale::Explainer => by_explainer(args),
        Scale::Braids => by_braids(args),
    }
}

fn by_explainer(args: Args) -> Result<()> {
    ensure!(args.max_length.is_none(), Usage("--max-length goes with --scale braids".into()));
    let ladder = args.ladder.apply(Ladder::explainer(), args.output.as_deref())?;
    let demand = args.pearl.then_some(Demand::Pearl).or(args.diamond.then_some(Demand::Diamond));
    let timeout = args.timeout;
    let limits = || Limits { demand, control: Control::default().within(timeout), ceiling: None };
    let rate = |record: &Record| match ladder.rate(&start(record)?, limits()) {
        Outcome::TimedOut => Err(anyhow!("{}: not rated: the time ran out", record.place())),
        outcome => Ok((outcome.as_serate(), None)),
    };
    write_lines(args, "%r/%p/%d", &format!("{ladder:?} {demand:?}"), rate, serate::code)
}

fn by_braids(args: Args) -> Result<()> {
    ensure!(
        args.ladder.is_empty() && !args.pearl && !args.diamond,
        Usage("--pearl, --diamond and the choice of techniques do not go with --scale braids".into())
    );
    let (longest, timeout) = (args.max_length.map_or(braids::LONGEST, usize::from), args.timeout);
    let rate = |record: &Record| {
        let control = Control::default().within(timeout);
        let start = start(record)?;
        let rating =
            BraidRating::new(start.position(), start.solution(), braids::Limits { longest, control });
        Ok((Some(rating), rating.length.err().map(|cause| anyhow!("{}: not rated: {cause}", record.place()))))
    };
    write_lines(args, "%d %r", &format!("braids {longest}"), rate, |rating, code| {
        render::braids::code(*rating, code)
    })
}

/// A puzzle that `rate` fails on gets the line of `R`'s default. `method` has all that decides the ratings.
fn write_lines<R: Default + Send>(
    mut args: Args,
    default_format: &str,
    method: &str,
    rate: impl Fn(&Record) -> Result<Rated<R>> + Sync,
    code: impl Fn(&R, char) -> Option<String>,
) -> Result<()> {
    let format = args.format.as_deref().unwrap_or(default_format);
    args.puzzles.files.splice(..0, args.input);
    let inputs = Arc::new(args.puzzles.open()?);
    args.output.iter().try_for_each(|path| inputs.refuse_output(path))?;
    // Rating can take days.
    inputs.probe()?;
    let (mut records, options) =
        (inputs.share(0..u64::MAX), format!("{} {method} {format}", env!("CARGO_PKG_VERSION")));
    let mut output = RatedLines::new(args.output.as_deref(), &options, args.resume, &mut records)?;
    let records = output.next.take().map(Ok).into_iter().chain(records);
    let progress = Progress::over(&inputs, output.count);
    let threads = NonZeroUsize::new(args.threads.into()).unwrap_or_else(parallel::cores);
    let work = |record: Result<Record, _>| {
        record.map(|record| {
            let began = Instant::now();
            let ratings = guarded(&record, || rate(&record));
            (record, ratings, began.elapsed())
        })
    };
    let done = parallel::map_in_order(records, threads, work, |rated| {
        let (record, ratings, time) = rated?;
        let (ratings, cause) = ratings.unwrap_or_else(|error| (R::default(), Some(error)));
        cause.iter().for_each(|cause| progress::say(&format!("{cause:#}")));
        let line = serate::line(format, &record, output.count + 1, |letter| code(&ratings, letter), time);
        progress.advance(1);
        progress.aside(|| output.write(&record, &line))
    });
    output.finish(done)
}
