//! What rank-0 logic on some of the digits can remove, for every set of digits, from one elimination.
//!
//! A certificate is a sum of equations that is zero on every candidate that stays. Such sums span a
//! small space. Leaving a digit out cuts it down to the sums without that digit's equations, so each
//! set of digits starts from the space of a larger set, and a few row operations finish it.

use std::cell::OnceCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i16x16};

use super::cone::{Cone, Problem};
use super::echelon::{Echelon, LANES, eliminate};
use super::strongest;
use crate::grid::{Candidate, Candidates, Digit, Digits};
use crate::patterns::rank0::weights::Weights;

/// The pivoting nearly always ends within a few, but nothing proves that it must.
const MOST_PIVOTS: usize = 24;

/// The certificates of one position, by the digits that they have in houses.
pub struct ByDigits {
    candidates: Candidates,
    solution: Candidates,
    /// What all the digits can remove. A row starts with its surplus on each of these.
    removable: Vec<Candidate>,
    /// Where a row has its multiples of each digit's equations.
    equations: [Range<usize>; 9],
    /// `None` if nothing is removed.
    spans: Vec<OnceCell<Result<Option<Span>, Stuck>>>,
}

/// What the certificates on some digits remove.
pub struct Reach {
    /// Each of them removes these, and perhaps more.
    pub sure: Candidates,
    /// All that any of them does.
    pub may: Candidates,
}

/// Sums of equations, of which every certificate is a combination.
struct Span {
    entries: Vec<i16>,
    rows: usize,
    stride: usize,
    /// So many entries of a row are for the surplus. It is a number of whole vectors.
    width: usize,
    /// The first so many rows have no surplus. Each of the others has a positive one in a column of
    /// its own, so a certificate cannot take it a negative number of times.
    idle: usize,
}

/// The entries have grown too large, or the pivots too many.
#[derive(Clone, Copy)]
struct Stuck;

impl ByDigits {
    /// `total` removes all that rank-0 logic can.
    pub fn new(candidates: &Candidates, solution: &Candidates, total: &Weights) -> Self {
        let problem = Problem::new(candidates, solution, Digits::ALL, &[]);
        let (cone, columns) = (&problem.cone, problem.false_candidates());
        let surplus: Vec<i128> = columns.iter().map(|&candidate| total.surplus(candidate)).collect();
        let mut removed: Vec<usize> = (0..columns.len()).filter(|&column| surplus[column] > 0).collect();
        // Eliminations that follow from others have the least to spare. With their columns as the rows' own,
        // nearly every row is a certificate by itself, and the simplex method has little left to do.
        removed.sort_by_key(|&column| surplus[column]);
        let echelon = Echelon::new(cone, |column| surplus[column] == 0, true);
        let whole = dispatch!(crate::simd::level(), simd => Span::new(simd, cone, echelon, &removed));
        let width = removed.len().next_multiple_of(LANES);
        let mut spans: Vec<_> = Digits::ALL.subsets().map(|_| OnceCell::new()).collect();
        spans[usize::from(Digits::ALL.0)] = whole.map(Some).into();
        Self {
            candidates: *candidates,
            solution: *solution,
            removable: removed.into_iter().map(|column| columns[column]).collect(),
            equations: std::array::from_fn(|digit| {
                let Range { start, end } = problem.equations_of(Digit::from_index(digit));
                width + start..width + end
            }),
            spans,
        }
    }

    /// `None` if logic on these digits removes nothing.
    pub fn reach(&self, digits: Digits) -> Option<Reach> {
        let Ok(span) = self.span(digits) else {
            let may = strongest(&self.candidates, &self.solution, digits, &[])?.proven(&self.candidates);
            return Some(Reach { sure: Candidates::default(), may });
        };
        let span = span?;
        let mut reach = Reach { sure: Candidates::default(), may: Candidates::default() };
        for (column, &candidate) in self.removable.iter().enumerate() {
            let rows = (span.idle..span.rows).filter(|&row| span.at(row, column) > 0).count();
            if rows > 0 {
                reach.may.insert(candidate);
            }
            if rows == span.rows - span.idle {
                reach.sure.insert(candidate);
            }
        }
        Some(reach)
    }

