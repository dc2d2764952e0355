//! The worked examples of docs/patterns.md, with the answers that their finders published.

use std::ops::ControlFlow;

use serde_json::json;
use sudoku_trawl::grid::{Candidates, Cell, Cells, Constraint, Digits, Position, Puzzle};
use sudoku_trawl::patterns::{
    Context, Evidence, Exocet, Family, Finding, Flag, Loop, Survey, survey, virus_chains,
};
use sudoku_trawl::solve::{Templates, floors, unique};
use sudoku_trawl::verify::Verifier;

use crate::{example, findings_of, read};

fn of_pattern(name: &str, pattern: &str) -> Vec<Finding> {
    findings_of(&example(name)).into_iter().filter(|finding| finding.pattern() == pattern).collect()
}

fn surveyed(puzzle: &Puzzle) -> Survey {
    survey(&Context::new(&unique(puzzle).unwrap()), Family::DEFAULT)
}

fn layout(exocet: &Exocet) -> (Cells, Digits, Cells) {
    (exocet.base, exocet.digits, exocet.target_cells())
}

#[test]
fn junior_exocets() {
    let expected = [
        ("fata-morgana", "r5c46", "136", "r4c2 r6c8"),
        ("golden-nugget", "r12c7", "1247", "r4c8 r7c9"),
        ("col-h2", "r6c56", "1357", "r4c8 r5c2"),
    ];
    for (name, base, digits, targets) in expected {
        let [Finding { evidence: Evidence::JuniorExocet(exocet), .. }] =
            &of_pattern(name, "junior_exocet")[..]
        else {
            panic!("{name}")
        };
        assert_eq!(layout(exocet), (read(base), read(digits), read(targets)));
    }
    assert_eq!(of_pattern("fata-morgana", "junior_exocet")[0].eliminations, read("2r4c2 4r4c2"));
    assert_eq!(of_pattern("golden-nugget", "junior_exocet")[0].eliminations, read("3r7c9"));
}

#[test]
fn platinum_blonde_has_a_twin_only() {
    assert!(of_pattern("platinum-blonde", "junior_exocet").is_empty());
    let [twin] = &of_pattern("platinum-blonde", "twin_exocet")[..] else { panic!() };
    let Evidence::TwinExocet(exocet) = &twin.evidence else { panic!() };
    assert_eq!((exocet.base, exocet.digits), (read("r12c7"), read("679")));
    assert_eq!(
        exocet.targets.map(|target| (target.cells, target.locked)),
        [(read("r4c8"), None), (read("r7c89"), Some(read("4")))]
    );
    let mut position = unique(&example("platinum-blonde")).unwrap().position().clone();
    position.eliminate(&twin.eliminations);
    assert_eq!(
        [position.digits_in(read("r4c8")), position.digits_in(read("r7c89"))],
        [read("679"), read("4679")]
    );
}

#[test]
fn elev_91_has_a_double() {
    let pair =
        [(read("r7c56"), read("3489"), read("r8c3 r9c9")), (read("r9c12"), read("3489"), read("r7c9 r8c4"))];
    let is_it = |finding: &Finding| matches!(&finding.evidence, Evidence::DoubleExocet(double) if pair.iter().all(|one| double.exocets.each_ref().map(layout).contains(one)));
    let double = of_pattern("elev-91", "double_exocet").into_iter().find(is_it).unwrap();
    let mut position = unique(&example("elev-91")).unwrap().position().clone();
    position.eliminate(&double.eliminations);
    assert_eq!([position.digits(read("r7c3")), position.digits(read("r9c4"))], [read("6"), read("5")]);
    let seen_by_both: Candidates = read("3489r7c3 3489r9c4");
    assert!(
        of_pattern("elev-91", "complementary_pairs").iter().any(|pairs| pairs.eliminations == seen_by_both)
    );
}

#[test]
fn abi_loops() {
    for (name, pairs) in [("fata-morgana", ["13", "16"]), ("golden-nugget", ["27", "47"])] {
        let [Finding { evidence: Evidence::AbiLoop(abi), .. }] = &of_pattern(name, "abi_loop")[..] else {
            panic!("{name}")
        };
        assert_eq!(abi.ruled_out, pairs.map(read::<Digits>));
    }
}

