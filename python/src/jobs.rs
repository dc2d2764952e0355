//! Each job's request, made of a call's keywords.

use std::convert::Infallible;
use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use trawl_engine::catalogue::Extra;
use trawl_engine::generate::Wanted;
use trawl_engine::patterns::Family;
use trawl_engine::rate::Demand;
use trawl_jobs as jobs;
use trawl_jobs::scan::CHECKPOINT;
use trawl_store::output::{Buffer, Destination, Place};
use trawl_work::unheard;

use crate::errors::{spelled, value_error};
use crate::keywords::{Keywords, one_of, variant};
use crate::run::{Call, Ended};

/// Without `output` or `update`, it gives the table as Parquet.
#[pyfunction]
pub fn scan(keywords: Keywords<'_>) -> PyResult<Ended> {
    let (call, update, extras) = (Call::default(), keywords.place("update")?, Vec::from_iter(Extra::all()));
    let request = jobs::scan::Request {
        puzzles: keywords.puzzles("puzzles")?,
        update: update.is_some(),
        table: update.or(keywords.place("output")?).unwrap_or(call.place()),
        skip_known: keywords.flag("skip_known")?,
        attach: keywords.attachments()?,
        findings: keywords.place("findings")?,
        max_findings: keywords.get("max_findings")?,
        families: jobs::scan::families(
            &keywords.names("only", str::parse)?,
            &keywords.names("skip", str::parse)?,
        ),
        with: keywords.names("with_", |name| one_of(&extras, Extra::name, name))?,
        patterns: keywords.inputs("patterns")?,
        after: keywords.read("after", str::parse)?,
        timeout: keywords.timeout()?,
        strict: keywords.flag("strict")?,
        resume: keywords.flag("resume")?,
        force: keywords.flag("force")?,
        checkpoint: keywords.seconds("checkpoint")?.unwrap_or(CHECKPOINT),
        shard: keywords.read("shard", str::parse)?,
        threads: keywords.get("threads")?,
    };
    call.run(&keywords, move |control, observer| jobs::scan::run(&request, control, observer).map(drop))
}

#[pyfunction]
pub fn show(keywords: Keywords<'_>) -> PyResult<Ended> {
    let (call, costly) = (Call::default(), Vec::from_iter(Family::costly()));
    let request = jobs::show::Request {
        puzzles: keywords.puzzles("puzzles")?,
        names: keywords.names("pattern", |name| Ok::<_, Infallible>(name.into()))?,
        all: true,
        with: keywords.names("with_", |name| one_of(&costly, Family::name, name))?,
        patterns: keywords.inputs("patterns")?,
        output: call.json(),
        threads: keywords.get("threads")?,
    };
    call.run(&keywords, move |control, observer| jobs::show::run(&request, control, observer))
}

#[pyfunction]
pub fn verify(keywords: Keywords<'_>) -> PyResult<Ended> {
    let call = Call::default();
    let request = jobs::verify::Request {
        inputs: keywords.inputs("subject")?,
        encoding: keywords.encoding()?,
        truths: keywords.get("truths")?,
        links: keywords.get("links")?,
        exocets: keywords.get("exocet")?.unwrap_or_default(),
        logic: keywords.inputs("logic")?.pop(),
        patterns: keywords.inputs("patterns")?,
        output: call.json(),
        threads: keywords.get("threads")?,
    };
    call.run(&keywords, move |control, observer| jobs::verify::run(&request, control, observer).map(drop))
}

