//! The search that goes on around the best puzzles so far.
//!
//! It takes two steps in turn. A round makes neighbours of some of the population, and chooses a few.
//! Those are then scored, and join the population one by one. What a round does depends only on the
//! state, and the state is whole after each puzzle. So the finds depend neither on the threads nor on
//! where the search was stopped and resumed.

mod memory;
mod moves;
mod population;
mod round;
mod score;
mod state;

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;
use trawl_engine::Control;
use trawl_engine::grid::Puzzle;

use self::memory::{Found, Key};
use self::moves::{CHANGES, moves};
use self::population::{Member, Ranking};
pub(super) use self::round::FORM;
use self::round::{Chosen, Round, form, resistance_of};
pub(super) use self::score::Score;
pub(super) use self::state::State;
use super::hunt::{End, Find, Hunt, Origin, Pace, Standing};
use super::seeds::random_puzzle;

/// Small rounds follow each gain at once, and large ones keep many threads busy. So they grow by one
/// with every so many puzzles scored, up to the largest size.
const GROWTH: u64 = 20_000;
const LARGEST_ROUND: u64 = 16;
/// So many random puzzles make a fresh start.
const FRESH: u64 = 1000;

pub(super) struct Climb {
    pub keep_cells: bool,
    pub seed: u64,
    /// Whether all its seeds are random, so that others would do as well.
    pub is_from_random: bool,
    /// Whether a find must get in among the leaders, as it must where there is no condition.
    pub only_leaders: bool,
}

/// One run of a climb.
struct Run<'a> {
    climb: &'a Climb,
    hunt: Hunt,
    state: State,
    standing: Standing,
    found: Found,
    control: &'a Control,
}

impl Climb {
    /// Goes on from the state, the standing and the `finds` of earlier runs. `report` gets each batch's
    /// new finds, with the standing and the state after them.
    pub fn run(
        &self,
        hunt: Hunt,
        (mut state, standing): (State, Standing),
        finds: Vec<Puzzle>,
        control: &Control,
        mut report: impl FnMut(Vec<Find>, Standing, Option<&State>) -> Result<()>,
    ) -> Result<End> {
        let (pool, mut pace) = (trawl_work::parallel::pool(hunt.threads)?, Pace::new(hunt.threads));
        // More puzzles may be known than when these were chosen.
        state.waiting.retain(|chosen| !hunt.known.contains(&form(&chosen.puzzle)));
        let mut run = Run { climb: self, hunt, state, standing, found: Found::new(), control };
        let keys: Vec<_> = pool.install(|| finds.into_par_iter().map(|find| Key::of(&form(&find))).collect());
        keys.into_iter().for_each(|key| run.found.add(key));
        loop {
            if run.standing.finds >= run.hunt.enough {
                return Ok(End::Enough);
            }
            let (batch, began) = (run.next_batch(pace.size), Instant::now());
            let finds = match batch.is_empty() {
                true => pool.install(|| run.play_round()).map(|()| Vec::new()),
                false => pool.install(|| run.score(&batch))?.ok_or(End::OutOfTime),
            };
            match finds {
                Ok(finds) => report(finds, run.standing, Some(&run.state))?,
                Err(end) => return Ok(end),
            }
            if !batch.is_empty() {
                pace.took(batch.len(), began.elapsed());
            }
        }
    }
}

