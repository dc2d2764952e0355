//! Steps and paths as text.

use std::fmt::Write;

use super::text::{eliminations, finding, pencil_marks};
use crate::grid::Position;
use crate::rate::Path;
use crate::techniques::{Chain, Inference, Step};

pub(super) const NOTHING_TO_SOLVE: &str = "There is nothing to solve";

/// Such as `r4c2=5` or `r4c23<>7`.
pub(super) fn effect(step: &Step) -> String {
    let placed = step.placements.iter().map(|placed| format!("{}={}", placed.cell, placed.digit));
    let removed = (!step.eliminations.is_empty()).then(|| eliminations(&step.eliminations));
    placed.chain(removed).collect::<Vec<_>>().join(", ")
}

/// `+` is true and `-` false. An inference lists its premises unless that is just the one before it.
fn chain(chain: &Chain) -> String {
    let literal = |place: usize| {
        let inference = &chain.inferences[place];
        format!("{}{}", if inference.holds { '+' } else { '-' }, inference.candidate)
    };
    let node = |(place, inference): (usize, &Inference)| {
        let premises =
            || inference.after.iter().map(|&earlier| literal(earlier)).collect::<Vec<_>>().join(" ");
        match inference.by {
            Some(technique) => format!("{}[{}: {}]", literal(place), technique.name(), premises()),
            None if place == 0 || inference.after == [place - 1] => literal(place),
            None => format!("{}[{}]", literal(place), premises()),
        }
    };
    chain.inferences.iter().enumerate().map(node).collect::<Vec<_>>().join(" ")
}

/// The lines that back a step's reason: its chains, or its pattern's argument.
pub(super) fn evidence(position: &Position, step: &Step) -> Vec<String> {
    let pattern = step.finding.as_ref().map(|found| finding(position, found)).unwrap_or_default();
    step.chains.iter().map(chain).chain(pattern.lines().map(Into::into)).collect()
}

/// A line with the rating, the technique and the effect, then the reason and the evidence.
fn step(text: &mut String, number: usize, position: &Position, step: &Step) {
    let pattern = if step.cells.len() > 1 && step.chains.is_empty() {
        format!(" in {}", step.cells)
    } else {
        String::new()
    };
    let _ = writeln!(text, "{number:>3}. {:>4} {}{pattern} => {}", step.rating, step.technique, effect(step));
    for line in [step.reason.clone()].into_iter().chain(evidence(position, step)) {
        let _ = writeln!(text, "          {line}");
    }
}

/// Steps that all apply in one position.
pub(super) fn choices(position: &Position, steps: &[Step]) -> String {
    let mut text = String::new();
    steps.iter().enumerate().for_each(|(index, each)| step(&mut text, index + 1, position, each));
    text
}

/// The steps, then how the path ends.
pub(super) fn path(start: &Position, path: &Path) -> String {
    let (mut text, mut position) = (String::new(), start.clone());
    for (index, each) in path.steps.iter().enumerate() {
        step(&mut text, index + 1, &position, each);
        each.apply(&mut position);
    }
    let ending = ending(path);
    match (path.solved, path.steps.is_empty()) {
        (true, true) => format!("{ending}.\n"),
        (true, false) => format!("{text}\n{ending}.\n{}\n", position.placed()),
        (false, _) => format!("{text}\n{ending}:\n\n{}", pencil_marks(&position)),
    }
}

/// A sentence without its full stop.
pub(super) fn ending(path: &Path) -> String {
    let count = steps(path.steps.len());
    match (path.solved, path.ratings.er_technique) {
        (true, Some(hardest)) => format!("Solved in {count}. The hardest: {hardest}, {}", path.ratings.er),
        (true, None) => NOTHING_TO_SOLVE.into(),
        (false, _) => format!("After {count} no enabled technique applies"),
    }
}

pub(super) fn steps(count: usize) -> String {
    format!("{count} step{}", if count == 1 { "" } else { "s" })
}
