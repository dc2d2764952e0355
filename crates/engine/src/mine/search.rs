//! The smallest shapes of one puzzle.

use std::ops::{ControlFlow, RangeInclusive};

use serde::Serialize;

use super::shape::Shape;
use crate::grid::{Cells, Digits, Outline};
use crate::patterns::{Context, Kind};
use crate::solve::{Budget, GaveUp, Scope, each_unfillable};

/// So many tight frames are tried for each set of digits.
const TRIES: usize = 16;

/// What is looked for.
#[derive(Clone, Debug, Serialize)]
pub struct Search {
    pub kind: Kind,
    /// The sizes of the digit sets.
    pub digits: RangeInclusive<usize>,
    pub max_guardians: usize,
    pub seed: u64,
}

/// What the search met in one puzzle.
#[derive(Default)]
pub struct Met {
    /// No two alike.
    pub shapes: Vec<Shape>,
    /// Whether the limit of work was reached, so that some sets of digits have given no shape.
    pub cut: bool,
}

impl Search {
    pub fn meet(&self, context: &Context<'_>) -> Met {
        let mut met = Met::default();
        for size in self.digits.clone() {
            let mut found = |outline| met.shapes.push(Shape::new(size, outline));
            let outcome = match self.kind {
                Kind::Frame => self.frames(context, size, &mut found),
                Kind::Impossible => self.impossible(context, size, &mut found),
            };
            met.cut |= outcome.is_err();
        }
        met.shapes.sort_unstable_by_key(|shape| shape.key());
        met.shapes.dedup();
        met
    }

    /// Whether [`meet`](Self::meet) would meet a shape. A set with an own potential always has a tight frame.
    pub fn would_meet(&self, context: &Context<'_>) -> bool {
        match self.kind {
            Kind::Frame => {
                self.digits.clone().any(|size| context.frames(size).is_ok_and(|sets| !sets.is_empty()))
            }
            Kind::Impossible => !self.meet(context).shapes.is_empty(),
        }
    }

    fn frames(
        &self,
        context: &Context<'_>,
        size: usize,
        found: &mut dyn FnMut(Outline),
    ) -> Result<(), GaveUp> {
        let mut budget = context.budget();
        for frames in context.frames(size)?.iter_mut() {
            found(frames.smallest(TRIES, self.seed, &mut budget)?.0);
        }
        Ok(())
    }

    fn impossible(
        &self,
        context: &Context<'_>,
        size: usize,
        found: &mut dyn FnMut(Outline),
    ) -> Result<(), GaveUp> {
        let mut budget = context.budget();
        for &(digits, _) in context.unfillable(size, 0)? {
            let smallest = self.smallest_unfillable(context, digits, &mut budget)?;
            smallest.into_iter().map(Outline::of_cells).for_each(&mut *found);
        }
        Ok(())
    }

    /// All that have the fewest guardians, and of those the fewest cells. The work grows steeply with
    /// the guardians allowed, so few are allowed at first.
    fn smallest_unfillable(
        &self,
        context: &Context<'_>,
        digits: Digits,
        budget: &mut Budget,
    ) -> Result<Vec<Cells>, GaveUp> {
        let (mut smallest, mut least) = (Vec::new(), (usize::MAX, 0));
        for most in (2..self.max_guardians).step_by(2).chain([self.max_guardians]) {
            let mut keep = |cells: Cells, guardians| {
                if (guardians, cells.len()) < least {
                    least = (guardians, cells.len());
                    smallest.clear();
                }
                smallest.extend(((guardians, cells.len()) == least).then_some(cells));
                ControlFlow::Continue(least.0)
            };
            let _ = each_unfillable(context.position(), digits, Scope::ANYWHERE, most, budget, &mut keep)?;
            if !smallest.is_empty() {
                break;
            }
        }
        Ok(smallest)
    }
}
