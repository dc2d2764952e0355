//! Looks for a solution with no zero in it by rescaling, which needs no linear algebra.
//!
//! A candidate's weight is the product of four factors: one for its cell, and one for its digit in
//! each house. Each factor in turn is set so that its own set sums to 1. That settles quickly if no
//! candidate can be removed. If some can, their weights go on sinking.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use fearless_simd_macros::simd;

use crate::grid::{Candidates, Digit};

/// Nearly all that settle at all have done so by then.
const MOST_SWEEPS: usize = 32;
/// A weight sinks if, in so many last sweeps, it falls below this share of what it was.
const WATCHED: usize = 8;
const SINKING: f64 = 0.99;
/// Sums this near to 1 can nearly always be made exact with no weight falling to zero.
const TOLERANCE: f32 = 1.5e-3;
/// Going too far on purpose about halves the number of sweeps.
const OVERSHOOT: f32 = 1.6;

/// A number for each digit.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct ByDigit([f32; 16]);

pub struct Scaled {
    /// Of the false candidates, digit by digit, as a cone has its columns.
    pub weights: Vec<f64>,
    /// The same some sweeps before, unless they had settled by then.
    earlier: Vec<f64>,
    /// Whether every sum is very near 1.
    pub settled: bool,
}

impl Scaled {
    /// The columns whose weights were still sinking at the end, the slowest first.
    pub fn sinking(&self) -> Vec<usize> {
        let shares = self.weights.iter().zip(&self.earlier).map(|(now, earlier)| now / earlier);
        let mut sinking: Vec<_> = shares.enumerate().filter(|&(_, share)| share < SINKING).collect();
        sinking.sort_unstable_by(|one, other| other.1.total_cmp(&one.1));
        sinking.into_iter().map(|(column, _)| column).collect()
    }
}

/// The factors of the nine houses of one kind.
struct Factors<S: Simd> {
    values: [f32x16<S>; 9],
    /// 1 for a digit that is placed there, and in the spare lanes.
    placed: [f32x16<S>; 9],
}

/// What to divide a factor by. It stays positive.
#[inline(always)]
fn divisor<S: Simd>(sum: f32x16<S>, overshoot: f32) -> f32x16<S> {
    sum.mul_add(overshoot, 1.0 - overshoot).max(sum * 0.7)
}

impl<S: Simd> Factors<S> {
    /// `rest` is the house's sum without its own factor. Returns how far that sum was from 1.
    #[inline(always)]
    fn adjust(&mut self, house: usize, rest: f32x16<S>, overshoot: f32) -> f32x16<S> {
        let sum = rest.mul_add(self.values[house], self.placed[house]);
        self.values[house] /= divisor(sum, overshoot);
        (sum - 1.0).abs()
    }
}

pub fn rescale(candidates: &Candidates, solution: &Candidates) -> Scaled {
    dispatch!(crate::simd::level(), simd => rescale_with(simd, candidates, solution))
}

#[simd]
pub fn rescale_with<S: Simd>(simd: S, candidates: &Candidates, solution: &Candidates) -> Scaled {
    let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
    let mut by_cell = [ByDigit([0.0; 16]); 81];
    for digit in Digit::all() {
        candidates[digit].iter().for_each(|cell| by_cell[cell.index()].0[digit.index()] = 1.0);
    }
    // A cell's factor, in the lanes of its candidates.
    let mut cells = [zero; 81];
    let mut rows = Factors { values: [one; 9], placed: [one; 9] };
    let mut columns = Factors { values: [one; 9], placed: [one; 9] };
    let mut boxes = Factors { values: [one; 9], placed: [one; 9] };
    // 1 for a solved cell, so that its factor stays finite.
    let mut solved = [1.0; 96];
    for cell in candidates.cells() {
        let marks = f32x16::load_array_ref(simd, &by_cell[cell.index()].0);
        cells[cell.index()] = marks;
        rows.placed[cell.row()] *= one - marks;
        columns.placed[cell.column()] *= one - marks;
        boxes.placed[cell.block()] *= one - marks;
        solved[cell.index()] = 0.0;
    }
    // For each mini-row, the factors of its row and its box.
    let mut across = [one; 27];
    let (mut settled, mut earlier) = (false, Vec::new());
    for sweep in 0..MOST_SWEEPS {
        if sweep == MOST_SWEEPS - WATCHED {
            earlier = weights(&cells, &across, &columns, &(*candidates - *solution));
        }
        let overshoot = if sweep == 0 { 1.0 } else { OVERSHOOT };
        // Three loops, for one would wait on each sum and each division in turn.
        let mut sums = solved;
        for (mini_row, &factors) in across.iter().enumerate() {
            for cell in 3 * mini_row..3 * mini_row + 3 {
                let (low, high) = (cells[cell] * factors * columns.values[cell % 9]).split();
                sums[cell] += (low + high).reduce_sum();
            }
        }
        for sums in sums.as_chunks_mut().0 {
            (one / divisor(f32x16::load_array_ref(simd, sums), overshoot)).store_array(sums);
        }
        for (cell, &factor) in cells.iter_mut().zip(&sums) {
            *cell *= factor;
        }
        let mut error = zero;
        for column in 0..9 {
            let mut rest = zero;
            for row in 0..9 {
                rest = cells[9 * row + column].mul_add(across[3 * row + column / 3], rest);
            }
            error = error.max(columns.adjust(column, rest, overshoot));
        }
        for band in 0..3 {
            let mut mini_rows = [zero; 9];
            for (index, sum) in mini_rows.iter_mut().enumerate() {
                for column in index % 3 * 3..index % 3 * 3 + 3 {
                    *sum = cells[27 * band + index / 3 * 9 + column].mul_add(columns.values[column], *sum);
                }
            }
            for row in 0..3 {
                let mut rest = zero;
                for stack in 0..3 {
                    rest = mini_rows[3 * row + stack].mul_add(boxes.values[3 * band + stack], rest);
                }
                error = error.max(rows.adjust(3 * band + row, rest, overshoot));
            }
            for stack in 0..3 {
                let mut rest = zero;
                for row in 0..3 {
                    rest = mini_rows[3 * row + stack].mul_add(rows.values[3 * band + row], rest);
                }
                error = error.max(boxes.adjust(3 * band + stack, rest, overshoot));
                for row in 0..3 {
                    across[9 * band + 3 * row + stack] =
                        rows.values[3 * band + row] * boxes.values[3 * band + stack];
                }
            }
        }
        settled = error.reduce_max() < TOLERANCE;
        if settled {
            break;
        }
    }
    Scaled { weights: weights(&cells, &across, &columns, &(*candidates - *solution)), earlier, settled }
}

#[inline(always)]
fn weights<S: Simd>(
    cells: &[f32x16<S>; 81],
    across: &[f32x16<S>; 27],
    columns: &Factors<S>,
    of: &Candidates,
) -> Vec<f64> {
    let mut weights = Vec::with_capacity(256);
    for digit in Digit::all() {
        let own = |factors: &f32x16<S>| factors.as_slice()[digit.index()];
        let weight =
            |cell: usize| own(&cells[cell]) * own(&across[cell / 3]) * own(&columns.values[cell % 9]);
        weights.extend(of[digit].iter().map(|cell| f64::from(weight(cell.index()))));
    }
    weights
}
