//! The generated collections in `datasets/`.

use std::path::Path;

use sudoku_trawl::patterns::{Family, Flag};

use crate::common::{Folder, shared};

/// The four collections, of which all but the rare one are thinned to every `step`th puzzle.
fn generated(step: usize) -> String {
    let mut lines = String::new();
    for (name, step) in [("ordinary", step), ("symmetric", step), ("hard", step), ("rare", 1)] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("datasets/{name}.txt"));
        lines.extend(
            std::fs::read_to_string(path).unwrap().lines().step_by(step).flat_map(|line| [line, "\n"]),
        );
    }
    lines
}

#[test]
fn they_have_every_flag_that_any_known_puzzle_has() {
    let folder = Folder::new();
    folder.pipe("scan --strict -o t.parquet", generated(10)).ok();
    let rows = folder.rows("t.parquet");
    for flag in
        Family::DEFAULT.iter().flat_map(|family| family.flags()).filter(|&flag| flag != Flag::SixBoxLoop)
    {
        assert!(rows.iter().any(|row| row[flag.name()] == true), "{flag}");
    }
}

#[test]
fn their_seed_still_makes_them() {
    let made = Folder::new().run("generate --count 100 --seed 1").ok().stdout;
    assert!(!made.is_empty() && generated(1).starts_with(&made));
}

#[test]
fn none_is_a_morph_of_another() {
    Folder::new().pipe("dedupe", generated(1)).says(0, " kept, 0 repeated\n");
}

fn climbed() -> Folder {
    let folder = Folder::new();
    folder.write("climbed.csv", include_str!("../../datasets/climbed.csv"));
    folder
}

#[test]
fn the_climbed_puzzles_are_minimal_no_kin_and_rated_as_the_file_says() {
    let folder = climbed();
    folder.run("scan climbed.csv --strict --only symmetry --with kin,minimal -o t.parquet").ok();
    let rows = folder.rows("t.parquet");
    assert!(rows.len() >= 300);
    assert!(
        rows.iter()
            .all(|row| row["minimal"] == true && row["kin_size"] == 1 && row["er"].as_f64() >= Some(10.3))
    );
    let some: Vec<_> = rows.iter().step_by(40).collect();
    let puzzles: Vec<_> = some.iter().map(|row| row["puzzle"].as_str().unwrap()).collect();
    folder.pipe("scan --only symmetry --with rating -o rated.parquet", puzzles.join("\n")).ok();
    for (row, rated) in some.into_iter().zip(folder.rows("rated.parquet")) {
        assert!(["er", "ep", "ed"].iter().all(|name| row[name] == rated[format!("own_{name}")]), "{row}");
    }
}

#[test]
#[ignore = "a long check"]
fn no_climbed_puzzle_is_in_the_public_collections() {
    let output =
        climbed().command("dedupe climbed.csv --expanded --subtract").arg(shared("")).output().unwrap();
    assert_eq!(output.stdout, include_bytes!("../../datasets/climbed.csv"));
}

#[test]
#[ignore = "a long check"]
fn none_is_a_morph_of_a_puzzle_in_the_public_collections() {
    let collections = shared("");
    let folder = Folder::new();
    folder.write("all.txt", generated(1));
    let output = folder.command("dedupe all.txt --subtract").arg(collections).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), generated(1));
}
