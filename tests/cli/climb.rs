//! `trawl search --maximize`, `--random` and `--keep-cells`

use serde_json::Value;

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, GOLDEN_NUGGET, column, texts};

/// It rates, so that resistance chooses, and yet it is quick.
const QUICK: &str = "search --random 20 --maximize b_rating*100+candidates";

fn numbers(rows: &[Value], name: &str) -> Vec<f64> {
    rows.iter().map(|row| row[name].as_f64().unwrap()).collect()
}

fn highest(numbers: &[f64]) -> f64 {
    numbers.iter().copied().fold(f64::NAN, f64::max)
}

#[test]
fn it_climbs_from_random_puzzles_to_ratings_that_those_never_have() {
    let folder = Folder::new();
    let run =
        folder.run("search --random 100 --maximize own_er --where own_er>=9.4 --count 3 -o f.parquet").ok();
    let rows = folder.rows("f.parquet");
    let (puzzles, scores) = (texts(&rows, "puzzle"), numbers(&rows, "score"));
    let best = scores.iter().position(|&score| score == highest(&scores)).unwrap();
    let last = rows[2]["tested"].as_u64().unwrap();
    assert!(last < 3000 && run.stderr.contains(&format!("best {}: that is enough", scores[best])));
    assert!(run.stderr.contains(&format!("the best find, with {}, is {}", scores[best], puzzles[best])));
    folder.pipe("scan -o scan.parquet --with rating,minimal", puzzles.join("\n")).ok();
    let scanned = folder.rows("scan.parquet");
    assert_eq!(numbers(&scanned, "own_er"), scores);
    assert!(scanned.iter().all(|row| row["minimal"] == true && row["own_er"].as_f64() >= Some(9.4)));
}

#[test]
fn any_formula_steers_and_without_a_condition_the_finds_are_the_leaders() {
    let folder = Folder::new();
    folder.run("search --random 150 --maximize -clues --count 300 -o f.parquet").ok();
    let rows = folder.rows("f.parquet");
    let scores = numbers(&rows, "score");
    assert!(scores.iter().zip(numbers(&rows, "clues")).all(|(&score, clues)| score == -clues));
    assert!(highest(&scores) >= -20.0, "{scores:?}");
    for (place, score) in scores.iter().enumerate() {
        assert!(scores[..place].iter().filter(|&earlier| earlier >= score).count() < 100);
    }
    assert!(numbers(&rows, "tested").is_sorted_by(|one, other| one < other));
}

#[test]
fn a_condition_that_the_score_works_against_still_gets_its_finds() {
    let folder = Folder::new();
    folder.run("search --random 50 --maximize clues --where clues<=22 --count 600 -o f.parquet").ok();
    assert!(highest(&numbers(&folder.rows("f.parquet"), "tested")) < 6000.0);
}

#[test]
fn a_climb_from_random_puzzles_that_gains_nothing_starts_afresh() {
    let folder = Folder::new();
    // No move of this kind changes the number of clues, and the one seed has more than are wanted.
    assert!(folder.run("generate --seed 4").ok().stdout.trim().matches(|cell| cell != '.').count() > 24);
    let search = "search --random 1 --seed 4 --keep-cells --maximize 0 --where clues<=23 --count 1";
    folder.run(&format!("{search} -o f.parquet")).ok();
    assert!(numbers(&folder.rows("f.parquet"), "tested")[0] > 11_000.0);
}

#[test]
fn many_seeds_are_no_reason_to_start_afresh() {
    let folder = Folder::new();
    // All random puzzles are minimal, but many of their neighbours are not.
    folder
        .run("search --random 10100 --keep-cells --maximize 0 --where minimal=false --count 1 -o f.parquet")
        .ok();
    assert!(numbers(&folder.rows("f.parquet"), "tested")[0] < 11_000.0);
}

#[test]
fn neither_threads_nor_a_stop_change_a_climb() {
    let folder = Folder::new();
    let run = |options: &str| folder.run(&format!("{QUICK} --where true {options}"));
    // That is past the first trim of the population.
    run("--count 560 --threads 1 -o whole.parquet").ok();
    let whole = folder.rows("whole.parquet");
    for name in ["out.parquet", "out.txt"] {
        run(&format!("--count 7 --threads 3 -o {name}")).ok();
        let early = folder.read(&format!("{name}.search"));
        run(&format!("--count 30 -o {name}")).says(0, "resuming: 7 found, 27 tested, best");
        // As a kill leaves it: finds that the state does not count.
        folder.write(&format!("{name}.search"), early);
        run(&format!("--time 0.05 -o {name}")).says(0, "the same command goes on");
        run(&format!("--count 500 --threads 2 -o {name}")).ok();
        run(&format!("--count 560 -o {name}")).ok();
    }
    assert_eq!(folder.rows("out.parquet"), whole);
    assert!(String::from_utf8(folder.read("out.txt")).unwrap().lines().eq(&texts(&whole, "puzzle")));
    folder.run("dedupe out.txt --expanded").says(0, "560 kept, 0 repeated");
    assert!(!run("--count 5 --seed 1").ok().stdout.contains(&texts(&whole, "puzzle")[0]));
}

