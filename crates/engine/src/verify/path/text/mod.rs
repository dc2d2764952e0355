//! Reads paths as `solve` prints or posts them. Indentation and BBCode count for nothing.

mod braids;
mod chains;
mod step;

use super::Entry;
use crate::techniques::Technique;
use crate::verify::typed::{has_claim, untagged};

/// The lines by which a text says what follows. `solve` writes these very words.
pub const FROM_MARKS: &str = "From these pencil marks:";
pub const TO_CHOOSE_FROM: &str = "Each of these steps applies here:";
pub const SINGLES_TO_THE_END: &str = "Singles to the end.";
/// What a post has before the puzzle's name, which may say anything.
pub const NAME: &str = "A solution of ";

/// What a text says of its paths, apart from its puzzles and grids.
#[derive(Clone, Debug)]
pub enum Line {
    Entry(Entry),
    /// A path without givens begins.
    NoGivens,
    /// The next grid is where the steps begin.
    FromMarks,
    /// The steps all apply in one position.
    Choices,
    /// It removes or places candidates outside any step.
    Loose,
}

/// A text, taken apart.
#[derive(Default)]
pub struct Text {
    /// Each with the number of its first line.
    pub lines: Vec<(u64, Line)>,
    /// The text with those lines left blank. Its puzzles and grids are in there.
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
    match line {
        FROM_MARKS => Some(Line::FromMarks),
        TO_CHOOSE_FROM => Some(Line::Choices),
        SINGLES_TO_THE_END => Some(Line::Entry(Entry::SinglesToTheEnd)),
        _ if after_count(line, "After ") == Some(":") => Some(Line::FromMarks),
        _ if after_count(line, "Solved in ").is_some() && !has_claim(line) => {
            Some(Line::Entry(Entry::Solved))
        }
        _ => line.starts_with("The position at ").then_some(Line::NoGivens),
    }
}

impl Text {
    /// `None` unless it has a step with a rating, one of Berthier's chains, or a path's last line.
    pub fn read(text: &str) -> Option<Self> {
        let tidy = |line: &str| untagged(line).split_whitespace().collect::<Vec<_>>().join(" ");
        // A line of tags alone does not end a paragraph.
        let lines: Vec<(u64, String)> = (1..)
            .zip(text.lines())
            .map(|(number, line)| (number, line.trim().is_empty(), tidy(line)))
            .filter_map(|(number, is_blank, line)| (is_blank || !line.is_empty()).then_some((number, line)))
            .collect();
        let is_of_path = |line: &str| {
            after_number(line).is_some_and(|rest| step::is_heading(rest) || braids::is_chain(rest))
                || matches!(marker(line), Some(Line::Entry(_)))
        };
        lines.iter().any(|(_, line)| is_of_path(line)).then(|| Self::of_lines(&lines))
    }

    fn of_lines(mut lines: &[(u64, String)]) -> Self {
        let (mut text, mut kept) = (Self::default(), 1);
        while let [(number, line), later @ ..] = lines {
            let basics = line.strip_prefix("Basics: ");
            let is_advice = line.starts_with("With --enable exotic");
            let has_own_grid = line.contains(Technique::SymmetryOfGivens.title());
            let is_outside = |(_, line): &(u64, String)| {
                let is_grid = !has_own_grid && (line.starts_with('|') || line.starts_with("+--"));
                line.is_empty()
                    || is_grid
                    || begins_step(line)
                    || line.starts_with("Basics: ")
                    || marker(line).is_some()
            };
            let is_paragraph = begins_step(line) || basics.is_some() || is_advice;
            let length =
                if is_paragraph { later.iter().position(is_outside).unwrap_or(later.len()) } else { 0 };
            let first = basics.or(after_number(line)).unwrap_or(line);
            let own: Vec<&str> =
                [first].into_iter().chain(later[..length].iter().map(|(_, line)| line.as_str())).collect();
            let read = match (basics, begins_step(line)) {
                (Some(_), _) => step::basics(&own.join(" ")),
                (_, true) if step::is_heading(first) => step::read(&own).map(|entry| vec![entry]),
                (_, true) => braids::read(&own).map(|step| vec![Entry::OfScale(Box::new(step))]),
                _ => Ok(Vec::new()),
            };
            let entries = read.unwrap_or_else(|cause| vec![Entry::Unread(cause.to_string())]);
            text.lines.extend(entries.into_iter().map(|entry| (*number, Line::Entry(entry))));
            if !is_paragraph && !line.starts_with(NAME) {
                match marker(line).or_else(|| has_claim(line).then_some(Line::Loose)) {
                    Some(own) => text.lines.push((*number, own)),
                    None => {
                        text.rest.extend((std::mem::replace(&mut kept, *number)..*number).map(|_| '\n'));
                        text.rest += line;
                    }
                }
            }
            lines = &later[length..];
        }
        text
    }
}
