//! The cost of each stage of a scan, on seeded morphs of the example puzzles, or on the puzzles of
//! the file that `TRAWL_BENCH` names.
//!
//!     cargo bench --no-default-features --bench stages

mod puzzles;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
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

fn stages(criterion: &mut Criterion) {
    let puzzles = sample();
    let mut group = criterion.benchmark_group("stage");
    group.throughput(Throughput::Elements(COUNT as u64)).sample_size(10);
    let text: String = puzzles.iter().map(|unique| format!("{} 11.9 1.2 1.2\n", unique.puzzle())).collect();
    group.bench_function("read", |bench| {
        bench.iter(|| assert_eq!(read_bytes("list", text.as_bytes()).unwrap().len(), COUNT))
    });
    let mut stage = |name: &str, work: &dyn Fn(&Unique)| {
        group.bench_function(name, |bench| bench.iter(|| puzzles.iter().for_each(work)));
    };
    stage("basics", &|unique| {
        assert_eq!(basics(&Position::new(unique.puzzle())).as_ref(), Ok(unique.position()))
    });
    stage("count", &|unique| assert_eq!(solutions(unique.position(), 2).count, 1));
    stage("templates", &|unique| drop(black_box(Templates::new(unique.position()))));
    for &family in Family::ALL {
        stage(family.name(), &|unique| {
            assert!(survey(&Context::new(unique), &[family]).eliminations(family).is_some())
        });
    }
    stage("findings", &|unique| {
        let _ = findings(&Context::new(unique), Family::ALL, |finding| {
            assert!(
                finding.eliminations.iter().all(|lost| unique.solution().get(lost.cell) != Some(lost.digit))
            );
            std::ops::ControlFlow::Continue(())
        });
    });
}

criterion_group!(benches, stages);
criterion_main!(benches);
