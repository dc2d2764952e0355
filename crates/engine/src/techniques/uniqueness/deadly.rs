//! A ring of cells that two digits would fill in two ways, and what its guardians prove.

use crate::grid::{Candidates, Cell, Cells, Digit, Digits, House, Houses, Set};
use crate::techniques::marked::{MarkedPosition, bits, cells_at, shared_houses, size};
use crate::techniques::sets::each_set;
use crate::techniques::step::Why;
use crate::techniques::{Flow, Found, Hint, Rating, Technique};
use crate::words::listed;

#[derive(Clone, Copy)]
pub(super) struct Deadly {
    pub cells: Cells,
    pub digits: Digits,
}

/// One conclusion from a deadly pattern.
pub(super) struct Escape {
    deadly: Deadly,
    way: Way,
    eliminations: Candidates,
}

#[derive(Clone, Copy)]
pub(super) enum Way {
    /// All guardians are in one cell.
    OneCell,
    /// All guardians are one digit.
    OneDigit,
    /// The guardians act as one cell of a naked subset with these cells and digits.
    Naked(Houses, Cells, Digits),
    /// The two guarded cells act as one cell of a hidden subset with these cells and digits.
    Hidden(House, Cells, Digits),
    /// In this house the digit is confined to the two guarded cells.
    Confined(House, Digit),
    /// The digit forms an X-wing on the rectangle, whose guarded cells are diagonal.
    Crossed(Digit),
    /// The digit is confined to the rectangle in both lines of this corner.
    Corner(Cell, Digit),
    /// Some of the cells are solved.
    Avoidable,
}

impl Deadly {
    pub fn guardians(self, marked: &MarkedPosition) -> Candidates {
        marked.among(!self.digits, self.cells)
    }

    pub fn guardian_digits(self, marked: &MarkedPosition) -> Digits {
        self.cells.iter().map(|cell| marked.digits(cell) - self.digits).collect()
    }

    pub fn guarded(self, marked: &MarkedPosition) -> Cells {
        self.cells.filter(|cell| !marked.digits(cell).is_subset(self.digits))
    }

    pub fn escape(self, way: Way, eliminations: Candidates) -> Option<Escape> {
        (!eliminations.is_empty()).then_some(Escape { deadly: self, way, eliminations })
    }

    /// Types 1, 2 and 5.
    pub fn plain_escape(self, marked: &MarkedPosition) -> Option<Escape> {
        let (guarded, digits) = (self.guarded(marked), self.guardian_digits(marked));
        match guarded.single() {
            Some(_) => self.escape(Way::OneCell, marked.among(self.digits, guarded)),
            None => digits
                .single()
                .and_then(|_| self.escape(Way::OneDigit, marked.among(digits, guarded.common_peers()))),
        }
    }

    /// Type 4, with two guarded cells: the one that lacks the confined digit must hold a guardian.
    pub fn confined(self, marked: &MarkedPosition) -> impl Iterator<Item = Escape> {
        let guarded = self.guarded(marked);
        self.digits.iter().filter_map(move |digit| {
            let house = shared_houses(guarded)
                .find(|house| marked.places(digit) & house.cells() == guarded & marked.places(digit))?;
            let open = marked.places(digit).meets(guarded);
            self.escape(Way::Confined(house, digit), marked.among(self.digits.without(digit), guarded))
                .filter(|_| open)
        })
    }

    /// Type 3, with two guarded cells: the naked subsets of a size, as their other cells and digits.
    pub fn naked_subsets(
        self,
        marked: &MarkedPosition,
        house: House,
        [one, other]: [Cell; 2],
        count: usize,
    ) -> Vec<(Cells, Digits)> {
        let mut masks = marked.marks.of_cells(house);
        let stand_in = place(house, one);
        (masks[stand_in], masks[place(house, other)]) = (self.guardian_digits(marked).0, 0);
        let mut subsets = Vec::new();
        let _ = each_set(&masks, count, |places, digits| {
            if places >> stand_in & 1 == 1 {
                subsets.push((cells_at(house, places).without(one), Set(digits)));
            }
            Flow::Continue(())
        });
        subsets
    }

    pub fn naked(
        self,
        marked: &MarkedPosition,
        houses: Houses,
        cells: Cells,
        digits: Digits,
    ) -> Option<Escape> {
        self.escape(
            Way::Naked(houses, cells, digits),
            marked.among(digits, houses.cells() - cells - self.cells),
        )
    }

    /// Type 3, hidden: only one of the two guarded cells can hold one of the pattern's digits.
    pub fn hidden_subsets(
        self,
        marked: &MarkedPosition,
        house: House,
        [one, other]: [Cell; 2],
        count: usize,
    ) -> impl Iterator<Item = Escape> {
        let spare = !(self.digits | self.guardian_digits(marked));
        let masks = marked.marks.of_house(house).map(|places| places & !(1 << place(house, other)));
        spare.subsets().filter(move |more| more.len() + 2 == count).filter_map(move |more| {
            let digits = more | self.digits;
            let places =
                bits(digits.0).try_fold(0, |all, digit| (masks[digit] != 0).then_some(all | masks[digit]))?;
            let cells = cells_at(house, places).without(one);
            self.escape(Way::Hidden(house, cells, digits), marked.among(!digits, cells))
                .filter(|_| size(places) == count)
        })
    }
}

