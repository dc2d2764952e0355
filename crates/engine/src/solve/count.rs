//! Counts solutions, with a branch of the search in each lane of a vector.
//!
//! A proof of uniqueness visits the whole search tree whatever the order, so the lanes lose nothing
//! by working on different branches at once. No lane looks at another and almost nothing is left
//! for the processor to mispredict. The vector width is the widest that the processor has.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::bands::{BAND, alone_in_row, lock_columns, lock_rows, rows_of};
use super::preference::Preference;
use super::sparse;
use crate::grid::{Candidate, Candidates, Cells, Digit, Position, Puzzle};

/// Word `3 * digit + band` holds a digit's places in a band. The last three words hold the cells
/// of each band that are not known to be down to one digit.
pub(super) const WORDS: usize = 30;
pub(super) const UNDECIDED: usize = 27;
/// After so many passes without a solution the search is lost. The hardest puzzles need a few hundred.
pub(super) const MOST_PASSES: usize = 30_000;
/// With so many bivalue cells the search is too short for a choice among them to pay.
const MANY_BIVALUE: usize = 8;

/// What a search for solutions found.
#[derive(Clone, Debug, Default)]
pub struct Solutions {
    /// How many there are, or the limit if there are at least that many.
    pub count: usize,
    /// The first two that the search met.
    pub examples: [Option<Puzzle>; 2],
}

impl Solutions {
    #[inline(always)]
    fn add(&mut self, grid: impl FnOnce() -> Puzzle) {
        if let Some(example) = self.examples.get_mut(self.count) {
            *example = Some(grid());
        }
        self.count += 1;
    }
}

/// Counts the solutions of a position, up to `limit`.
pub fn solutions(position: &Position, limit: usize) -> Solutions {
    solutions_at(crate::simd::level(), position, limit)
}

pub(super) fn solutions_at(level: Level, position: &Position, limit: usize) -> Solutions {
    let mut root = [BAND; WORDS];
    for digit in Digit::all() {
        root[3 * digit.index()..][..3].copy_from_slice(&position.places(digit).bands());
    }
    dispatch!(level, simd => search(simd, &root, limit)).unwrap_or_else(|| {
        let mut found = Solutions::default();
        sparse::each_solution(position).take(limit).for_each(|grid| found.add(|| grid));
        found
    })
}

#[inline(always)]
fn search<S: Simd>(simd: S, root: &[u32; WORDS], limit: usize) -> Option<Solutions> {
    let mut found = Solutions::default();
    let mut passes_left = MOST_PASSES;
    let mut lanes = [S::u32s::splat(simd, 0); WORDS];
    for (word, &bits) in lanes.iter_mut().zip(root) {
        *word = S::u32s::splat(simd, bits);
    }
    let mut waiting = Waiting::new();
    let mut busy = 1_u64;
    let mut preference = None;
    while busy != 0 && found.count < limit {
        passes_left = passes_left.checked_sub(1)?;
        let pass = propagate(simd, &mut lanes);
        busy &= pass.alive;
        let mut solved = busy & pass.full;
        busy &= !pass.full;
        while solved != 0 && found.count < limit {
            found.add(|| grid_in_lane::<S>(&lanes, solved.trailing_zeros() as usize));
            passes_left = MOST_PASSES;
            solved &= solved - 1;
        }
        if busy & pass.stuck != 0 {
            // Until the first branch, the first lane is the only one.
            let preference = preference.get_or_insert_with(
                #[inline(always)]
                || {
                    let bivalue = Cells::from_bands(pass.bivalue.map(|band| band.as_slice()[0]));
                    (bivalue.len() < MANY_BIVALUE).then(
                        #[inline(always)]
                        || Preference::new(&places_in_lane::<S>(&lanes, 0)),
                    )
                },
            );
            let stuck = S::mask32s::from_bitmask(simd, busy & pass.stuck);
            waiting.make_room();
            let cell = pick(simd, choices::<S>(&lanes, &pass.bivalue), stuck, preference.as_ref());
            branch::<S>(
                &mut lanes,
                cell,
                &pass.bivalue,
                #[inline(always)]
                |_| S::u32s::splat(simd, !0),
                #[inline(always)]
                |word, copy| waiting.write::<S>(word, copy.compress(stuck)),
            );
            waiting.len += (busy & pass.stuck).count_ones() as usize;
        }
        busy = waiting.refill(simd, &mut lanes, busy);
    }
    Some(found)
}

