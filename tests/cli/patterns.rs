//! `--with floors`, `--with impossible`, `--patterns` and `trawl patterns`.

use serde_json::{Value, json};
use sudoku_trawl::grid::{Candidates, Morph, Puzzle};

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, GOLDEN_NUGGET, column, gzip, morphs, shared};

/// From our generated collections.
pub const TRIDAGON: &str =
    "....96.8.8.94.5.7656.7..9...48....677.56.489.69..78....5...963...68.7159...5..72.";

pub const PATTERNS: &str = r#"
[[pattern]]
name = "my_exocet"
about = "a base <b>and</b> three lines"
digits = 3
houses = "R147"
cells = "r23c1"

[[pattern]]
name = "my_exocet"
digits = 4
houses = "C258"
cells = "r5c46"

[[pattern]]
name = "lines"
digits = 4
houses = "R1247"

[[pattern]]
name = "twelve"
kind = "impossible"
digits = 3
cells = "r1c14 r2c25 r3c36 r4c16 r5c25 r6c34"
"#;

/// With the four puzzles in `in.txt`, and the patterns in `p.toml`.
pub fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("in.txt", [FATA_MORGANA, GOLDEN_NUGGET, EASTER_MONSTER, TRIDAGON, ""].join("\n"));
    folder.write("p.toml", PATTERNS);
    folder
}

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_scan_has_their_columns_and_findings_and_needs_the_file_no_more() {
    let folder = folder();
    let scan = "scan in.txt -o t.parquet --findings f.parquet --with floors-5,impossible --patterns p.toml";
    assert!(folder.run(scan).ok().stdout.contains("has_my_exocet"));
    let rows = folder.rows("t.parquet");
    let floors =
        |row: usize| (1..=5).map(|size| rows[row][format!("floors_{size}")].clone()).collect::<Value>();
    assert_eq!([floors(0), floors(1)], [json!([0, 0, 16, 18, 30]), json!([0, 0, 0, 1, 12])]);
    assert_eq!(column(&rows[..3], "has_my_exocet"), json!([true, true, false]));
    assert_eq!(column(&rows[..3], "has_lines"), json!([false, false, true]));
    assert_eq!(column(&rows, "has_twelve"), column(&rows, "tridagon"));
    assert_eq!(column(&rows, "impossible_pattern"), json!([false, false, false, true]));
    assert!(rows[0]["guardians_twelve"] == 0 && rows[3]["guardians_twelve"].as_u64() > Some(0));
    assert_eq!(column(&rows, "any_pattern"), json!([true, true, true, true]));

    let shown = folder.run("show in.txt --patterns p.toml --pattern lines").ok().stdout;
    assert!(shown.contains("Frame lines: "));
    assert_eq!(folder.run("show t.parquet --patterns p.toml --pattern lines").ok().stdout, shown);
    std::fs::remove_file(folder.path("p.toml")).unwrap();
    assert_eq!(folder.run("show t.parquet --pattern lines").ok().stdout, shown);
    folder.run("patterns t.parquet -o again.toml").ok();
    for file in ["t.parquet", "again.toml"] {
        assert_eq!(folder.run(&format!("show in.txt --patterns {file} --pattern lines")).ok().stdout, shown);
    }
    folder.run("scan in.txt -o plain.parquet").ok();
    folder.run("patterns plain.parquet").says(1, "carries no patterns");
    assert!(folder.run("verify f.parquet").ok().stdout.contains(" 0 rejected"));
    let findings = folder.rows("f.parquet");
    for (pattern, name) in
        [("floors", Value::Null), ("file_frame", json!("lines")), ("file_impossible", json!("twelve"))]
    {
        assert!(findings.iter().any(|row| row["pattern"] == pattern && row["name"] == name), "{pattern}");
    }
    for finding in &findings {
        let solution = &rows[finding["line"].as_u64().unwrap() as usize - 1]["solution"];
        let truth: Candidates =
            serde_json::from_value::<Puzzle>(solution.clone()).unwrap().givens().collect();
        assert!((truth & serde_json::from_value(finding["eliminations"].clone()).unwrap()).is_empty());
    }
}

#[test]
fn any_pattern_is_false_for_a_plain_puzzle_and_null_if_a_family_is_skipped() {
    let folder = Folder::new();
    let solved = sudoku_trawl::solve::unique(&FATA_MORGANA.parse().unwrap()).unwrap();
    folder.run(&format!("scan {} -o t.parquet", solved.solution())).ok();
    assert_eq!(folder.rows("t.parquet")[0]["any_pattern"], false);
    folder.run(&format!("scan {FATA_MORGANA} -o t.parquet --skip loop")).ok();
    assert_eq!(folder.rows("t.parquet")[0]["any_pattern"], Value::Null);
}

