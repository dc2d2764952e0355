//! Grids written over nine lines, with givens or with pencil marks.

use trawl_engine::grid::{Digit, Digits, Position, Puzzle};

use super::row_cells::{self, Above, Cells};
use super::{Content, token};

/// No puzzle has more empty rows, for two in a band could change places.
const EMPTY_ROWS: usize = 3;

struct Row {
    line: u64,
    text: String,
    cells: Cells,
    /// Whether a blank line stands above it.
    gap: bool,
    has_label: bool,
    /// Where the cells end and a note begins.
    note: Option<usize>,
}

impl Row {
    fn without_note(&self) -> &str {
        &self.text[..self.note.unwrap_or(self.text.len())]
    }

    /// How many words its cells are written in.
    fn words(&self) -> usize {
        row_cells::words(self.without_note()).len()
    }
}

/// How a line reads as a row.
struct Reading {
    cells: Cells,
    has_label: bool,
    /// Whether its empty cells are blanks between uprights.
    is_boxed: bool,
}

/// A grid that has ended, whole or not.
pub(super) struct Grid {
    pub line: u64,
    pub text: String,
    pub content: Content,
    /// What is written after its rows.
    pub notes: Option<String>,
    /// A single row may as well be a count.
    pub lone: bool,
}

/// The rows of the grid being read.
#[derive(Default)]
pub(super) struct Rows {
    rows: Vec<Row>,
    gap: bool,
    /// Lines of nothing but uprights, each with the number of rows above it. They are empty rows where
    /// empty cells are left blank, and else they only make room.
    spacers: Vec<(usize, Row)>,
    has_blank_cells: bool,
}

