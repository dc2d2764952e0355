//! Telling whether a puzzle has been met before, in any morph.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use anyhow::Result;

use crate::grid::{Cell, Digit, Puzzle};
use crate::input::{Content, Inputs, Record};
use crate::{parallel, solve};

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

/// Twelve cells as a decimal number fit in five bytes. The whole puzzle is kept and not a hash of
/// it, so that no puzzle is ever taken for another.
type Packed = [u8; 35];

fn pack(puzzle: &Puzzle) -> Packed {
    let mut numbers = [0_u64; 7];
    for cell in Cell::all() {
        let number = &mut numbers[cell.index() / 12];
        *number = 10 * *number + u64::from(puzzle.get(cell).map_or(0, Digit::value));
    }
    std::array::from_fn(|index| numbers[index / 5].to_le_bytes()[index % 5])
}

/// A set of puzzles that takes little memory.
pub(crate) struct PuzzleSet {
    /// A table that grows is held twice for a moment, so there are many small ones.
    parts: Vec<HashSet<Packed>>,
}

impl Default for PuzzleSet {
    fn default() -> Self {
        Self { parts: vec![HashSet::new(); 61] }
    }
}

impl PuzzleSet {
    fn part(&self, packed: &Packed) -> usize {
        packed.iter().map(|&byte| usize::from(byte)).sum::<usize>() % self.parts.len()
    }

    /// Says whether the puzzle is new.
    pub fn insert(&mut self, puzzle: &Puzzle) -> bool {
        let packed = pack(puzzle);
        let part = self.part(&packed);
        self.parts[part].insert(packed)
    }

    pub fn contains(&self, puzzle: &Puzzle) -> bool {
        let packed = pack(puzzle);
        self.parts[self.part(&packed)].contains(&packed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn puzzles_that_differ_in_one_cell_are_told_apart() {
        let mut set = PuzzleSet::default();
        for background in [Puzzle::EMPTY, "9".repeat(81).parse().unwrap()] {
            for (cell, value) in Cell::all().flat_map(|cell| (0..=9).map(move |value| (cell, value))) {
                let mut puzzle = background;
                puzzle.set(cell, Digit::new(value));
                if puzzle != background {
                    assert!(!set.contains(&puzzle) && set.insert(&puzzle), "{puzzle}");
                    assert!(set.contains(&puzzle) && !set.insert(&puzzle), "{puzzle}");
                }
            }
        }
    }
}
