//! The one list of detectors.

use std::ops::ControlFlow;

use super::context::Context;
use super::finding::Finding;
use super::flag::Family;
use super::sink::{Effort, Sink};
use super::{exocet, loops, rank0, symmetry, tridagon};

type Detector = fn(&Context<'_>, &mut Sink<'_>) -> ControlFlow<()>;

const DETECTORS: &[(Family, Detector)] = &[
    (Family::Symmetry, symmetry::detect),
    (Family::Tridagon, tridagon::detect),
    (Family::Loop, loops::detect),
    (Family::Rank0, rank0::detect),
    // Last, for a clue-rich puzzle can have hundreds and a caller may stop early.
    (Family::Exocet, exocet::detect),
];

pub(super) fn run(context: &Context<'_>, families: &[Family], sink: &mut Sink<'_>) -> ControlFlow<()> {
    DETECTORS
        .iter()
        .filter(|(family, _)| families.contains(family))
        .try_for_each(|(_, detect)| detect(context, sink))
}

/// Hands every finding of these families to `found`, until it says to stop.
pub fn findings(
    context: &Context<'_>,
    families: &[Family],
    mut found: impl FnMut(Finding) -> ControlFlow<()>,
) -> ControlFlow<()> {
    run(context, families, &mut Sink::new(Effort::Full, &mut found))
}

/// Hands the open virus chains to `found`. They are inferences: they remove nothing and raise no
/// flag, so [`findings`] leaves them out.
pub fn virus_chains(
    context: &Context<'_>,
    mut found: impl FnMut(Finding) -> ControlFlow<()>,
) -> ControlFlow<()> {
    loops::virus_chains(context.position(), &mut Sink::new(Effort::Full, &mut found))
}