#[test]
fn resuming_and_shards_notice_a_changed_definition_but_not_changed_words() {
    let folder = folder();
    folder.write("in.txt", morphs(6));
    let scan = "scan in.txt --patterns p.toml --only loop";
    folder.run(&format!("{scan} -o t.parquet")).ok();
    folder.run(&format!("{scan} -o parts1.parquet --shard 1/2")).ok();
    assert_eq!(folder.rows("parts1.parquet"), folder.rows("t.parquet")[..3]);
    folder.write(
        "p.toml",
        gzip(format!("\u{feff}{}", PATTERNS.replace("three lines", "so on").replace('\n', "\r\n"))),
    );
    assert!(folder.run(&format!("{scan} -o t.parquet --resume")).ok().stdout.contains("already finished"));
    folder.write("p.toml", PATTERNS.replace("R1247", "R1245"));
    folder.run(&format!("{scan} -o t.parquet --resume")).says(1, "another definition of has_lines");
    folder.run("scan in.txt --only loop -o t.parquet --resume").says(1, "other columns (with has_lines)");
}

#[test]
fn show_gives_them_in_every_format_and_verify_holds_them_to_their_names() {
    let folder = folder();
    let text = folder.run(&format!("show {FATA_MORGANA} --with floors --patterns p.toml")).ok().stdout;
    assert!(
        text.contains("Frame my_exocet: 136 in C258 r5c46\n")
            && text.contains("Floors 136: an own potential of 16\n")
    );
    let picked = folder
        .run("show in.txt --patterns p.toml --pattern has_lines,cyclic-tridagon --format json")
        .ok()
        .stdout;
    let patterns =
        objects(&picked).into_iter().flat_map(|shown| shown["findings"].as_array().unwrap().clone());
    assert!(patterns.clone().any(|finding| finding["pattern"] == "cyclic_tridagon"));
    assert!(
        patterns
            .into_iter()
            .all(|finding| finding["evidence"]["name"] == "lines" || finding["pattern"] == "cyclic_tridagon")
    );
    for format in ["svg", "html"] {
        let drawn =
            folder.run(&format!("show {TRIDAGON} --patterns p.toml --pattern twelve --format {format}")).ok();
        assert!(drawn.stdout.contains("Guardians that survive"));
    }
    folder.pipe("verify --patterns p.toml", picked.as_str()).ok();
    let renamed = picked.replace("\"lines\"", "\"my_exocet\"");
    assert!(
        folder
            .pipe("verify --patterns p.toml", renamed)
            .says(1, "rejected")
            .stdout
            .contains("definition of my_exocet")
    );
    folder
        .run("show in.txt --patterns p.toml --pattern line")
        .says(2, "choose from my_exocet, lines, twelve");
    folder.run("show in.txt --patterns p.toml --format text -o p.toml").says(1, "also an input");
}

#[test]
fn solve_takes_them_as_techniques() {
    let folder = folder();
    let text =
        folder.run(&format!("solve {FATA_MORGANA} --patterns p.toml --technique file-frame")).ok().stdout;
    assert!(text.contains("9.0 Frame from a file") && text.contains("my_exocet"), "{text}");
    let path =
        format!("solve {FATA_MORGANA} --disable dynamic,nested --patterns p.toml --exotic-rating file=8.0");
    assert!(folder.run(&path).ok().stdout.contains("8.0 Frame from a file"));
    folder.run(&format!("solve {FATA_MORGANA} --enable file")).says(2, "needs --patterns");
    let text = folder.run(&format!("solve {TRIDAGON} --technique guardian-scenarios")).ok().stdout;
    assert!(text.contains("9.2 Guardian scenarios") && text.contains("Impossible pattern EL"), "{text}");
}

#[test]
#[ignore = "a long check"]
fn a_search_that_reaches_its_limit_of_work_says_so() {
    let text = Folder::new().pipe("show --pattern impossible-pattern", "123456789".repeat(81)).ok().stdout;
    assert!(text.contains("There may be more: a search reached its limit of work."), "{text}");
}

#[test]
fn patterns_reviews_a_file_and_prints_the_630_as_one() {
    let folder = folder();
    let more = "[[pattern]]\nname = 'again'\ndigits = 4\nhouses = 'C3569'\n\
                [[pattern]]\nname = 'crowd'\nkind = 'impossible'\ndigits = 3\ncells = 'r1c1234 r9c9'\n\
                max_guardians = 1";
    folder.write("more.toml", more);
    let text = folder.run("patterns p.toml more.toml").ok().stdout;
    for words in [
        "It is a morph of pattern 3, lines.",
        "It is minimal",
        "without r9c9",
        "at most 1 guardian.",
        "of eleven's 630",
        "| X . . | . . . | . . . |",
    ] {
        assert!(text.contains(words), "{words}: {text}");
    }
    assert!(!folder.run("patterns p.toml --format svg").ok().stdout.contains("<b>"));
    assert!(folder.run("patterns").ok().stdout.contains("cyclic_tridagon"));
    folder.run("patterns --impossible -o 630.toml").ok();
    let reviews = objects(&folder.run("patterns 630.toml --format json").ok().stdout);
    assert_eq!(reviews.len(), 630);
    for review in reviews {
        assert!(review["minimal"] == true && review["morph_of"].is_null());
        assert_eq!(review["listed_as"].as_str().unwrap().to_lowercase(), review["name"]);
    }
}

