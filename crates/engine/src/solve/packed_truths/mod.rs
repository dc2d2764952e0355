//! The truths of a digit set, with a byte for each and a bit in it for each of its candidates.
//!
//! Taking a candidate is then an AND, and a subtraction finds the singles.

mod search;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32};

use super::filling::{Filling, MOST_DIGITS};
use crate::grid::{Cell, Cells, Outline};

/// A set of truths is a `u128`, and a candidate's number is a `u8`.
const MOST_TRUTHS: usize = 128;
const MOST_CANDIDATES: usize = 256;

/// The bytes of 32 truths.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Block([u8; 32]);

impl Block {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u8x32<S> {
        u8x32::load_array_ref(simd, &self.0)
    }
}

/// The truths of some cells, then those of some houses for each digit in turn.
#[derive(Debug)]
pub(super) struct PackedTruths {
    cells: Cells,
    /// All the truths, and how many blocks they fill.
    truths: u128,
    width: usize,
    /// The truths of each cell, of all cells, and of each house.
    of_cell: [u128; 81],
    of_cells: u128,
    of_house: [u128; 27],
    /// The candidates that each digit has in the truths, and their numbers.
    places: [Cells; MOST_DIGITS],
    numbers: [[u8; 81]; MOST_DIGITS],
    /// The numbers of each truth's candidates.
    members: [[u8; 8]; MOST_TRUTHS],
    /// By number: the index of its digit and its cell, and the truths that it meets.
    candidates: Vec<(usize, Cell)>,
    meets: Vec<u128>,
    /// The bits of all candidates, those of each, and those of its rivals.
    all: [Block; MOST_TRUTHS / 32],
    own: Vec<Block>,
    rivals: Vec<Block>,
}

impl PackedTruths {
    /// Ready for the frames within `scope`, unless those have too many truths or candidates, or a truth of nine.
    pub fn new(start: &Filling, scope: Outline) -> Option<Box<Self>> {
        let houses = start.lacking.map(|lacking| lacking & scope.houses);
        let places = std::array::from_fn(|digit| start.free[digit] & (scope.cells | houses[digit].cells()));
        let truths = scope.cells.len() + houses.iter().map(|houses| houses.len()).sum::<usize>();
        let (count, width) = (places.iter().map(|cells| cells.len()).sum(), truths.div_ceil(32).max(1));
        if truths > MOST_TRUTHS || count > MOST_CANDIDATES {
            return None;
        }
        let mut packed = Box::new(Self {
            cells: scope.cells,
            truths: u128::MAX.unbounded_shr((MOST_TRUTHS - truths) as u32),
            width,
            of_cell: [0; 81],
            of_cells: 0,
            of_house: [0; 27],
            places,
            numbers: [[0; 81]; MOST_DIGITS],
            members: [[0; 8]; MOST_TRUTHS],
            candidates: Vec::with_capacity(count),
            meets: vec![0; count],
            all: Default::default(),
            own: vec![Block::default(); count * width],
            rivals: vec![Block::default(); count * width],
        });
        for (digit, cells) in places.into_iter().enumerate() {
            for cell in cells {
                packed.numbers[digit][cell.index()] = packed.candidates.len() as u8;
                packed.candidates.push((digit, cell));
            }
        }
        let mut truth = 0;
        for cell in scope.cells {
            let digits = (0..MOST_DIGITS).filter(|&digit| places[digit].contains(cell));
            packed.add_truth(truth, digits.map(|digit| (digit, cell)))?;
            packed.of_cell[cell.index()] = 1 << truth;
            packed.of_cells |= 1 << truth;
            truth += 1;
        }
        for (digit, houses) in houses.into_iter().enumerate() {
            for house in houses {
                packed.add_truth(truth, (places[digit] & house.cells()).iter().map(|cell| (digit, cell)))?;
                packed.of_house[house.index()] |= 1 << truth;
                truth += 1;
            }
        }
        dispatch!(crate::simd::level(), simd => packed.find_rivals(simd));
        Some(packed)
    }

    fn add_truth(&mut self, truth: usize, members: impl Iterator<Item = (usize, Cell)>) -> Option<()> {
        for (bit, (digit, cell)) in members.enumerate() {
            let number = self.numbers[digit][cell.index()];
            *self.members[truth].get_mut(bit)? = number;
            self.meets[usize::from(number)] |= 1 << truth;
            self.own[usize::from(number) * self.width + truth / 32].0[truth % 32] = 1 << bit;
            self.all[truth / 32].0[truth % 32] |= 1 << bit;
        }
        Some(())
    }

    #[inline(always)]
    fn find_rivals<S: Simd>(&mut self, simd: S) {
        for at in 0..self.width {
            // The bits of the candidates of each cell, and of each digit in each house.
            let mut cells = [u8x32::splat(simd, 0); 81];
            let mut houses = [[u8x32::splat(simd, 0); 27]; MOST_DIGITS];
            for (&(digit, cell), own) in self.candidates.iter().zip(self.own.chunks(self.width)) {
                cells[cell.index()] |= own[at].load(simd);
                for house in cell.houses() {
                    houses[digit][house.index()] |= own[at].load(simd);
                }
            }
            for (number, &(digit, cell)) in self.candidates.iter().enumerate() {
                let mut rivals = cells[cell.index()];
                for house in cell.houses() {
                    rivals |= houses[digit][house.index()];
                }
                rivals ^= self.own[number * self.width + at].load(simd);
                rivals.store_array(&mut self.rivals[number * self.width + at].0);
            }
        }
    }
}