fn place(house: House, cell: Cell) -> usize {
    house.members().iter().position(|&member| member == cell).expect("the cell is in the house")
}

impl Escape {
    pub fn technique(&self, marked: &MarkedPosition) -> Technique {
        use Technique::*;
        let either = |rectangle, longer| if self.deadly.cells.len() == 4 { rectangle } else { longer };
        let guarded = self.deadly.guarded(marked);
        match self.way {
            Way::OneCell => either(UniqueRectangle1, UniqueLoop1),
            Way::OneDigit if shared_houses(guarded).next().is_some() => either(UniqueRectangle2, UniqueLoop2),
            Way::OneDigit => either(UniqueRectangle5, UniqueLoop2),
            Way::Naked(..) | Way::Hidden(..) => either(UniqueRectangle3, UniqueLoop3),
            Way::Confined(..) => either(UniqueRectangle4, UniqueLoop4),
            Way::Crossed(_) => UniqueRectangle6,
            Way::Corner(..) => HiddenRectangle,
            Way::Avoidable if guarded.len() == 1 => AvoidableRectangle1,
            Way::Avoidable => AvoidableRectangle2,
        }
    }

    /// The rating as Sudoku Explainer sums it, whose rounding errors break ties, and then the type.
    pub fn rank(&self, marked: &MarkedPosition) -> (f64, u8) {
        let ring = match self.deadly.cells.len() {
            ..6 => 4.5,
            6..8 => 4.5 + 0.1,
            8..10 => 4.5 + 0.2,
            _ => 4.5 + 0.3 + 0.2,
        };
        match self.way {
            Way::OneCell => (ring, 1),
            Way::OneDigit => (ring, 2),
            Way::Naked(_, cells, _) => (ring + cells.len() as f64 * 0.1, 3),
            Way::Hidden(_, cells, _) => (ring + (cells.len() - 1) as f64 * 0.1, 3),
            Way::Confined(..) => (ring, 4),
            _ => (self.technique(marked).rating().value(), 6),
        }
    }

    fn why(&self, marked: &MarkedPosition) -> Why {
        let Deadly { cells, digits } = self.deadly;
        let (guarded, guardians) =
            (self.deadly.guarded(marked), listed(self.deadly.guardians(marked).iter(), "or"));
        let mut candidates = Candidates::from_fn(|digit| marked.position().places(digit) & cells);
        let (houses, so) = match self.way {
            Way::OneCell => (Houses::none(), format!("{guarded} holds something else")),
            Way::Avoidable if guarded.len() == 1 => {
                (Houses::none(), format!("{guarded} holds something else"))
            }
            Way::OneDigit | Way::Avoidable => (Houses::none(), format!("{guardians} is true")),
            Way::Naked(houses, others, digits) => {
                candidates |= marked.among(digits, others);
                let names = listed(houses.iter().map(House::name), "and");
                (
                    houses,
                    format!(
                        "{guardians} is true and makes a naked subset of {digits} with {others} in {names}"
                    ),
                )
            }
            Way::Hidden(house, others, digits) => {
                candidates |= marked.among(digits, others);
                let name = house.name();
                (
                    Houses::of(house),
                    format!("{name} needs {others} and just one of {guarded} for the digits {digits}"),
                )
            }
            Way::Confined(house, digit) => (
                Houses::of(house),
                format!(
                    "of {guarded}, the only places for {digit} in {}, one is {digit} and the other neither",
                    house.name()
                ),
            ),
            Way::Crossed(digit) => {
                (Houses::none(), format!("the X-wing on {digit} does not pass through {guarded}"))
            }
            Way::Corner(corner, digit) => (
                Houses::of(House::row(corner.row())).with(House::column(corner.column())),
                format!(
                    "{corner} is not {}, which would force {digit} into both corners beside it",
                    digits.without(digit)
                ),
            ),
        };
        let reason =
            format!("With only {} in {cells} there would be two solutions, so {so}.", listed(digits, "and"));
        Why::new(candidates, houses, reason)
    }
}

/// Hands them on, the easiest first.
pub(super) fn offer(marked: &MarkedPosition, escapes: &[Escape], found: Found<'_>) -> Flow {
    let mut ranked: Vec<_> = escapes.iter().map(|escape| (escape.rank(marked), escape)).collect();
    ranked.sort_by(|(one, _), (other, _)| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
    ranked.into_iter().try_for_each(|((rating, _), escape)| {
        let why = || escape.why(marked);
        found(
            Hint::removing(escape.technique(marked), escape.eliminations, &why)
                .rated(Rating::nearest(rating)),
        )
    })
}
