//! The files and posts that `verify` reads, and what it writes. Its verdicts on findings are tested beside `show`.

use serde_json::Value;

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, Run, gzip};
use crate::exocets::{ELEV_91, published};

/// By champagne, with ronk's truths and links.
const H1521: &str = "98.7.....7.6...8...54......6..8..3......9..2......4..1.3.6..7......5..9......1..4";
const SETS: &str = "16 Sets = {5689N47 47N5689}\n16 Links = {7r4 8r7 3c4 6c7 125b5 459b6 249b8 125b9}";

fn exocet(puzzle: &str, text: &str) -> Run {
    Folder::new()
        .command(&format!("verify {puzzle} --format json --exocet"))
        .arg(text)
        .output()
        .unwrap()
        .into()
}

fn pattern(run: Run) -> Value {
    serde_json::from_str::<Value>(&run.ok().stdout).unwrap()["pattern"].take()
}

#[test]
fn findings_and_posts_may_be_packed_or_marked() {
    let folder = Folder::new();
    for format in ["json", "text"] {
        let shown = folder.run(&format!("show {EASTER_MONSTER} --format {format}")).ok().stdout;
        let verdicts = folder.pipe("verify", shown.as_str()).ok().stdout;
        assert!(verdicts.contains("0 rejected") || verdicts.contains("rank 0, "), "{verdicts}");
        let marked = format!("\u{feff}{}", shown.replace('\n', "\r\n"));
        for bytes in [gzip(&shown), gzip(&marked), zstd::encode_all(shown.as_bytes(), 1).unwrap()] {
            assert_eq!(folder.pipe("verify", bytes).ok().stdout, verdicts);
        }
        folder.write("cut.gz", &gzip(&shown)[..200]);
        folder.run("verify cut.gz").says(1, "cut.gz: damaged gzip");
    }
}

#[test]
fn claims_are_checked_however_they_are_written() {
    let folder = Folder::new();
    for form in [
        "\n--> (7r4) => CLAIM",
        "\n\nwhich gives\n--> [4n2] => r4c3<>7, (7r4*7c2) => CLAIM",
        " --> CLAIM",
        "\n=> CLAIM.",
        "\nCLAIM",
        "\nRank 0\n\n==> r4c3 <> 7; CLAIM",
        "\n2 Eliminations, 0 Assignments -->\n(7r4) => r4c3<>7,\n(7r4) => CLAIM[/code]",
    ] {
        let run = |claim| folder.pipe("verify", format!("{H1521}\n{SETS}{}\n", form.replace("CLAIM", claim)));
        assert_eq!(run("r4c2<>7").ok().stderr, "", "{form}");
        assert!(run("r4c2<>1").says(1, "rejected").stdout.contains("does not remove 1r4c2"), "{form}");
    }
    folder
        .pipe("verify", format!("{H1521}\n{SETS}\n--> r4c2<>x\n"))
        .says(1, "standard input:4: \"r4c2<>x\" is not");
}

