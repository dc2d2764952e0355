use fearless_simd::Level;

use super::*;
use crate::grid::Constraint;
use crate::solve::Unique;
use crate::testing;

/// Checks the fast way against the simplex, and returns what both remove.
fn both_ways(unique: &Unique, digits: Digits, limits: &[Limit]) -> Candidates {
    let (candidates, solution) = (unique.position().candidates(), unique.solution().givens().collect());
    let problem = Problem::new(&candidates, &solution, digits, limits);
    let removed =
        |multipliers: &[i64]| problem.weights(multipliers).map(|weights| weights.proven(&candidates));
    let expected = removed(&simplex::multipliers(&problem.cone));
    for level in [Level::new(), Level::baseline()] {
        let is_whole = digits == Digits::ALL && limits.is_empty();
        let scaled =
            is_whole.then(|| dispatch!(level, simd => scaling::rescale(simd, &candidates, &solution)));
        for start in [None, scaled.as_ref()] {
            let fast = dispatch!(level, simd => guess_and_check(simd, &problem.cone, start));
            assert_eq!(removed(&fast.expect("no guess checked")), expected, "{}", unique.puzzle());
        }
    }
    expected.unwrap_or_default()
}

#[test]
fn the_interior_point_method_agrees_with_the_simplex() {
    let puzzles =
        testing::unsolved_puzzles(3).filter(|unique| unique.position().candidates().len() < 130).take(30);
    let positive = puzzles.filter(|unique| !both_ways(unique, Digits::ALL, &[]).is_empty()).count();
    assert!((5..26).contains(&positive), "{positive}");
}

#[test]
fn they_agree_for_some_digits_and_within_limits() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut narrowed = 0;
    for unique in
        testing::unsolved_puzzles(4).filter(|unique| unique.position().candidates().len() < 100).take(12)
    {
        let all = both_ways(&unique, Digits::ALL, &[]);
        let sets = unique.position().candidates().iter().flat_map(Constraint::around);
        let limits: Vec<Limit> = sets
            .filter_map(|set| [Limit::NoTruth(set), Limit::NoLink(set)].get(random.usize(..14)).copied())
            .collect();
        for fewer in
            [both_ways(&unique, Digits::ALL, &limits), both_ways(&unique, "13579".parse().unwrap(), &[])]
        {
            assert!((fewer - all).is_empty());
            narrowed += usize::from(fewer != all);
        }
    }
    assert!(narrowed > 2);
}

#[test]
fn rescaling_alone_settles_most_hard_puzzles_without_rank_0() {
    let (mut without, mut settled) = (0, 0);
    for unique in (0..3).flat_map(testing::examples) {
        let (candidates, solution) = (unique.position().candidates(), unique.solution().givens().collect());
        let cone = Problem::new(&candidates, &solution, Digits::ALL, &[]).cone;
        let mut echelon = Echelon::new(&cone, |_| true, false);
        dispatch!(Level::new(), simd => echelon.reduce(simd));
        let scaled = dispatch!(Level::new(), simd => scaling::rescale(simd, &candidates, &solution));
        let is_proven =
            dispatch!(Level::new(), simd => rounding::raises(simd, &cone, &echelon, &scaled.weights));
        let has_rank_0 = strongest(&candidates, &solution, Digits::ALL, &[]).is_some();
        assert!(!(is_proven && has_rank_0));
        without += usize::from(!has_rank_0);
        settled += usize::from(is_proven && scaled.settled);
    }
    assert!(settled >= 6 && 2 * settled > without, "{settled} of {without}");
}

#[test]
fn a_wrong_guess_does_not_check() {
    // elev-1, whose rank-0 logic removes 70 candidates.
    let unique = testing::examples(0).nth(6).unwrap();
    let problem = Problem::new(
        &unique.position().candidates(),
        &unique.solution().givens().collect(),
        Digits::ALL,
        &[],
    );
    let cone = &problem.cone;
    let guess = |raised| interior::Guess {
        raised: vec![raised; cone.columns.len()],
        direction: vec![1.0; cone.columns.len()],
        multipliers: (0..cone.equations).map(|row| (row % 7) as f64).collect(),
    };
    let reduced = |raised| {
        let mut echelon = Echelon::new(cone, |_| raised, true);
        dispatch!(Level::new(), simd => echelon.reduce(simd));
        echelon
    };
    assert!(
        !dispatch!(Level::new(), simd => rounding::raises(simd, cone, &reduced(true), &guess(true).direction))
    );
    assert!(rounding::multipliers(cone, &reduced(false), &guess(false)).is_none());
}
