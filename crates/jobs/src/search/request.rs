//! What a search is asked for, and whether that makes sense.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Result, ensure};
use trawl_engine::catalogue::Extra;
use trawl_engine::generate::Neighbourhood;
use trawl_engine::patterns::Defined;
use trawl_store::input::{Input, paths};
use trawl_store::output::{Destination, Earlier, Format, Output, ending};
use trawl_work::{Observer, message, usage};

use super::climb::{self, Climb};
use super::hunt::Hunt;
use super::in_order::InOrder;
use super::seeds::Seeds;
use super::sieve::Sieve;
use crate::checks::within;
use crate::dedupe::open_known;
use crate::patterns::definitions;
use crate::workers::Workers;
use crate::{Canonical, Puzzles, Sql, sql};

pub const REMOVE: RangeInclusive<u64> = 0..=8;
pub const ADD: RangeInclusive<u64> = 0..=3;
pub const RANDOM: RangeInclusive<u64> = 1..=100_000;

pub struct Request {
    pub seeds: Puzzles,
    /// So many random puzzles are seeds too.
    pub random: Option<usize>,
    /// For those, and for a climb's choices.
    pub seed: Option<u64>,
    /// What a find must meet.
    pub condition: Option<Sql>,
    /// With this the search climbs.
    pub maximize: Option<Sql>,
    pub patterns: Vec<Input>,
    pub remove: Option<usize>,
    pub add: Option<usize>,
    /// Whether only the clues' digits change.
    pub keep_cells: bool,
    /// Whether the finds are searched around too. In a climb they always may be.
    pub feed_back: bool,
    /// The most finds to take from one parent.
    pub per_parent: Option<NonZeroUsize>,
    /// Their morphs are no finds.
    pub subtract: Puzzles,
    /// How many finds are enough, counting those of earlier runs.
    pub count: Option<usize>,
    pub time: Duration,
    /// A list, or a table of the finds with their rows.
    pub output: Destination,
    /// More columns for such a table.
    pub with: Vec<Extra>,
    /// Whether to go on even with finds that `subtract` has, and to fail if the file has no state.
    pub resume: bool,
    pub threads: Option<usize>,
}

/// Reads a time such as `2h`. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let units = [("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86400.0), ("", 1.0)];
    let seconds =
        |(unit, seconds): (&str, f64)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * seconds);
    let time =
        units.into_iter().find_map(seconds).and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("a time is a number above 0 with s, m, h or d, such as 10m")
}

/// How a search picks its parents.
pub(super) enum Way {
    InOrder(InOrder),
    Climb(Climb),
}

impl Request {
    pub(super) fn condition(&self) -> &str {
        self.condition.as_ref().map_or("true", |condition| &condition.text)
    }

    pub(super) fn way(&self) -> Result<Way> {
        let Self { remove, add, keep_cells, feed_back, .. } = *self;
        let per_parent = self.per_parent.map(NonZeroUsize::get);
        within("remove", remove, REMOVE).and(within("add", add, ADD))?;
        if self.maximize.is_some() {
            ensure!(
                remove.or(add).or(per_parent).is_none(),
                usage(message!(
                    [maximize],
                    " picks its own moves and parents, so it takes no ",
                    [remove],
                    ", ",
                    [add],
                    " or ",
                    [per_parent]
                ))
            );
            return Ok(Way::Climb(Climb {
                keep_cells,
                seed: self.seed.unwrap_or(0),
                is_from_random: self.random.is_some() && self.seeds.inputs.is_empty(),
                only_leaders: self.condition.is_none(),
            }));
        }
        ensure!(
            self.seed.is_none() || self.random.is_some(),
            usage(message!([seed], " needs ", [random], " or ", [maximize]))
        );
        let usual = remove.or(add).filter(|_| keep_cells).unwrap_or(1);
        let [remove, add] = [remove, add].map(|count| count.unwrap_or(usual));
        ensure!(remove + add > 0, usage(message!([remove], " 0 ", [add], " 0 makes no new puzzle")));
        ensure!(
            !keep_cells || remove == add && ADD.contains(&(add as u64)),
            usage(message!(
                "with ",
                [keep_cells],
                ", ",
                [remove],
                " and ",
                [add],
                " must be equal, and at most 3"
            ))
        );
        Ok(Way::InOrder(InOrder {
            neighbourhood: Neighbourhood { remove, add, keep_cells },
            feed_back,
            per_parent,
        }))
    }

    pub(super) fn prepare(&self, workers: Workers<'_>, observer: &Observer) -> Result<(Hunt, Output)> {
        within("random", self.random, RANDOM)?;
        ensure!(
            self.output.place.file().is_some() || !self.resume,
            usage(message!([resume], " needs a file for -o"))
        );
        let whole_rows = self.output.place.file().and_then(ending).as_deref() == Some("parquet");
        ensure!(
            whole_rows || self.with.is_empty(),
            usage(message!([with], " adds columns to a table of finds, and so needs -o FILE.parquet"))
        );
        let formula = self.maximize.as_ref().map(|formula| &*formula.text);
        let defined = Defined::new(definitions(&self.patterns, observer)?);
        let sieve = Sieve::new(self.condition(), formula, &self.with, defined)?;
        let own = Vec::from_iter(self.output.place.file().filter(|_| whole_rows));
        let (inputs, known) = (
            self.seeds.open_without(&own, observer)?,
            open_known(&self.subtract, &self.seeds, &own, observer)?,
        );
        let queries = sql::files(self.condition.iter().chain(&self.maximize));
        let reads = [inputs.paths(), known.paths(), paths(&self.patterns), queries].concat();
        let output =
            Output::continuing(&self.output, &[Format::List, Format::Parquet], &reads, &[Earlier::Finds])?;
        let form = if formula.is_some() { climb::FORM } else { Canonical::Minlex };
        let seeds = Seeds {
            inputs,
            random: (self.random.unwrap_or(0), self.seed.unwrap_or(0)),
            must_be_unique: formula.is_some(),
        };
        let (seeds, known) = seeds.read(known, form, workers, observer)?;
        let enough = self.count.unwrap_or(usize::MAX);
        Ok((Hunt { form, seeds, known, sieve, whole_rows, enough, threads: workers.threads }, output))
    }
}
