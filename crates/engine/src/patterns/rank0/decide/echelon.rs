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
    /// The last equation that each is in.
    lasts: Vec<u8>,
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
        let (columns, lasts) = by_last_equation(cone, keep);
        let stride = (columns.len() + if traced { cone.equations } else { 0 }).max(1).next_multiple_of(LANES);
        let mut entries = vec![0; (cone.equations + 1) * stride];
        for (place, &column) in columns.iter().enumerate() {
            // The two are of different digits, so they share only the row that stands for no equation.
            let Column { plus, minus } = cone.columns[column];
            plus.into_iter().for_each(|row| entries[usize::from(row) * stride + place] = 1);
            minus.into_iter().for_each(|row| entries[usize::from(row) * stride + place] = -1);
        }
        entries.truncate(cone.equations * stride);
        if traced {
            (0..cone.equations).for_each(|row| entries[row * stride + columns.len() + row] = 1);
        }
        Self {
            columns,
            lasts,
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
        // Columns are in the order of their last equations. So a pivot that is its row's first entry takes no
        // column past its last equation, and any other pivot takes none past this row.
        let mut filled = 0;
        while let Some(start) = left.pop() {
            let row = start / self.stride;
            let Some([first, column]) = self.first_and_smallest(simd, row) else {
                self.vanished.push(row);
                continue;
            };
            if self.entries[start + column].unsigned_abs() != 1 {
                if waiting <= left.len() {
                    left.insert(0, start);
                    waiting += 1;
                    continue;
                }
                divide_out(&mut self.entries[start..][..self.stride]);
            }
            let last = usize::from(self.lasts[column]).max(filled);
            filled = if first == column { filled } else { last };
            let below = if waiting == 0 { &left[left.len() - (last - row)..] } else { &left };
            let is_unit = self.entries[start + column].unsigned_abs() == 1;
            let skip = if is_unit { first / LANES * LANES } else { 0 };
            for &target in with_entry(&self.entries[column..], below, &mut listed) {
                let (entries, length) = (&mut self.entries[skip..], self.stride - skip);
                if self.is_exact {
                    self.is_exact = eliminate(simd, entries, length, target, start, column - skip);
                } else {
                    // This copy is compiled without the check.
                    eliminate(simd, entries, length, target, start, column - skip);
                }
                if !is_unit {
                    divide_out(&mut self.entries[target..][..self.stride]);
                }
            }
            self.pivots.push((row, column));
        }
    }

    /// Of a row's entries that are not zero, the column of the first, and of the first that is smallest.
    #[inline(always)]
    fn first_and_smallest<S: Simd>(&self, simd: S, row: usize) -> Option<[usize; 2]> {
        for (index, chunk) in self.row(row).as_chunks().0.iter().enumerate() {
            let used = i16x16::load_array_ref(simd, chunk).simd_ne(0).to_bitmask();
            if used != 0 {
                let first = index * LANES + used.trailing_zeros() as usize;
                let sizes = self.row(row)[..self.columns.len()]
                    .get(first..)?
                    .iter()
                    .map(|entry| entry.unsigned_abs());
                let used = sizes.zip(first..).filter(|&(size, _)| size != 0);
                let (_, smallest) = used.clone().find(|&(size, _)| size == 1).or_else(|| used.min())?;
                return Some([first, smallest]);
            }
        }
        None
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
    length: usize,
    target: usize,
    source: usize,
    column: usize,
) -> bool {
    let ranges = [target..target + length, source..source + length];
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

/// The kept columns, by the last equation that each is in, and those equations. A pivot is the first column
/// that will do, and so changes few of the rows below it.
fn by_last_equation(cone: &Cone, keep: impl Fn(usize) -> bool) -> (Vec<usize>, Vec<u8>) {
    let real = |row: u8| std::hint::select_unpredictable(row == cone.equations as u8, 0, row);
    let last =
        |Column { plus, minus }: &Column| plus.iter().chain(minus).fold(0, |last, &row| real(row).max(last));
    let kept = cone.columns.iter().enumerate().filter(|&(index, _)| keep(index));
    let mut listed = Vec::with_capacity(cone.columns.len());
    listed.extend(kept.map(|(index, column)| (index, last(column))));
    let mut starts = [0_u16; 257];
    listed.iter().for_each(|&(_, last)| starts[usize::from(last) + 1] += 1);
    (0..cone.equations).for_each(|row| starts[row + 1] += starts[row]);
    let (mut columns, mut lasts) = (vec![0; listed.len()], vec![0; listed.len()]);
    for (index, last) in listed {
        let place = &mut starts[usize::from(last)];
        (columns[usize::from(*place)], lasts[usize::from(*place)]) = (index, last);
        *place += 1;
    }
    (columns, lasts)
}

/// Puts a row in lowest terms.
#[inline(never)]
pub fn divide_out(row: &mut [i16]) {
    let common = row
        .iter()
        .try_fold(0, |common: i32, &entry| Some(common.gcd(&entry.into())).filter(|&common| common != 1));
    if let Some(common @ 2..) = common {
        row.iter_mut().for_each(|entry| *entry = (i32::from(*entry) / common) as i16);
    }
}
