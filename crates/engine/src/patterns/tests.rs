//! The detectors against their definitions, searched by brute force.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::*;
use crate::grid::{Candidates, Cell, Cells, Digit, Digits, Morph, Puzzle};
use crate::solve::{Unique, unique};
use crate::testing;
use crate::verify::{Verifier, plain};

fn all(unique: &Unique, family: Family) -> Vec<Finding> {
    let mut all = Vec::new();
    let _ = findings(&Context::new(unique), &[family], |finding| {
        all.push(finding);
        ControlFlow::Continue(())
    });
    all
}

#[test]
fn every_base_with_targets_is_found() {
    let mut total = 0;
    for unique in testing::examples(8).take(6).chain(testing::unsolved_puzzles(8).take(25)) {
        let position = unique.position();
        let templates: Vec<_> = Digit::all().map(|digit| plain::templates(position, digit)).collect();
        let mut expected = HashSet::new();
        for [one, other] in position.open().pairs().filter(|[one, other]| one.sees(*other)) {
            let (base, digits) =
                (Cells::from_iter([one, other]), position.digits(one) | position.digits(other));
            if matches!(digits.len(), 3 | 4) {
                let through: Vec<_> = digits
                    .iter()
                    .flat_map(|digit| &templates[digit.index()])
                    .filter(|cells| cells.meets(base))
                    .collect();
                let targets = (position.open() - one.peers() - other.peers()).pairs().map(Cells::from_iter);
                expected.extend(
                    targets
                        .filter(|&targets| through.iter().all(|cells| cells.meets(targets)))
                        .map(|targets| (base, targets)),
                );
            }
        }
        let found = all(&unique, Family::Exocet).into_iter().filter_map(|finding| match finding.evidence {
            Evidence::JuniorExocet(exocet) | Evidence::Exocet(exocet) | Evidence::ExocetProperty(exocet) => {
                Some((exocet.base, exocet.target_cells()))
            }
            _ => None,
        });
        assert_eq!(found.collect::<HashSet<_>>(), expected, "{}", unique.puzzle());
        total += expected.len();
    }
    assert!(total > 100);
}

#[test]
fn the_survey_is_the_sum_of_the_findings_and_all_of_them_verify() {
    let mut patterns = HashSet::new();
    for (unique, seed) in testing::examples(9).chain(testing::unsolved_puzzles(9).take(60)).zip(0..) {
        let (found, verifier) =
            (survey(&Context::new(&unique), Family::DEFAULT), Verifier::of_puzzle(unique.puzzle()).unwrap());
        let morphed = crate::solve::unique(&Morph::random(seed).puzzle(unique.puzzle())).unwrap();
        assert_eq!(survey(&Context::new(&morphed), Family::DEFAULT), found, "{}", unique.puzzle());
        for &family in Family::DEFAULT {
            let (findings, mut sum) = (all(&unique, family), Sum::default());
            findings.iter().for_each(|finding| sum.add(finding));
            assert_eq!(
                sum.survey([family]),
                survey(&Context::new(&unique), &[family]),
                "{}",
                unique.puzzle()
            );
            for flag in family.flags() {
                assert_eq!(
                    found.flag(flag),
                    Some(findings.iter().any(|finding| finding.evidence.flags().contains(&flag)))
                );
            }
            let direct = findings.iter().filter(|finding| !finding.pattern().ends_with("scenarios"));
            assert_eq!(
                found.eliminations(family),
                Some(direct.map(|finding| finding.eliminations).collect::<Candidates>().len() as u32)
            );
            for finding in findings {
                assert_eq!(verifier.check(&finding), Ok(()), "{} {finding:?}", unique.puzzle());
                assert!(unique.solution().givens().all(|given| !finding.eliminations.contains(given)));
                patterns.insert(finding.pattern());
            }
        }
    }
    assert!(patterns.len() >= 16, "{patterns:?}");
}

