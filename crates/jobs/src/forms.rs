//! The canonical forms of records, by which puzzles are known again in any morph.

use anyhow::Result;
use trawl_engine::grid::{Puzzle, PuzzleSet};
use trawl_engine::record::{Content, Record};
use trawl_engine::solve;
use trawl_store::input::Inputs;
use trawl_work::{Observer, Progress, Stage};

use crate::lists::Unusable;
use crate::workers::Workers;

/// What two puzzles must share to count as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Canonical {
    Minlex,
    /// The minlex of the position after singles.
    Expanded,
}

impl Canonical {
    /// The record's canonical form, or why it has none.
    pub(crate) fn of(self, record: &Record) -> Result<Puzzle, String> {
        self.of_puzzle(puzzle_of(record)?)
    }

    pub(crate) fn of_puzzle(self, puzzle: &Puzzle) -> Result<Puzzle, String> {
        Ok(self.in_own_morph(puzzle)?.minlex())
    }

    /// The form under the morph that makes the solution least.
    pub(crate) fn by_solution(self, record: &Record) -> Result<Puzzle, String> {
        let unique = unique_of(record)?;
        Ok(self.in_own_morph(unique.puzzle())?.solution_minlex(unique.solution()))
    }

    fn in_own_morph(self, puzzle: &Puzzle) -> Result<Puzzle, String> {
        match self {
            Self::Minlex => Ok(*puzzle),
            Self::Expanded => solve::singles(puzzle).map_err(|_| "singles lead to a contradiction".into()),
        }
    }

    /// The forms of all the puzzles of `inputs`.
    pub(crate) fn all(
        self,
        inputs: Inputs,
        workers: Workers<'_>,
        bad: &mut Unusable<'_>,
        observer: &Observer,
    ) -> Result<PuzzleSet> {
        let (mut forms, progress) = (PuzzleSet::default(), Progress::begin(observer, Stage::default()));
        each(inputs, workers, &|record| self.of(record), &mut |record, form| {
            progress.advance(1);
            form.map(|form| _ = forms.insert(&form)).or_else(|cause| bad.add(&record, &cause))
        })?;
        Ok(forms)
    }
}

/// Hands every record to `take`, in order, with what `make` makes of it or why that cannot be made.
pub(crate) fn each<T: Send>(
    inputs: Inputs,
    workers: Workers<'_>,
    make: &(dyn Fn(&Record) -> Result<T, String> + Sync),
    take: &mut dyn FnMut(Record, Result<T, String>) -> Result<()>,
) -> Result<()> {
    inputs.probe()?;
    let work = |record: Result<Record, _>| record.map(|record| (make(&record), record));
    workers.map(inputs.records(), work, |done| {
        let (made, record) = done?;
        take(record, made)
    })
}

/// The record's puzzle, or why there is none.
pub(crate) fn puzzle_of(record: &Record) -> Result<&Puzzle, String> {
    match &record.content {
        Content::Puzzle(puzzle) => Ok(puzzle),
        Content::Position { .. } => Err("pencil marks, not givens".into()),
        Content::Unreadable(cause) => Err(cause.clone()),
    }
}

/// The same with its singles filled in.
pub(crate) fn expansion(record: &Record) -> Result<Puzzle, String> {
    Canonical::Expanded.in_own_morph(puzzle_of(record)?)
}

/// The same with its only solution.
pub(crate) fn unique_of(record: &Record) -> Result<solve::Unique, String> {
    solve::unique(puzzle_of(record)?).map_err(|cause| cause.to_string())
}
