//! Braids and their ratings as text.

use std::fmt::Write;

use trawl_engine::braids::{BraidRating, Single, Step};
use trawl_engine::grid::Constraint;

/// What a code of `rate --format` stands for on the scale of braids.
pub fn code(rating: Option<BraidRating>, code: char) -> Option<String> {
    let rated = || Some((rating?.depth, rating?.length.ok()?));
    let text = match code {
        'd' => rating.map(|rating| rating.depth.to_string()),
        'r' => rated().map(|(_, length)| length.to_string()),
        'R' => rated().map(|(depth, length)| format!("B{length}{}", "B".repeat(depth.saturating_sub(1)))),
        _ => return None,
    };
    Some(text.unwrap_or_else(|| "null".into()))
}

/// The steps, numbered. A braid has a line for each of its variables.
pub fn steps(steps: &[Step]) -> String {
    let mut text = String::new();
    for (number, step) in (1..).zip(steps) {
        let _ = match step {
            Step::Single(Single { variable, candidate }) => {
                let kind = if matches!(variable, Constraint::Cell(_)) { "Naked" } else { "Hidden" };
                writeln!(
                    text,
                    "{number:>3}. {kind} single in {variable} => {}={}",
                    candidate.cell, candidate.digit
                )
            }
            Step::Braid { length, target, singles, empty } => {
                let _ = writeln!(
                    text,
                    "{number:>3}. Braid of length {length} => {}<>{}",
                    target.cell, target.digit
                );
                let _ = writeln!(text, "       assume {target}");
                for Single { variable, candidate } in singles {
                    let _ = writeln!(text, "       {:<4} has only {candidate}", variable.to_string());
                }
                writeln!(text, "       {:<4} has nothing", empty.to_string())
            }
        };
    }
    text
}
