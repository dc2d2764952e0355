//! The cost of each stage of a scan, on seeded morphs of the example puzzles, or on the puzzles of
//! the file that `TRAWL_BENCH` names.
//!
//!     cargo bench -p sudoku-trawl --no-default-features --bench stages

mod puzzles;

use std::hint::black_box;
use std::time::Instant;

use sudoku_trawl::grid::{Morph, Position};
use sudoku_trawl::input::read_bytes;
use sudoku_trawl::patterns::{Context, Family, findings, survey};
use sudoku_trawl::solve::{Templates, Unique, basics, solutions, unique};

/// Enough that the processor cannot learn their branches by heart.
const COUNT: usize = 1000;

fn sample() -> Vec<Unique> {
    let puzzles = puzzles::read();
    let morph = |index: usize| Morph::random(index as u64).puzzle(&puzzles[index * puzzles.len() / COUNT]);
    (0..COUNT).map(|index| unique(&morph(index)).expect("every puzzle has one solution")).collect()
}

/// Prints the least of ten times.
fn time(name: &str, work: &dyn Fn()) {
    let once = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    let least = (0..10).map(once).min().unwrap_or_default();
    println!("{name:12}{:8.1} µs a puzzle", least.as_secs_f64() * 1e6 / COUNT as f64);
}

fn main() {
    let puzzles = sample();
    let text: String = puzzles.iter().map(|unique| format!("{} 11.9 1.2 1.2\n", unique.puzzle())).collect();
    time("read", &|| assert_eq!(read_bytes("list", text.as_bytes()).unwrap().len(), COUNT));
    let stage = |name: &str, work: &dyn Fn(&Unique)| time(name, &|| puzzles.iter().for_each(work));
    stage("basics", &|unique| {
        assert_eq!(basics(&Position::new(unique.puzzle())).as_ref(), Ok(unique.position()))
    });
    stage("count", &|unique| assert_eq!(solutions(unique.position(), 2).count, 1));
    stage("templates", &|unique| drop(black_box(Templates::new(unique.position()))));
    for &family in Family::DEFAULT {
        stage(family.name(), &|unique| {
            assert!(survey(&Context::new(unique), &[family]).eliminations(family).is_some())
        });
    }
    stage("findings", &|unique| {
        let _ = findings(&Context::new(unique), Family::DEFAULT, |finding| {
            assert!(
                finding.eliminations.iter().all(|lost| unique.solution().get(lost.cell) != Some(lost.digit))
            );
            std::ops::ControlFlow::Continue(())
        });
    });
}
