//! The puzzles that the benchmarks run on.

use sudoku_trawl::grid::Puzzle;
use sudoku_trawl::input::{Content, Inputs};

/// Those of the file or folder that `TRAWL_BENCH` names, or else the examples.
pub fn read() -> Vec<Puzzle> {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/datasets/examples.csv");
    let path = std::env::var("TRAWL_BENCH").unwrap_or_else(|_| examples.into());
    let records = Inputs::new([&path]).unwrap().records().map(Result::unwrap);
    let puzzles: Vec<Puzzle> = records
        .filter_map(|record| if let Content::Puzzle(puzzle) = record.content { Some(puzzle) } else { None })
        .collect();
    assert!(!puzzles.is_empty(), "{path} holds no puzzle");
    puzzles
}
