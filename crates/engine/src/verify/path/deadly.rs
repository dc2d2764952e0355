//! Checks steps that rest on the solution being the only one.
//!
//! Without its guardians a deadly pattern has no solution or two, so a guardian is true. A candidate is
//! then false if, with any one guardian, it leaves no way to fill the step's other cells and houses.

use super::named::{Named, candidates_in};
use super::{Replay, marks};
use crate::grid::{Candidates, Cells, Digit, Digits, House, Houses, Position};
use crate::techniques::{Step, Technique};
use crate::verify::frames::can_fill;
use crate::verify::typed::words::{Word, after, leading_cells, words};
use crate::verify::{Proven, Rejection};

impl Replay {
    pub(super) fn deadly(&self, step: &Step) -> Proven {
        use Technique::*;
        let unique = self.unique(true).or_else(|| self.unique(false));
        let unique = unique.ok_or_else(|| Rejection("it needs a puzzle with exactly one solution".into()))?;
        let (position, named) = (&self.position, Named::of(step));
        let (pattern, guardians) = match step.technique {
            Bug1 | Bug2 | Bug3 | Bug4 => grave(position, step)?,
            _ => ring(position, &unique, step)?,
        };
        let (cells, sees_two) = (step.cells | pattern, |house: House| (house.cells() & pattern).len() > 1);
        named.within(Named {
            cells,
            digits: position.digits_in(cells),
            houses: pattern.houses().filter(sees_two),
        })?;
        let strays = candidates_in(&step.reason) - guardians;
        require!(strays.is_empty(), "{strays} is no guardian");
        // These two confine a digit to the rectangle in its own lines.
        let houses = if matches!(step.technique, UniqueRectangle6 | HiddenRectangle) {
            pattern.houses()
        } else {
            named.houses
        };
        let mut truths: Vec<_> =
            (cells - pattern).iter().map(|cell| (Digits::ALL, Cells::of(cell))).collect();
        require!((cells - pattern).is_subset(position.open()), "a cell of its subset is solved");
        for house in houses {
            let unplaced = named.digits - position.digits_in(house.cells() - position.open());
            truths.extend(unplaced.iter().map(|digit| (Digits::of(digit), house.cells())));
        }
        let (mut removed, work) = (Candidates::default(), &mut 0);
        'next: for candidate in step.eliminations.iter() {
            for guardian in guardians.iter() {
                let truths =
                    [&truths[..], &[(Digits::of(guardian.digit), Cells::of(guardian.cell))]].concat();
                if can_fill(&truths, position.candidates(), candidate, work)? {
                    continue 'next;
                }
            }
            removed.insert(candidate);
        }
        Ok(removed)
    }
}

/// The cells and guardians of a rectangle or loop, whose sentence begins "With only 1 and 2 in r12c14".
/// Its two digits can be swapped if each house has two of its cells or none, and `unique` allows both.
fn ring(position: &Position, unique: &Position, step: &Step) -> Result<(Cells, Candidates), Rejection> {
    use Technique::*;
    let words = words(&step.reason);
    let digits: Digits = words.iter().take_while(|word| !word.is(&["in"])).filter_map(Word::digits).collect();
    let cells = leading_cells(after(&words, "in"));
    require!(digits.len() == 2 && !cells.is_empty(), "it does not say which two digits lie in which cells");
    let is_loop = matches!(step.technique, UniqueLoop1 | UniqueLoop2 | UniqueLoop3 | UniqueLoop4);
    let in_pairs = cells.houses().iter().all(|house| (house.cells() & cells).len() == 2);
    require!(
        in_pairs && is_loop == (cells.len() > 4),
        "{cells} is no {}",
        if is_loop { "loop" } else { "rectangle" }
    );
    let lacking = Candidates::product(digits, cells) - unique.candidates();
    require!(lacking.is_empty(), "its digits cannot be swapped, for {lacking} was never possible");
    let guardians = marks(position) & Candidates::product(!digits, cells);
    require!(guardians.cells().is_subset(position.open()), "another digit is placed in {cells}");
    Ok((cells, guardians))
}

/// The same for a bivalue universal grave, whose sentence lists its guardians.
fn grave(position: &Position, step: &Step) -> Result<(Cells, Candidates), Rejection> {
    let guardians = candidates_in(&step.reason);
    let (all, rest) = (position.candidates(), position.candidates() - guardians);
    require!((guardians - all).is_empty(), "there is no candidate {}", guardians - all);
    let twice = |(house, digit): (House, Digit)| {
        !all[digit].meets(house.cells()) || (rest[digit] & house.cells()).len() == 2
    };
    let mut sets = Houses::ALL.iter().flat_map(|house| Digit::all().map(move |digit| (house, digit)));
    let is_grave = position.open().iter().all(|cell| rest.digits_in(cell).len() == 2) && sets.all(twice);
    require!(is_grave, "without {guardians}, not every cell and house has just two");
    Ok((guardians.cells(), guardians))
}
