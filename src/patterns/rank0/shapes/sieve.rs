//! A sieve that tries all frames at once.
//!
//! A link is of use only if every candidate in it that cannot be removed lies in a truth. A frame
//! is of use only if each candidate in its lines has such a link. Both are ANDs and ORs of "is this
//! line in the frame", so with one bit for each frame a few vector operations try 512 of them.

use fearless_simd::{Level, dispatch, prelude::*, u64x8};

use super::board::{Board, Scope, Spot};
use super::frames::{Batch, Bits, Frames};
use crate::grid::{Cell, Cells, Digit, Digits, Houses};

/// The frames of one list, on one board.
///
/// Few cells of a hard puzzle can be truths or links for a given set of digits. So what each candidate
/// rules out when none can is worked out once, and that alone empties most batches.
pub(super) struct Sieve<'a> {
    frames: &'a Frames,
    board: &'a Board,
    /// For each batch and candidate, the frames that it rules out if no cell is a truth or a link.
    ruled_out: Vec<Bits>,
    /// Where a candidate comes among those of a batch.
    places: [[u16; 81]; 9],
}

impl<'a> Sieve<'a> {
    pub fn new(frames: &'a Frames, board: &'a Board) -> Self {
        let mut places = [[0; 81]; 9];
        let candidates =
            Digit::all().flat_map(|digit| board.candidates[digit].iter().map(move |cell| (digit, cell)));
        candidates.zip(0..).for_each(|((digit, cell), place)| places[digit.index()][cell.index()] = place);
        let mut ruled_out = Vec::with_capacity(frames.batches().len() * board.candidates.len());
        for batch in frames.batches() {
            dispatch!(Level::new(), simd => without_cells(simd, batch, board, &mut ruled_out));
        }
        Self { frames, board, ruled_out, places }
    }

    /// Fills `passed` as [`sift`] does.
    pub fn sift(&self, scope: &Scope, passed: &mut Vec<Houses>) {
        passed.clear();
        let mut unhelped = arrayvec::ArrayVec::<u16, { 5 * 81 }>::new();
        for digit in scope.digits {
            // A cell truth helps only the candidates that share a link with one of its own.
            let truths = scope.truth_cells & self.board.staying[digit];
            let helped = truths.iter().map(Cell::peers).collect::<Cells>() | scope.link_cells;
            let cells = self.board.candidates[digit] - helped;
            unhelped.extend(cells.iter().map(|cell| self.places[digit.index()][cell.index()]));
        }
        let count = self.ruled_out.len() / self.frames.batches().len();
        for (batch, ruled_out) in self.frames.batches().iter().zip(self.ruled_out.chunks_exact(count)) {
            let left = dispatch!(Level::new(), simd => {
                let alive = unhelped.iter().fold(load(simd, &batch.all), #[inline(always)] |alive, &place| {
                    alive & !load(simd, &ruled_out[usize::from(place)])
                });
                narrow(simd, batch, self.board, scope.digits, alive)
            });
            batch.list(left, passed);
        }
    }
}

/// Fills `passed` with the frames that may carry a multi-fish on the scope's digits.
pub(super) fn sift(frames: &Frames, board: &Board, scope: &Scope, passed: &mut Vec<Houses>) {
    passed.clear();
    for batch in frames.batches() {
        let left =
            dispatch!(Level::new(), simd => narrow(simd, batch, board, scope.digits, load(simd, &batch.all)));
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
fn without_cells<S: Simd>(simd: S, batch: &Batch, board: &Board, all: &mut Vec<Bits>) {
    for digit in Digit::all() {
        let barred = barred(simd, batch, board.spots(digit), Digits::none());
        for spot in board.spots(digit) {
            all.push(Bits(ruled_out(simd, batch, &barred, spot, Digits::none()).to_array()));
        }
    }
}

/// Those of the `alive` frames that no candidate of these digits rules out.
#[inline(always)]
fn narrow<S: Simd>(simd: S, batch: &Batch, board: &Board, digits: Digits, mut alive: u64x8<S>) -> Bits {
    for digit in digits {
        if alive.simd_eq(0).all_true() {
            break;
        }
        let barred = barred(simd, batch, board.spots(digit), digits);
        for spot in board.spots(digit) {
            alive &= !ruled_out(simd, batch, &barred, spot, digits);
        }
    }
    Bits(alive.to_array())
}

/// The frames for which each house is no link of one digit: it is a truth, or it reaches outside them.
#[inline(always)]
fn barred<S: Simd>(simd: S, batch: &Batch, spots: &[Spot], digits: Digits) -> [u64x8<S>; 27] {
    let mut barred = [all_if(simd, false); 27];
    for (barred, bits) in barred.iter_mut().zip(&batch.with_line) {
        *barred = load(simd, bits);
    }
    for spot in spots.iter().filter(|spot| spot.stays) {
        let [row, column, block] = spot.houses.map(usize::from);
        let in_lines = load(simd, &batch.with_line[row]) | load(simd, &batch.with_line[column]);
        let outside = !(in_lines | all_if(simd, spot.digits.is_subset(digits)));
        barred[row] |= outside;
        barred[column] |= outside;
        barred[block] |= outside;
    }
    barred
}

/// The frames in whose lines this candidate lies with too few links to be had.
#[inline(always)]
fn ruled_out<S: Simd>(
    simd: S,
    batch: &Batch,
    barred: &[u64x8<S>; 27],
    spot: &Spot,
    digits: Digits,
) -> u64x8<S> {
    let [row, column, block] = spot.houses.map(usize::from);
    let (in_row, in_column) = (load(simd, &batch.with_line[row]), load(simd, &batch.with_line[column]));
    let no_cell_link = all_if(simd, !spot.staying.is_subset(digits));
    let uncovered = barred[row] & barred[column] & barred[block] & no_cell_link;
    // Where two lines cross, the box and the cell must both be links.
    let crossing = in_row & in_column & (barred[block] | no_cell_link);
    ((in_row | in_column) & uncovered) | crossing
}
