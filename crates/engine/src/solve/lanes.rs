//! Many searches at once, each in a lane of its own, for the solutions that hold a wanted candidate.
//!
//! The counter puts all lanes on one tree, where they meet solutions that are much alike. Here a lane
//! keeps its own stack, and takes a branch from another only when no search is left to begin.

use std::ops::{BitAnd, BitOr, Sub};

use fearless_simd::prelude::*;

use super::count::{MOST_PASSES, UNDECIDED, WORDS, branch, choices, pick, propagate};
use super::preference::Preference;
use super::template_index::bits;
use crate::Control;
use crate::grid::{Candidates, Cells, Digit};

/// The widest vector, in lanes.
const MOST_LANES: usize = 16;
/// So many passes lie between two looks at the control and at the age of the searches.
const PASSES_PER_LOOK: usize = 256;
/// With wanted candidates in no more cells than this, a branch guesses one of them.
const FEW_WANTED: u32 = 6;

/// The counter's words for one lane, padded to whole vectors. A set of candidates has only the first 27.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Words(pub [u32; 32]);

impl Words {
    pub fn of(candidates: &Candidates) -> Self {
        let mut words = Self::default();
        for digit in Digit::all() {
            words.0[3 * digit.index()..][..3].copy_from_slice(&candidates[digit].bands());
        }
        words
    }

    pub fn candidates(&self) -> Candidates {
        Candidates::from_fn(|digit| Cells::from_bands([0, 1, 2].map(|band| self.0[3 * digit.index() + band])))
    }

    #[inline(always)]
    fn join(mut self, other: Self, join: impl Fn(u32, u32) -> u32) -> Self {
        for word in 0..32 {
            self.0[word] = join(self.0[word], other.0[word]);
        }
        self
    }

    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        let mut common = 0;
        for word in 0..32 {
            common |= self.0[word] & other.0[word];
        }
        common != 0
    }
}

impl BitAnd for Words {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.join(other, |one, other| one & other)
    }
}

impl BitOr for Words {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.join(other, |one, other| one | other)
    }
}

impl Sub for Words {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.join(other, |one, other| one & !other)
    }
}

/// The searches to be made, each known by a number.
pub(super) trait Searches {
    /// Another search, and the position where it starts. `ended` is one that has just come to its end.
    fn next(&mut self, ended: Option<usize>) -> Option<(usize, Words)>;
    /// The candidates whose solutions the search must still meet. They may only get fewer.
    fn wanted(&self, search: usize) -> Words;
    /// Takes a solution, which another search may have met before.
    fn meet(&mut self, solution: &Words);
    /// Finishes a lost search by other means, so that it wants nothing more. `None` if the control is over.
    fn rescue(&mut self, search: usize) -> Option<()>;
}

#[derive(Default)]
struct Lane {
    search: usize,
    /// The pass at which the search began.
    began: usize,
    waiting: Vec<Words>,
}

impl Lane {
    /// The latest branch that still has a wanted candidate.
    #[inline(always)]
    fn resume(&mut self, wanted: &Words) -> Option<Words> {
        loop {
            let branch = self.waiting.pop()?;
            if branch.meets(wanted) {
                return Some(branch);
            }
        }
    }
}

/// Runs all the searches. `None` if the control was over first.
#[inline(always)]
pub(super) fn run<S: Simd>(
    simd: S,
    searches: &mut impl Searches,
    preference: &Preference,
    control: &Control,
) -> Option<()> {
    let zero = S::u32s::splat(simd, 0);
    let (mut words, mut copies, mut wanted) = ([zero; WORDS], [zero; WORDS], [zero; WORDS]);
    let mut lanes: [Lane; MOST_LANES] = Default::default();
    let lanes = &mut lanes[..S::u32s::LEN];
    let mut table = [Words::default(); MOST_LANES];
    // `stale` says that `wanted` has to be fetched again.
    let (mut busy, mut more, mut stale) = (0_u64, true, true);
    for passes in 0.. {
        let idle = !busy & ((1 << S::u32s::LEN) - 1);
        let mut spare = true;
        for index in bits(idle) {
            let lane = &mut lanes[index];
            if let Some(branch) = lane.resume(&searches.wanted(lane.search)) {
                table[index] = branch;
            } else if more && let Some((search, start)) = searches.next((passes > 0).then_some(lane.search)) {
                (lane.search, lane.began, table[index], stale) = (search, passes, start, true);
            } else if spare && let Some(branch) = steal(lanes, index) {
                (table[index], more, stale) = (branch, false, true);
            } else {
                (more, spare) = (false, false);
                continue;
            }
            busy |= 1 << index;
        }
        if busy == 0 {
            break;
        }
        load(simd, &table, S::mask32s::from_bitmask(simd, idle), &mut words);
        if std::mem::take(&mut stale) {
            for (row, lane) in table.iter_mut().zip(&*lanes) {
                *row = searches.wanted(lane.search);
            }
            load(simd, &table, S::mask32s::splat(simd, true), &mut wanted);
        }

        let (solved, stuck) = step(simd, &mut words, &wanted, &mut copies, &mut busy, preference);
        if solved | stuck != 0 {
            store(simd, &copies, &mut table);
            for index in bits(stuck) {
                lanes[index].waiting.push(table[index]);
            }
            for index in bits(solved) {
                searches.meet(&table[index]);
                stale = true;
            }
        }

        if (passes + 1) % PASSES_PER_LOOK == 0 {
            if control.is_over() {
                return None;
            }
            for index in bits(busy).filter(|&index| passes - lanes[index].began > MOST_PASSES) {
                searches.rescue(lanes[index].search)?;
                stale = true;
            }
        }
    }
    Some(())
}