#[test]
fn scenarios_keep_the_true_pair_and_do_not_follow_the_unsound_mirror_rule() {
    let Evidence::ExocetScenarios(study) = &of_pattern("fata-morgana", "exocet_scenarios")[0].evidence else {
        panic!()
    };
    assert_eq!(study.survivors, ["36"].map(read::<Digits>));
    let findings = findings_of(&read(
        "060000009020005000008070100007003000830010097000400800004080900000600010500000020",
    ));
    assert!(findings.iter().any(|finding| finding.pattern() == "junior_exocet"));
    let removed: Candidates = findings
        .iter()
        .filter(|finding| finding.pattern() == "exocet_scenarios")
        .map(|finding| finding.eliminations)
        .collect();
    assert!(!removed.is_empty() && !removed.contains(read("5r4c9")));
}

fn only_loop(name: &str, pattern: &str) -> (Loop, Candidates) {
    let mut loops = findings_of(&example(name))
        .into_iter()
        .filter(|finding| finding.evidence.flags().contains(&Flag::DominoLoop));
    let (Some(finding), None) = (loops.next(), loops.next()) else { panic!("{name}") };
    assert_eq!(finding.pattern(), pattern);
    let (Evidence::SkLoop(ring) | Evidence::VLoop(ring) | Evidence::DominoLoop(ring)) = finding.evidence
    else {
        panic!()
    };
    (ring, finding.eliminations)
}

const THE_16: &str =
    "6r1c7 3r2c4 3r3c4 6r3c7 7r4c2 7r4c3 5r5c6 5r5c9 2r6c5 5r6c8 8r7c1 8r7c3 2r8c6 2r8c9 2r9c5 5r9c8";

#[test]
fn loops() {
    assert_eq!(only_loop("easter-monster", "sk_loop").1.len(), 13);
    assert_eq!(only_loop("gp-h1521", "domino_loop").1, read(THE_16));
    let (ring, removed) = only_loop("virus-sample", "v_loop");
    assert_eq!((ring.pivots, removed.len()), (read("r37c28"), 18));
    let links: Vec<String> = ring.links.iter().map(|link| format!("{}{}", link.digits, link.house)).collect();
    assert_eq!(links.join(" "), "25b1 39r3 15b3 34c8 15b9 46r7 12b7 48c2");
    let study = of_pattern("easter-monster", "v_loop_scenarios");
    assert!(
        (only_loop("easter-monster", "sk_loop").1 - study[0].eliminations).is_empty()
            && study[0].eliminations.len() > 13
    );
}

#[test]
fn a_v_loop_with_one_pair_spoilt_is_a_virus_chain() {
    let longest = |position: &Position| {
        let mut longest = 0;
        let _ = virus_chains(&Context::of_position(position).unwrap(), |chain| {
            Verifier::of_position(position).check(&chain).unwrap();
            longest = longest.max(chain.size().unwrap() / 2);
            ControlFlow::Continue(())
        });
        longest
    };
    let whole = unique(&example("easter-monster")).unwrap().position().clone();
    let mut marks: [Digits; 81] = std::array::from_fn(|index| whole.digits(Cell::at(index / 9, index % 9)));
    marks[9].insert(read("6"));
    assert_eq!(longest(&Position::from_marks(&marks)), 7);
    // The whole ring is a loop, and so no open chain.
    assert!(longest(&whole) < 8);
}

