//! Where a climb stands.

use serde::{Deserialize, Serialize};
use trawl_engine::grid::Puzzle;

use super::memory::Recent;
use super::moves::Tally;
use super::population::{Member, Population};
use super::round::Chosen;
use super::score::Score;

/// A puzzle that gets in among so many best scores is a gain for its move.
const LEADERS: usize = 100;
/// Resistance can lead into a family that is not hard at all. A climb is stuck when so many puzzles in a
/// row have brought no success, and they are half of all.
const PATIENCE: u64 = 10_000;

/// All that a climb must save, beside its standing and its finds.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::search) struct State {
    pub(super) population: Population,
    pub(super) recent: Recent,
    pub(super) tally: Tally,
    /// The best scores, the highest first.
    leaders: Vec<Score>,
    /// The first find with the highest score of any find.
    pub best_find: Option<(Score, Puzzle)>,
    pub(super) rounds: u64,
    /// How many puzzles had been tested at the last seed, new best or fresh start, or the last to meet a condition.
    pub(super) last_success: u64,
    /// The last round's move, and what is left of its choice.
    pub(super) last_move: usize,
    pub(super) waiting: Vec<Chosen>,
}

impl State {
    /// Of any puzzle, be it a seed or one that fails the condition.
    pub fn best(&self) -> Option<Score> {
        self.leaders.first().copied()
    }

    /// What a score must beat to get in among the leaders.
    pub(super) fn bar(&self) -> Option<Score> {
        self.leaders.get(LEADERS - 1).copied()
    }

    pub(super) fn is_stuck(&self, tested: u64) -> bool {
        tested - self.last_success > self.last_success.max(PATIENCE)
    }

    /// Says whether it gets in among the leaders.
    pub(super) fn join(&mut self, member: Member) -> bool {
        let place = self.leaders.partition_point(|&leader| Some(leader) >= member.score);
        let leading = member.score.filter(|_| place < LEADERS);
        if let Some(score) = leading {
            self.leaders.insert(place, score);
            self.leaders.truncate(LEADERS);
        }
        self.recent.add(member.key);
        self.population.add(member);
        leading.is_some()
    }
}
