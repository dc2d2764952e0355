//! Printed proofs against the verifier, as they are and altered.

use std::ops::ControlFlow;

use super::*;
use crate::grid::{Candidates, Position};
use crate::patterns::{Context, Defined, Detectors, Evidence, Family, Finding, parse_file};
use crate::solve::Unique;
use crate::testing;
use crate::verify::Verifier;
use crate::verify::typed::Post;
use crate::words::eliminations;

/// The first finding of each frame of the example file, of the floors and of the abi loop.
fn findings(unique: &Unique) -> Vec<Finding> {
    let file = parse_file("frames.toml", include_str!("../../../../../examples/frames.toml"), 0).unwrap();
    let detectors = Detectors { families: vec![Family::Exocet, Family::Floors], defined: Defined::new(file) };
    let mut all: Vec<Finding> = Vec::new();
    let _ = detectors.findings(&Context::new(unique), |finding| {
        let is_like = |other: &Finding| {
            other.pattern() == finding.pattern() && other.evidence.name() == finding.evidence.name()
        };
        if ["floors", "file_frame", "abi_loop"].contains(&finding.pattern()) && !all.iter().any(is_like) {
            all.push(finding);
        }
        ControlFlow::Continue(())
    });
    all
}

fn judge(verifier: &Verifier, finding: &Finding, argument: &str) -> Result<(), String> {
    let (title, removed) = (finding.evidence.title(finding), eliminations(&finding.eliminations));
    let post = Post::read(&format!("{title}\n  {argument}\n  => {removed}\n")).unwrap();
    let [(_, statement)] = &post.statements[..] else { panic!("{argument}") };
    assert_eq!(
        (statement.claims.removed, statement.claims.placed),
        (finding.eliminations, Candidates::default())
    );
    verifier.judge(statement, &[]).map(drop).map_err(|reason| reason.to_string())
}

fn argument(finding: &Finding, position: &Position) -> String {
    finding.evidence.argument(finding, position).join(" ")
}

/// Of the first example, Fata Morgana.
fn fata_morgana(pattern: &str) -> (Verifier, Finding, String) {
    let line = include_str!("../../../../../datasets/examples.csv").lines().nth(1).unwrap();
    let unique = crate::solve::unique(&line[..81].parse().unwrap()).unwrap();
    let finding = findings(&unique).into_iter().find(|finding| finding.pattern() == pattern).unwrap();
    let text = argument(&finding, unique.position());
    (Verifier::of_puzzle(unique.puzzle()).unwrap(), finding, text)
}

#[test]
fn every_proof_is_accepted_and_none_of_its_cases_can_be_left_out() {
    let mut all = String::new();
    for unique in testing::examples(3).chain(testing::unsolved_puzzles(5).take(6)) {
        let verifier = Verifier::of_puzzle(unique.puzzle()).unwrap();
        for finding in findings(&unique) {
            let mut lines = finding.evidence.argument(&finding, unique.position());
            let text = lines.join(" ");
            assert!(text.contains("Proof in ") && !text.contains("No proof"), "{text}");
            assert_eq!(judge(&verifier, &finding, &text), Ok(()), "{text}");
            lines.remove(lines.iter().rposition(|line| line.starts_with('(')).unwrap());
            assert!(judge(&verifier, &finding, &lines.join(" ")).is_err(), "{text}");
            all += &text;
        }
    }
    for words in ["nothing is left", "have only", "use up", "That removes", "forces the", "Suppose {", "(2) "]
    {
        assert!(all.contains(words), "no proof has {words:?}");
    }
}

#[test]
fn a_frame_of_rank_0_gets_one_count() {
    let unique = testing::examples(1).find(|unique| {
        findings(unique).iter().any(|finding| {
            let text = argument(finding, unique.position());
            finding.eliminations.len() > 9 && text.contains("Proof in 1 case:") && text.contains("use up")
        })
    });
    assert!(unique.is_some());
}

#[test]
fn no_single_of_a_proof_can_be_left_out() {
    for pattern in ["file_frame", "abi_loop"] {
        let (verifier, finding, text) = fata_morgana(pattern);
        let singles = text.split(" Then ").skip(1).map(|rest| rest.split_once(". ").unwrap().0);
        let lists: Vec<&str> = singles.filter(|list| list.contains(", ")).collect();
        assert!(lists.len() >= 3, "{text}");
        for list in lists {
            for spare in list.split(", ") {
                let fewer: Vec<&str> = list.split(", ").filter(|&single| single != spare).collect();
                let reason = judge(&verifier, &finding, &text.replace(list, &fewer.join(", "))).unwrap_err();
                assert!(reason.starts_with("case "), "{reason}");
            }
        }
    }
}

