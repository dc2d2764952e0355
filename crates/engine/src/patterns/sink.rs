//! Where detectors put what they find.

use std::ops::ControlFlow;

use super::flag::Raised;
use super::{Evidence, Finding, Flag};
use crate::grid::Candidates;
use crate::solve::GaveUp;

/// How much a caller needs. Both come from the same detectors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// Enough findings to settle every flag and every count of eliminations.
    Flags,
    /// Every finding, the smallest certificates, and the scenario studies.
    Full,
}

pub(super) struct Sink<'a> {
    found: &'a mut dyn FnMut(Finding) -> ControlFlow<()>,
    effort: Effort,
    raised: Raised,
    gave_up: bool,
}

impl<'a> Sink<'a> {
    pub fn new(effort: Effort, found: &'a mut dyn FnMut(Finding) -> ControlFlow<()>) -> Self {
        Self { found, effort, raised: Raised::default(), gave_up: false }
    }

    pub fn put(&mut self, evidence: Evidence, eliminations: Candidates) -> ControlFlow<()> {
        self.raised.add(evidence.flags());
        (self.found)(Finding { evidence, eliminations })
    }

    /// Runs a search that may be given up. If it is, the others still get their turn.
    pub fn attempt(
        &mut self,
        search: impl FnOnce(&mut Self) -> Result<ControlFlow<()>, GaveUp>,
    ) -> ControlFlow<()> {
        search(self).unwrap_or_else(|_| {
            self.gave_up = true;
            ControlFlow::Continue(())
        })
    }

    pub fn gave_up(&self) -> bool {
        self.gave_up
    }

    pub fn wants_all(&self) -> bool {
        self.effort == Effort::Full
    }

    /// Whether a finding is of use that would raise this flag and add to no count.
    pub fn wants(&self, flag: Flag) -> bool {
        self.wants_all() || !self.has(flag)
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.raised.has(flag)
    }
}
