//! Grids written over nine lines, with givens or with pencil marks.

use super::{Content, token};
use crate::grid::{Digit, Digits, Position, Puzzle};

/// No row of a grid is this long, so nine of them stay within the limit for a line.
const WIDEST: usize = 1000;

fn is_bar(c: char) -> bool {
    c.is_whitespace() || "|!:,;[]\"".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c)
}

/// Whether a line is drawn between or around the rows.
pub(super) fn is_rule(line: &str) -> bool {
    line.chars().all(|c| is_bar(c) || "-+=*_.'~".contains(c))
}

fn is_date(line: &str) -> bool {
    let lengths: Vec<_> = line.split(['-', '.']).map(str::len).collect();
    matches!(lengths[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4])
}

/// One cell's candidates. Posts point at cells with a sign or a letter, as in `*129` or `12a`.
fn marks(word: &str) -> Option<Digits> {
    let digits = word.bytes().filter(u8::is_ascii_digit);
    let marks: Digits = digits.clone().map(|byte| Digit::new(byte - b'0')).collect::<Option<_>>()?;
    let plain = !marks.is_empty() && marks.len() == digits.count() && !word.contains('.');
    (plain && word.len() <= marks.len() + 2).then_some(marks)
}

enum Cells {
    /// Nine of them, unless the row is damaged.
    Givens(String),
    Marks([Digits; 9]),
}

struct Row {
    line: u64,
    text: String,
    cells: Cells,
    /// Whether a blank line stands above it.
    gap: bool,
}

/// A grid that has ended, whole or not.
pub(super) struct Grid {
    pub line: u64,
    pub text: String,
    pub content: Content,
    /// A single row may as well be a count.
    pub lone: bool,
}

/// The rows of the grid being read.
#[derive(Default)]
pub(super) struct Rows {
    rows: Vec<Row>,
    gap: bool,
}

impl Rows {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn blank_line(&mut self) {
        self.gap = true;
    }

    fn cells(&self, line: &str) -> Option<Cells> {
        if line.len() > WIDEST {
            return None;
        }
        if let Some(cells) = self.spreadsheet_row(line) {
            return Some(Cells::Givens(cells));
        }
        let words: Vec<_> = line.split(is_bar).filter(|word| !word.is_empty()).collect();
        let cells = words.concat();
        if words.len() == 9 && cells.len() > 9 {
            let marks: Option<Vec<_>> = words.iter().map(|word| marks(word)).collect();
            // Nine words of nine digits in no order are a solved grid on one line.
            let solved = cells.len() == 81 && !words.iter().all(|word| word.as_bytes().is_sorted());
            if let Some(marks) = marks.filter(|_| !solved) {
                return marks.try_into().ok().map(Cells::Marks);
            }
        }
        let length = cells.chars().count();
        let strays = length - cells.bytes().filter(|&byte| token::is_cell(byte)).count();
        let is_row = if cells.contains(|c: char| c.is_ascii_digit()) {
            let lengths = if self.rows.is_empty() { 8..=10 } else { 6..=12 };
            strays <= 1 && lengths.contains(&length) && !(self.rows.is_empty() && is_date(line.trim()))
        } else {
            // Nine dashes are a rule, unless this grid's empty cells are dashes.
            let dashed = |row: &Row| matches!(&row.cells, Cells::Givens(cells) if cells.contains('-'));
            let uniform = strays == 0 && length == 9 && cells.bytes().all(|byte| byte == cells.as_bytes()[0]);
            uniform && (!cells.starts_with('-') || self.rows.iter().any(dashed))
        };
        is_row.then_some(Cells::Givens(cells))
    }

    /// Nine values, of which the empty cells are left empty: `5,3,,,7,,,,`.
    fn spreadsheet_row(&self, line: &str) -> Option<String> {
        [',', ';', '\t'].into_iter().find_map(|delimiter| {
            let cell = |value: &str| match value.trim().as_bytes() {
                [] => Some('.'),
                &[byte] if token::is_cell(byte) => Some(char::from(byte)),
                _ => None,
            };
            let cells: String = line.split(delimiter).map(cell).collect::<Option<_>>()?;
            (cells.len() == 9 && (cells != "........." || !self.rows.is_empty())).then_some(cells)
        })
    }

    /// Takes a line if it is a row, and returns with `Some` any grid that this ends.
    pub fn push(&mut self, line: u64, text: &str) -> Option<Option<Grid>> {
        let cells = self.cells(text)?;
        let gap = std::mem::take(&mut self.gap);
        // Blank lines part the bands, or else all the rows. Any other means that a row is missing,
        // and to read on would join two grids.
        let double_spaced = self.rows.get(1).is_none_or(|second| second.gap);
        let ended = if gap && !double_spaced && !self.rows.len().is_multiple_of(3) {
            self.finish()
        } else if !gap && double_spaced && self.rows.len() == 2 {
            let second = self.rows.split_off(1);
            let first = self.finish();
            self.rows = second;
            first
        } else {
            None
        };
        self.rows.push(Row { line, text: text.into(), cells, gap });
        Some(if self.rows.len() == 9 { self.finish() } else { ended })
    }

    /// Ends the grid being read.
    pub fn finish(&mut self) -> Option<Grid> {
        let rows = std::mem::take(&mut self.rows);
        let line = rows.first()?.line;
        let text = rows.iter().map(|row| row.text.as_str()).collect::<Vec<_>>().join("\n");
        let drawn = rows.len() < 9 && !text.contains(|c: char| c.is_ascii_digit());
        let content = read(&rows).unwrap_or_else(Content::Unreadable);
        (!drawn).then_some(Grid { line, text, content, lone: rows.len() == 1 })
    }
}

fn read(rows: &[Row]) -> Result<Content, String> {
    if let [Row { cells: Cells::Givens(cells), .. }] = rows {
        return Ok(token::read(cells));
    }
    let mut givens = String::new();
    let mut marks = Vec::new();
    for Row { line, cells, .. } in rows {
        match cells {
            Cells::Marks(row) => marks.extend(row),
            Cells::Givens(row) => {
                if let Some(stray) = row.chars().find(|&c| !c.is_ascii() || !token::is_cell(c as u8)) {
                    return Err(format!("{stray:?} in line {line} is neither a digit nor an empty cell"));
                } else if row.len() != 9 {
                    return Err(format!("{} cells in line {line} where a row has 9", row.len()));
                }
                givens.push_str(row);
                marks.extend(row.bytes().filter_map(|b| Digit::new(b.wrapping_sub(b'0'))).map(Digits::of));
            }
        }
    }
    if rows.len() != 9 {
        return Err(format!("{} rows where a grid has 9", rows.len()));
    }
    if let Ok(puzzle) = givens.parse::<Puzzle>() {
        return Ok(Content::Puzzle(puzzle));
    }
    let marks: [Digits; 81] = marks.try_into().map_err(|_| "a grid of pencil marks has an empty cell")?;
    Ok(Content::Position { position: Box::new(Position::from_marks(&marks)), givens: None })
}