#[test]
#[ignore = "a long check"]
fn the_630_have_the_forums_names() {
    let path = shared("labelled/impossible-630.txt");
    let drawn = |review: &Value| {
        let cells: sudoku_trawl::grid::Cells = review["cells"].as_str().unwrap().parse().unwrap();
        let marks = sudoku_trawl::grid::Cell::all().map(|cell| if cells.contains(cell) { 'X' } else { '.' });
        format!("{} {}", review["listed_as"].as_str().unwrap(), marks.collect::<String>())
    };
    let ours = objects(&Folder::new().run("patterns --impossible --format json").ok().stdout);
    assert!(ours.iter().map(drawn).eq(std::fs::read_to_string(path).unwrap().lines()));
}

#[test]
#[ignore = "a long check"]
fn every_expected_value_is_met_under_morphs_too_and_a_sample_of_the_findings_verifies() {
    let (table, patterns) = (shared("expected/frames.tsv"), shared("expected/frames.toml"));
    let (folder, table) = (Folder::new(), std::fs::read_to_string(table).unwrap());
    let lines: Vec<Vec<&str>> = table.lines().map(|line| line.split('\t').collect()).collect();
    folder.write("p.toml", std::fs::read(patterns).unwrap());
    let puzzles = lines[1..].iter().map(|line| line[0].parse::<Puzzle>().unwrap());
    let both =
        puzzles.zip(0..).map(|(puzzle, seed)| format!("{puzzle}\n{}\n", Morph::random(seed).puzzle(&puzzle)));
    folder.write("in.txt", both.collect::<String>());
    folder.run("scan in.txt -o t.parquet --with floors-5,impossible --patterns p.toml").ok();
    let rows = folder.rows("t.parquet");
    assert_eq!(rows.len(), 2 * (lines.len() - 1));
    for (index, row) in rows.iter().enumerate() {
        for (name, expected) in lines[0].iter().zip(&lines[1 + index / 2]).skip(1) {
            let found = row[*name].as_u64().or(row[*name].as_bool().map(u64::from));
            assert_eq!(found, expected.parse().ok(), "{name} of {}", row["puzzle"]);
        }
    }
    folder.write(
        "some.txt",
        lines[1..].iter().step_by(15).map(|line| format!("{}\n", line[0])).collect::<String>(),
    );
    folder.run("scan some.txt -o t.parquet --findings f.parquet --only tridagon --with floors,impossible --patterns p.toml").ok();
    assert!(folder.run("verify f.parquet").ok().stdout.contains(" 0 rejected"));
}

#[test]
#[ignore = "a long check"]
fn berthiers_list_and_the_totals_of_the_manual_are_met() {
    let files =
        ["hardest/eleven-26370.txt", "labelled/eleven-26370.impossible.txt", "hardest/te3-mith-1000.txt"];
    let [eleven, labels, mith] = files.map(shared);
    let folder = Folder::new();
    let scan = |path: &std::path::Path| {
        folder.write("in.txt", std::fs::read(path).unwrap());
        folder.run("scan in.txt -o t.parquet --with impossible").ok();
        folder.rows("t.parquet")
    };
    let count =
        |rows: &[Value], name: &str, value: Value| rows.iter().filter(|row| row[name] == value).count();
    let (rows, labels) = (scan(&eleven), std::fs::read_to_string(labels).unwrap());
    assert_eq!(
        column(&rows, "impossible_pattern"),
        labels.lines().map(|label| label.trim() == "1").collect::<Value>()
    );
    assert!((1..8).all(|guardians| count(&rows, "impossible_guardians", guardians.into()) == 0));
    assert_eq!(
        (count(&rows, "cyclic_tridagon", true.into()), count(&rows, "any_pattern", false.into())),
        (9233, 1549)
    );
    let unnamed = rows.iter().filter(|row| row["any_pattern"] == false);
    folder.write(
        "in.txt",
        unnamed.map(|row| format!("{}\n", row["puzzle"].as_str().unwrap())).collect::<String>(),
    );
    folder.run("scan in.txt -o t.parquet --with floors").ok();
    let rows = folder.rows("t.parquet");
    let beyond_two = rows.iter().filter(|row| row["floors_4"] != row["floors_2"]).count();
    assert_eq!((rows.len() - count(&rows, "floors_4", 0.into()), beyond_two), (1414, 1384));
    let rows = scan(&mith);
    let counts: Vec<_> =
        (1..=8).map(|guardians| count(&rows, "impossible_guardians", guardians.into())).collect();
    assert_eq!(
        (counts, count(&rows, "cyclic_tridagon", true.into())),
        (vec![327, 294, 187, 100, 60, 26, 5, 1], 1000)
    );
}
