//! The forms of a puzzle that its kin share.

use arrayvec::ArrayVec;

use super::fingerprint::{each_fingerprint, fingerprint};
use crate::grid::{Cell, Cells, Puzzle};
use crate::solve::singles;

/// The low bits of a key say which form it stands for: the index of the cell whose clue is taken, or one of these.
const FORM: u64 = 127;
const WHOLE: u64 = 81;
const EXPANDED: u64 = 82;

/// How much two puzzles must have in common to share a key. Each takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Morphs,
    AfterSingles,
    Kin,
}

/// What was done to a puzzle to make a form of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    None,
    Singles,
    ClueTaken,
}

/// The hash of one form of a puzzle, and which form that is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(pub u64);

impl Key {
    pub fn hash(self) -> u64 {
        self.0 & !FORM
    }

    pub fn change(self) -> Change {
        match self.0 & FORM {
            WHOLE => Change::None,
            EXPANDED => Change::Singles,
            _ => Change::ClueTaken,
        }
    }

    /// A puzzle in which singles meet a contradiction has no form after them.
    fn changed(self, puzzle: &Puzzle) -> Option<Puzzle> {
        let mut form = *puzzle;
        match self.0 & FORM {
            WHOLE => {}
            EXPANDED => form = singles(puzzle).ok()?,
            cell => form.set(Cell::at(cell as usize / 9, cell as usize % 9), None),
        }
        Some(form)
    }

    /// The form itself, in its least morph. Those after singles are kept apart from the others.
    pub fn form(self, puzzle: &Puzzle) -> Option<(bool, Puzzle)> {
        Some((self.change() == Change::Singles, self.changed(puzzle)?.minlex()))
    }

    /// With the hash of `form`, which may be in any morph.
    pub fn hashed(self, form: &Puzzle) -> Self {
        self.with_hash(fingerprint(form))
    }

    fn with_hash(self, fingerprint: u64) -> Self {
        let apart = if self.change() == Change::Singles { u64::MAX } else { 0 };
        Self((fingerprint ^ apart) & !FORM | self.0 & FORM)
    }
}

/// A puzzle's forms in its own morph, each with a key that has no hash yet.
pub(super) fn forms(puzzle: &Puzzle, likeness: Likeness) -> impl Iterator<Item = (Key, Puzzle)> {
    let taken = puzzle.givens().map(|given| given.cell.index() as u64);
    let taken = taken.take_while(move |_| likeness == Likeness::Kin);
    let all = taken.chain([WHOLE]).chain((likeness >= Likeness::AfterSingles).then_some(EXPANDED));
    all.map(Key).filter_map(|key| Some((key, key.changed(puzzle)?)))
}

/// A puzzle with its keys. Making them is nearly all the work, and needs no other puzzle.
pub struct Keys {
    pub(super) puzzle: Puzzle,
    pub(super) keys: Vec<Key>,
}

impl Keys {
    /// Those that all its kin share one of.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self::for_likeness(puzzle, Likeness::Kin)
    }

    pub fn for_likeness(puzzle: &Puzzle, likeness: Likeness) -> Self {
        let taken = if likeness == Likeness::Kin { puzzle.clues() } else { Cells::none() };
        let lacking: ArrayVec<_, 82> = taken.iter().map(Some).chain([None]).collect();
        let mut keys = Vec::with_capacity(lacking.len() + 1);
        each_fingerprint(puzzle, &lacking, &mut |hash| {
            keys.push(Key(lacking[keys.len()].map_or(WHOLE, |cell| cell.index() as u64)).with_hash(hash));
        });
        let expanded = Some(Key(EXPANDED)).filter(|_| likeness >= Likeness::AfterSingles);
        keys.extend(expanded.and_then(|key| Some(key.hashed(&key.changed(puzzle)?))));
        Self { puzzle: *puzzle, keys }
    }
}
