//! The sums of equations that are zero on every candidate that stays.
//!
//! They span a small space, and every certificate lies in it. Leaving a digit out cuts it down to the sums
//! without that digit's equations, which takes a few row operations.

use std::ops::Range;

use fearless_simd::i16x16;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::cone::Cone;
use super::echelon::{Echelon, LANES, divide_out, eliminate, with_entry};
use crate::solve::bits;

/// The pivoting nearly always ends within a few, but nothing proves that it must.
const MOST_PIVOTS: usize = 64;
/// A row with no larger entry is not worth putting in lowest terms.
const SMALL: u16 = 64;

/// A row has its surplus on each candidate that may be removed, and then its multiple of each equation.
/// The sum of the rows is a certificate that removes all that any combination of them can.
pub struct Span {
    entries: Vec<i16>,
    /// Where each row starts.
    rows: Vec<usize>,
    stride: usize,
    /// So many entries of a row are for the surplus. It is a number of whole vectors.
    width: usize,
    /// The first so many rows have no surplus. Each of the others has a positive one in a column of
    /// its own, so a certificate cannot take it a negative number of times.
    idle: usize,
}

/// The entries have grown too large, or the pivots too many.
#[derive(Clone, Copy)]
pub struct Stuck;

#[inline(always)]
fn largest(entries: &[i16]) -> u16 {
    entries.iter().fold(0, |most, entry| entry.unsigned_abs().max(most))
}

fn starts(rows: usize, stride: usize) -> Vec<usize> {
    (0..rows).map(|row| row * stride).collect()
}

impl Span {
    /// The sums that are zero on all columns but these.
    #[simd]
    pub fn new<S: Simd>(simd: S, cone: &Cone, removed: &[usize]) -> Result<Self, Stuck> {
        let mut stays = vec![true; cone.columns.len()];
        removed.iter().for_each(|&column| stays[column] = false);
        let mut echelon = Echelon::new(cone, |column| stays[column], true);
        echelon.reduce(simd);
        let (rows, width) = (echelon.vanished.len(), removed.len().next_multiple_of(LANES));
        let stride = width + cone.equations.next_multiple_of(LANES);
        let mut span =
            Self { entries: vec![0; rows * stride], rows: starts(rows, stride), stride, width, idle: 0 };
        let (mut is_exact, mut multiples) = (echelon.is_exact(), [0; 256]);
        for (entries, &row) in span.entries.chunks_exact_mut(stride).zip(&echelon.vanished) {
            multiples[..cone.equations].copy_from_slice(echelon.trace(row));
            entries[width..][..cone.equations].copy_from_slice(echelon.trace(row));
            // A surplus is the sum of six.
            is_exact &= largest(echelon.trace(row)) < 1 << 12;
            if !is_exact {
                return Err(Stuck);
            }
            entries
                .iter_mut()
                .zip(removed)
                .for_each(|(entry, &column)| *entry = cone.columns[column].dot(&multiples));
        }
        let mut listed = [0; 256];
        span.give_own_columns(simd, &mut listed)?;
        span.drop_useless(simd, &mut listed)?;
        Ok(span)
    }

    /// Whether no certificate is left.
    pub fn is_empty(&self) -> bool {
        self.useful().is_empty()
    }

    /// The multiples of so many equations in the sum of the rows.
    pub fn sum(&self, equations: usize) -> Vec<i64> {
        let mut sums = vec![0; equations];
        for &row in self.useful() {
            sums.iter_mut()
                .zip(&self.entries[row + self.width..])
                .for_each(|(sum, &times)| *sum += i64::from(times));
        }
        sums
    }

    /// Calls `found` with each column of the surplus in which a row is positive, and whether every row is.
    #[simd]
    pub fn each_removed<S: Simd>(&self, simd: S, found: &mut impl FnMut(usize, bool)) {
        for start in (0..self.width).step_by(LANES) {
            let [_, least, most] = self.sum_least_and_most(simd, self.useful(), start);
            let by_every = least.simd_gt(0).to_bitmask();
            bits(most.simd_gt(0).to_bitmask())
                .for_each(|lane| found(start + lane, by_every >> lane & 1 == 1));
        }
    }

    /// Of these rows, in the columns from `start` on.
    #[inline(always)]
    fn sum_least_and_most<S: Simd>(&self, simd: S, rows: &[usize], start: usize) -> [i16x16<S>; 3] {
        let (mut sum, mut least, mut most) =
            (i16x16::splat(simd, 0), i16x16::splat(simd, i16::MAX), i16x16::splat(simd, 0));
        for &row in rows {
            let entries = i16x16::from_slice(simd, &self.entries[row + start..][..LANES]);
            (sum, least, most) = (sum + entries, least.min(entries), most.max(entries));
        }
        [sum, least, most]
    }

