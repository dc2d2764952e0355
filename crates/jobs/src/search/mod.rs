//! The hunt: neighbours of seeds are made, scanned and filtered. `docs/hunting.md` describes it.

mod braids;
mod climb;
mod hunt;
mod in_order;
mod request;
mod saved;
mod seeds;
mod sieve;
mod table;

use std::fmt;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::HumanCount;
use trawl_engine::Control;
use trawl_engine::grid::Puzzle;
use trawl_work::{Message, Observer, Progress, Stage, message};

use self::climb::Score;
use self::hunt::{End, Find, Standing};
use self::request::Way;
pub use self::request::{ADD, RANDOM, REMOVE, Request, duration};
use self::saved::Saved;
use crate::workers::Workers;

const REPORT_EVERY: Duration = Duration::from_secs(30);

/// How far a search has come, in words.
struct Reach {
    standing: Standing,
    /// How many there are to search around, unless it climbs.
    parents: Option<usize>,
    best: Option<Score>,
    best_find: Option<(Score, Puzzle)>,
}

impl Reach {
    fn best(&self) -> String {
        self.best.map_or("no score yet".into(), |score| format!("best {score}"))
    }
}

impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Standing { finds, tested, parent, .. }, count) = (self.standing, |own| HumanCount(own as u64));
        write!(f, "{} found, {} tested, ", count(finds), HumanCount(tested))?;
        match self.parents {
            Some(parents) => write!(f, "{} of {} searched around", count(parent), count(parents)),
            None => f.write_str(&self.best()),
        }
    }
}

pub struct Outcome {
    /// How far the search came, and why it ended.
    pub words: Message,
    /// Whether it has fewer finds than were asked for.
    pub is_short: bool,
}

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<Outcome> {
    let (workers, way) = (Workers::new(request.threads, control)?, request.way()?);
    let (hunt, output) = request.prepare(workers, observer)?;
    let open = |_| Saved::open(&output, &hunt, &way, request, observer);
    let (mut saved, earlier) = output.place.file().map(open).transpose()?.unzip();
    let mut stream = saved.is_none().then(|| output.begin()).transpose()?;

    let seeds = hunt.seeds.len();
    let reach_of = |standing: Standing, climb: Option<&climb::State>| Reach {
        standing,
        parents: match &way {
            Way::InOrder(way) => Some(seeds + if way.feed_back { standing.finds } else { 0 }),
            Way::Climb(_) => None,
        },
        best: climb.and_then(climb::State::best),
        best_find: climb.and_then(|climb| climb.best_find),
    };
    let (start, state) = saved.as_ref().map(Saved::standing).unwrap_or_default();
    let mut reach = reach_of(start, state.as_ref());
    if start.tested > 0 {
        observer.note(format!("resuming: {reach}").into());
    }
    let progress = Progress::begin(observer, Stage { prints: output.is_standard(), ..Stage::default() });
    let mut reported = Instant::now();
    let mut report = |finds: Vec<Find>, standing: Standing, climb: Option<&climb::State>| {
        progress.advance(standing.tested - reach.standing.tested);
        reach = reach_of(standing, climb);
        if climb.is_some() {
            progress.reached(format!("{} found, {}", HumanCount(standing.finds as u64), reach.best()));
        }
        if reported.elapsed() >= REPORT_EVERY {
            observer.news(reach.to_string());
            reported = Instant::now();
        }
        if let Some(stream) = &mut stream {
            finds.iter().try_for_each(|find| writeln!(stream, "{}", find.puzzle))?;
            stream.flush()?;
        }
        saved.as_mut().map_or(Ok(()), |saved| saved.record(finds, standing, climb))
    };
    let (earlier, control) = (earlier.unwrap_or_default(), control.within(Some(request.time)));
    let end = match &way {
        Way::InOrder(way) => way.run(hunt, start, &earlier, &control, |finds, own| report(finds, own, None)),
        Way::Climb(way) => way.run(hunt, (state.unwrap_or_default(), start), earlier, &control, report),
    }?;
    let lacking = request.count.filter(|_| end != End::Enough);
    saved
        .iter_mut()
        .try_for_each(|saved| saved.finish(end, workers.check().is_err() || lacking.is_some()))?;
    stream.map_or(Ok(()), |stream| stream.finish())?;
    workers.check()?;
    drop(progress);
    if let Some((score, puzzle)) = reach.best_find {
        observer.news(format!("the best find, with {score}, is {puzzle}"));
    }
    let start = lacking.map(|count| format!("fewer than the {} asked for: ", HumanCount(count as u64)));
    let words = Message::from(start.unwrap_or_default()).text(format_args!("{reach}: "));
    Ok(Outcome { words: words.and(why(end, request, reach.standing.finds)), is_short: lacking.is_some() })
}

fn why(end: End, request: &Request, finds: usize) -> Message {
    match end {
        End::Enough => "that is enough".into(),
        End::OutOfTime if request.output.place.file().is_some() => {
            message!("the time is up (", [time], "), and the same command goes on")
        }
        End::OutOfTime => message!("the time is up (", [time], ")"),
        End::Exhausted if request.maximize.is_some() => {
            "no neighbour is left; more seeds reach further".into()
        }
        End::Exhausted if request.per_parent.is_some() && finds > 0 => {
            message!(
                "no parent is left; more seeds, ",
                [feed_back],
                " or a larger ",
                [per_parent],
                " reach further"
            )
        }
        End::Exhausted if request.feed_back || finds == 0 => {
            message!("no neighbour is left; a larger ", [remove], " and ", [add], " reach further")
        }
        End::Exhausted => message!("no neighbour is left; ", [feed_back], " reaches further"),
    }
}
