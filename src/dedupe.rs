//! Telling whether a puzzle has been met before, in any morph.

use std::num::NonZeroUsize;

use anyhow::Result;
use trawl_engine::grid::Puzzle;
use trawl_engine::solve;
use trawl_store::input::{Content, Inputs, Record};
use trawl_work::parallel;

/// What two puzzles must share to count as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Canonical {
    Minlex,
    /// The minlex of the position after singles.
    Expanded,
}

impl Canonical {
    /// The record's canonical form, or why it has none.
    pub fn of(self, record: &Record) -> Result<Puzzle, String> {
        Ok(self.puzzle(record)?.minlex())
    }

    /// The form under the morph that makes the solution least.
    pub fn by_solution(self, record: &Record) -> Result<Puzzle, String> {
        let solution = *unique_of(record)?.solution();
        Ok(self.puzzle(record)?.solution_minlex(&solution))
    }

    fn puzzle(self, record: &Record) -> Result<Puzzle, String> {
        match self {
            Self::Minlex => givens(record).copied(),
            Self::Expanded => expansion(record),
        }
    }

    /// Hands every record with its form to `take`, in order.
    pub fn each(
        self,
        inputs: Inputs,
        threads: NonZeroUsize,
        mut take: impl FnMut(Record, Result<Puzzle, String>) -> Result<()>,
    ) -> Result<()> {
        inputs.probe()?;
        let work = |record: Result<Record, _>| record.map(|record| (self.of(&record), record));
        parallel::map_in_order(inputs.records(), threads, work, |done| {
            let (form, record) = done?;
            take(record, form)
        })
    }
}

fn givens(record: &Record) -> Result<&Puzzle, String> {
    match &record.content {
        Content::Puzzle(puzzle) => Ok(puzzle),
        Content::Position { .. } => Err("pencil marks, not givens".into()),
        Content::Unreadable(cause) => Err(cause.clone()),
    }
}

/// The record's puzzle with its singles filled in, or why there is none.
pub(crate) fn expansion(record: &Record) -> Result<Puzzle, String> {
    solve::singles(givens(record)?).map_err(|_| "singles lead to a contradiction".into())
}

/// The record's puzzle with its only solution, or why there is none.
pub(crate) fn unique_of(record: &Record) -> Result<solve::Unique, String> {
    solve::unique(givens(record)?).map_err(|cause| cause.to_string())
}
