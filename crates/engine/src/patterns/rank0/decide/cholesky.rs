//! The normal equations of the interior-point method, factored eight rows at a time.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::cone::Cone;

const BLOCK: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Chunk([f64; BLOCK]);

/// An upper triangle U, where U'U is B D B' for a cone's equations B and a diagonal D.
pub struct Cholesky {
    equations: usize,
    /// Chunks in a row.
    width: usize,
    rows: Vec<Chunk>,
    /// Of the diagonal, which is stored as zero.
    inverses: Vec<f64>,
}

#[inline(always)]
fn load<S: Simd>(simd: S, chunk: &[f64; BLOCK]) -> f64x8<S> {
    f64x8::load_array_ref(simd, chunk)
}

/// Takes from the rows of a block what the rows that are `done` account for.
#[inline(always)]
fn subtract_earlier<S: Simd, const ROWS: usize>(simd: S, done: &[Chunk], rows: &mut [Chunk], block: usize) {
    let width = rows.len() / BLOCK;
    for chunk in block..width {
        for first in (0..BLOCK).step_by(ROWS) {
            let mut sums = [f64x8::splat(simd, 0.0); ROWS];
            for earlier in done.chunks_exact(width) {
                let values = load(simd, &earlier[chunk].0);
                for (sum, &factor) in sums.iter_mut().zip(&earlier[block].0[first..first + ROWS]) {
                    *sum = values.mul_add(factor, *sum);
                }
            }
            for (row, sum) in (first..).zip(sums) {
                let entries = &mut rows[row * width + chunk].0;
                (load(simd, entries) - sum).store_array(entries);
            }
        }
    }
}

impl Cholesky {
    pub fn new(cone: &Cone) -> Self {
        let width = (cone.equations + 1).div_ceil(BLOCK);
        let rows = vec![Chunk([0.0; BLOCK]); BLOCK * width * width];
        Self { equations: cone.equations, width, rows, inverses: vec![0.0; BLOCK * width] }
    }

    /// The length of the vectors that [`Self::solve`] takes.
    pub fn size(&self) -> usize {
        BLOCK * self.width
    }

    #[inline(always)]
    fn add(&mut self, one: u8, other: u8, value: f64) {
        let (row, column) = (usize::from(one.min(other)), usize::from(one.max(other)));
        self.rows[row * self.width + column / BLOCK].0[column % BLOCK] += value;
    }

    #[simd]
    pub fn factor<S: Simd>(&mut self, simd: S, cone: &Cone, diagonal: &[f64]) {
        for (index, row) in self.rows.chunks_exact_mut(self.width).enumerate() {
            row[index / BLOCK..].fill(Chunk([0.0; BLOCK]));
        }
        for (column, &value) in cone.columns.iter().zip(diagonal) {
            for one in 0..3 {
                for other in one..3 {
                    self.add(column.plus[one], column.plus[other], value);
                    self.add(column.minus[one], column.minus[other], value);
                }
                column.minus.iter().for_each(|&minus| self.add(column.plus[one], minus, -value));
            }
        }
        (0..self.width).for_each(
            #[inline(always)]
            |block| self.factor_block(simd, block),
        );
    }

    #[inline(always)]
    fn factor_block<S: Simd>(&mut self, simd: S, block: usize) {
        let width = self.width;
        let (done, rest) = self.rows.split_at_mut(BLOCK * block * width);
        let rows = &mut rest[..BLOCK * width];
        let before: [f64; BLOCK] = std::array::from_fn(|row| rows[row * width + block].0[row]);
        // As many sums at once as there are registers for.
        if S::f64s::LEN >= BLOCK {
            subtract_earlier::<S, BLOCK>(simd, done, rows, block);
        } else {
            subtract_earlier::<S, { BLOCK / 2 }>(simd, done, rows, block);
        }
        // The block on the diagonal first: it gives the factors for the rest of these rows.
        let mut corner = [[0.0; BLOCK]; BLOCK];
        let inverses = &mut self.inverses[BLOCK * block..][..BLOCK];
        for row in 0..BLOCK {
            let mut values = load(simd, &rows[row * width + block].0);
            for earlier in &corner[..row] {
                values = load(simd, earlier).mul_add(-earlier[row], values);
            }
            // A pivot lost to rounding drops its equation for this step.
            let pivot = values.as_slice()[row];
            let usable = BLOCK * block + row < self.equations && pivot > 1e-14 * before[row];
            inverses[row] = if usable { pivot.sqrt().recip() } else { 0.0 };
            let beyond = f64x8::from_fn(simd, |lane| f64::from(u8::from(lane > row)));
            (values * beyond * inverses[row]).store_array(&mut corner[row]);
            rows[row * width + block].0 = corner[row];
        }
        for chunk in block + 1..width {
            let mut values = [f64x8::splat(simd, 0.0); BLOCK];
            for row in 0..BLOCK {
                let mut value = load(simd, &rows[row * width + chunk].0);
                for earlier in 0..row {
                    value = values[earlier].mul_add(-corner[earlier][row], value);
                }
                values[row] = value * inverses[row];
                values[row].store_array(&mut rows[row * width + chunk].0);
            }
        }
    }

    /// Replaces b by the x for which U'U x = b. Entries past the equations become zero.
    #[simd]
    pub fn solve<S: Simd>(&self, simd: S, vector: &mut [f64]) {
        let (vector, _) = vector.as_chunks_mut::<BLOCK>();
        let (inverses, _) = self.inverses.as_chunks::<BLOCK>();
        let width = self.width;
        for (block, rows) in self.rows.chunks_exact(BLOCK * width).enumerate() {
            let (mut values, mut known) = (load(simd, &vector[block]), [0.0; BLOCK]);
            for row in 0..BLOCK {
                known[row] = values.as_slice()[row] * inverses[block][row];
                values = load(simd, &rows[row * width + block].0).mul_add(-known[row], values);
            }
            vector[block] = known;
            for chunk in block + 1..width {
                let mut values = load(simd, &vector[chunk]);
                for row in 0..BLOCK {
                    values = load(simd, &rows[row * width + chunk].0).mul_add(-known[row], values);
                }
                values.store_array(&mut vector[chunk]);
            }
        }
        for (block, rows) in self.rows.chunks_exact(BLOCK * width).enumerate().rev() {
            let mut sums = [f64x8::splat(simd, 0.0); BLOCK];
            for chunk in block + 1..width {
                let known = load(simd, &vector[chunk]);
                for row in 0..BLOCK {
                    sums[row] = load(simd, &rows[row * width + chunk].0).mul_add(known, sums[row]);
                }
            }
            let mut values = vector[block];
            for row in (0..BLOCK).rev() {
                let mut value = values[row] - sums[row].reduce_sum();
                for later in (row + 1..BLOCK).rev() {
                    value -= rows[row * width + block].0[later] * values[later];
                }
                values[row] = value * inverses[block][row];
            }
            vector[block] = values;
        }
    }
}
