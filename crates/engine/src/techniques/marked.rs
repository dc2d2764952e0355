//! The position as the techniques read it: nine bits for each of the 324 constraints.

use crate::grid::{
    Candidate, Candidates, Cell, Cells, Constraint, Digit, Digits, House, HouseKind, Position, Set,
};

/// A constraint's number: the 81 cells, then nine digits for each row, column and box.
pub(super) type SetIndex = u16;
pub(super) const SETS: usize = 324;

/// Searches for singles and subsets go through the houses in this order.
pub(super) static SEARCH_ORDER: [House; 27] = {
    let mut houses = [House::row(0); 27];
    let mut index = 0;
    while index < 9 {
        (houses[index], houses[9 + index]) = (House::block(index), House::column(index));
        houses[18 + index] = House::row(index);
        index += 1;
    }
    houses
};

#[inline]
pub(super) const fn cell_set(cell: Cell) -> SetIndex {
    cell.index() as SetIndex
}

#[inline]
pub(super) const fn house_set(house: House, digit: Digit) -> SetIndex {
    (81 + 9 * house.index() + digit.index()) as SetIndex
}

pub(super) fn constraint(set: SetIndex) -> Constraint {
    match usize::from(set) {
        cell @ ..81 => Constraint::Cell(Cell::from_index(cell)),
        index => {
            let house = House::new(HouseKind::ALL[index / 81 - 1], index / 9 % 9);
            Constraint::House(house, Digit::from_index(index % 9))
        }
    }
}

/// A cell's box, row and column: the order in which chains, wings and loops look around.
#[inline]
pub(super) fn houses_of(cell: Cell) -> [House; 3] {
    let [row, column, block] = cell.houses();
    [block, row, column]
}

/// Those of `among` that see a cell: its box, then the rest of its row, then of its column.
pub(super) fn peers_in_order(cell: Cell, among: Cells) -> impl Iterator<Item = Cell> + Clone {
    let [block, row, column] = houses_of(cell).map(|house| house.cells() & among.without(cell));
    block.iter().chain(row - block).chain(column - block)
}

/// The houses that hold all these cells: box, row, column.
pub(super) fn shared_houses(cells: Cells) -> impl Iterator<Item = House> + Clone {
    cells.first().into_iter().flat_map(houses_of).filter(move |house| cells.is_subset(house.cells()))
}

/// A candidate's cell, box, row and column, each with the place that it has there.
#[inline]
pub(super) fn sets(Candidate { cell, digit }: Candidate) -> [(SetIndex, usize); 4] {
    let [block, row, column] = houses_of(cell).map(|house| house_set(house, digit));
    let in_box = cell.row() % 3 * 3 + cell.column() % 3;
    [(cell_set(cell), digit.index()), (block, in_box), (row, cell.column()), (column, cell.row())]
}

/// The numbers of the set bits, rising.
#[inline]
pub(super) fn bits(mut mask: u16) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// How many of nine bits are set. Plain x86-64 has no instruction for it.
#[inline]
pub(super) fn size(mask: u16) -> usize {
    static SIZES: [u8; 512] = {
        let mut sizes = [0; 512];
        let mut mask = 0;
        while mask < 512 {
            sizes[mask] = mask.count_ones() as u8;
            mask += 1;
        }
        sizes
    };
    SIZES[usize::from(mask) % 512].into()
}

pub(super) fn cells_at(house: House, places: u16) -> Cells {
    bits(places).map(|place| house.members()[place]).collect()
}

/// For a cell its digits, for a digit in a house its places there. What is placed has none.
#[derive(Clone)]
pub(super) struct Marks(pub [u16; SETS]);

impl Marks {
    #[inline]
    pub fn of(&self, set: SetIndex) -> u16 {
        self.0[usize::from(set)]
    }

    #[inline]
    pub fn digits(&self, cell: Cell) -> Digits {
        Set(self.of(cell_set(cell)))
    }

    #[inline]
    pub fn places(&self, house: House, digit: Digit) -> u16 {
        self.of(house_set(house, digit))
    }

    /// The places of each digit in a house.
    #[inline]
    pub fn of_house(&self, house: House) -> [u16; 9] {
        let first = 81 + 9 * house.index();
        self.0[first..first + 9].try_into().expect("nine digits")
    }

    /// The digits of each cell of a house.
    #[inline]
    pub fn of_cells(&self, house: House) -> [u16; 9] {
        house.members().map(|cell| self.digits(cell).0)
    }
}

/// A position with its marks.
#[derive(Clone)]
pub struct MarkedPosition {
    position: Position,
    pub(super) marks: Marks,
}

impl MarkedPosition {
    pub fn new(position: &Position) -> Self {
        let mut marks = Marks([0; SETS]);
        for cell in position.open() {
            for (set, place) in position.digits(cell).iter().flat_map(|digit| sets(Candidate { cell, digit }))
            {
                marks.0[usize::from(set)] |= 1 << place;
            }
        }
        Self { position: position.clone(), marks }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn apply(&mut self, placement: Option<Candidate>, eliminations: &Candidates) {
        for digit in Digit::all() {
            self.unmark(digit, eliminations[digit]);
        }
        self.position.eliminate(eliminations);
        if let Some(Candidate { cell, digit }) = placement {
            self.unmark(digit, cell.peers());
            self.digits(cell).iter().for_each(|other| self.unmark(other, Cells::of(cell)));
            self.position.place(Candidate { cell, digit });
        }
    }

    fn unmark(&mut self, digit: Digit, cells: Cells) {
        for cell in cells & self.places(digit) {
            for (set, place) in sets(Candidate { cell, digit }) {
                self.marks.0[usize::from(set)] &= !(1 << place);
            }
        }
    }

    /// A cell's candidates. A solved cell has none.
    #[inline]
    pub(super) fn digits(&self, cell: Cell) -> Digits {
        self.marks.digits(cell)
    }

    /// The open cells that have a digit.
    #[inline]
    pub(super) fn places(&self, digit: Digit) -> Cells {
        self.position.places(digit) & self.position.open()
    }

    #[inline]
    pub(super) fn among(&self, digits: Digits, cells: Cells) -> Candidates {
        self.position.candidates_among(digits, cells)
    }

    #[inline]
    pub(super) fn open_in(&self, house: House) -> Cells {
        self.position.open() & house.cells()
    }

    /// The open cells with so many candidates, three at most.
    pub(super) fn cells_with(&self, count: usize) -> Cells {
        let mut at_least = [Cells::none(); 5];
        at_least[0] = self.position.open();
        for digit in Digit::all() {
            (0..4)
                .rev()
                .for_each(|fewer| at_least[fewer + 1] |= at_least[fewer] & self.position.places(digit));
        }
        at_least[count] - at_least[count + 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_sorted_by_their_number_of_candidates() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in (1..=3).cycle().take(12) {
            let marked = MarkedPosition::new(&crate::testing::rough_position(&mut random));
            assert_eq!(
                marked.cells_with(count),
                Cells::ALL.filter(|cell| marked.digits(cell).len() == count)
            );
        }
    }
}
