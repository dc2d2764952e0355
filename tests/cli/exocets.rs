//! Published exocet eliminations, `--with more-exocets`, and findings as a reader is given them.

use serde_json::{Value, json};
use sudoku_trawl::grid::Candidates;

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, GOLDEN_NUGGET, column};

/// By eleven.
pub const ELEV_91: &str = "1......8...71....6.9.....5...56....7..17.4..5......34.57.2.............2..2.61...";
/// It has many clues, and so many trivial exocets.
const CLUE_RICH: &str = "6....7.8.8..2..7.9......25.....5.3..54..8..61..9.4.....18......9.4..8..2.6.5....8";

/// Each comment, with the puzzle or position under it.
pub fn published() -> Vec<(&'static str, &'static str)> {
    let lines: Vec<&str> = include_str!("eliminations.txt").lines().skip(1).collect();
    lines.chunks(2).map(|two| (two[0], two[1])).collect()
}

fn findings(input: &str, options: &str) -> Vec<Value> {
    let shown = Folder::new().pipe(&format!("show --format json {options}"), input).ok().stdout;
    serde_json::from_value(serde_json::from_str::<Value>(&shown).unwrap()["findings"].take()).unwrap()
}

fn removed<'a>(findings: impl IntoIterator<Item = &'a Value>) -> Candidates {
    findings
        .into_iter()
        .map(|finding| serde_json::from_value::<Candidates>(finding["eliminations"].clone()).unwrap())
        .collect()
}

/// The eliminations that close the findings of a text.
fn printed(text: &str) -> Candidates {
    text.split([' ', '\n'])
        .filter(|word| word.contains("<>"))
        .map(|word| word.trim_end_matches(['.', ',']).parse::<Candidates>().unwrap())
        .collect()
}

#[test]
fn every_published_elimination_is_made_by_its_pattern_and_verifies() {
    for (comment, input) in published() {
        let pattern = match comment[2..].split([':', ',']).next().unwrap() {
            "Scenarios" => "exocet_scenarios",
            "A weak exocet" => "floors",
            "Guardian scenarios" => "tridagon_scenarios",
            name => name,
        };
        let wanted: Candidates = comment.split("=>").nth(1).unwrap().parse().unwrap();
        let missing = wanted - removed(&findings(input, &format!("--pattern {pattern}")));
        assert!(missing.is_empty(), "{comment}: {missing}");
        let folder = Folder::new();
        let json = folder.pipe("show --format json --with more-exocets", input).ok().stdout;
        assert!(folder.pipe("verify", json).ok().stdout.contains(" 0 rejected"));
    }
}

#[test]
fn scenarios_leave_out_what_the_abi_loop_rules_out_if_the_puzzle_is_known_to_be_unique() {
    let study = findings(FATA_MORGANA, "--pattern exocet_scenarios").remove(0);
    assert_eq!(
        (&study["evidence"]["ruled_out"], &study["evidence"]["survivors"]),
        (&json!(["13", "16"]), &json!(["36"]))
    );
    let text = Folder::new().run(&format!("show {FATA_MORGANA}")).ok().stdout;
    let grid: String =
        text.lines().filter(|line| line.starts_with(['|', '+'])).flat_map(|line| [line, "\n"]).collect();
    let study = findings(&grid, "--pattern exocet_scenarios").remove(0);
    // Basics refute 16 in both orders, but only uniqueness refutes 13.
    assert_eq!(study["evidence"]["survivors"], json!(["13", "36"]));
}

#[test]
fn the_wider_flags_come_on_request_and_change_no_other_column() {
    let folder = Folder::new();
    let puzzles =
        published().into_iter().filter(|(comment, input)| comment.contains("_exocet") && input.len() == 81);
    folder.write("in.txt", puzzles.flat_map(|(_, puzzle)| [puzzle, "\n"]).collect::<String>());
    folder.run("scan in.txt -o plain.parquet").ok();
    folder.run("scan in.txt -o more.parquet --with more-exocets --findings findings.parquet").ok();
    let (plain, mut more) = (folder.rows("plain.parquet"), folder.rows("more.parquet"));
    let names = ["short_exocet", "wide_exocet", "grouped_exocet"];
    for (row, name) in names.into_iter().enumerate() {
        assert_eq!(more[row][name], true, "{name}");
        assert!(
            column(&folder.rows("findings.parquet"), "pattern").as_array().unwrap().contains(&name.into())
        );
    }
    more.iter_mut()
        .for_each(|row| row.as_object_mut().unwrap().retain(|name, _| !names.contains(&name.as_str())));
    assert_eq!(more, plain);
    folder.run("verify findings.parquet").ok();
}

