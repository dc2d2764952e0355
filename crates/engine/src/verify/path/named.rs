//! The cells, digits and houses that a step names, in its fields or in its sentence.

use crate::grid::{Candidate, Candidates, Cells, Digits, House, HouseKind, Houses};
use crate::techniques::Step;
use crate::verify::Rejection;
use crate::verify::typed::words::{Word, words};

#[derive(Clone, Copy, Default)]
pub(super) struct Named {
    pub cells: Cells,
    pub digits: Digits,
    pub houses: Houses,
}

impl Named {
    /// A number is a digit, unless it follows "row" or is in a list after "rows".
    pub fn of(step: &Step) -> Self {
        let digits = step.candidates.iter().map(|candidate| candidate.digit).collect();
        let mut named = Self { cells: step.cells, digits, houses: step.houses };
        let mut list: Option<(HouseKind, bool)> = None;
        for word in words(&step.reason) {
            match (word, list.take()) {
                (Word::Cells(cells), _) => named.cells |= cells,
                (Word::Digits(digits), None) => named.digits |= digits,
                (Word::Digits(numbers), Some((kind, goes_on))) => {
                    named.houses |= numbers.iter().map(|number| House::new(kind, number.index())).collect();
                    list = goes_on.then_some((kind, true));
                }
                (Word::Other(word), Some(open)) if word == "and" => list = Some(open),
                (Word::Other(word), _) => {
                    let kind =
                        HouseKind::ALL.into_iter().find(|kind| word.trim_end_matches('s') == kind.name());
                    list = kind.map(|kind| (kind, word.ends_with('s')));
                }
            }
        }
        named
    }

    /// Rejects a step that names anything which has no part in its argument.
    pub fn within(self, argument: Self) -> Result<(), Rejection> {
        let (cells, digits) = (self.cells - argument.cells, self.digits - argument.digits);
        require!(cells.is_empty(), "it names {cells}, outside its argument");
        require!(digits.is_empty(), "it names the digits {digits}, outside its argument");
        let house = (self.houses - argument.houses).first();
        house.map_or(Ok(()), |house| {
            Err(Rejection(format!("it names {}, outside its argument", house.name())))
        })
    }
}

/// Those that a sentence writes as `3r1c2`.
pub(super) fn candidates_in(sentence: &str) -> Candidates {
    sentence.split([' ', ',', '.']).filter_map(|word| word.parse::<Candidate>().ok()).collect()
}