#[pyfunction]
pub fn solve(keywords: Keywords<'_>) -> PyResult<Ended> {
    let call = Call::default();
    let request = jobs::solve::Request {
        puzzles: keywords.puzzles("puzzle")?,
        short: keywords.flag("short")?,
        allow: keywords.read("allow", str::parse)?,
        effort: keywords.get("effort")?,
        seed: keywords.get("seed")?,
        next: keywords.flag("next")?,
        all_steps: keywords.flag("all_steps")?,
        technique: keywords.read("technique", str::parse)?,
        explainer: keywords.flag("explainer")?,
        braids: keywords.flag("braids")?,
        scale: keywords.read("scale", variant)?,
        level: keywords.level()?,
        techniques: keywords.techniques()?,
        timeout: keywords.timeout()?,
        output: call.json(),
        threads: Some(1),
    };
    call.run(&keywords, move |control, observer| {
        request.puzzles.only_record(&unheard())?;
        jobs::solve::run(&request, control, observer)
    })
}

#[pyfunction]
pub fn rate(keywords: Keywords<'_>) -> PyResult<Ended> {
    let (call, pearl, diamond) = (Call::default(), keywords.flag("pearl")?, keywords.flag("diamond")?);
    let request = jobs::rate::Request {
        puzzles: keywords.puzzles("puzzles")?,
        scale: keywords.read("scale", variant)?.unwrap_or(jobs::Scale::Explainer),
        level: keywords.level()?,
        line: keywords.get("line")?,
        max_length: keywords.get("max_length")?,
        demand: diamond.then_some(Demand::Diamond).or(pearl.then_some(Demand::Pearl)),
        techniques: keywords.techniques()?,
        timeout: keywords.timeout()?,
        output: call.place().into(),
        threads: keywords.get("threads")?,
    };
    call.run(&keywords, move |control, observer| jobs::rate::run(&request, control, observer))
}

#[pyfunction]
pub fn floors(keywords: Keywords<'_>) -> PyResult<Ended> {
    let call = Call::default();
    let request = jobs::floors::Request {
        puzzles: keywords.puzzles("puzzles")?,
        digits: keywords.read("digits", jobs::floors::digits)?,
        own: keywords.flag("own")?,
        output: call.json(),
        threads: keywords.get("threads")?,
    };
    call.run(&keywords, move |control, observer| jobs::floors::run(&request, control, observer))
}

fn list(keywords: &Keywords<'_>, output: Destination) -> PyResult<jobs::List> {
    Ok(jobs::List {
        puzzles: keywords.puzzles("puzzles")?,
        output,
        strict: keywords.flag("strict")?,
        threads: keywords.get("threads")?,
    })
}

fn form(keywords: &Keywords<'_>) -> PyResult<jobs::Canonical> {
    Ok(if keywords.flag("expanded")? { jobs::Canonical::Expanded } else { jobs::Canonical::Minlex })
}

#[pyfunction]
pub fn canonical(keywords: Keywords<'_>) -> PyResult<Ended> {
    let call = Call::default();
    let request = jobs::canonical::Request {
        list: list(&keywords, call.place().into())?,
        form: form(&keywords)?,
        solution: keywords.flag("solution")?,
    };
    call.run(&keywords, move |control, observer| jobs::canonical::run(&request, control, observer))
}

/// Its outcome is JSON, with the counts and the rows of the kept and the dropped lines.
#[pyfunction]
pub fn dedupe(keywords: Keywords<'_>) -> PyResult<Ended<String>> {
    let request = jobs::dedupe::Request {
        list: list(&keywords, keywords.optional_output()?)?,
        form: form(&keywords)?,
        kin: keywords.flag("kin")?,
        subtract: keywords.puzzles("subtract")?,
        // With it the job holds the lines.
        dropped: Some(keywords.place("dropped")?.unwrap_or(Place::Memory(Buffer::default()))),
    };
    Call::default().run(&keywords, move |control, observer| {
        let outcome = jobs::dedupe::run(&request, control, observer)?;
        let kept = outcome.kept_lines().map(|kept| (kept.source, kept.line, kept.puzzle, kept.text));
        let counts = [outcome.repeated, outcome.known, outcome.unchecked];
        Ok(serde_json::to_string(&(Vec::from_iter(kept), Vec::from_iter(outcome.dropped_lines()), counts))?)
    })
}

