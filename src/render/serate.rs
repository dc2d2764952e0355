//! A puzzle's ratings in a format of serate's.

use std::time::Duration;

use crate::input::{Content, Record};
use crate::rate::Ratings;
use crate::techniques::Technique;

/// With its line end. A code that is not known stays as it is.
pub(crate) fn line(format: &str, record: &Record, number: u64, ratings: &Ratings, time: Duration) -> String {
    let name = |technique: Option<Technique>| technique.map_or("none", Technique::title).to_owned();
    let (cells, whole) = match &record.content {
        Content::Puzzle(puzzle) => (puzzle.to_string(), None),
        Content::Position { position, .. } => (position.placed().to_string(), Some(position)),
        Content::Unreadable(_) => (record.text.replace('\n', " "), None),
    };
    let mut line = String::new();
    let mut rest = format.chars();
    while let Some(character) = rest.next() {
        if character != '%' {
            line.push(character);
            continue;
        }
        line += &match rest.next() {
            Some('r') => ratings.er.to_string(),
            Some('p') => ratings.ep.to_string(),
            Some('d') => ratings.ed.to_string(),
            Some('R') => name(ratings.er_technique),
            Some('P') => name(ratings.ep_technique),
            Some('D') => name(ratings.ed_technique),
            // A puzzle that was written over several lines is put on one.
            Some('g') if record.text.contains('\n') => {
                whole.map_or_else(|| cells.clone(), ToString::to_string)
            }
            Some('g') => record.text.clone(),
            Some('i') => cells.clone(),
            Some('n') => number.to_string(),
            Some('e') => elapsed(time),
            Some('t') => "\t".into(),
            Some('l') => "\n".into(),
            Some('%') | None => "%".into(),
            Some(other) => format!("%{other}"),
        };
    }
    line + "\n"
}

fn elapsed(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..60 => format!("{seconds}.{:02}s", time.subsec_millis() / 10),
        seconds @ ..3600 => format!("{}m{:02}s", seconds / 60, seconds % 60),
        seconds @ ..86_400 => format!("{}h{:02}m", seconds / 3600, seconds / 60 % 60),
        seconds => format!("{}d{:02}h", seconds / 86_400, seconds / 3600 % 24),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_has_its_two_largest_units() {
        let times = [70, 59_999, 61_000, 3_725_000, 180_000_000].map(Duration::from_millis).map(elapsed);
        assert_eq!(times, ["0.07s", "59.99s", "1m01s", "1h02m", "2d02h"]);
    }
}
