//! One search, from its seeds to its end.
//!
//! The parents are the seeds and then, if they are fed back, the finds. Each way to remove clues
//! from a parent is a piece of work. The pieces are taken in order and so are their results, so the
//! finds depend neither on the threads nor on where the search was stopped and resumed.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Sieve;
use crate::dedupe::PuzzleSet;
use crate::generate::Neighbourhood;
use crate::grid::Puzzle;

/// How long a batch should take: it bounds what a stop loses, and hides the fixed cost of a filter.
const BATCH_TIME: Duration = Duration::from_millis(250);
const LARGEST_BATCH: usize = 8192;
/// So many tested puzzles are remembered, to be spared a second test. Then they are forgotten.
const REMEMBERED: usize = 3_000_000;

pub(crate) struct Search {
    /// No two are morphs of each other.
    pub seeds: Vec<Puzzle>,
    /// The minlex of each puzzle that is no find, the seeds' among them.
    pub known: PuzzleSet,
    pub neighbourhood: Neighbourhood,
    pub sieve: Sieve,
    pub feed_back: bool,
    /// How many finds are enough, counting those of earlier runs.
    pub count: Option<usize>,
    pub time: Duration,
    pub threads: NonZeroUsize,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Standing {
    /// All work before this removal from this parent is done.
    pub parent: usize,
    removal: u64,
    pub finds: usize,
    /// The puzzles put to the filter.
    pub tested: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Enough,
    OutOfTime,
    Exhausted,
}

/// A batch size that follows the time that batches take.
struct Pace {
    size: usize,
    least: usize,
}

impl Pace {
    fn took(&mut self, count: usize, time: Duration) {
        let fitting = BATCH_TIME.as_nanos() * count as u128 / time.as_nanos().max(1);
        self.size = (fitting.min(2 * self.size as u128) as usize).min(LARGEST_BATCH).max(self.least);
    }
}

impl Search {
    /// Goes on from `standing` and the `finds` of earlier runs. `report` gets each batch's new finds
    /// with the standing after them, and gets the last standing too.
    pub fn run(
        mut self,
        mut standing: Standing,
        finds: &[Puzzle],
        mut report: impl FnMut(&[Puzzle], Standing) -> Result<()>,
    ) -> Result<(End, Standing)> {
        let (start, time, threads) = (Instant::now(), self.time, self.threads.get());
        let stop = move || start.elapsed() >= time;
        let pool = crate::parallel::pool(self.threads)?;
        let mut parents = std::mem::take(&mut self.seeds);
        for form in pool.install(|| finds.par_iter().map(Puzzle::minlex).collect::<Vec<_>>()) {
            self.known.insert(&form);
        }
        parents.extend(finds.iter().filter(|_| self.feed_back));
        standing.finds = finds.len();

        let enough = self.count.unwrap_or(usize::MAX);
        let (mut tested, mut remembered) = (PuzzleSet::default(), 0);
        let [mut making, mut sifting] = [(); 2].map(|()| Pace { size: threads, least: threads });
        let end = 'search: loop {
            if standing.finds >= enough {
                break End::Enough;
            }
            let (pieces, next) = self.pieces(&parents, standing, making.size);
            if pieces.is_empty() {
                standing.parent = parents.len();
                break End::Exhausted;
            }
            let began = Instant::now();
            let Some(made) = pool.install(|| self.neighbours(&pieces, &stop)) else { break End::OutOfTime };
            if remembered > REMEMBERED {
                (tested, remembered) = (PuzzleSet::default(), 0);
            }
            let (puzzles, forms): (Vec<_>, Vec<_>) =
                made.into_iter().filter(|(_, form)| tested.insert(form)).unzip();
            remembered += puzzles.len();

            let mut done = 0;
            while done < puzzles.len() {
                let (batch, began) = (done..puzzles.len().min(done + sifting.size), Instant::now());
                let passes = pool.install(|| self.sieve.sift(&puzzles[batch.clone()], &stop))?;
                let Some(passes) = passes else { break 'search End::OutOfTime };
                sifting.took(batch.len(), began.elapsed());
                let mut finds = Vec::new();
                for index in batch.clone().filter(|index| passes[index - done]).take(enough - standing.finds)
                {
                    self.known.insert(&forms[index]);
                    finds.push(puzzles[index]);
                }
                parents.extend(finds.iter().filter(|_| self.feed_back));
                standing.finds += finds.len();
                standing.tested += batch.len() as u64;
                report(&finds, standing)?;
                done = batch.end;
                if standing.finds >= enough {
                    break 'search End::Enough;
                } else if done < puzzles.len() && stop() {
                    break 'search End::OutOfTime;
                }
            }
            making.took(pieces.len(), began.elapsed());
            (standing.parent, standing.removal) = next;
            report(&[], standing)?;
        };
        report(&[], standing)?;
        Ok((end, standing))
    }

    /// The next pieces of work, and the parent and removal that come after them.
    fn pieces(&self, parents: &[Puzzle], from: Standing, count: usize) -> (Vec<(Puzzle, u64)>, (usize, u64)) {
        let (mut parent, mut removal) = (from.parent, from.removal);
        let mut pieces = Vec::new();
        while let Some(puzzle) = parents.get(parent) {
            if removal >= self.neighbourhood.removals(puzzle) {
                (parent, removal) = (parent + 1, 0);
            } else if pieces.len() == count {
                break;
            } else {
                pieces.push((*puzzle, removal));
                removal += 1;
            }
        }
        (pieces, (parent, removal))
    }

    /// The neighbours that are not known, each with its minlex.
    fn neighbours(
        &self,
        pieces: &[(Puzzle, u64)],
        stop: &(dyn Fn() -> bool + Sync),
    ) -> Option<Vec<(Puzzle, Puzzle)>> {
        let work = |(parent, removal): &(Puzzle, u64)| {
            let neighbours = self.neighbourhood.neighbours(parent, *removal, stop)?;
            let formed = neighbours
                .into_iter()
                .filter(|puzzle| puzzle != parent)
                .map(|puzzle| (puzzle, puzzle.minlex()));
            Some(formed.filter(|(_, form)| !self.known.contains(form)).collect::<Vec<_>>())
        };
        pieces.par_iter().map(work).collect::<Option<Vec<_>>>().map(|made| made.concat())
    }
}