#[pyfunction]
pub fn generate(keywords: Keywords<'_>) -> PyResult<Ended> {
    let call = Call::default();
    let request = jobs::generate::Request {
        wanted: Wanted {
            shape: keywords.read("shape", variant)?,
            automorphism: keywords.read("automorphism", variant)?,
            clues: keywords.read("clues", jobs::generate::clues)?,
            rating: keywords.read("rating", jobs::generate::ratings)?,
            logic: keywords.flag("logic")?,
        },
        count: keywords.get("count")?.unwrap_or(1),
        seed: keywords.get("seed")?,
        attempts: keywords.get("attempts")?,
        output: call.place().into(),
        threads: keywords.get("threads")?,
    };
    call.run(&keywords, move |control, observer| jobs::generate::run(&request, control, observer))
}

/// Its outcome is empty, unless it has fewer finds than were asked for.
#[pyfunction]
pub fn search(keywords: Keywords<'_>) -> PyResult<Ended<String>> {
    let (call, extras) = (Call::default(), Vec::from_iter(Extra::all()));
    let place = keywords.place("output")?.unwrap_or(call.place());
    let request = jobs::search::Request {
        seeds: keywords.puzzles("seeds")?,
        random: keywords.get("random")?,
        seed: keywords.get("seed")?,
        condition: keywords.read("where", str::parse)?,
        maximize: keywords.read("maximize", str::parse)?,
        patterns: keywords.inputs("patterns")?,
        remove: keywords.get("remove")?,
        add: keywords.get("add")?,
        keep_cells: keywords.flag("keep_cells")?,
        feed_back: keywords.flag("feed_back")?,
        per_parent: keywords.get("per_parent")?,
        subtract: keywords.puzzles("subtract")?,
        count: keywords.get("count")?,
        time: keywords.read("time", jobs::search::duration)?.unwrap_or(Duration::MAX),
        output: Destination { place, format: None, force: keywords.flag("force")? },
        with: keywords.names("with_", |name| one_of(&extras, Extra::name, name))?,
        resume: keywords.flag("resume")?,
        threads: keywords.get("threads")?,
    };
    call.run(&keywords, move |control, observer| {
        let outcome = jobs::search::run(&request, control, observer)?;
        Ok(if outcome.is_short { spelled(&outcome.words) } else { String::new() })
    })
}

/// It gives the result as JSON, and its summary as the outcome.
#[pyfunction]
pub fn mine(keywords: Keywords<'_>) -> PyResult<Ended<String>> {
    let (call, files) = (Call::default(), keywords.get::<Vec<PathBuf>>("output")?.unwrap_or_default());
    let force = keywords.flag("force")?;
    let to = |path: PathBuf| Destination { place: path.into(), format: None, force };
    let usual_digits = || jobs::mine::digits(jobs::mine::DEFAULT_DIGITS).map_err(value_error);
    let request = jobs::mine::Request {
        puzzles: keywords.puzzles("puzzles")?,
        sample: keywords.get("sample")?,
        against: keywords.puzzles("against")?,
        against_sample: keywords.get("against_sample")?,
        seed: keywords.get("seed")?.unwrap_or(0),
        kind: keywords.read("kind", variant)?.unwrap_or_default(),
        digits: keywords.read("digits", jobs::mine::digits)?.map_or_else(usual_digits, Ok)?,
        max_guardians: keywords.get("max_guardians")?,
        top: keywords.get("top")?.unwrap_or(jobs::mine::DEFAULT_TOP),
        hold_out: keywords.get("hold_out")?.unwrap_or(jobs::mine::DEFAULT_HOLD_OUT),
        outputs: files.into_iter().map(to).chain([call.json()]).collect(),
        checkpoint: keywords.seconds("checkpoint")?.unwrap_or(CHECKPOINT),
        threads: keywords.get("threads")?,
    };
    call.run(&keywords, move |control, observer| {
        jobs::mine::run(&request, control, observer).map(|mined| trawl_render::mined::summary(&mined))
    })
}
