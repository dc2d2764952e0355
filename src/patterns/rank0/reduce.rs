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
