//! A path with few hard steps.
//!
//! Between hard steps, all the easy ones are taken. So a path is a choice of hard steps, a *plan*.
//! `options` finds the hard steps that apply in a position, `search` looks for a cheap plan among them,
//! and `prune` drops the steps that the end turns out not to need.

mod options;
mod prune;
mod search;
#[cfg(test)]
mod tests;

use self::options::Options;
use super::{Ladder, Path, Start};
use crate::Control;
use crate::techniques::{Rating, Step};

/// How a short path is looked for.
#[derive(Clone, Copy, Debug)]
pub struct Shortening {
    /// Steps may be rated so high, even if the usual path has none as hard.
    pub allow: Option<Rating>,
    /// How many times the usual work is spent.
    pub effort: u32,
    pub seed: u64,
}

impl Default for Shortening {
    fn default() -> Self {
        Self { allow: None, effort: 1, seed: 0 }
    }
}

/// A hard step costs a reader as much as so many nodes.
const STEP_COST: usize = 30;

fn cost(steps: &[Step]) -> usize {
    steps.iter().filter(|step| step.is_hard()).map(|step| STEP_COST + step.nodes()).sum()
}

impl Ladder {
    /// A path that costs no more than [`path`](Self::path), and has no harder step unless that is allowed.
    /// The work is counted and not timed, so the same settings give the same path. If the control ends the
    /// search, the best path so far is given.
    pub fn short_path(&self, start: &Start, settings: Shortening, control: &Control) -> Path {
        let usual = self.path_until(start, control, |_| true);
        if !usual.solved {
            return usual;
        }
        let ceiling = usual.ratings.er.max(settings.allow.unwrap_or_default());
        let mut options = Options::new(self, start, ceiling, settings.effort, control);
        let plan = search::cheapest(&mut options, cost(&usual.steps), settings.effort, settings.seed);
        let steps =
            plan.map(|plan| options.written_out(&plan)).filter(|steps| cost(steps) < cost(&usual.steps));
        Path::of(start, prune::needed(start, steps.unwrap_or(usual.steps)), control)
    }
}
