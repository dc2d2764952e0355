//! The public collections, where they lie beside the checkout. The long checks are ignored by
//! default: `.ci/run` runs them on a release build.

use rayon::prelude::*;
use sudoku_trawl::grid::{Candidates, Morph, Puzzle};
use sudoku_trawl::input::{Content, Inputs};
use sudoku_trawl::patterns::{Context, Family, Flag, Survey, survey};
use sudoku_trawl::solve::unique;
use sudoku_trawl::verify::Verifier;

use crate::data::shared;
use crate::{all_findings, read};

fn puzzles(name: &str) -> Vec<Puzzle> {
    let records = Inputs::new([shared(name)]).unwrap().records();
    records
        .map(
            |record| {
                if let Content::Puzzle(puzzle) = record.unwrap().content { puzzle } else { panic!("{name}") }
            },
        )
        .collect()
}

fn surveyed(puzzle: &Puzzle) -> Survey {
    survey(&Context::new(&unique(puzzle).unwrap()), Family::DEFAULT)
}

fn flag(name: &str) -> Flag {
    *Flag::ALL.iter().find(|flag| flag.name() == name).unwrap()
}

fn check_table(name: &str) {
    let path = shared(&format!("expected/{name}.tsv"));
    let text = std::fs::read_to_string(path).unwrap();
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split('\t').collect()).collect();
    rows[1..].par_iter().enumerate().for_each(|(seed, row)| {
        let puzzle: Puzzle = read(row[0]);
        for puzzle in [puzzle, Morph::random(seed as u64).puzzle(&puzzle)] {
            let (position, found) = (unique(&puzzle).unwrap().position().clone(), surveyed(&puzzle));
            for (&column, &expected) in rows[0].iter().zip(row).skip(1) {
                let value = match column {
                    "unsolved" => position.open().len(),
                    "candidates" => position.candidates().len(),
                    "rank0_eliminations" => found.eliminations(Family::Rank0).unwrap() as usize,
                    name => found.flag(flag(name)).unwrap().into(),
                };
                assert_eq!(value, read::<usize>(expected), "{column} of {puzzle}");
            }
        }
    });
}

#[test]
#[cfg_attr(not(public_lists), ignore = "it needs TRAWL_DATA")]
fn the_small_expected_tables_are_matched_also_under_morphs() {
    ["rare", "first-30000-sample"].into_iter().for_each(check_table);
}

#[test]
#[ignore = "a long check"]
fn the_large_expected_tables_are_matched_also_under_morphs() {
    ["eleven-every-10th", "forum-1905-every-20th", "controlled-bias-every-20th"]
        .into_iter()
        .for_each(check_table);
}

#[test]
#[cfg_attr(not(public_lists), ignore = "it needs TRAWL_DATA")]
fn labelled_puzzles_get_their_flags() {
    for (name, flag, count) in [("multi-fish", Flag::MultiFish, 12), ("symmetric", Flag::Symmetry, 10)] {
        let puzzles = puzzles(&format!("labelled/{name}.txt"));
        assert_eq!(puzzles.iter().filter(|puzzle| surveyed(puzzle).flag(flag) == Some(true)).count(), count);
    }
    let path = shared("labelled/multi-fish.txt");
    for line in std::fs::read_to_string(path).unwrap().lines() {
        assert_eq!(
            surveyed(&read(&line[..81])).flag(Flag::MultiFishRectangle),
            Some(line.contains(";X;")),
            "{line}"
        );
    }
}

#[test]
#[ignore = "a long check"]
fn totals_are_met() {
    let names = "exocet junior_exocet twin_exocet double_exocet v_loop sk_loop domino_loop symmetry tridagon six_box_loop \
                 partial_exocet extended_exocet complementary_pairs abi_loop";
    let names: [&str; 14] = names.split_whitespace().collect::<Vec<_>>().try_into().unwrap();
    let totals: [(&str, [usize; 14]); 3] = [
        ("eleven-26370", [17_161, 16_912, 43, 6922, 117, 78, 117, 1, 0, 0, 988, 71, 6937, 7164]),
        ("forum-1905-11plus", [40_579, 35_123, 180, 6473, 962, 842, 963, 5, 0, 0, 2535, 201, 6807, 15_604]),
        ("te3-mith-1000", [25, 0, 0, 0, 0, 0, 0, 0, 1000, 0, 0, 0, 1, 0]),
    ];
    for (collection, expected) in totals {
        let puzzles = puzzles(&format!("hardest/{collection}.txt"));
        let surveys: Vec<Survey> = puzzles.par_iter().map(surveyed).collect();
        for (name, total) in names.into_iter().zip(expected) {
            assert_eq!(
                surveys.iter().filter(|found| found.flag(flag(name)) == Some(true)).count(),
                total,
                "{name} in {collection}"
            );
        }
    }
}

#[test]
#[ignore = "a long check"]
fn every_finding_verifies_and_is_sound_and_no_morph_changes_a_flag() {
    let hardest = [
        "eleven-26370.txt",
        "first-30000-sample.txt",
        "forum-1106.csv",
        "forum-1905-11plus.txt",
        "te3-mith-1000.txt",
    ];
    let names = hardest
        .iter()
        .map(|name| format!("hardest/{name}"))
        .chain(["rated/blue-780.txt".into(), "rated/controlled-bias.txt".into()]);
    for name in names {
        let puzzles = puzzles(&name);
        let check = |(seed, puzzle): (usize, &Puzzle)| {
            assert_eq!(surveyed(puzzle), surveyed(&Morph::random(seed as u64).puzzle(puzzle)), "{puzzle}");
            let (unique, verifier) = (unique(puzzle).unwrap(), Verifier::of_puzzle(puzzle).unwrap());
            let truth: Candidates = unique.solution().givens().collect();
            let findings = all_findings(&Context::new(&unique), Family::DEFAULT);
            for finding in &findings {
                assert_eq!(verifier.check(finding), Ok(()), "{puzzle} {finding:?}");
                assert!((finding.eliminations & truth).is_empty(), "{puzzle} {finding:?}");
            }
            findings.len()
        };
        println!("{name}: {} findings", puzzles.par_iter().enumerate().map(check).sum::<usize>());
    }
}

#[test]
#[ignore = "a long check"]
fn the_wider_exocets_of_a_sample_verify_and_are_sound() {
    for name in ["hardest/eleven-26370.txt", "hardest/forum-1905-11plus.txt", "rated/controlled-bias.txt"] {
        let puzzles = puzzles(name);
        let check = |puzzle: &Puzzle| {
            let (unique, verifier) = (unique(puzzle).unwrap(), Verifier::of_puzzle(puzzle).unwrap());
            let truth: Candidates = unique.solution().givens().collect();
            let findings = all_findings(&Context::new(&unique), &[Family::MoreExocets]);
            for finding in &findings {
                assert_eq!(verifier.check(finding), Ok(()), "{puzzle} {finding:?}");
                assert!((finding.eliminations & truth).is_empty(), "{puzzle} {finding:?}");
            }
            findings.len()
        };
        assert!(puzzles.par_iter().step_by(20).map(check).sum::<usize>() > 100, "{name}");
    }
}