    fn span(&self, digits: Digits) -> Result<Option<&Span>, Stuck> {
        let narrowed = || {
            let left_out = Digit::from_index(digits.0.trailing_ones() as usize);
            let Some(wider) = self.span(digits.with(left_out))? else { return Ok(None) };
            let columns = self.equations[left_out.index()].clone();
            // From here on only lower digits are left out.
            let mut span = wider.up_to(columns.end);
            dispatch!(crate::simd::level(), simd => span.leave_out(simd, columns))?;
            Ok((span.idle < span.rows).then_some(span))
        };
        self.spans[usize::from(digits.0)]
            .get_or_init(narrowed)
            .as_ref()
            .map(Option::as_ref)
            .map_err(|_| Stuck)
    }
}

impl Span {
    /// The sums that are zero on the echelon's columns, with their surplus on the `removed` ones.
    #[inline(always)]
    fn new<S: Simd>(simd: S, cone: &Cone, mut echelon: Echelon, removed: &[usize]) -> Result<Self, Stuck> {
        echelon.reduce(simd);
        let (rows, width) = (echelon.vanished.len(), removed.len().next_multiple_of(LANES));
        let stride = width + (cone.equations + 1).next_multiple_of(LANES);
        let mut span = Self { entries: vec![0; rows * stride], rows, stride, width, idle: 0 };
        let mut is_exact = echelon.is_exact();
        for (entries, &row) in span.entries.chunks_exact_mut(stride).zip(&echelon.vanished) {
            let (surplus, multiples) = entries.split_at_mut(width);
            multiples[..cone.equations].copy_from_slice(echelon.trace(row));
            // A surplus is the sum of six.
            is_exact &= multiples.iter().fold(0, |most, times| times.unsigned_abs().max(most)) < 1 << 12;
            if !is_exact {
                return Err(Stuck);
            }
            surplus
                .iter_mut()
                .zip(removed)
                .for_each(|(entry, &column)| *entry = cone.columns[column].dot(multiples));
        }
        span.give_own_columns(simd)?;
        Ok(span)
    }

    /// The rows without the entries that lie well past `end`.
    fn up_to(&self, end: usize) -> Self {
        let stride = end.next_multiple_of(LANES);
        let mut entries = Vec::with_capacity(self.rows * stride);
        (0..self.rows)
            .for_each(|row| entries.extend_from_slice(&self.entries[row * self.stride..][..stride]));
        Self { entries, stride, ..*self }
    }

    #[inline(always)]
    fn at(&self, row: usize, column: usize) -> i16 {
        self.entries[row * self.stride + column]
    }

