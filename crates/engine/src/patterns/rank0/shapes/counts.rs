//! What the count of links and truths at each candidate forces.
//!
//! No candidate may lie in more truths than links, and one that stays may not lie in more links than truths.
//! A candidate has four sets, so the second rule is the first with "not a link" for "link" and "not a truth"
//! for "truth". Each rule has one half of a vector, and the same instructions apply both.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::goal::{Goal, Scope};
use crate::grid::{Candidate, Cells, Constraint, Digit, Digits, HouseKind, Houses};
use crate::solve::rows_of;

/// Two sets of cells, each as its three bands and a spare word. For links, they are the cells whose set may be
/// one, and those whose set may be none. For truths, those whose set must be one, and those whose set cannot.
type Halves<S> = u32x8<S>;

/// Element n holds the cells that lie in more than n of four sets.
type Tally<S> = [Halves<S>; 4];

/// What is decided so far.
#[derive(Clone, Copy)]
pub(super) struct Choices<S: Simd> {
    /// For each digit, its rows, columns and boxes.
    links: [[Halves<S>; 3]; 9],
    link_cells: Halves<S>,
    truth_cells: Halves<S>,
}

/// What the choices must meet.
pub(super) struct Counts<'a, S: Simd> {
    simd: S,
    goal: &'a Goal,
    digits: Digits,
    /// The truth rows and the truth columns.
    in_lines: [Halves<S>; 2],
    /// For each digit, its candidates, and those that must lie in as many links as truths.
    ruled: [Halves<S>; 9],
    /// Those that must lie in more. It is as if they had one more truth.
    demanded: [Halves<S>; 9],
}

#[inline(always)]
fn halves<S: Simd>(simd: S, first: Cells, second: Cells) -> Halves<S> {
    let ([a, b, c], [d, e, f]) = (first.bands(), second.bands());
    u32x8::load_array(simd, [a, b, c, 0, d, e, f, 0])
}

#[inline(always)]
fn first_half<S: Simd>(halves: Halves<S>) -> Cells {
    let [top, middle, bottom, ..] = halves.to_array();
    Cells::from_bands([top, middle, bottom]) & Cells::ALL
}

#[inline(always)]
fn swapped<S: Simd>(halves: Halves<S>) -> Halves<S> {
    let (first, second) = halves.split();
    second.combine(first)
}

#[inline(always)]
fn is_empty<S: Simd>(halves: Halves<S>) -> bool {
    halves.simd_eq(0).all_true()
}

/// The sets of these cells are truths, and no others are.
#[inline(always)]
fn just<S: Simd>(simd: S, cells: Cells) -> Halves<S> {
    halves(simd, cells, !cells)
}

#[inline(always)]
fn tally<S: Simd>([a, b, c, d]: [Halves<S>; 4]) -> Tally<S> {
    let (any, both) = ([a | b, c | d], [a & b, c & d]);
    [
        any[0] | any[1],
        both[0] | both[1] | (any[0] & any[1]),
        (both[0] & any[1]) | (both[1] & any[0]),
        both[0] & both[1],
    ]
}

/// The cells that lie in more sets of the first tally than of the second.
#[inline(always)]
fn exceeds<S: Simd>(one: &Tally<S>, other: &Tally<S>) -> Halves<S> {
    (one[0] & !other[0]) | (one[1] & !other[1]) | (one[2] & !other[2]) | (one[3] & !other[3])
}

/// The whole of each row, each column and each box that has one of these cells.
#[inline(always)]
fn houses_of<S: Simd>(cells: Halves<S>) -> [Halves<S>; 3] {
    #[inline(always)]
    fn in_all_rows<S: Simd>(row: Halves<S>) -> Halves<S> {
        row | row << 9 | row << 18
    }
    let in_band = (cells | cells >> 9 | cells >> 18) & 0o777;
    let in_two = in_band | in_band.slide_within_blocks::<1>(in_band);
    let boxes = (in_band | in_band >> 1 | in_band >> 2) & 0o111;
    [
        rows_of(cells),
        in_all_rows(in_two | in_two.slide_within_blocks::<2>(in_two)),
        in_all_rows((boxes << 3) - boxes),
    ]
}

