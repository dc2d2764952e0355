//! Rank-0 logic: the complete decision, and the named shapes.

mod certificate;
mod decide;
mod fish;
mod reduce;
mod shapes;
mod weights;

use std::ops::ControlFlow;

pub use certificate::Certificate;
pub use fish::{Form, MultiFish};

use super::context::Context;
use super::sink::Sink;
use super::{Evidence, Flag};
use crate::grid::Digits;

pub(super) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let candidates = context.position().candidates();
    let Some(total) = decide::strongest(&candidates, context.solution(), Digits::ALL, &[]) else {
        return ControlFlow::Continue(());
    };
    shapes::detect(&candidates, context.solution(), &total, sink)?;
    if sink.wants_all() && !sink.has(Flag::Rank0) {
        reduce::least(&candidates, context.solution(), total.clone()).report(
            &candidates,
            Evidence::Rank0,
            sink,
        )?;
    }
    total.report(&candidates, Evidence::Rank0Total, sink)
}
