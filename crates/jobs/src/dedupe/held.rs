//! The whole list in memory, for `--kin` and `--dropped`: a later line may join two groups of kin.

use std::sync::Arc;

use anyhow::Result;
use trawl_engine::kin::{KeyFilter, Keys, Kinship, Likeness, Repeats};
use trawl_engine::record::Record;
use trawl_store::input::Inputs;
use trawl_work::{Observer, Progress, Stage};

use crate::forms::{each, expansion, puzzle_of};
use crate::lists::Unusable;
use crate::workers::Workers;

pub(super) struct Line {
    pub text: Box<str>,
    pub header: Option<Arc<str>>,
}

/// Its rows are the lines of the list, and then the known puzzles that may be like one of those.
pub(super) struct HeldList {
    pub lines: Vec<Line>,
    pub places: Places,
    pub repeats: Repeats,
    /// How many of the lines have no form.
    pub unchecked: u64,
}

/// The file and line of each row.
#[derive(Default)]
pub(super) struct Places {
    /// Each with its first row.
    sources: Vec<(usize, Arc<str>)>,
    lines: Vec<u64>,
}

impl Places {
    fn push(&mut self, record: &Record) {
        if self.sources.last().is_none_or(|(_, source)| *source != record.source) {
            self.sources.push((self.lines.len(), record.source.clone()));
        }
        self.lines.push(record.line);
    }

    pub fn of(&self, row: usize) -> (&str, u64) {
        (&self.sources[self.sources.partition_point(|(first, _)| *first <= row) - 1].1, self.lines[row])
    }
}

impl HeldList {
    pub fn read(
        [inputs, known]: [Inputs; 2],
        likeness: Likeness,
        is_strict: bool,
        workers: Workers<'_>,
        observer: &Observer,
    ) -> Result<Self> {
        let usable = |record: &Record| {
            if likeness == Likeness::AfterSingles {
                expansion(record)?;
            }
            puzzle_of(record).copied()
        };
        known.probe()?;
        let (mut kinship, mut places, mut lines) = (Kinship::default(), Places::default(), Vec::new());
        let (mut bad, progress) =
            (Unusable::new(is_strict, observer), Progress::begin(observer, Stage::default()));
        let keys = |record: &Record| Ok(Keys::for_likeness(&usable(record)?, likeness));
        each(inputs, workers, &keys, &mut |record, keys| {
            progress.advance(1);
            kinship.push(keys.map(Some).or_else(|cause| bad.add(&record, &cause).map(|()| None))?);
            places.push(&record);
            lines.push(Line { text: record.text.into(), header: record.header });
            Ok(())
        })?;
        drop(progress);

        if !known.is_empty() {
            let (mut bad, progress) =
                (Unusable::new(is_strict, observer), Progress::begin(observer, Stage::default()));
            let filter = KeyFilter::new(&kinship, likeness);
            each(known, workers, &|record| Ok(filter.keys(&usable(record)?)), &mut |record, keys| {
                progress.advance(1);
                if let Some(keys) = keys.or_else(|cause| bad.add(&record, &cause).map(|()| None))? {
                    kinship.push(Some(keys));
                    places.push(&record);
                }
                Ok(())
            })?;
        }
        let repeats = kinship.repeats(lines.len());
        workers.check()?;
        Ok(Self { lines, places, repeats, unchecked: bad.count() })
    }

    /// The lines that repeat none, each with its row.
    pub fn kept(&self) -> impl Iterator<Item = (usize, &Line)> {
        self.lines.iter().enumerate().filter(|&(row, _)| self.repeats.of[row].is_none())
    }

    pub fn is_known(&self, row: u32) -> bool {
        row as usize >= self.lines.len()
    }
}
