//! The shapes that recur in a collection. `docs/mining.md` describes it.

mod collection;
mod grouping;
mod passes;
mod saved;

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};
use trawl_engine::Control;
use trawl_engine::mine::{Mined, Search};
use trawl_engine::patterns::Kind;
use trawl_engine::solve::MOST_DIGITS;
use trawl_render::mined as render;
use trawl_store::output::{Destination, Earlier, Format, Output, is_same_target, unless_closed_pipe};
use trawl_work::{Observer, message, usage};

use self::collection::Collection;
use self::grouping::group;
use self::passes::Passes;
use self::saved::Saved;
use crate::Puzzles;
use crate::checks::{needs, within};
use crate::failures::BadLines;
use crate::workers::Workers;

pub const MAX_GUARDIANS: RangeInclusive<u64> = 1..=100;
pub const TOP: RangeInclusive<u64> = 1..=1000;
pub const HOLD_OUT: RangeInclusive<u64> = 0..=90;
pub const DEFAULT_HOLD_OUT: usize = 50;
pub const DEFAULT_TOP: usize = 20;
pub const DEFAULT_DIGITS: &str = "3-4";

const FORMATS: &[Format] =
    &[Format::Text, Format::Json, Format::Toml, Format::Svg, Format::Html, Format::Post];

pub struct Request {
    pub puzzles: Puzzles,
    /// So many of them are drawn at random.
    pub sample: Option<u64>,
    /// The control, if there is one.
    pub against: Puzzles,
    pub against_sample: Option<u64>,
    pub seed: u64,
    pub kind: Kind,
    pub digits: RangeInclusive<usize>,
    pub max_guardians: Option<usize>,
    /// So many shapes are listed.
    pub top: usize,
    /// So many percent of the kin groups have no part in choosing them.
    pub hold_out: usize,
    /// The work is saved beside the first that is a file.
    pub outputs: Vec<Destination>,
    /// The longest time between two saves.
    pub checkpoint: Duration,
    pub threads: Option<usize>,
}

/// Reads how many digits a shape has.
pub fn digits(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (least, most) = text.split_once(['-', '–']).unwrap_or((text, text));
    let size = |text: &str| text.trim().parse().ok().filter(|size| (2..=MOST_DIGITS).contains(size));
    let range = size(least).zip(size(most)).map(|(least, most)| least..=most);
    let wanted = || format!("how many digits, from 2 to {MOST_DIGITS}, such as 3 or 3-4");
    range.filter(|range| !range.is_empty()).ok_or_else(wanted)
}

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<Mined> {
    let (workers, search) = (Workers::new(request.threads, control)?, request.search()?);
    let (inputs, others) = (request.puzzles.open(observer)?, request.against.open(observer)?);
    let reads = [inputs.paths(), others.paths()].concat();
    let first = request.outputs.iter().position(|to| to.place.file().is_some()).unwrap_or(0);
    let output = |(index, to)| {
        Output::continuing(to, FORMATS, &reads, (index == first).then_some(Earlier::Work).as_slice())
    };
    let outputs = request.outputs.iter().enumerate().map(output).collect::<Result<Vec<_>>>()?;

    let mut bad = BadLines::new("more are left out; `trawl scan` lists them all", observer);
    let mut read = |puzzles, inputs: trawl_store::input::Inputs, sample| {
        let records = inputs.records().map(|record| workers.check().and(Ok(record?)));
        let name = collection::name(puzzles, [&request.puzzles, &request.against]);
        let collection = Collection::read(name, records, &mut |cause| bad.add(format!("left out: {cause}")))?;
        ensure!(collection.len() > 0, "{}: there is no puzzle to mine", collection.name);
        Ok(collection.sample(sample, request.seed))
    };
    let mined = read(&request.puzzles, inputs, request.sample)?;
    let against =
        (!others.is_empty()).then(|| read(&request.against, others, request.against_sample)).transpose()?;

    let beside = outputs.get(first).context("there is no output")?;
    let saved = Saved::open(beside, request.job(&search, &mined, against.as_ref()), request, observer)?;
    let (mined, control) = group(mined, against, request, workers, &mut bad, observer)?;
    if let Some(unusable) = [&mined].into_iter().chain(&control).find(|grouped| grouped.is_empty()) {
        saved.discard();
        bail!("{}: no puzzle has exactly one solution", unusable.collection.name);
    }
    let (result, saved) = Passes::new(saved, workers, observer).run(&search, request.top, mined, control)?;
    saved.check_held()?;
    for output in &outputs {
        // A reader that has had enough of one output does not cost the others.
        unless_closed_pipe(output.write(shown(&result, output.format)?))?;
    }
    saved.discard();
    Ok(result)
}

impl Request {
    fn search(&self) -> Result<Search> {
        within("max_guardians", self.max_guardians, MAX_GUARDIANS).and(within("top", Some(self.top), TOP))?;
        within("hold_out", Some(self.hold_out), HOLD_OUT)?;
        within("sample", self.sample, 1..=u64::MAX).and(within(
            "against_sample",
            self.against_sample,
            1..=u64::MAX,
        ))?;
        needs(
            ("against_sample", self.against_sample.is_some()),
            ("against", !self.against.inputs.is_empty()),
        )?;
        let is_misplaced = self.kind == Kind::Frame && self.max_guardians.is_some();
        ensure!(!is_misplaced, usage(message!([max_guardians], " goes with ", [kind], " impossible")));
        let paths: Vec<_> = self.outputs.iter().filter_map(|output| output.place.path()).collect();
        for (index, path) in paths.iter().enumerate() {
            let is_repeated = paths[..index].iter().any(|earlier| is_same_target(earlier, path));
            ensure!(!is_repeated, usage(format!("-o: {} is named twice", path.display())));
        }
        let max_guardians = self.max_guardians.unwrap_or(8);
        Ok(Search { kind: self.kind, digits: self.digits.clone(), max_guardians, seed: self.seed })
    }

    /// All that decides the result. Its keys are what a refusal to resume names.
    fn job(&self, search: &Search, mined: &Collection, against: Option<&Collection>) -> Map<String, Value> {
        let Search { kind, digits, max_guardians, seed } = search;
        let job = [
            ("puzzles", json!(mined.digest)),
            ("--sample", json!(mined.len())),
            ("--against", json!(against.map(|against| (&against.digest, against.len())))),
            ("--kind", json!(kind)),
            ("--digits", json!(digits)),
            ("--max-guardians", json!(max_guardians)),
            ("--seed", json!(seed)),
            ("--top", json!(self.top)),
            ("--hold-out", json!(self.hold_out)),
        ];
        job.into_iter().map(|(what, value)| (what.into(), value)).collect()
    }
}

fn shown(mined: &Mined, format: Format) -> Result<String> {
    Ok(match format {
        Format::Json => serde_json::to_string(mined)? + "\n",
        Format::Toml => render::pattern_file(mined),
        Format::Post => render::post(mined),
        Format::Html => render::page(mined)?,
        Format::Svg => render::sheet(mined),
        _ => render::text(mined),
    })
}
