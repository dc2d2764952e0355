//! `show`, `floors` and `verify`.

use serde_json::{Value, json};

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, GOLDEN_NUGGET};

/// By champagne.
const H1521: &str = "98.7.....7.6...8...54......6..8..3......9..2......4..1.3.6..7......5..9......1..4";
/// By ronk.
const BLOCK: &str = "\
16 Truths = {5689N47 47N5689}
16 Links = {7r4 8r7 3c4 6c7 125b5 459b6 249b8 125b9}
16 Eliminations --> r4c23<>7, r5c69<>5, r7c13<>8, r8c69<>2, r23c4<>3, r69c5<>2, r13c7<>6,
r69c8<>5
";

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn patterns(arguments: &str) -> Vec<String> {
    let shown = objects(&Folder::new().run(&format!("show --format json {arguments}")).ok().stdout);
    shown[0]["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["pattern"].as_str().unwrap().into())
        .collect()
}

#[test]
fn show_gives_the_basics_the_grid_and_each_finding() {
    let text = Folder::new().run(&format!("show {FATA_MORGANA}")).ok().stdout;
    let parts = [
        "hidden single in box 5: r5c5=5",
        "| 7     12346 2469   | 136    5     136   |",
        "Junior exocet: base r5c46 (136), targets r4c2 r6c8",
        "1 in r19; 3 in r29; 6",
        "=> r4c2<>24",
    ];
    let places = parts.map(|part| text.find(part).unwrap_or_else(|| panic!("no {part} in {text}")));
    assert!(places.is_sorted());
}

#[test]
fn show_as_json_gives_one_object_a_line_and_goes_on_past_a_bad_puzzle() {
    let list = format!("{FATA_MORGANA}\n{}\n{GOLDEN_NUGGET}\n", ".".repeat(81));
    let run = Folder::new().pipe("show --format json", list).says(1, ":2: the puzzle has multiple solutions");
    let shown = objects(&run.stdout);
    assert_eq!(shown.iter().map(|object| &object["line"]).collect::<Vec<_>>(), [1, 3]);
    let junior = &shown[0]["findings"][0];
    assert_eq!(
        (&junior["pattern"], &junior["eliminations"]),
        (&json!("junior_exocet"), &json!(["2r4c2", "4r4c2"]))
    );
    assert_eq!(junior["evidence"]["base"], json!(["r5c4", "r5c6"]));
}

#[test]
fn a_puzzle_without_one_solution_says_which_it_is() {
    for (start, words) in
        [("11", "contradictory"), ("12345678.........9", "no solution"), ("1", "multiple solutions")]
    {
        for command in ["show", "floors"] {
            assert_eq!(Folder::new().run(&format!("{command} {start:.<81}")).says(1, words).stdout, "");
        }
    }
}

#[test]
fn pattern_narrows_by_pattern_flag_or_family() {
    assert_eq!(patterns(&format!("{EASTER_MONSTER} --pattern v-loop")), ["sk_loop"]);
    assert_eq!(
        patterns(&format!("{EASTER_MONSTER} --pattern loop,msls")),
        ["sk_loop", "v_loop_scenarios", "msls"]
    );
    assert!(patterns(&format!("{EASTER_MONSTER} --pattern tridagon")).is_empty());
    assert_eq!(patterns(&format!("{H1521} --pattern virus-chain")), ["virus_chain"; 2]);
    assert!(!patterns(H1521).contains(&"virus_chain".into()));
    Folder::new().run(&format!("show {H1521} --pattern shark")).says(2, "choose from abi_loop");
}

#[test]
fn what_show_prints_is_read_back_by_show_and_by_verify() {
    let folder = Folder::new();
    let text = folder.run(&format!("show {H1521} --all")).ok().stdout;
    assert!(BLOCK.lines().take(2).all(|line| text.contains(line)));
    assert_eq!(folder.pipe("verify", text.clone()).ok().stdout.matches("rank 0, ").count(), 5);
    let grid: String =
        text.lines().filter(|line| line.starts_with(['|', '+'])).flat_map(|line| [line, "\n"]).collect();
    let json = folder.pipe("show --format json", grid).ok().stdout;
    assert_eq!(objects(&json)[0]["puzzle"], Value::Null);
    assert!(folder.pipe("verify", json).ok().stdout.contains("6 findings accepted, 0 rejected"));
}

#[test]
fn verify_checks_json_and_tables_and_names_what_it_rejects() {
    let folder = Folder::new();
    folder.write("list.txt", format!("{FATA_MORGANA}\n{EASTER_MONSTER}\n"));
    folder.run("scan list.txt -o table.parquet --findings findings.parquet").ok();
    assert!(
        folder
            .run("verify findings.parquet")
            .ok()
            .stdout
            .contains("10 findings accepted, 0 rejected, in 2 puzzles")
    );
    folder.run("verify table.parquet").says(1, "where one of findings is needed");
    folder.run("show list.txt -o shown.json").ok();
    let json = String::from_utf8(folder.read("shown.json")).unwrap();
    let utf16: Vec<u8> = format!("\u{feff}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(folder.pipe("verify", utf16).ok().stdout.contains("10 findings accepted"));
    let run = folder.pipe("verify", json.replacen("\"2r4c2\"", "\"1r4c2\"", 1)).says(1, "rejected: 1 of 10");
    assert!(
        run.stdout.contains(
            "list.txt:1: finding 1 (junior_exocet) is rejected: the evidence does not remove 1r4c2"
        )
    );
    folder.pipe("verify", json.replacen("sk_loop", "shark", 1)).says(1, "rejected: 1 of 10");
    folder.pipe("verify", &json[..json.len() - 9]).says(1, "line 2");
    folder.pipe("verify", "").says(1, "no findings");
    folder.pipe("verify", json.replace("\"puzzle\"", "\"puzle\"")).says(1, "missing field `puzzle`");

    folder.write("wrong.json", json.replacen("\"2r4c2\"", "\"1r4c2\"", 1));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(folder.command("verify wrong.json").stdout(writer).output().unwrap().status.code(), Some(1));
}

#[test]
fn verify_judges_truths_and_links_as_typed_or_pasted() {
    let folder = Folder::new();
    let typed = |truths: &str, links: &str| -> crate::common::Run {
        folder
            .command(&format!("verify {H1521}"))
            .args(["--truths", truths, "--links", links])
            .output()
            .unwrap()
            .into()
    };
    let verdict = typed("3678R5689", "3C4 6C7 378B4 678B7 r69c58 r58c69").ok().stdout;
    assert!(
        verdict.contains("rank 0, 16 truths and 16 links, pure\n  16 Eliminations --> r4c23<>7"),
        "{verdict}"
    );
    assert!(
        typed("3678R5689", "3C4 378B4 678B7 r69c58 r58c69")
            .says(1, "rejected")
            .stdout
            .contains("more truths than links: 6r5c7")
    );
    assert!(
        typed("3678R5689", "3C4 6C7 25C9 378B4 678B7 r69c58 r58c69")
            .says(1, "rejected")
            .stdout
            .contains("not rank 0: there are 16 truths and 18 links")
    );
    typed("3678X5", "3C4").says(2, "--truths: \"3678X5\" is not");

    folder.write("block.txt", BLOCK);
    assert!(folder.run(&format!("verify {H1521} --logic block.txt")).ok().stdout.contains("16 Eliminations"));
    folder.run("verify block.txt").says(1, "need a position");
    let pasted = folder
        .pipe("verify --format json", format!("{H1521} # 7658;GP;H1521\n\nronk wrote:\n{BLOCK}"))
        .ok()
        .stdout;
    assert_eq!(objects(&pasted)[0]["eliminations"].as_array().unwrap().len(), 16);
    let boast = folder
        .pipe("verify", format!("{H1521}\n{}", BLOCK.replace("r69c8<>5", "r69c8<>6")))
        .says(1, "rejected");
    assert!(boast.stdout.contains("does not remove 6r6c8 6r9c8"));
    for (claim, reason) in
        [("r69c8<>5\nr1c3<>1", "does not remove 1r1c3"), ("r69c8<>5, r1c1=5", "do not then place 5r1c1")]
    {
        let run = folder
            .pipe("verify", format!("{H1521}\n{}", BLOCK.replace("r69c8<>5", claim)))
            .says(1, "rejected");
        assert!(run.stdout.contains(reason), "{run:?}");
    }
    folder.run(&format!("verify {H1521}")).says(2, "--truths");
    let forum = format!(
        "{H1521}\nsets\n12459R4 12459R7 12459C4 12459C7\nlinksets\n125B5 459B6 249B8 125B9 r1c7 r2c4 r3c4 r3c7 r4c2 r4c3 r7c1 r7c3\n"
    );
    assert!(folder.pipe("verify", forum).ok().stdout.contains("20 truths"));
}

#[test]
fn floors_prints_one_set_or_ranks_them_all() {
    let folder = Folder::new();
    let text = folder.run(&format!("floors {GOLDEN_NUGGET} 1247")).ok().stdout;
    assert!(
        text.contains("Combinations: 80\nPotential: 1 --> r7c9<>3")
            && text.contains(" X ")
            && text.contains("1247+")
    );
    let ranked = objects(&folder.run(&format!("floors {H1521} --format json")).ok().stdout).remove(0);
    let potentials: Vec<usize> = ranked["floors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|set| set["potential"].as_array().unwrap().len())
        .collect();
    assert!(potentials.len() == 372 && potentials.is_sorted_by(|one, next| one >= next));
    assert_eq!(
        (&ranked["floors"][1]["digits"], &ranked["floors"][1]["combinations"]),
        (&json!("3678"), &json!(224))
    );
    let ranked = objects(&folder.run(&format!("floors {GOLDEN_NUGGET} --own --format json")).ok().stdout);
    let sets = ranked[0]["floors"].as_array().unwrap();
    assert!(sets.iter().map(|set| set["own_potential"].as_array().unwrap().len()).rev().is_sorted());
    let own = |digits: &str| &sets.iter().find(|set| set["digits"] == digits).unwrap()["own_potential"];
    assert!(own("1247") == &json!(["3r7c9"]) && !own("12347").to_string().contains("3r7c9"));
    folder.run(&format!("floors {H1521} 30")).says(2, "digits from 1 to 9");
}

#[test]
fn show_floors_and_solve_take_their_format_from_the_output_s_name() {
    let folder = Folder::new();
    folder.write("in.txt", H1521);
    for (command, options) in [("show", ""), ("floors", "3678"), ("solve", "--next --disable nested")] {
        let run = |input: &str, more: &str| folder.run(&format!("{command} {input} {options} {more}"));
        for (output, format) in
            [("out.JSON", "json"), ("out.txt", "text"), ("out.json --format text", "text")]
        {
            run("in.txt", &format!("-o {output}")).ok();
            let expected = run("in.txt", &format!("--format {format}")).ok().stdout;
            assert_eq!(folder.read(output.split(' ').next().unwrap()), expected.as_bytes(), "{command}");
        }
        run("in.txt", "-o in.txt").says(1, "also an input");
        run(&H1521[1..], "-o in.txt").says(1, "80 cells");
        assert_eq!(folder.read("in.txt"), H1521.as_bytes());
    }
}
