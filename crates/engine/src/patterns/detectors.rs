//! The one list of detectors.

use std::ops::ControlFlow;

use super::context::Context;
use super::finding::Finding;
use super::flag::Family;
use super::sink::{Effort, Sink};
use super::{exocet, floors, impossible, loops, rank0, symmetry, tridagon};

type Detector = fn(&Context<'_>, &mut Sink<'_>) -> ControlFlow<()>;

/// A family's detector, and its turn: a caller may stop early, so those that find hundreds come last.
fn detector(family: Family) -> (u8, Detector) {
    match family {
        Family::Symmetry => (0, symmetry::detect),
        Family::Tridagon => (1, tridagon::detect),
        Family::Loop => (2, loops::detect),
        Family::Rank0 => (3, rank0::detect),
        Family::Floors => (4, floors::up_to_four),
        Family::Floors5 => (5, floors::of_five),
        Family::Exocet => (6, exocet::detect),
        Family::MoreExocets => (7, exocet::detect_wider),
        Family::Impossible => (8, impossible::detect),
        // Its patterns are not built in: `Detectors` has them.
        Family::File => (9, |_, _| ControlFlow::Continue(())),
    }
}

pub(super) fn run(context: &Context<'_>, families: &[Family], sink: &mut Sink<'_>) -> ControlFlow<()> {
    let mut detectors: Vec<_> = families.iter().map(|&family| detector(family)).collect();
    detectors.sort_unstable_by_key(|&(turn, _)| turn);
    detectors.dedup_by_key(|&mut (turn, _)| turn);
    detectors.iter().try_for_each(|(_, detect)| detect(context, sink))?;
    if sink.gave_up() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Hands every finding of these families to `found`, until it says to stop. The result is a
/// break too if the list is not complete because a costly family reached its limit of work.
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
