//! Whether clues are needed, and the puzzles that have only such clues.

use super::least_sets::LeastSets;
use super::{Unique, solutions};
use crate::grid::{Candidate, Cells, Position, Puzzle};

/// Whether taking away any one clue gives the puzzle a second solution.
pub fn is_minimal(unique: &Unique) -> bool {
    unique.puzzle().givens().all(|clue| is_needed(unique.puzzle(), clue))
}

/// Whether a puzzle with one solution has more without this clue. They differ from it in that cell.
pub fn is_needed(puzzle: &Puzzle, clue: Candidate) -> bool {
    let mut rest = *puzzle;
    rest.set(clue.cell, None);
    let mut position = Position::new(&rest);
    position.remove(clue.digit, Cells::of(clue.cell));
    solutions(&position, 1).count > 0
}

/// Every subset of the clues that has one solution and no spare clue.
pub fn minimals(unique: &Unique) -> impl Iterator<Item = Puzzle> + Send + use<> {
    let (clues, solution) = (unique.puzzle().clues(), *unique.solution());
    // A second solution stays one until a clue is given in which the two differ.
    let lack = move |kept: Cells| {
        let examples = solutions(&Position::new(&solution.within(kept)), 2).examples;
        let other = examples.into_iter().flatten().find(|&other| other != solution)?;
        Some(clues.filter(|cell| other.get(cell) != solution.get(cell)))
    };
    LeastSets::new(clues, lack).map(move |kept| solution.within(kept))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::unique;

    /// Takes clues away in every way, each subset once.
    fn plain(puzzle: Puzzle, spare: &[Candidate], found: &mut Vec<Puzzle>) {
        let Ok(unique) = unique(&puzzle) else { return };
        found.extend(is_minimal(&unique).then_some(puzzle));
        for (index, clue) in spare.iter().enumerate() {
            plain(puzzle.within(!Cells::of(clue.cell)), &spare[index + 1..], found);
        }
    }

    #[test]
    fn minimals_are_those_of_trying_every_subset() {
        let (mut random, mut most) = (fastrand::Rng::with_seed(5), 0);
        for added in [0, 1, 2, 3, 4, 5, 5] {
            let minimal = crate::testing::puzzle(&mut random);
            let more = random.choose_multiple((!minimal.puzzle().clues()).iter(), added);
            let puzzle = minimal.solution().within(minimal.puzzle().clues() | Cells::from_iter(more));
            let mut expected = Vec::new();
            plain(puzzle, &puzzle.givens().collect::<Vec<_>>(), &mut expected);
            let mut found: Vec<Puzzle> = minimals(&unique(&puzzle).unwrap()).collect();
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "{puzzle}");
            most = most.max(found.len());
        }
        assert!(most > 5, "{most}");
    }
}