pub(super) struct Pass<S: Simd> {
    /// The lanes that met no contradiction.
    pub alive: u64,
    /// The lanes that were full before. One is solved only once a pass over its full grid has removed nothing.
    pub full: u64,
    /// The lanes that have open cells but no naked single to go on with.
    pub stuck: u64,
    pub bivalue: [S::u32s; 3],
}

/// One round of singles and locked candidates for every digit.
#[inline(always)]
pub(super) fn propagate<S: Simd>(simd: S, lanes: &mut [S::u32s; WORDS]) -> Pass<S> {
    let zero = S::u32s::splat(simd, 0);
    let full = (lanes[UNDECIDED] | lanes[UNDECIDED + 1] | lanes[UNDECIDED + 2]).simd_eq(0).to_bitmask();
    let mut singles = [zero; 27];
    let mut taken = [zero; 3];
    let (mut clash, mut least) = (zero, !zero);
    for digit in 0..9 {
        let (mut bands, mut naked) = ([zero; 3], [zero; 3]);
        for band in 0..3 {
            let places = lanes[3 * digit + band] & !taken[band];
            naked[band] = places & !lanes[UNDECIDED + band];
            bands[band] = naked[band] | (places & !rows_of(naked[band]));
        }
        bands = lock_columns(bands);
        for band in 0..3 {
            let places = lock_rows(bands[band]);
            let alone = alone_in_row(places);
            clash |= naked[band] & !alone;
            least = least.min(places);
            taken[band] |= alone;
            singles[3 * digit + band] = alone;
            lanes[3 * digit + band] = places;
        }
    }

    let (mut pending, mut open, mut bivalue) = (zero, zero, [zero; 3]);
    for band in 0..3 {
        let (mut later, mut once, mut twice, mut thrice) = (zero, zero, zero, zero);
        for digit in (0..9).rev() {
            let places = lanes[3 * digit + band] & !later;
            lanes[3 * digit + band] = places;
            later |= singles[3 * digit + band];
            thrice |= twice & places;
            twice |= once & places;
            once |= places;
        }
        clash |= once ^ BAND;
        pending |= once & !twice & !later;
        open |= twice;
        bivalue[band] = twice & !thrice;
        lanes[UNDECIDED + band] = twice;
    }
    Pass {
        alive: (clash.simd_eq(0) & least.simd_ne(0)).to_bitmask(),
        full,
        stuck: (pending.simd_eq(0) & open.simd_ne(0)).to_bitmask(),
        bivalue,
    }
}

/// The cells to branch on: the bivalue ones, or with none of those all that are open.
#[inline(always)]
pub(super) fn choices<S: Simd>(lanes: &[S::u32s; WORDS], bivalue: &[S::u32s; 3]) -> [S::u32s; 3] {
    let none = (bivalue[0] | bivalue[1] | bivalue[2]).simd_eq(0);
    let mut cells = *bivalue;
    for band in 0..3 {
        cells[band] = none.select(lanes[UNDECIDED + band], bivalue[band]);
    }
    cells
}

