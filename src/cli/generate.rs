//! `trawl generate`

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use indicatif::HumanCount;
use trawl_engine::generate::{Automorphism, Generator, Request, Shape};
use trawl_engine::techniques::Rating;
use trawl_store::output::{LIST_ENDINGS, check_ending};

use super::Usage;
use super::arguments::{ThreadArgs, variant};
use super::partial::Lines;
use super::progress::{Progress, say};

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
    #[arg(long, value_parser = variant::<Shape>())]
    shape: Option<Shape>,

    /// Make the digits of the clues symmetric too, so that the puzzle has the flag `symmetry`
    #[arg(long, value_name = "CLASS", value_parser = variant::<Automorphism>())]
    automorphism: Option<Automorphism>,

    /// How many clues: 24, 22-26, 30- or -23 [default: remove clues until none is spare]
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true, value_parser = |text: &str| range(text, 0_usize, 81))]
    clues: Option<RangeInclusive<usize>>,

    /// Keep only puzzles with this Sudoku Explainer rating (ER): 7.2, 4.5-6.5, 8.5- or -3.0
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true, value_parser = |text: &str| range(text, Rating(0), Rating::MAX))]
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
    threads: ThreadArgs,
}

const EXAMPLES: &str = "\
Examples:
  trawl generate --count 1000 --seed 1 -o puzzles.txt
  trawl generate --count 6 --shape rotational --clues 28-32 --logic
  trawl generate --count 500 --automorphism sticks | trawl scan -o sticks.parquet";

/// One value, or two with `-` or `..` between them, of which either may be left out.
fn range<T: FromStr + PartialOrd + Copy + Display>(
    text: &str,
    least: T,
    most: T,
) -> Result<RangeInclusive<T>, String> {
    let (low, high) = text.split_once("..").or_else(|| text.split_once('-')).unwrap_or((text, text));
    let end = |text: &str, open: T| match text.trim() {
        "" => Ok(open),
        text => (text.parse().ok().filter(|value| (least..=most).contains(value)))
            .ok_or_else(|| format!("{text:?} is not a number from {least} to {most}")),
    };
    match (end(low, least)?, end(high, most)?) {
        _ if low.is_empty() && high.is_empty() => Err("a range is N, LOW-HIGH, LOW- or -HIGH".into()),
        (low, high) if low > high => Err(format!("{low} is more than {high}")),
        (low, high) => Ok(low..=high),
    }
}

/// Ends the work when no more is wanted.
#[derive(Debug, thiserror::Error)]
#[error("enough")]
struct Enough;

pub(super) fn run(args: Args) -> Result<()> {
    let Args { count, shape, automorphism, clues, rating, logic, attempts, .. } = args;
    let attempts = attempts.unwrap_or(if rating.is_some() { 10_000 } else { 100_000 });
    let generator = Generator::new(Request { shape, automorphism, clues, rating, logic });
    let generator = generator.map_err(|cause| Usage(cause.to_string()))?;
    args.output.iter().try_for_each(|path| check_ending(path, LIST_ENDINGS))?;
    let mut output = Lines::create(args.output.as_deref(), "Move it or delete it")?;
    let seed = args.seed.unwrap_or_else(|| {
        let seed = fastrand::u32(..).into();
        say(&format!("--seed {seed}"));
        seed
    });
    let progress = Progress::beside(args.output.as_deref(), Some(count));
    let (mut made, mut failures) = (0, 0);
    let attempt = |number| generator.attempt(seed, number, &Default::default());
    let ended = trawl_work::parallel::map_in_order(0..u64::MAX, args.threads.get(), attempt, |puzzle| {
        failures += 1;
        if let Some(puzzle) = puzzle.filter(|_| made < count) {
            progress.iter().for_each(|progress| progress.advance(1));
            output.write(&format!("{puzzle}\n"))?;
            (made, failures) = (made + 1, 0);
        }
        anyhow::ensure!(made < count && failures < attempts, Enough);
        Ok(())
    });
    if let Err(error) = ended.or_else(|error| error.downcast().map(|Enough| ())) {
        return output.finish(Err(error));
    }
    // Those that were made are kept, but an earlier file is not given up for none.
    if made > 0 || count == 0 {
        output.finish(Ok(()))?;
    }
    anyhow::ensure!(
        made == count,
        "made {} of {}: {} attempts in a row met no such puzzle; ask for less, or raise --attempts",
        HumanCount(made),
        HumanCount(count),
        HumanCount(attempts)
    );
    Ok(())
}
