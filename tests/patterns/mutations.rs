//! `verify` on findings with one element changed.

use std::collections::BTreeSet;

use serde_json::Value;
use sudoku_trawl::grid::{Candidates, Puzzle};
use sudoku_trawl::patterns::{Context, Family, Finding};
use sudoku_trawl::solve::unique;
use sudoku_trawl::verify::Verifier;

use crate::{all_findings, example, findings_of, read};

/// The value with one numeral stepped, one truth value flipped or one member of a list dropped.
fn mutants(value: &Value) -> Vec<Value> {
    let mut all = Vec::new();
    match value {
        Value::Bool(flag) => all.push((!flag).into()),
        Value::Number(number) => all.push((number.as_u64().unwrap() + 1).into()),
        Value::String(text) => {
            for (place, numeral) in
                text.char_indices().filter(|(_, numeral)| ('1'..='9').contains(numeral)).take(4)
            {
                all.push(
                    format!(
                        "{}{}{}",
                        &text[..place],
                        numeral.to_digit(10).unwrap() % 9 + 1,
                        &text[place + 1..]
                    )
                    .into(),
                );
            }
        }
        Value::Array(members) => {
            for (index, member) in members.iter().enumerate().take(5) {
                let with = |middle: Vec<Value>| {
                    [&members[..index], &middle[..], &members[index + 1..]].concat().into()
                };
                all.push(with(Vec::new()));
                all.extend(mutants(member).into_iter().map(|mutant| with(vec![mutant])));
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                all.extend(mutants(field).into_iter().map(|mutant| {
                    let mut object = value.clone();
                    object[name] = mutant;
                    object
                }));
            }
        }
        Value::Null => {}
    }
    all
}

fn puzzles() -> Vec<Puzzle> {
    let names = [
        "fata-morgana",
        "platinum-blonde",
        "easter-monster",
        "virus-sample",
        "elev-91",
        "elev-318",
        "gp-h1521",
    ];
    let symmetric = read("9.....8...7..6......5..4..3.....35...4..9..2...61....42..5.........8..7...1..6..5");
    // From our generated collections: an extended exocet, a partial one, a tridagon and a fish.
    let generated = [
        ".1....3...3.7.8.92.2...5...9.....63....25...71.4........8.....97..3..58.....6....",
        "....7.96...2...7.......8...48.....5.9...2....5...6..4..74..5...8.3.........39.6..",
        "....96.8.8.94.5.7656.7..9...48....677.56.489.69..78....5...963...68.7159...5..72.",
        "...12.7.......7..4.1......34......3.5...7...9..36.....6.1....9...95.31..74...8...",
    ];
    names.into_iter().map(example).chain([symmetric]).chain(generated.map(read)).collect()
}

#[test]
fn changed_evidence_is_rejected_unless_it_is_another_true_finding() {
    let (mut rejected, mut patterns) = (0, BTreeSet::new());
    for puzzle in puzzles() {
        let (verifier, findings) = (Verifier::of_puzzle(&puzzle).unwrap(), findings_of(&puzzle));
        let mut seen = BTreeSet::new();
        for finding in findings.iter().filter(|finding| seen.insert(finding.pattern())) {
            let json = serde_json::to_value(finding).unwrap();
            assert_eq!(&serde_json::from_value::<Finding>(json.clone()).unwrap(), finding);
            patterns.insert(finding.pattern());
            for evidence in mutants(&json["evidence"]) {
                let mut changed = json.clone();
                changed["evidence"] = evidence;
                let Ok(mutant) = serde_json::from_value::<Finding>(changed.clone()) else { continue };
                if verifier.check(&mutant).is_err() {
                    rejected += 1;
                    continue;
                }
                // Fewer cases claim less, and so still hold.
                let claims_less = ["ruled_out", "scenarios"].iter().any(|list| {
                    let length = |finding: &Value| finding["evidence"][list].as_array().map(Vec::len);
                    length(&changed) < length(&json)
                });
                let exocet = &changed["evidence"]["exocet"];
                let other_exocet = !exocet.is_null()
                    && findings.iter().any(|other| {
                        &serde_json::to_value(other).unwrap()["evidence"] == exocet
                            && exocet != &json["evidence"]["exocet"]
                    });
                assert!(
                    claims_less
                        || other_exocet
                        || findings.iter().any(|other| other.evidence == mutant.evidence),
                    "{puzzle} {changed}"
                );
            }
        }
    }
    assert!(rejected > 1000 && patterns.len() >= 19, "{rejected} {patterns:?}");
}

