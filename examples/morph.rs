//! Prints random morphs of a list's puzzles, going round the list until it has printed COUNT.
//!
//!     cargo run --release --no-default-features --example morph -- FILE COUNT SEED

use std::io::{BufWriter, Write};

use anyhow::{Context, Result, bail, ensure};
use sudoku_trawl::grid::{Morph, Puzzle};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, count, seed] = &arguments[..] else { bail!("usage: morph FILE COUNT SEED") };
    let text = std::fs::read_to_string(file).with_context(|| format!("cannot read {file}"))?;
    let puzzles: Vec<Puzzle> = text.lines().filter_map(|line| line.get(..81)?.parse().ok()).collect();
    ensure!(!puzzles.is_empty(), "no line of {file} begins with a puzzle");
    let mut seeds = fastrand::Rng::with_seed(seed.parse().context("SEED is not a number")?);
    let mut out = BufWriter::new(std::io::stdout().lock());
    for puzzle in puzzles.iter().cycle().take(count.parse().context("COUNT is not a number")?) {
        writeln!(out, "{}", Morph::random(seeds.u64(..)).puzzle(puzzle))?;
    }
    Ok(out.flush()?)
}
