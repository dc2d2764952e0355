//! `trawl generate`

use std::collections::{BTreeSet, HashMap};

use sudoku_trawl::grid::{Cell, Puzzle};
use sudoku_trawl::solve::{Unique, unique};

use crate::common::{Folder, column};

/// Where a symmetry takes a row and a column.
type Move = fn(usize, usize) -> (usize, usize);

fn image(cell: Cell, moved: Move) -> Cell {
    let (row, column) = moved(cell.row(), cell.column());
    Cell::at(row, column)
}

/// So many different puzzles, each proven to have one solution.
fn generate(count: usize, options: &str) -> Vec<Unique> {
    let text = Folder::new().run(&format!("generate --count {count} --seed 5 {options}")).ok().stdout;
    assert_eq!(text.lines().collect::<BTreeSet<_>>().len(), count);
    text.lines().map(|line| unique(&line.parse::<Puzzle>().unwrap()).unwrap()).collect()
}

#[test]
fn a_seed_gives_the_same_puzzles_on_any_number_of_threads() {
    let folder = Folder::new();
    let run = |options: &str| folder.run(&format!("generate --clues -24 {options}")).ok().stdout;
    let puzzles = run("--count 200 --seed 1 --threads 1");
    assert_eq!(puzzles, run("--count 200 --seed 1 --threads 5"));
    assert!(puzzles.starts_with(&run("--count 7 --seed 1")));
    assert!(run("--count 50 --seed 0").lines().all(|line| !puzzles.contains(line)));
    let unseeded = folder.run("generate --clues -24").ok();
    assert_eq!(unseeded.stdout, run(unseeded.stderr.trim_start_matches("trawl:")));
    assert_eq!(run("--count 0 --seed 1"), "");
}

#[test]
fn the_clues_have_the_shape_asked_for() {
    let (mirror, flip): (Move, Move) = (|r, c| (r, 8 - c), |r, c| (8 - r, c));
    let (diagonal, anti): (Move, Move) = (|r, c| (c, r), |r, c| (8 - c, 8 - r));
    let shapes: [(&str, &[Move]); 9] = [
        ("mirror", &[mirror]),
        ("flip", &[flip]),
        ("both-mirrors", &[mirror, flip]),
        ("rotational", &[|r, c| (8 - r, 8 - c)]),
        ("quarter-turn", &[|r, c| (c, 8 - r)]),
        ("diagonal", &[diagonal]),
        ("anti-diagonal", &[anti]),
        ("both-diagonals", &[diagonal, anti]),
        ("full", &[mirror, flip, diagonal, anti]),
    ];
    for (shape, moves) in shapes {
        for made in generate(20, &format!("--shape {shape}")) {
            let clues = made.puzzle().clues();
            assert!(clues.len() < 50, "{shape}");
            assert!(
                moves.iter().all(|&moved| clues.iter().all(|cell| clues.contains(image(cell, moved)))),
                "{shape}"
            );
        }
    }
}

#[test]
fn the_givens_have_the_symmetry_asked_for() {
    let classes: [(&str, Move); 4] = [
        ("half-turn", |r, c| (8 - r, 8 - c)),
        ("quarter-turn", |r, c| (c, 8 - r)),
        ("diagonal", |r, c| (c, r)),
        ("sticks --shape mirror", |r, c| (6 - r / 3 * 3 + r % 3, c / 3 * 3 + 2 - c % 3)),
    ];
    for (class, moved) in classes {
        let mut text = String::new();
        for made in generate(20, &format!("--automorphism {class}")) {
            let mut labels = HashMap::new();
            for given in made.puzzle().givens() {
                let label = made.puzzle().get(image(given.cell, moved)).unwrap();
                assert_eq!(*labels.entry(given.digit).or_insert(label), label, "{class}");
            }
            text += &format!("{}\n", made.puzzle());
        }
        let folder = Folder::new();
        folder.pipe("scan -o t.parquet --only symmetry", text).ok();
        assert_eq!(column(&folder.rows("t.parquet"), "symmetry"), serde_json::json!(vec![true; 20]));
    }
}

#[test]
fn clues_and_logic_are_kept_to() {
    let counts = |options| {
        Vec::from_iter(BTreeSet::from_iter(
            generate(40, options).iter().map(|made| made.puzzle().clues().len()),
        ))
    };
    assert_eq!(counts("--clues 23"), [23]);
    assert_eq!(counts("--clues 30-32"), [30, 31, 32]);
    assert_eq!(counts("--clues 30..33 --shape quarter-turn"), [32, 33]);
    let is_basic = |made: &Unique| made.position().open().is_empty();
    assert!(generate(60, "--logic").iter().all(is_basic));
    assert!(generate(60, "--logic --shape rotational").iter().all(is_basic));
    assert!(!generate(60, "").iter().all(is_basic));
}

#[test]
fn the_rating_is_kept_to() {
    for (range, tenths) in [("-1.5", 10..=15), ("4.2", 42..=42), ("6.6-7.2", 66..=72)] {
        for made in generate(5, &format!("--rating {range}")) {
            assert!(tenths.contains(&sudoku_trawl::rate::rate(&made).er.tenths()), "{range}");
        }
    }
}

#[test]
fn a_request_that_cannot_be_met_ends_with_a_message() {
    let folder = Folder::new();
    folder.run("generate --clues 16").says(2, "fewer than 17");
    folder.run("generate --clues 26-27 --shape quarter-turn").says(2, "does not allow");
    folder.run("generate --clues 30-20").says(2, "30 is more than 20");
    folder.run("generate --clues 82").says(2, "from 0 to 81");
    folder.run("generate --logic --rating 7-").says(2, "above 5.4");
    folder.write("out.txt", "earlier");
    folder.run("generate --clues 17 --attempts 50 -o out.txt").says(1, "made 0 of 1: 50 attempts");
    assert_eq!(folder.read("out.txt"), b"earlier");
}
