//! `trawl solve`: a puzzle's path, step by step.

use std::time::Duration;

use anyhow::Result;
use trawl_engine::Control;
use trawl_engine::techniques::Technique;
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
  trawl solve puzzle.sdk --scale tridagon-level
  trawl solve puzzle.sdk --format html -o path.html")]
#[command(mut_arg("format", formats(FORMATS)))]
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

    /// Give a path that attains the rating on this scale, with only the steps that the scale allows
    #[arg(long, value_parser = variant_if(|scale: Scale| !scale.is_several()))]
    scale: Option<Scale>,

    #[command(flatten)]
    level: LevelArgs,

    /// Give up on a puzzle after this many seconds. The steps of its path so far are still given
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
    ("html", Format::Html, "One page that works offline and steps through the path of one puzzle"),
];

pub(super) fn run(args: Args, control: &Control, observer: &Observer) -> Result<()> {
    let request = Request {
        puzzles: args.input.get()?,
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
