//! Checks locked candidates, subsets and fish by counting, and wings and exclusions by filling their cells.

use std::collections::BTreeSet;

use super::named::Named;
use crate::grid::{Candidates, Cells, Constraint, Digits, Houses, Position};
use crate::techniques::{Step, Technique};
use crate::verify::frames::can_fill;
use crate::verify::{Proven, Rejection, Verifier};

// The places in `Constraint::around`.
const CELL: usize = 0;
const ROW: usize = 1;
const COLUMN: usize = 2;
const BOX: usize = 3;

/// How many truths and links a technique has, and the kinds that those may be of.
fn shape(technique: Technique) -> (usize, &'static [[usize; 2]]) {
    use Technique::*;
    let size = match technique {
        Pointing | Claiming | DirectPointing | DirectClaiming => 1,
        LockedPair | NakedPair | HiddenPair | DirectHiddenPair | XWing => 2,
        LockedTriple | NakedTriple | HiddenTriple | DirectHiddenTriple | Swordfish => 3,
        _ => 4,
    };
    let kinds: &[_] = match technique {
        Pointing | DirectPointing => &[[BOX, ROW], [BOX, COLUMN]],
        Claiming | DirectClaiming => &[[ROW, BOX], [COLUMN, BOX]],
        XWing | Swordfish | Jellyfish => &[[ROW, COLUMN], [COLUMN, ROW]],
        LockedPair | LockedTriple | NakedPair | NakedTriple | NakedQuad => {
            &[[CELL, ROW], [CELL, COLUMN], [CELL, BOX]]
        }
        _ => &[[ROW, CELL], [COLUMN, CELL], [BOX, CELL]],
    };
    (size, kinds)
}

pub(super) fn houses(sets: impl IntoIterator<Item = Constraint>) -> Houses {
    let house = |set| if let Constraint::House(house, _) = set { Some(house) } else { None };
    sets.into_iter().filter_map(house).collect()
}

/// What these digits in the step's cells remove, and what the pattern is made of. The truths and the
/// links are the sets that its candidates lie in.
pub(super) fn locked(
    position: &Position,
    step: &Step,
    digits: Digits,
) -> Result<(Candidates, Named), Rejection> {
    let ((size, kinds), held) = (shape(step.technique), position.candidates_among(digits, step.cells));
    let (verifier, mut removed, mut own) =
        (Verifier::of_position(position), Candidates::default(), Houses::none());
    for kinds in kinds {
        let [truths, links] = kinds.map(|kind| {
            let sets: BTreeSet<_> =
                held.iter().map(|candidate| Constraint::around(candidate)[kind]).collect();
            sets.into_iter().map(|set| (set, 1)).collect::<Vec<_>>()
        });
        let whole =
            truths.iter().map(|(set, _)| set.candidates()).collect::<Candidates>() & position.candidates();
        if let (true, Ok(proven)) = (truths.len() == size && whole == held, verifier.count(&truths, &links)) {
            removed |= proven;
            own |= houses(truths.iter().chain(&links).map(|&(set, _)| set));
        }
    }
    require!(!own.is_empty(), "{}: there is none of {digits} in {}", step.technique, step.cells);
    let digits = held.iter().map(|candidate| candidate.digit).collect();
    Ok((removed, Named { cells: held.cells(), digits, houses: own }))
}

/// Those of a step's eliminations with which its cells cannot be filled.
pub(super) fn by_filling(position: &Position, step: &Step) -> Proven {
    let (cells, technique) = (step.cells, step.technique);
    let size = |cell| position.digits(cell).len();
    // A wing has one pivot and two pincers. An exclusion has two or three cells, and others that see them all.
    let (count, small) = match technique {
        Technique::AlignedPair => (2, 2),
        Technique::AlignedTriple => (3, 3),
        _ => (1, 2),
    };
    let fits = |middle: Cells| {
        let others = cells - middle;
        others.is_subset(middle.common_peers()) && others.iter().all(|cell| size(cell) <= small)
    };
    let widen = |sets: Vec<Cells>, _| {
        sets.iter().flat_map(|&set| (cells - set).iter().map(move |cell| set.with(cell))).collect()
    };
    let is_sized = match technique {
        Technique::XyWing => cells.len() == 3 && cells.iter().map(size).sum::<usize>() == 6,
        Technique::XyzWing => cells.len() == 3 && cells.iter().map(size).sum::<usize>() == 7,
        _ => cells.len() <= 16,
    };
    let is_there = is_sized && (0..count).fold(vec![Cells::none()], widen).into_iter().any(fits);
    require!(is_there && cells.is_subset(position.open()), "{technique}: there is none in {cells}");
    let truths: Vec<_> = cells.iter().map(|cell| (Digits::ALL, Cells::of(cell))).collect();
    let (mut removed, work) = (Candidates::default(), &mut 0);
    for candidate in step.eliminations.iter() {
        if !can_fill(&truths, position.candidates(), candidate, work)? {
            removed.insert(candidate);
        }
    }
    Ok(removed)
}
