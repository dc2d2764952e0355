//! Every morph of an outline that lies within given houses and cells.
//!
//! The outline's rows are given places first. Each narrows, for every column of the outline, the
//! columns where all its cells so far are allowed, and few of the 1,296 orders of rows get far.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::budget::{Budget, GaveUp};
use crate::grid::{Cell, Cells, House, Houses, Outline, Set};

/// A row that the outline uses, or a band of which it uses only boxes. The same for columns.
#[derive(Clone, Copy, Debug)]
struct Line {
    /// Its number in the outline, or `None` for such a band.
    number: Option<usize>,
    chute: usize,
    /// The lines across that have one of its cells.
    cells: u16,
    is_house: bool,
    /// An earlier line that could change places with it. It is put after that one.
    twin: Option<usize>,
}

/// The order in which an outline's lines get their places, when it is not transposed.
#[derive(Clone, Debug)]
struct Plan {
    rows: Vec<Line>,
    columns: Vec<Line>,
    boxes: Houses,
}

/// An outline, ready to be looked for.
#[derive(Clone, Debug)]
pub struct Placements {
    plans: Vec<Plan>,
    cells: usize,
}

type Flow = Result<ControlFlow<()>, GaveUp>;

fn row_of(cells: Cells, row: usize) -> u16 {
    (cells.0 >> (9 * row)) as u16 & 0o777
}

/// A row's cells in each of its boxes, the most first.
fn profile(row: u16) -> [u32; 3] {
    let mut counts = [0, 3, 6].map(|shift| (row >> shift & 7).count_ones());
    counts.sort_unstable_by_key(|&count| Reverse(count));
    counts
}

/// The rows that an outline uses, band by band, those with the most cells first.
fn lines(outline: Outline) -> Vec<Line> {
    let mut bands = [0, 1, 2].map(|band| {
        let facts = |row| (row_of(outline.cells, row), outline.houses.contains(House::row(row)));
        let mut rows: Vec<usize> = (3 * band..3 * band + 3).filter(|&row| facts(row) != (0, false)).collect();
        rows.sort_by_key(|&row| Reverse((facts(row).0.count_ones(), facts(row))));
        let likeness =
            (rows.iter().map(|&row| facts(row)).collect::<Vec<_>>(), outline.houses.0 >> (18 + 3 * band) & 7);
        (likeness, band, rows)
    });
    bands.sort_by_key(|(likeness, ..)| {
        Reverse((likeness.0.iter().map(|(cells, _)| cells.count_ones()).sum::<u32>(), likeness.clone()))
    });
    let (mut lines, mut start) = (Vec::new(), 0);
    for (index, (likeness @ (facts, boxes), chute, rows)) in bands.iter().enumerate() {
        let twin_band = (index > 0 && bands[index - 1].0 == *likeness).then_some(start);
        start = lines.len();
        for (at, (&row, &(cells, is_house))) in rows.iter().zip(facts).enumerate() {
            let twin =
                if at == 0 { twin_band } else { (facts[at - 1] == facts[at]).then(|| lines.len() - 1) };
            lines.push(Line { number: Some(row), chute: *chute, cells, is_house, twin });
        }
        if rows.is_empty() && *boxes != 0 {
            lines.push(Line { number: None, chute: *chute, cells: 0, is_house: false, twin: twin_band });
        }
    }
    lines
}

impl Placements {
    pub fn new(outline: Outline) -> Self {
        let plan = |outline: Outline| Plan {
            rows: lines(outline),
            columns: lines(outline.transposed()),
            boxes: Set(outline.houses.0 & 0o777 << 18),
        };
        let mut plans = vec![plan(outline)];
        if outline.canonical_upright() != outline.transposed().canonical_upright() {
            plans.push(plan(outline.transposed()));
        }
        Self { plans, cells: outline.cells.len() }
    }

