//! Grids of text, with each column as wide as it needs.

use trawl_engine::grid::{Cell, Digits, Position, Puzzle};

pub(super) fn grid(text_of: impl Fn(Cell) -> String) -> String {
    let texts: Vec<String> = Cell::all().map(text_of).collect();
    let widths: Vec<usize> = (0..9)
        .map(|column| texts.iter().skip(column).step_by(9).map(String::len).max().unwrap_or(1))
        .collect();
    let dashes: Vec<String> =
        widths.chunks(3).map(|stack| "-".repeat(stack.iter().sum::<usize>() + 4)).collect();
    let rule = format!("+{}+\n", dashes.join("+"));
    let mut grid = rule.clone();
    for (row, texts) in texts.chunks(9).enumerate() {
        for (column, text) in texts.iter().enumerate() {
            grid.push_str(&format!("{}{text:1$} ", if column % 3 == 0 { "| " } else { "" }, widths[column]));
        }
        grid.push_str("|\n");
        if row % 3 == 2 {
            grid.push_str(&rule);
        }
    }
    grid
}

/// The forum's pencil-mark grid.
pub fn pencil_marks(position: &Position) -> String {
    grid(|cell| position.digits(cell).to_string())
}

pub(super) fn givens(puzzle: &Puzzle) -> String {
    grid(|cell| puzzle.get(cell).map_or(".".into(), |digit| digit.to_string()))
}

/// `89+` is a cell with 8, 9 and other digits, and `X` one with no candidate among the floors.
pub fn floor_grid(position: &Position, floors: Digits) -> String {
    grid(|cell| {
        let digits = position.digits(cell);
        if !position.open().contains(cell) || !digits.meets(floors) {
            return "X".into();
        }
        format!("{}{}", digits & floors, if digits.is_subset(floors) { "" } else { "+" })
    })
}
