//! Reduces a general certificate until no truth, and then no link, can be dropped.

use super::decide::{Limit, strongest};
use super::weights::Weights;
use crate::grid::{Candidates, Constraint, Digits};

pub(super) fn least(candidates: &Candidates, solution: &Candidates, mut weights: Weights) -> Weights {
    // Each set that matters holds one true candidate. Cells go last: players prefer them as truths.
    let mut sets: Vec<Constraint> = (*candidates & *solution).iter().flat_map(Constraint::around).collect();
    sets.sort();
    let mut limits = Vec::new();
    for (limit, sign) in [(Limit::NoTruth as fn(_) -> _, -1), (Limit::NoLink, 1)] {
        for &set in &sets {
            limits.push(limit(set));
            if weights[set].signum() == sign {
                // More limits follow, so a set that is needed now is needed in the end.
                match strongest(candidates, solution, Digits::ALL, &limits) {
                    Some(fewer) => weights = fewer,
                    None => drop(limits.pop()),
                }
            }
        }
    }
    weights.in_lowest_terms()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn no_truth_can_be_dropped() {
        let mut reduced = 0;
        for unique in testing::examples(5).skip(6).chain(testing::unsolved_puzzles(5).take(10)) {
            let (candidates, solution) =
                (unique.position().candidates(), unique.solution().givens().collect());
            let Some(total) = strongest(&candidates, &solution, Digits::ALL, &[]) else { continue };
            let weights = least(&candidates, &solution, total);
            assert!(!weights.proven(&candidates).is_empty());
            let truths = weights.certificate(&candidates).truths;
            let sets = (candidates & solution).iter().flat_map(Constraint::around);
            let others: Vec<Limit> = sets.filter(|set| !truths.contains(set)).map(Limit::NoTruth).collect();
            assert!(strongest(&candidates, &solution, Digits::ALL, &others).is_some());
            for &truth in &truths {
                let fewer = [&others[..], &[Limit::NoTruth(truth)]].concat();
                assert!(strongest(&candidates, &solution, Digits::ALL, &fewer).is_none());
            }
            reduced += 1;
        }
        assert!(reduced > 5);
    }
}
