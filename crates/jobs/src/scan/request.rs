//! What a scan is asked to do, and how it has ended.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use trawl_engine::catalogue::{Catalogue, Extra};
use trawl_engine::patterns::{Defined, FINDINGS_LIMIT, Family};
use trawl_engine::techniques::Rating;
use trawl_store::input::{Attachment, Input};
use trawl_store::output::Place;
use trawl_store::table::Shard;
use trawl_work::{Observer, usage};

use super::{Options, Tally};
use crate::Puzzles;
use crate::checks::{excludes, needs, within};
use crate::patterns::definitions;

pub const MAX_FINDINGS: RangeInclusive<u64> = 1..=100_000;
/// The usual time between two saves.
pub const CHECKPOINT: Duration = Duration::from_secs(30);

pub struct Request {
    pub puzzles: Puzzles,
    pub table: Place,
    /// Whether the table is also the first input, and is to be replaced.
    pub update: bool,
    /// Whether to leave out the new puzzles that are morphs of old ones.
    pub skip_known: bool,
    /// Lists that become columns of the table.
    pub attach: Vec<Attachment>,
    pub findings: Option<Place>,
    /// For one puzzle.
    pub max_findings: Option<usize>,
    /// Those of the default scan that are run. Old tables add their own to these, to `with` and to `patterns`.
    pub families: Vec<Family>,
    pub with: Vec<Extra>,
    pub patterns: Vec<Input>,
    /// The position is searched that the steps up to this rating leave.
    pub after: Option<Rating>,
    /// For the costly columns of one puzzle.
    pub timeout: Option<Duration>,
    /// Whether a row that is not `ok` ends the scan.
    pub strict: bool,
    /// Whether to leave a finished table alone, and to wait for another scan that is writing it.
    pub resume: bool,
    /// Whether to give up earlier tables, saved work and attached values that are in the way.
    pub force: bool,
    /// The longest time between two saves.
    pub checkpoint: Duration,
    pub shard: Option<Shard>,
    pub threads: Option<usize>,
}

pub enum Outcome {
    /// With the counts of the whole table, its columns, and how many of its rows are new.
    Written { tally: Tally, catalogue: Arc<Catalogue>, added: Option<u64> },
    /// There was nothing to resume, for the table is finished. It has so many rows.
    AlreadyWhole(u64),
    /// The table that was to be updated lacks nothing.
    UpToDate(u64),
}

/// Those of the default scan that are among `only`, if that has any, and not among `skip`.
pub fn families(only: &[Family], skip: &[Family]) -> Vec<Family> {
    let is_wanted = |family: &Family| (only.is_empty() || only.contains(family)) && !skip.contains(family);
    Family::DEFAULT.iter().copied().filter(is_wanted).collect()
}

impl Request {
    pub(super) fn options(&self, observer: &Observer) -> Result<Options> {
        let (shard, findings) = (("shard", self.shard.is_some()), ("findings", self.findings.is_some()));
        excludes(("update", self.update), &[shard, ("where", self.puzzles.condition.is_some())])?;
        excludes(("skip_known", self.skip_known), &[shard])?;
        excludes(("after", self.after.is_some()), &[findings])?;
        needs(("max_findings", self.max_findings.is_some()), findings)?;
        within("max_findings", self.max_findings, MAX_FINDINGS)?;
        let is_printed =
            self.findings.iter().chain([&self.table]).any(|place| matches!(place, Place::Standard));
        ensure!(!is_printed, usage("a table is written to a file, not to `-`"));
        Ok(Options {
            after: self.after,
            catalogue: Catalogue::new(
                &self.families,
                &self.with,
                Defined::new(definitions(&self.patterns, observer)?),
            )
            .into(),
            findings: self.findings.as_ref().map(|_| self.max_findings.unwrap_or(FINDINGS_LIMIT)),
            timeout: self.timeout,
        })
    }
}
