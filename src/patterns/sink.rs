//! Where detectors put what they find.

use std::ops::ControlFlow;

use super::finding::{Evidence, Finding};
use super::flag::Flag;
use crate::grid::Candidates;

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
    raised: u64,
}

impl<'a> Sink<'a> {
    pub fn new(effort: Effort, found: &'a mut dyn FnMut(Finding) -> ControlFlow<()>) -> Self {
        Self { found, effort, raised: 0 }
    }

    pub fn put(&mut self, evidence: Evidence, eliminations: Candidates) -> ControlFlow<()> {
        evidence.flags().iter().for_each(|flag| self.raised |= flag.bit());
        (self.found)(Finding { evidence, eliminations })
    }

    pub fn wants_all(&self) -> bool {
        self.effort == Effort::Full
    }

    /// Whether a finding is of use that would raise this flag and add to no count.
    pub fn wants(&self, flag: Flag) -> bool {
        self.wants_all() || !self.has(flag)
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.raised & flag.bit() != 0
    }
}
