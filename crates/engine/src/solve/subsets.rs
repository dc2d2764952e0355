//! Naked and hidden subsets of every size in one house, found through a matching.
//!
//! In a house of nine cells a naked subset of five or more is a hidden one of four or fewer, so
//! subsets up to quads are all subsets. By Hall's theorem they remove just the candidates that lie
//! on no way to fill the house. Given one way, a cell can take another cell's digit only if a
//! chain of such moves leads back to its own.

use super::Contradiction;
use crate::grid::{Digit, Digits, House, Houses, Position};

/// Takes houses out of `houses` until one has a subset that removes something, and returns that
/// house with the digits that each of its cells loses.
pub(super) fn first_in(
    position: &Position,
    houses: &mut Houses,
) -> Result<Option<(House, [Digits; 9])>, Contradiction> {
    for house in *houses {
        houses.remove(house);
        let cells = house.members().map(|cell| position.digits(cell));
        let lost = losses(&cells)?;
        if lost != [Digits::none(); 9] {
            return Ok(Some((house, lost)));
        }
    }
    Ok(None)
}

fn losses(cells: &[Digits; 9]) -> Result<[Digits; 9], Contradiction> {
    let mut holders = [0; 9];
    let mut free = Digits::ALL;
    for cell in 0..9 {
        if !seat(cells, cell, &mut holders, &mut free, &mut Digits::none()) {
            return Err(Contradiction);
        }
    }
    // Warshall's closure: the digits that a chain of moves reaches from each digit's cell.
    let mut reach = [0_u16; 16];
    for digit in 0..9 {
        reach[digit] = cells[holders[digit]].0;
    }
    for via in 0..9 {
        let onward = reach[via];
        for digits in &mut reach {
            *digits |= onward & (*digits >> via & 1).wrapping_neg();
        }
    }
    let mut lost = [Digits::none(); 9];
    // Most often each digit is either placed, or reaches just those that are not.
    let open = (0..9).fold(0, |open, digit| open | u16::from(reach[digit] != 1 << digit) << digit);
    if (0..9).fold(true, |all, digit| all & ((reach[digit] == open) | (reach[digit] == 1 << digit))) {
        return Ok(lost);
    }
    for own in 0..9 {
        let returning = (0..9).fold(0, |digits, from| digits | (reach[from] >> own & 1) << from);
        lost[holders[own]].0 = cells[holders[own]].0 & !returning;
    }
    Ok(lost)
}

/// Gives a cell a digit, moving earlier cells to other digits if it must.
fn seat(
    cells: &[Digits; 9],
    cell: usize,
    holders: &mut [usize; 9],
    free: &mut Digits,
    tried: &mut Digits,
) -> bool {
    let digit: Option<Digit> = (cells[cell] & *free).first().or_else(|| {
        let untried = cells[cell] - *tried;
        *tried |= untried;
        untried.iter().find(|digit| seat(cells, holders[digit.index()], holders, free, tried))
    });
    digit
        .inspect(|&digit| {
            holders[digit.index()] = cell;
            free.remove(digit);
        })
        .is_some()
}
