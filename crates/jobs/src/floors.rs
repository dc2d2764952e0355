//! Each puzzle seen through a few digits.

use std::cmp::Reverse;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use trawl_engine::Control;
use trawl_engine::grid::{Candidates, Digits, Position};
use trawl_engine::record::Record;
use trawl_engine::solve::{FLOORS_WORK_LIMIT, Floors, Templates, floors};
use trawl_render::text;
use trawl_store::output::{Destination, Format, Output};
use trawl_work::Observer;

use crate::Puzzles;
use crate::checks::excludes;
use crate::failures::Failures;
use crate::subject::Subject;
use crate::workers::Workers;

pub struct Request {
    pub puzzles: Puzzles,
    /// Without them, the sets of two to five digits are ranked by their potential.
    pub digits: Option<Digits>,
    /// Whether to rank by own potential.
    pub own: bool,
    pub output: Destination,
    pub threads: Option<usize>,
}

/// Reads a set of digits.
pub fn digits(text: &str) -> Result<Digits, &'static str> {
    let digits = text.parse().ok().filter(|digits: &Digits| !digits.is_empty());
    digits.ok_or("floors are digits from 1 to 9, such as 1247")
}

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<()> {
    excludes(("own", request.own), &[("digits", request.digits.is_some())])?;
    let (workers, inputs) = (Workers::new(request.threads, control)?, request.puzzles.open(observer)?);
    let output = Output::new(&request.output, &[Format::Text, Format::Json], &inputs.paths())?;
    let (mut draft, mut failures) = (output.begin()?, Failures::new(observer));
    for record in inputs.records() {
        let gap = if output.format == Format::Text && failures.any_used() { "\n" } else { "" };
        let shown = show(&record?, request, output.format, workers);
        workers.check()?;
        if let Some(shown) = failures.sift(shown) {
            write!(draft, "{gap}{shown}")?;
            draft.flush()?;
        }
    }
    if failures.any_used() {
        draft.finish()?;
    }
    failures.finish()
}

fn show(record: &Record, request: &Request, format: Format, workers: Workers<'_>) -> Result<String> {
    let subject = Subject::new(record)?;
    let position = subject.context()?.position();
    let ranked = rank(position, request, workers).with_context(|| record.place())?;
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
        if request.digits.is_some() { text::floors(position, &ranked[0]) } else { text::ranking(&ranked) };
    Ok(format!("{}\n\n{body}", subject.heading(record)))
}

/// The sets that are asked for, each with its own potential, the best first.
fn rank(position: &Position, request: &Request, workers: Workers<'_>) -> Result<Vec<(Floors, Candidates)>> {
    let templates = Templates::new(position);
    let shown: Vec<Digits> = match request.digits {
        Some(digits) => vec![digits],
        None => Digits::ALL.subsets().filter(|digits| (2..=5).contains(&digits.len())).collect(),
    };
    // A set's own potential is what it has beyond those with a digit fewer.
    let fewer = |digits: Digits| digits.iter().map(move |digit| digits.without(digit));
    let is_needed =
        |set: &Digits| shown.iter().any(|&digits| digits == *set || fewer(digits).any(|other| other == *set));
    let sets: Vec<Digits> = Digits::ALL.subsets().filter(is_needed).collect();
    let mut counted: Vec<Floors> = Vec::new();
    let count = |digits| floors(position, &templates, digits, workers.control);
    workers.map(sets.into_iter(), count, |found| {
        counted.push(found?);
        let work: u64 = counted.iter().map(|set| set.work).sum();
        ensure!(
            work <= 10 * FLOORS_WORK_LIMIT,
            "too many combinations to rank all the sets; name the digits"
        );
        Ok(())
    })?;
    let with_own = |set: &Floors| {
        let subsets =
            counted.iter().filter(|other| other.digits != set.digits && other.digits.is_subset(set.digits));
        (set.clone(), set.potential - subsets.map(|subset| subset.potential).collect())
    };
    let mut ranked: Vec<(Floors, Candidates)> =
        counted.iter().filter(|set| shown.contains(&set.digits)).map(with_own).collect();
    ranked.sort_by_key(|(set, own)| {
        let sizes = (if request.own { own.len() } else { 0 }, set.potential.len());
        (Reverse(sizes), set.digits.len(), set.digits.to_string())
    });
    Ok(ranked)
}
