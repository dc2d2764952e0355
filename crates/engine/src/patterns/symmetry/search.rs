//! Finds the morphs that map a puzzle's givens onto themselves.
//!
//! Each line gets a colour that no morph can change. Nearly always all 18 colours differ, and then
//! no line can move. Otherwise lines of one colour are tried against each other.

use arrayvec::ArrayVec;

use crate::grid::{Candidate, Cell, Morph, Order, Puzzle};

const ROUNDS: usize = 4;
const UNSET: u8 = 9;

/// Rows, then columns.
type Colours = [u64; 18];

/// Every such morph but the identity. The puzzle has one solution, and so eight digits or nine.
pub(super) fn automorphisms(puzzle: &Puzzle) -> Vec<Morph> {
    let givens: ArrayVec<Candidate, 81> = puzzle.givens().collect();
    let mut colours = [0; 18];
    for _ in 0..ROUNDS {
        colours = refine(&givens, &colours);
        if (1..18).all(|line| !colours[..line].contains(&colours[line])) {
            return Vec::new();
        }
    }
    let mut search = Search { puzzle, colours, found: Vec::new() };
    for transpose in [false, true] {
        search.place(Morph { transpose, rows: [UNSET; 9], columns: [UNSET; 9], digits: [UNSET; 9] }, 0);
    }
    search.found
}

fn mix(value: u64) -> u64 {
    let spread = value.wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    spread ^ spread >> 29
}

/// Only sums are used, and rows and columns alike, so that order and transposition do not matter.
fn refine(givens: &[Candidate], lines: &Colours) -> Colours {
    let add = |sum: &mut u64, value: u64| *sum = sum.wrapping_add(value);
    let crossing = |cell: Cell| mix(lines[cell.row()].wrapping_add(lines[9 + cell.column()]));
    let (mut digits, mut boxes) = ([0; 9], [0; 9]);
    for given in givens {
        add(&mut digits[given.digit.index()], crossing(given.cell));
        add(&mut boxes[given.cell.block()], crossing(given.cell));
    }
    let mut sums = *lines;
    for given in givens {
        let colour =
            mix(mix(digits[given.digit.index()] ^ mix(boxes[given.cell.block()])) ^ crossing(given.cell));
        add(&mut sums[given.cell.row()], colour);
        add(&mut sums[9 + given.cell.column()], colour);
    }
    let sums = sums.map(mix);
    std::array::from_fn(|line| {
        mix(sums[line / 3 * 3..][..3].iter().fold(sums[line], |sum, &other| sum.wrapping_add(other)))
    })
}

struct Search<'a> {
    puzzle: &'a Puzzle,
    colours: Colours,
    found: Vec<Morph>,
}

impl Search<'_> {
    /// Chooses where a line goes: the rows first, then the columns, which settle the relabelling.
    fn place(&mut self, mut morph: Morph, line: usize) {
        if line == 18 {
            let unused = (0..9).find(|digit| !morph.digits.contains(digit));
            morph.digits =
                morph.digits.map(|digit| if digit == UNSET { unused.unwrap_or(digit) } else { digit });
            self.found.extend((morph != Morph::IDENTITY).then_some(morph));
            return;
        }
        let (kind, number) = (line / 9, line % 9);
        let colour = self.colours[if morph.transpose { (line + 9) % 18 } else { line }];
        let order: Order = [morph.rows, morph.columns][kind];
        for image in 0..9 {
            let with_its_chute = number % 3 == 0 || image / 3 == order[number - 1] / 3;
            if order.contains(&image)
                || !with_its_chute
                || self.colours[9 * kind + usize::from(image)] != colour
            {
                continue;
            }
            let mut next = morph;
            if kind == 0 {
                next.rows[number] = image;
            } else {
                next.columns[number] = image;
            }
            if kind == 0 || self.relabel_column(&mut next, number) {
                self.place(next, line + 1);
            }
        }
    }

    /// Extends the relabelling so that a column lands on its image, if that can be done.
    fn relabel_column(&self, morph: &mut Morph, column: usize) -> bool {
        (0..9).all(|row| {
            let cell = if morph.transpose { Cell::at(column, row) } else { Cell::at(row, column) };
            match (self.puzzle.get(cell), self.puzzle.get(morph.cell(cell))) {
                (Some(from), Some(to)) => {
                    let to = to.index() as u8;
                    if morph.digits[from.index()] == UNSET && !morph.digits.contains(&to) {
                        morph.digits[from.index()] = to;
                    }
                    morph.digits[from.index()] == to
                }
                (from, to) => from == to,
            }
        })
    }
}
