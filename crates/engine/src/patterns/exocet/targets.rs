//! The general exocet: two cells that every template through the base must meet.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x4};

use super::base::{Base, in_one_chute};
use crate::grid::{Cells, Digit, Houses};
use crate::patterns::context::Context;
use crate::patterns::{Exocet, ExocetKind, Target};
use crate::solve::Templates;

/// So many templates of each digit fit the bits of one number.
const SAMPLE: usize = 14;

/// For each cell, which of a sample of the templates pass through it. Few pairs of cells meet even
/// these, and asking takes one step.
#[inline(always)]
fn sample(templates: &Templates) -> [u128; 81] {
    let mut through = [0; 81];
    for digit in Digit::all() {
        let all = templates.of(digit);
        for (index, template) in all.iter().step_by(all.len().div_ceil(SAMPLE).max(1)).enumerate() {
            let bit = 1 << (SAMPLE * digit.index() + index);
            for (band, mut cells) in template.bands().into_iter().enumerate() {
                for _ in 0..3 {
                    through[27 * band + cells.trailing_zeros() as usize] |= bit;
                    cells &= cells - 1;
                }
            }
        }
    }
    through
}

/// Calls `found` with every base and pair of targets.
pub(super) fn each_exocet(context: &Context<'_>, bases: &[Base], mut found: impl FnMut(Exocet)) {
    dispatch!(crate::simd::level(), simd => each_with(simd, context, bases, &mut found));
}

/// Whether one of these numbers, given as their low and their high words, has all the `bits`.
#[inline(always)]
fn is_within_one<S: Simd>(simd: S, bits: u128, [low, high]: &[[u64; 12]; 2]) -> bool {
    let mut any = u64x4::splat(simd, 1).simd_eq(0);
    for (low, high) in low.as_chunks().0.iter().zip(high.as_chunks().0) {
        let (low, high) = (u64x4::load_array_ref(simd, low), u64x4::load_array_ref(simd, high));
        any |= ((!low & bits as u64) | (!high & (bits >> 64) as u64)).simd_eq(0);
    }
    any.any_true()
}

#[inline(always)]
fn each_with<S: Simd>(simd: S, context: &Context<'_>, bases: &[Base], found: &mut dyn FnMut(Exocet)) {
    let (position, templates) = (context.position(), context.templates());
    let sampled = sample(templates);
    // For each digit, the low and the high words of its cells in the solution.
    let mut of_solution = [[[0; 12]; 2]; 9];
    for (digit, [low, high]) in Digit::all().zip(&mut of_solution) {
        for (index, cell) in context.solution()[digit].iter().enumerate() {
            (low[index], high[index]) = (sampled[cell.index()] as u64, (sampled[cell.index()] >> 64) as u64);
        }
    }
    for base in bases {
        let in_base = sampled[base.ends[0].index()] | sampled[base.ends[1].index()];
        let allowed = base.unseen(position);
        // The targets hold the base's two digits in every solution, so in the one that is known.
        let [firsts, seconds] = base.ends.map(|end| allowed & context.solution_cells_like(end));
        let like_second = &of_solution[context.true_digit(base.ends[1]).index()];
        for first in firsts {
            let missing = in_base & !sampled[first.index()];
            // Nine tests without a branch cost less than the few that are needed.
            if !is_within_one(simd, missing, like_second) {
                continue;
            }
            let mut partners = seconds.filter(|second| missing & !sampled[second.index()] == 0);
            for digit in base.digits {
                if partners.is_empty() {
                    break;
                }
                for &template in templates.of(digit) {
                    let counts = template.meets(base.cells) & !template.contains(first);
                    partners &= std::hint::select_unpredictable(counts, template, partners);
                }
            }
            for second in partners {
                let one_band = in_one_chute(base.cells.with(first).with(second));
                found(Exocet {
                    kind: if one_band { ExocetKind::OneBand } else { ExocetKind::OutOfBand },
                    base: base.cells,
                    digits: base.digits,
                    targets: [first.min(second), first.max(second)]
                        .map(|cell| Target { cells: Cells::of(cell), locked: None }),
                    cross_lines: Houses::none(),
                });
            }
        }
    }
}