impl Run<'_> {
    /// The seeds come first.
    fn next_batch(&self, size: usize) -> Vec<Chosen> {
        let seeds = self.hunt.seeds.iter().skip(self.standing.parent).copied().map(Chosen::seed);
        seeds.chain(self.state.waiting.iter().cloned()).take(size).collect()
    }

    /// Chooses more puzzles, or says why the climb ends.
    fn play_round(&mut self) -> Result<(), End> {
        let Self { state, hunt, found, .. } = self;
        let mut random =
            Rng::with_seed(Rng::with_seed(self.climb.seed).u64(..) ^ Rng::with_seed(state.rounds).u64(..));
        if self.climb.is_from_random && state.is_stuck(self.standing.tested) {
            let seed = random.u64(..);
            let fresh =
                (0..FRESH).into_par_iter().map(|number| random_puzzle(seed, number)).map(Chosen::seed);
            state.waiting = fresh.filter(|own| !hunt.known.contains(&form(&own.puzzle))).collect();
            (state.population, state.tally) = Default::default();
            (state.rounds, state.last_success) = (state.rounds + 1, self.standing.tested);
            return Ok(());
        }
        let size = (1 + self.standing.tested / GROWTH).min(LARGEST_ROUND) as usize;
        let (rates, by_score) =
            (hunt.sieve.rates, if random.bool() { Ranking::Score } else { Ranking::Condition });
        let moves = moves(self.climb.keep_cells, rates);
        let pieces_of = |place: usize| {
            let ranking = if moves[place].by_resistance { Ranking::Resistance } else { by_score };
            Some((place, state.population.pieces(&moves[place], ranking, size)))
                .filter(|(_, own)| !own.is_empty())
        };
        let (place, pieces) =
            state.tally.order(moves).into_iter().find_map(pieces_of).ok_or(End::Exhausted)?;
        let members = &state.population.members;
        let keys: HashSet<Key> = members.iter().map(|member| member.key).collect();
        let round = Round {
            change: moves[place].change,
            members,
            size,
            rates,
            known: &hunt.known,
            was_met: &|key| keys.contains(&key) || state.recent.has(key) || found.has(key),
            control: self.control,
        };
        let (made, chosen) = round.play(&pieces, &mut random).ok_or(End::OutOfTime)?;
        for piece in pieces {
            state.population.members[piece.member].done[moves[place].slot] = piece.number + 1;
        }
        state.tally.spend(place, made / size, chosen.len() / size);
        (state.rounds, state.last_move, state.waiting) = (state.rounds + 1, place, chosen);
        Ok(())
    }

    /// Scores the batch and takes it in, up to the last find that is wanted. `None` if the control was over first.
    fn score(&mut self, batch: &[Chosen]) -> Result<Option<Vec<Find>>> {
        let Self { state, standing, hunt, .. } = self;
        let puzzles = Vec::from_iter(batch.iter().map(|chosen| chosen.puzzle));
        let Some((scores, mut passed)) = hunt.sieve.score(&puzzles, self.control)? else { return Ok(None) };
        let scores = Vec::from_iter(scores.into_iter().map(|score| score.and_then(Score::new)));
        let mut meets_condition = vec![false; batch.len()];
        passed.iter().for_each(|(_, entrant)| meets_condition[entrant.index] = true);
        // Only what may be a find needs its whole row.
        let bar = state.bar();
        let are_seeds = batch[0].puzzle == batch[0].parent;
        passed.retain(|(_, entrant)| !are_seeds && (!self.climb.only_leaders || scores[entrant.index] > bar));
        if hunt.whole_rows && !hunt.sieve.complete(&mut passed, self.control)? {
            return Ok(None);
        }
        let rates = hunt.sieve.rates;
        let resistances: Vec<_> =
            puzzles.par_iter().map(|own| if rates { resistance_of(own) } else { 0 }).collect();
        let (mut finds, mut passed) = (Vec::new(), passed.into_iter().peekable());
        for (index, &Chosen { puzzle, key, parent, group }) in batch.iter().enumerate() {
            if standing.finds >= hunt.enough {
                break;
            }
            let (score, resistance, meets_condition) =
                (scores[index], resistances[index], meets_condition[index]);
            let is_success = score > state.best() || meets_condition && !self.climb.only_leaders;
            let leads = state.join(Member {
                puzzle,
                key,
                score,
                resistance,
                meets_condition,
                group,
                done: [0; CHANGES],
            });
            standing.tested += 1;
            if is_success {
                state.last_success = standing.tested;
            }
            if standing.parent == hunt.seeds.len() {
                state.waiting.remove(0);
            } else {
                (standing.parent, state.last_success) = (standing.parent + 1, standing.tested);
                if standing.parent == hunt.seeds.len() {
                    // Seeds may be kin to each other.
                    state.population.trim();
                }
            }
            if leads && !are_seeds {
                state.tally.gain(state.last_move);
            }
            let row = passed.next_if(|(_, entrant)| entrant.index == index);
            if let Some((row, _)) = row.filter(|_| leads || !self.climb.only_leaders) {
                self.found.add(key);
                standing.finds += 1;
                if score > state.best_find.map(|(best, _)| best) {
                    state.best_find = score.map(|score| (score, puzzle));
                }
                let origin = Origin { parent, score: score.map(Score::value), tested: Some(standing.tested) };
                finds.push(Find { puzzle, row: Some(row), origin });
            }
        }
        Ok(Some(finds))
    }
}
