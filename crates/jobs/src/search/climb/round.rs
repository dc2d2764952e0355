//! One round of a climb: the neighbours of some members are made, and a few are chosen to be scored.

use std::cmp::Reverse;
use std::collections::HashSet;

use fastrand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use trawl_engine::Control;
use trawl_engine::grid::{Puzzle, PuzzleSet};
use trawl_engine::solve::{is_needed, resistance, unique};

use super::memory::Key;
use super::moves::Change;
use super::population::{Member, Piece};
use crate::Canonical;

/// Puzzles that are equal after singles count as one.
pub(in crate::search) const FORM: Canonical = Canonical::Expanded;
/// How many puzzles a small round chooses if they are to be rated, and if not.
const FEW: usize = 24;
const MANY: usize = 256;
/// One in so many is chosen by lot, for resistance may say nothing of the score.
const BY_LOT: usize = 8;
/// A neighbour that resists so much less than its parent is seldom as hard.
const MARGIN: u16 = 80;
/// Where the likeliest neighbours have no new minimal, at most so many times as many are tried.
const TRIES: usize = 8;

/// A puzzle that waits to be scored.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Chosen {
    pub puzzle: Puzzle,
    pub key: Key,
    pub parent: Puzzle,
    /// The parent's.
    pub group: Key,
}

impl Chosen {
    /// A seed is its own parent.
    pub fn seed(puzzle: Puzzle) -> Self {
        let key = Key::of(&form(&puzzle));
        Self { puzzle, key, parent: puzzle, group: key }
    }
}

pub(super) struct Round<'a> {
    pub change: Change,
    pub members: &'a [Member],
    /// As a multiple of the smallest.
    pub size: usize,
    /// Whether scoring is so slow that only the likeliest are chosen.
    pub rates: bool,
    /// The forms and the keys of the puzzles that are not new.
    pub known: &'a PuzzleSet,
    pub was_met: &'a (dyn Fn(Key) -> bool + Sync),
    pub control: &'a Control,
}

/// Singles meet no contradiction, for each puzzle of a climb has one solution.
pub(super) fn form(puzzle: &Puzzle) -> Puzzle {
    FORM.of_puzzle(puzzle).unwrap_or(*puzzle)
}

pub(super) fn resistance_of(puzzle: &Puzzle) -> u16 {
    unique(puzzle).map_or(0, |unique| resistance(&unique))
}

/// The puzzle without each clue that it can spare, as they come in a random order.
fn a_minimal(mut puzzle: Puzzle, random: &mut Rng) -> Puzzle {
    let mut clues = Vec::from_iter(puzzle.givens());
    random.shuffle(&mut clues);
    for clue in clues {
        if !is_needed(&puzzle, clue) {
            puzzle.set(clue.cell, None);
        }
    }
    puzzle
}

impl Round<'_> {
    /// How many new neighbours these pieces have, and the puzzles chosen. `None` if the control was over first.
    pub fn play(&self, pieces: &[Piece], random: &mut Rng) -> Option<(usize, Vec<Chosen>)> {
        let make = |piece: &Piece| {
            let parent = &self.members[piece.member];
            let made = self.change.make(&parent.puzzle, piece.number, self.control)?;
            Some(Vec::from_iter(
                made.into_iter().filter_map(|own| Some((own, self.key_if_new(&own)?, parent))),
            ))
        };
        let (made, mut keys) = (pieces.par_iter().map(make).collect::<Option<Vec<_>>>()?, HashSet::new());
        let made = made.into_iter().flatten().filter(|&(_, key, _)| keys.insert(key));
        let mut made = Vec::from_iter(made.map(|(puzzle, _, parent)| (puzzle, parent)));
        let (count, most) = (made.len(), self.size * if self.rates { FEW } else { MANY });
        random.shuffle(&mut made);
        if self.rates {
            let others = made.split_off(count.min(most / BY_LOT));
            made.extend(self.likeliest_first(others)?);
        }
        Some((count, self.choose(&made, most, random)?))
    }

    fn key_if_new(&self, puzzle: &Puzzle) -> Option<Key> {
        let form = form(puzzle);
        Some(Key::of(&form)).filter(|&key| !(self.was_met)(key) && !self.known.contains(&form))
    }

    fn likeliest_first<'a>(&self, made: Vec<(Puzzle, &'a Member)>) -> Option<Vec<(Puzzle, &'a Member)>> {
        let weigh =
            |own: (Puzzle, &'a Member)| (!self.control.is_over()).then(|| (resistance_of(&own.0), own));
        let mut weighed = made.into_par_iter().map(weigh).collect::<Option<Vec<_>>>()?;
        weighed.retain(|(resistance, (_, parent))| resistance + MARGIN >= parent.resistance);
        weighed.sort_by_key(|&(resistance, _)| Reverse(resistance));
        Some(weighed.into_iter().map(|(_, own)| own).collect())
    }

    /// The first so many new puzzles that come of these.
    fn choose(&self, made: &[(Puzzle, &Member)], most: usize, random: &mut Rng) -> Option<Vec<Chosen>> {
        let (mut chosen, mut keys, minimals) = (Vec::new(), HashSet::new(), self.change.minimals());
        let draws = made.iter().flat_map(|own| std::iter::repeat_n(own, minimals.max(1)));
        let draws = Vec::from_iter(draws.take(TRIES * most).map(|own| (own, random.u64(..))));
        let draw = |&(&(puzzle, parent), seed): &(&(Puzzle, &Member), u64)| {
            let puzzle = if minimals > 0 { a_minimal(puzzle, &mut Rng::with_seed(seed)) } else { puzzle };
            Some(Chosen {
                puzzle,
                key: self.key_if_new(&puzzle)?,
                parent: parent.puzzle,
                group: parent.group,
            })
        };
        for some in draws.chunks(most) {
            if self.control.is_over() {
                return None;
            } else if chosen.len() < most {
                let drawn: Vec<_> = some.par_iter().filter_map(draw).collect();
                chosen.extend(drawn.into_iter().filter(|own| keys.insert(own.key)));
            }
        }
        chosen.truncate(most);
        Some(chosen)
    }
}
