//! A hash that all the morphs of a puzzle share, in a small part of the time of its minlex.
//!
//! Each clue has a colour, and all begin alike. In each round a clue's colour is mixed with the sums
//! of the colours in its lines, chutes, box and digit. No morph changes those sums.
//!
//! Most forms of a puzzle lack just one of its clues, so they are hashed side by side in a vector.

use std::hash::{DefaultHasher, Hasher};

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};
use fearless_simd_macros::simd;

use crate::grid::{Cell, Puzzle};

const ROUNDS: usize = 3;
const LANES: usize = 8;

/// A clue's row, column, box and digit, as places among the sums.
type Places = [u8; 4];

#[inline(always)]
fn mix<S: Simd>(colours: u32x8<S>, factor: u32) -> u32x8<S> {
    let product = (colours ^ colours >> 16) * factor;
    product ^ product >> 15
}

pub(super) fn fingerprint(puzzle: &Puzzle) -> u64 {
    let mut own = 0;
    each_fingerprint(puzzle, &[None], &mut |hash| own = hash);
    own
}

/// Hands on those of some forms of a puzzle, each of which lacks the clue in one cell, or none.
pub(super) fn each_fingerprint(puzzle: &Puzzle, lacking: &[Option<Cell>], found: &mut dyn FnMut(u64)) {
    let mut clues = ArrayVec::<(Cell, Places), 81>::new();
    for cell in puzzle.clues() {
        let digit = puzzle.get(cell).map_or(0, |digit| digit.index());
        clues.push((
            cell,
            [cell.row(), 9 + cell.column(), 18 + cell.block(), 27 + digit].map(|place| place as u8),
        ));
    }
    for lacking in lacking.chunks(LANES) {
        let hashes = dispatch!(crate::simd::level(), simd => refine(simd, &clues, lacking));
        for (&lacking, (hash, shades)) in lacking.iter().zip(hashes) {
            // In a regular or a nearly full grid the clues stay alike, and many puzzles would share one hash.
            let count = clues.len() - usize::from(lacking.is_some());
            found(if count > 50 || 2 * shades <= count { by_minlex(*puzzle, lacking) } else { hash });
        }
    }
}

fn by_minlex(mut puzzle: Puzzle, lacking: Option<Cell>) -> u64 {
    lacking.into_iter().for_each(|cell| puzzle.set(cell, None));
    let mut hasher = DefaultHasher::new();
    hasher.write(&puzzle.minlex().to_bytes());
    hasher.finish()
}

/// For each form, a hash of its colours, and about how many different ones the last round began with.
#[simd]
fn refine<S: Simd>(simd: S, clues: &[(Cell, Places)], lacking: &[Option<Cell>]) -> [(u64, usize); LANES] {
    let (none, one) = (u32x8::splat(simd, 0), u32x8::splat(simd, 1));
    let lacking =
        u32x8::from_fn(simd, |lane| lacking.get(lane).copied().flatten().map_or(81, Cell::index) as u32);
    // A clue that is lacking has the colour 0, which adds nothing.
    let mut colours = ArrayVec::<_, 81>::new();
    for (cell, _) in clues {
        colours.push(lacking.simd_eq(cell.index() as u32).select(none, one));
    }
    let mut shades = [none; 2];
    for round in 0..ROUNDS {
        let mut sums = [none; 36];
        for ((_, places), &colour) in clues.iter().zip(&colours) {
            for &place in places {
                sums[usize::from(place)] += colour;
            }
            if round == ROUNDS - 1 {
                let (bit, is_low) = (colour.min(one) << (colour & 31), (colour & 32).simd_eq(0));
                shades = [shades[0] | is_low.select(bit, none), shades[1] | is_low.select(none, bit)];
            }
        }
        // Rows and columns weigh alike, for a morph may turn the one into the other.
        for lines in sums[..18].as_chunks_mut::<3>().0 {
            let chute = mix(lines[0] + lines[1] + lines[2], 0x9e37_79b9);
            for line in lines {
                *line = mix(*line + chute, 0x85eb_ca6b);
            }
        }
        for place in 0..9 {
            sums[18 + place] = mix(sums[18 + place], 0xc2b2_ae35);
            sums[27 + place] = mix(sums[27 + place], 0x27d4_eb2f);
        }
        for ((cell, places), colour) in clues.iter().zip(&mut colours) {
            for &place in places {
                *colour += sums[usize::from(place)];
            }
            *colour = lacking.simd_eq(cell.index() as u32).select(none, mix(*colour, 0x7feb_352d));
        }
    }
    let (mut high, mut low) = (none, none);
    for &colour in &colours {
        high += colour;
        low += mix(colour, 0x846c_a68b);
    }
    let shades = shades[0].count_ones() + shades[1].count_ones();
    std::array::from_fn(|lane| (u64::from(high[lane]) << 32 | u64::from(low[lane]), shades[lane] as usize))
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::grid::{Cells, Morph};
    use crate::testing;

    #[test]
    fn it_tells_the_same_puzzles_apart_as_minlex_does() {
        let (mut random, mut forms) = (fastrand::Rng::with_seed(1), HashMap::new());
        for _ in 0..5 {
            let grid = testing::grid(&mut random);
            for clues in 0..=81 {
                let puzzle = grid.within(Cell::all().filter(|_| random.usize(..81) < clues).collect());
                let own = fingerprint(&puzzle);
                assert_eq!(fingerprint(&Morph::random(random.u64(..)).puzzle(&puzzle)), own, "{puzzle}");
                assert_eq!(*forms.entry(own).or_insert(puzzle.minlex()), puzzle.minlex());
            }
        }
    }

    #[test]
    fn a_form_has_the_same_among_others_as_by_itself() {
        let mut random = fastrand::Rng::with_seed(2);
        for clues in (0..60).step_by(3) {
            let cells = random.choose_multiple(Cell::all(), clues);
            let puzzle = testing::grid(&mut random).within(cells.iter().copied().collect());
            let (lacking, mut found) =
                (Vec::from_iter(cells.into_iter().map(Some).chain([None])), Vec::new());
            each_fingerprint(&puzzle, &lacking, &mut |hash| found.push(hash));
            let forms = lacking.iter().map(|&cell| puzzle.within(!Cells::from_iter(cell)));
            assert_eq!(found, Vec::from_iter(forms.map(|form| fingerprint(&form))), "{puzzle}");
        }
    }
}
