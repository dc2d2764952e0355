//! Grids of text.

use trawl_engine::grid::{Digits, Position};
use trawl_engine::words::grid;

/// The forum's pencil-mark grid.
pub fn pencil_marks(position: &Position) -> String {
    grid(|cell| position.digits(cell).to_string())
}

/// `89+` is a cell with 8, 9 and other digits, and `X` one with no candidate among the floors.
pub(crate) fn floor_grid(position: &Position, floors: Digits) -> String {
    grid(|cell| {
        let digits = position.digits(cell);
        if !position.open().contains(cell) || !digits.meets(floors) {
            return "X".into();
        }
        format!("{}{}", digits & floors, if digits.is_subset(floors) { "" } else { "+" })
    })
}
