//! The puzzles on which a default scan spends longest: those of the file or folder that `TRAWL_BENCH`
//! names, or else the examples, each as it stands and under seeded morphs.
//!
//!     cargo bench -p sudoku-trawl --no-default-features --bench slowest

mod puzzles;

use std::hint::black_box;
use std::time::{Duration, Instant};

use sudoku_trawl::grid::{Morph, Puzzle};
use sudoku_trawl::patterns::{Context, Family, survey};
use sudoku_trawl::solve::unique;

const MORPHS: u64 = 3;
/// So many of the slowest are timed again, for the system may have paused the first try.
const SUSPECTS: usize = 100;

fn time(puzzle: &Puzzle) -> Duration {
    let start = Instant::now();
    black_box(unique(puzzle).map(|unique| survey(&Context::new(&unique), Family::DEFAULT))).ok();
    start.elapsed()
}

fn main() {
    let mut times = Vec::new();
    for (puzzle, index) in puzzles::read().into_iter().zip(0..) {
        let morphs = (0..MORPHS).map(|morph| Morph::random(MORPHS * index + morph).puzzle(&puzzle));
        times.extend(morphs.chain([puzzle]).map(|puzzle| (time(&puzzle), puzzle)));
    }
    let total: Duration = times.iter().map(|(time, _)| time).sum();
    println!("{} puzzles and morphs took {:.1?} each on average", times.len(), total / times.len() as u32);
    times.sort_unstable_by(|one, other| other.cmp(one));
    times.truncate(SUSPECTS);
    times.iter_mut().for_each(|(least, puzzle)| *least = time(puzzle).min(*least));
    times.sort_unstable_by(|one, other| other.cmp(one));
    times.iter().take(5).for_each(|(time, puzzle)| println!("{puzzle} {time:.1?}"));
}
