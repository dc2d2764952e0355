//! The named shapes of rank-0 logic.
//!
//! They are searched for only once the decision has said which candidates can be removed. Every
//! other candidate must lie in exactly as many links as truths, so one choice forces many more.

mod clauses;
mod counts;
mod cover;
mod fish;
mod form;
mod goal;
mod layouts;
mod msls;
mod multi_fish;
mod order;
mod sieve;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use form::{Best, Found, Overlap, Sought};
use goal::Goal;
use layouts::{COLUMNS, RECTANGLES, ROWS};
use multi_fish::Goals;

use super::decide::Total;
use crate::grid::{Candidates, HouseKind};
use crate::patterns::sink::Sink;
use crate::patterns::{Evidence, MultiFish};

pub(super) fn detect(
    candidates: &Candidates,
    solution: &Candidates,
    total: &Total,
    sink: &mut Sink<'_>,
) -> ControlFlow<()> {
    let removable = &total.removed;
    let by_fish = fish::detect(candidates, removable, sink)?;
    let goal = Goal::new(candidates, solution, removable, *removable - by_fish);
    if goal.wanted.is_empty() {
        return ControlFlow::Continue(());
    }
    let all = sink.wants_all();
    let goals = Goals::new(&goal, total, all);
    let in_lines = in_lines(&goals, all);
    let rectangle = |overlap| {
        let mut best = Best::new(all);
        goals.try_layouts(&RECTANGLES, overlap, &mut best);
        settle(&goals, Sought::Rectangle(overlap), best)
    };
    let rectangle = rectangle(Overlap::Allowed).map(|found| {
        let pure =
            if all && !found.weights.certificate(candidates).pure { rectangle(Overlap::No) } else { None };
        pure.unwrap_or(found)
    });
    let msls = settle(&goals, Sought::Msls, msls::best(&goal, total, &in_lines, all));

    let mut report = |found: &Found, pattern: fn(MultiFish) -> Evidence| {
        found.weights.report(
            candidates,
            |certificate| pattern(MultiFish::new(found.working_digits(), found.lines, certificate)),
            sink,
        )
    };
    in_lines.iter().try_for_each(|found| report(found, Evidence::MultiFishLines))?;
    rectangle.iter().try_for_each(|found| report(found, Evidence::MultiFishRectangle))?;
    msls.iter().try_for_each(|found| found.weights.report(candidates, Evidence::Msls, sink))
}

/// What the search found, or the SAT solver's answer if the search ran out of branches.
fn settle(goals: &Goals<'_>, shape: Sought, best: Best) -> Option<Found> {
    if !best.is_undecided() {
        return best.found;
    }
    clauses::solve(goals.whole, shape, goals.order(), best.smallest)
}

/// With `all`, the best multi-fish in rows and the best in columns. Without, any one.
fn in_lines(goals: &Goals<'_>, all: bool) -> Vec<Found> {
    let mut hunts = [(HouseKind::Row, &*ROWS), (HouseKind::Column, &*COLUMNS)]
        .map(|(kind, layouts)| (kind, layouts, Best::new(all)));
    for (_, layouts, best) in &mut hunts {
        goals.try_layouts(layouts, Overlap::No, best);
        if best.found.is_some() && !all {
            break;
        }
    }
    // Whole bands are dear to try and seldom of use, so for the flag they are the last resort.
    let enough = !all && hunts.iter().any(|(_, _, best)| best.found.is_some());
    let settled = hunts.into_iter().filter_map(|(kind, _, mut best)| {
        if enough || best.found.is_some() {
            return best.found;
        }
        goals.try_chutes(kind, &mut best);
        settle(goals, Sought::Lines(kind), best)
    });
    settled.take(if all { 2 } else { 1 }).collect()
}
