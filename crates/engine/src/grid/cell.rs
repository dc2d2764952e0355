//! The 81 cells, and who sees whom.

use super::house::{HOUSE_CELLS, House, Houses};
use super::set::sealed::Sealed;
use super::set::{Element, Set};

/// A cell. Rows, columns and boxes count from 0 in code and from 1 in print.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

/// A set of cells. Bit `9 * row + column` stands for a cell.
pub type Cells = Set<Cell>;

static PEERS: [u128; 81] = {
    let mut peers = [0; 81];
    let mut index = 0;
    while index < 81 {
        let [row, column, block] = Cell(index as u8).houses();
        let seen = HOUSE_CELLS[row.index()] | HOUSE_CELLS[column.index()] | HOUSE_CELLS[block.index()];
        peers[index] = seen & !(1 << index);
        index += 1;
    }
    peers
};

/// The row, column and box of each cell. Its length spares a check of the index.
static HOUSES: [[House; 3]; 128] = {
    let mut houses = [[House::row(0); 3]; 128];
    let mut index = 0;
    while index < 81 {
        let cell = Cell::from_index(index);
        houses[index] = [House::row(cell.row()), House::column(cell.column()), House::block(cell.block())];
        index += 1;
    }
    houses
};

impl Cell {
    /// The cell in a row and a column, both counted from 0.
    ///
    /// # Panics
    /// If either is over 8.
    #[inline]
    pub const fn at(row: usize, column: usize) -> Self {
        assert!(row < 9 && column < 9);
        Self((9 * row + column) as u8)
    }

    /// All 81, in reading order.
    #[inline]
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..81).map(Self)
    }

    /// From 0 to 80, in reading order.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn from_index(index: usize) -> Self {
        debug_assert!(index < 81);
        Self(index as u8)
    }

    /// From 0 to 8.
    #[inline]
    pub const fn row(self) -> usize {
        (self.0 / 9) as usize
    }

    /// From 0 to 8.
    #[inline]
    pub const fn column(self) -> usize {
        (self.0 % 9) as usize
    }

    /// The cell's box, from 0 to 8 in reading order. `box` is a reserved word.
    #[inline]
    pub const fn block(self) -> usize {
        self.row() / 3 * 3 + self.column() / 3
    }

    /// Its row, column and box.
    #[inline]
    pub const fn houses(self) -> [House; 3] {
        HOUSES[self.index() % HOUSES.len()]
    }

    /// The 20 other cells that share a house with it.
    #[inline]
    pub fn peers(self) -> Cells {
        Set(PEERS[self.index()])
    }

    /// Whether the two differ and share a house.
    #[inline]
    pub fn sees(self, other: Self) -> bool {
        self.peers().contains(other)
    }
}

impl Cells {
    /// The cells that see every one of these.
    #[inline]
    pub fn common_peers(self) -> Self {
        self.iter().fold(Self::ALL, |seen, cell| seen & cell.peers())
    }

    /// The houses that hold at least one of these cells.
    #[inline]
    pub fn houses(self) -> Houses {
        let (mut rows, mut columns, mut boxes) = (0, 0, 0);
        for (index, band) in self.bands().into_iter().enumerate() {
            let used = (band | band >> 9 | band >> 18) & 0o777;
            let any = |bits: u32| u32::from(bits != 0);
            rows |= (any(band & 0o777) | any(band & 0o777_000) << 1 | any(band >> 18) << 2) << (3 * index);
            boxes |= (any(used & 0o7) | any(used & 0o70) << 1 | any(used >> 6) << 2) << (3 * index);
            columns |= used;
        }
        Set(rows | columns << 9 | boxes << 18)
    }

    /// The three bands, 27 bits each.
    #[inline]
    pub fn bands(self) -> [u32; 3] {
        [0, 27, 54].map(|shift| (self.0 >> shift) as u32 & 0o777_777_777)
    }

    #[inline]
    pub(crate) fn from_bands([top, middle, bottom]: [u32; 3]) -> Self {
        Set(u128::from(top) | u128::from(middle) << 27 | u128::from(bottom) << 54)
    }
}

impl Sealed for Cell {}

impl Element for Cell {
    type Bits = u128;
    const ALL: u128 = (1 << 81) - 1;

    #[inline]
    fn from_bit(bit: u32) -> Self {
        Self(bit as u8)
    }

    #[inline]
    fn bit(self) -> u128 {
        1 << self.0
    }
}