#[test]
fn a_claim_without_an_argument_is_false_or_not_checked_and_fails_either_way() {
    let folder = Folder::copy_of("faults");
    let post = format!("{FATA_MORGANA}\nbase r5c46 target r4c2 r6c8 => r4c2<>24\n\nAnd then:\n");
    for (line, verdict) in [
        ("(1)r1c3 = (1)r2c2 => r1c1<>2", "not checked"),
        ("[u]So -3 r1c9![/u]", "false: the only solution has 3r1c9"),
        ("b1p1<>2", "not checked"),
        ("r1c9<>3", "false: the only solution has 3r1c9"),
        ("so r1c1=1, r5c5<>5", "false: the only solution has 5r5c5, and does not have 1r1c1"),
        ("if r1c1=1, all fails", "not checked"),
        ("r1c1=1 => r1c2<>5", "not checked"),
        ("a chain => r1c1 is 4", "not checked"),
    ] {
        let run = folder.pipe("verify", format!("{post}{line}\n")).says(1, "error");
        assert!(run.stdout.contains(&format!("input:5: {verdict}")), "{run:?}");
    }
    folder.pipe("verify", format!("{post}As shown, r4c2<>4 and r1c1<>3\n")).ok();
    assert!(folder.run("verify post-false.txt").says(1, "rejected: 1 of 2").stdout.contains(":5: false"));
    folder.write("logic.txt", "base r5c46 target r4c2 r6c8\n\nand so r1c1<>2\n");
    let run = folder.run(&format!("verify {FATA_MORGANA} --logic logic.txt --format json"));
    assert!(run.says(1, "could not be checked: 1").stdout.contains(r#""checked":false"#));
}

#[test]
fn a_false_step_is_found_among_basics_in_a_grid_and_in_a_path() {
    let folder = Folder::new();
    let easy = "....7.96...2...7.......8...48.....5.9...2....5...6..4..74..5...8.3.........39.6..";
    let shown = |format| folder.run(&format!("show {easy} --format {format}")).ok().stdout;
    folder.pipe("verify", shown("text")).ok();
    assert!(
        folder
            .pipe("verify", shown("text").replace("r8c2=9", "r8c2=5"))
            .says(1, "rejected")
            .stdout
            .contains(":4: false")
    );
    folder
        .pipe("verify", shown("json").replace("\"placed\":\"9r8c2", "\"placed\":\"5r8c2"))
        .says(1, "rejected");

    let post = folder.run(&format!("show {FATA_MORGANA} --pattern junior_exocet")).ok().stdout;
    let run = folder.pipe("verify", post.replacen("| 2458 ", "| 248  ", 1));
    assert!(run.says(1, "rejected").stdout.contains("this grid is false: the only solution has 5r1c1"));

    let later = post.replacen("| 2458 ", "| 458  ", 1);
    folder.pipe("verify", later.clone()).says(0, "taken on trust");
    folder.pipe("verify", later + "A chain gives r1c1<>2\n").says(1, "could not be checked: 1");

    let path = folder.run(&format!("solve {easy}")).ok().stdout;
    assert!(folder.pipe("verify", path.clone()).ok().stdout.ends_with("reach the solution: 1 of 1\n"));
    assert!(
        folder
            .pipe("verify", path.replace("r8c2=9", "r8c2=5"))
            .says(1, "rejected: 1 of")
            .stdout
            .contains("false")
    );
}

#[test]
fn no_false_claim_passes_in_silence() {
    let folder = Folder::new();
    let run = |form: &str| {
        folder
            .pipe("verify", format!("{ELEV_91}\n{}\n", form.replace("EXOCET", "base r7c56 target r8c3r9c9")))
    };
    for form in [
        "EXOCET\n-4r8c3",
        "EXOCET, so -4r8c3.",
        "EXOCET => (-4r8c3)",
        "EXOCET\n[b]=> r8c3<>4[/b]\n[code]\n[/code]",
        "Junior exocet: EXOCET => r8c3<>4\n  A fine one.",
        "Junior exocet: EXOCET, so r8c3<>4\n  => r8c3<>6",
    ] {
        assert!(run(form).says(1, "rejected").stdout.contains("does not remove 4r8c3"), "{form}");
    }
    for form in ["EXOCET\nr8c3=3", "EXOCET, so r8c3=3", "EXOCET\nr8c3 = 3"] {
        assert!(run(form).says(1, "rejected").stdout.contains("do not then place 3r8c3"), "{form}");
    }
    run("EXOCET\ndigits 1234").says(1, "rejected");
    run("base r7c56\ntarget r8c3r9c9\ndigits 3489").ok();
    assert_eq!(run("EXOCET, so -6r8c3.").ok().stderr, "");
    assert!(run("EXOCET\nThen a chain:\n=> -4r8c3").says(1, "error").stdout.contains("standard input:4: "));
}

#[test]
fn an_exocet_is_read_as_the_forum_writes_it() {
    for text in [
        "base r7c56 target r8c3r9c9 digits 3489",
        "Base: R7C5, R7C6 (3489); targets r8c3 and r9c9",
        "JE base 3489r7c56 targets r9c9,r8c3",
    ] {
        assert_eq!(pattern(exocet(ELEV_91, text)), "junior_exocet", "{text}");
    }
    let both = "base r7c56 target r8c3r9c9, base r9c12 target r7c9r8c4 => r7c3=6";
    assert_eq!(pattern(exocet(ELEV_91, both)), "double_exocet");
    assert_eq!(pattern(exocet(FATA_MORGANA, "base r5c46 target r4c2 r6c8 => r4c2<>1")), "exocet_scenarios");
    let blonde = ".......12........3..23..4....18....5.6..7.8.......9.....85.....9...4.5..47...6...";
    assert_eq!(pattern(exocet(blonde, "base r12c7 target r4c8 r7c89")), "twin_exocet");
    for (text, reason) in [
        ("base r7c56 target r8c3r9c1", "passes through the base and no target"),
        ("base r7c56 target r8c3r9c9 digits 348", "holds 3489, not 348"),
        ("base r7c56 target r8c3", "a target for each base cell"),
        ("base r7c56 target r8c3r9c9 => r7c3<>6", "does not remove 6r7c3"),
    ] {
        let run = exocet(ELEV_91, text).says(1, "rejected");
        assert!(run.stdout.contains(reason), "{run:?}");
    }
    exocet(ELEV_91, "r7c56").says(2, "--exocet: \"r7c56\" is not an exocet such as");

    let folder = Folder::new();
    let post = format!(
        "{FATA_MORGANA}\nHere the base is r5c46 (136) and the target r4c2 ;r6c8.\n\n{ELEV_91}\nbase r7c56\ntarget r8c3r9c9\n"
    );
    assert_eq!(folder.pipe("verify", post).ok().stdout.matches(": holds. Junior exocet").count(), 2);
    let post = format!("{ELEV_91}\nbase r7c56 target r8c3r9c9\nbase r9c12 target r7c9r8c4\n=> r7c3<>3489\n");
    assert!(folder.pipe("verify", post).ok().stdout.contains(":3: holds. Double exocet"));
    for (comment, input) in published().into_iter().filter(|(comment, _)| comment.contains("target")) {
        let text = folder.pipe("verify", format!("{input}\n{}\n", &comment[2..])).ok().stdout;
        assert!(text.contains(": holds. "), "{comment}");
    }
}

#[test]
fn every_printed_finding_is_read_back_and_a_false_elimination_in_it_is_caught() {
    let folder = Folder::new();
    let symmetric = "9.....8...7..6......5..4..3.....35...4..9..2...61....42..5.........8..7...1..6..5";
    let extended = ".1....3...3.7.8.92.2...5...9.....63....25...71.4........8.....97..3..58.....6....";
    let examples = include_str!("../../datasets/examples.csv").lines().skip(1).map(|line| &line[..81]);
    let inputs = examples.chain([symmetric, extended]).chain(published().into_iter().map(|(_, input)| input));
    folder.write("in.txt", inputs.flat_map(|input| [input, "\n"]).collect::<String>());
    folder.write("two.txt", format!("{FATA_MORGANA}\n{H1521}\n"));
    folder.write("own.toml", include_str!("../../examples/frames.toml"));
    let mut patterns = std::collections::BTreeSet::new();
    for arguments in
        ["in.txt --with more-exocets", "two.txt --pattern virus-chain,floors,file --patterns own.toml"]
    {
        let text = folder.run(&format!("show {arguments} --all")).ok().stdout;
        let run = folder.pipe("verify --format json", text.clone()).ok();
        assert_eq!(run.stderr, "");
        let json = folder.run(&format!("show {arguments} --format json")).ok().stdout;
        let shown: Vec<Value> = json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let findings: Vec<&Value> =
            shown.iter().flat_map(|each| each["findings"].as_array().unwrap()).collect();
        assert_eq!(run.stdout.lines().count(), findings.len());
        for (verdict, finding) in run.stdout.lines().zip(findings) {
            let verdict: Value = serde_json::from_str(verdict).unwrap();
            assert!(
                verdict.get("truths").is_some() || verdict["pattern"] == finding["pattern"],
                "{verdict} {finding}"
            );
            patterns.insert(finding["pattern"].to_string());
        }
        // Every cell of row 5 has a true digit.
        let wrong =
            text.replace("=> no elimination", "=> r1c1<>2").replace("=> r", "=> r5c123456789<>123456789, r");
        let rejected = folder.pipe("verify", wrong).says(1, "rejected").stdout;
        assert!(!rejected.contains(": holds. "), "{rejected}");
    }
    assert!(patterns.len() >= 26, "{patterns:?}");
}

#[test]
fn verdicts_go_to_a_file_and_are_drawn() {
    let folder = Folder::new();
    folder.write("post.txt", format!("{H1521}\n{SETS}\n"));
    folder.write("wrong.txt", format!("{H1521}\n{}\n", SETS.replace("7r4", "7r5")));
    folder.run("verify post.txt -o out.json").ok();
    assert_eq!(serde_json::from_slice::<Value>(&folder.read("out.json")).unwrap()["truths"], 16);
    for name in ["out.svg", "out.html"] {
        folder.run(&format!("verify post.txt -o {name}")).ok();
        let picture = String::from_utf8(folder.read(name)).unwrap();
        assert!(picture.contains("Links in houses: 7r4") && picture.contains("Removed: 16 candidates"));
        folder.run(&format!("verify wrong.txt -o {name}")).says(1, "not rank 0");
        assert!(String::from_utf8(folder.read(name)).unwrap().contains(">In more truths than links<"));
    }
    folder.run("verify post.txt -o out.png").ok();
    assert!(folder.read("out.png").starts_with(b"\x89PNG"));
    folder.run("verify post.txt -o post.txt").says(1, "also an input");
    let earlier = folder.read("out.json");
    folder.run("verify missing.txt -o out.json").says(1, "missing.txt");
    assert_eq!(folder.read("out.json"), earlier);
    folder.run(&format!("show {H1521} -o shown.json")).ok();
    folder.run("verify shown.json -o out.svg").says(2, "`show` and `export` draw findings");
}