/// Makes a lane join the search that has the most branches waiting, and takes the oldest, which is
/// the largest and the least like the rest.
#[inline(always)]
fn steal(lanes: &mut [Lane], thief: usize) -> Option<Words> {
    let giver = lanes.iter_mut().max_by_key(|lane| lane.waiting.len())?;
    let branch = (!giver.waiting.is_empty()).then(|| giver.waiting.remove(0))?;
    (lanes[thief].search, lanes[thief].began) = (giver.search, giver.began);
    Some(branch)
}

/// One pass. Returns the lanes that have their solution in `copies`, and those that have left a
/// branch there. A lane is no longer `busy` once it is solved, refuted or without a wanted candidate.
#[inline(always)]
fn step<S: Simd>(
    simd: S,
    words: &mut [S::u32s; WORDS],
    wanted: &[S::u32s; WORDS],
    copies: &mut [S::u32s; WORDS],
    busy: &mut u64,
    preference: &Preference,
) -> (u64, u64) {
    let pass = propagate(simd, words);
    let zero = S::u32s::splat(simd, 0);
    let (mut cells, mut count, mut placed) = ([zero; 3], zero, zero);
    for band in 0..3 {
        for digit in 0..9 {
            cells[band] |= words[3 * digit + band] & wanted[3 * digit + band];
        }
        count += cells[band].count_ones();
        placed |= cells[band] & !words[UNDECIDED + band];
    }
    *busy &= pass.alive & count.simd_ne(0).to_bitmask();
    let solved = *busy & pass.full;
    *busy &= !solved;
    let stuck = *busy & pass.stuck;
    if solved | stuck != 0 {
        let few = count.simd_le(FEW_WANTED) & placed.simd_eq(0);
        let mut best = choices::<S>(words, &pass.bivalue);
        for band in 0..3 {
            best[band] = few.select(cells[band], best[band]);
        }
        branch::<S>(
            words,
            pick(simd, best, S::mask32s::from_bitmask(simd, stuck), Some(preference)),
            &pass.bivalue,
            #[inline(always)]
            |word| wanted[word] | !cells[word % 3],
            #[inline(always)]
            |word, copy| copies[word] = copy,
        );
    }
    (solved, stuck)
}

/// Fills some lanes, each from its row of the table.
#[inline(always)]
fn load<S: Simd>(simd: S, table: &[Words; MOST_LANES], lanes: S::mask32s, words: &mut [S::u32s; WORDS]) {
    let len = S::u32s::LEN;
    for block in 0..32 / len {
        let mut square = [S::u32s::splat(simd, 0); MOST_LANES];
        for lane in 0..len {
            square[lane] = S::u32s::from_slice(simd, &table[lane].0[block * len..][..len]);
        }
        let square = transpose::<S>(square);
        for word in 0..len {
            if block * len + word < WORDS {
                words[block * len + word] = lanes.select(square[word], words[block * len + word]);
            }
        }
    }
}

/// Writes each lane to a row of the table.
#[inline(always)]
fn store<S: Simd>(simd: S, words: &[S::u32s; WORDS], table: &mut [Words; MOST_LANES]) {
    let len = S::u32s::LEN;
    for block in 0..32 / len {
        let mut square = [S::u32s::splat(simd, 0); MOST_LANES];
        for word in 0..len {
            if block * len + word < WORDS {
                square[word] = words[block * len + word];
            }
        }
        let square = transpose::<S>(square);
        for lane in 0..len {
            square[lane].store_slice(&mut table[lane].0[block * len..][..len]);
        }
    }
}

/// Transposes as many vectors as one has lanes. Each round moves one bit of the row number to the column's.
#[inline(always)]
fn transpose<S: Simd>(mut square: [S::u32s; MOST_LANES]) -> [S::u32s; MOST_LANES] {
    let half = S::u32s::LEN / 2;
    for _ in 0..S::u32s::LEN.ilog2() {
        let old = square;
        for row in 0..half {
            (square[2 * row], square[2 * row + 1]) = old[row].interleave(old[row + half]);
        }
    }
    square
}
