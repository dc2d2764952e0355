//! The fillings that have been found for some candidates, kept so that they answer for other frames.

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};

use super::template_index::bits;
use crate::grid::Outline;

/// So many are remembered. Beyond that, looking through them costs more than it saves.
pub(super) const REMEMBERED: usize = 400;

/// A filling that is extended as far as it goes. It fills every frame that avoids what it leaves unmet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Witness {
    pub unmet: Outline,
    /// The candidates that it allows, a bit for each.
    pub allowed: u64,
}

/// Some of the witnesses, a bit for each.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Which([u64; 8]);

const _: () = assert!(REMEMBERED <= 8 * size_of::<Which>());

#[derive(Debug)]
pub(super) struct Witnesses {
    all: Vec<Witness>,
    /// Those that leave each house and cell unmet, and those that allow each candidate.
    failing: Box<[Which; 27 + 81]>,
    allowing: Box<[Which; 64]>,
}

/// Calls `each` with the number of each house and cell.
#[inline(always)]
fn each_part(outline: Outline, mut each: impl FnMut(usize)) {
    for house in outline.houses {
        each(house.index());
    }
    for cell in outline.cells {
        each(27 + cell.index());
    }
}

impl Witnesses {
    pub fn new() -> Self {
        Self {
            all: Vec::new(),
            failing: Box::new([Which::default(); _]),
            allowing: Box::new([Which::default(); _]),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Witness> {
        self.all.iter()
    }

    /// Once there are enough, it takes the place of any other.
    pub fn add(&mut self, witness: Witness, random: &mut Rng) {
        let index = if self.all.len() < REMEMBERED { self.all.len() } else { random.usize(..REMEMBERED) };
        let mut flip = |Witness { unmet, allowed }| {
            each_part(unmet, |part| self.failing[part].0[index / 64] ^= 1 << (index % 64));
            bits(allowed).for_each(|candidate| self.allowing[candidate].0[index / 64] ^= 1 << (index % 64));
        };
        flip(witness);
        match self.all.get_mut(index) {
            Some(old) => flip(std::mem::replace(old, witness)),
            None => self.all.push(witness),
        }
    }

    /// Those of the candidates that none of them shows the frame to allow.
    #[inline]
    pub fn suspects(&self, frame: Outline, among: u64) -> u64 {
        dispatch!(crate::simd::level(), simd => self.suspects_with(simd, frame, among))
    }

    #[inline(always)]
    fn suspects_with<S: Simd>(&self, simd: S, frame: Outline, among: u64) -> u64 {
        let (mut failing, mut suspects) = (u64x8::splat(simd, 0), 0);
        each_part(
            frame,
            #[inline(always)]
            |part| failing |= u64x8::load_array_ref(simd, &self.failing[part].0),
        );
        for candidate in bits(among) {
            let (low, high) = (u64x8::load_array_ref(simd, &self.allowing[candidate].0) & !failing).split();
            suspects |= u64::from((low | high).simd_eq(0).all_true()) << candidate;
        }
        suspects
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Cells, Houses, Set};

    #[test]
    fn the_suspects_are_those_that_no_witness_of_the_frame_allows() {
        let (mut random, mut witnesses) = (Rng::with_seed(1), Witnesses::new());
        for _ in 0..2 * REMEMBERED {
            let mut sparse = || (0..3).fold(!0, |bits, _| bits & random.u128(..));
            let [unmet, frame] = [(); 2].map(|()| Outline {
                houses: Set(sparse() as u32) & Houses::ALL,
                cells: Set(sparse()) & Cells::ALL,
            });
            let (allowed, among) = ((sparse() & sparse()) as u64, random.u64(..));
            witnesses.add(Witness { unmet, allowed }, &mut random);
            let filling = witnesses.iter().filter(|witness| !witness.unmet.meets(frame));
            assert_eq!(
                witnesses.suspects(frame, among),
                filling.fold(among, |left, each| left & !each.allowed)
            );
        }
    }
}