    /// Hands each placement to `found`, until it says to stop. A symmetric outline may give one
    /// placement several times.
    pub fn each(
        &self,
        within: Outline,
        budget: &mut Budget,
        found: &mut dyn FnMut(Outline, &mut Budget) -> Flow,
    ) -> Flow {
        if within.cells.len() < self.cells {
            return Ok(ControlFlow::Continue(()));
        }
        let allowed: [u16; 9] = std::array::from_fn(|row| row_of(within.cells, row));
        let profiles = allowed.map(profile);
        for plan in &self.plans {
            let mut fitting = [0; 9];
            for (line, fitting) in plan.rows.iter().zip(&mut fitting) {
                let needed = profile(line.cells);
                let fits = |&row: &usize| (0..3).all(|at| needed[at] <= profiles[row][at]);
                let houses = if line.is_house { within.houses.0 as u16 } else { 0o777 };
                *fitting = houses & (0..9).filter(fits).map(|row| 1 << row).sum::<u16>();
            }
            let (leftmost, rows, columns) = Default::default();
            let mut search =
                Search { plan, within, allowed, fitting, leftmost, rows, columns, budget, found };
            if search.row(0, [0o777; 9])?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// The places given so far to the rows, or to the columns.
#[derive(Default)]
struct Axis {
    /// In the plan's order.
    places: [usize; 9],
    /// For each line of the plan, the places that the lines before it have, and their chutes.
    taken: [u16; 10],
    taken_chutes: [u16; 10],
    /// By the outline's own numbers.
    lines: [usize; 9],
    chutes: [usize; 3],
}

impl Axis {
    /// The places that are left for the line of this index, as bits.
    fn free(&self, lines: &[Line], index: usize) -> u16 {
        let line = lines[index];
        // The lines of a chute stand together.
        let free = match index.checked_sub(1).is_some_and(|last| lines[last].chute == line.chute) {
            true => 7 << (3 * self.chutes[line.chute]) & !self.taken[index],
            false => !self.taken_chutes[index] & if line.number.is_some() { 0o777 } else { 0o111 },
        };
        line.twin.map_or(free, |twin| free & !0 << self.places[twin])
    }

    fn put(&mut self, line: Line, index: usize, place: usize) {
        self.places[index] = place;
        self.chutes[line.chute] = place / 3;
        self.taken[index + 1] = self.taken[index] | 1 << place;
        self.taken_chutes[index + 1] = self.taken_chutes[index] | 7 << (place / 3 * 3);
        if let Some(number) = line.number {
            self.lines[number] = place;
        }
    }
}

struct Search<'a> {
    plan: &'a Plan,
    within: Outline,
    /// The cells of `within`, row by row.
    allowed: [u16; 9],
    /// For each row of the plan, the rows that have room for it.
    fitting: [u16; 9],
    /// For each column of the plan, its cells if it went to the first, with the rows as they are.
    leftmost: [Cells; 9],
    rows: Axis,
    columns: Axis,
    budget: &'a mut Budget,
    found: &'a mut dyn FnMut(Outline, &mut Budget) -> Flow,
}

fn bits(mut rest: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
        rest &= rest - 1;
        Some(lowest)
    })
}

impl Search<'_> {
    /// `open` has, for each column of the outline, the columns that it may still go to.
    fn row(&mut self, index: usize, open: [u16; 9]) -> Flow {
        let Some(&line) = self.plan.rows.get(index) else {
            let rows = self.plan.rows.iter().zip(self.rows.places).filter(|(line, _)| line.is_house);
            let houses = rows.map(|(_, place)| House::row(place)).collect();
            for (leftmost, line) in self.leftmost.iter_mut().zip(&self.plan.columns) {
                *leftmost = bits(line.cells).map(|row| Cell::at(self.rows.lines[row], 0)).collect();
            }
            return self.column(0, &open, Outline { houses, cells: Cells::none() });
        };
        for place in bits(self.fitting[index] & self.rows.free(&self.plan.rows, index)) {
            self.budget.step()?;
            let mut open = open;
            bits(line.cells).for_each(|column| open[column] &= self.allowed[place]);
            let stacks = |columns: u16| (columns | columns >> 1 | columns >> 2) & 0o111;
            if open.chunks(3).any(|stack| stacks(stack[0]) & stacks(stack[1]) & stacks(stack[2]) == 0) {
                continue;
            }
            self.rows.put(line, index, place);
            if self.row(index + 1, open)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Inlined, so that a whole placement costs no further call.
    #[inline(always)]
    fn column(&mut self, index: usize, open: &[u16; 9], placed: Outline) -> Flow {
        if index < self.plan.columns.len() {
            return self.place_column(index, open, placed);
        }
        let block =
            |own: House| 3 * self.rows.chutes[own.number() / 3] + self.columns.chutes[own.number() % 3];
        let houses = placed.houses | self.plan.boxes.iter().map(block).map(House::block).collect();
        if !houses.is_subset(self.within.houses) {
            return Ok(ControlFlow::Continue(()));
        }
        (self.found)(Outline { houses, ..placed }, self.budget)
    }

    fn place_column(&mut self, index: usize, open: &[u16; 9], placed: Outline) -> Flow {
        let (line, leftmost) = (self.plan.columns[index], self.leftmost[index]);
        let open_here = line.number.map_or(0o777, |number| open[number]);
        for place in bits(open_here & self.columns.free(&self.plan.columns, index)) {
            self.budget.step()?;
            self.columns.put(line, index, place);
            let more = Outline {
                houses: Set(u32::from(line.is_house) << (9 + place)),
                cells: Set(leftmost.0 << place),
            };
            if self.column(index + 1, open, placed | more)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
