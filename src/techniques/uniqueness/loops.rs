//! Unique rectangles and loops, as Sudoku Explainer finds them.
//!
//! A loop goes from house to house through cells that all have the same two digits. It is deadly if
//! each house that it visits has one of its odd cells and one of its even cells.

use arrayvec::ArrayVec;

use super::deadly::{Deadly, Escape, offer};
use crate::grid::{Cell, Cells, Digits, HouseKind, Houses};
use crate::techniques::board::{Board, houses_of, shared_houses};
use crate::techniques::{Flow, Found};

struct Walk<'a> {
    board: &'a Board,
    digits: Digits,
    /// The cells that have both digits.
    usable: Cells,
    /// Odd and even cells have a row each to themselves, so there are 18 at most.
    ring: ArrayVec<Cell, 18>,
    escapes: Vec<Escape>,
}

pub(crate) fn loops(board: &Board, found: Found<'_>) -> Flow {
    let mut walk = Walk {
        board,
        digits: Digits::none(),
        usable: Cells::none(),
        ring: ArrayVec::new(),
        escapes: Vec::new(),
    };
    for start in board.cells_with(2) {
        walk.digits = board.digits(start);
        walk.usable = walk.digits.iter().fold(Cells::ALL, |cells, digit| cells & board.places(digit));
        walk.visit(start, None, [Houses::none(); 2], Digits::none(), 0);
    }
    offer(board, &walk.escapes, found)
}

impl Walk<'_> {
    /// Whether a cell has a usable cell beside it in each of its houses, as a loop needs.
    fn may_pass(&self, cell: Cell) -> bool {
        cell.houses().iter().all(|house| house.cells().meets(self.usable.without(cell)))
    }

    /// `visited` has the houses of the cells of this cell's parity, then of the other.
    fn visit(
        &mut self,
        cell: Cell,
        by: Option<HouseKind>,
        visited: [Houses; 2],
        mut extras: Digits,
        guarded: usize,
    ) {
        let own: Houses = cell.houses().into_iter().collect();
        if visited[0].meets(own) || !self.may_pass(cell) {
            return;
        }
        let visited = [visited[1], visited[0] | own];
        self.ring.push(cell);
        for house in houses_of(cell).into_iter().filter(|house| Some(house.kind()) != by) {
            for next in house.cells() & self.usable {
                if next == self.ring[0] && self.ring.len() >= 4 {
                    if visited[0] == visited[1] {
                        self.conclude();
                    }
                } else if !self.ring.contains(&next) {
                    // The extra digits of every cell looked at count, even if the loop passes it by.
                    let more = self.board.digits(next) - self.digits;
                    extras |= more;
                    if more.is_empty() || extras.single().is_some() || guarded < 2 {
                        self.visit(
                            next,
                            Some(house.kind()),
                            visited,
                            extras,
                            guarded + usize::from(!more.is_empty()),
                        );
                    }
                }
            }
        }
        self.ring.pop();
    }

    fn conclude(&mut self) {
        let (board, deadly) =
            (self.board, Deadly { cells: self.ring.iter().copied().collect(), digits: self.digits });
        self.escapes.extend(deadly.plain_escape(board));
        let guarded = deadly.guarded(board);
        let in_order: ArrayVec<Cell, 18> =
            self.ring.iter().copied().filter(|&cell| guarded.contains(cell)).collect();
        let [one, other] = in_order[..] else { return };
        let extras = deadly.guardian_digits(board).len();
        for count in (extras..=4).filter(|_| extras > 1) {
            for house in shared_houses(guarded) {
                let open = board.open_in(house).len();
                if 2 * count <= open {
                    let common = (board.digits(one) & board.digits(other)) - self.digits;
                    let full = |&(cells, digits): &(Cells, Digits)| {
                        common | board.position().digits_in(cells) == digits
                    };
                    let subsets =
                        deadly.naked_subsets(board, house, [one, other], count).into_iter().filter(full);
                    self.escapes.extend(
                        subsets.filter_map(|(cells, digits)| {
                            deadly.naked(board, Houses::of(house), cells, digits)
                        }),
                    );
                }
                if 2 * count < open {
                    self.escapes.extend(deadly.hidden_subsets(board, house, [one, other], count));
                }
            }
        }
        self.escapes.extend(deadly.confined(board).next());
    }
}
