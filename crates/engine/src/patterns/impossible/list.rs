//! eleven's 630: the minimal sets of cells in two bands that three digits cannot fill, with at most
//! three cells in a house. They are enumerated when they are first asked for.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::grid::{Cells, Outline, Set};
use crate::solve::{Budget, Colouring};

const TWO_BANDS: Cells = Set((1 << 54) - 1);

/// One of the 630.
pub struct Listed {
    /// As on the forum: `EL13c290` is the 290th with 13 cells.
    pub name: String,
    /// In rows 1 to 6, as late in reading order as a morph can put them.
    pub cells: Cells,
}

/// By size, and then in the order of their names.
pub static LIST: LazyLock<Vec<Listed>> = LazyLock::new(|| {
    let mut all: Vec<Cells> = enumerate().into_iter().collect();
    all.sort_unstable_by_key(|&cells| rank(cells));
    let mut list = Vec::new();
    for of_size in all.chunk_by(|one, other| one.len() == other.len()) {
        let size = of_size[0].len();
        // His EL10c11 has four cells in a box, and its number is passed over.
        let numbers = (1..).filter(|&number| (size, number) != (10, 11));
        list.extend(
            of_size.iter().zip(numbers).map(|(&cells, n)| Listed { name: format!("EL{size}c{n}"), cells }),
        );
    }
    list
});

/// Orders forms of one size as their 81 characters do, with `.` before `X`.
fn rank(cells: Cells) -> (usize, u128) {
    (cells.len(), cells.0.reverse_bits())
}

/// The least form within rows 1 to 6, if some morph puts the cells there.
fn least_form(cells: Cells) -> Option<Cells> {
    let upright = |cells: Cells| {
        let [top, middle, bottom] = cells.bands();
        let two = [[top, middle, bottom], [top, bottom, middle], [middle, bottom, top]];
        let cells = Cells::from_bands(two.into_iter().find(|bands| bands[2] == 0)?);
        // The cells come last where the gaps come first.
        Some(TWO_BANDS - Outline::of_cells(TWO_BANDS - cells).canonical_upright().cells)
    };
    let ways = [cells, Outline::of_cells(cells).transposed().cells];
    ways.into_iter().filter_map(upright).min_by_key(|&form| rank(form))
}

/// The one of the 630 that these cells are a morph of.
pub fn listed(cells: Cells) -> Option<&'static Listed> {
    let form = rank(least_form(cells)?);
    LIST.binary_search_by_key(&form, |listed| rank(listed.cells)).ok().map(|index| &LIST[index])
}

/// The cells of one band, with a number for each column in four bits.
struct Band {
    cells: u32,
    /// The cells that the column has.
    has: u64,
    /// Those that it must have in the other band, for each of these to see three cells.
    needs: u64,
    /// Each way to fill it, up to relabelling: nine bits of columns for each digit.
    fillings: Vec<u32>,
}

/// The highest of each column's four bits.
const HIGH: u64 = 0x8_8888_8888;

/// `seen` has the cells that see each digit. A digit is used only after those before it.
fn fill(rest: Cells, seen: [Cells; 3], columns: u32, fillings: &mut Vec<u32>) {
    let Some(cell) = rest.first() else { return fillings.push(columns) };
    let is_next = |&digit: &usize| digit == 0 || !seen[digit - 1].is_empty();
    for digit in (0..3).filter(is_next).filter(|&digit| !seen[digit].contains(cell)) {
        let mut seen = seen;
        seen[digit] |= cell.peers();
        fill(rest.without(cell), seen, columns | 1 << (9 * digit + cell.column()), fillings);
    }
}

/// A filling under each of the six orders of its digits.
fn relabelled(filling: u32) -> [u32; 6] {
    let [a, b, c] = [0, 9, 18].map(|shift| filling >> shift & 0o777);
    [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]].map(|[a, b, c]| a | b << 9 | c << 18)
}

impl Band {
    fn new(bits: u32) -> Self {
        let (cells, mut has, mut needs) = (Cells::from_bands([bits, 0, 0]), 0, [0; 9]);
        for cell in cells {
            has += 1 << (4 * cell.column());
            needs[cell.column()] =
                needs[cell.column()].max(3_usize.saturating_sub((cell.peers() & cells).len()));
        }
        let needs = needs.iter().rev().fold(0, |all, &count| all << 4 | count as u64);
        let mut fillings = Vec::new();
        fill(cells, [Cells::none(); 3], 0, &mut fillings);
        Self { cells: bits, has, needs, fillings }
    }

    /// Whether no column whose highest bit is set in `columns` has more cells than the one before it.
    fn falls_in(&self, columns: u64) -> bool {
        ((self.has << 4 | HIGH) - self.has) & columns == columns
    }

    /// Whether together every cell sees three others, as in any minimal set, and no column has four.
    fn fits(&self, other: &Self) -> bool {
        let at_least = |has: u64, needs: u64| (has | HIGH) - needs;
        let room = at_least(0x3_3333_3333, self.has + other.has);
        at_least(self.has, other.needs) & at_least(other.has, self.needs) & room & HIGH == HIGH
    }
}

/// Tries one band of each form above every band that has no more cells.
fn enumerate() -> HashSet<Cells> {
    let rows: Vec<u32> = (0..512_u32).filter(|row| row.count_ones() <= 3).collect();
    let mut bands = Vec::new();
    for (at, first) in rows.iter().enumerate() {
        for (at, second) in rows[..=at].iter().enumerate() {
            let all = rows[..=at].iter().map(|third| first | second << 9 | third << 18);
            let fits =
                |cells: &u32| (0..3).all(|stack| (cells & 0o007_007_007 << (3 * stack)).count_ones() <= 3);
            bands.extend(all.filter(fits).map(Band::new));
        }
    }
    bands.sort_by_key(|band| band.cells.count_ones());
    // Some morph of every band has no column with more cells than the one before it in its box.
    let is_sorted = |band: &&Band| band.falls_in(0x8_8088_0880);
    let form =
        |band: &Band| Outline::of_cells(Cells::from_bands([band.cells, 0, 0])).canonical_upright().cells;
    let tops: HashSet<Cells> = bands.iter().filter(is_sorted).map(form).collect();
    let mut found = HashSet::new();
    for top in tops.into_iter().map(|cells| Band::new(cells.bands()[0])) {
        // Columns that are alike above can change places, so one order of them below will do.
        let column = |number: usize| top.cells >> number & 0o001_001_001;
        let alike = (1..9).filter(|&number| number % 3 != 0 && column(number) == column(number - 1));
        let alike: u64 = alike.map(|number| 8 << (4 * number)).sum();
        let above: Vec<u32> = top.fillings.iter().copied().flat_map(relabelled).collect();
        let smaller = bands.partition_point(|band| band.cells.count_ones() <= top.cells.count_ones());
        for bottom in bands[..smaller].iter().filter(|bottom| top.fits(bottom) && bottom.falls_in(alike)) {
            let cells = Cells::from_bands([top.cells, bottom.cells, 0]);
            if above.iter().any(|above| bottom.fillings.iter().any(|below| above & below == 0)) {
                continue;
            }
            if Colouring::is_minimal_unfillable(cells, 3, &mut Budget::default()) == Ok(true) {
                found.extend(least_form(cells));
            }
        }
    }
    found
}
