//! The minimal sets of cells that a few digits cannot fill, with no more cells in a house than digits.
//!
//! The search holds some chosen cells. If they can be filled, the filling is extended over as many
//! of the other cells as it can take, and an unfillable set must use one of those left over.

use std::ops::ControlFlow;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::budget::{Budget, GaveUp};
use super::colouring::Colouring;
use super::filling::MOST_DIGITS;
use crate::grid::{Cell, Cells, Digits, Position};

/// The cells of each cell's row, column and box.
static HOUSES: [[Cells; 3]; 81] = {
    let mut cells = [[Cells::ALL; 3]; 81];
    let mut index = 0;
    while index < 81 * 3 {
        cells[index / 3][index % 3] = Cell::from_index(index / 3).houses()[index % 3].cells();
        index += 1;
    }
    cells
};

/// Is given a set and its number of guardians, and says how many the next may have at most.
type Found<'a> = &'a mut dyn FnMut(Cells, usize) -> ControlFlow<(), usize>;

/// Where sets are looked for.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// A set lies within one of these.
    pub regions: &'a [Cells],
    /// No set there has fewer cells.
    pub fewest_cells: usize,
    /// So many of its cells may lack one of the digits.
    pub missing: usize,
    /// It has one of these cells.
    pub meeting: Cells,
}

impl Scope<'_> {
    pub const ANYWHERE: Self =
        Self { regions: &[Cells::ALL], fewest_cells: 1, missing: 0, meeting: Cells::ALL };
}

/// Hands to `found` each such set that lies in the scope, on open cells that have the
/// digits, and that has at most `most` other candidates, its guardians.
pub(crate) fn each_unfillable(
    position: &Position,
    digits: Digits,
    Scope { regions, fewest_cells, missing, meeting }: Scope<'_>,
    most: usize,
    budget: &mut Budget,
    found: Found<'_>,
) -> Result<ControlFlow<()>, GaveUp> {
    let (cells, within) = (position.holding(digits, missing), Default::default());
    let (lacking, digits) = (cells - position.holding_all(digits), digits.len());
    let mut search = Search {
        position,
        digits,
        fewest_cells,
        lacking,
        missing,
        meeting,
        within,
        done: &[],
        most,
        budget,
        found,
    };
    dispatch!(crate::simd::level(), simd => match search.digits {
    ..=3 => search.regions::<_, 3>(simd, cells, regions),
    _ => search.regions::<_, MOST_DIGITS>(simd, cells, regions),
    })
}

struct Search<'a> {
    position: &'a Position,
    digits: usize,
    fewest_cells: usize,
    /// The cells that lack a digit, and how many of them a set may have.
    lacking: Cells,
    missing: usize,
    meeting: Cells,
    /// The cells with at most so many guardians.
    within: [Cells; 9],
    /// The regions whose sets have been given.
    done: &'a [Cells],
    most: usize,
    budget: &'a mut Budget,
    found: Found<'a>,
}

impl<'a> Search<'a> {
    #[simd]
    fn regions<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        cells: Cells,
        regions: &'a [Cells],
    ) -> Result<ControlFlow<()>, GaveUp> {
        let cells = self.usable(cells, cells);
        if cells.is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
        cells.iter().for_each(|cell| self.within[self.guardians(cell)].insert(cell));
        (1..9).for_each(|count| self.within[count] |= self.within[count - 1]);
        for (index, &region) in regions.iter().enumerate() {
            self.done = &regions[..index];
            if self
                .grow(simd, Cells::none(), Colouring::<N>::empty(self.digits), 0, cells & region, cells)?
                .is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    #[inline(always)]
    fn guardians(&self, cell: Cell) -> usize {
        self.position.digits(cell).len() + usize::from(self.lacking.contains(cell)) - self.digits
    }

    /// In a minimal set each cell sees as many others as there are digits, or it could be filled last;
    /// and one house has no room for them all. This drops cells until all the rest can do so,
    /// and all of them if too few are left.
    #[inline(always)]
    fn usable(&self, mut cells: Cells, mut doubtful: Cells) -> Cells {
        let Some(mut spare) = cells.len().checked_sub(self.fewest_cells) else { return Cells::none() };
        while let Some(cell) = doubtful.first() {
            doubtful.remove(cell);
            let seen = cell.peers() & cells;
            let [row, column, block] = HOUSES[cell.index()];
            if (seen.len() < self.digits)
                | seen.is_subset(row)
                | seen.is_subset(column)
                | seen.is_subset(block)
            {
                if spare == 0 {
                    return Cells::none();
                }
                spare -= 1;
                cells.remove(cell);
                doubtful |= seen;
            }
        }
        cells
    }

    /// `colouring` fills `chosen`, and `others` may be added. All of `reach` were usable together.
    #[simd]
    fn grow<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        chosen: Cells,
        colouring: Colouring<N>,
        guardians: usize,
        mut others: Cells,
        mut reach: Cells,
    ) -> Result<ControlFlow<()>, GaveUp> {
        let mut left_over = None;
        while let Some(room) = self.most.checked_sub(guardians) {
            self.budget.step()?;
            let kept = chosen | (others & self.within[room.min(8)]);
            reach = self.usable(kept, kept & (reach - kept).iter().map(|cell| cell.peers()).collect());
            if !reach.meets(self.meeting) || !chosen.is_subset(reach) {
                break;
            }
            others = reach - chosen;
            let needed = others & *left_over.get_or_insert_with(|| colouring.left_over(others));
            let Some(cell) = needed.iter().max_by_key(|cell| (cell.peers() & reach).len()) else { break };
            others.remove(cell);
            let more = chosen.with(cell);
            let guardians = guardians + self.guardians(cell);
            let filled = match colouring.complete(Cells::of(cell), self.budget)? {
                None => Colouring::empty(self.digits).complete(more, self.budget)?,
                filled => filled,
            };
            if let Some(colouring) = filled {
                let houses = HOUSES[cell.index()];
                let full: Cells =
                    houses.into_iter().filter(|&house| (house & more).len() == self.digits).collect();
                let barred =
                    if (more & self.lacking).len() == self.missing { full | self.lacking } else { full };
                if self.grow(simd, more, colouring, guardians, others - barred, reach)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            } else if more.meets(self.meeting)
                && !self.done.iter().any(|&region| more.is_subset(region))
                && self.usable(more, more) == more
                && Colouring::spare_cell(more, self.digits, self.budget)?.is_none()
            {
                match (self.found)(more, guardians) {
                    ControlFlow::Continue(most) => self.most = most,
                    ControlFlow::Break(()) => return Ok(ControlFlow::Break(())),
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
