//! Generated puzzles on which the search for shapes runs out of branches, and the SAT solver decides.

use sudoku_trawl::grid::{Morph, Puzzle};
use sudoku_trawl::patterns::{Context, Family, Flag, survey};
use sudoku_trawl::solve::unique;
use sudoku_trawl::verify::Verifier;

use crate::{all_findings, read};

const SHAPES: [Flag; 3] = [Flag::MultiFishLines, Flag::MultiFishRectangle, Flag::Msls];

#[test]
fn the_shapes_are_the_same_under_morphs_and_each_has_its_proof() {
    let puzzles = [
        (
            "..39.5..2........31..28.5...38...6.7..1.3..8...7.6.....6..2..1.......2...5.8.....",
            [false, false, true],
        ),
        (
            "....241..5.2.3.........7..94..6....8..3..12....1.9.....64.........7.83..7......4.",
            [true, false, true],
        ),
    ];
    for (puzzle, expected) in puzzles {
        for seed in 0..2 {
            let puzzle = Morph::random(seed).puzzle(&read::<Puzzle>(puzzle));
            let (unique, verifier) = (unique(&puzzle).unwrap(), Verifier::of_puzzle(&puzzle).unwrap());
            let context = Context::new(&unique);
            let flags = survey(&context, &[Family::Rank0]);
            assert_eq!(SHAPES.map(|shape| flags.flag(shape).unwrap()), expected, "{puzzle}");
            let findings = all_findings(&context, &[Family::Rank0]);
            findings.iter().for_each(|finding| verifier.check(finding).unwrap());
            let proven =
                SHAPES.map(|shape| findings.iter().any(|found| found.evidence.flags().contains(&shape)));
            assert_eq!(proven, expected, "{puzzle}");
        }
    }
}
