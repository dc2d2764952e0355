//! `rate --scale braids` and `solve --braids`.

use serde_json::{Value, json};
use sudoku_trawl::grid::{Morph, Position, Puzzle};

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, GOLDEN_NUGGET, column, shared};

/// Made by `trawl generate`. Singles solve the first.
const SINGLES: &str = ".......89..4...2..3.......62.1..6..74.6.381...7..9......7..3..2.3...5...9....24..";
const B3: &str = ".......9....1..63....6..7....29......3......8..6351...62.......4...289....1.3..7.";

#[test]
fn rate_gives_depth_and_rating_a_line_for_each_puzzle() {
    let folder = Folder::new();
    let marks = Position::new(&GOLDEN_NUGGET.parse().unwrap());
    let list = format!("{SINGLES}\n{B3}\n{FATA_MORGANA}\n{}\n{EASTER_MONSTER}\n{marks}\n", ".".repeat(81));
    let run =
        folder.pipe("rate --scale braids", list.as_str()).says(0, ":4: the puzzle has multiple solutions");
    assert_eq!(run.stdout, "0 0\n1 3\n2 3\nnull null\n2 6\n2 5\n");
    let run = folder.pipe("rate --scale braids --format %n:%R --max-length 5", list.as_str());
    let run = run.says(0, ":5: not rated: it needs chains longer than 5");
    assert_eq!(run.stdout, "1:B0\n2:B3\n3:B3B\n4:null\n5:null\n6:B5B\n");
    let run = folder.run(&format!("rate --scale braids --timeout 0.000001 {EASTER_MONSTER}"));
    assert_eq!(run.says(0, "the time ran out").stdout, "2 null\n");
}

#[test]
fn a_table_has_a_column_for_each_depth() {
    let folder = Folder::new();
    let list = format!("{SINGLES}\n{B3}\n{FATA_MORGANA}\n{}\n", ".".repeat(81));
    folder.pipe("scan -o out.parquet --only loop --with braids,solution-minlex", list.as_str()).ok();
    let rows = folder.rows("out.parquet");
    let ratings = ["b_rating", "bxb", "bxbb"].map(|name| column(&rows, name));
    assert_eq!(json!(ratings), json!([[0, 3, null, null], [0, 0, 3, null], [0, 0, 0, null]]));
    let forms = folder.pipe("canonical --solution", list).ok().stdout;
    let forms: Vec<_> = forms.lines().map(|line| Some(line).filter(|line| !line.is_empty())).collect();
    assert_eq!(column(&rows, "solution_minlex"), json!(forms));
}

#[test]
fn options_of_the_other_scale_are_refused() {
    let folder = Folder::new();
    folder.pipe("rate --scale braids --pearl", B3).says(2, "do not go with --scale braids");
    folder
        .pipe("rate --scale braids --disable fish", B3)
        .says(2, "--disable does not go with --scale braids");
    folder.pipe("rate --max-length 5", B3).says(2, "goes with --scale braids");
    folder.pipe("rate --scale braids --max-length 41", B3).says(2, "1..=40");
    folder.pipe("solve --braids --format html", B3).says(2, "no page");
    folder.pipe("solve --braids --all-steps", B3).says(2, "cannot be used with");
}

#[test]
fn solve_shows_each_braid_with_its_variables() {
    let folder = Folder::new();
    let json: Value =
        serde_json::from_str(&folder.pipe("solve --braids --format json", B3).ok().stdout).unwrap();
    let steps = json["steps"].as_array().unwrap();
    let longest = steps.iter().max_by_key(|step| step["length"].as_u64()).unwrap();
    assert_eq!([&json["b_rating"], &longest["length"]], [3, 3]);
    let text = folder.pipe("solve --braids", B3).ok().stdout;
    let word = |value: &Value| format!("{:<4}", value.as_str().unwrap());
    let mut lines = format!("assume {}\n", word(&longest["target"]));
    for single in longest["singles"].as_array().unwrap() {
        lines += &format!("       {} has only {}\n", word(&single["variable"]), word(&single["candidate"]));
    }
    lines += &format!("       {} has nothing\n", word(&longest["empty"]));
    assert!(
        text.contains(&lines) && text.contains(&format!("{} steps. The B rating is 3.", steps.len())),
        "{text}"
    );
    let hint = folder.pipe("solve --braids --next", B3).ok().stdout;
    assert!(text.starts_with(&hint) && hint.contains("  1. ") && !hint.contains("  2. "), "{hint}");
    folder.pipe("solve --braids", FATA_MORGANA).says(1, "depth of trial and error is 2");
    folder.pipe("solve --braids", ".".repeat(81)).says(1, "multiple solutions");
}

