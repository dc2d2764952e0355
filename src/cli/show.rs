//! `trawl show`: the findings of each puzzle, with their proofs.

use anyhow::Result;
use clap::builder::TypedValueParser;
use trawl_engine::Control;
use trawl_engine::patterns::Family;
use trawl_jobs::show::{self, Request};
use trawl_work::Observer;

use super::arguments::{InputArgs, PatternArgs, ThreadArgs, one_of, with_underscores};
use super::format::{OF_FINDINGS, OutputArgs, formats};

/// Show each pattern in a puzzle, with its proof and its eliminations
///
/// Singles, locked candidates and subsets are applied first. Each instance of a pattern in the
/// position that they leave is a finding. r4c2<>24 means that row 4, column 2 loses the candidates 2
/// and 4.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Example:
  trawl show ........3..1..56...9..4..7......9.5.7.......8.5.4.2....8..2..9...35..1..6........
  trawl show puzzles.txt --pattern msls --format json
  trawl show puzzle.txt --with more-exocets,floors --patterns mine.toml
  trawl show puzzle.txt --all -o puzzle.html
  trawl show puzzle.txt --pattern junior-exocet -o exocet.png")]
#[command(mut_arg("format", formats(OF_FINDINGS)))]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Show only the findings of these patterns or flags. A `virus-chain` is shown only if it is named here
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pattern: Vec<String>,

    /// Give every finding, even those that remove nothing or nothing new; JSON always does
    #[arg(long)]
    all: bool,

    /// Also look for these patterns, which cost extra time
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = costly())]
    with: Vec<Family>,

    #[command(flatten)]
    patterns: PatternArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    threads: ThreadArgs,
}

fn costly() -> impl TypedValueParser<Value = Family> {
    one_of(Family::costly().map(|family| (with_underscores(family.name()).help(family.about()), family)))
}

pub(super) fn run(args: Args, control: &Control, observer: &Observer) -> Result<()> {
    let request = Request {
        puzzles: args.input.get()?,
        names: args.pattern,
        all: args.all,
        with: args.with,
        patterns: args.patterns.get(),
        output: args.output.get(),
        threads: args.threads.count,
    };
    show::run(&request, control, observer)
}
