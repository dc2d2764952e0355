//! Singles: the last digit of a cell, or the last place of a digit.

use super::marked::{MarkedPosition, SEARCH_ORDER, size};
use super::step::Why;
use super::{Flow, Found, Hint, Rating, Technique};
use crate::grid::{Candidate, Digit, HouseKind, Houses};

const IN_A_LINE: Rating = Rating(15);

/// Full houses first, then the other hidden singles.
pub fn hidden(marked: &MarkedPosition, found: Found<'_>) -> Flow {
    for full in [true, false] {
        for house in SEARCH_ORDER.into_iter().flat_map(HouseKind::houses) {
            let open = marked.open_in(house);
            if open.is_empty() || open.single().is_some() != full {
                continue;
            }
            for (digit, places) in Digit::all().zip(marked.marks.of_house(house)) {
                if size(places) != 1 {
                    continue;
                }
                let cell = house.members()[places.trailing_zeros() as usize];
                let single = Candidate { cell, digit };
                let why = || {
                    let reason = match full {
                        true => {
                            format!("{cell} is the last open cell of {}, which lacks {digit}.", house.name())
                        }
                        false => format!("{cell} is the only place for {digit} in {}.", house.name()),
                    };
                    Why::new([single].into_iter().collect(), Houses::of(house), reason)
                };
                found(match (full, house.kind()) {
                    (true, _) => Hint::placing(Technique::FullHouse, single, &why),
                    (false, HouseKind::Box) => Hint::placing(Technique::HiddenSingle, single, &why),
                    (false, _) => Hint::placing(Technique::HiddenSingle, single, &why).rated(IN_A_LINE),
                })?;
            }
        }
    }
    Flow::Continue(())
}

pub(crate) fn naked(marked: &MarkedPosition, found: Found<'_>) -> Flow {
    for cell in marked.position().open() {
        if let Some(digit) = marked.digits(cell).single() {
            let single = Candidate { cell, digit };
            let why = || {
                let reason = format!("{digit} is the only candidate left in {cell}.");
                Why::new([single].into_iter().collect(), Houses::none(), reason)
            };
            found(Hint::placing(Technique::NakedSingle, single, &why))?;
        }
    }
    Flow::Continue(())
}
