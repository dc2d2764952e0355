//! Finds the rings of pairs round four or six pivots.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use crate::grid::{Candidates, Cell, Cells, Digits, House, Position};
use crate::patterns::{Link, Loop};

const MOST_SOLVED: usize = 4;

/// Pair n lies in house n and the next, round the ring.
pub(super) struct Ring {
    pivots: Cells,
    houses: ArrayVec<House, 12>,
    pairs: ArrayVec<Cells, 12>,
    /// The candidates of each pair.
    pub digits: ArrayVec<Digits, 12>,
    pub open_cells: usize,
}

/// The other two cells of a pivot's mini-line.
pub(super) fn pair_beside(pivot: Cell, line: House) -> Cells {
    (line.cells() & House::block(pivot.block()).cells()).without(pivot)
}

/// Calls `found` with every ring that has few enough solved cells and candidates to be a loop.
pub(super) fn each_ring(
    position: &Position,
    mut found: impl FnMut(&Ring) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if position.open().is_empty() {
        return ControlFlow::Continue(());
    }
    // A link digit serves two pairs at most, so a loop has at most two candidates to an open cell.
    let mut surplus = [0; 81];
    let pivots = (!position.open()).filter(|pivot| {
        pivot.houses()[..2].iter().all(|&line| {
            let pair = pair_beside(pivot, line) & position.open();
            surplus[pivot.index()] += position.digits_in(pair).len() as i32 - 2 * pair.len() as i32;
            !pair.is_empty()
        })
    });
    // A ring has four or six pivots, each in a box of its own.
    let mut least = [i32::from(i8::MAX); 9];
    pivots.iter().for_each(|pivot| least[pivot.block()] = least[pivot.block()].min(surplus[pivot.index()]));
    least.sort_unstable();
    let others = least[..3].iter().sum::<i32>() + (least[3] + least[4]).min(0);
    let pivots = pivots.filter(|pivot| surplus[pivot.index()] + others <= 0);
    let mut close = |cycle: &[Cell]| {
        if cycle.iter().map(|pivot| surplus[pivot.index()]).sum::<i32>() > 0 {
            return ControlFlow::Continue(());
        }
        let ring = Ring::new(position, cycle);
        if ring.open_cells + MOST_SOLVED >= 2 * ring.pairs.len() {
            found(&ring)
        } else {
            ControlFlow::Continue(())
        }
    };
    let next = |from: Cell, line: House| (pivots & line.cells()) - House::block(from.block()).cells();
    let along_row = |from: Cell| next(from, House::row(from.row()));
    let down_column = |from: Cell| next(from, House::column(from.column()));
    // Each ring is met once: from the left pivot of its top row.
    for a in pivots {
        for b in along_row(a).iter().filter(|&b| b > a) {
            for c in down_column(b).iter().filter(|&c| c > b) {
                for d in along_row(c) {
                    if d.column() == a.column() {
                        close(&[a, b, c, d])?;
                    } else if d.column() / 3 != a.column() / 3 {
                        for e in down_column(d).iter().filter(|e| e.row() / 3 > a.row() / 3) {
                            let f = Cell::at(e.row(), a.column());
                            if pivots.contains(f) {
                                close(&[a, b, c, d, e, f])?;
                            }
                        }
                    }
                }
            }
        }
    }
    ControlFlow::Continue(())
}

impl Ring {
    /// The pivots share a row and a column in turn.
    fn new(position: &Position, cycle: &[Cell]) -> Self {
        let (mut houses, mut pairs) = (ArrayVec::new(), ArrayVec::<Cells, 12>::new());
        for (index, &pivot) in cycle.iter().enumerate() {
            let line = pivot.houses()[index % 2];
            houses.extend([House::block(pivot.block()), line]);
            pairs.extend([pivot, cycle[(index + 1) % cycle.len()]].map(|end| pair_beside(end, line)));
        }
        Self {
            pivots: cycle.iter().copied().collect(),
            houses,
            digits: pairs.iter().map(|&pair| position.digits_in(pair & position.open())).collect(),
            open_cells: pairs.iter().map(|&pair| (pair & position.open()).len()).sum(),
            pairs,
        }
    }

    pub fn is_rectangle(&self) -> bool {
        self.pairs.len() == 8
    }

    pub fn eliminations(&self, position: &Position, links: &[Digits]) -> Candidates {
        let ring: Cells = self.pairs.iter().copied().collect();
        self.houses
            .iter()
            .zip(links)
            .map(|(house, &digits)| position.candidates_among(digits, house.cells() - ring))
            .collect()
    }

    pub fn evidence(&self, links: &[Digits]) -> Loop {
        let links = self.houses.iter().zip(links).map(|(&house, &digits)| Link { house, digits }).collect();
        Loop { pivots: self.pivots, pairs: self.pairs.to_vec(), links }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    /// Every way to take a row from each of so many bands and a column from as many stacks, and to wind through them.
    fn cycles(size: usize) -> Vec<Vec<Cell>> {
        let mut lines = vec![Vec::<usize>::new()];
        for _ in 0..size {
            let longer = lines.iter().flat_map(|taken| (0..9).map(move |line| (taken, line)));
            let apart = longer.filter(|(taken, line)| taken.iter().all(|other| other / 3 != line / 3));
            lines = apart.map(|(taken, line)| [&taken[..], &[line]].concat()).collect();
        }
        let cycle = |rows: &[usize], columns: &[usize]| {
            (0..2 * size).map(|at| Cell::at(rows[at / 2], columns[at.div_ceil(2) % size])).collect()
        };
        lines.iter().flat_map(|rows| lines.iter().map(move |columns| cycle(rows, columns))).collect()
    }

    #[test]
    fn no_ring_with_few_enough_candidates_is_missed() {
        let (cycles, mut rings) = ([cycles(2), cycles(3)].concat(), 0);
        for unique in testing::examples(3).chain(testing::unsolved_puzzles(3).take(40)) {
            let (position, mut found) = (unique.position(), std::collections::HashSet::new());
            let _ = each_ring(position, |ring| {
                assert!(found.insert(ring.pivots));
                ControlFlow::Continue(())
            });
            let solved =
                cycles.iter().filter(|cycle| cycle.iter().all(|&pivot| !position.open().contains(pivot)));
            let expected = solved.map(|cycle| Ring::new(position, cycle)).filter(|ring| {
                ring.digits.iter().all(|digits| !digits.is_empty())
                    && ring.digits.iter().map(|digits| digits.len()).sum::<usize>() <= 2 * ring.open_cells
                    && ring.open_cells + MOST_SOLVED >= 2 * ring.pairs.len()
            });
            assert_eq!(found, expected.map(|ring| ring.pivots).collect(), "{}", unique.puzzle());
            rings += found.len();
        }
        assert!(rings > 3, "{rings}");
    }
}
