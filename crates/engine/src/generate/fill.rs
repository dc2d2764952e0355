//! Random solved grids.
//!
//! The solution counter is not used: which solution it meets first depends on the width of the
//! processor's vectors, and a seed is to give the same puzzles everywhere.

use fastrand::Rng;

use crate::grid::{Candidate, Cell, Cells, Digit, Digits, Morph, Puzzle};

/// A fill that takes more steps than this began badly, and starting again is quicker.
const STEPS: u32 = 400;

/// Like `Rng::shuffle`, but the same whatever the width of `usize`.
pub(super) fn shuffle<T>(items: &mut [T], random: &mut Rng) {
    for last in 1..items.len() {
        items.swap(last, random.u32(0..=last as u32) as usize);
    }
}

/// A solved grid that `symmetry` maps onto itself, once the digits are relabelled.
pub(super) fn solved_grid(symmetry: &Morph, random: &mut Rng) -> Puzzle {
    let mut relabelling = Morph::IDENTITY;
    shuffle(&mut relabelling.digits, random);
    loop {
        let mut fill = Fill { symmetry, random, grid: Puzzle::EMPTY, steps: STEPS };
        if fill.finish(&Free { cells: Cells::ALL, digits: [Digits::ALL; 27] }) {
            return relabelling.puzzle(&fill.grid);
        }
    }
}

/// The empty cells, and the digits that each house lacks.
#[derive(Clone, Copy)]
struct Free {
    cells: Cells,
    digits: [Digits; 27],
}

impl Free {
    fn digits(&self, cell: Cell) -> Digits {
        let [row, column, block] = cell.houses().map(|house| self.digits[house.index()]);
        row & column & block
    }
}

struct Fill<'a> {
    symmetry: &'a Morph,
    random: &'a mut Rng,
    /// A free cell may hold a digit from a step that was taken back.
    grid: Puzzle,
    steps: u32,
}

impl Fill<'_> {
    fn finish(&mut self, free: &Free) -> bool {
        // A symmetry forbids more than the houses show, which makes the choice of cell matter.
        let reach = if *self.symmetry == Morph::IDENTITY { 6 } else { 81 };
        let Some(cell) = free.cells.iter().take(reach).min_by_key(|&cell| free.digits(cell).len()) else {
            return true;
        };
        let mut digits = free.digits(cell);
        while !digits.is_empty() && self.steps > 0 {
            self.steps -= 1;
            let choice = self.random.u32(0..digits.len() as u32) as usize;
            let Some(digit) = digits.iter().nth(choice) else { break };
            digits.remove(digit);
            if self.place(*free, cell, digit).is_some_and(|free| self.finish(&free)) {
                return true;
            }
        }
        false
    }

    /// Places a digit and all its images, if they fit.
    fn place(&mut self, mut free: Free, cell: Cell, digit: Digit) -> Option<Free> {
        let first = Candidate { cell, digit };
        let mut image = first;
        while free.cells.contains(image.cell) && free.digits(image.cell).contains(image.digit) {
            free.cells.remove(image.cell);
            image.cell.houses().iter().for_each(|house| free.digits[house.index()].remove(image.digit));
            self.grid.set(image.cell, Some(image.digit));
            image = self.symmetry.candidate(image);
        }
        (image == first).then_some(free)
    }
}
