//! A puzzle's own solution, right below it or beside it, is no puzzle.

use super::{Content, token};

/// No puzzle has fewer, and any grid would solve the empty one.
const FEWEST_GIVENS: usize = 17;

/// Stands for a record that nothing solves.
const NONE: [u8; 81] = [b'.'; 81];

/// The cells of the last record in each column of the text. They are kept as written, since the
/// lines of another shard's share are not parsed.
#[derive(Default)]
pub(super) struct Solutions(Vec<[u8; 81]>);

impl Solutions {
    /// Takes the next record's cells, and says whether they solve the puzzle above or to the left.
    pub fn follows(&mut self, column: usize, cells: &str) -> bool {
        if token::is_solved(cells) {
            let mut near = self.0.iter_mut().take(column + 1).skip(column.saturating_sub(1));
            if let Some(puzzle) = near.find(|puzzle| solves(cells, &puzzle[..])) {
                *puzzle = NONE;
                return true;
            }
        }
        self.0.resize(self.0.len().max(column + 1), NONE);
        self.0[column] = cells.as_bytes().try_into().unwrap_or(NONE);
        false
    }
}

/// Whether a grid is a solution of a puzzle that is not solved itself.
pub(super) fn solves(grid: &str, puzzle: &[u8]) -> bool {
    let givens = || puzzle.iter().zip(grid.bytes()).filter(|(given, _)| matches!(given, b'1'..=b'9'));
    token::is_solved(grid)
        && puzzle.len() == 81
        && givens().all(|(&given, own)| given == own)
        && (FEWEST_GIVENS..81).contains(&givens().count())
        && matches!(token::givens(grid.as_bytes()), Content::Puzzle(grid) if grid.clash().is_none())
}

/// The digits that stand on a record's board, as 81 cells.
pub(super) fn cells(content: &Content) -> String {
    match content {
        Content::Puzzle(puzzle) => puzzle.to_string(),
        // With every cell placed it is still a position, and no solution.
        Content::Position { position, .. } if !position.open().is_empty() => position.placed().to_string(),
        _ => String::new(),
    }
}
