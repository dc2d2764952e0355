//! Findings boiled down to the flags and counts of one row of the table.

use std::ops::ControlFlow;

use super::context::Context;
use super::flag::Raised;
use super::sink::{Effort, Sink};
use super::{Family, Finding, Flag, detectors};
use crate::grid::Candidates;

const FAMILIES: usize = Family::COUNT;

/// The flags and counts of one puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Survey {
    raised: Raised,
    /// `None` for a family that was not run.
    eliminations: [Option<u16>; FAMILIES],
}

/// What the findings so far add up to.
#[derive(Default)]
pub struct Sum {
    raised: Raised,
    removed: [Candidates; FAMILIES],
}

impl Sum {
    pub fn add(&mut self, Finding { evidence, eliminations }: &Finding) {
        self.raised.add(evidence.flags());
        // In the default families only scenario studies remove something without raising a flag.
        if !evidence.flags().is_empty() || !Family::DEFAULT.contains(&evidence.family()) {
            self.removed[evidence.family() as usize] |= *eliminations;
        }
    }

    /// Once it has had the findings of these families.
    pub fn survey(&self, families: impl IntoIterator<Item = Family>) -> Survey {
        let mut eliminations = [None; FAMILIES];
        for family in families {
            eliminations[family as usize] = Some(self.removed[family as usize].len() as u16);
        }
        Survey { raised: self.raised, eliminations }
    }
}

/// Runs the detectors of these families as far as their flags and counts need.
pub fn survey(context: &Context<'_>, families: &[Family]) -> Survey {
    let mut sum = Sum::default();
    let mut note = |finding| {
        sum.add(&finding);
        ControlFlow::Continue(())
    };
    let flow = detectors::run(context, families, &mut Sink::new(Effort::Flags, &mut note));
    // Only a costly family can be given up, and then its "no" is not proved.
    sum.survey(
        families.iter().copied().filter(|family| flow.is_continue() || Family::DEFAULT.contains(family)),
    )
}

impl Survey {
    /// Whether the flag is raised, or `None` if its family was not run.
    pub fn flag(&self, flag: Flag) -> Option<bool> {
        self.eliminations(flag.family()).map(|_| self.raised.has(flag))
    }

    /// How many candidates the family removes, scenarios aside, or `None` if it was not run.
    pub fn eliminations(&self, family: Family) -> Option<u32> {
        self.eliminations[family as usize].map(u32::from)
    }
}
