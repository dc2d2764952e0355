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

pub(super) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let candidates = context.position().candidates();
    let Some(total) = decide::Total::new(&candidates, context.solution()) else {
        return ControlFlow::Continue(());
    };
    shapes::detect(&candidates, context.solution(), &total, sink)?;
    if sink.wants_all() && !sink.has(Flag::Rank0) {
        let least = reduce::least(&candidates, context.solution(), total.weights.clone());
        least.report(&candidates, Evidence::Rank0, sink)?;
    }
    total.weights.report(&candidates, Evidence::Rank0Total, sink)
}