/// How many morphs map the givens onto themselves, the identity among them, trying all 3,359,232.
fn count_automorphisms(puzzle: &Puzzle) -> usize {
    let orders: Vec<_> = Morph::line_orders().collect();
    let givens: Vec<_> = puzzle.givens().collect();
    let is_automorphism = |morph: Morph| {
        let mut images = [Digits::none(); 9];
        givens.iter().all(|given| {
            images[given.digit.index()] |= puzzle.get(morph.cell(given.cell)).map_or(Digits::ALL, Digits::of);
            images[given.digit.index()].single().is_some()
        })
    };
    let morphs = orders
        .iter()
        .flat_map(|&rows| orders.iter().map(move |&columns| Morph { rows, columns, ..Morph::IDENTITY }));
    morphs
        .flat_map(|morph| [morph, Morph { transpose: true, ..morph }])
        .filter(|&morph| is_automorphism(morph))
        .count()
}

fn powers(morph: Morph) -> Vec<Morph> {
    std::iter::successors(Some(morph), |last| (*last != Morph::IDENTITY).then(|| last.then(&morph))).collect()
}

/// A puzzle that `symmetry` maps onto itself: orbits of givens are added until it is unique.
fn symmetric_puzzle(symmetry: Morph, random: &mut fastrand::Rng) -> Unique {
    let mut puzzle = Puzzle::EMPTY;
    for attempt in 1.. {
        let given = crate::grid::Candidate {
            cell: Cell::from_index(random.usize(..81)),
            digit: Digit::from_index(random.usize(..9)),
        };
        let next: Puzzle =
            puzzle.givens().chain(powers(symmetry).iter().map(|power| power.candidate(given))).collect();
        match unique(&next) {
            _ if attempt % 400 == 0 => puzzle = Puzzle::EMPTY,
            _ if symmetry.puzzle(&next) != next => {}
            Ok(unique) => return unique,
            Err(crate::solve::NotUnique::MultipleSolutions(_)) => puzzle = next,
            Err(_) => {}
        }
    }
    unreachable!()
}

#[test]
fn each_class_of_symmetry_is_found_under_a_morph_and_laid_bare() {
    let written = |transpose: bool, rows: &str, columns: &str, digits: &str| -> Morph {
        serde_json::from_value(
            serde_json::json!({"transpose": transpose, "rows": rows, "columns": columns, "digits": digits}),
        )
        .unwrap()
    };
    let classes = [
        (SymmetryClass::HalfTurn, written(false, "987654321", "987654321", "987654321")),
        (SymmetryClass::Diagonal, written(true, "123456789", "123456789", "123547698")),
        (SymmetryClass::QuarterTurn, written(true, "123456789", "987654321", "234167859")),
        (SymmetryClass::Sticks, written(false, "987456321", "321654987", "123547698")),
        (SymmetryClass::Order3, written(false, "456789123", "456789123", "231564897")),
    ];
    let mut random = fastrand::Rng::with_seed(10);
    for (class, plain) in classes {
        let puzzle = Morph::random(random.u64(..)).puzzle(symmetric_puzzle(plain, &mut random).puzzle());
        let found = all(&unique(&puzzle).unwrap(), Family::Symmetry);
        let mut group = HashSet::new();
        let mut classes = Vec::new();
        for finding in &found {
            Verifier::of_puzzle(&puzzle).unwrap().check(finding).unwrap();
            let Evidence::Symmetry(symmetry) = &finding.evidence else { panic!("{finding:?}") };
            group.extend(powers(symmetry.morph));
            classes.push(symmetry.class);
            if symmetry.class == class && class != SymmetryClass::Order3 {
                let flipped = Morph { rows: plain.columns, columns: plain.rows, ..plain };
                let clues = symmetry.seen.clues();
                assert!(
                    [plain, flipped]
                        .iter()
                        .any(|morph| clues.iter().all(|cell| clues.contains(morph.cell(cell)))),
                    "{class:?}"
                );
            }
        }
        assert!(classes.contains(&class), "{class:?} {classes:?}");
        assert_eq!(group.len(), count_automorphisms(&puzzle), "{class:?}");
    }
}