/// In each `stuck` lane the best of these cells, and in the other lanes none.
#[inline(always)]
pub(super) fn pick<S: Simd>(
    simd: S,
    mut best: [S::u32s; 3],
    stuck: S::mask32s,
    preference: Option<&Preference>,
) -> [S::u32s; 3] {
    let zero = S::u32s::splat(simd, 0);
    for plane in preference.map_or(&[][..], |preference| &preference.planes) {
        let better = [best[0] & plane[0], best[1] & plane[1], best[2] & plane[2]];
        let none = (better[0] | better[1] | better[2]).simd_eq(0);
        for band in 0..3 {
            best[band] = none.select(best[band], better[band]);
        }
    }
    let mut choosing = stuck;
    for cells in &mut best {
        let choices = choosing.select(*cells, zero);
        *cells = choices & (zero - choices);
        choosing &= cells.simd_eq(0);
    }
    best
}

/// Each lane goes on with the first digit of its `cell` that is `allowed`, word by word.
/// `wait` gets the words of a copy without that digit.
#[inline(always)]
pub(super) fn branch<S: Simd>(
    lanes: &mut [S::u32s; WORDS],
    cell: [S::u32s; 3],
    bivalue: &[S::u32s; 3],
    allowed: impl Fn(usize) -> S::u32s,
    mut wait: impl FnMut(usize, S::u32s),
) {
    for band in 0..3 {
        let mut unclaimed = cell[band];
        for digit in 0..9 {
            let word = 3 * digit + band;
            let guess = lanes[word] & unclaimed & allowed(word);
            wait(word, lanes[word] ^ guess);
            lanes[word] = (lanes[word] & !cell[band]) | guess;
            unclaimed ^= guess;
        }
        let word = UNDECIDED + band;
        wait(word, lanes[word] & !(cell[band] & bivalue[band]));
        lanes[word] &= !cell[band];
    }
}

/// The stack of branches that wait for a lane, stored word by word so that vectors load whole.
struct Waiting {
    words: Vec<u32>,
    capacity: usize,
    len: usize,
}

impl Waiting {
    /// The widest vector, in lanes.
    const MARGIN: usize = 16;

    fn new() -> Self {
        Self { words: Vec::new(), capacity: 0, len: 0 }
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.len + 2 * Self::MARGIN > self.capacity {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let capacity = 2 * self.capacity + 7 * Self::MARGIN;
        let mut words = vec![0; WORDS * capacity];
        for word in 0..WORDS {
            words[word * capacity..][..self.len]
                .copy_from_slice(&self.words[word * self.capacity..][..self.len]);
        }
        (self.words, self.capacity) = (words, capacity);
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, word: usize, values: S::u32s) {
        values.store_slice(&mut self.words[word * self.capacity + self.len..][..S::u32s::LEN]);
    }

    /// Moves branches into the idle lanes, and returns the lanes that are busy then.
    #[inline(always)]
    fn refill<S: Simd>(&mut self, simd: S, lanes: &mut [S::u32s; WORDS], busy: u64) -> u64 {
        let mut filled = !busy & ((1 << S::u32s::LEN) - 1);
        if self.len == 0 || filled == 0 {
            return busy;
        }
        for _ in self.len..filled.count_ones() as usize {
            filled &= filled - 1;
        }
        self.len -= filled.count_ones() as usize;
        let mask = S::mask32s::from_bitmask(simd, filled);
        for (word, lane) in lanes.iter_mut().enumerate() {
            let top = &self.words[word * self.capacity + self.len..][..S::u32s::LEN];
            *lane = S::u32s::from_slice(simd, top).expand_merge(mask, *lane);
        }
        busy | filled
    }
}

#[inline(always)]
fn places_in_lane<S: Simd>(lanes: &[S::u32s; WORDS], lane: usize) -> Candidates {
    Candidates::from_fn(|digit| {
        Cells::from_bands([0, 1, 2].map(|band| lanes[3 * digit.index() + band].as_slice()[lane]))
    })
}

#[inline(always)]
fn grid_in_lane<S: Simd>(lanes: &[S::u32s; WORDS], lane: usize) -> Puzzle {
    let places = places_in_lane::<S>(lanes, lane);
    Digit::all().flat_map(|digit| places[digit].iter().map(move |cell| Candidate { cell, digit })).collect()
}
