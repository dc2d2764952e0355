//! Houses and cells without digits, and one form for all their morphs.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use super::{Cell, Cells, House, HouseKind, Houses, Set};

/// Some houses and some cells: where a pattern lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outline {
    pub houses: Houses,
    pub cells: Cells,
}

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// A band with its rows in one order. In every field the first row is the highest bit.
#[derive(Clone, Copy, PartialEq)]
struct Band {
    rows: u32,
    /// For each stack, whether the box is among the houses.
    boxes: [u64; 3],
    /// Each column's three cells, three bits apart.
    columns: [u64; 9],
}

impl Outline {
    pub fn of_cells(cells: Cells) -> Self {
        Self { houses: Houses::none(), cells }
    }

    pub fn is_empty(self) -> bool {
        self.houses.is_empty() && self.cells.is_empty()
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.houses.meets(other.houses) | self.cells.meets(other.cells)
    }

    #[inline]
    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    /// Each house and each cell by itself.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let houses = self.houses.iter().map(|house| Self { houses: Houses::of(house), cells: Cells::none() });
        houses.chain(self.cells.iter().map(|cell| Self::of_cells(Cells::of(cell))))
    }

    pub fn transposed(self) -> Self {
        let house = |house: House| match (house.kind(), house.number()) {
            (HouseKind::Row, number) => House::column(number),
            (HouseKind::Column, number) => House::row(number),
            (HouseKind::Box, number) => House::block(number % 3 * 3 + number / 3),
        };
        Self {
            houses: self.houses.iter().map(house).collect(),
            cells: self.cells.iter().map(|cell| Cell::at(cell.column(), cell.row())).collect(),
        }
    }

    /// The one morph that stands for them all: that with its rows as early as they can be, then its
    /// columns, its boxes, and its cells in reading order.
    pub fn canonical(self) -> Self {
        Self::from_key(self.best_key().max(self.transposed().best_key()))
    }

    /// The same among the morphs that do not transpose.
    pub fn canonical_upright(self) -> Self {
        Self::from_key(self.best_key())
    }

    /// Rows, columns, boxes and cells in one number, the first row in its highest bit.
    fn from_key(key: u128) -> Self {
        let bits = key.reverse_bits() >> 20;
        Self { houses: Set(bits as u32) & Houses::ALL, cells: Set(bits >> 27) }
    }

    /// Once the rows are ordered, sorting the columns of each stack and then the stacks does the rest.
    fn best_key(self) -> u128 {
        let bands = [0, 1, 2].map(|band| self.arrangements(band));
        let mut best = 0;
        for (index, order) in ORDERS.iter().enumerate() {
            let is_alike = |earlier: &[usize; 3]| (0..3).all(|at| bands[earlier[at]] == bands[order[at]]);
            let [tops, middles, bottoms] = order.map(|band| &bands[band]);
            let rows = tops[0].rows << 6 | middles[0].rows << 3 | bottoms[0].rows;
            if rows < (best >> 99) as u32 || ORDERS[..index].iter().any(is_alike) {
                continue;
            }
            for top in tops {
                for middle in middles {
                    for bottom in bottoms {
                        best = best.max(u128::from(rows) << 99 | self.key([top, middle, bottom]));
                    }
                }
            }
        }
        best
    }

    /// The different orders of a band's rows in which those among the houses come first.
    fn arrangements(self, band: usize) -> Vec<Band> {
        let mut all: Vec<Band> = Vec::with_capacity(6);
        for order in ORDERS {
            let bits = |step: usize, has: &dyn Fn(usize) -> bool| {
                order.iter().fold(0, |bits, &row| bits << step | u64::from(has(3 * band + row)))
            };
            let arranged = Band {
                rows: bits(1, &|row| self.houses.contains(House::row(row))) as u32,
                boxes: [0, 1, 2].map(|stack| self.houses.contains(House::block(3 * band + stack)).into()),
                columns: std::array::from_fn(|column| {
                    bits(3, &|row| self.cells.contains(Cell::at(row, column)))
                }),
            };
            if matches!(arranged.rows, 0 | 0b100 | 0b110 | 0b111) && !all.contains(&arranged) {
                all.push(arranged);
            }
        }
        all
    }

    fn key(self, [top, middle, bottom]: [&Band; 3]) -> u128 {
        let falling = |[a, b, c]: [u64; 3]| [a.max(b).max(c), a.min(b).max(a.max(b).min(c)), a.min(b).min(c)];
        // A stack is eleven octal digits: its columns among the houses, its boxes, and its nine rows.
        let stacks = falling([0, 1, 2].map(|stack| {
            let [left, centre, right] = falling([0, 1, 2].map(|within| {
                let column = 3 * stack + within;
                let is_house = u64::from(self.houses.contains(House::column(column)));
                is_house << 30
                    | top.columns[column] << 18
                    | middle.columns[column] << 9
                    | bottom.columns[column]
            }));
            let boxes = top.boxes[stack] << 2 | middle.boxes[stack] << 1 | bottom.boxes[stack];
            left << 2 | centre << 1 | right | boxes << 27
        }));
        let across = |at: u32, width: u32| {
            stacks.iter().fold(0, |bits, stack| bits << width | stack >> at & ((1 << width) - 1))
        };
        let houses = across(30, 3) << 9 | across(29, 1) << 6 | across(28, 1) << 3 | across(27, 1);
        (0..9).rev().fold(u128::from(houses), |key, row| key << 9 | u128::from(across(3 * row, 3)))
    }

    /// The houses as a pattern file has them, such as `R14 C14 B9`.
    pub fn houses_text(self) -> String {
        let of_kind = |kind: HouseKind| {
            let numbers = (self.houses & kind.houses()).iter().map(|house| (house.number() + 1).to_string());
            let numbers: String = numbers.collect();
            (!numbers.is_empty()).then(|| format!("{}{numbers}", kind.letter().to_ascii_uppercase()))
        };
        HouseKind::ALL.into_iter().filter_map(of_kind).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(format!("{} {}", self.houses_text(), self.cells).trim())
    }
}

impl BitOr for Outline {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self { houses: self.houses | other.houses, cells: self.cells | other.cells }
    }
}

impl BitAnd for Outline {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self { houses: self.houses & other.houses, cells: self.cells & other.cells }
    }
}

impl Sub for Outline {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { houses: self.houses - other.houses, cells: self.cells - other.cells }
    }
}
