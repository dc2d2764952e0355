//! Templates: the ways to place one digit nine times.

use crate::grid::{Cells, Digit, Position};

/// Every template of every digit that agrees with a position.
#[derive(Clone, Debug)]
pub struct Templates {
    all: Vec<Cells>,
    starts: [usize; 10],
}

/// One way to place a digit in a band: its three cells, and their columns.
#[derive(Clone, Copy)]
struct BandFill {
    cells: u32,
    columns: u32,
}

impl Templates {
    /// Lists the templates of a position.
    pub fn new(position: &Position) -> Self {
        let mut all = Vec::with_capacity(1024);
        let mut starts = [0; 10];
        let mut fills = [const { Vec::new() }; 2];
        for digit in Digit::all() {
            let [top, middle, bottom] = position.places(digit).bands();
            band_fills(top, &mut fills[0]);
            band_fills(middle, &mut fills[1]);
            for upper in &fills[0] {
                for lower in fills[1].iter().filter(|lower| lower.columns & upper.columns == 0) {
                    // Two bands leave the third one column in each box.
                    let left = bottom & ((0o777 ^ upper.columns ^ lower.columns) * 0o001_001_001);
                    each_fill(left, |cells| all.push(Cells::from_bands([upper.cells, lower.cells, cells])));
                }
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
    pub(crate) fn through(&self, digit: Digit, cells: Cells) -> impl Iterator<Item = Cells> + Clone + '_ {
        self.of(digit).iter().copied().filter(move |template| template.meets(cells))
    }
}

fn band_fills(band: u32, fills: &mut Vec<BandFill>) {
    fills.clear();
    each_fill(band, |cells| {
        fills.push(BandFill { cells, columns: (cells | cells >> 9 | cells >> 18) & 0o777 })
    });
}

/// Calls `found` with every three cells of `band` that lie in three rows and three boxes.
#[inline]
fn each_fill(band: u32, mut found: impl FnMut(u32)) {
    let outside_box = |cell: u32| !(0o007_007_007 << (cell.trailing_zeros() % 9 / 3 * 3));
    for first in bits(band & 0o777) {
        let rest = band & outside_box(first);
        for second in bits(rest & 0o777_000) {
            bits(rest & outside_box(second) & 0o777_000_000).for_each(|third| found(first | second | third));
        }
    }
}

#[inline]
fn bits(mut rest: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = rest & rest.wrapping_neg();
        rest ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}
