//! All that rank-0 logic removes in a position, and what it removes with fewer digits.

use std::cell::OnceCell;
use std::ops::Range;

use fearless_simd::dispatch;

use super::cone::{Cone, Problem};
use super::echelon::Echelon;
use super::scaling::rescale;
use super::span::{Span, Stuck};
use super::{rounding, strongest, strongest_from};
use crate::grid::{Candidate, Candidates, Digit, Digits};
use crate::patterns::rank0::weights::Weights;

/// The span of some digits, or `None` if they remove nothing.
type Narrowed = Result<Option<Box<Span>>, Stuck>;

pub struct Total {
    /// One certificate for it all.
    pub weights: Weights,
    pub removed: Candidates,
    candidates: Candidates,
    solution: Candidates,
    /// The candidate for each column of a span's surplus.
    suspects: Vec<Candidate>,
    /// Those of each digit.
    equations: [Range<usize>; 9],
    /// For each set of digits.
    spans: Vec<OnceCell<Narrowed>>,
}

/// What the certificates on some digits remove.
pub struct Reach {
    /// Each of them removes these, and perhaps more.
    pub sure: Candidates,
    /// All that any of them does.
    pub may: Candidates,
}

impl Total {
    /// `None` if there is no rank-0 logic. Each round rescales what is left, and either proves that all of it
    /// stays, or looks for a certificate that also removes some of what sinks.
    pub fn new(candidates: &Candidates, solution: &Candidates) -> Option<Self> {
        let (mut total, mut rest) = (None::<Self>, *candidates);
        while !(rest - *solution).is_empty() {
            let scaled = rescale(&rest, solution);
            let problem = Problem::with_fewest_equations(&rest, solution);
            if scaled.settled && all_stay(&problem.cone, &scaled.weights) {
                break;
            }
            // A span's rows take their own columns in this order. If those that sink least come first, nearly
            // every row is a certificate by itself, and the simplex method has little left to do.
            let columns = problem.false_candidates();
            let sinking = scaled.sinking().into_iter().map(|column| columns[column]);
            let gone =
                total.iter().flat_map(|total| &total.suspects).copied().filter(|&gone| !rest.contains(gone));
            match Self::among(candidates, solution, sinking.chain(gone).collect()) {
                Some(more) if (*candidates - more.removed).len() < rest.len() => {
                    rest = *candidates - more.removed;
                    total = Some(more);
                }
                _ if strongest_from(&problem, Some(&scaled.weights)).is_none() => break,
                _ => return Self::without_spans(candidates, solution),
            }
        }
        total
    }

    /// Of the logic that removes none but the suspects. `None` if there is none, or if the span is stuck.
    fn among(candidates: &Candidates, solution: &Candidates, suspects: Vec<Candidate>) -> Option<Self> {
        let problem = (!suspects.is_empty()).then(|| Problem::new(candidates, solution, Digits::ALL, &[]))?;
        let columns: Vec<usize> = suspects.iter().map(|&candidate| problem.column_of(candidate)).collect();
        let span = dispatch!(crate::simd::level(), simd => Span::new(simd, &problem.cone, &columns)).ok()?;
        let weights = problem.weights(&span.sum(problem.cone.equations))?;
        Some(Self {
            removed: weights.eliminations(candidates)?,
            weights,
            candidates: *candidates,
            solution: *solution,
            suspects,
            equations: std::array::from_fn(|digit| problem.equations_of(Digit::from_index(digit))),
            spans: spans_from(Ok(Some(Box::new(span)))),
        })
    }

    /// The slow way, with a linear program for each set of digits.
    pub(super) fn without_spans(candidates: &Candidates, solution: &Candidates) -> Option<Self> {
        let weights = strongest(candidates, solution, Digits::ALL, &[])?;
        Some(Self {
            removed: weights.proven(candidates),
            weights,
            candidates: *candidates,
            solution: *solution,
            suspects: Vec::new(),
            equations: Default::default(),
            spans: spans_from(Err(Stuck)),
        })
    }

    /// Of logic on any cells, and on these digits in any houses. `None` if that removes nothing.
    pub fn reach(&self, digits: Digits) -> Option<Reach> {
        let Ok(span) = self.span(digits) else {
            let weights = strongest(&self.candidates, &self.solution, digits, &[])?;
            return Some(Reach { sure: Candidates::default(), may: weights.proven(&self.candidates) });
        };
        let (span, mut reach) = (span?, Reach { sure: Candidates::default(), may: Candidates::default() });
        let mut note = |column: usize, is_sure: bool| {
            let Candidate { cell, digit } = self.suspects[column];
            reach.may[digit].insert(cell);
            reach.sure[digit].0 |= u128::from(is_sure) << cell.index();
        };
        dispatch!(crate::simd::level(), simd => span.each_removed(simd, &mut note));
        Some(reach)
    }

    /// Each comes from that of one more digit. Higher digits are left out first, so a span may forget them.
    fn span(&self, digits: Digits) -> Result<Option<&Span>, Stuck> {
        let narrowed = || {
            let left_out = Digit::from_index(digits.0.trailing_ones() as usize);
            let Some(wider) = self.span(digits.with(left_out))? else { return Ok(None) };
            let equations = &self.equations[left_out.index()];
            let span = dispatch!(crate::simd::level(), simd => wider.without(simd, equations))?;
            Ok((!span.is_empty()).then(|| Box::new(span)))
        };
        self.spans[usize::from(digits.0)]
            .get_or_init(narrowed)
            .as_ref()
            .map(Option::as_deref)
            .map_err(|_| Stuck)
    }
}

fn spans_from(whole: Narrowed) -> Vec<OnceCell<Narrowed>> {
    (0..Digits::ALL.0).map(|_| OnceCell::new()).chain([whole.into()]).collect()
}

/// Whether a rough direction gives a proof that no candidate can be removed.
pub(super) fn all_stay(cone: &Cone, direction: &[f64]) -> bool {
    let mut echelon = Echelon::new(cone, |_| true, false);
    dispatch!(crate::simd::level(), simd => {
        echelon.reduce(simd);
        rounding::raises(simd, cone, &echelon, direction)
    })
}