#[test]
fn only_the_same_climb_is_resumed() {
    let folder = Folder::new();
    folder.write("seeds.txt", GOLDEN_NUGGET);
    let run = |options: &str| folder.run(&format!("search seeds.txt --count 2 {options}"));
    run("--maximize clues -o climb.txt").ok();
    run("-o plain.txt").ok();
    run("-o climb.txt").says(1, "other options (--maximize");
    run("--maximize clues -o plain.txt").says(1, "other options (--maximize");
    run("--maximize -clues -o climb.txt").says(1, "other options (--maximize");
    run("--maximize clues --seed 1 -o climb.txt").says(1, "other options (--seed");
    run("--maximize clues --where true -o climb.txt").says(1, "other options (--where");
    run("--keep-cells -o plain.txt").says(1, "other options (--keep-cells");
    let format = |name: &str| serde_json::from_slice::<Value>(&folder.read(name)).unwrap()["format"].clone();
    assert_eq!(["plain.txt.search", "climb.txt.search"].map(format), [1, 2]);
    let state = String::from_utf8(folder.read("climb.txt.search")).unwrap();
    folder.write("climb.txt.search", state.replace("\"last_move\": 0", "\"last_move\": 9"));
    run("--maximize clues -o climb.txt").says(1, "its state has been changed");
}

#[test]
fn what_is_equal_to_a_known_puzzle_after_singles_is_no_find() {
    let folder = Folder::new();
    let run = |options: &str| folder.run(&format!("{QUICK} --count 30 {options}"));
    let finds = run("-o finds.txt").ok();
    let known = folder.run("canonical --expanded finds.txt").ok().stdout;
    assert_ne!(known, folder.run("canonical finds.txt").ok().stdout, "{}", finds.stderr);
    folder.write("known.txt", known);
    run("--subtract known.txt -o finds.txt").says(1, "has some of its finds");
    run("--subtract known.txt -o new.txt").ok();
    folder.run("dedupe --expanded new.txt --subtract known.txt").says(0, "30 kept, 0 repeated");

    // Nor is one that had been chosen before the stop.
    folder.run(&format!("{QUICK} --count 2 -o early.txt")).ok();
    folder.write("later.txt", &folder.read("finds.txt")[2 * 82..]);
    run("--subtract later.txt -o early.txt").says(0, "resuming: 2 found");
    folder.run("dedupe --expanded early.txt --subtract later.txt").says(0, "30 kept, 0 repeated");
}

#[test]
fn keep_cells_changes_only_digits() {
    let folder = Folder::new();
    let seed = folder.run("generate --seed 1 --shape rotational").ok().stdout;
    folder.write("seed.txt", &seed);
    let shape = |puzzle: &str| puzzle.trim().replace(|cell| cell != '.', "x");
    for options in ["--remove 2 --count 5", "--maximize b_rating --count 40"] {
        let finds = folder.run(&format!("search seed.txt --keep-cells {options}")).ok().stdout;
        assert!(finds.lines().all(|find| shape(find) == shape(&seed)), "{options}");
        folder.pipe("scan --strict -o t.parquet --force", finds).ok();
    }
}

#[test]
fn seeds_without_a_score_are_searched_around_and_those_without_one_solution_are_named() {
    let folder = Folder::new();
    folder.write("seeds.txt", [FATA_MORGANA, &".".repeat(81), EASTER_MONSTER].join("\n"));
    // Puzzles of depth 2 have no B rating.
    let run = folder.run("search seeds.txt --maximize b_rating --count 3 -o f.parquet");
    assert!(run.says(0, "seeds.txt:2: the puzzle has multiple solutions").stderr.contains("best "));
    let rows = folder.rows("f.parquet");
    assert_eq!(numbers(&rows, "score"), numbers(&rows, "b_rating"));
    folder.run("search seeds.txt --maximize NULL --time 0.1").says(0, "0 found");
}

#[test]
fn a_climb_that_makes_no_sense_is_refused() {
    let run = |options: &str| Folder::new().run(&format!("search --random 1 {options}"));
    run("--maximize er")
        .says(2, "--maximize `er`: `er` comes from a file, and a new puzzle has none; trawl's");
    run("--maximize own_err").says(2, "did you mean `own_er`");
    run("--maximize puzzle").says(2, "this is text, and not a number");
    run("--maximize clues --remove 2").says(2, "picks its own moves");
    run("--maximize clues*9223372036854775807").says(2, "--maximize: a number is too large");
    Folder::new().run("search - --seed 1").says(2, "--seed needs --random or --maximize");
    run("--keep-cells --remove 2 --add 1").says(2, "must be equal");
    run("--keep-cells --remove 4").says(2, "at most 3");
}

#[test]
fn a_report_draws_each_climb_of_a_table() {
    let folder = Folder::new();
    for seed in ["1", "2"] {
        folder.run(&format!("{QUICK} --seed {seed} --count 40 -o {seed}.parquet")).ok();
    }
    folder.run("scan 1.parquet 2.parquet -o both.parquet").ok();
    let runs = ["1.parquet", "2.parquet"].map(|name| folder.rows(name));
    assert_eq!(column(&folder.rows("both.parquet"), "score"), column(&runs.concat(), "score"));
    let page = folder.run("report both.parquet --no-examples -o -").ok().stdout;
    let section = page.split("<section id=\"climb\">").nth(1).unwrap().split("</section>").next().unwrap();
    assert_eq!(section.matches("class=\"best\"").count(), 2);
    for rows in runs {
        let (scores, puzzles) = (numbers(&rows, "score"), texts(&rows, "puzzle"));
        assert!(section.contains(&format!("{}: best {}<", texts(&rows, "source")[0], highest(&scores))));
        for (place, puzzle) in puzzles.iter().enumerate() {
            let is_record = scores[..place].iter().all(|&earlier| earlier < scores[place]);
            assert_eq!(section.contains(puzzle), is_record, "{puzzle}");
        }
    }
    folder.run("search --random 2 --count 5 -o plain.parquet").ok();
    assert!(!folder.run("report plain.parquet --no-examples -o -").ok().stdout.contains("The climb"));
}
