//! The ways to change a puzzle, and which of them to try next.

use serde::{Deserialize, Serialize};
use trawl_engine::Control;
use trawl_engine::generate::Neighbourhood;
use trawl_engine::grid::Puzzle;
use trawl_engine::solve::{singles, unique};

#[derive(Clone, Copy)]
pub(super) enum Change {
    Clues(Neighbourhood),
    /// The singles are filled in, and one more clue of the solution is added.
    Expansion,
}

/// No puzzle is changed in more ways than this.
pub(super) const CHANGES: usize = 5;

impl Change {
    /// How many pieces of work it is for this puzzle.
    pub fn pieces(self, puzzle: &Puzzle) -> u64 {
        match self {
            Self::Clues(around) => around.removals(puzzle),
            Self::Expansion => singles(puzzle).map_or(0, |filled| 81 - filled.clues().len() as u64),
        }
    }

    /// The puzzles with one solution that a piece gives. `None` if the control was over first.
    pub fn make(self, puzzle: &Puzzle, piece: u64, control: &Control) -> Option<Vec<Puzzle>> {
        let expanded = || {
            let filled = singles(puzzle).ok()?.clues();
            Some(unique(puzzle).ok()?.solution().within(filled.with((!filled).iter().nth(piece as usize)?)))
        };
        match self {
            Self::Clues(around) => around.neighbours(puzzle, piece, control),
            Self::Expansion => Some(Vec::from_iter(expanded())),
        }
    }

    /// How many minimals are drawn from each such puzzle, to be scored in its place.
    pub fn minimals(self) -> usize {
        match self {
            Self::Clues(around) => usize::from(!around.keep_cells),
            Self::Expansion => 4,
        }
    }
}

pub(super) struct Move {
    pub change: Change,
    /// Its place in a member's `done`. Moves with one change share it.
    pub slot: usize,
    /// Whether its parents are those that resist most, and not those with the best score.
    pub by_resistance: bool,
    /// How many pieces make a small round.
    pub pieces: usize,
    /// Its share of the work while no move gains anything.
    share: u64,
}

const fn clues(slot: usize, [remove, add]: [usize; 2], keep_cells: bool, pieces: usize, share: u64) -> Move {
    let change = Change::Clues(Neighbourhood { remove, add, keep_cells });
    Move { change, slot, by_resistance: false, pieces, share }
}

/// A saved climb counts by the places in these lists. A move by resistance comes last.
const FREE: [Move; 6] = [
    clues(0, [1, 1], false, 184, 8),
    clues(1, [2, 1], false, 500, 1),
    clues(2, [1, 2], false, 4, 1),
    clues(3, [2, 2], false, 16, 1),
    Move { change: Change::Expansion, slot: 4, by_resistance: false, pieces: 480, share: 2 },
    Move { by_resistance: true, ..clues(0, [1, 1], false, 184, 4) },
];
const IN_THE_SAME_CELLS: [Move; 4] = [
    clues(0, [2, 2], true, 2400, 6),
    clues(1, [3, 3], true, 800, 4),
    clues(2, [1, 1], true, 400, 1),
    Move { by_resistance: true, ..clues(0, [2, 2], true, 2400, 3) },
];

/// `by_resistance` says whether resistance has anything to do with what is sought.
pub(super) fn moves(keep_cells: bool, by_resistance: bool) -> &'static [Move] {
    let all: &[Move] = if keep_cells { &IN_THE_SAME_CELLS } else { &FREE };
    &all[..all.len() - usize::from(!by_resistance)]
}

/// What each move has cost and gained of late. Work is counted and not timed, so that every run goes the same way.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    work: [u64; FREE.len()],
    gains: [u64; FREE.len()],
}

impl Tally {
    /// In neighbours made. With this much work done in all, the tally is halved: some ten seconds' worth.
    const SPAN: u64 = 100_000;
    const ROUND: u64 = 300;
    const SCORING: u64 = 60;
    /// What a gain counts for, beside a move's share.
    const GAIN: u64 = 2;

    /// The places of the moves, the one with the most gain for its work first.
    pub fn order(&self, moves: &[Move]) -> Vec<usize> {
        let mut order = Vec::from_iter(0..moves.len());
        // Each begins as if it had had a round, so that the first rounds go by the shares too.
        order.sort_by_key(|&own| {
            1000 * (self.work[own] + 10 * Self::ROUND) / (Self::GAIN * self.gains[own] + moves[own].share)
        });
        order
    }

    pub fn spend(&mut self, own: usize, made: usize, chosen: usize) {
        self.work[own] += Self::ROUND + made as u64 + Self::SCORING * chosen as u64;
        if self.work.iter().sum::<u64>() > Self::SPAN {
            self.work.iter_mut().chain(&mut self.gains).for_each(|count| *count /= 2);
        }
    }

    pub fn gain(&mut self, own: usize) {
        self.gains[own] += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_goes_to_the_move_that_gains_and_none_is_given_up() {
        let rounds = |gaining: Option<usize>| {
            let (mut tally, mut rounds) = (Tally::default(), [0; FREE.len()]);
            for _ in 0..2000 {
                let own = tally.order(&FREE)[0];
                rounds[own] += 1;
                tally.spend(own, 500, 32);
                (0..2).filter(|_| gaining == Some(own)).for_each(|_| tally.gain(own));
            }
            rounds
        };
        let [idle, gaining] = [None, Some(3)].map(rounds);
        assert!(idle[0] > 900 && idle[3] < 120, "{idle:?}");
        assert!(gaining[3] > 1400 && !gaining.contains(&0), "{gaining:?}");
    }
}
