//! Templates: the ways to place one digit nine times.

use crate::grid::{Cells, Digit, Position};

/// Every template of every digit that agrees with a position.
#[derive(Clone, Debug)]
pub struct Templates {
    all: Vec<Cells>,
    starts: [usize; 10],
}

/// A *fill* places a digit in a band. It has one of 27 choices of a column in each box, and one of
/// six orders of the rows. These are its cells, by columns and order.
static FILLS: [[u32; 8]; 32] = {
    const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let mut fills = [[0; 8]; 32];
    let mut index = 0;
    while index < 27 * 6 * 3 {
        let (columns, order, block) = (index / 18, index / 3 % 6, index % 3);
        fills[columns][order] |= 1 << (9 * ORDERS[order][block] + 3 * block + columns / [1, 3, 9][block] % 3);
        index += 1;
    }
    fills
};

/// For each mini-row and each set of its cells, the fills that need no other of its cells.
static ALLOWED: [[Orders; 8]; 9] = {
    let mut allowed = [[[0; 32]; 8]; 9];
    let mut index = 0;
    while index < 9 * 8 * 27 * 6 {
        let (mini_row, cells, columns, order) = (index / 1296, index / 162 % 8, index / 6 % 27, index % 6);
        if FILLS[columns][order] >> (3 * mini_row) & 7 & !(cells as u32) == 0 {
            allowed[mini_row][cells][columns] |= 1 << order;
        }
        index += 1;
    }
    allowed
};

/// For the top band's columns, the eight ways to share the others between the middle and the bottom.
static BELOW: [[[u8; 2]; 8]; 27] = {
    let mut below = [[[0; 2]; 8]; 27];
    let mut index = 0;
    while index < 27 * 8 * 3 {
        let (top, way, stack) = (index / 24, index / 3 % 8, index % 3);
        let (unit, step) = ([1, 3, 9][stack], way >> stack & 1);
        below[top][way][0] += ((top / unit + 1 + step) % 3 * unit) as u8;
        below[top][way][1] += ((top / unit + 2 - step) % 3 * unit) as u8;
        index += 1;
    }
    below
};

/// For each choice of columns, a bit for each order.
type Orders = [u8; 32];

#[inline(always)]
fn fills_within(band: u32) -> Orders {
    let mut orders = [!0; 32];
    for (mini_row, allowed) in ALLOWED.iter().enumerate() {
        let allowed = &allowed[(band >> (3 * mini_row)) as usize & 7];
        orders.iter_mut().zip(allowed).for_each(|(orders, allowed)| *orders &= allowed);
    }
    orders
}

impl Templates {
    /// Lists the templates of a position.
    pub fn new(position: &Position) -> Self {
        fearless_simd::dispatch!(crate::simd::level(), _ => Self::list(position))
    }

    #[inline(always)]
    fn list(position: &Position) -> Self {
        let mut all = Vec::with_capacity(1024);
        let mut starts = [0; 10];
        // Sets of templates: each band's columns in bytes 4 to 6, and its orders in bytes 0 to 2.
        // Whether a set is empty is a toss-up, so it is written first and counted after.
        let mut sets = vec![0_u64; 256];
        for digit in Digit::all() {
            let [top, middle, bottom] = position.places(digit).bands();
            let [top, middle, bottom] = [fills_within(top), fills_within(middle), fills_within(bottom)];
            let mut tops =
                (0..27).fold(0_u32, |tops, columns| tops | u32::from(top[columns] != 0) << columns);
            let mut count = 0;
            while tops != 0 {
                let first = tops.trailing_zeros() as u8;
                tops &= tops - 1;
                for [second, third] in BELOW[usize::from(first)] {
                    let [a, b, c] = [
                        top[usize::from(first)],
                        middle[usize::from(second % 32)],
                        bottom[usize::from(third % 32)],
                    ];
                    sets[count] = u64::from_le_bytes([a, b, c, 0, first, second, third, 0]);
                    count += usize::from((b != 0) & (c != 0));
                }
            }
            // Each set gives its first template, and leaves the rest as three smaller sets.
            let mut next = 0;
            while next < count {
                if count + 3 > sets.len() {
                    sets.resize(2 * count, 0);
                }
                let (mut set, mut bands) = (sets[next], [0; 3]);
                for (band, cells) in bands.iter_mut().enumerate() {
                    let (columns, orders) = (set >> (32 + 8 * band), set & 0xff << (8 * band));
                    *cells = FILLS[columns as usize % 32][orders.trailing_zeros() as usize % 8];
                    let rest = orders & (orders - 1);
                    sets[count] = set ^ orders ^ rest;
                    count += usize::from(rest != 0);
                    set ^= rest;
                }
                all.push(Cells::from_bands(bands));
                next += 1;
            }
            starts[digit.index() + 1] = all.len();
        }
        Self { all, starts }
    }

    /// The templates of a digit. Each has nine cells, placed ones included.
    #[inline]
    pub fn of(&self, digit: Digit) -> &[Cells] {
        &self.all[self.starts[digit.index()]..self.starts[digit.index() + 1]]
    }

    /// The templates of a digit that pass through one of `cells`.
    #[inline]
    pub fn through(&self, digit: Digit, cells: Cells) -> impl Iterator<Item = Cells> + Clone + '_ {
        // Whether one does is a toss-up, so it is written first and counted after.
        let (mut through, mut count) = (self.of(digit).to_vec(), 0);
        for &template in self.of(digit) {
            through[count] = template;
            count += usize::from(template.meets(cells));
        }
        through.truncate(count);
        through.into_iter()
    }
}
