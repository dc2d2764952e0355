//! `trawl generate`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use trawl_engine::Control;
use trawl_engine::generate::{Automorphism, ClueSymmetry, Wanted};
use trawl_engine::techniques::Rating;
use trawl_jobs::generate::{self, Request};
use trawl_work::Observer;

use super::arguments::{ThreadArgs, variant};
use super::format::ForceArg;

/// Make random puzzles with exactly one solution, one to a line
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// How many puzzles to make
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,

    /// The same seed and options give the same puzzles [default: a random one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Put the clues in cells that form a symmetric shape, whatever their digits
    #[arg(long, value_parser = variant::<ClueSymmetry>())]
    shape: Option<ClueSymmetry>,

    /// Make the digits of the clues symmetric too, so that the puzzle has the flag `symmetry`
    #[arg(long, value_name = "CLASS", value_parser = variant::<Automorphism>())]
    automorphism: Option<Automorphism>,

    /// How many clues: 24, 22-26, 30- or -23 [default: remove clues until none is spare]
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true, value_parser = generate::clues)]
    clues: Option<RangeInclusive<usize>>,

    /// Keep only puzzles with this Sudoku Explainer rating (ER): 7.2, 4.5-6.5, 8.5- or -3.0
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true, value_parser = generate::ratings)]
    rating: Option<RangeInclusive<Rating>>,

    /// Make only puzzles that singles, locked candidates and subsets can solve
    #[arg(long)]
    logic: bool,

    /// Give up after this many attempts in a row have failed [default: 100000, or 10000 with --rating]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    attempts: Option<u64>,

    /// Write to this file. Until the last puzzle is made, they are in FILE.partial
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    force: ForceArg,

    #[command(flatten)]
    threads: ThreadArgs,
}

const EXAMPLES: &str = "\
Examples:
  trawl generate --count 1000 --seed 1 -o puzzles.txt
  trawl generate --count 6 --shape rotational --clues 28-32 --logic
  trawl generate --count 500 --automorphism sticks | trawl scan -o sticks.parquet";

pub(super) fn run(args: Args, control: &Control, observer: &Observer) -> Result<()> {
    let Args { count, seed, shape, automorphism, clues, rating, logic, attempts, output, force, threads } =
        args;
    let wanted = Wanted { shape, automorphism, clues, rating, logic };
    generate::run(
        &Request { wanted, count, seed, attempts, output: force.to(output), threads: threads.count },
        control,
        observer,
    )
}
