//! Findings boiled down to the flags and counts of one row of the table.

use std::ops::ControlFlow;

use super::context::Context;
use super::detectors;
use super::flag::{Family, Flag};
use super::sink::{Effort, Sink};
use crate::grid::Candidates;

const FAMILIES: usize = Family::ALL.len();

/// The flags and counts of one puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Survey {
    raised: u64,
    /// `None` for a family that was not run.
    eliminations: [Option<u16>; FAMILIES],
}

/// Runs the detectors of these families as far as their flags and counts need.
pub fn survey(context: &Context<'_>, families: &[Family]) -> Survey {
    let mut raised = 0;
    let mut removed = [Candidates::default(); FAMILIES];
    let mut note = |finding: super::Finding| {
        finding.evidence.flags().iter().for_each(|flag| raised |= flag.bit());
        removed[finding.evidence.family() as usize] |= finding.eliminations;
        ControlFlow::Continue(())
    };
    let _ = detectors::run(context, families, &mut Sink::new(Effort::Flags, &mut note));
    let mut eliminations = [None; FAMILIES];
    for &family in families {
        eliminations[family as usize] = Some(removed[family as usize].len() as u16);
    }
    Survey { raised, eliminations }
}

impl Survey {
    /// Whether the flag is raised, or `None` if its family was not run.
    pub fn flag(&self, flag: Flag) -> Option<bool> {
        self.eliminations(flag.family()).map(|_| self.raised & flag.bit() != 0)
    }

    /// How many candidates the family removes, scenarios aside, or `None` if it was not run.
    pub fn eliminations(&self, family: Family) -> Option<u32> {
        self.eliminations[family as usize].map(u32::from)
    }
}
