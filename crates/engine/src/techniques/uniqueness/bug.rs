//! The bivalue universal grave.
//!
//! If every open cell has two candidates, and every digit has two places in each house that lacks
//! it, then the candidates left over by one solution are a second.

use crate::grid::{Candidate, Candidates, Cell, Cells, Digit, Digits, House, HouseKind, Houses, Set};
use crate::techniques::marked::{MarkedPosition, cells_at, peers_in_order, shared_houses, size};
use crate::techniques::sets::each_set;
use crate::techniques::step::Why;
use crate::techniques::{Flow, Found, Hint, Technique};
use crate::words::listed;

/// The candidates without which the position is a grave, and the cell of the first one found.
fn guardians(marked: &MarkedPosition) -> Option<(Candidates, Cell)> {
    let rich = marked.position().open() - marked.cells_with(2);
    // Each type removes from a cell that sees all the guardians, or needs them in one house.
    rich.common_peers().first()?;
    let (mut guardians, mut first) = (Candidates::default(), None);
    for house in [HouseKind::Box, HouseKind::Row, HouseKind::Column].into_iter().flat_map(HouseKind::houses) {
        for (digit, places) in Digit::all().zip(marked.marks.of_house(house)) {
            if !matches!(size(places), 0 | 2) {
                let suspects = cells_at(house, places) & rich;
                suspects.first()?;
                if let Some(cell) = suspects.single() {
                    guardians.insert(Candidate { cell, digit });
                    first = first.or(Some(cell));
                }
            }
        }
    }
    let twice = |digit: Digit| {
        let places = marked.places(digit) - guardians[digit];
        House::all().all(|house| match marked.marks.places(house, digit) {
            0 => true,
            _ => (places & house.cells()).len() == 2,
        })
    };
    let bivalue = |cell: Cell| (marked.digits(cell) - guardians.digits_in(cell)).len() == 2;
    (rich.iter().all(bivalue) && Digit::all().all(twice)).then_some((guardians, first?))
}

pub(crate) fn bug(marked: &MarkedPosition, found: Found<'_>) -> Flow {
    let Some((guardians, first)) = guardians(marked) else {
        return Flow::Continue(());
    };
    let cells = guardians.cells();
    let digits: Digits = Digits::ALL.filter(|digit| !guardians[digit].is_empty());
    let why = |more: Candidates, houses: Houses, and: String| {
        let names = listed(guardians.iter(), "or");
        let reason = format!(
            "Unless {names} is true, every cell has two candidates and every digit two places in a house, \
             which allows two solutions or none{and}."
        );
        Why::new(guardians | more, houses, reason)
    };
    let plainly = || why(Candidates::default(), Houses::none(), String::new());
    if cells.len() == 1 {
        return Hint::removing(Technique::Bug1, marked.among(!digits, cells), &plainly).offer(found);
    }
    if digits.len() == 1 {
        Hint::removing(Technique::Bug2, marked.among(digits, cells.common_peers()), &plainly).offer(found)?;
    }
    let common = cells.iter().fold(!digits, |common, cell| common & marked.digits(cell));
    if let (2, Some(digit), Some(house)) = (cells.len(), common.single(), shared_houses(cells).next()) {
        let why = || {
            let and = format!(", and {cells} must also hold the {digit} of {}", house.name());
            why(marked.among(common, cells), Houses::of(house), and)
        };
        Hint::removing(Technique::Bug4, marked.among(!common, cells) - guardians, &why).offer(found)?;
    }
    for house in shared_houses(cells) {
        // The guardians stand in as the last cell.
        let others: Vec<Cell> = peers_in_order(first, house.cells() - cells).collect();
        let mut masks = [0; 9];
        others.iter().zip(&mut masks).for_each(|(&cell, mask)| *mask = marked.digits(cell).0);
        masks[8] = digits.0;
        for count in 2..=6 {
            each_set(&masks, count, |chosen, subset| {
                let is_chosen = |(index, &cell): (usize, &Cell)| (chosen >> index & 1 == 1).then_some(cell);
                let partners: Cells = others.iter().enumerate().filter_map(is_chosen).collect();
                let subset: Digits = Set(subset);
                if chosen >> 8 == 0 || marked.position().digits_in(partners) != subset {
                    return Flow::Continue(());
                }
                let why = || {
                    let and = format!(
                        ", and that makes a naked subset of {subset} with {partners} in {}",
                        house.name()
                    );
                    why(marked.among(subset, partners), Houses::of(house), and)
                };
                Hint::removing(Technique::Bug3, marked.among(subset, house.cells() - cells - partners), &why)
                    .rated(Technique::Bug3.rating().plus(count - 2))
                    .offer(found)
            })?;
        }
    }
    Flow::Continue(())
}