impl<S: Simd> Choices<S> {
    /// With nothing decided but that `lines` are no links.
    #[inline(always)]
    pub fn new(simd: S, scope: &Scope, lines: Houses) -> Self {
        let [rows, columns, boxes] = HouseKind::ALL.map(|kind| !lines.cells_of(kind));
        let links = [
            halves(simd, rows, Cells::ALL),
            halves(simd, columns, Cells::ALL),
            halves(simd, boxes, Cells::ALL),
        ];
        Self {
            links: [links; 9],
            link_cells: halves(simd, scope.link_cells, Cells::ALL),
            truth_cells: halves(simd, Cells::none(), !scope.truth_cells),
        }
    }

    /// Decides whether a set is a link.
    #[inline(always)]
    pub fn choose(&mut self, set: Constraint, is_link: bool) {
        let (sets, cells) = match set {
            Constraint::House(house, digit) => {
                (&mut self.links[digit.index()][house.kind() as usize], house.cells())
            }
            Constraint::Cell(cell) => (&mut self.link_cells, Cells::of(cell)),
        };
        let barred = halves(sets.simd, cells, Cells::none());
        *sets &= !if is_link { swapped(barred) } else { barred };
    }

    /// Of a digit's rows, columns and boxes, and of the cells.
    #[inline(always)]
    fn links_of(&self, digit: Digit) -> [Halves<S>; 4] {
        let [rows, columns, boxes] = self.links[digit.index()];
        [rows, columns, boxes, self.link_cells]
    }

    /// The cells that may be links.
    #[inline(always)]
    pub fn possible_link_cells(&self) -> Cells {
        first_half(self.link_cells)
    }

    #[inline(always)]
    pub fn link_cells(&self) -> Cells {
        !first_half(swapped(self.link_cells))
    }

    #[inline(always)]
    pub fn truth_cells(&self) -> Cells {
        first_half(self.truth_cells)
    }

    /// The houses in which a digit is a link.
    #[inline(always)]
    pub fn link_houses(&self, digit: Digit) -> Houses {
        let mut houses = Houses::none();
        for (kind, links) in HouseKind::ALL.into_iter().zip(self.links[digit.index()]) {
            houses |= (!first_half(swapped(links))).houses() & kind.houses();
        }
        houses
    }

    /// Whether the choice of each of a candidate's three houses is still open.
    #[inline(always)]
    pub fn open_houses(&self, Candidate { cell, digit }: Candidate) -> [bool; 3] {
        let mut open = [false; 3];
        for (open, links) in open.iter_mut().zip(self.links[digit.index()]) {
            *open = (links & swapped(links)).as_slice()[cell.index() / 27] >> (cell.index() % 27) & 1 == 1;
        }
        open
    }

    /// How many links there are.
    #[inline(always)]
    pub fn links(&self, digits: Digits) -> usize {
        let (simd, none) = (self.link_cells.simd, Cells::none());
        // One cell of each row, each column and each box, and no cell twice. The first column's is moved past the band.
        let in_rows = halves(simd, none, Cells::from_bands([0o001_001_001; 3]));
        let in_columns = halves(simd, none, Cells::from_bands([0o776, 0, 0]));
        let in_first_column = halves(simd, none, Cells::from_bands([1, 0, 0]));
        let in_boxes = halves(simd, none, Cells::from_bands([0o222_000; 3]));
        let mut counts = (!self.link_cells & halves(simd, none, Cells::ALL)).count_ones();
        for digit in digits {
            let [rows, columns, boxes] = self.links[digit.index()];
            let first_column = (!columns & in_first_column) << 27;
            counts += ((!rows & in_rows) | (!columns & in_columns) | (!boxes & in_boxes) | first_column)
                .count_ones();
        }
        counts.reduce_sum() as usize
    }
}

