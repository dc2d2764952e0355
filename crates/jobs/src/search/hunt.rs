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
use trawl_engine::Control;
use trawl_engine::generate::Neighbourhood;
use trawl_engine::grid::{Puzzle, PuzzleSet};
use trawl_store::table::Row;

use super::Sieve;

/// How long a batch should take: it bounds what a stop loses, and hides the fixed cost of a filter.
const BATCH_TIME: Duration = Duration::from_millis(250);
const LARGEST_BATCH: usize = 8192;
/// So many tested puzzles are remembered, to be spared a second test. Then they are forgotten.
const REMEMBERED: usize = 3_000_000;

pub(super) struct Hunt {
    /// No two are morphs of each other.
    pub seeds: Vec<Puzzle>,
    /// The minlex of each puzzle that is no find, the seeds' among them.
    pub known: PuzzleSet,
    pub neighbourhood: Neighbourhood,
    pub sieve: Sieve,
    pub feed_back: bool,
    /// The most finds to take from one parent.
    pub per_parent: Option<usize>,
    /// Whether a find's row is worked out whole, and not only as far as the condition needs.
    pub whole_rows: bool,
    /// How many finds are enough, counting those of earlier runs.
    pub count: Option<usize>,
    pub threads: NonZeroUsize,
}

pub(super) struct Find {
    pub puzzle: Puzzle,
    pub parent: Puzzle,
    pub row: Row,
}

/// A neighbour that is not known.
struct Made {
    puzzle: Puzzle,
    minlex: Puzzle,
    /// By its number.
    parent: usize,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Standing {
    /// All work before this removal from this parent is done.
    pub parent: usize,
    removal: u64,
    /// The finds from that parent so far, where they are limited.
    #[serde(default)]
    siblings: usize,
    pub finds: usize,
    /// The puzzles put to the filter.
    pub tested: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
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

impl Hunt {
    /// Goes on from `standing` and the `finds` of earlier runs. `report` gets each batch's new finds
    /// with the standing after them, and gets the last standing too.
    pub fn run(
        mut self,
        mut standing: Standing,
        finds: &[Puzzle],
        control: &Control,
        mut report: impl FnMut(Vec<Find>, Standing) -> Result<()>,
    ) -> Result<(End, Standing)> {
        let threads = self.threads.get();
        let pool = trawl_work::parallel::pool(self.threads)?;
        let mut parents = std::mem::take(&mut self.seeds);
        for form in pool.install(|| finds.par_iter().map(Puzzle::minlex).collect::<Vec<_>>()) {
            self.known.insert(&form);
        }
        parents.extend(finds.iter().filter(|_| self.feed_back));
        standing.finds = finds.len();

        let [enough, quota] = [self.count, self.per_parent].map(|most| most.unwrap_or(usize::MAX));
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
            let Some(mut made) = pool.install(|| self.neighbours(&parents, &pieces, control)) else {
                break End::OutOfTime;
            };
            if remembered > REMEMBERED {
                (tested, remembered) = (PuzzleSet::default(), 0);
            }
            let mut met = PuzzleSet::default();
            made.retain(|made| !tested.contains(&made.minlex) && met.insert(&made.minlex));

            let mut rest = &made[..];
            while !rest.is_empty() {
                let (mut batch, began) = (&rest[..rest.len().min(sifting.size)], Instant::now());
                let wanted = (enough - standing.finds).min(quota - standing.siblings);
                let Some(passed) = pool.install(|| self.sift(batch, wanted, control))? else {
                    break 'search End::OutOfTime;
                };
                sifting.took(batch.len(), began.elapsed());
                // What comes after the last find that is wanted may yet be another parent's.
                if let Some(&(last, _)) = passed.get(wanted - 1) {
                    batch = &batch[..=last];
                }
                batch.iter().for_each(|made| _ = tested.insert(&made.minlex));
                (remembered, rest) = (remembered + batch.len(), &rest[batch.len()..]);
                let find = |(index, row): (usize, Row)| {
                    self.known.insert(&batch[index].minlex);
                    Find { puzzle: batch[index].puzzle, parent: parents[batch[index].parent], row }
                };
                let finds: Vec<Find> = passed.into_iter().map(find).collect();
                parents.extend(finds.iter().filter(|_| self.feed_back).map(|find| find.puzzle));
                standing.finds += finds.len();
                standing.siblings += self.per_parent.map_or(0, |_| finds.len());
                standing.tested += batch.len() as u64;
                if standing.siblings >= quota {
                    (standing.parent, standing.removal, standing.siblings) = (pieces[0].0 + 1, 0, 0);
                    report(finds, standing)?;
                    continue 'search;
                }
                report(finds, standing)?;
                if standing.finds >= enough {
                    break 'search End::Enough;
                } else if !rest.is_empty() && control.is_over() {
                    break 'search End::OutOfTime;
                }
            }
            making.took(pieces.len(), began.elapsed());
            standing.siblings = if next.0 == pieces[0].0 { standing.siblings } else { 0 };
            (standing.parent, standing.removal) = next;
            report(Vec::new(), standing)?;
        };
        report(Vec::new(), standing)?;
        Ok((end, standing))
    }

    /// The first so many of a batch that pass, each with its place and its row. `None` if the control was over first.
    fn sift(&self, batch: &[Made], wanted: usize, control: &Control) -> Result<Option<Vec<(usize, Row)>>> {
        let puzzles: Vec<_> = batch.iter().map(|made| made.puzzle).collect();
        let Some(mut passed) = self.sieve.sift(&puzzles, control)? else { return Ok(None) };
        passed.truncate(wanted);
        let is_in_time = !self.whole_rows || self.sieve.complete(&mut passed, control)?;
        Ok(is_in_time.then(|| passed.into_iter().map(|(row, entrant)| (entrant.index, row)).collect()))
    }

    /// The next pieces of work, each a parent and a removal, and the one that comes after them.
    /// Where a parent's finds are limited, they are all of one parent.
    fn pieces(&self, parents: &[Puzzle], from: Standing, count: usize) -> (Vec<(usize, u64)>, (usize, u64)) {
        let (mut parent, mut removal) = (from.parent, from.removal);
        let mut pieces: Vec<(usize, u64)> = Vec::new();
        while let Some(puzzle) = parents.get(parent) {
            let is_another = pieces.first().is_some_and(|first| first.0 != parent);
            if removal >= self.neighbourhood.removals(puzzle) {
                (parent, removal) = (parent + 1, 0);
            } else if pieces.len() == count || is_another && self.per_parent.is_some() {
                break;
            } else {
                pieces.push((parent, removal));
                removal += 1;
            }
        }
        (pieces, (parent, removal))
    }

    fn neighbours(
        &self,
        parents: &[Puzzle],
        pieces: &[(usize, u64)],
        control: &Control,
    ) -> Option<Vec<Made>> {
        let work = |&(parent, removal): &(usize, u64)| {
            let neighbours = self.neighbourhood.neighbours(&parents[parent], removal, control)?;
            let new = neighbours.into_iter().filter(|&puzzle| puzzle != parents[parent]);
            let made = new.map(|puzzle| Made { puzzle, minlex: puzzle.minlex(), parent });
            Some(made.filter(|made| !self.known.contains(&made.minlex)).collect::<Vec<_>>())
        };
        Some(pieces.par_iter().map(work).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