/// A public list's puzzles, and the last word of each line of its ratings.
fn published(list: &str, ratings: &str) -> Vec<(Puzzle, String)> {
    let [list, ratings] = [shared(list), shared(ratings)].map(|path| std::fs::read_to_string(path).unwrap());
    assert_eq!(list.lines().count(), ratings.lines().count());
    let pair = |(line, rating): (&str, &str)| {
        (line[..81].parse().unwrap(), rating.split_whitespace().last().unwrap().to_owned())
    };
    list.lines().zip(ratings.lines()).map(pair).collect()
}

/// Every `step`th puzzle is rated, every other one of them in a morph. `TRAWL_ALL` asks for all, both ways.
#[test]
#[ignore = "a long check"]
fn every_rating_is_the_published_one() {
    let lists = [
        ("rated/controlled-bias.txt", "rated/controlled-bias.b.txt", 1, 1),
        ("rated/extreme-36-b.txt", "rated/extreme-36-b.txt", 1, 1),
        ("hardest/eleven-26370.txt", "rated/eleven-26370.bxb.txt", 2, 5),
        ("rated/blue-780.txt", "rated/blue-780.bxb.txt", 2, 1),
        ("rated/coloin-443-bxb.txt", "rated/coloin-443-bxb.txt", 2, 1),
        ("rated/te3-140-bxbb.txt", "rated/te3-140-bxbb.txt", 3, 1),
    ];
    let all = std::env::var_os("TRAWL_ALL").is_some();
    for (list, ratings, depth, step) in lists {
        let mut pairs = published(list, ratings);
        if list.contains("eleven") {
            // Line 18,482 is published wrongly: SHC 6.2 and the plain twin both give 4.
            assert_eq!(std::mem::replace(&mut pairs[18_481].1, "4".into()), "2");
        }
        let (mut input, mut expected) = (String::new(), Vec::new());
        for (seed, (puzzle, rating)) in (0..).zip(pairs.iter().step_by(if all { 1 } else { step })) {
            let both = [*puzzle, Morph::random(seed).puzzle(puzzle)];
            for puzzle in if all { &both[..] } else { &both[seed as usize % 2..][..1] } {
                input += &format!("{puzzle}\n");
                expected.push(format!("{puzzle} {} {rating}", if rating == "0" { 0 } else { depth }));
            }
        }
        let output = Folder::new().pipe("rate --scale braids --format %i%t%d%t%r", input).ok().stdout;
        assert_eq!(output.lines().count(), expected.len());
        output
            .replace('\t', " ")
            .lines()
            .zip(&expected)
            .for_each(|(line, expected)| assert_eq!(line, expected));
    }
}

#[test]
#[ignore = "a long check"]
fn braids_of_length_1_solve_none_of_depth_3() {
    let list = shared("rated/te3-140-bxbb.txt");
    let run = Folder::new().pipe("rate --scale braids --max-length 1", std::fs::read(list).unwrap()).ok();
    assert_eq!(run.stdout, "3 null\n".repeat(140));
    assert_eq!(run.stderr.matches("needs chains longer than 1").count(), 140);
}

#[test]
#[ignore = "a long check"]
fn paths_attain_the_extreme_ratings() {
    let pairs = published("rated/extreme-36-b.txt", "rated/extreme-36-b.txt");
    let list: String = pairs.iter().map(|(puzzle, _)| format!("{puzzle}\n")).collect();
    let output = Folder::new().pipe("solve --braids --format json", list).ok().stdout;
    let rating = |line| serde_json::from_str::<Value>(line).unwrap()["b_rating"].to_string();
    assert!(output.lines().map(rating).eq(pairs.into_iter().map(|(_, rating)| rating)));
}
