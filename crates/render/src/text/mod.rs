//! Positions and findings as they are posted on the forum.

mod findings;
mod floors;
mod grids;
mod patterns;
mod verdict;
mod xsudo;

use std::fmt::Write;

pub(crate) use findings::is_verbatim;
pub use findings::{finding, proof, title};
pub use floors::{floors, ranking};
pub use grids::pencil_marks;
pub(crate) use patterns::review_lines;
pub use patterns::{built_in, diagram, review, shape};
use trawl_engine::grid::{Position, Puzzle};
use trawl_engine::solve::{BasicStep, basics_by_steps};
pub use trawl_engine::words::eliminations;
pub use verdict::{subject, verdict};

use super::digest::Digest;

/// The longest line of an argument.
const WIDTH: usize = 100;

/// A line indented so much more, broken between words. What it runs over into is indented further.
pub(super) fn wrapped(line: &str, indent: usize) -> String {
    let (line, indent) = (line.trim_start(), indent + line.len() - line.trim_start().len());
    if indent + line.len() <= WIDTH {
        return format!("{:indent$}{line}\n", "");
    }
    let lines = crate::wrap(line, WIDTH - indent - 2).into_iter().enumerate();
    lines.map(|(index, line)| format!("{:1$}{line}\n", "", indent + 2 * usize::from(index > 0))).collect()
}

/// The pencil-mark grid, then each finding.
pub fn post(position: &Position, digest: &Digest) -> String {
    let mut paragraphs = vec![pencil_marks(position)];
    paragraphs.extend(digest.findings.iter().map(|found| finding(position, found, 0)));
    paragraphs.extend(digest.findings.is_empty().then(|| format!("{}.\n", digest.none())));
    paragraphs.extend(digest.notes.iter().map(|note| wrapped(note, 0)));
    paragraphs.join("\n")
}

/// The steps that lead from a puzzle's givens to the position searched.
pub fn basic_steps(puzzle: &Puzzle) -> Vec<BasicStep> {
    let mut steps = Vec::new();
    let _ = basics_by_steps(&Position::new(puzzle), |step| steps.push(step));
    steps
}

/// Those steps, one to a line.
pub fn basics(puzzle: &Puzzle) -> String {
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
