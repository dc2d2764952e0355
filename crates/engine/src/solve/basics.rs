//! Basics: singles, locked candidates, and naked and hidden subsets, until nothing changes.

use super::bands::{alone_in_row, lock_columns, lock_rows};
use super::subsets;
use crate::grid::{Candidates, Cell, Cells, Digit, Digits, Houses, Position};

/// A cell has no digit left, or a digit has no place left in a house.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("basics lead to a contradiction")]
pub struct Contradiction;

/// The position that basics leave. Each rule only removes, so their order does not matter.
pub fn basics(start: &Position) -> Result<Position, Contradiction> {
    let mut places = Candidates::from_fn(|digit| start.places(digit));
    let mut settled = Candidates::default();
    let mut position = start.clone();
    let mut houses = Houses::ALL;
    loop {
        let open = singles_and_locks(&mut places, &mut settled)?;
        let changed: Cells = Digit::all().map(|digit| position.places(digit) ^ places[digit]).collect();
        position.narrow(&places, open);
        houses = (houses | changed.houses()) & open.houses();
        let Some((house, lost)) = subsets::first_in(&position, &mut houses)? else {
            return Ok(position);
        };
        for (cell, digits) in house.members().iter().zip(lost) {
            digits.iter().for_each(|digit| places[digit].remove(*cell));
        }
    }
}

/// Applies singles and locked candidates, and returns the cells left open. A digit whose places
/// equal those in `settled` has nothing new to give.
fn singles_and_locks(places: &mut Candidates, settled: &mut Candidates) -> Result<Cells, Contradiction> {
    let mut placed = Cells::none();
    loop {
        let (mut once, mut twice) = (Cells::none(), Cells::none());
        for digit in Digit::all() {
            twice |= once & places[digit];
            once |= places[digit];
        }
        if once != Cells::ALL {
            return Err(Contradiction);
        }
        let mut changed = false;
        for digit in Digit::all() {
            let naked = places[digit] - twice - placed;
            let seen: Cells = naked.iter().map(Cell::peers).collect();
            let mut cells = places[digit] - seen;
            if cells == settled[digit] && !cells.is_empty() {
                continue;
            }
            let bands = lock_columns(cells.bands()).map(lock_rows);
            if bands.contains(&0) {
                return Err(Contradiction);
            }
            settled[digit] = cells;
            cells = Cells::from_bands(bands);
            let alone = Cells::from_bands(bands.map(alone_in_row));
            if alone.meets(twice) {
                (!Digits::of(digit)).iter().for_each(|other| places[other] -= alone);
            }
            places[digit] = cells;
            changed = true;
        }
        placed = !twice;
        if !changed {
            return Ok(twice);
        }
    }
}
