//! The slow, plain twins of the engine's fast routines.

use crate::grid::{Candidate, Cell, Cells, Digit, House, Position, Puzzle};
use crate::solve::basics_by_steps;

/// Whether two candidates cannot both be true.
pub(super) fn linked(one: Candidate, other: Candidate) -> bool {
    one != other && (one.cell == other.cell || (one.digit == other.digit && one.cell.sees(other.cell)))
}

/// The position that basics leave, or `None` if they reach a contradiction.
pub fn basics(position: &Position) -> Option<Position> {
    basics_by_steps(position, drop).ok()
}

/// Every way to place a digit once in each row, no two places seeing each other.
pub fn templates(position: &Position, digit: Digit) -> Vec<Cells> {
    let mut partial = vec![(Cells::none(), position.places(digit))];
    for row in (0..9).map(House::row) {
        let extend = |(chosen, left): (Cells, Cells)| {
            (left & row.cells()).iter().map(move |cell| (chosen.with(cell), left - cell.peers()))
        };
        partial = partial.into_iter().flat_map(extend).collect();
    }
    partial.into_iter().map(|(chosen, _)| chosen).collect()
}

/// The number of solutions, up to `limit`.
pub(crate) fn count_solutions(position: &Position, limit: usize) -> usize {
    solutions(position, limit).len()
}

/// At most so many: tries each way to meet the tightest constraint.
pub(super) fn solutions(position: &Position, limit: usize) -> Vec<Puzzle> {
    let open = position.open();
    let Some(cell) = open.iter().min_by_key(|&cell| position.digits(cell).len()) else {
        let is_solved = limit > 0 && Cell::all().all(|cell| position.value(cell).is_some());
        return is_solved.then(|| position.placed()).into_iter().collect();
    };
    let mut choices: Vec<Candidate> =
        position.digits(cell).iter().map(|digit| Candidate { cell, digit }).collect();
    for (house, digit) in House::all().flat_map(|house| Digit::all().map(move |digit| (house, digit))) {
        if choices.len() <= 1 {
            break;
        }
        let places = position.places(digit) & house.cells();
        if places.is_subset(open) && places.len() < choices.len() {
            choices = places.iter().map(|cell| Candidate { cell, digit }).collect();
        }
    }
    let mut found = Vec::new();
    for choice in choices {
        if found.len() < limit {
            let mut next = position.clone();
            next.place(choice);
            found.extend(solutions(&next, limit - found.len()));
        }
    }
    found
}
