use super::*;
use crate::grid::Constraint;
use crate::solve::Unique;
use crate::testing;

/// Checks the fast way against the simplex, and returns what both remove.
fn both_ways(unique: &Unique, digits: Digits, limits: &[Limit]) -> Candidates {
    let candidates = unique.position().candidates();
    let problem = Problem::new(&candidates, &unique.solution().givens().collect(), digits, limits);
    let removed =
        |multipliers: &[i64]| problem.weights(multipliers).map(|weights| weights.proven(&candidates));
    let expected = removed(&simplex::multipliers(&problem.cone));
    for level in [Level::new(), Level::fallback()] {
        let fast = dispatch!(level, simd => guess_and_check(simd, &problem.cone)).expect("no guess checked");
        assert_eq!(removed(&fast), expected, "{}", unique.puzzle());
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
    let simd = fearless_simd::Fallback::new();
    let reduced = |raised| {
        let mut echelon = Echelon::new(cone, |_| raised, true);
        echelon.reduce(simd);
        echelon
    };
    assert!(!rounding::raises(simd, cone, &reduced(true), &guess(true)));
    assert!(rounding::multipliers(cone, &reduced(false), &guess(false)).is_none());
}
