//! Singles: the last digit of a cell, or the last place of a digit.

use super::marked::{MarkedPosition, SEARCH_ORDER, bits};
use super::step::Why;
use super::{Flow, Found, Hint, Rating, Technique};
use crate::grid::{Candidate, Digit, HouseKind, Houses};

const IN_A_LINE: Rating = Rating(15);

/// Full houses first, then the other hidden singles.
pub fn hidden(marked: &MarkedPosition, found: Found<'_>) -> Flow {
    let (mut with_single, mut with_one_cell) = (0_u32, 0);
    for (place, &house) in SEARCH_ORDER.iter().enumerate() {
        let all = marked.marks.of_house(house);
        with_single |=
            u32::from(all.iter().fold(false, |any, places| any | places.is_power_of_two())) << place;
        with_one_cell |= u32::from(marked.open_in(house).0.is_power_of_two()) << place;
    }
    for (full, mut houses) in [(true, with_single & with_one_cell), (false, with_single & !with_one_cell)] {
        while houses != 0 {
            let house = SEARCH_ORDER[houses.trailing_zeros() as usize];
            houses &= houses - 1;
            let all = marked.marks.of_house(house);
            let singles = (0..9).fold(0, |singles, at| singles | u16::from(all[at].is_power_of_two()) << at);
            for (digit, places) in bits(singles).map(|at| (Digit::from_index(at), all[at])) {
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
