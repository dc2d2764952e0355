use fearless_simd::Level;

use super::*;
use crate::grid::{Constraint, Position};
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
            is_whole.then(|| dispatch!(level, simd => scaling::rescale_with(simd, &candidates, &solution)));
        for start in [None, scaled.as_ref().map(|scaled| &scaled.weights[..])] {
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
        let cone = Problem::with_fewest_equations(&candidates, &solution).cone;
        let scaled = dispatch!(Level::new(), simd => scaling::rescale_with(simd, &candidates, &solution));
        let is_proven = total::all_stay(&cone, &scaled.weights);
        let has_rank_0 = strongest(&candidates, &solution, Digits::ALL, &[]).is_some();
        assert!(!(is_proven && has_rank_0));
        without += usize::from(!has_rank_0);
        settled += usize::from(is_proven && scaled.settled);
    }
    assert!(settled >= 6 && 2 * settled > without, "{settled} of {without}");
}

#[test]
fn the_fewest_equations_imply_the_rest() {
    let rank = |cone: &Cone| {
        let mut echelon = Echelon::new(cone, |_| true, true);
        dispatch!(Level::new(), simd => echelon.reduce(simd));
        assert!(echelon.is_exact());
        echelon.pivots.len()
    };
    for unique in testing::examples(2).chain(testing::unsolved_puzzles(2).take(60)) {
        let (candidates, solution) = (unique.position().candidates(), unique.solution().givens().collect());
        // With a limit no equation is left out, and this one repeats a column.
        let limit = Limit::Keep((candidates - solution).iter().next().unwrap());
        let every = Problem::new(&candidates, &solution, Digits::ALL, &[limit]).cone;
        let fewest = Problem::with_fewest_equations(&candidates, &solution).cone;
        assert_eq!(rank(&fewest), rank(&every), "{}", unique.puzzle());
        assert!(fewest.equations < every.equations);
    }
}

#[test]
fn spans_agree_with_a_linear_program_for_each_set_of_digits() {
    let mut random = fastrand::Rng::with_seed(9);
    let (mut reached, mut with_sure, mut idle) = (0, 0, 0);
    let usual = testing::examples(9).chain(testing::unsolved_puzzles(9).take(60));
    // Before basics there are singles, and with fewer clues there are several solutions.
    let wide = testing::unsolved_puzzles(10)
        .zip([81, 81, 81, 22, 18, 9, 0])
        .map(|(unique, clues)| (Position::new(&unique.puzzle().givens().take(clues).collect()), unique));
    for (position, unique) in usual.map(|unique| (unique.position().clone(), unique)).chain(wide) {
        let (candidates, solution) = (position.candidates(), unique.solution().givens().collect());
        let (fast, slow) = (Total::new(&candidates, &solution), Total::without_spans(&candidates, &solution));
        let removed = |total: &Option<Total>| total.as_ref().map(|total| total.weights.proven(&candidates));
        assert_eq!(removed(&fast), removed(&slow), "{}", unique.puzzle());
        let (Some(fast), Some(slow)) = (fast, slow) else { continue };
        for _ in 0..24 {
            let digits = Digits::ALL.filter(|_| random.u8(..3) > 0);
            let (reach, expected) = (fast.reach(digits), slow.reach(digits).map(|reach| reach.may));
            assert_eq!(reach.as_ref().map(|reach| reach.may), expected, "{digits} {}", unique.puzzle());
            *if reach.is_some() { &mut reached } else { &mut idle } += 1;
            let sure: Vec<_> = reach.iter().flat_map(|reach| reach.sure.iter()).collect();
            if let Some(sure) = random.choice(sure) {
                assert!(strongest(&candidates, &solution, digits, &[Limit::Keep(sure)]).is_none(), "{sure}");
                with_sure += 1;
            }
        }
    }
    assert!(reached > 100 && with_sure > 30 && idle > 100, "{reached} {with_sure} {idle}");
}

#[test]
fn a_row_operation_that_overflows_says_so() {
    let mut random = fastrand::Rng::with_seed(10);
    let (mut exact, mut wrapped) = (0, 0);
    for level in [Level::new(), Level::baseline()].into_iter().cycle().take(2000) {
        let most = i16::MAX >> random.u32(..15);
        let mut rows: [i16; 32] = std::array::from_fn(|_| random.i16(-most..=most));
        (rows[0], rows[16]) = (random.i16(-40..40), random.i16(1..40) * [1, -1][random.usize(..2)]);
        let before = rows.map(i64::from);
        let is_exact = dispatch!(level, simd => echelon::eliminate(simd, &mut rows, 16, 0, 16, 0));
        let common = num_integer::gcd(before[0], before[16]) * before[16].signum();
        let plain = |at: usize| (before[at] * before[16] - before[16 + at] * before[0]) / common;
        let is_right = (0..16).all(|at| i64::from(rows[at]) == plain(at));
        assert!(is_right || !is_exact, "{before:?}");
        (exact, wrapped) = (exact + usize::from(is_exact), wrapped + usize::from(!is_right));
    }
    assert!(exact > 500 && wrapped > 200, "{exact} {wrapped}");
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
