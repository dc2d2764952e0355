//! A sieve that tries all layouts at once.
//!
//! A link is of use only if every candidate in it that cannot be removed lies in a truth. A layout
//! is of use only if each candidate in its lines has such a link. Both are ANDs and ORs of "is this
//! line in the layout", so with one bit for each layout a few vector operations try 512 of them.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};

use super::goal::{Goal, Scope};
use super::layouts::{Batch, Bits, Layouts};
use crate::grid::{Candidates, Cell, Cells, Digit, Digits, House, Houses};

/// The rectangles fill so many, and parallel lines one.
const MOST_BATCHES: usize = 3;

/// The layouts of one list, for one goal.
///
/// Few cells of a hard puzzle can be truths or links for a given set of digits. So what each candidate
/// rules out when none can is worked out once, and that alone empties most batches.
pub(super) struct Sieve<'a> {
    layouts: &'a Layouts,
    goal: &'a Goal,
    /// For each candidate and batch, the layouts that it rules out if no cell is a truth or a link.
    ruled_out: Vec<Bits>,
    /// Where a candidate comes in that list.
    places: [[u16; 81]; 9],
    /// The digits with the most candidates first, for they rule out the most.
    order: [Digit; 9],
}

impl<'a> Sieve<'a> {
    pub fn new(layouts: &'a Layouts, goal: &'a Goal) -> Self {
        let mut places = [[0; 81]; 9];
        let candidates =
            Digit::all().flat_map(|digit| goal.candidates[digit].iter().map(move |cell| (digit, cell)));
        candidates.zip(0..).for_each(|((digit, cell), place)| places[digit.index()][cell.index()] = place);
        let batches = layouts.batches().len();
        debug_assert!(matches!(batches, 1 | MOST_BATCHES));
        let mut ruled_out = vec![Bits::default(); batches * goal.candidates.len()];
        for (index, batch) in layouts.batches().iter().enumerate() {
            let own = ruled_out.iter_mut().skip(index).step_by(batches);
            dispatch!(crate::simd::level(), simd => without_cells(simd, batch, goal, own));
        }
        let mut order = std::array::from_fn(Digit::from_index);
        order.sort_by_key(|&digit| std::cmp::Reverse(goal.candidates[digit].len()));
        Self { layouts, goal, ruled_out, places, order }
    }

    /// Fills `passed` as [`sift`] does.
    pub fn sift(&self, scope: &Scope, passed: &mut Vec<Houses>) {
        passed.clear();
        dispatch!(crate::simd::level(), simd => match self.layouts.batches().len() {
            1 => self.sift_with::<_, 1>(simd, scope, passed),
            _ => self.sift_with::<_, MOST_BATCHES>(simd, scope, passed),
        });
    }

    #[inline(always)]
    fn sift_with<S: Simd, const BATCHES: usize>(&self, simd: S, scope: &Scope, passed: &mut Vec<Houses>) {
        let batches = self.layouts.batches();
        let mut alive = [all_if(simd, false); BATCHES];
        for (alive, batch) in alive.iter_mut().zip(batches) {
            *alive = load(simd, &batch.all);
        }
        let mut in_doubt = Candidates::default();
        for &digit in self.order.iter().filter(|&&digit| scope.digits.contains(digit)) {
            // A cell truth helps only the candidates that share a link with one of its own.
            let truths = scope.truth_cells & self.goal.staying[digit];
            let helped = truths.iter().map(Cell::peers).collect::<Cells>() | scope.link_cells;
            in_doubt[digit] = self.goal.candidates[digit] & helped;
            for cell in self.goal.candidates[digit] - helped {
                let place = usize::from(self.places[digit.index()][cell.index()]);
                for (alive, ruled_out) in
                    alive.iter_mut().zip(&self.ruled_out.as_chunks::<BATCHES>().0[place])
                {
                    *alive &= !load(simd, ruled_out);
                }
            }
            if (alive[0] | alive[BATCHES / 2] | alive[BATCHES - 1]).simd_eq(0).all_true() {
                return;
            }
        }
        for (batch, alive) in batches.iter().zip(alive) {
            batch.list(narrow(simd, batch, self.goal, scope, &in_doubt, alive), passed);
        }
    }
}

