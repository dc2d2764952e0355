//! The changes that turn a puzzle into the same puzzle in another guise.

use serde::{Deserialize, Serialize};

use super::{Candidate, Cell, Digit, Puzzle};

/// Where each of nine rows, columns or digits goes, counted from 0.
pub type Order = [u8; 9];

const UNCHANGED: Order = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/// A transposition or none, then a reordering of rows and columns that keeps bands and stacks
/// together, and a relabelling of the digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
pub struct Morph {
    pub transpose: bool,
    pub rows: Order,
    pub columns: Order,
    pub digits: Order,
}

impl Morph {
    /// The morph that changes nothing.
    pub const IDENTITY: Self =
        Self { transpose: false, rows: UNCHANGED, columns: UNCHANGED, digits: UNCHANGED };

    /// A morph drawn evenly from all of them. The same seed gives the same morph.
    pub fn random(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut digits = UNCHANGED;
        for last in (1..9).rev() {
            digits.swap(usize::from(last), usize::from(random.u8(0..=last)));
        }
        let [rows, columns] = [(); 2].map(|()| line_order(usize::from(random.u16(0..1296))));
        Self { transpose: random.bool(), rows, columns, digits }
    }

    /// Where a cell goes.
    #[inline]
    pub fn cell(&self, cell: Cell) -> Cell {
        let (row, column) =
            if self.transpose { (cell.column(), cell.row()) } else { (cell.row(), cell.column()) };
        Cell::at(self.rows[row].into(), self.columns[column].into())
    }

    /// What a digit becomes.
    #[inline]
    pub fn digit(&self, digit: Digit) -> Digit {
        Digit::from_index(self.digits[digit.index()].into())
    }

    /// What a candidate becomes.
    #[inline]
    pub fn candidate(&self, candidate: Candidate) -> Candidate {
        Candidate { cell: self.cell(candidate.cell), digit: self.digit(candidate.digit) }
    }

    /// What a puzzle becomes.
    pub fn puzzle(&self, puzzle: &Puzzle) -> Puzzle {
        puzzle.givens().map(|given| self.candidate(given)).collect()
    }

    /// This morph followed by another.
    #[must_use]
    pub fn then(&self, next: &Self) -> Self {
        let chain = |first: Order, second: Order| first.map(|index| second[usize::from(index)]);
        let (rows, columns) =
            if next.transpose { (self.columns, self.rows) } else { (self.rows, self.columns) };
        Self {
            transpose: self.transpose != next.transpose,
            rows: chain(rows, next.rows),
            columns: chain(columns, next.columns),
            digits: chain(self.digits, next.digits),
        }
    }

    /// The 1,296 orders of nine lines that keep each three together.
    pub(crate) fn line_orders() -> impl Iterator<Item = Order> {
        (0..1296).map(line_order)
    }
}

fn line_order(number: usize) -> Order {
    const OF_THREE: [[u8; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let within = [number / 36 % 6, number / 6 % 6, number % 6];
    std::array::from_fn(|line| 3 * OF_THREE[number / 216][line / 3] + OF_THREE[within[line / 3]][line % 3])
}

/// A morph as users read it: the nth character says where row, column or digit n goes.
#[derive(Serialize, Deserialize)]
struct Written {
    transpose: bool,
    rows: String,
    columns: String,
    digits: String,
}

pub(crate) fn write_order(order: Order) -> String {
    order.iter().map(|&index| char::from(b'1' + index)).collect()
}

impl From<Morph> for Written {
    fn from(morph: Morph) -> Self {
        let [rows, columns, digits] = [morph.rows, morph.columns, morph.digits].map(write_order);
        Self { transpose: morph.transpose, rows, columns, digits }
    }
}

impl TryFrom<Written> for Morph {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let order = |text: &str| {
            let order =
                Order::try_from(text.as_bytes()).ok().map(|bytes| bytes.map(|byte| byte.wrapping_sub(b'1')));
            order
                .filter(|order| UNCHANGED.iter().all(|index| order.contains(index)))
                .ok_or_else(|| format!("{text:?} is not an order of 1 to 9"))
        };
        let lines = |text: &str| {
            let order = order(text)?;
            let together = order.chunks(3).all(|three| three.iter().all(|line| line / 3 == three[0] / 3));
            together.then_some(order).ok_or_else(|| format!("{text:?} breaks up a band or a stack"))
        };
        Ok(Self {
            transpose: written.transpose,
            rows: lines(&written.rows)?,
            columns: lines(&written.columns)?,
            digits: order(&written.digits)?,
        })
    }
}
