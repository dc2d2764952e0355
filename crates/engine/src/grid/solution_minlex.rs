//! The morph of a puzzle that makes its solution least.
//!
//! The least solution begins `123456789 45`: any two rows of a band can be made to, for of the
//! three digits that the second has in one box, the first has two in one other box. So once those
//! rows and the order of the first stack are chosen, only the order of the last stack is left.

use std::collections::BTreeSet;

use super::{Candidate, Cell, Digit, Morph, Order, Position, Puzzle};

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// Digits from 1 to 9, and 0 for an empty cell.
type Rows = [[u8; 9]; 9];

impl Puzzle {
    /// The morph whose solution is least; of several, the least. `solution` is a valid full grid
    /// that has these givens.
    pub fn solution_minlex(&self, solution: &Self) -> Self {
        least_morphs(solution).iter().map(|morph| morph.puzzle(self)).min().expect("some morph is least")
    }
}

impl Position {
    /// A morph that gives the same position for all morphs of this one, which has this solution.
    pub(crate) fn standard_morph(&self, solution: &Puzzle) -> Morph {
        let morphs = least_morphs(solution);
        let marks = |morph: &Morph| {
            let candidates = Digit::all().flat_map(|digit| {
                self.places(digit).iter().map(move |cell| morph.candidate(Candidate { cell, digit }))
            });
            candidates.collect::<BTreeSet<_>>()
        };
        // Few grids have more than one.
        if let [only] = morphs[..] {
            only
        } else {
            morphs.into_iter().min_by_key(marks).expect("some morph is least")
        }
    }
}

/// The morphs that make a solution least.
fn least_morphs(solution: &Puzzle) -> Vec<Morph> {
    let mut least = Least { rows: [[u8::MAX; 9]; 9], morphs: Vec::new() };
    for transpose in [false, true] {
        let grid = rows(solution, transpose);
        for (band, order) in [0, 3, 6].into_iter().flat_map(|band| ORDERS.map(|order| (band, order))) {
            let top = order.map(|row| band + row);
            for columns in column_orders(&grid[top[0]], &grid[top[1]]) {
                least.offer(&grid, transpose, top, columns);
            }
        }
    }
    least.morphs
}

fn rows(grid: &Puzzle, transpose: bool) -> Rows {
    let cell = |row, column| if transpose { Cell::at(column, row) } else { Cell::at(row, column) };
    std::array::from_fn(|row| {
        std::array::from_fn(|column| grid.get(cell(row, column)).map_or(0, Digit::value))
    })
}

/// The orders of the columns under which the second row begins with the first's fourth and fifth digits.
fn column_orders(first: &[u8; 9], second: &[u8; 9]) -> impl Iterator<Item = [usize; 9]> + use<> {
    let mut column_of = [0; 10];
    (0..9).for_each(|column| column_of[usize::from(first[column])] = column);
    let above = second.map(|digit| column_of[usize::from(digit)]);
    let lefts =
        [0, 3, 6].into_iter().flat_map(|stack| ORDERS.map(|order| order.map(|column| stack + column)));
    lefts.filter(move |&[a, b, _]| above[a] / 3 == above[b] / 3).flat_map(move |[a, b, c]| {
        let (d, e) = (above[a], above[b]);
        let middle = d / 3 * 3;
        let (f, right) = (3 * middle + 3 - d - e, 9 - middle - a / 3 * 3);
        ORDERS.map(|[g, h, i]| [a, b, c, d, e, f, right + g, right + h, right + i])
    })
}

/// The least solution so far, and the morphs that give it.
struct Least {
    rows: Rows,
    morphs: Vec<Morph>,
}

impl Least {
    /// Tries the morph with this top band and these columns.
    fn offer(&mut self, solution: &Rows, transpose: bool, top: [usize; 3], columns: [usize; 9]) {
        let mut labels = [0; 10];
        (1..).zip(columns).for_each(|(label, column)| labels[usize::from(solution[top[0]][column])] = label);
        let line = |row: usize| columns.map(|column| labels[usize::from(solution[row][column])]);
        let second = line(top[1]);
        if second > self.rows[1] || (second == self.rows[1] && line(top[2]) > self.rows[2]) {
            return;
        }
        let first_label = |&row: &usize| labels[usize::from(solution[row][columns[0]])];
        let mut bands = [3, 6].map(|shift| top.map(|row| (row + shift) % 9));
        bands.iter_mut().for_each(|band| band.sort_by_key(first_label));
        bands.sort_by_key(|band| first_label(&band[0]));
        let order: [usize; 9] = std::array::from_fn(|row| [top, bands[0], bands[1]][row / 3][row % 3]);
        let rows = order.map(line);
        if rows < self.rows {
            self.rows = rows;
            self.morphs.clear();
        }
        if rows == self.rows {
            let digits = std::array::from_fn(|digit| labels[digit + 1] - 1);
            self.morphs.push(Morph { transpose, rows: places(order), columns: places(columns), digits });
        }
    }
}

/// Where each line goes, given the line that stands in each place.
fn places(lines: [usize; 9]) -> Order {
    let mut places = [0; 9];
    (0..).zip(lines).for_each(|(place, line)| places[line] = place);
    places
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Cells;

    /// It has 648 automorphisms, the most of any grid.
    const MOST_CANONICAL: &str =
        "123456789456789123789123456231564897564897231897231564312645978645978312978312645";

    /// Tries all 3,359,232 arrangements of the cells.
    fn brute_force(puzzle: &Puzzle, solution: &Puzzle) -> Puzzle {
        let orders: Vec<_> = Morph::line_orders().map(|order| order.map(usize::from)).collect();
        let mut least = [[u8::MAX; 81]; 2];
        for transpose in [false, true] {
            let grids = [solution, puzzle].map(|grid| rows(grid, transpose));
            for (rows, columns) in
                orders.iter().flat_map(|rows| orders.iter().map(move |other| (rows, other)))
            {
                let mut labels = [0; 10];
                (0..9).for_each(|place| {
                    labels[usize::from(grids[0][rows[0]][columns[place]])] = place as u8 + 1
                });
                let at = |grid: usize, cell: usize| {
                    labels[usize::from(grids[grid][rows[cell / 9]][columns[cell % 9]])]
                };
                if (9..81).map(|cell| at(0, cell)).le(least[0][9..].iter().copied()) {
                    least = least.min([0, 1].map(|grid| std::array::from_fn(|cell| at(grid, cell))));
                }
            }
        }
        Puzzle::from_bytes(&least[1].map(|digit| b'0' + digit)).unwrap()
    }

    #[test]
    fn it_is_the_least_puzzle_of_the_least_solution_in_any_morph() {
        let mut random = fastrand::Rng::with_seed(4);
        let grids = [MOST_CANONICAL.parse().unwrap(), crate::testing::grid(&mut random)];
        for solution in grids {
            let puzzle = solution.within(Cells::ALL.filter(|_| random.u8(..3) == 0));
            let expected = brute_force(&puzzle, &solution);
            for morph in (0..20).map(Morph::random) {
                assert_eq!(morph.puzzle(&puzzle).solution_minlex(&morph.puzzle(&solution)), expected);
            }
        }
    }

    #[test]
    fn of_a_solved_grid_it_is_the_minlex() {
        let mut random = fastrand::Rng::with_seed(6);
        for grid in (0..20).map(|_| crate::testing::grid(&mut random)) {
            assert_eq!(grid.solution_minlex(&grid), grid.minlex_by_rows(), "{grid}");
        }
    }
}
