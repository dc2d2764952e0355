//! Reads paths as `solve` prints or posts them. Indentation and BBCode count for nothing.

mod braids;
mod chains;
mod step;

use anyhow::Result;

use super::Entry;
use crate::techniques::Technique;
use crate::verify::typed::{has_claim, untagged};
use crate::words::spaced;

/// The words by which a text says what follows. `solve` writes just these.
pub const BASICS: &str = "Basics: ";
pub const FROM_MARKS: &str = "From these pencil marks:";
pub const TO_CHOOSE_FROM: &str = "Each of these steps applies here:";
pub const SINGLES_TO_THE_END: &str = "Singles to the end.";
pub const NO_GIVENS: &str = "A position without givens";

/// What a text says of its paths, apart from its puzzles and grids.
#[derive(Clone, Debug)]
pub enum Line {
    Entry(Entry),
    /// A path without givens begins.
    NoGivens,
    /// The next grid is where the steps begin, unless they have begun.
    FromMarks,
    /// The steps all apply in one position.
    Choices,
}

/// A text, taken apart.
#[derive(Default)]
pub struct Text {
    /// Each with the number of its first line.
    pub lines: Vec<(u64, Line)>,
    /// The text with those lines left blank. Its puzzles and grids are in there, and any other claims.
    pub rest: String,
}

/// What follows a number such as `12.`.
fn after_number(line: &str) -> Option<&str> {
    let (number, rest) = line.split_once(". ")?;
    number.parse::<usize>().ok().map(|_| rest)
}

/// The count in such as "After 3 steps:", and what follows it.
fn after_count<'a>(line: &'a str, start: &str) -> Option<&'a str> {
    let (count, rest) = line.strip_prefix(start)?.split_once(" step")?;
    count.parse::<usize>().ok().map(|_| rest.trim_start_matches('s'))
}

fn begins_step(line: &str) -> bool {
    after_number(line).is_some_and(|rest| step::is_heading(rest) || braids::is_heading(rest))
}

/// A line that is no step, and belongs to none.
fn marker(line: &str) -> Option<Line> {
    let is_place = |place: &str| place.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u64>().is_ok());
    match line {
        FROM_MARKS => Some(Line::FromMarks),
        TO_CHOOSE_FROM => Some(Line::Choices),
        SINGLES_TO_THE_END => Some(Line::Entry(Entry::SinglesToTheEnd)),
        NO_GIVENS => Some(Line::NoGivens),
        // Why a puzzle is refused may be told with the singles that lead to a dead end.
        _ if has_claim(line) => {
            line.starts_with("There is no solution: ").then_some(Line::Entry(Entry::NoSolution))
        }
        _ if after_count(line, "After ") == Some(":") => Some(Line::FromMarks),
        _ if after_count(line, "Solved in ").is_some_and(|rest| rest.starts_with(". The ")) => {
            Some(Line::Entry(Entry::Solved))
        }
        _ => line.strip_prefix("The position at ").is_some_and(is_place).then_some(Line::NoGivens),
    }
}

/// Whether a line can only be a path's: a step with a rating, a chain or a single of Berthier's, or an ending.
fn is_of_path(line: &str) -> bool {
    let is_single = |line| braids::read(&[line]).is_ok();
    after_number(line).is_some_and(|rest| step::is_heading(rest) || braids::is_chain(rest) || is_single(rest))
        || matches!(marker(line), Some(Line::Entry(Entry::Solved | Entry::SinglesToTheEnd)))
}

/// How many lines a step or a run of basics has. It ends with its block of code, or else at a blank line,
/// a grid or whatever comes next in a path.
fn length(written: &[&str], lines: &[String]) -> usize {
    let has_own_grid = lines[0].contains(Technique::SymmetryOfGivens.title());
    // A blank line may stand before its argument.
    let begins_argument = |line: &String| {
        chains::begins(line.split(' ').next().unwrap_or(line))
            || step::begins_pattern(line)
            || line.starts_with("assume ")
    };
    let is_before_argument = |place: usize| {
        lines[place..].iter().take(3).find(|line| !line.is_empty()).is_some_and(begins_argument)
            && !lines[..place].iter().any(begins_argument)
    };
    let is_outside = |&place: &usize| {
        let (line, is_blank) = (lines[place].as_str(), written[place].trim().is_empty());
        let has_ended =
            is_blank && !is_before_argument(place) || written[place - 1].to_lowercase().contains("[/code]");
        let is_grid = !has_own_grid && (line.starts_with('|') || line.starts_with("+--"));
        has_ended || is_grid || begins_step(line) || line.starts_with(BASICS) || marker(line).is_some()
    };
    (1..lines.len()).find(is_outside).unwrap_or(lines.len())
}

fn entries(lines: &[String]) -> Result<Vec<Entry>> {
    let mut lines: Vec<&str> = lines.iter().map(String::as_str).filter(|line| !line.is_empty()).collect();
    let Some(first) = after_number(lines[0]) else { return step::basics(&lines.join(" ")[BASICS.len()..]) };
    lines[0] = first;
    Ok(vec![if step::is_heading(first) {
        step::read(&lines)?
    } else {
        Entry::OfScale(Box::new(braids::read(&lines)?))
    }])
}

impl Text {
    /// `None` if it has no path.
    pub fn read(text: &str) -> Option<Self> {
        let written: Vec<&str> = text.lines().collect();
        let lines: Vec<String> =
            written.iter().map(|line| spaced(untagged(line).split_whitespace())).collect();
        if !lines.iter().any(|line| is_of_path(line)) {
            return None;
        }
        let (mut text, mut place) = (Self::default(), 0);
        while let Some(line) = lines.get(place) {
            let (number, mut count) = (place as u64 + 1, 1);
            if begins_step(line) || line.starts_with(BASICS) {
                count = length(&written[place..], &lines[place..]);
                let own = entries(&lines[place..][..count])
                    .unwrap_or_else(|cause| vec![Entry::Unread(cause.to_string())]);
                text.lines.extend(own.into_iter().map(|entry| (number, Line::Entry(entry))));
            } else if let Some(marker) = marker(line) {
                text.lines.push((number, marker));
            } else {
                text.rest += written[place];
            }
            text.rest += &"\n".repeat(count);
            place += count;
        }
        Some(text)
    }
}
