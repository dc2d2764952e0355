//! The packed search against the plain one.

use std::collections::BTreeSet;

use fastrand::Rng;
use fearless_simd::Level;

use super::*;
use crate::grid::{Candidates, Digits, Position, Puzzle, Set};
use crate::patterns::Context;
use crate::solve::Budget;
use crate::testing;

/// Digit sets in some positions, each with a frame. Random frames seldom remove anything, so some are tight.
fn samples() -> Vec<(Position, Digits, Outline)> {
    let (mut random, mut samples) = (Rng::with_seed(1), Vec::new());
    for unique in testing::examples(1).take(3).chain(testing::unsolved_puzzles(1).take(3)) {
        for round in 0..16 {
            let digits = random.choice(Vec::from_iter(Digits::of_size(2 + round % 4))).unwrap();
            let houses = Set(random.u32(..) & if round < 8 { random.u32(..) } else { !0 });
            let frame = Outline { houses, cells: Set(random.u128(..)) };
            let whole = Filling::new(unique.position(), digits).unmet();
            samples.push((unique.position().clone(), digits, frame & whole));
        }
        let context = Context::new(&unique);
        for size in [3, 4] {
            for frames in context.frames(size).unwrap().iter_mut().take(2) {
                let (tight, _) = frames.smallest(1, 0, &mut Budget::default()).unwrap();
                let both = [tight, frames.whole()];
                samples.extend(both.map(|frame| (unique.position().clone(), frames.digits, frame)));
            }
        }
    }
    // With few clues there are about as many truths and candidates as can be packed, or more.
    let (unique, digits) = (testing::examples(1).next().unwrap(), Set(0b11111));
    let mut clues: Vec<_> = unique.puzzle().givens().collect();
    random.shuffle(&mut clues);
    for count in [5, 8, 11, 14] {
        let position = Position::new(&clues[..count].iter().copied().collect());
        let whole = Filling::new(&position, digits).unmet();
        samples
            .extend([whole, Outline::of_cells(Cells::none())].map(|frame| (position.clone(), digits, frame)));
    }
    samples
}

#[test]
fn it_finds_and_extends_the_filling_that_the_plain_search_does() {
    let (mut widths, mut outcomes, budget) = (BTreeSet::new(), [0; 2], &mut Budget::default());
    for ((position, digits, frame), seed) in samples().into_iter().zip(0..) {
        let start = Filling::new(&position, digits);
        let Some(packed) = PackedTruths::new(&start, start.unmet()) else { continue };
        let level = [Level::new(), Level::baseline()][seed as usize / 4 % 2];
        widths.insert(packed.width);
        for candidate in position.candidates().iter().step_by(5) {
            let (from, mut random) = (start.assuming(candidate), Rng::with_seed(seed));
            let expected = from.fill(frame, budget).unwrap();
            assert_eq!(packed.fill(level, &from, frame, None, budget), Ok(expected));
            let extended = expected.map(|filling| filling.extended(&mut random.clone()));
            assert_eq!(packed.fill(level, &from, frame, Some(&mut random), budget), Ok(extended));
            outcomes[usize::from(expected.is_some())] += 1;
        }
    }
    assert!(widths.len() == 4 && outcomes.iter().all(|&count| count > 20), "{widths:?} {outcomes:?}");
}

#[test]
fn a_frame_removes_the_candidates_that_no_plain_search_allows() {
    let (mut total, budget) = (0, &mut Budget::default());
    for (position, digits, frame) in samples() {
        let (start, all) = (Filling::new(&position, digits), position.candidates());
        let is_removed = |&candidate: &_| start.assuming(candidate).fill(frame, budget) == Ok(None);
        let expected: Candidates = all.iter().filter(is_removed).collect();
        let sure = expected.iter().step_by(3).collect();
        assert_eq!(start.removed(frame, &sure, all - sure, budget), Ok(expected - sure));
        total += expected.len();
    }
    assert!(total > 50, "{total}");
}

#[test]
fn too_many_truths_or_candidates_are_not_packed() {
    let start = Filling::new(&Position::new(&Puzzle::EMPTY), Set(0b11111));
    let row = Outline { houses: Set(1), cells: Cells::none() };
    for scope in [start.unmet(), Outline::of_cells(Cells::ALL), row] {
        assert!(PackedTruths::new(&start, scope).is_none(), "{scope}");
    }
}
