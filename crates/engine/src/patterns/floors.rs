//! The digit sets that have an own potential, each with a tight frame.

use std::ops::ControlFlow;

use super::context::Context;
use super::evidence::Frame;
use super::finding::Evidence;
use super::sink::Sink;
use crate::solve::{Frames, GaveUp};

/// So many tight frames are tried for the one that is shown.
const TRIES: usize = 8;

pub(super) fn up_to_four(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    (1..=4).try_for_each(|size| sink.attempt(|sink| detect(context, size, sink)))
}

pub(super) fn of_five(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    sink.attempt(|sink| detect(context, 5, sink))
}

/// The sets that remove most come first.
fn detect(context: &Context<'_>, size: usize, sink: &mut Sink<'_>) -> Result<ControlFlow<()>, GaveUp> {
    let (mut sets, mut budget) = (context.own_potentials(size)?, context.budget());
    sets.sort_by_key(|set| std::cmp::Reverse(set.own.len()));
    for set in sets {
        let (outline, tight_for) = Frames::new(context.position(), &set).smallest(TRIES, 0, &mut budget)?;
        if sink.put(Evidence::Floors(Frame::new(set.digits, outline, tight_for)), set.own).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}
