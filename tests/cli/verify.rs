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
    let later = format!("{H1521}\n{SETS}\n\nThen a chain:\n(1)r1c3 = (1)r2c2 => r4c2<>1\n");
    folder.pipe("verify", later).says(0, "standard input:6: not checked");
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
    run("EXOCET\nThen a chain:\n=> -4r8c3").says(0, "standard input:4: not checked");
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
            text.replace("=> no elimination", "=> r5c5<>1").replace("=> r", "=> r5c123456789<>123456789, r");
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
