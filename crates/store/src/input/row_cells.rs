//! The cells of one line of a grid.

use std::borrow::Cow;
use std::ops::Range;

use trawl_engine::grid::{Digit, Digits};

use super::encoding::UNDECODED;
use super::{fields, token};

/// No row of a grid is this long, so nine of them stay within the limit for a line.
pub(super) const WIDEST: usize = 1000;

pub(super) enum Cells {
    /// Nine of them, unless the row is damaged.
    Givens(String),
    Marks([Digits; 9]),
}

/// What the rows above a line say of how to read it.
#[derive(Clone, Copy)]
pub(super) struct Above {
    pub has_row: bool,
    /// Whether their empty cells are dashes.
    pub has_dashes: bool,
}

fn is_bar(c: char) -> bool {
    c.is_whitespace() || c == UNDECODED || "|¦!:,;[]\"".contains(c) || token::is_box_line(c)
}

pub(super) fn is_upright(c: char) -> bool {
    "|¦│┃║┆┊".contains(c)
}

pub(super) fn has_uprights(line: &str) -> bool {
    line.contains(is_upright)
}

fn is_drawn(c: char) -> bool {
    is_bar(c) || "-+=*_.'~¯‾".contains(c) || token::LONG_DASHES.contains(c)
}

/// Whether a line is drawn between or around the rows.
pub(super) fn is_rule(line: &str) -> bool {
    line.chars().all(is_drawn)
}

/// Whether a line is a rule between bands with a note after it. Its crossings tell it from a title's.
pub(super) fn is_noted_rule(line: &str) -> bool {
    let note = line.trim_start_matches(is_drawn);
    let rule = &line[..line.len() - note.len()];
    rule.matches(['+', '┼', '╋', '╬']).count() >= 2 && rule.trim().chars().count() >= 11 && is_note(note)
}

/// Where the words between the bars and spaces stand. A line that is too long for a row has none.
pub(super) fn words(line: &str) -> Vec<Range<usize>> {
    let words = if line.len() > WIDEST { "" } else { line }.split(is_bar).filter(|word| !word.is_empty());
    words.map(|word| token::span(line, word)).collect()
}

/// Whether the text after nine cells is neither more cells, nor has a row or a puzzle of its own.
pub(super) fn is_note(text: &str) -> bool {
    let words = words(text);
    let Some(first) = words.first().map(|word| token::with_plain_empties(&text[word.clone()])) else {
        return false;
    };
    let is_cells = first.bytes().all(|byte| token::is_cell(byte) || b"xX".contains(&byte));
    let is_rating = || {
        first.contains('.') && !first.ends_with('.') && first.len() <= 5 && fields::number(&first).is_some()
    };
    // As in `21 clues`.
    let is_count = || {
        first.len() == 2
            && words.get(1).is_some_and(|next| text[next.clone()].chars().all(char::is_alphabetic))
    };
    let above = Above { has_row: false, has_dashes: false };
    let is_row = |word: &Range<usize>| {
        Cells::read(&plain(&text[word.start..]), above).is_some_and(|row| row.is_whole())
    };
    (!is_cells || is_rating() || is_count()) && !words.iter().any(is_row) && token::find(text).is_none()
}

/// A row with our signs for its empty cells. Among pencil marks, `-1` is a 1 that is pointed at.
pub(super) fn plain(line: &str) -> Cow<'_, str> {
    let has_marks = line.as_bytes().windows(2).any(|two| two.iter().all(u8::is_ascii_digit));
    if has_marks { line.into() } else { token::with_plain_empties(line) }
}

/// Whether the first nine words are cells' candidates, in their usual order.
pub(super) fn begin_with_marks<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let is_sorted =
        |word: &&str| marks(word).is_some() && word.bytes().filter(u8::is_ascii_digit).is_sorted();
    words.take(9).take_while(is_sorted).count() == 9
}

fn is_date(line: &str) -> bool {
    let lengths: Vec<_> = line.split(['-', '.']).map(str::len).collect();
    matches!(lengths[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4])
}

/// One cell's candidates. Posts point at cells with signs or letters, as in `*129`, `12a` or `f5(+9)`.
fn marks(word: &str) -> Option<Digits> {
    let digits = word.bytes().filter(u8::is_ascii_digit);
    let marks: Digits = digits.clone().map(|byte| Digit::new(byte - b'0')).collect::<Option<_>>()?;
    let plain = !marks.is_empty() && marks.len() == digits.count() && !word.contains('.');
    let others = word.chars().filter(|c| !c.is_ascii_digit() && !"(){}+-".contains(*c)).count();
    (plain && others <= 2).then_some(marks)
}

