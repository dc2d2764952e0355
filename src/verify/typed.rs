//! Truths and links as a user types them, or pastes them from XSudo or from the forum.

use crate::grid::{Candidates, Constraint, NotationError};

/// Sets, each with how often it counts.
pub(super) type Sets = Vec<(Constraint, u64)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Logic {
    pub truths: Sets,
    pub links: Sets,
    /// What the text says that it removes.
    pub claimed: Candidates,
    /// And what it says is placed then.
    pub assigned: Candidates,
}

/// Blocks of logic, each with the number of its first line.
pub(crate) type Blocks = Vec<(u64, Logic)>;

/// A list such as `2789R2457 r2c45 {5689N47}`. `7R4*3` counts three times.
pub(crate) fn sets(text: &str) -> Result<Sets, NotationError> {
    let mut sets = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || "{},".contains(c)) {
        let (list, times) = word.split_once('*').unwrap_or((word, "1"));
        let times = times
            .parse()
            .ok()
            .filter(|&times| times < 1 << 48)
            .ok_or_else(|| NotationError::new(word, "a set and its weight, such as 7R4*3"))?;
        sets.extend(Constraint::parse_list(list)?.into_iter().map(|set| (set, times)));
    }
    Ok(sets)
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Truths,
    Links,
    Eliminations,
}

/// The part that a line opens, and the rest of the line: `16 Truths = {`, `linksets`, `3 Eliminations -->`.
fn heading(line: &str) -> Option<(Part, &str)> {
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || c.is_whitespace());
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
    let part = match word.to_ascii_lowercase().as_str() {
        "truth" | "truths" | "sets" => Part::Truths,
        "link" | "links" | "linksets" => Part::Links,
        "elimination" | "eliminations" => Part::Eliminations,
        _ => return None,
    };
    // XSudo may count its assignments before the arrow.
    let rest = rest.split_once("-->").map_or(rest, |(_, list)| list);
    Some((part, rest.trim_start_matches([' ', '\t', '=', ':'])))
}

fn goes_on(part: Part, line: &str) -> bool {
    let line = line.trim().as_bytes();
    if part == Part::Eliminations {
        matches!(line, [b'r' | b'R', b'1'..=b'9', ..] | [b'1'..=b'9', b'r' | b'R', ..])
    } else {
        !line.is_empty()
    }
}

/// Finds the blocks of logic in a text, each with its line, and returns the text without them.
/// An error names its line.
pub(crate) fn blocks(text: &str) -> Result<(Blocks, String), (u64, NotationError)> {
    let (mut blocks, mut rest) = (Vec::<(u64, Logic)>::new(), String::new());
    let mut unfinished = None;
    for (line, number) in text.lines().zip(1..) {
        let opened = heading(line);
        if opened.is_some_and(|(part, _)| part == Part::Truths) {
            blocks.push((number, Logic::default()));
        }
        // A list goes on over the next line if it has not begun, or ends in a comma or inside
        // braces. Eliminations go on for as long as lines look like them.
        let part =
            opened.or(unfinished.map(|(part, _)| (part, line)).filter(|&(part, _)| goes_on(part, line)));
        let (Some((part, list)), Some((_, logic))) = (part, blocks.last_mut()) else {
            unfinished = None;
            rest.extend([line, "\n"]);
            continue;
        };
        let in_braces = (list.contains('{')
            || (opened.is_none() && unfinished.is_some_and(|(_, open)| open)))
            && !list.contains('}');
        unfinished = (in_braces || list.trim().is_empty() || list.trim_end().ends_with(','))
            .then_some((part, in_braces));
        let wrong = |error| (number, error);
        match part {
            Part::Truths => logic.truths.extend(sets(list).map_err(wrong)?),
            Part::Links => logic.links.extend(sets(list).map_err(wrong)?),
            Part::Eliminations => {
                for word in list.split([' ', '\t', ',']) {
                    match word.split_once('=') {
                        Some((cells, digit)) => {
                            logic.assigned |= format!("{digit}{cells}").parse().map_err(wrong)?
                        }
                        None => logic.claimed |= word.parse().map_err(wrong)?,
                    }
                }
                unfinished = unfinished.or(line.contains("<>").then_some((part, false)));
            }
        }
        rest.push('\n');
    }
    Ok((blocks, rest))
}
