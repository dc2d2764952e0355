//! Runs the detectors of some families, each in its turn.

use std::ops::ControlFlow;

use super::context::Context;
use super::sink::{Effort, Sink};
use super::{Family, Finding, loops};

pub(super) fn run(context: &Context<'_>, families: &[Family], sink: &mut Sink<'_>) -> ControlFlow<()> {
    let mut detectors: Vec<_> =
        families.iter().filter_map(|&family| Family::FACTS[family as usize].detector).collect();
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
