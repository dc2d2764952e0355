//! A set of puzzles that takes little memory.

use std::collections::HashSet;

use super::{Cell, Digit, Puzzle};

/// Twelve cells as a decimal number fit in five bytes. The whole puzzle is kept and not a hash of
/// it, so that no puzzle is ever taken for another.
type Packed = [u8; 35];

fn pack(puzzle: &Puzzle) -> Packed {
    let mut numbers = [0_u64; 7];
    for cell in Cell::all() {
        let number = &mut numbers[cell.index() / 12];
        *number = 10 * *number + u64::from(puzzle.get(cell).map_or(0, Digit::value));
    }
    std::array::from_fn(|index| numbers[index / 5].to_le_bytes()[index % 5])
}

/// Puzzles, each kept whole.
pub struct PuzzleSet {
    /// A table that grows is held twice for a moment, so there are many small ones.
    parts: Vec<HashSet<Packed>>,
}

impl Default for PuzzleSet {
    fn default() -> Self {
        Self { parts: vec![HashSet::new(); 61] }
    }
}

impl PuzzleSet {
    fn part(&self, packed: &Packed) -> usize {
        packed.iter().map(|&byte| usize::from(byte)).sum::<usize>() % self.parts.len()
    }

    /// Says whether the puzzle is new.
    pub fn insert(&mut self, puzzle: &Puzzle) -> bool {
        let packed = pack(puzzle);
        let part = self.part(&packed);
        self.parts[part].insert(packed)
    }

    pub fn contains(&self, puzzle: &Puzzle) -> bool {
        let packed = pack(puzzle);
        self.parts[self.part(&packed)].contains(&packed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn puzzles_that_differ_in_one_cell_are_told_apart() {
        let mut set = PuzzleSet::default();
        for background in [Puzzle::EMPTY, "9".repeat(81).parse().unwrap()] {
            for (cell, value) in Cell::all().flat_map(|cell| (0..=9).map(move |value| (cell, value))) {
                let mut puzzle = background;
                puzzle.set(cell, Digit::new(value));
                if puzzle != background {
                    assert!(!set.contains(&puzzle) && set.insert(&puzzle), "{puzzle}");
                    assert!(set.contains(&puzzle) && !set.insert(&puzzle), "{puzzle}");
                }
            }
        }
    }
}