    /// The sums that use none of these equations. What they have of later ones is forgotten.
    #[simd]
    pub fn without<S: Simd>(&self, simd: S, equations: &Range<usize>) -> Result<Self, Stuck> {
        let (mut span, mut listed) = (self.up_to(self.width + equations.end), [0; 256]);
        let columns = self.width + equations.start..self.width + equations.end;
        for start in (columns.start / LANES * LANES..columns.end).step_by(LANES) {
            let [_, least, most] = span.sum_least_and_most(simd, &span.rows, start);
            let used = bits((least.simd_lt(0) | most.simd_gt(0)).to_bitmask()).map(|lane| start + lane);
            for column in used.filter(|column| columns.contains(column)) {
                // An idle row comes first, and then the surplus of the others stays as it is.
                if let [row, others @ ..] = with_entry(&span.entries[column..], &span.rows, &mut listed) {
                    span.pivot(simd, *row, column, others)?;
                    span.remove(*row);
                }
            }
        }
        if span.useful().len() < self.useful().len() {
            span.drop_useless(simd, &mut listed)?;
        }
        Ok(span)
    }

    /// The rows without the entries that lie well past `end`.
    fn up_to(&self, end: usize) -> Self {
        let stride = end.next_multiple_of(LANES);
        let mut entries = Vec::with_capacity(self.rows.len() * stride);
        self.rows.iter().for_each(|&row| entries.extend_from_slice(&self.entries[row..][..stride]));
        Self { entries, rows: starts(self.rows.len(), stride), stride, ..*self }
    }

    /// The rows that have a surplus.
    #[inline(always)]
    fn useful(&self) -> &[usize] {
        &self.rows[self.idle..]
    }

    /// Clears a column in the other rows of a list.
    #[inline(always)]
    fn pivot<S: Simd>(&mut self, simd: S, source: usize, column: usize, rows: &[usize]) -> Result<(), Stuck> {
        let mut is_exact = true;
        for &target in rows.iter().filter(|&&row| row != source) {
            is_exact &= eliminate(simd, &mut self.entries, self.stride, target, source, column);
            let is_unit = self.entries[source + column].unsigned_abs() == 1;
            let target = &mut self.entries[target..][..self.stride];
            if !is_unit && largest(target) > SMALL {
                divide_out(target);
            }
        }
        if is_exact { Ok(()) } else { Err(Stuck) }
    }

    #[inline(always)]
    fn remove(&mut self, row: usize) {
        let mut place = self.rows.iter().take_while(|&&other| other != row).count();
        if place < self.idle {
            self.idle -= 1;
            self.rows.swap(place, self.idle);
            place = self.idle;
        }
        self.rows.swap_remove(place);
    }

    #[inline(always)]
    fn give_own_columns<S: Simd>(&mut self, simd: S, listed: &mut [usize; 256]) -> Result<(), Stuck> {
        for place in 0..self.rows.len() {
            let row = self.rows[place];
            let entries = &mut self.entries[row..][..self.stride];
            let surplus = &entries[..self.width];
            let unit = surplus.iter().position(|entry| entry.abs() == 1);
            if let Some(column) = unit.or_else(|| surplus.iter().position(|&entry| entry != 0)) {
                let sign = entries[column].signum();
                entries.iter_mut().for_each(|entry| *entry *= sign);
                self.pivot(simd, row, column, with_entry(&self.entries[column..], self.useful(), listed))?;
            } else {
                self.rows.swap(self.idle, place);
                self.idle += 1;
            }
        }
        Ok(())
    }

    /// The simplex method, in search of rows whose sum is positive wherever one of them is not zero. No surplus
    /// may be negative, so a column without a positive entry rules out the rows that have an entry there.
    #[inline(always)]
    fn drop_useless<S: Simd>(&mut self, simd: S, listed: &mut [usize; 256]) -> Result<(), Stuck> {
        let mut pivots = 0;
        while let Some((column, can_rise)) = self.short_column(simd)? {
            let rows = with_entry(&self.entries[column..], self.useful(), listed);
            if !can_rise {
                rows.iter().for_each(|&row| self.remove(row));
                continue;
            }
            let entry = |row: &&usize| self.entries[*row + column];
            match rows.iter().filter(|row| entry(row) > 0).min_by_key(entry) {
                Some(&row) if pivots < MOST_PIVOTS => self.pivot(simd, row, column, rows)?,
                _ => return Err(Stuck),
            }
            pivots += 1;
        }
        Ok(())
    }

    /// A column of the surplus that has entries, but no positive sum, and whether one of them is positive.
    /// Those without come first.
    #[inline(always)]
    fn short_column<S: Simd>(&self, simd: S) -> Result<Option<(usize, bool)>, Stuck> {
        let (mut found, safe) = (None, i16::MAX / self.useful().len().max(1) as i16);
        for start in (0..self.width).step_by(LANES) {
            let [sum, least, most] = self.sum_least_and_most(simd, self.useful(), start);
            if (least.simd_lt(-safe) | most.simd_gt(safe)).any_true() {
                return Err(Stuck);
            }
            let short = (least.simd_lt(0) & sum.simd_le(0)).to_bitmask();
            let hopeless = short & most.simd_eq(0).to_bitmask();
            if hopeless != 0 {
                return Ok(Some((start + hopeless.trailing_zeros() as usize, false)));
            }
            if short != 0 {
                found = found.or(Some((start + short.trailing_zeros() as usize, true)));
            }
        }
        Ok(found)
    }
}