impl<'a, S: Simd> Counts<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, goal: &'a Goal, digits: Digits, lines: Houses) -> Self {
        let in_lines =
            [just(simd, lines.cells_of(HouseKind::Row)), just(simd, lines.cells_of(HouseKind::Column))];
        let mut counts =
            Self { simd, goal, digits, in_lines, ruled: [in_lines[0]; 9], demanded: [in_lines[0]; 9] };
        for digit in digits {
            counts.ruled[digit.index()] = halves(simd, goal.candidates[digit], goal.staying[digit]);
            counts.demand(digit, Cells::none());
        }
        counts
    }

    /// Of this digit, these cells must lose it, and those that are sure to.
    #[inline(always)]
    pub fn demand(&mut self, digit: Digit, cells: Cells) {
        self.demanded[digit.index()] = just(self.simd, cells | self.goal.sure[digit]);
    }

    /// From now on this candidate must stay.
    #[inline(always)]
    pub fn keep(&mut self, Candidate { cell, digit }: Candidate) {
        self.ruled[digit.index()] |= halves(self.simd, Cells::none(), Cells::of(cell));
    }

    #[inline(always)]
    fn truths(&self, choices: &Choices<S>, digit: Digit) -> Tally<S> {
        tally([self.in_lines[0], self.in_lines[1], choices.truth_cells, self.demanded[digit.index()]])
    }

    /// The cells that must keep a digit.
    #[inline(always)]
    pub fn kept(&self, digit: Digit) -> Cells {
        first_half(swapped(self.ruled[digit.index()]))
    }

    /// The cells in which a digit could lie in one more link than it has to.
    #[inline(always)]
    pub fn spare(&self, choices: &Choices<S>, digit: Digit) -> Cells {
        first_half(exceeds(&tally(choices.links_of(digit)), &self.truths(choices, digit)))
    }

    /// The cells in which a digit has too few links so far, and those in which three or four choices are open.
    #[inline(always)]
    pub fn uncovered(&self, choices: &Choices<S>, digit: Digit) -> (Cells, Cells) {
        let (mut sure, mut open) = (choices.links_of(digit), choices.links_of(digit));
        for (sure, open) in sure.iter_mut().zip(&mut open) {
            (*sure, *open) = (!swapped(*sure), *sure & swapped(*sure));
        }
        let uncovered = exceeds(&self.truths(choices, digit), &tally(sure)) & self.ruled[digit.index()];
        (first_half(uncovered), first_half(tally(open)[2]))
    }

    /// Draws what the counts force. False if they cannot be met. Only the `changed` digits have
    /// anything new to give.
    #[inline(always)]
    pub fn propagate(&self, choices: &mut Choices<S>, mut changed: Digits) -> bool {
        let (first, second) =
            (halves(self.simd, Cells::ALL, Cells::none()), halves(self.simd, Cells::none(), Cells::ALL));
        let mut round = Digits::none();
        loop {
            if round.is_empty() {
                round = changed & self.digits;
            }
            let Some(digit) = round.first() else { return true };
            round.remove(digit);
            changed.remove(digit);
            // No cell is both a truth and a link.
            choices.link_cells &= !(choices.truth_cells & first);
            choices.truth_cells |= !choices.link_cells & second;
            let (sets, ruled) = (choices.links_of(digit), self.ruled[digit.index()]);
            let (links, truths) = (tally(sets), self.truths(choices, digit));
            let neither = !(choices.link_cells | swapped(choices.link_cells));
            // A candidate with none to spare needs every link left to it, and can have no further truth.
            let tight = ruled & !exceeds(&links, &truths);
            let mut forced = [tight; 3];
            let (mut houses, mut clash) =
                (u32x8::splat(self.simd, 0), (exceeds(&truths, &links) | neither) & ruled);
            for ((forced, sets), whole) in forced.iter_mut().zip(sets).zip(houses_of(tight)) {
                *forced = whole & sets & swapped(sets);
                houses |= *forced;
                clash |= *forced & swapped(*forced);
            }
            if !is_empty(clash) {
                return false;
            }
            for (sets, forced) in choices.links[digit.index()].iter_mut().zip(forced) {
                *sets &= !swapped(forced);
            }
            changed.0 |= u16::from(!is_empty(houses)) << digit.index();
            let links = tight & choices.link_cells & swapped(choices.link_cells);
            let truths = tight & !(choices.truth_cells | swapped(choices.truth_cells));
            if !is_empty(links | truths) {
                choices.link_cells &= !swapped(links);
                choices.truth_cells |= swapped(truths);
                changed |= self.goal.digits_in(first_half(links | truths | swapped(links | truths)));
            }
        }
    }
}