#[test]
fn published_certificates_are_accepted_and_remove_what_they_should() {
    let rows = [
        ("elev-1", "2789R2457", "89C2 79C6 79C8 28C9 r2c45 r4c35 r5c17 r7c13", true, 18),
        ("col-h2", "1357R2458 r6c6", "17C1 35C3 135C6 37C7 157C9 r2c5 r4c8 r5c24 r8c5", true, 21),
        ("elev-318", "1367R39 1367C59 r456c2", "1367C2 37B2 16B3 16B8 37B9 r3c1 r46c59 r9c35", false, 20),
        ("gp-h1521", "r5689c47 r47c5689", "7R4 8R7 3C4 6C7 125B5 459B6 249B8 125B9", true, 16),
        ("gp-h1521", "12459R47 12459C47", "125B5 459B6 249B8 125B9 r1c7 r23c4 r3c7 r4c23 r7c13", true, 16),
        ("gp-h1521", "3678R5689", "3C4 6C7 378B4 678B7 r69c58 r58c69", true, 16),
    ];
    for (name, truths, links, pure, count) in rows {
        let verifier = Verifier::of_puzzle(&example(name)).unwrap();
        let [truths, links] = [truths, links].map(|sets| Constraint::parse_list(sets).unwrap());
        let accepts = |candidate: &_| {
            let finding = json!({"pattern": "rank0", "evidence": {"truths": truths, "links": links, "pure": pure}, "eliminations": [candidate]});
            verifier.check(&serde_json::from_value(finding).unwrap()).is_ok()
        };
        let removed: Candidates = verifier.position().candidates().iter().filter(accepts).collect();
        assert_eq!(removed.len(), count, "{name}");
        assert!(name != "gp-h1521" || removed == read(THE_16));
    }
}

#[test]
fn rank_0_counts_and_shapes() {
    let counts = [
        ("elev-1", 70),
        ("col-h2", 47),
        ("elev-318", 29),
        ("gp-h1521", 16),
        ("fata-morgana", 0),
        ("golden-nugget", 0),
        ("elev-91", 0),
    ];
    for (name, count) in counts {
        let found = surveyed(&example(name));
        assert_eq!(
            (found.flag(Flag::Rank0), found.eliminations(Family::Rank0)),
            (Some(count > 0), Some(count)),
            "{name}"
        );
    }
    // Ours are no larger than the published ones.
    let published = [
        ("elev-1", "multi_fish_lines", 16),
        ("col-h2", "multi_fish_lines", 17),
        ("elev-318", "multi_fish_rectangle", 19),
        ("gp-h1521", "msls", 16),
    ];
    for (name, pattern, truths) in published {
        assert!(of_pattern(name, pattern).iter().any(|finding| finding.size() <= Some(truths)), "{name}");
    }
    let missed_elsewhere =
        read("98.7.....7.6...8.........5..7.4..9....4.3...2.....1.4..6.8..5......2...3.....4.1.");
    assert_eq!(surveyed(&missed_elsewhere).flag(Flag::Msls), Some(true));
}

#[test]
fn floors_and_their_potential() {
    let of = |name: &str, digits: &str| {
        let unique = unique(&example(name)).unwrap();
        let found =
            floors(unique.position(), &Templates::new(unique.position()), read(digits), &Default::default())
                .unwrap();
        (found.combinations, found.potential)
    };
    assert_eq!(of("gp-h1521", "3678"), (224, read(THE_16)));
    assert_eq!(of("golden-nugget", "1247"), (80, read("3r7c9")));
    let (combinations, potential) = of("fata-morgana", "136");
    assert_eq!((combinations, potential.len()), (26, 16));
}

#[test]
fn symmetry_is_of_givens_and_not_of_shape() {
    let flag = |puzzle: &str| surveyed(&read(puzzle)).flag(Flag::Symmetry);
    assert_eq!(
        flag("5.......9.2.1...7...8...3...4.6.........5.......2.7.1...3...8...6...4.2.9.......5"),
        Some(false)
    );
    assert_eq!(
        flag("9.....8...7..6......5..4..3.....35...4..9..2...61....42..5.........8..7...1..6..5"),
        Some(true)
    );
}

#[test]
fn where_no_shape_fits_there_is_a_general_certificate() {
    // The only such puzzle among 25,000 from our generator.
    let puzzle = read("9......5.3.......8.2..1.36.1...9.........2..46.9..47...5.94..1....8......3...7..2");
    let mut findings = findings_of(&puzzle);
    findings.retain(|finding| finding.evidence.family() == Family::Rank0);
    assert_eq!(findings.iter().map(Finding::pattern).collect::<Vec<_>>(), ["rank0", "rank0_total"]);
    assert!(findings[0].is_pure() == Some(false) && findings[1].eliminations.len() == 13);
    findings.iter().for_each(|finding| Verifier::of_puzzle(&puzzle).unwrap().check(finding).unwrap());
}
