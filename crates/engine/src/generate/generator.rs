//! Random puzzles: a solved grid loses clues, in a random order, for as long as it may.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::dig::Dig;
use super::fill::{shuffle, solved_grid};
use super::symmetry::{Automorphism, ClueSymmetry, orbits};
use crate::grid::{Cells, Morph, Puzzle};
use crate::rate::rate_up_to;
use crate::techniques::Rating;
use crate::{Control, solve};

/// Proved by McGuire, Tugemann and Civario in 2012.
const FEWEST_CLUES: usize = 17;

/// That of a hidden quad, the hardest of the basics.
const HARDEST_BASIC: Rating = Rating(54);
/// That of Sudoku Explainer's easiest step.
const EASIEST: Rating = Rating(10);

/// What the puzzles must be like.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub shape: Option<ClueSymmetry>,
    pub automorphism: Option<Automorphism>,
    /// Without it, as few as the order of removal allows.
    pub clues: Option<RangeInclusive<usize>>,
    pub rating: Option<RangeInclusive<Rating>>,
    /// Whether basics must solve them.
    pub logic: bool,
}

pub struct Generator {
    wanted: Wanted,
    symmetry: Morph,
    /// The sets of cells that lose their clues together.
    orbits: Vec<Cells>,
}

impl Generator {
    /// Fails if it is plain that no puzzle is as wanted.
    pub fn new(wanted: Wanted) -> Result<Self> {
        let symmetry = wanted.automorphism.map_or(Morph::IDENTITY, Automorphism::morph);
        let orbits = orbits(&[wanted.shape.map_or(&[][..], ClueSymmetry::moves), &[symmetry]].concat());
        if let Some(clues) = &wanted.clues {
            ensure!(
                *clues.end() >= FEWEST_CLUES,
                "no puzzle with fewer than {FEWEST_CLUES} clues has one solution"
            );
            ensure!(*clues.start() <= 81, "no puzzle has more than 81 clues");
            let sums = orbits.iter().fold(1_u128, |sums, orbit| sums | sums << orbit.len());
            let possible = (FEWEST_CLUES..=81).any(|count| clues.contains(&count) && sums >> count & 1 == 1);
            ensure!(possible, "that symmetry does not allow that number of clues");
        }
        if let Some(rating) = &wanted.rating {
            let may_be_solved = wanted.clues.as_ref().is_some_and(|clues| clues.contains(&81));
            ensure!(
                *rating.end() >= EASIEST || may_be_solved,
                "no puzzle with an empty cell is rated below {EASIEST}"
            );
            let is_basic = *rating.start() <= HARDEST_BASIC;
            ensure!(is_basic || !wanted.logic, "no puzzle that basics solve is rated above {HARDEST_BASIC}");
        }
        Ok(Self { wanted, symmetry, orbits })
    }

    /// The puzzle that an attempt makes, if it is as wanted. Attempts are independent of each other.
    pub fn attempt(&self, seed: u64, number: u64, control: &Control) -> Option<Puzzle> {
        // Each is scrambled, or else near seeds would share attempts.
        let scramble = |seed| Rng::with_seed(seed).u64(..);
        let mut random = Rng::with_seed(scramble(scramble(seed) ^ number));
        let (fewest, most) = self.wanted.clues.clone().map_or((0, 81), RangeInclusive::into_inner);
        let enough = self.wanted.clues.as_ref().map_or(0, |_| random.u8(fewest as u8..=most.min(81) as u8));
        let mut dig = Dig::new(&solved_grid(&self.symmetry, &mut random));
        let mut orbits = self.orbits.clone();
        shuffle(&mut orbits, &mut random);
        for orbit in orbits {
            if dig.clues.len() <= enough.into() {
                break;
            }
            if dig.clues.len() - orbit.len() >= fewest
                && let Some(rest) = dig.without(orbit, self.wanted.logic)
            {
                dig = rest;
            }
        }
        (dig.clues.len() <= most && self.has_rating(&dig.puzzle, control)).then_some(dig.puzzle)
    }

    fn has_rating(&self, puzzle: &Puzzle, control: &Control) -> bool {
        let Some(range) = &self.wanted.rating else { return true };
        solve::unique(puzzle).is_ok_and(|unique| {
            let too_easy = *range.start() > HARDEST_BASIC && unique.position().open().is_empty();
            !too_easy
                && rate_up_to(&unique, *range.end(), control)
                    .is_some_and(|ratings| range.contains(&ratings.er))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::{is_minimal, unique};

    #[test]
    fn plain_puzzles_are_unique_and_lose_that_with_any_clue() {
        let generator = Generator::new(Wanted::default()).unwrap();
        for attempt in 0..40 {
            let puzzle = generator.attempt(1, attempt, &Default::default()).unwrap();
            let proven = unique(&puzzle).unwrap();
            assert!(is_minimal(&proven));
            for cell in puzzle.clues() {
                let mut rest = puzzle;
                rest.set(cell, None);
                assert!(unique(&rest).is_err(), "{puzzle} without {cell}");
            }
            let (mut more, cell) = (puzzle, (!puzzle.clues()).first().unwrap());
            more.set(cell, proven.solution().get(cell));
            assert!(!is_minimal(&unique(&more).unwrap()));
        }
    }
}