impl Cells {
    pub fn read(line: &str, above: Above) -> Option<Self> {
        if line.len() > WIDEST {
            return None;
        }
        if let Some(cells) = spreadsheet_row(line, above) {
            return Some(Self::Givens(cells));
        }
        let words: Vec<_> = line.split(is_bar).filter(|word| !word.is_empty()).collect();
        let cells = words.concat();
        if words.len() == 9 && cells.len() > 9 {
            let marks: Option<Vec<_>> = words.iter().map(|word| marks(word)).collect();
            // Nine words of nine digits in no order are a solved grid on one line.
            let solved = cells.len() == 81 && !words.iter().all(|word| word.as_bytes().is_sorted());
            if let Some(marks) = marks.filter(|_| !solved) {
                return marks.try_into().ok().map(Self::Marks);
            }
        }
        let length = cells.chars().count();
        let strays = length - cells.bytes().filter(|&byte| token::is_cell(byte)).count();
        let is_row = if length == 9 && cells.chars().all(|c| matches!(c, '1'..='9' | 'x' | 'X')) {
            true
        } else if cells.contains(|c: char| c.is_ascii_digit()) {
            let lengths = if above.has_row { 6..=12 } else { 8..=10 };
            strays <= 1 && lengths.contains(&length) && (above.has_row || !is_date(line.trim()))
        } else {
            // Nine dashes are a rule, unless this grid's empty cells are dashes.
            let uniform = strays == 0 && length == 9 && cells.bytes().all(|byte| byte == cells.as_bytes()[0]);
            uniform && (!cells.starts_with('-') || above.has_dashes)
        };
        is_row.then_some(Self::Givens(cells))
    }

    /// The nine cells after the label of the row with this index: `A`, `r1` or `1`. It may end the line too.
    pub fn after_label(line: &str, index: usize, above: Above) -> Option<Self> {
        let (label, rest) = line.trim_start().split_at(line.trim_start().find(is_bar)?);
        let letters = ["A", "B", "C", "D", "E", "F", "G", "H", "IJK"].get(index)?;
        let is_letter = label.len() == 1 && letters.contains(&label.to_ascii_uppercase());
        if !is_letter && label.strip_prefix(['r', 'R']).unwrap_or(label) != (index + 1).to_string() {
            return None;
        }
        // A spreadsheet's row of nine values, the first of which is that number.
        if spreadsheet_row(line, above).is_some() {
            return None;
        }
        let rest = rest.strip_prefix([',', ';', '\t']).unwrap_or(rest);
        let without_end = rest.trim_end().strip_suffix(label).filter(|rest| rest.ends_with(is_bar));
        without_end
            .into_iter()
            .chain([rest])
            .find_map(|rest| Self::read(rest, Above { has_row: true, ..above }).filter(Self::is_whole))
    }

    /// Whether there are nine, and no stray letter among them.
    pub fn is_whole(&self) -> bool {
        match self {
            Self::Givens(cells) => {
                cells.len() == 9 && !cells.contains(|c: char| c.is_alphabetic() && !"xX".contains(c))
            }
            Self::Marks(_) => true,
        }
    }

    /// Whether they have a digit and none twice, or dots alone, which few titles begin with.
    pub fn are_likely(&self) -> bool {
        let Self::Givens(cells) = self else { return true };
        let has_twice = ('1'..='9').any(|digit| cells.matches(digit).count() > 1);
        !has_twice && (cells == "........." || cells.contains(|c: char| c.is_ascii_digit()))
    }

    /// Whether they are 1 to 9 in order, as the numbers over the columns are.
    pub fn count_up(&self) -> bool {
        match self {
            Self::Givens(cells) => cells == "123456789",
            Self::Marks(marks) => {
                marks.iter().zip(1..).all(|(marks, value)| Digit::new(value).map(Digits::of) == Some(*marks))
            }
        }
    }
}

/// Nine values, of which the empty cells are left empty: `5,3,,,7,,,,`.
fn spreadsheet_row(line: &str, above: Above) -> Option<String> {
    [',', ';', '\t'].into_iter().find_map(|delimiter| {
        let cells: String = line.split(delimiter).map(cell).collect::<Option<_>>()?;
        (cells.len() == 9 && (cells != "........." || above.has_row)).then_some(cells)
    })
}

fn cell(value: &str) -> Option<char> {
    match value.trim().as_bytes() {
        [] => Some('.'),
        &[byte] if token::is_cell(byte) => Some(char::from(byte)),
        _ => None,
    }
}

/// A row between upright lines that leaves some cells blank: `| 9 |   | 2 |...` or `| 9   2 |...`.
pub(super) fn boxed_row(line: &str) -> Option<String> {
    let inside = line.trim().strip_prefix(is_upright)?.strip_suffix(is_upright)?;
    let boxes: Vec<_> = inside.split(is_upright).collect();
    let is_spaced =
        |own: &&str| own.len() == 7 && own.is_ascii() && own.bytes().step_by(2).all(|byte| byte == b' ');
    let values = match boxes.len() {
        9 => boxes,
        3 if boxes.iter().all(is_spaced) => {
            boxes.iter().flat_map(|own| [&own[1..2], &own[3..4], &own[5..6]]).collect()
        }
        _ => return None,
    };
    let is_plain = values.iter().all(|value| value.trim().bytes().all(|byte| matches!(byte, b'1'..=b'9')));
    let has_blank = values.iter().any(|value| value.trim().is_empty());
    values.into_iter().map(cell).collect::<Option<_>>().filter(|_| is_plain && has_blank)
}
