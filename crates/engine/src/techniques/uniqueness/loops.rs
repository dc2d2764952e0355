//! Unique rectangles and loops, as Sudoku Explainer finds them.
//!
//! A loop goes from house to house through cells that all have the same two digits. It is deadly if
//! each house that it visits has one of its odd cells and one of its even cells.

use arrayvec::ArrayVec;

use super::deadly::{Deadly, Escape, offer};
use crate::grid::{Cell, Cells, Digits, HouseKind, Houses};
use crate::techniques::marked::{MarkedPosition, houses_of, shared_houses};
use crate::techniques::{Flow, Found};

struct Walk<'a> {
    marked: &'a MarkedPosition,
    digits: Digits,
    /// The cells that have both digits.
    usable: Cells,
    /// Those of them that a loop may pass through.
    passable: Cells,
    /// Odd and even cells have a row each to themselves, so there are 18 at most.
    ring: ArrayVec<Cell, 18>,
    escapes: Vec<Escape>,
}

pub fn loops(marked: &MarkedPosition, found: Found<'_>) -> Flow {
    offer(marked, &escapes(marked, passable), found)
}

fn escapes(marked: &MarkedPosition, passable: impl Fn(Cells, Cell) -> Cells) -> Vec<Escape> {
    let mut walk = Walk {
        marked,
        digits: Digits::none(),
        usable: Cells::none(),
        passable: Cells::none(),
        ring: ArrayVec::new(),
        escapes: Vec::new(),
    };
    for start in marked.cells_with(2) {
        walk.digits = marked.digits(start);
        walk.usable = walk.digits.iter().fold(Cells::ALL, |cells, digit| cells & marked.places(digit));
        walk.passable = passable(walk.usable, start);
        walk.visit(start, None, [Houses::none(); 2], Digits::none(), 0);
    }
    walk.escapes
}

/// The most of these cells of which each has another beside it in each of its houses, as a loop
/// needs. None, if `start` is not among them.
fn passable(mut cells: Cells, start: Cell) -> Cells {
    let has_company = |cells: Cells, cell: Cell| {
        cell.houses().iter().fold(true, |all, house| all & house.cells().meets(cells.without(cell)))
    };
    while has_company(cells, start) {
        let before = cells;
        for cell in before {
            cells = std::hint::select_unpredictable(has_company(cells, cell), cells, cells.without(cell));
        }
        if cells == before {
            return cells;
        }
    }
    Cells::none()
}

impl Walk<'_> {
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
        if visited[0].meets(own) || !self.passable.contains(cell) {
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
                    let more = self.marked.digits(next) - self.digits;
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
        let (marked, deadly) =
            (self.marked, Deadly { cells: self.ring.iter().copied().collect(), digits: self.digits });
        self.escapes.extend(deadly.plain_escape(marked));
        let guarded = deadly.guarded(marked);
        let in_order: ArrayVec<Cell, 18> =
            self.ring.iter().copied().filter(|&cell| guarded.contains(cell)).collect();
        let [one, other] = in_order[..] else { return };
        let extras = deadly.guardian_digits(marked).len();
        for count in (extras..=4).filter(|_| extras > 1) {
            for house in shared_houses(guarded) {
                let open = marked.open_in(house).len();
                if 2 * count <= open {
                    let common = (marked.digits(one) & marked.digits(other)) - self.digits;
                    let full = |&(cells, digits): &(Cells, Digits)| {
                        common | marked.position().digits_in(cells) == digits
                    };
                    let subsets =
                        deadly.naked_subsets(marked, house, [one, other], count).into_iter().filter(full);
                    self.escapes.extend(subsets.filter_map(|(cells, digits)| {
                        deadly.naked(marked, Houses::of(house), cells, digits)
                    }));
                }
                if 2 * count < open {
                    self.escapes.extend(deadly.hidden_subsets(marked, house, [one, other], count));
                }
            }
        }
        self.escapes.extend(deadly.confined(marked).next());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeping_to_passable_cells_changes_no_step() {
        let mut count = 0;
        for unique in crate::testing::unsolved_puzzles(5).take(60) {
            let marked = MarkedPosition::new(unique.position());
            let [fast, plain] = [escapes(&marked, passable), escapes(&marked, |all, _| all)].map(|escapes| {
                let mut steps = Vec::new();
                let _ = offer(&marked, &escapes, &mut |hint| {
                    steps.push(hint.step());
                    Flow::Continue(())
                });
                steps
            });
            assert_eq!(fast, plain, "{}", unique.puzzle());
            count += fast.len();
        }
        assert!(count > 3, "{count}");
    }
}
