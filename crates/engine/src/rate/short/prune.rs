//! Drops the steps that the end does not need.

use crate::rate::Start;
use crate::techniques::Step;
use crate::verify::path::Replay;

/// The steps without any whose loss the rest survive, each just as it is written.
pub(super) fn needed(start: &Start, mut steps: Vec<Step>) -> Vec<Step> {
    let first = Replay::of_marks(start.position(), start.givens());
    loop {
        let count = steps.len();
        for place in (0..count).rev() {
            // Every cell needs the step that fills it.
            if !steps[place].placements.is_empty() {
                continue;
            }
            let mut replay = first.clone();
            steps[..place].iter().for_each(|step| replay.trust(step));
            if holds(replay, &steps[place + 1..]) {
                steps.remove(place);
            }
        }
        if steps.len() == count {
            return steps;
        }
    }
}

/// Patterns are slow to check, so they come last.
fn holds(replay: Replay, steps: &[Step]) -> bool {
    [false, true].into_iter().all(|is_exotic| {
        let mut replay = replay.clone();
        steps.iter().all(|step| {
            let holds = step.technique.is_exotic() != is_exotic || replay.check(step).is_ok();
            replay.trust(step);
            holds
        })
    })
}
