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
    let Some(total) = decide::Total::new(&candidates, context.solution()) else {
        return ControlFlow::Continue(());
    };
    shapes::detect(&candidates, context.solution(), &total, sink)?;
    // A listed certificate comes from the interior-point method, whose weights are rounded to be small.
    let total = if sink.wants_all() {
        decide::strongest(&candidates, context.solution(), Digits::ALL, &[])
            .expect("rank 0 has a certificate")
    } else {
        total.weights
    };
    if sink.wants_all() && !sink.has(Flag::Rank0) {
        let least = reduce::least(&candidates, context.solution(), total.clone());
        least.report(&candidates, Evidence::Rank0, sink)?;
    }
    total.report(&candidates, Evidence::Rank0Total, sink)
}
