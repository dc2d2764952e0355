//! The detectors and the verifier, through the library's public interface.

mod clue_rich;
mod collections;
mod constructed;
#[path = "../common/data.rs"]
mod data;
mod examples;
mod mutations;

use std::ops::ControlFlow;

use sudoku_trawl::grid::Puzzle;
use sudoku_trawl::patterns::{Context, Family, Finding, findings};

fn example(name: &str) -> Puzzle {
    let line =
        include_str!("../../datasets/examples.csv").lines().find(|line| line.contains(&format!(",{name},")));
    line.unwrap()[..81].parse().unwrap()
}

fn all_findings(context: &Context<'_>, families: &[Family]) -> Vec<Finding> {
    let mut all = Vec::new();
    let _ = findings(context, families, |finding| {
        all.push(finding);
        ControlFlow::Continue(())
    });
    all
}

fn findings_of(puzzle: &Puzzle) -> Vec<Finding> {
    all_findings(&Context::new(&sudoku_trawl::solve::unique(puzzle).unwrap()), Family::DEFAULT)
}

/// Any of the board's types, from its notation.
fn read<T: std::str::FromStr<Err: std::fmt::Debug>>(text: &str) -> T {
    text.parse().unwrap()
}
