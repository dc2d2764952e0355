//! Decides which candidates any rank-0 logic can remove.
//!
//! Give each candidate a real weight, none negative, so that every cell and every digit in a house
//! sums to 1. By linear-programming duality a candidate can be removed just when it is zero in
//! every such solution. So each false candidate has one of two proofs: a *direction* from the
//! puzzle's solution that keeps the sums and raises it, or a certificate that removes it.
//!
//! Floating point guesses which is which. For a whole position, rescaling gives the direction and names the
//! suspects, and the certificate comes from their span. An interior-point method guesses both where that
//! fails, and within limits. Both proofs are made in integers and checked, so "no" is as exact as "yes".
//! If no guess checks, a slow simplex in big integers answers.

mod cholesky;
mod cone;
mod echelon;
mod interior;
mod rounding;
mod scaling;
mod simplex;
mod span;
#[cfg(test)]
mod tests;
mod total;

pub(super) use cone::Limit;
use cone::{Cone, Problem};
use echelon::Echelon;
use fearless_simd::{Simd, dispatch};
use interior::Interior;
pub(super) use total::{Reach, Total};

use super::weights::Weights;
use crate::grid::{Candidates, Digits};

/// Far more than it needs: the hardest puzzles take up to about ten.
const MOST_STEPS: usize = 40;

/// One certificate that removes every candidate that rank-0 logic can, using any cells and
/// `digits` in any houses, within `limits`. `None` if there is no such candidate.
pub(super) fn strongest(
    candidates: &Candidates,
    solution: &Candidates,
    digits: Digits,
    limits: &[Limit],
) -> Option<Weights> {
    if candidates.is_empty() {
        return None;
    }
    let is_whole = digits == Digits::ALL && limits.is_empty();
    let start = is_whole.then(|| scaling::rescale(candidates, solution).weights);
    strongest_from(&Problem::new(candidates, solution, digits, limits), start.as_deref())
}

/// The same, from a rough direction if there is one.
fn strongest_from(problem: &Problem, start: Option<&[f64]>) -> Option<Weights> {
    let guess = dispatch!(crate::simd::level(), simd => guess_and_check(simd, &problem.cone, start));
    problem.weights(&guess.unwrap_or_else(|| simplex::multipliers(&problem.cone)))
}

/// Multipliers of the equations whose sum is positive on every column that must be zero, and zero
/// on all the others.
#[inline(always)]
fn guess_and_check<S: Simd>(simd: S, whole: &Cone, start: Option<&[f64]>) -> Option<Vec<i64>> {
    let mut echelon = Echelon::new(whole, |_| true, false);
    echelon.reduce(simd);
    let independent = echelon.pivot_rows();
    let cone = whole.with_only(&independent);
    let mut interior = Interior::new(&cone, start);
    for _ in 0..MOST_STEPS {
        if let Some(guess) = interior.predict(simd) {
            if guess.raised.iter().all(|&raised| raised) {
                if rounding::raises(simd, whole, &echelon, &guess.direction) {
                    return Some(vec![0; whole.equations]);
                }
            } else {
                let mut raised = Echelon::new(&cone, |column| guess.raised[column], true);
                raised.reduce(simd);
                if rounding::raises(simd, whole, &raised, &guess.direction)
                    && let Some(found) = rounding::multipliers(&cone, &raised, &guess)
                {
                    let mut multipliers = vec![0; whole.equations];
                    independent
                        .iter()
                        .zip(found)
                        .for_each(|(&row, multiplier)| multipliers[row] = multiplier);
                    return Some(multipliers);
                }
            }
        }
        interior.correct(simd);
    }
    None
}
