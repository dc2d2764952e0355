//! Finding the puzzle in a line, or what is left of one.

use std::borrow::Cow;
use std::ops::Range;

use trawl_engine::grid::{Digit, Digits, Position, Puzzle};

use super::encoding::UNDECODED;
use super::{Content, codes};

/// A word of so many cells is surely meant as a puzzle.
pub(super) const NEARLY_WHOLE: usize = 70;

/// What word processors and web pages make of `-`.
pub(super) const LONG_DASHES: &str = "‐‑‒–—―−";

pub(super) fn is_cell(byte: u8) -> bool {
    byte.is_ascii_digit() | (byte == b'.') | (byte == b'_') | (byte == b'*') | (byte == b'-')
}

pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == UNDECODED || ",;:|\"'`()[]{}<>=#/&‘’“”".contains(c)
}

fn has_digit(bytes: &[u8]) -> bool {
    bytes.iter().any(u8::is_ascii_digit)
}

/// No early exit, so that it compiles to vector instructions.
fn all_cells(bytes: &[u8]) -> bool {
    bytes.iter().fold(true, |all, &byte| all & is_cell(byte))
}

/// The first run of 81 cells or more. Whatever else a line with one holds, it is one record.
pub(super) fn long_run(line: &str) -> Option<Range<usize>> {
    let bytes = line.as_bytes();
    let mut start = 0;
    while let Some(window) = bytes.get(start..start + 81) {
        if all_cells(window) {
            let end = start + 81 + bytes[start + 81..].iter().take_while(|&&byte| is_cell(byte)).count();
            if has_digit(&bytes[start..end]) {
                return Some(start..end);
            }
            start = end;
        } else {
            start += window.iter().rposition(|&byte| !is_cell(byte))? + 1;
        }
    }
    None
}

/// How much a word looks like a puzzle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// A piece of a puzzle, or else a long identifier.
    Faint,
    /// Surely meant as a puzzle.
    Strong,
}

fn likeness(word: &str) -> Option<Likeness> {
    if is_rounded(word) || codes::is_sudokuwiki(word) {
        return Some(Likeness::Strong);
    }
    if word.len() < 20 {
        return None;
    }
    let bytes = word.as_bytes();
    let length = word.chars().count();
    if !has_digit(bytes) {
        // The empty grid, as against a rule drawn across the page.
        let uniform = is_cell(bytes[0]) && bytes.iter().all(|&byte| byte == bytes[0]);
        let empty = uniform && (length == 81 || bytes[0] == b'.' && (79..=83).contains(&length));
        return empty.then_some(Likeness::Strong);
    }
    // Some write `x` or `?` for an empty cell, and word processors turn three dots into one sign.
    let cells = word.chars().filter(|&c| c.is_ascii() && is_cell(c as u8) || "xX?+…".contains(c)).count();
    (cells * 5 >= length * 4).then_some(if length >= NEARLY_WHOLE {
        Likeness::Strong
    } else {
        Likeness::Faint
    })
}

pub(super) fn looks_like_cells(word: &str) -> bool {
    likeness(word).is_some()
}

/// Whether a word is what a spreadsheet makes of 81 digits, such as `1.2E+80`.
fn is_rounded(word: &str) -> bool {
    word.split_once(['E', 'e']).is_some_and(|(mantissa, exponent)| {
        has_digit(mantissa.as_bytes())
            && mantissa.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.' || byte == b',')
            && (exponent.starts_with('+') || mantissa.contains('.'))
            && exponent.parse().is_ok_and(|exponent: u32| (30..=81).contains(&exponent))
    })
}

/// Whether a column's value is a puzzle, whole or damaged, and nothing else.
pub(super) fn is_puzzle(value: &str) -> bool {
    value.len() == 81 && all_cells(value.as_bytes())
        || is_rounded(value)
        || !value.contains(is_separator) && likeness(value).is_some()
        || spaced(value).is_some()
        || marks(value).is_some()
        || codes::read(value).is_some()
}

/// Whether a word has every cell filled.
pub(super) fn is_solved(word: &str) -> bool {
    word.len() == 81 && word.bytes().all(|byte| matches!(byte, b'1'..=b'9'))
}

/// The cells with `.` for `x`, if that is how they write every empty cell. A few are slips of the hand.
pub(super) fn without_crosses(cells: &str) -> Option<String> {
    let is_cross = |c: char| c.eq_ignore_ascii_case(&'x');
    let is_crossed =
        cells.chars().all(|c| matches!(c, '1'..='9') || is_cross(c)) && cells.matches(is_cross).count() >= 9;
    is_crossed.then(|| cells.replace(is_cross, "."))
}

/// A line with our signs for the empty cells that stand apart as `-1` or as a long dash.
pub(super) fn with_plain_empties(line: &str) -> Cow<'_, str> {
    if line.is_ascii() && !line.contains("-1") {
        return line.into();
    }
    let (line, is_gap) = (line.replace(UNDECODED, " "), |c: char| is_separator(c) || is_box_line(c));
    let plain = line.split_inclusive(is_gap).flat_map(|piece| {
        let word = piece.trim_end_matches(is_gap);
        let plain = match word.strip_prefix(|c| c == '-' || LONG_DASHES.contains(c)) {
            Some("1") => ".",
            Some("") => "-",
            _ => word,
        };
        [plain, &piece[word.len()..]]
    });
    plain.collect::<String>().into()
}

