//! The puzzles that a climb may search around.

use std::cmp::Reverse;
use std::collections::HashMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use trawl_engine::grid::Puzzle;
use trawl_engine::kin::{Keys, Kinship};

use super::memory::Key;
use super::moves::{CHANGES, Move};
use super::score::Score;

/// So many lead each ranking, and as many again of those that have not been searched around.
const KEPT: usize = 400;
/// The most of those that one kin group may have.
const OF_A_GROUP: usize = KEPT / 8;
/// The population is trimmed whenever so many have joined.
const JOINING: usize = 500;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Member {
    pub puzzle: Puzzle,
    pub key: Key,
    pub score: Option<Score>,
    pub resistance: u16,
    pub meets_condition: bool,
    /// That of one of its kin group. Until the next trim, it is taken to be kin to its parent.
    pub group: Key,
    /// How many pieces of each change are done.
    pub done: [u64; CHANGES],
}

#[derive(Clone, Copy)]
pub(super) enum Ranking {
    Score,
    /// Those that meet the condition come first.
    Condition,
    Resistance,
}

/// A piece of work on one member.
pub(super) struct Piece {
    pub member: usize,
    pub number: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Population {
    pub members: Vec<Member>,
    /// Since the last trim.
    joined: usize,
}

impl Population {
    /// The members' places, the best first. Among equals the newest leads, so that a climb drifts along a plateau.
    fn ranked(&self, ranking: Ranking) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.members.len());
        order.sort_unstable_by_key(|&place| {
            let member = &self.members[place];
            let first = match ranking {
                Ranking::Score => 0,
                Ranking::Condition => member.meets_condition.into(),
                Ranking::Resistance => member.resistance,
            };
            Reverse((first, member.score, member.resistance, place))
        });
        order
    }

    /// Each of these places, with how many of its kin group came before it.
    fn turns(&self, places: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, usize)> {
        let mut counts = HashMap::new();
        places.map(move |place| {
            (place, *counts.entry(self.members[place].group).and_modify(|count| *count += 1).or_insert(0))
        })
    }

    /// The next pieces of a move, for a round of `size` times the smallest. The kin groups take turns, of
    /// `size` members each.
    pub fn pieces(&self, next: &Move, ranking: Ranking, size: usize) -> Vec<Piece> {
        let left = |place: usize| {
            let member = &self.members[place];
            member.done[next.slot]..next.change.pieces(&member.puzzle)
        };
        let open = self.ranked(ranking).into_iter().filter(|&place| !left(place).is_empty());
        let mut order = Vec::from_iter(self.turns(open));
        order.sort_by_key(|&(_, turn)| turn / size);
        let pieces = order
            .into_iter()
            .flat_map(|(member, _)| left(member).map(move |number| Piece { member, number }));
        pieces.take(size * next.pieces).collect()
    }

    pub fn add(&mut self, member: Member) {
        self.members.push(member);
        self.joined += 1;
        if self.joined == JOINING {
            self.trim();
        }
    }

    /// Finds the kin groups, and keeps only those members that lead some ranking.
    pub fn trim(&mut self) {
        let mut kinship = Kinship::default();
        for keys in self.members.par_iter().map(|member| Keys::new(&member.puzzle)).collect::<Vec<_>>() {
            kinship.push(Some(keys));
        }
        let groups = kinship.groups();
        for place in 0..self.members.len() {
            self.members[place].group = self.members[groups.first(place)].key;
        }
        let mut is_kept = vec![false; self.members.len()];
        for order in
            [Ranking::Score, Ranking::Condition, Ranking::Resistance].map(|ranking| self.ranked(ranking))
        {
            for most_done in [u64::MAX, 0] {
                let places = order.iter().copied().filter(|&place| self.members[place].done[0] <= most_done);
                let kept = self.turns(places).filter(|&(_, turn)| turn < OF_A_GROUP).take(KEPT);
                kept.for_each(|(place, _)| is_kept[place] = true);
            }
        }
        let mut is_kept = is_kept.into_iter();
        self.members.retain(|_| is_kept.next() == Some(true));
        self.joined = 0;
    }
}

#[cfg(test)]
mod tests {
    use trawl_engine::Control;
    use trawl_engine::generate::{Generator, Wanted};
    use trawl_engine::grid::{Cell, Digit};

    use super::super::moves::moves;
    use super::*;

    /// Strangers with the scores 0 and up, and then a family of one-clue relatives that all score better.
    fn population(strangers: u64, relatives: usize) -> Population {
        let generator = Generator::new(Wanted::default()).unwrap();
        let made = |number| generator.attempt(1, number, &Control::default()).unwrap();
        let head = made(strangers);
        let with = |(cell, digit): (Cell, Digit)| {
            let mut puzzle = head;
            puzzle.set(cell, Some(digit));
            puzzle
        };
        let clues = (!head.clues()).iter().flat_map(|cell| Digit::all().map(move |digit| (cell, digit)));
        let mut population = Population::default();
        for (score, puzzle) in (0..).zip((0..strangers).map(made).chain(clues.map(with).take(relatives))) {
            let (key, score) = (Key::of(&puzzle), Score::new(f64::from(score)));
            let done = [0; CHANGES];
            population.add(Member {
                puzzle,
                key,
                score,
                resistance: 0,
                meets_condition: true,
                group: key,
                done,
            });
        }
        population.trim();
        population
    }

    #[test]
    fn it_stays_bounded_and_the_best_kin_group_has_only_its_share() {
        let population = population(1200, 300);
        let scores = population.members.iter().map(|member| member.score.unwrap().value() as usize);
        assert!(scores.eq((1200 + OF_A_GROUP - KEPT..1200).chain(1500 - OF_A_GROUP..1500)));
    }

    #[test]
    fn the_kin_groups_take_turns() {
        let population = population(20, 30);
        let parents = |size| {
            let pieces = population.pieces(&moves(false, false)[0], Ranking::Score, size);
            Vec::from_iter(pieces.iter().filter(|piece| piece.number == 0).map(|piece| piece.member).take(4))
        };
        assert_eq!([1, 2].map(parents), [[49, 19, 18, 17], [49, 48, 19, 18]]);
    }
}