#[test]
fn a_path_keeps_its_exocet_when_the_base_narrows_to_a_pair() {
    // At its usual rating, easy chains get to its eliminations first.
    let options = "--enable exocet --exotic-rating short_exocet=6.0 --disable nested --format json";
    let path = Folder::new().run(&format!("solve {FATA_MORGANA} {options}")).ok().stdout;
    let path: Value = serde_json::from_str(&path).unwrap();
    let steps = path["steps"].as_array().unwrap();
    let short = steps.iter().find(|step| step["technique"] == "short_exocet").unwrap();
    let evidence = &short["finding"]["evidence"];
    assert_eq!((&evidence["base"], &evidence["digits"]), (&json!(["r5c4", "r5c6"]), &json!("36")));
    assert_eq!(path["solved"], true);
}

#[test]
fn the_text_counts_what_adds_nothing_and_loses_no_elimination() {
    let folder = Folder::new();
    for puzzle in [CLUE_RICH, ELEV_91, EASTER_MONSTER, GOLDEN_NUGGET] {
        let show =
            |options: &str| folder.run(&format!("show {puzzle} --with more-exocets {options}")).ok().stdout;
        let after_grid = |text: &str| text.rsplit_once("-+\n").unwrap().1.to_owned();
        let (main, all, json) =
            (after_grid(&show("")), after_grid(&show("--all")), findings(puzzle, "--with more-exocets"));
        let titles = |text: &str| {
            text.lines()
                .filter(|line| line.starts_with(char::is_alphabetic) && !line.starts_with("Not shown"))
                .count()
        };
        assert_eq!(
            (titles(&all), printed(&all), printed(&main)),
            (json.len(), removed(&json), removed(&json))
        );
        let note: String = main.lines().filter(|line| line.starts_with("Not shown without --all")).collect();
        assert_eq!(
            titles(&main) + note.split(' ').filter_map(|word| word.parse::<usize>().ok()).sum::<usize>(),
            json.len()
        );
    }
    let text = folder.run(&format!("show {CLUE_RICH}")).ok().stdout;
    assert!(text.contains("69 findings that remove nothing") && !text.contains("Exocet property"), "{text}");
}

#[test]
fn a_double_exocet_leads_and_is_given_once() {
    let folder = Folder::new();
    for options in ["", "--pattern double-exocet"] {
        let text = folder.run(&format!("show {ELEV_91} {options}")).ok().stdout;
        let findings = text.rsplit_once("-+\n\n").unwrap().1;
        assert!(
            findings.starts_with("Double exocet: ") && findings.matches("Double exocet").count() == 1,
            "{text}"
        );
        assert!(!findings.contains("Junior exocet") && !findings.contains("Complementary"), "{text}");
    }
}

#[test]
fn proofs_name_their_parts() {
    let flowing = |arguments: &str| {
        Folder::new().run(arguments).ok().stdout.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let text = flowing(&format!("show {FATA_MORGANA}"));
    for part in [
        "cross lines c2, c5 and c8",
        "cover houses: 1 in r19; 3 in r29; 6 in r18",
        "r4c8 and r6c2, which cannot",
        "Rule out {1,3} in r5c46",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
    let abi = findings(FATA_MORGANA, "--pattern abi_loop").remove(0);
    for rectangle in abi["evidence"]["rectangles"].as_array().unwrap() {
        let cells: sudoku_trawl::grid::Cells = serde_json::from_value(rectangle["cells"].clone()).unwrap();
        assert!(text.contains(&cells.to_string()), "{cells}");
    }
    assert!(flowing(&format!("show {ELEV_91}")).contains("take it from the two cover houses"));
}

#[test]
fn a_hard_path_is_wrapped_has_its_grids_and_points_to_the_patterns() {
    let folder = Folder::new();
    let text = folder.run(&format!("solve {FATA_MORGANA} --disable nested")).ok().stdout;
    assert_eq!(
        text.matches("With --enable exotic, a pattern applies here: Junior exocet (8.5)").count(),
        1,
        "{text}"
    );
    let puzzle = crate::rate::JELLYFISH[0];
    let text = folder.run(&format!("solve {puzzle} --disable fish")).ok().stdout;
    assert!(text.lines().all(|line| line.len() <= 100), "{text}");
    assert!(text.find("+--").unwrap() < text.find("  1. ").unwrap());
    let easy = folder.run(&format!("solve {puzzle}")).ok().stdout;
    assert!(!easy.contains("+--") && !easy.contains("--enable"));
    assert!(
        !folder
            .run(&format!("solve {FATA_MORGANA} --enable loop --disable nested"))
            .ok()
            .stdout
            .contains("--enable")
    );
}
