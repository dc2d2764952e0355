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
    offer(marked, &escapes(marked, false), found)
}

/// With `tries_all` it walks from every start and through every cell, which finds no more.
fn escapes(marked: &MarkedPosition, tries_all: bool) -> Vec<Escape> {
    let mut walk = Walk {
        marked,
        digits: Digits::none(),
        usable: Cells::none(),
        passable: Cells::none(),
        ring: ArrayVec::new(),
        escapes: Vec::new(),
    };
    let [bivalue, trivalue] = [2, 3].map(|count| marked.cells_with(count));
    // The bivalue cells through which no loop gives anything.
    let mut barren = Cells::none();
    for start in bivalue {
        walk.digits = marked.digits(start);
        walk.usable = walk.digits.iter().fold(Cells::ALL, |cells, digit| cells & marked.places(digit));
        walk.passable = if tries_all { walk.usable } else { passable(walk.usable - barren, start) };
        // A loop with three guarded cells has just one extra digit. Any other loop has a second bivalue
        // cell, and is found from each.
        let has_three = |digit| (walk.passable & trivalue & marked.places(digit)).len() > 2;
        let may_have_three = tries_all || !walk.passable.is_empty() && (!walk.digits).iter().any(has_three);
        let known = walk.escapes.len();
        if may_have_three || walk.passable.without(start).meets(bivalue) {
            walk.visit(start, None, [Cells::none(); 2], Cells::none(), Digits::none(), 0);
        }
        if !may_have_three && walk.escapes.len() == known {
            barren.insert(start);
        }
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
    /// `covered` has the cells in the houses of those of this cell's parity, then of the other.
    fn visit(
        &mut self,
        cell: Cell,
        by: Option<HouseKind>,
        covered: [Cells; 2],
        passed: Cells,
        mut extras: Digits,
        guarded: usize,
    ) {
        let (covered, passed) = ([covered[1], covered[0] | cell.peers()], passed.with(cell));
        self.ring.push(cell);
        let (start, onward) = (self.ring[0], self.passable - covered[0]);
        let looked_at =
            (self.usable - passed) | if self.ring.len() >= 4 { Cells::of(start) } else { Cells::none() };
        for house in houses_of(cell).into_iter().filter(|house| Some(house.kind()) != by) {
            for next in house.cells() & looked_at {
                if next == start {
                    let [odd, even] = [0, 1]
                        .map(|parity| self.ring[parity..].iter().step_by(2).copied().collect::<Cells>());
                    if odd.houses() == even.houses() {
                        self.conclude();
                    }
                    continue;
                }
                // The extra digits of every cell looked at count, even if the loop passes it by.
                let more = self.marked.digits(next) - self.digits;
                extras |= more;
                if onward.contains(next) & (more.is_empty() | extras.0.is_power_of_two() | (guarded < 2)) {
                    let guarded = guarded + usize::from(!more.is_empty());
                    self.visit(next, Some(house.kind()), covered, passed, extras, guarded);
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
    fn passing_over_cells_and_starts_changes_no_step() {
        let mut count = 0;
        for unique in crate::testing::unsolved_puzzles(5).take(60) {
            let marked = MarkedPosition::new(unique.position());
            let [fast, plain] = [escapes(&marked, false), escapes(&marked, true)].map(|escapes| {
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
