//! Why a position has no solution.

use crate::grid::{Candidate, Cell, Digit, House, Position, Puzzle};
use crate::solve::solutions;

fn clash(position: &Position) -> Option<String> {
    let empty = Cell::all().find(|&cell| position.digits(cell).is_empty());
    empty.map(|cell| format!("{cell} has no candidate")).or_else(|| {
        let mut all = House::all().flat_map(|house| Digit::all().map(move |digit| (house, digit)));
        let (house, digit) = all.find(|&(house, digit)| !position.places(digit).meets(house.cells()))?;
        Some(format!("{digit} has no place in {}", house.name()))
    })
}

fn single(position: &Position) -> Option<Candidate> {
    let naked = |cell: Cell| Some(Candidate { cell, digit: position.digits(cell).single()? });
    let hidden = |(house, digit): (House, Digit)| {
        let cell = (position.places(digit) & house.cells()).single()?;
        position.open().contains(cell).then_some(Candidate { cell, digit })
    };
    let mut all = House::all().flat_map(|house| Digit::all().map(move |digit| (house, digit)));
    position.open().iter().find_map(naked).or_else(|| all.find_map(hidden))
}

/// The clash that singles lead to. Failing that, placed digits that can't stand together, none spare.
pub fn dead_end(start: &Position) -> String {
    let (mut position, mut placed) = (start.clone(), Vec::new());
    loop {
        match (clash(&position), single(&position)) {
            (Some(clash), _) if placed.is_empty() => return clash,
            (Some(clash), _) => return format!("after the singles {}, {clash}", placed.join(" ")),
            (None, Some(single)) => {
                position.place(single);
                placed.push(format!("{}={}", single.cell, single.digit));
            }
            (None, None) => break,
        }
    }
    let is_solvable = |digits: &Puzzle| solutions(&Position::new(digits), 1).count > 0;
    let mut culprits = start.placed();
    if is_solvable(&culprits) {
        return "the placed digits have one, but it needs a candidate that is missing".into();
    }
    for given in start.placed().givens() {
        culprits.set(given.cell, None);
        if is_solvable(&culprits) {
            culprits.set(given.cell, Some(given.digit));
        }
    }
    let culprits: Vec<_> = culprits.givens().map(|given| format!("{}={}", given.cell, given.digit)).collect();
    format!("no grid has all of {}, though some grid has all but any one of them", culprits.join(" "))
}