/// Whether a character is one of those for drawing boxes.
pub(super) fn is_box_line(c: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&c)
}

/// A line of 81 groups, each with a cell's candidates.
pub(super) fn marks(line: &str) -> Option<Content> {
    if line.len() < 2 * 81 {
        return None;
    }
    let group = |word: &str| {
        let marks: Digits =
            word.bytes().map(|byte| Digit::new(byte.wrapping_sub(b'0'))).collect::<Option<_>>()?;
        (marks.len() == word.len()).then_some(marks)
    };
    let words = line
        .split(|c: char| c.is_whitespace() || c == UNDECODED || ",;|/[]{}".contains(c))
        .filter(|word| !word.is_empty());
    let marks: [Digits; 81] = words.map(group).collect::<Option<Vec<_>>>()?.try_into().ok()?;
    let position = || Content::Position { position: Box::new(Position::from_marks(&marks)), givens: None };
    marks.iter().any(|marks| marks.len() > 1).then(position)
}

/// Where a slice of a line stands in it.
pub(super) fn span(line: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - line.as_ptr().addr();
    start..start + slice.len()
}

/// Where the puzzle stands in a line. The first grid counts even if damaged: a second is its solution.
pub(super) fn find(line: &str) -> Option<Range<usize>> {
    let run = long_run(line);
    if run == Some(0..81) && line[81..].chars().next().is_none_or(is_separator) {
        return run;
    }
    let (solo, mut faint) = (codes::find_solo(line), None);
    for word in line.split(is_separator).filter(|word| !word.is_empty()) {
        let span = span(line, word);
        if solo.as_ref().is_some_and(|solo| solo.start < span.end) {
            return solo;
        }
        match likeness(word) {
            Some(Likeness::Strong) => {
                let solved = word.bytes().all(|byte| matches!(byte, b'1'..=b'9'));
                return faint.filter(|_| solved).or(Some(span));
            }
            Some(Likeness::Faint) => faint = faint.or(Some(span)),
            None => {}
        }
    }
    run.or(faint).or_else(|| (is_cut_short(line) || is_scattered(line)).then_some(0..line.len()))
}

/// Where each grid stands that is whole, or nearly so.
pub(super) fn find_all(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    let all = std::iter::from_fn(move || {
        let span = find(&line[end..]).map(|span| span.start + end..span.end + end)?;
        end = span.end;
        Some(span)
    });
    all.filter(|span| {
        let word = &line[span.clone()];
        word.len() >= NEARLY_WHOLE && has_digit(word.as_bytes()) && !word.contains(is_separator)
            || codes::find_solo(word).is_some()
    })
}

/// Whether a line is the first few cells of a puzzle, and so neither a count nor a date.
fn is_cut_short(line: &str) -> bool {
    let bytes = line.as_bytes();
    all_cells(bytes) && has_digit(bytes) && (line.len() > 14 || line.contains(".."))
}

/// Whether a line has about a puzzle's worth of cells, broken up by gaps, and little else.
fn is_scattered(line: &str) -> bool {
    let line = with_plain_empties(line);
    let cells = line.bytes().filter(|&byte| is_cell(byte)).count();
    let others = || line.chars().filter(|&c| !is_separator(c)).count() - cells;
    (79..=120).contains(&cells)
        && others() * 5 <= cells
        && line.bytes().filter(u8::is_ascii_digit).count() >= 17
}

/// A line of nothing but cells in groups, such as nine rows with spaces between them.
pub(super) fn spaced(line: &str) -> Option<Content> {
    let line = with_plain_empties(line);
    let is_gap = |byte: u8| b" \t,;|/[]\"".contains(&byte);
    if !line.bytes().all(|byte| is_cell(byte) || is_gap(byte)) || !has_digit(line.as_bytes()) {
        return None;
    }
    let groups: Vec<_> = line.as_bytes().split(|&byte| is_gap(byte)).filter(|g| !g.is_empty()).collect();
    let size = groups.first()?.len();
    let regular = groups.iter().filter(|group| group.len() == size).count() + 1 >= groups.len();
    let cells = groups.concat();
    let grid = regular && [1, 3, 9, 27].contains(&size) && matches!(cells.len(), 72..=90 | 162);
    grid.then(|| givens(&cells))
}

pub(super) fn givens(cells: &[u8]) -> Content {
    Puzzle::from_bytes(cells).map_or_else(|error| Content::Unreadable(error.to_string()), Content::Puzzle)
}

/// Reads a word that stands where a puzzle should.
pub(super) fn read(word: &str) -> Content {
    let content = givens(word.as_bytes());
    if matches!(content, Content::Puzzle(_)) {
        content
    } else if is_rounded(word) {
        let cause = "a spreadsheet has rounded the puzzle to a number; format its column as text";
        Content::Unreadable(cause.into())
    } else if let Ok(position) = word.parse::<Position>() {
        Content::Position { position: Box::new(position), givens: None }
    } else if let Some(cells) = without_crosses(word) {
        givens(cells.as_bytes())
    } else {
        codes::read(word).or_else(|| spaced(word)).or_else(|| marks(word)).unwrap_or(content)
    }
}