impl Rows {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.spacers.is_empty()
    }

    pub fn is_between_bands(&self) -> bool {
        matches!(self.rows.len(), 3 | 6)
    }

    pub fn blank_line(&mut self) {
        self.gap = true;
        if self.rows.is_empty() {
            self.spacers.clear();
        }
    }

    /// The cells of a line, and whether it has a label.
    fn cells(&self, text: &str) -> Option<(Cells, bool)> {
        let has_dashes =
            self.rows.iter().any(|row| matches!(&row.cells, Cells::Givens(cells) if cells.contains('-')));
        let above = Above { has_row: !self.rows.is_empty(), has_dashes };
        let index = if self.may_be_under_numbers() { 0 } else { self.rows.len() };
        let labelled =
            [index, self.rows.len()].into_iter().find_map(|index| Cells::after_label(text, index, above));
        match (Cells::read(text, above), labelled) {
            // A row of nine cells may well begin and end with its own number.
            (Some(marks @ Cells::Marks(_)), _) => Some((marks, false)),
            (_, Some(labelled)) => Some((labelled, true)),
            (plain, None) => plain.map(|cells| (cells, false)),
        }
    }

    fn reading(&self, text: &str) -> Option<Reading> {
        if let Some(cells) = row_cells::boxed_row(text) {
            return Some(Reading { cells: Cells::Givens(cells), has_label: false, is_boxed: true });
        }
        let (cells, has_label) = self.cells(&row_cells::plain(text))?;
        Some(Reading { cells, has_label, is_boxed: false })
    }

    pub fn is_whole_row(&self, text: &str) -> bool {
        self.reading(text).is_some_and(|reading| reading.cells.is_whole())
    }

    /// The whole row that a line begins with, and where the note after it begins.
    fn before_note(&self, text: &str) -> Option<(Reading, Option<usize>)> {
        // Nine cells and a label at each end may stand before it.
        row_cells::words(text).into_iter().take(12).rev().find_map(|word| {
            let reading = self.reading(text[..word.start].trim_end_matches(' '))?;
            let is_row = reading.cells.is_whole() && (!self.rows.is_empty() || reading.cells.are_likely());
            (is_row && row_cells::is_note(&text[word.start..])).then_some((reading, Some(word.start)))
        })
    }

    fn may_be_under_numbers(&self) -> bool {
        matches!(&self.rows[..], [first] if first.cells.count_up() && !first.has_label)
    }

    /// Takes a line if it is a row, and returns with `Some` any grid that this ends.
    pub fn push(&mut self, line: u64, text: &str) -> Option<Option<Grid>> {
        let (Reading { cells, has_label, is_boxed }, note) = match self.reading(text) {
            Some(whole) if whole.cells.is_whole() => (whole, None),
            damaged => self.before_note(text).or(damaged.map(|damaged| (damaged, None)))?,
        };
        let is_spacer = is_boxed && matches!(&cells, Cells::Givens(cells) if cells == ".........");
        self.has_blank_cells |= is_boxed && !is_spacer;
        let mut row = Row { line, text: text.into(), cells, gap: false, has_label, note };
        let mut ended = None;
        if is_spacer {
            self.spacers.extend((self.spacers.len() <= EMPTY_ROWS).then_some((self.rows.len(), row)));
        } else {
            row.gap = std::mem::take(&mut self.gap);
            // The numbers over the columns are told from a first row by being written otherwise.
            let is_unlike = |first: &Row| {
                has_label
                    || first.text.contains(['c', 'C'])
                    || row_cells::has_uprights(text) && !row_cells::has_uprights(&first.text)
            };
            if self.may_be_under_numbers() && is_unlike(&self.rows[0]) {
                self.rows.clear();
            }
            // A title may begin with nine digits, and is told in the same way.
            if matches!(&self.rows[..], [first] if first.note.is_some() && first.words() != row.words()) {
                self.rows.clear();
            }
            ended = self.end_above(row.gap);
            self.rows.push(row);
        }
        if self.has_blank_cells
            && self.spacers.len() <= EMPTY_ROWS
            && self.rows.len() + self.spacers.len() == 9
        {
            while let Some((place, row)) = self.spacers.pop() {
                self.rows.insert(place.min(self.rows.len()), row);
            }
        }
        // Or else by there being ten rows, the first nine of which have a digit twice in a house.
        let may_have_numbers = self.rows.len() == 9
            && self.rows[0].cells.count_up()
            && matches!(read(&self.rows), Ok(Content::Puzzle(puzzle)) if puzzle.clash().is_some());
        if self.rows.len() == 10 {
            self.rows.remove(0);
        }
        Some(if self.rows.len() == 9 && !may_have_numbers { self.finish() } else { ended })
    }

    /// Ends the rows so far, if a row with or without a gap above it cannot follow them.
    fn end_above(&mut self, gap: bool) -> Option<Grid> {
        // Blank lines part the bands, or else all the rows. Any other means that a row is missing,
        // and to read on would join two grids.
        let double_spaced = self.rows.get(1).is_none_or(|second| second.gap);
        if gap && !double_spaced && (self.rows.len() == 9 || !self.rows.len().is_multiple_of(3)) {
            self.finish()
        } else if !gap && double_spaced && self.rows.len() == 2 {
            let second = self.rows.split_off(1);
            let first = self.finish();
            self.rows = second;
            first
        } else {
            None
        }
    }

    /// Ends the grid being read.
    pub fn finish(&mut self) -> Option<Grid> {
        let Self { rows, .. } = std::mem::replace(self, Self { gap: self.gap, ..Self::default() });
        let line = rows.first()?.line;
        let text = rows.iter().map(|row| row.text.as_str()).collect::<Vec<_>>().join("\n");
        let drawn = rows.len() < 9
            && !rows.iter().any(|row| row.without_note().contains(|c: char| c.is_ascii_digit()));
        // The columns may be numbered below the grid too.
        let is_numbers = matches!(&rows[..], [only] if only.cells.count_up() && only.text.trim().len() > 9);
        let notes: Vec<_> = rows.iter().filter_map(|row| Some(row.text[row.note?..].trim_end())).collect();
        let (notes, lone) = ((!notes.is_empty()).then(|| notes.join(" ")), rows.len() == 1);
        let is_title = lone && notes.is_some();
        let content = read(&rows).unwrap_or_else(Content::Unreadable);
        (!drawn && !is_numbers && !is_title).then_some(Grid { line, text, content, notes, lone })
    }
}

fn read(rows: &[Row]) -> Result<Content, String> {
    if let [Row { cells: Cells::Givens(cells), .. }] = rows {
        return Ok(token::read(cells));
    }
    let labels = rows.iter().filter(|row| row.has_label).count();
    match rows.iter().find(|row| row.has_label != (2 * labels > rows.len())) {
        Some(Row { line, has_label: true, .. }) => {
            return Err(format!("10 cells in line {line} where a row has 9"));
        }
        Some(Row { line, .. }) => {
            return Err(format!("line {line} is not a label and nine cells, as the other rows are"));
        }
        None => {}
    }
    let plain = rows.iter().map(|row| if let Cells::Givens(cells) = &row.cells { cells } else { "?" });
    let has_crosses = token::without_crosses(&plain.collect::<String>()).is_some();
    let mut givens = String::new();
    let mut marks = Vec::new();
    for Row { line, cells, .. } in rows {
        match cells {
            Cells::Marks(row) => marks.extend(row),
            Cells::Givens(row) => {
                let row = &if has_crosses { row.replace(['x', 'X'], ".") } else { row.clone() };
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
