//! Basics one step at a time: the slow, plain twin of [`basics`](super::basics).
//!
//! No detector uses it. It explains the position to users, and gives `verify` a position of its own.

use serde::Serialize;

use super::Contradiction;
use crate::grid::{Candidate, Candidates, Cell, Cells, Digit, Digits, House, Position};

/// One step of basics.
#[derive(Clone, Debug, Serialize)]
pub struct BasicStep {
    pub technique: &'static str,
    pub digits: Digits,
    pub cells: Cells,
    /// Where the pattern lies. A naked single needs no house.
    pub house: Option<House>,
    pub placed: Option<Candidate>,
    /// A placement's own eliminations are not listed.
    pub eliminations: Candidates,
}

type Note<'a> = &'a mut dyn FnMut(BasicStep);

/// The position that basics leave. Each step goes to `note`, the easier kinds first.
pub fn basics_by_steps(start: &Position, mut note: impl FnMut(BasicStep)) -> Result<Position, Contradiction> {
    let mut position = start.clone();
    loop {
        let empty_cell = Cell::all().any(|cell| position.digits(cell).is_empty());
        if empty_cell || House::all().any(|house| position.digits_in(house.cells()) != Digits::ALL) {
            return Err(Contradiction);
        }
        let sweeps: [fn(&mut Position, Note<'_>) -> bool; 3] = [singles, locked_candidates, subsets];
        if !sweeps.iter().any(|sweep| sweep(&mut position, &mut note)) {
            return Ok(position);
        }
    }
}

fn singles(position: &mut Position, note: Note<'_>) -> bool {
    let before = position.open();
    let mut place = |position: &mut Position, technique, house, placed: Candidate| {
        position.place(placed);
        let (digits, cells) = (Digits::of(placed.digit), Cells::of(placed.cell));
        note(BasicStep {
            technique,
            digits,
            cells,
            house,
            placed: Some(placed),
            eliminations: Candidates::default(),
        });
    };
    for house in House::all().rev() {
        for digit in Digit::all() {
            if let Some(cell) = (position.places(digit) & house.cells())
                .single()
                .filter(|&cell| position.open().contains(cell))
            {
                place(position, "hidden single", Some(house), Candidate { cell, digit });
            }
        }
    }
    for cell in position.open() {
        if let Some(digit) = position.digits(cell).single() {
            place(position, "naked single", None, Candidate { cell, digit });
        }
    }
    position.open() != before
}

fn remove(
    position: &mut Position,
    note: Note<'_>,
    (technique, house): (&'static str, House),
    digits: Digits,
    cells: Cells,
    eliminations: Candidates,
) -> bool {
    if eliminations.is_empty() {
        return false;
    }
    position.eliminate(&eliminations);
    note(BasicStep { technique, digits, cells, house: Some(house), placed: None, eliminations });
    true
}

fn locked_candidates(position: &mut Position, note: Note<'_>) -> bool {
    let mut changed = false;
    for house in House::all().rev() {
        for digit in Digit::all() {
            let cells = position.places(digit) & position.open() & house.cells();
            if matches!(cells.len(), 2 | 3) {
                let lost = position.candidates_among(Digits::of(digit), cells.common_peers());
                changed |=
                    remove(position, note, ("locked candidates", house), Digits::of(digit), cells, lost);
            }
        }
    }
    changed
}

fn subsets(position: &mut Position, note: Note<'_>) -> bool {
    const NAMES: [[&str; 2]; 3] =
        [["naked pair", "hidden pair"], ["naked triple", "hidden triple"], ["naked quad", "hidden quad"]];
    (2..=4).any(|size| {
        let [naked, hidden] = NAMES[size - 2];
        let mut changed = false;
        for house in House::all() {
            let open = position.open() & house.cells();
            for cells in open
                .filter(|cell| position.digits(cell).len() <= size)
                .subsets()
                .filter(|cells| cells.len() == size)
            {
                let digits = position.digits_in(cells);
                if digits.len() == size {
                    let lost = position.candidates_among(digits, open - cells);
                    changed |= remove(position, note, (naked, house), digits, cells, lost);
                }
            }
            let scarce =
                position.digits_in(open).filter(|digit| (position.places(digit) & open).len() <= size);
            for digits in scarce.subsets().filter(|digits| digits.len() == size) {
                let cells = position.places_of_any(digits) & open;
                if cells.len() == size {
                    let lost = position.candidates_among(!digits, cells);
                    changed |= remove(position, note, (hidden, house), digits, cells, lost);
                }
            }
        }
        changed
    })
}
