//! The 27 rows, columns and boxes.

use super::cell::{Cell, Cells};
use super::set::sealed::Sealed;
use super::set::{Element, Set};

/// A row, a column or a box.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct House(u8);

/// A set of houses.
pub type Houses = Set<House>;

/// Which of the three a house is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum HouseKind {
    /// A row.
    Row,
    /// A column.
    Column,
    /// A box.
    Box,
}

static MEMBERS: [[Cell; 9]; 27] = {
    let mut members = [[Cell::at(0, 0); 9]; 27];
    let mut index = 0;
    while index < 81 {
        let (house, place) = (index / 9, index % 9);
        members[house][place] = Cell::at(house, place);
        members[9 + house][place] = Cell::at(place, house);
        members[18 + house][place] = Cell::at(house / 3 * 3 + place / 3, house % 3 * 3 + place % 3);
        index += 1;
    }
    members
};

pub(super) static HOUSE_CELLS: [u128; 27] = {
    let mut cells = [0; 27];
    let mut index = 0;
    while index < 27 * 9 {
        cells[index / 9] |= 1 << MEMBERS[index / 9][index % 9].index();
        index += 1;
    }
    cells
};

/// The cells of every set of rows, of columns and of boxes.
static UNIONS: [[u128; 512]; 3] = {
    let mut unions = [[0; 512]; 3];
    let mut index = 0;
    while index < 3 * 512 {
        let (kind, set) = (index / 512, index % 512_usize);
        if set != 0 {
            unions[kind][set] =
                unions[kind][set & (set - 1)] | HOUSE_CELLS[9 * kind + set.trailing_zeros() as usize];
        }
        index += 1;
    }
    unions
};

impl House {
    /// The row of this number, from 0. Panics if it is over 8.
    #[inline]
    pub const fn row(number: usize) -> Self {
        Self::new(HouseKind::Row, number)
    }

    /// The column of this number, from 0. Panics if it is over 8.
    #[inline]
    pub const fn column(number: usize) -> Self {
        Self::new(HouseKind::Column, number)
    }

    /// The box of this number, from 0. Panics if it is over 8.
    #[inline]
    pub const fn block(number: usize) -> Self {
        Self::new(HouseKind::Box, number)
    }

    #[inline]
    pub const fn new(kind: HouseKind, number: usize) -> Self {
        assert!(number < 9);
        Self(9 * kind as u8 + number as u8)
    }

    /// All 27: rows, then columns, then boxes.
    #[inline]
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..27).map(Self)
    }

    /// From 0 to 26, in the order of [`House::all`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Row, column or box.
    #[inline]
    pub const fn kind(self) -> HouseKind {
        match self.0 {
            0..9 => HouseKind::Row,
            9..18 => HouseKind::Column,
            _ => HouseKind::Box,
        }
    }

    /// From 0 to 8 among the houses of its kind.
    #[inline]
    pub const fn number(self) -> usize {
        self.index() % 9
    }

    /// Its nine cells.
    #[inline]
    pub const fn cells(self) -> Cells {
        Set(HOUSE_CELLS[self.index()])
    }

    /// Its nine cells, in reading order.
    #[inline]
    pub fn members(self) -> &'static [Cell; 9] {
        &MEMBERS[self.index()]
    }
}

impl HouseKind {
    pub const ALL: [Self; 3] = [Self::Row, Self::Column, Self::Box];

    /// The nine houses of this kind.
    #[inline]
    pub const fn houses(self) -> Houses {
        Set(0o777 << (9 * self as u32))
    }
}

impl Houses {
    /// The cells of all these houses.
    #[inline]
    pub fn cells(self) -> Cells {
        self.cells_of(HouseKind::Row) | self.cells_of(HouseKind::Column) | self.cells_of(HouseKind::Box)
    }

    /// The cells of the houses of one kind among these.
    #[inline]
    pub fn cells_of(self, kind: HouseKind) -> Cells {
        Set(UNIONS[kind as usize][(self.0 >> (9 * kind as u32)) as usize & 0o777])
    }
}

impl Sealed for House {}

impl Element for House {
    type Bits = u32;
    const ALL: u32 = (1 << 27) - 1;

    #[inline]
    fn from_bit(bit: u32) -> Self {
        Self(bit as u8)
    }

    #[inline]
    fn bit(self) -> u32 {
        1 << self.0
    }
}
