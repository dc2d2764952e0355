//! Gaussian elimination in small integers.
//!
//! Nearly every pivot is 1 and the entries stay tiny. An overflow would wrap, so whatever is built from these
//! rows is either checked against the equations themselves, or used only if no entry grew large.

use fearless_simd::i16x16;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use num_integer::Integer;

use super::cone::{Column, Cone};

pub const LANES: usize = 16;

/// The equations of a cone, over some of its columns.
pub struct Echelon {
    /// The cone's number for each column here.
    pub columns: Vec<usize>,
    /// A row and its pivot's column, which is zero in the rows of later pivots.
    pub pivots: Vec<(usize, usize)>,
    /// The rows that came to zero.
    pub vanished: Vec<usize>,
    entries: Vec<i16>,
    stride: usize,
    is_exact: bool,
}

impl Echelon {
    /// With `traced`, each row goes on past the columns to say which equations it is the sum of.
    pub fn new(cone: &Cone, keep: impl Fn(usize) -> bool, traced: bool) -> Self {
        let columns = by_last_equation(cone, keep);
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
        Self {
            columns,
            pivots: Vec::with_capacity(cone.equations),
            vanished: Vec::new(),
            entries,
            stride,
            is_exact: traced,
        }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[i16] {
        &self.entries[row * self.stride..][..self.stride]
    }

    /// The multiple of each equation in a row of a traced elimination.
    pub fn trace(&self, row: usize) -> &[i16] {
        &self.row(row)[self.columns.len()..][..self.entries.len() / self.stride]
    }

    /// Whether it is sure that nothing overflowed. Only a traced elimination keeps watch.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// Independent equations that imply the rest.
    pub fn pivot_rows(&self) -> Vec<usize> {
        self.pivots.iter().map(|&(row, _)| row).collect()
    }

    #[simd]
    pub fn reduce<S: Simd>(&mut self, simd: S) {
        // Where each row starts.
        let mut left: Vec<usize> = (0..self.entries.len()).step_by(self.stride).rev().collect();
        let mut listed = [0; 256];
        // Pivots other than 1 make entries grow, so their rows wait until the end.
        let mut waiting = 0;
        while let Some(start) = left.pop() {
            let row = start / self.stride;
            let Some(column) = self.smallest_in(simd, row) else {
                self.vanished.push(row);
                continue;
            };
            let is_unit = |echelon: &Self| echelon.row(row)[column].unsigned_abs() == 1;
            if !is_unit(self) {
                if waiting <= left.len() {
                    left.insert(0, start);
                    waiting += 1;
                    continue;
                }
                divide_out(&mut self.entries[start..][..self.stride]);
            }
            let is_unit = is_unit(self);
            for &target in with_entry(&self.entries[column..], &left, &mut listed) {
                if self.is_exact {
                    self.is_exact = eliminate(simd, &mut self.entries, self.stride, target, start, column);
                } else {
                    // This copy is compiled without the check.
                    eliminate(simd, &mut self.entries, self.stride, target, start, column);
                }
                if !is_unit {
                    divide_out(&mut self.entries[target..][..self.stride]);
                }
            }
            self.pivots.push((row, column));
        }
    }

    /// The column of a smallest entry that is not zero.
    #[inline(always)]
    fn smallest_in<S: Simd>(&self, simd: S, row: usize) -> Option<usize> {
        let entries = self.row(row);
        for (index, chunk) in entries.chunks_exact(LANES).enumerate() {
            let units = i16x16::from_slice(simd, chunk).abs().simd_eq(1).to_bitmask();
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
}

/// Those of the rows, each given by its start, that are not zero in the column with which `entries` begins.
/// Listing first and working after keeps the test for zero free of branches.
#[inline(always)]
pub fn with_entry<'a>(entries: &[i16], rows: &[usize], listed: &'a mut [usize; 256]) -> &'a [usize] {
    let mut count = 0_u8;
    for &row in rows {
        listed[usize::from(count)] = row;
        count += u8::from(entries[row] != 0);
    }
    &listed[..count.into()]
}

/// Clears a column in the row that starts at `target`, which keeps its sign. False if that may have overflowed.
#[inline(always)]
pub fn eliminate<S: Simd>(
    simd: S,
    entries: &mut [i16],
    stride: usize,
    target: usize,
    source: usize,
    column: usize,
) -> bool {
    let ranges = [target..target + stride, source..source + stride];
    let Ok([target, source]) = entries.get_disjoint_mut(ranges) else { return false };
    let (mut pivot, mut factor) =
        (source[column].wrapping_abs(), target[column].wrapping_mul(source[column].signum()));
    if pivot > 1 {
        let common = pivot.gcd(&(factor % pivot));
        (pivot, factor) = (pivot / common, factor / common);
    }
    let (mut in_target, mut in_source) = (i16x16::splat(simd, 0), i16x16::splat(simd, 0));
    for (to, from) in target.as_chunks_mut().0.iter_mut().zip(source.as_chunks().0) {
        let (old, from) = (i16x16::load_array_ref(simd, to), i16x16::load_array_ref(simd, from));
        (in_target, in_source) = (in_target | old.abs(), in_source | from.abs());
        (old * pivot - from * factor).store_array(to);
    }
    ((in_target & too_large(pivot)) | (in_source & too_large(factor))).simd_eq(0).all_true()
}

/// A number without any of these bits, times this one, stays under 2 to the 14th.
#[inline(always)]
fn too_large(times: i16) -> i16 {
    let bits = 16 - times.unsigned_abs().wrapping_sub(1).leading_zeros();
    !(0x3fff >> bits) as i16
}

/// The kept columns, by the last equation that each is in. A pivot is the first column that will
/// do, and so changes few of the rows below it.
fn by_last_equation(cone: &Cone, keep: impl Fn(usize) -> bool) -> Vec<usize> {
    let last = |column: &Column| {
        let real = |row: u8| if usize::from(row) == cone.equations { 0 } else { usize::from(row) };
        (0..3).fold(0, |last, entry| last.max(real(column.plus[entry])).max(real(column.minus[entry])))
    };
    let mut kept = Vec::with_capacity(cone.columns.len());
    let mut starts = [0_u16; 257];
    for (index, column) in cone.columns.iter().enumerate().filter(|&(index, _)| keep(index)) {
        kept.push((last(column), index));
        starts[last(column) + 1] += 1;
    }
    (0..cone.equations).for_each(|row| starts[row + 1] += starts[row]);
    let mut sorted = vec![0; kept.len()];
    for (last, index) in kept {
        sorted[usize::from(starts[last])] = index;
        starts[last] += 1;
    }
    sorted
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
