//! The ways to make a position unique with one clue more, or with two.
//!
//! Those clues must be in exactly one solution. So each solution is tallied for all its candidates
//! and all pairs of them, and a search leaves every branch that could only add to tallies of two.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

use fearless_simd::{Level, dispatch};

use super::bands::BAND;
use super::count::{UNDECIDED, WORDS, solutions_at};
use super::lanes::{self, Searches, Words};
use super::preference::Preference;
use super::template_index::bits;
use crate::Control;
use crate::grid::{Candidate, Candidates, Cells, Digits, Position};

/// Up to so many solutions, listing them all is quicker than a search for each first clue of a pair.
const FEW_SOLUTIONS: usize = 800;
/// With no more first clues than this, a search without one costs more than it saves.
const FEW_FIRSTS: usize = 30;
/// The search that places no first clue. That which places `firsts[i]` has the number `i + 1`.
const ROOT: usize = 0;

/// The candidates in `cells` that are in exactly one solution. `None` if the control was over first.
pub(crate) fn last_clues(
    level: Level,
    position: &Position,
    cells: Cells,
    control: &Control,
) -> Option<Candidates> {
    let mut census = Census::new(level, position, cells, Cells::none(), control);
    census.run(vec![ROOT])?;
    Some(census.tallies[ROOT].exactly_once(cells))
}

/// The same for pairs of candidates, in rising order.
pub(crate) fn last_pairs(
    level: Level,
    position: &Position,
    cells: Cells,
    control: &Control,
) -> Option<Vec<[Candidate; 2]>> {
    let mut census = Census::new(level, position, cells, cells, control);
    if census.firsts.len() > FEW_FIRSTS {
        census.to_list = FEW_SOLUTIONS;
        census.known.reserve(2 * FEW_SOLUTIONS);
        census.run(vec![ROOT])?;
        census.root = census.root - (census.first_set - census.tallies[ROOT].twice);
    }
    // Otherwise the list of solutions is whole.
    if census.to_list == 0 {
        census.run(census.plan())?;
    }
    let (mut pairs, mut later) = (Vec::new(), cells);
    for (&first, tally) in census.firsts.iter().zip(&census.tallies[1..]) {
        later.remove(first.cell);
        tally.exactly_once(later).iter().for_each(|second| pairs.push([first, second]));
    }
    Some(pairs)
}

/// The candidates that are in at least one of some different solutions, and in at least two.
#[derive(Clone, Default)]
struct Tally {
    once: Words,
    twice: Words,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, solution: Words) {
        self.twice = self.twice | (self.once & solution);
        self.once = self.once | solution;
    }

    fn exactly_once(&self, cells: Cells) -> Candidates {
        (self.once - self.twice).candidates() & Candidates::product(Digits::ALL, cells)
    }
}

struct Census<'a> {
    level: Level,
    position: &'a Position,
    control: &'a Control,
    /// The position, less the candidates whose solutions are all known.
    root: Words,
    /// The first clues of the pairs, in rising order.
    firsts: Vec<Candidate>,
    /// The same as a set, and by word and bit the search of each.
    first_set: Words,
    search_of: [[u16; 27]; 27],
    /// For each search, the tally of the known solutions that hold its first clue.
    tallies: Vec<Tally>,
    /// For each search, the candidates whose tallies it has to get right.
    asked: Vec<Words>,
    /// The searches still to begin, the next one last.
    planned: Vec<usize>,
    /// The first clues whose searches have not begun. A pair is left to the search that begins first.
    unbegun: Words,
    /// Those whose searches have ended.
    ended: Words,
    /// For so many solutions more, the root leaves out no branch.
    to_list: usize,
    known: HashSet<[u32; 12], BuildHasherDefault<Mixer>>,
}

impl<'a> Census<'a> {
    fn new(
        level: Level,
        position: &'a Position,
        cells: Cells,
        first_cells: Cells,
        control: &'a Control,
    ) -> Self {
        let places = Candidates::from_fn(|digit| position.places(digit));
        let mut root = Words::of(&places);
        root.0[UNDECIDED..WORDS].fill(BAND);
        let asked = Words::of(&(places & Candidates::product(Digits::ALL, cells)));
        let first_set = places & Candidates::product(Digits::ALL, first_cells);
        let firsts: Vec<_> = first_set.iter().collect();
        let mut search_of = [[0; 27]; 27];
        for (search, (word, bit)) in (1..).zip(firsts.iter().copied().map(place_in_words)) {
            search_of[word][bit.trailing_zeros() as usize] = search;
        }
        Self {
            level,
            position,
            control,
            root,
            first_set: Words::of(&first_set),
            search_of,
            tallies: vec![Tally::default(); firsts.len() + 1],
            asked: vec![asked; firsts.len() + 1],
            firsts,
            planned: Vec::new(),
            unbegun: asked,
            ended: Words::default(),
            to_list: 0,
            known: HashSet::with_capacity_and_hasher(100, BuildHasherDefault::new()),
        }
    }

    fn run(&mut self, planned: Vec<usize>) -> Option<()> {
        self.planned = planned;
        let (level, places, control) = (self.level, self.position.candidates(), self.control);
        dispatch!(level, simd => lanes::run(simd, self, &Preference::new(&places), control))
    }

