//! Adding clues for as long as the depth of trial and error holds.

use super::least_sets::LeastSets;
use super::trial::is_solved_at;
use super::{Unique, te_depth};
use crate::grid::{Cells, Puzzle};

/// Every puzzle that has these clues and more of the solution's, the same depth, and a lower depth
/// with any further clue. A single does not change the depth, so they have none.
pub fn max_expands(unique: &Unique) -> impl Iterator<Item = Puzzle> + Send + use<> {
    let (open, solution, depth) = (!unique.puzzle().clues(), *unique.solution(), te_depth(unique));
    // The cells left open must be enough to keep the depth. If they are not, one more must be.
    let lack = move |left: Cells| {
        let is_lower = depth > 0 && is_solved_at(depth - 1, &solution.within(!left), &solution);
        is_lower.then_some(open - left)
    };
    LeastSets::new(open, lack).map(move |left| solution.within(!left))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::solve::{singles, unique};

    /// The definition: adds a clue and expands, in every way.
    fn plain(start: &Unique) -> Vec<Puzzle> {
        let depth = te_depth(start);
        let (mut waiting, mut seen) = (vec![singles(start.puzzle()).unwrap()], BTreeSet::new());
        let mut found = Vec::new();
        while let Some(puzzle) = waiting.pop() {
            let larger = |cell| singles(&start.solution().within(puzzle.clues().with(cell))).unwrap();
            let mut larger: Vec<Puzzle> = (!puzzle.clues()).iter().map(larger).collect();
            larger.retain(|puzzle| seen.contains(puzzle) || te_depth(&unique(puzzle).unwrap()) == depth);
            found.extend(larger.is_empty().then_some(puzzle));
            waiting.extend(larger.into_iter().filter(|&puzzle| seen.insert(puzzle)));
        }
        found.sort();
        found
    }

    #[test]
    fn max_expands_are_those_of_the_definition() {
        let mut random = fastrand::Rng::with_seed(2);
        let generated = std::iter::repeat_with(|| crate::testing::puzzle(&mut random));
        let small = generated.filter(|unique| singles(unique.puzzle()).unwrap().clues().len() > 44).take(12);
        let mut outcomes = BTreeSet::new();
        for unique in small.chain(crate::testing::examples(1).nth(3)) {
            let mut found: Vec<Puzzle> = max_expands(&unique).collect();
            found.sort();
            assert_eq!(found, plain(&unique), "{}", unique.puzzle());
            outcomes.insert((te_depth(&unique), found.len() > 1));
        }
        assert!(outcomes.is_superset(&[(0, false), (1, true), (2, true)].into()), "{outcomes:?}");
    }
}
