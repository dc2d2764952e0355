//! Positions and findings as they are posted on the forum.

mod findings;
mod floors;
mod grids;
mod xsudo;

use std::fmt::Write;

pub(crate) use findings::{finding, proof, title};
pub(crate) use floors::{floors, ranking};
pub(crate) use grids::pencil_marks;
pub(crate) use xsudo::{eliminations, verdict};

use crate::grid::{Position, Puzzle};
use crate::patterns::{Context, Finding};
use crate::solve::{BasicStep, basics_by_steps};

/// The pencil-mark grid, then each finding.
pub(crate) fn post(context: &Context<'_>, findings: &[Finding]) -> String {
    let mut text = pencil_marks(context.position());
    for found in findings {
        text.push('\n');
        text.push_str(&finding(context.position(), found));
    }
    if findings.is_empty() {
        text.push_str("\nNo pattern found.\n");
    }
    text
}

/// The steps that lead from a puzzle's givens to the position searched.
pub(crate) fn basic_steps(puzzle: &Puzzle) -> Vec<BasicStep> {
    let mut steps = Vec::new();
    let _ = basics_by_steps(&Position::new(puzzle), |step| steps.push(step));
    steps
}

/// Those steps, one to a line.
pub(crate) fn basics(puzzle: &Puzzle) -> String {
    let steps = basic_steps(puzzle);
    let mut text = String::from(if steps.is_empty() { "Basics do nothing.\n" } else { "Basics:\n" });
    for step in steps {
        let within = step.house.map(|house| format!(" in {}", house.name())).unwrap_or_default();
        let _ = match step.placed {
            Some(placed) => writeln!(text, "  {}{within}: {}={}", step.technique, placed.cell, placed.digit),
            None => writeln!(
                text,
                "  {} {} at {}{within} => {}",
                step.technique,
                step.digits,
                step.cells,
                eliminations(&step.eliminations)
            ),
        };
    }
    text
}
