//! The search that takes its parents in order, and makes all the neighbours of each.
//!
//! The parents are the seeds and then, if they are fed back, the finds. Each way to remove clues
//! from a parent is a piece of work. The pieces are taken in order and so are their results, so the
//! finds depend neither on the threads nor on where the search was stopped and resumed.

use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;
use trawl_engine::Control;
use trawl_engine::generate::Neighbourhood;
use trawl_engine::grid::{Puzzle, PuzzleSet};
use trawl_store::table::Row;

use super::hunt::{End, Find, Hunt, Origin, Pace, Standing};

/// So many tested puzzles are remembered, to be spared a second test. Then they are forgotten.
const REMEMBERED: usize = 3_000_000;

pub(super) struct InOrder {
    pub neighbourhood: Neighbourhood,
    pub feed_back: bool,
    /// The most finds to take from one parent.
    pub per_parent: Option<usize>,
}

/// A neighbour that is not known.
struct Made {
    puzzle: Puzzle,
    minlex: Puzzle,
    /// By its number.
    parent: usize,
}

/// A puzzle's place in its batch, and its row if that was worked out.
type Passed = (usize, Option<Row>);

impl InOrder {
    /// Goes on from `standing` and the `finds` of earlier runs. `report` gets each batch's new finds
    /// with the standing after them, and gets the last standing too.
    pub fn run(
        &self,
        mut hunt: Hunt,
        mut standing: Standing,
        finds: &[Puzzle],
        control: &Control,
        mut report: impl FnMut(Vec<Find>, Standing) -> Result<()>,
    ) -> Result<End> {
        let pool = trawl_work::parallel::pool(hunt.threads)?;
        let mut parents = std::mem::take(&mut hunt.seeds);
        for form in pool.install(|| finds.par_iter().map(Puzzle::minlex).collect::<Vec<_>>()) {
            hunt.known.insert(&form);
        }
        parents.extend(finds.iter().filter(|_| self.feed_back));
        standing.finds = finds.len();

        let (enough, quota) = (hunt.enough, self.per_parent.unwrap_or(usize::MAX));
        let (mut tested, mut remembered) = (PuzzleSet::default(), 0);
        let [mut making, mut sifting] = [(); 2].map(|()| Pace::new(hunt.threads));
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
            let Some(mut made) = pool.install(|| self.neighbours(&parents, &pieces, &hunt.known, control))
            else {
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
                let Some(passed) = pool.install(|| Self::sift(&hunt, batch, wanted, control))? else {
                    break 'search End::OutOfTime;
                };
                sifting.took(batch.len(), began.elapsed());
                // What comes after the last find that is wanted may yet be another parent's.
                if let Some(&(last, _)) = passed.get(wanted - 1) {
                    batch = &batch[..=last];
                }
                batch.iter().for_each(|made| _ = tested.insert(&made.minlex));
                (remembered, rest) = (remembered + batch.len(), &rest[batch.len()..]);
                let find = |(index, row): Passed| {
                    hunt.known.insert(&batch[index].minlex);
                    let origin = Origin { parent: parents[batch[index].parent], score: None, tested: None };
                    Find { puzzle: batch[index].puzzle, row, origin }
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
        Ok(end)
    }

    /// The first so many of a batch that pass. `None` if the control was over first.
    fn sift(hunt: &Hunt, batch: &[Made], wanted: usize, control: &Control) -> Result<Option<Vec<Passed>>> {
        // Solving each neighbour would add a third to the time of a search that only lists them.
        if let Some(passes) = hunt.sieve.verdict_on_all(&batch[0].puzzle)?.filter(|_| !hunt.whole_rows) {
            let all = (0..batch.len().min(wanted)).filter(|_| passes);
            return Ok(Some(all.map(|place| (place, None)).collect()));
        }
        let puzzles: Vec<_> = batch.iter().map(|made| made.puzzle).collect();
        let Some(mut passed) = hunt.sieve.sift(&puzzles, control)? else { return Ok(None) };
        passed.truncate(wanted);
        let is_in_time = !hunt.whole_rows || hunt.sieve.complete(&mut passed, control)?;
        Ok(is_in_time.then(|| passed.into_iter().map(|(row, entrant)| (entrant.index, Some(row))).collect()))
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
        known: &PuzzleSet,
        control: &Control,
    ) -> Option<Vec<Made>> {
        let work = |&(parent, removal): &(usize, u64)| {
            let neighbours = self.neighbourhood.neighbours(&parents[parent], removal, control)?;
            let new = neighbours.into_iter().filter(|&puzzle| puzzle != parents[parent]);
            let made = new.map(|puzzle| Made { puzzle, minlex: puzzle.minlex(), parent });
            Some(made.filter(|made| !known.contains(&made.minlex)).collect::<Vec<_>>())
        };
        Some(pieces.par_iter().map(work).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