#[test]
fn no_true_digit_passes_as_an_elimination_and_no_finding_passes_under_a_narrower_name() {
    let narrower = [
        ("v_loop", "sk_loop"),
        ("domino_loop", "v_loop"),
        ("exocet", "junior_exocet"),
        ("twin_exocet", "junior_exocet"),
        ("exocet_property", "exocet"),
        ("multi_fish_rectangle", "multi_fish_lines"),
        ("multi_fish_lines", "fish"),
        ("rank0_total", "msls"),
        ("sk_loop", "six_box_loop"),
    ];
    for puzzle in puzzles() {
        let verifier = Verifier::of_puzzle(&puzzle).unwrap();
        let truth: Candidates = unique(&puzzle).unwrap().solution().givens().collect();
        for finding in findings_of(&puzzle) {
            for candidate in (truth & verifier.position().candidates()).iter().step_by(9) {
                let mut wrong = finding.clone();
                wrong.eliminations.insert(candidate);
                assert_eq!(
                    verifier.check(&wrong).unwrap_err().to_string(),
                    format!("the evidence does not remove {candidate}")
                );
            }
            for (_, name) in narrower.iter().filter(|(own, _)| *own == finding.pattern()) {
                let mut json = serde_json::to_value(&finding).unwrap();
                json["pattern"] = (*name).into();
                assert!(verifier.check(&serde_json::from_value(json).unwrap()).is_err(), "{name}");
            }
        }
    }
}

#[test]
fn arguments_from_uniqueness_need_a_unique_puzzle() {
    let mut puzzle: Puzzle =
        read("9.....8...7..6......5..4..3.....35...4..9..2...61....42..5.........8..7...1..6..5");
    let finding = findings_of(&puzzle).into_iter().find(|finding| finding.pattern() == "symmetry").unwrap();
    puzzle.set(read("r1c1"), None);
    let rejection = Verifier::of_puzzle(&puzzle).unwrap().check(&finding).unwrap_err();
    assert!(rejection.to_string().contains("exactly one solution"));
}

#[test]
fn changed_floors_and_impossible_patterns_are_rejected_too() {
    let (mut rejected, mut patterns) = (0, BTreeSet::new());
    for puzzle in [puzzles()[0], puzzles()[4], puzzles()[10]] {
        let (verifier, unique) = (Verifier::of_puzzle(&puzzle).unwrap(), unique(&puzzle).unwrap());
        let findings =
            all_findings(&Context::new(&unique), &[Family::Floors, Family::Impossible, Family::Tridagon]);
        let truth = unique.solution().givens().collect::<Candidates>() & unique.position().candidates();
        let mut seen = BTreeSet::new();
        for finding in findings.iter().filter(|finding| seen.insert(finding.pattern())) {
            assert_eq!(verifier.check(finding), Ok(()));
            patterns.insert(finding.pattern());
            let mut wrong = finding.clone();
            wrong.eliminations.insert(truth.iter().next().unwrap());
            assert!(verifier.check(&wrong).is_err());
            let json = serde_json::to_value(finding).unwrap();
            for evidence in mutants(&json["evidence"]) {
                // A frame may be tight for several candidates.
                let is_same_frame = evidence["tight_for"] != json["evidence"]["tight_for"];
                let mut changed = json.clone();
                changed["evidence"] = evidence;
                let Ok(mutant) = serde_json::from_value::<Finding>(changed.clone()) else { continue };
                let is_rejected = verifier.check(&mutant).is_err();
                assert!(is_rejected || is_same_frame, "{puzzle} {changed}");
                rejected += usize::from(is_rejected);
            }
        }
    }
    assert!(rejected > 200 && patterns.len() >= 4, "{rejected} {patterns:?}");
}