    /// The searches with a first clue, in the order of `planned`. The rare clues begin first: their
    /// trees are small, and their solutions settle the pairs of common clues on the way.
    fn plan(&self) -> Vec<usize> {
        let left = self.root.candidates();
        let mut plan: Vec<_> =
            (1..=self.firsts.len()).filter(|search| left.contains(self.firsts[search - 1])).collect();
        plan.sort_by_cached_key(|&search| Reverse(self.tallies[search].twice.candidates().len()));
        plan
    }

    #[inline(always)]
    fn first_clue(&self, search: usize) -> Option<Candidate> {
        Some(self.firsts[search.checked_sub(1)?])
    }
}

impl Searches for Census<'_> {
    #[inline(always)]
    fn next(&mut self, ended: Option<usize>) -> Option<(usize, Words)> {
        if let Some((word, bit)) = ended.and_then(|search| self.first_clue(search)).map(place_in_words) {
            self.ended.0[word] |= bit;
        }
        let search = self.planned.pop()?;
        // An ended search has met every solution of each of its pairs that has fewer than two.
        let mut start = self.root - (self.ended - self.tallies[search].twice);
        if let Some((word, bit)) = self.first_clue(search).map(place_in_words) {
            self.unbegun.0[word] &= !bit;
            self.asked[search] = self.unbegun;
            for other in (word % 3..WORDS).step_by(3).filter(|&other| other != word) {
                start.0[other] &= !bit;
            }
        }
        Some((search, start))
    }

    #[inline(always)]
    fn wanted(&self, search: usize) -> Words {
        if self.to_list > 0 { self.asked[search] } else { self.asked[search] - self.tallies[search].twice }
    }

    #[inline(always)]
    fn meet(&mut self, &solution: &Words) {
        if !self.known.insert(packed(&solution)) {
            return;
        }
        self.to_list = self.to_list.saturating_sub(1);
        let tallies = &mut self.tallies[..];
        tallies[ROOT].add(solution);
        if !self.firsts.is_empty() {
            for (search_of, firsts) in self.search_of.iter().zip((solution & self.first_set).0) {
                for bit in bits(firsts.into()) {
                    tallies[usize::from(search_of[bit])].add(solution);
                }
            }
        }
    }

    /// Asks the counter, which has a way out of such positions, about each wanted candidate.
    #[cold]
    fn rescue(&mut self, search: usize) -> Option<()> {
        self.to_list = 0;
        let mut position = self.position.clone();
        self.first_clue(search).into_iter().for_each(|first| position.place(first));
        while let Some(clue) = self.wanted(search).candidates().iter().next() {
            if self.control.is_over() {
                return None;
            }
            let mut trial = position.clone();
            trial.place(clue);
            let met = solutions_at(self.level, &trial, 2);
            if met.count == 0 {
                position.remove(clue.digit, Cells::of(clue.cell));
            }
            met.examples.iter().flatten().for_each(|grid| self.meet(&Words::of(&grid.givens().collect())));
            let (word, bit) = place_in_words(clue);
            self.asked[search].0[word] &= !bit;
        }
        Some(())
    }
}

#[inline(always)]
fn place_in_words(Candidate { cell, digit }: Candidate) -> (usize, u32) {
    (3 * digit.index() + cell.index() / 27, 1 << (cell.index() % 27))
}

/// For each bit of a digit's index, the cells of each band that have it.
#[inline(always)]
fn packed(solution: &Words) -> [u32; 12] {
    let mut planes = [0; 12];
    for digit in 0..9 {
        for plane in 0..4 {
            for band in 0..3 {
                planes[3 * plane + band] |= solution.0[3 * digit + band] * (digit as u32 >> plane & 1);
            }
        }
    }
    planes
}

/// A quick hash for solved grids. The standard one would take a tenth of the time.
#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for &chunk in bytes.as_chunks().0 {
            self.0 = (self.0 ^ u64::from_le_bytes(chunk)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26);
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use fastrand::Rng;

    use super::*;
    use crate::testing::rough_position;

    #[test]
    fn a_rescued_search_tallies_as_one_that_ran() {
        let (mut random, control, mut found) = (Rng::with_seed(1), Control::default(), 0);
        for position in std::iter::repeat_with(|| rough_position(&mut random)).take(12) {
            let cells: Cells = position.open().iter().take(12).collect();
            let census = || Census::new(Level::new(), &position, cells, cells, &control);
            let (mut ran, mut rescued) = (census(), census());
            let searches = 0..=ran.firsts.len();
            ran.run(searches.clone().collect()).unwrap();
            for search in searches {
                rescued.rescue(search).unwrap();
                assert!(rescued.wanted(search).candidates().is_empty());
                let [ran, rescued] =
                    [&ran, &rescued].map(|census| census.tallies[search].exactly_once(cells));
                assert!(ran == rescued, "{position}");
                found += ran.len();
            }
        }
        assert!(found > 0);
    }

    #[test]
    fn a_lost_search_ends_and_heeds_the_control() {
        // From Peter Norvig's essay on solving Sudoku. It has no solution.
        let puzzle = ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........";
        let position = Position::new(&puzzle.parse().unwrap());
        let clues =
            |time| last_clues(Level::new(), &position, position.open(), &Control::default().within(time));
        assert!(clues(None).unwrap().is_empty());
        assert!(clues(Some(Duration::ZERO)).is_none());
    }
}
