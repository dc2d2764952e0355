//! ER, EP and ED with the options of serate, or Berthier's ratings.

mod saved;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use trawl_engine::Control;
use trawl_engine::braids::{self, BraidRating};
use trawl_engine::rate::{Demand, Ladder, Limits, Outcome};
use trawl_engine::record::Record;
use trawl_render::serate;
use trawl_store::input::{paths, without_formulas};
use trawl_store::output::{Destination, Earlier, Format, Output};
use trawl_work::{Observer, Progress, Stage, message, usage};

use crate::checks::within;
use crate::failures::guarded;
use crate::puzzles::total_of;
use crate::subject::start;
use crate::workers::Workers;
use crate::{LevelOptions, Puzzles, Scale, Techniques};

pub const MAX_LENGTHS: RangeInclusive<u64> = 1..=braids::LONGEST as u64;

pub struct Request {
    pub puzzles: Puzzles,
    pub scale: Scale,
    pub level: LevelOptions,
    /// What to write for each puzzle, in serate's codes.
    pub line: Option<String>,
    /// A puzzle that needs longer chains is left unrated.
    pub max_length: Option<usize>,
    pub demand: Option<Demand>,
    pub techniques: Techniques,
    /// For one puzzle.
    pub timeout: Option<Duration>,
    pub output: Destination,
    pub threads: Option<usize>,
}

/// What a puzzle's line is made from, and why it lacks a rating if it does.
type Rated<R> = (R, Option<anyhow::Error>);

/// How puzzles are rated on one scale. One that `rate` fails on gets the line of `R`'s default.
struct Method<'a, R> {
    /// All that decides the ratings.
    name: String,
    default_line: &'static str,
    rate: &'a (dyn Fn(&Record, Control) -> Result<Rated<R>> + Sync),
    code: &'a (dyn Fn(&R, char) -> Option<String> + Sync),
}

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<()> {
    let workers = Workers::new(request.threads, control)?;
    within("max_length", request.max_length, MAX_LENGTHS)?;
    let (scales, name) =
        (request.scale.of_chains(request.level, &request.techniques, observer)?, request.scale.name());
    if request.scale == Scale::Explainer {
        return by_explainer(request, workers, observer);
    }
    ensure!(
        request.demand.is_none(),
        usage(message!([pearl], " and ", [diamond], " do not go with ", [scale], " {name}"))
    );
    let longest = request.max_length.unwrap_or(braids::LONGEST);
    match request.scale {
        Scale::Braids => by_braids(request, longest, workers, observer),
        _ => by_chains(request, (&scales, longest), workers, observer),
    }
}

fn by_explainer(request: &Request, workers: Workers<'_>, observer: &Observer) -> Result<()> {
    let misplaced =
        message!([max_length], " goes with ", [scale], " braids, or another of Berthier's scales");
    ensure!(request.max_length.is_none(), usage(misplaced));
    let (ladder, demand) = (request.techniques.apply(Ladder::explainer(), observer)?, request.demand);
    let rate = &|record: &Record, control| match ladder
        .rate(&start(record)?, Limits { demand, control, ceiling: None })
    {
        Outcome::TimedOut => Err(anyhow!("{}: not rated: the time ran out", record.place())),
        outcome => Ok((outcome.as_serate(), None)),
    };
    let method = Method {
        name: format!("{ladder:?} {demand:?}"),
        default_line: "%r/%p/%d",
        rate,
        code: &serate::code,
    };
    write_lines(request, &method, workers, observer)
}

fn by_braids(request: &Request, longest: usize, workers: Workers<'_>, observer: &Observer) -> Result<()> {
    let rate = &|record: &Record, control| {
        let start = start(record)?;
        let rating =
            BraidRating::new(start.position(), start.solution(), braids::Limits { longest, control });
        Ok((Some(rating), rating.length.err().map(|cause| anyhow!("{}: not rated: {cause}", record.place()))))
    };
    let code = &|rating: &Option<BraidRating>, code| trawl_render::braids::code(*rating, code);
    write_lines(
        request,
        &Method { name: format!("braids {longest}"), default_line: "%d %r", rate, code },
        workers,
        observer,
    )
}

fn by_chains(
    request: &Request,
    (scales, longest): (&[braids::Scale], usize),
    workers: Workers<'_>,
    observer: &Observer,
) -> Result<()> {
    let rate = &|record: &Record, control| {
        let start = start(record)?;
        let all = braids::Scale::rate_all(
            scales,
            start.position(),
            start.solution(),
            &braids::Limits { longest, control },
        );
        let cause = all
            .iter()
            .find_map(|rated| rated.err())
            .map(|cause| anyhow!("{}: not rated: {cause}", record.place()));
        Ok((all.into_iter().map(|rated| rated.ok().flatten()).collect(), cause))
    };
    let code = &|values: &Vec<Option<usize>>, code| trawl_render::braids::code_on(scales, values, code);
    let name = format!("{} {longest}", scales.iter().map(braids::Scale::essence).collect::<String>());
    write_lines(request, &Method { name, default_line: "%r", rate, code }, workers, observer)
}

fn write_lines<R: Default + Send>(
    request: &Request,
    method: &Method<'_, R>,
    workers: Workers<'_>,
    observer: &Observer,
) -> Result<()> {
    let (format, inputs) =
        (request.line.as_deref().unwrap_or(method.default_line), Arc::new(request.puzzles.open(observer)?));
    // As for serate, a file may have any name.
    let to = Destination { format: Some(Format::List), ..request.output.clone() };
    let reads = [inputs.paths(), paths(&request.techniques.patterns)].concat();
    let output = Output::continuing(&to, &[Format::List], &reads, &[Earlier::Work])?;
    // Rating can take days.
    inputs.probe()?;
    let (mut lines, mut count, records) =
        saved::open(&output, format!("{} {format}", method.name), &inputs, observer)?;
    let is_sheet = output.is_sheet();
    let progress =
        Progress::begin(observer, Stage { done: count, total: total_of(&inputs), ..Stage::default() });
    let work = |record: Result<Record, _>| {
        record.map(|record| {
            let began = Instant::now();
            let ratings =
                guarded(&record, || (method.rate)(&record, workers.control.within(request.timeout)));
            (record, ratings, began.elapsed())
        })
    };
    let ended = workers.map(records, work, |rated| {
        let (record, ratings, time) = rated?;
        let (ratings, cause) = ratings.unwrap_or_else(|error| (R::default(), Some(error)));
        cause.iter().for_each(|cause| observer.note(format!("{cause:#}").into()));
        count += 1;
        let line = serate::line(format, &record, count, |letter| (method.code)(&ratings, letter), time);
        let guard = |line: &str| without_formulas(line, record.header.as_deref());
        let line = if is_sheet { line.split_inclusive('\n').map(guard).collect() } else { line };
        let mut written = Ok(());
        progress.advance(1);
        observer.aside(&mut || written = lines.write(saved::key(&record), &line));
        written
    });
    lines.finish(ended)
}