/// Fills `passed` with the layouts that may carry a multi-fish on the scope's digits.
pub(super) fn sift(layouts: &Layouts, goal: &Goal, scope: &Scope, passed: &mut Vec<Houses>) {
    passed.clear();
    for batch in layouts.batches() {
        let left = dispatch!(crate::simd::level(), simd => narrow(simd, batch, goal, scope, &goal.candidates, load(simd, &batch.all)));
        batch.list(left, passed);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, bits: &Bits) -> u64x8<S> {
    u64x8::load_array_ref(simd, &bits.0)
}

#[inline(always)]
fn all_if<S: Simd>(simd: S, condition: bool) -> u64x8<S> {
    u64x8::splat(simd, u64::from(condition).wrapping_neg())
}

#[inline(always)]
fn without_cells<'a, S: Simd>(
    simd: S,
    batch: &Batch,
    goal: &Goal,
    mut all: impl Iterator<Item = &'a mut Bits>,
) {
    let scope = Scope { digits: Digits::none(), truth_cells: Cells::none(), link_cells: Cells::none() };
    for digit in Digit::all() {
        let barred = barred(simd, batch, goal.staying[digit], &scope);
        for (cell, bits) in goal.candidates[digit].iter().zip(&mut all) {
            *bits = Bits(ruled_out(simd, batch, &barred, cell, &scope).to_array());
        }
    }
}

/// Those of the `alive` layouts that no `tried` candidate of the scope's digits rules out.
#[inline(always)]
fn narrow<S: Simd>(
    simd: S,
    batch: &Batch,
    goal: &Goal,
    scope: &Scope,
    tried: &Candidates,
    mut alive: u64x8<S>,
) -> Bits {
    for digit in scope.digits {
        if alive.simd_eq(0).all_true() {
            break;
        }
        let barred = barred(simd, batch, goal.staying[digit], scope);
        for cell in tried[digit] {
            alive &= !ruled_out(simd, batch, &barred, cell, scope);
        }
        for cell in goal.sure[digit] {
            alive &= can_remove(simd, batch, &barred, cell, scope);
        }
    }
    Bits(alive.to_array())
}

/// The layouts for which each house is no link of one digit: it is a truth, or it reaches outside them.
#[inline(always)]
fn barred<S: Simd>(simd: S, batch: &Batch, staying: Cells, scope: &Scope) -> [u64x8<S>; 27] {
    let mut barred = [all_if(simd, false); 27];
    for (barred, bits) in barred.iter_mut().zip(&batch.with_line) {
        *barred = load(simd, bits);
    }
    for cell in staying - scope.truth_cells {
        let [row, column, block] = cell.houses().map(House::index);
        let outside = !(load(simd, &batch.with_line[row]) | load(simd, &batch.with_line[column]));
        barred[row] |= outside;
        barred[column] |= outside;
        barred[block] |= outside;
    }
    barred
}

/// The layouts in whose lines this candidate lies with too few links to be had.
#[inline(always)]
fn ruled_out<S: Simd>(
    simd: S,
    batch: &Batch,
    barred: &[u64x8<S>; 27],
    cell: Cell,
    scope: &Scope,
) -> u64x8<S> {
    let [row, column, block] = cell.houses().map(House::index);
    let (in_row, in_column) = (load(simd, &batch.with_line[row]), load(simd, &batch.with_line[column]));
    let no_cell_link = all_if(simd, !scope.link_cells.contains(cell));
    let uncovered = barred[row] & barred[column] & barred[block] & no_cell_link;
    // Where two lines cross, the box and the cell must both be links.
    let crossing = in_row & in_column & (barred[block] | no_cell_link);
    ((in_row | in_column) & uncovered) | crossing
}

/// The layouts for which this candidate can lie in more links than truths.
#[inline(always)]
fn can_remove<S: Simd>(
    simd: S,
    batch: &Batch,
    barred: &[u64x8<S>; 27],
    cell: Cell,
    scope: &Scope,
) -> u64x8<S> {
    let [row, column, block] = cell.houses().map(House::index);
    let in_lines = load(simd, &batch.with_line[row]) | load(simd, &batch.with_line[column]);
    let (line, block, cell) =
        (!(barred[row] & barred[column]), !barred[block], all_if(simd, scope.link_cells.contains(cell)));
    ((line | block | cell) & !in_lines) | (line & block) | ((line | block) & cell)
}