#[test]
fn a_broken_tree_is_rejected_though_its_eliminations_are_true() {
    let (verifier, finding, text) = fata_morgana("file_frame");
    let (opening, _) = text.split_once("Proof in").unwrap();
    let with = |proof: &str| judge(&verifier, &finding, &format!("{opening}{proof}"));
    let counts = "Proof in 3 cases: (1) Rule out 24r4c2. Take each way to fill r5c46. \
        (1.1) Suppose {1,3} in r5c46. Now 6 truths {13C258} use up 6 links {1r19 3r29 r4c2 r6c8}, which removes them. \
        (1.2) Suppose {1,6} in r5c46. Now 6 truths {16C258} use up 6 links {1r19 6r18 r4c2 r6c8}, which removes them. \
        (1.3) Suppose {3,6} in r5c46. Now 6 truths {36C258} use up 6 links {3r29 6r18 r4c2 r6c8}, which removes them.";
    assert_eq!((with(counts), with("")), (Ok(()), Ok(())));
    for (old, new, reason) in [
        ("1r19 3r29", "1r19 3r28", "case 1.1 fails: the links do not cover 3r9c5"),
        ("6 links {1r19 3r29", "7 links {1r19 3r289", "not as many"),
        ("6 links {1r19 3r29", "6 links {1r19 3r289", "are 7, not 6"),
        ("6 truths {13C258}", "6 truths {13C257}", "1C7 is not one of the truths"),
        ("Now 6 truths {13C258} use up", "But 6 truths {13C258} have only", "cannot be read"),
        ("out 24r4c2.", "out 2r4c2.", "do not rule out 4r4c2"),
        ("out 24r4c2.", "out 124r4c2.", "does not remove 1r4c2"),
        ("out 24r4c2.", "out 24r4c2 by supposing it.", "must end in a contradiction"),
        ("fill r5c46", "fill r5c4", "no case has 1r5c4"),
        ("fill r5c46.", "fill r5c46. Then 1r9c2 (C2).", "no case has 1r5c4 with 3r5c6"),
        ("24r4c2. Take", "24r4c2. Then 1r9c2 (C2). Take", "1C2 can also be"),
        ("(1.3)", "(1.4)", "no case has 3r5c4 with 6r5c6"),
        ("{3,6} in r5c46", "{3,6} in r5c4 r1c1", "not two digits in two cells of a house"),
        ("3 cases", "2 cases", "it has 3, not 2 cases"),
        ("Proof in 3 cases: ", "", "do not come after"),
    ] {
        let given = with(&counts.replacen(old, new, 1)).unwrap_err();
        assert!(given.contains(reason), "{new}: {given}");
    }
    let end = "Proof in 1 case: (1) Rule out 24r4c2 by supposing it.";
    for (own, reason) in [
        ("But nothing is left for 1C2.", "1C2 can still be"),
        ("But 1 truth {r5c4} have only 1 link {r5c4}.", "links enough"),
        ("That forces the rectangle r57c46.", "not a deadly rectangle"),
    ] {
        assert!(with(&format!("{end} {own}")).unwrap_err().contains(reason), "{own}");
    }
    ("Proof in 3".len()..counts.len() - 1).step_by(7).for_each(|end| {
        assert!(with(&counts[..end]).is_err(), "{}", &counts[..end]);
    });
}

#[test]
fn an_abi_loop_must_force_a_deadly_rectangle_for_each_pair() {
    let (verifier, finding, text) = fata_morgana("abi_loop");
    assert_eq!(finding.evidence.title(&finding), "Abi loop: base r5c46 is not {1,3} or {1,6}");
    let second = &text[text.find("(2) ").unwrap()..text.find("Such a").unwrap()];
    for (old, new, reason) in [
        ("rectangle r57c46", "rectangle r35c46", "need not fill r35c46"),
        ("rectangle r57c46", "rectangle r57c45", "not a deadly rectangle"),
        ("rectangle r57c46", "rectangle r57c34", "not a deadly rectangle"),
        (second, "", "do not rule out {1,6}"),
    ] {
        let given = judge(&verifier, &finding, &text.replace(old, new)).unwrap_err();
        assert!(given.contains(reason), "{new}: {given}");
    }
}

#[test]
fn what_has_no_tree_is_named_and_is_still_checked() {
    let (verifier, mut finding, text) = fata_morgana("file_frame");
    let Evidence::FileFrame(named) = &finding.evidence else { panic!() };
    let truths = Truths::new(named.frame.digits, named.frame.outline(), Vec::new());
    let lines = Proof::of_removals(&truths, verifier.position(), &"2r1c1".parse().unwrap()).lines("So.");
    assert_eq!(lines, ["No proof within 100 cases was found for 2r1c1. So."]);

    let part = text.replace("out 24r4c2", "out 2r4c2") + " No proof within 100 cases was found for 4r4c2.";
    assert_eq!(judge(&verifier, &finding, &part), Ok(()));
    finding.eliminations.insert("2r1c1".parse().unwrap());
    let text = argument(&finding, verifier.position());
    assert!(text.contains("Proof in 3 cases") && text.contains("was found for 2r1c1"), "{text}");
    assert!(judge(&verifier, &finding, &text).unwrap_err().contains("does not remove 2r1c1"));
}
