//! Rank-0 logic: the complete decision, and the named shapes.

mod decide;
mod weights;

use std::ops::ControlFlow;

use super::context::Context;
use super::finding::Evidence;
use super::sink::Sink;

pub(super) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let candidates = context.position().candidates();
    let Some(total) = decide::strongest(&candidates, context.solution(), &[]) else {
        return ControlFlow::Continue(());
    };
    total.report(&candidates, Evidence::Rank0Total, sink)
}
