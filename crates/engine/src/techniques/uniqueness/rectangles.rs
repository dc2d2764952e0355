//! The rectangles that Sudoku Explainer lacks, after Bernhard Hobiger's account in HoDoKu.
//!
//! Four cells in two rows, two columns and two boxes, none of them a given, never hold just two
//! digits. That stays true when a candidate is already gone, or a cell is solved. Where the givens
//! are not known, only cells that still have both digits are used.

use super::deadly::{Deadly, Escape, Way, offer};
use crate::grid::{Cell, Cells, Digit, Digits, House, Houses, Position, Puzzle};
use crate::techniques::marked::{MarkedPosition, shared_houses};
use crate::techniques::{Flow, Found};

/// Each rectangle's corners, going round.
fn corners() -> impl Iterator<Item = [Cell; 4]> {
    let pairs = || (0..9).flat_map(|low| (low + 1..9).map(move |high| (low, high)));
    pairs().flat_map(move |(top, bottom)| {
        pairs().filter(move |(left, right)| (top / 3 == bottom / 3) != (left / 3 == right / 3)).map(
            move |(left, right)| {
                [Cell::at(top, left), Cell::at(top, right), Cell::at(bottom, right), Cell::at(bottom, left)]
            },
        )
    })
}

pub fn rectangles(marked: &MarkedPosition, givens: Option<&Puzzle>, found: Found<'_>) -> Flow {
    // Where each digit could stand at the outset.
    let possible = givens.map_or(marked.position().candidates(), |givens| Position::new(givens).candidates());
    let mut escapes = Vec::new();
    for corners in corners() {
        let cells: Cells = corners.into_iter().collect();
        for digits in Digits::ALL.filter(|digit| cells.is_subset(possible[digit])).pairs() {
            let deadly = Deadly { cells, digits: digits.into_iter().collect() };
            if !cells.is_subset(marked.position().open()) {
                escapes.extend(avoidable(marked, deadly, corners));
            } else if corners.iter().all(|&cell| marked.digits(cell).meets(deadly.digits))
                && corners.iter().any(|&cell| marked.digits(cell) == deadly.digits)
            {
                unique(marked, deadly, corners, &mut escapes);
            }
        }
    }
    offer(marked, &escapes, found)
}

fn unique(marked: &MarkedPosition, deadly: Deadly, corners: [Cell; 4], escapes: &mut Vec<Escape>) {
    escapes.extend(deadly.plain_escape(marked));
    let guarded = deadly.guarded(marked);
    let confined = |digit: Digit, corner: Cell| {
        [House::row(corner.row()), House::column(corner.column())].iter().all(|line| {
            let places = marked.places(digit) & line.cells();
            !places.is_empty() && places.is_subset(deadly.cells)
        })
    };
    if let (2, Some(pair)) = (guarded.len(), guarded.pairs().next()) {
        escapes.extend(deadly.confined(marked));
        for (count, house) in
            (2..=7).flat_map(|count| shared_houses(guarded).map(move |house| (count, house)))
        {
            for (cells, digits) in deadly.naked_subsets(marked, house, pair, count) {
                let houses: Houses = shared_houses(cells | guarded).collect();
                escapes.extend(deadly.naked(marked, houses, cells, digits));
            }
        }
        if !pair[0].sees(pair[1]) {
            for digit in deadly.digits.filter(|digit| pair.iter().all(|&corner| confined(digit, corner))) {
                escapes.extend(deadly.escape(Way::Crossed(digit), marked.among(Digits::of(digit), guarded)));
            }
        }
    }
    for (index, corner) in corners.into_iter().enumerate() {
        if guarded.len() > 1 && !guarded.contains(corners[(index + 2) % 4]) {
            for digit in deadly.digits.filter(|digit| confined(digit, corner)) {
                let other = marked.among(deadly.digits.without(digit), Cells::of(corner));
                escapes.extend(deadly.escape(Way::Corner(corner, digit), other));
            }
        }
    }
}

fn avoidable(marked: &MarkedPosition, deadly: Deadly, corners: [Cell; 4]) -> Option<Escape> {
    let open = deadly.cells & marked.position().open();
    let fits = |&cell: &Cell| marked.position().digits(cell).meets(deadly.digits);
    if !corners.iter().all(fits) || deadly.guarded(marked) != open {
        return None;
    }
    let extras = deadly.guardian_digits(marked);
    match open.len() {
        1 => deadly.escape(Way::Avoidable, marked.among(deadly.digits, open)),
        2 if extras.len() == 1 => deadly.escape(Way::Avoidable, marked.among(extras, open.common_peers())),
        _ => None,
    }
}
