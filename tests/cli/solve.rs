//! `trawl solve`.

use serde_json::{Value, json};
use sudoku_trawl::grid::{Cell, Digit, Puzzle};

use crate::common::{EASTER_MONSTER, Folder};
use crate::rate::{AMBIGUOUS, JELLYFISH, SOLVED};
use crate::steps::start;

fn solve(arguments: &str) -> Value {
    serde_json::from_str(&Folder::new().run(&format!("solve --format json {arguments}")).ok().stdout).unwrap()
}

fn techniques(answer: &Value) -> Vec<&str> {
    answer["steps"].as_array().unwrap().iter().map(|step| step["technique"].as_str().unwrap()).collect()
}

#[test]
fn the_path_as_text_has_each_step_s_effect_and_reason() {
    let folder = Folder::new();
    let text = folder.run(&format!("solve {}", JELLYFISH[0])).ok().stdout;
    let first = "  1.  5.2 Jellyfish in r1c467 r589c3467 => r1c58<>3, r5c189<>3, r8c19<>3, r9c58<>3\n          \
                 In columns 3, 4, 6 and 7 every 3 lies in rows 1, 5, 8 and 9, which can hold no other 3.\n";
    assert!(text.contains(first) && text.contains("The hardest: Jellyfish, 5.2."), "{text}");
    assert!(text.ends_with(&format!("{}\n", start(JELLYFISH[0]).solution())));
    assert!(folder.run(&format!("solve {} --next", JELLYFISH[0])).ok().stdout.ends_with(first));
    assert!(folder.run(&format!("solve {SOLVED}")).ok().stdout.contains("nothing to solve"));
    let stuck = folder.run(&format!("solve {EASTER_MONSTER} --disable nested")).ok().stdout;
    assert!(stuck.contains("no enabled technique applies"), "{stuck}");
}

#[test]
fn next_all_steps_and_one_technique_agree_with_the_path() {
    let path = solve(JELLYFISH[0]);
    assert_eq!(
        (&path["status"], &path["solved"], &path["ratings"]["er"]),
        (&json!("ok"), &json!(true), &json!(5.2))
    );
    assert_eq!(solve(&format!("{} --next", JELLYFISH[0]))["steps"], json!([path["steps"][0]]));
    let all = solve(&format!("{} --all-steps", JELLYFISH[0]));
    assert_eq!(all["steps"][0], path["steps"][0]);
    assert!(techniques(&all).contains(&"dynamic_forcing"));

    let later = solve(&format!("{} --technique Full-House", JELLYFISH[0]));
    let after = later["after"].as_u64().unwrap() as usize;
    assert!(after > 0 && techniques(&later).iter().all(|&name| name == "full_house"));
    assert_eq!(later["steps"][0], path["steps"][after]);
    let exotic = solve(&format!("{EASTER_MONSTER} --technique domino_loop --next"));
    assert_eq!(exotic["steps"][0]["finding"]["pattern"], "sk_loop");
    assert_eq!(exotic["steps"][0]["eliminations"].as_array().unwrap().len(), 13);
    Folder::new().run(&format!("solve {SOLVED} --technique z-wing")).says(2, "xyz_wing");
    Folder::new().run(&format!("solve {SOLVED} --technique bug_1 --disable uniqueness")).says(2, "disabled");
    for extra in ["locked_pair", "hidden_rectangle"] {
        let run = Folder::new().run(&format!("solve {SOLVED} --technique {extra} --explainer"));
        run.says(2, &format!("Sudoku Explainer has no {extra}"));
    }
}

#[test]
fn several_solutions_are_shown_and_no_step_is_made() {
    let run = Folder::new().run(&format!("solve {AMBIGUOUS} --format json")).says(1, "multiple solutions");
    let answer: Value = serde_json::from_str(&run.stdout).unwrap();
    let grids = [0, 1].map(|index| answer["solutions"][index].as_str().unwrap().parse::<Puzzle>().unwrap());
    assert!(
        grids[0] != grids[1] && answer["status"] == "multiple_solutions" && answer.get("steps").is_none()
    );
    for grid in grids {
        assert!(grid.clash().is_none() && grid.clues().len() == 81);
        assert!(
            AMBIGUOUS
                .parse::<Puzzle>()
                .unwrap()
                .givens()
                .all(|given| grid.get(given.cell) == Some(given.digit))
        );
    }
}

#[test]
fn without_a_solution_the_clash_is_shown() {
    let shown =
        |puzzle: String| Folder::new().run(&format!("solve {puzzle:.<81}")).says(1, "argument 1").stdout;
    assert!(shown("1.1".into()).contains("1 is given twice in row 1"));
    assert!(shown("12345678.........9".into()).contains("r1c9 has no candidate"));
    assert!(shown("1234567..........9.......9".into()).contains("given twice"));
    assert!(
        shown(format!("{:.<33}{:.<10}{:.<17}{:.<10}8", "123456", "8", "9", "9"))
            .contains("after the singles r1c7=7, r1c8 has no candidate")
    );
    // 4 is a candidate of r1c2, but is not its digit.
    assert_ne!(start(EASTER_MONSTER).solution().get(Cell::at(0, 1)), Digit::new(4));
    assert!(shown(format!("14{}", &EASTER_MONSTER[2..])).contains("no grid has all of r1c1=1 r1c2=4"));
}
