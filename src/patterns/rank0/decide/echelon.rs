//! Gauss-Jordan elimination in small integers.
//!
//! Nearly every pivot is 1 and the entries stay tiny. An overflow would wrap, which is harmless:
//! whatever is built from these rows is checked against the equations themselves.

use fearless_simd::{i16x32, prelude::*};
use fearless_simd_macros::simd;
use num_integer::Integer;

use super::cone::Cone;

const LANES: usize = 32;

/// The equations of a cone, over some of its columns.
pub struct Echelon {
    /// The cone's number for each column here.
    pub columns: Vec<usize>,
    /// A row and its pivot's column. The pivot is positive, and alone in its column.
    pub pivots: Vec<(usize, usize)>,
    /// The rows that came to zero.
    pub vanished: Vec<usize>,
    entries: Vec<i16>,
    stride: usize,
}

impl Echelon {
    /// With `traced`, each row goes on past the columns to say which equations it is the sum of.
    pub fn new(cone: &Cone, keep: impl Fn(usize) -> bool, traced: bool) -> Self {
        let columns: Vec<usize> = (0..cone.columns.len()).filter(|&column| keep(column)).collect();
        let stride = (columns.len() + if traced { cone.equations } else { 0 }).max(1).next_multiple_of(LANES);
        let mut entries = vec![0; (cone.equations + 1) * stride];
        for (place, &column) in columns.iter().enumerate() {
            for entry in 0..3 {
                entries[usize::from(cone.columns[column].plus[entry]) * stride + place] += 1;
                entries[usize::from(cone.columns[column].minus[entry]) * stride + place] -= 1;
            }
        }
        entries.truncate(cone.equations * stride);
        if traced {
            (0..cone.equations).for_each(|row| entries[row * stride + columns.len() + row] = 1);
        }
        Self { columns, pivots: Vec::with_capacity(cone.equations), vanished: Vec::new(), entries, stride }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[i16] {
        &self.entries[row * self.stride..][..self.stride]
    }

    /// The multiple of each equation in a row of a traced elimination.
    pub fn trace(&self, row: usize) -> &[i16] {
        &self.row(row)[self.columns.len()..][..self.entries.len() / self.stride]
    }

    /// Independent equations that imply the rest.
    pub fn pivot_rows(&self) -> Vec<usize> {
        self.pivots.iter().map(|&(row, _)| row).collect()
    }

    #[simd]
    pub fn reduce<S: Simd>(&mut self, simd: S) {
        // Pivots other than 1 make entries grow, so their rows wait until the end.
        let mut waiting = Vec::new();
        let mut listed = [(0, 0); 256];
        for row in 0..self.entries.len() / self.stride {
            if !self.take_row(simd, row, false, &mut listed) {
                waiting.push(row);
            }
        }
        for row in waiting {
            self.take_row(simd, row, true, &mut listed);
        }
    }

    #[inline(always)]
    fn take_row<S: Simd>(
        &mut self,
        simd: S,
        row: usize,
        any_pivot: bool,
        listed: &mut [(usize, usize); 256],
    ) -> bool {
        // Listing first and working after keeps the test for zero free of branches.
        let mut count = 0;
        for &(source, column) in &self.pivots {
            listed[count % 256] = (source, column);
            count += usize::from(self.entries[row * self.stride + column] != 0);
        }
        for &(source, column) in &listed[..count] {
            self.eliminate(simd, row, source, column);
        }
        let Some(column) = self.smallest_in(simd, row) else {
            self.vanished.push(row);
            return true;
        };
        let entries = &mut self.entries[row * self.stride..][..self.stride];
        if entries[column].unsigned_abs() != 1 {
            if !any_pivot {
                return false;
            }
            divide_out(entries);
        }
        let sign = entries[column].signum();
        entries.iter_mut().for_each(|entry| *entry = entry.wrapping_mul(sign));
        count = 0;
        for &(target, _) in &self.pivots {
            listed[count % 256].0 = target;
            count += usize::from(self.entries[target * self.stride + column] != 0);
        }
        for &(target, _) in &listed[..count] {
            self.eliminate(simd, target, row, column);
        }
        self.pivots.push((row, column));
        true
    }

    /// The column of a smallest entry that is not zero.
    #[inline(always)]
    fn smallest_in<S: Simd>(&self, simd: S, row: usize) -> Option<usize> {
        let entries = self.row(row);
        for (index, chunk) in entries.chunks_exact(LANES).enumerate() {
            let units = i16x32::from_slice(simd, chunk).abs().simd_eq(1).to_bitmask();
            if units != 0 {
                let column = index * LANES + units.trailing_zeros() as usize;
                if column < self.columns.len() {
                    return Some(column);
                }
            }
        }
        let entries = &entries[..self.columns.len()];
        if entries.iter().fold(0, |any, entry| any | entry) == 0 {
            return None;
        }
        (0..entries.len())
            .filter(|&column| entries[column] != 0)
            .min_by_key(|&column| entries[column].unsigned_abs())
    }

    #[inline(always)]
    fn eliminate<S: Simd>(&mut self, simd: S, target: usize, source: usize, column: usize) {
        let ranges = [target, source].map(|row| row * self.stride..(row + 1) * self.stride);
        let Ok([target, source]) = self.entries.get_disjoint_mut(ranges) else { return };
        let (pivot, factor) = (source[column], target[column]);
        for (to, from) in target.chunks_exact_mut(LANES).zip(source.chunks_exact(LANES)) {
            (i16x32::from_slice(simd, to) * pivot - i16x32::from_slice(simd, from) * factor).store_slice(to);
        }
        if pivot != 1 {
            divide_out(target);
        }
    }
}

#[inline(never)]
fn divide_out(row: &mut [i16]) {
    let common = row
        .iter()
        .try_fold(0, |common: i32, &entry| Some(common.gcd(&entry.into())).filter(|&common| common != 1));
    if let Some(common @ 2..) = common {
        row.iter_mut().for_each(|entry| *entry = (i32::from(*entry) / common) as i16);
    }
}