    /// The rows from `first` on that have an entry in a column. This test has no branch to mispredict.
    #[inline(always)]
    fn list<'a>(&self, column: usize, first: usize, listed: &'a mut [u8; 256]) -> &'a [u8] {
        let mut count = 0;
        for row in first..self.rows {
            listed[count % 256] = row as u8;
            count += usize::from(self.at(row, column) != 0);
        }
        &listed[..count]
    }

    /// Clears a column in the other rows of a list.
    #[inline(always)]
    fn pivot<S: Simd>(&mut self, simd: S, source: usize, column: usize, rows: &[u8]) -> Result<(), Stuck> {
        let mut is_exact = true;
        for target in rows.iter().map(|&row| usize::from(row)).filter(|&row| row != source) {
            is_exact &= eliminate(simd, &mut self.entries, self.stride, target, source, column);
        }
        if is_exact { Ok(()) } else { Err(Stuck) }
    }

    #[inline(always)]
    fn copy_row(&mut self, from: usize, to: usize) {
        self.entries.copy_within(from * self.stride..(from + 1) * self.stride, to * self.stride);
    }

    #[inline(always)]
    fn remove(&mut self, mut row: usize) {
        if row < self.idle {
            self.idle -= 1;
            self.copy_row(self.idle, row);
            row = self.idle;
        }
        self.rows -= 1;
        self.copy_row(self.rows, row);
    }

    #[inline(always)]
    fn give_own_columns<S: Simd>(&mut self, simd: S) -> Result<(), Stuck> {
        for row in 0..self.rows {
            let entries = &mut self.entries[row * self.stride..][..self.stride];
            let surplus = &entries[..self.width];
            let unit = surplus.iter().position(|entry| entry.abs() == 1);
            if let Some(column) = unit.or_else(|| surplus.iter().position(|&entry| entry != 0)) {
                let sign = entries[column].signum();
                entries.iter_mut().for_each(|entry| *entry *= sign);
                self.pivot(simd, row, column, self.list(column, self.idle, &mut [0; 256]))?;
            } else {
                let (before, rest) = self.entries.split_at_mut(row * self.stride);
                if let Some(first) = before.chunks_exact_mut(self.stride).nth(self.idle) {
                    first.swap_with_slice(&mut rest[..self.stride]);
                }
                self.idle += 1;
            }
        }
        Ok(())
    }

    /// Keeps the combinations that are zero in these columns, and of those the rows that a certificate can use.
    #[inline(always)]
    fn leave_out<S: Simd>(&mut self, simd: S, columns: Range<usize>) -> Result<(), Stuck> {
        let (useful, mut listed) = (self.rows - self.idle, [0; 256]);
        for column in columns {
            // An idle row comes first, and then the surplus of the others stays as it is.
            if let [row, others @ ..] = self.list(column, 0, &mut listed) {
                self.pivot(simd, (*row).into(), column, others)?;
                self.remove((*row).into());
            }
        }
        if self.rows - self.idle == useful { Ok(()) } else { self.drop_useless(simd) }
    }

    /// The simplex method, in search of rows whose sum is positive wherever one of them is not zero. No surplus
    /// may be negative, so a column without a positive entry rules out the rows that have an entry there.
    #[inline(always)]
    fn drop_useless<S: Simd>(&mut self, simd: S) -> Result<(), Stuck> {
        let (mut pivots, mut listed) = (0, [0; 256]);
        while let Some((column, can_rise)) = self.short_column(simd) {
            let rows = self.list(column, self.idle, &mut listed);
            if !can_rise {
                rows.iter().rev().for_each(|&row| self.remove(row.into()));
                continue;
            }
            let positive = rows.iter().map(|&row| usize::from(row)).filter(|&row| self.at(row, column) > 0);
            match positive.min_by_key(|&row| self.at(row, column)) {
                Some(row) if pivots < MOST_PIVOTS => self.pivot(simd, row, column, rows)?,
                _ => return Err(Stuck),
            }
            pivots += 1;
        }
        Ok(())
    }

    /// A column of the surplus that has entries, but no positive sum, and whether one of them is positive.
    /// Those without come first.
    #[inline(always)]
    fn short_column<S: Simd>(&self, simd: S) -> Option<(usize, bool)> {
        let mut found = None;
        for start in (0..self.width).step_by(LANES) {
            let [mut sum, mut least, mut most] = [i16x16::splat(simd, 0); 3];
            for row in self.idle..self.rows {
                let entries = i16x16::from_slice(simd, &self.entries[row * self.stride + start..][..LANES]);
                (sum, least, most) = (sum + entries, least.min(entries), most.max(entries));
            }
            let short = (least.simd_lt(0) & sum.simd_le(0)).to_bitmask();
            let hopeless = short & most.simd_eq(0).to_bitmask();
            if hopeless != 0 {
                return Some((start + hopeless.trailing_zeros() as usize, false));
            }
            if short != 0 {
                found = found.or(Some((start + short.trailing_zeros() as usize, true)));
            }
        }
        found
    }
}
