//! Random puzzles.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use serde::{Deserialize, Serialize};
use trawl_engine::Control;
use trawl_engine::generate::{Generator, Wanted};
use trawl_engine::techniques::Rating;
use trawl_store::output::{Destination, Earlier, Format, Output};
use trawl_store::saved::Lines;
use trawl_work::{Observer, Progress, Stage, Total, message, usage};

use crate::checks::within;
use crate::workers::Workers;

pub struct Request {
    pub wanted: Wanted,
    pub count: u64,
    /// Without one, a random one is taken and noted.
    pub seed: Option<u64>,
    /// So many failures in a row end the job with an error. The puzzles so far are still written.
    pub attempts: Option<u64>,
    pub output: Destination,
    pub threads: Option<usize>,
}

/// All that decides the puzzles.
#[derive(Serialize, Deserialize)]
struct Job {
    wanted: String,
    seed: u64,
}

/// Ends the work when no more is wanted.
#[derive(Debug, thiserror::Error)]
#[error("enough")]
struct Enough;

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<()> {
    let (workers, count) = (Workers::new(request.threads, control)?, request.count);
    within("attempts", request.attempts, 1..=u64::MAX)?;
    let attempts = request.attempts.unwrap_or(if request.wanted.rating.is_some() { 10_000 } else { 100_000 });
    let generator = Generator::new(request.wanted.clone()).map_err(|cause| usage(cause.to_string()))?;
    let output = Output::continuing(&request.output, &[Format::List], &[], &[Earlier::Work])?;
    let ((mut lines, earlier), wanted) =
        (Lines::open::<Job>(&output, "run of generate", observer)?, format!("{:?}", request.wanted));
    let is_same = |job: &Job| job.wanted == wanted && request.seed.is_none_or(|seed| seed == job.seed);
    let earlier = earlier.filter(|job| is_same(job) && lines.keys().len() as u64 <= count);
    if earlier.is_none() {
        lines.give_up("it was begun with other options")?;
    }
    let seed = request.seed.or(earlier.map(|job| job.seed)).unwrap_or_else(|| fastrand::u32(..).into());
    if request.seed.is_none() {
        observer.note(message!([seed], " {seed}"));
    }
    // A puzzle's key is the number of its attempt.
    let done = lines.keys();
    lines.begin(&Job { wanted, seed }, done.len())?;
    let (first, mut made) = (done.last().map_or(0, |last| last + 1), done.len() as u64);
    let stage =
        Stage { done: made, total: Total::Known(count), prints: output.is_standard(), ..Stage::default() };
    let (progress, mut failures) = (Progress::begin(observer, stage), 0);
    let attempt = |number| (number, generator.attempt(seed, number, control));
    let ended = workers.map(first..u64::MAX, attempt, |(number, puzzle)| {
        failures += 1;
        if let Some(puzzle) = puzzle.filter(|_| made < count) {
            progress.advance(1);
            lines.write(number, &format!("{puzzle}\n"))?;
            (made, failures) = (made + 1, 0);
        }
        ensure!(made < count && failures < attempts, Enough);
        Ok(())
    });
    let ended = ended.or_else(|error| error.downcast().map(|Enough| ()));
    // An earlier file is not given up for no puzzle at all.
    if ended.is_err() || made > 0 || count == 0 {
        lines.finish(ended)?;
    }
    let [so_far, wanted, tried] = [made, count, attempts].map(HumanCount);
    ensure!(
        made == count,
        message!(
            "made {so_far} of {wanted}: {tried} attempts in a row met no such puzzle; ask for less, or raise ",
            [attempts]
        )
    );
    Ok(())
}

/// Reads a range of numbers of clues.
pub fn clues(text: &str) -> Result<RangeInclusive<usize>, String> {
    range(text, 0, 81)
}

/// Reads a range of ratings.
pub fn ratings(text: &str) -> Result<RangeInclusive<Rating>, String> {
    range(text, Rating::default(), Rating::MAX)
}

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
