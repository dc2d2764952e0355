//! `trawl solve`: a puzzle's path, step by step.

use std::time::Duration;

use anyhow::Result;
use trawl_engine::Control;
use trawl_engine::techniques::{Rating, Technique};
use trawl_jobs::solve::{self, Request};
use trawl_jobs::{Scale, seconds};
use trawl_store::output::Format;
use trawl_work::Observer;

use super::arguments::{InputArgs, ThreadArgs, variant_if};
use super::format::{Formats, OutputArgs, formats};
use super::ladder::LadderArgs;
use super::level::LevelArgs;

/// Solve a puzzle step by step, with the reason for each step
///
/// The easiest technique that applies is always taken, unless you ask for a --short path. In a chain,
/// +3r7c9 says that row 7, column 9 holds a 3, and -3r7c9 says that it does not. `trawl verify` checks
/// every step of the text, the post or the JSON.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Example:
  trawl solve 1.......2.3..4..5...25.67....89.15......7......74.52....16.79...6..9..1.9.......8
  trawl solve puzzle.sdk --short --format post
  trawl solve position.txt --all-steps --format json
  trawl solve puzzle.sdk --technique xy-wing
  trawl solve puzzle.sdk --braids
  trawl solve puzzle.sdk --scale tridagon-level
  trawl solve puzzle.sdk --format html -o path.html")]
#[command(mut_arg("format", formats(FORMATS)))]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Look for a path with few hard steps (those rated 6.2 or more), with the help of the patterns. No step
    /// is harder than the hardest with --enable exotic. It takes a few seconds
    #[arg(long)]
    short: bool,

    /// With --short: allow steps up to this rating, such as 9.5, where the usual path has none as hard
    #[arg(long, value_name = "RATING")]
    allow: Option<Rating>,

    /// With --short: search so many times as long, up to 100 [default: 1]
    #[arg(long, value_name = "N")]
    effort: Option<u32>,

    /// With --short: the same seed gives the same path, and another may give a shorter one [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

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

    /// Give a path that attains the rating on this scale, with only the steps that the scale allows
    #[arg(long, value_parser = variant_if(|scale: Scale| !scale.is_several()))]
    scale: Option<Scale>,

    #[command(flatten)]
    level: LevelArgs,

    /// Give up on a puzzle after this many seconds. The steps of its path so far are still given. With --short,
    /// the search ends, and the best path so far is given
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,

    #[command(flatten)]
    ladder: LadderArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    threads: ThreadArgs,
}

const FORMATS: Formats = &[
    ("text", Format::Text, "For people, with a paragraph for each step"),
    ("json", Format::Json, "One object to a line"),
    ("post bbcode", Format::Post, "BBCode for the forum, with basics folded and chains in Eureka notation"),
    ("html", Format::Html, "One page that works offline and steps through the path of one puzzle"),
];

pub(super) fn run(args: Args, control: &Control, observer: &Observer) -> Result<()> {
    let request = Request {
        puzzles: args.input.get()?,
        short: args.short,
        allow: args.allow,
        effort: args.effort,
        seed: args.seed,
        next: args.next,
        all_steps: args.all_steps,
        technique: args.technique,
        explainer: args.explainer,
        braids: args.braids,
        scale: args.scale,
        level: args.level.get(),
        techniques: args.ladder.get(),
        timeout: args.timeout,
        output: args.output.get(),
        threads: args.threads.count,
    };
    solve::run(&request, control, observer)
}
