//! The "exactly one" equations, seen from the solution.
//!
//! A direction gives each false candidate a weight and takes as much from the true digit of its
//! cell. Cells then keep their sums, and what is left is one equation for each digit in a house.

use std::ops::Range;

use crate::grid::{
    Candidate, Candidates, Cell, Cells, Constraint, Digit, Digits, House, HouseKind, Houses, Set,
};
use crate::patterns::rank0::weights::{Weights, index_of};

/// A bar on what a certificate may do.
#[derive(Clone, Copy)]
pub enum Limit {
    NoTruth(Constraint),
    NoLink(Constraint),
    /// A false candidate that may not be removed.
    Keep(Candidate),
}

/// The equations in which a variable counts +1, and those in which it counts -1.
#[derive(Clone, Copy)]
pub struct Column {
    pub plus: [u8; 3],
    pub minus: [u8; 3],
}

/// Equations "sum = 0" over variables that may not be negative. The number `equations` itself
/// stands for no equation, so that every column has six entries.
pub struct Cone {
    pub equations: usize,
    pub columns: Vec<Column>,
}

impl Column {
    #[inline(always)]
    pub fn dot<T: Copy + std::ops::Add<Output = T> + std::ops::Sub<Output = T>>(&self, values: &[T]) -> T {
        let sum =
            |[a, b, c]: [u8; 3]| values[usize::from(a)] + values[usize::from(b)] + values[usize::from(c)];
        sum(self.plus) - sum(self.minus)
    }

    #[inline(always)]
    pub fn add_to<T: Copy + std::ops::AddAssign + std::ops::SubAssign>(&self, sums: &mut [T], value: T) {
        for entry in 0..3 {
            sums[usize::from(self.plus[entry])] += value;
            sums[usize::from(self.minus[entry])] -= value;
        }
    }
}

impl Cone {
    /// The same variables under some of the equations.
    pub fn with_only(&self, kept: &[usize]) -> Self {
        let mut numbers = [kept.len() as u8; 256];
        kept.iter().enumerate().for_each(|(new, &old)| numbers[old] = new as u8);
        let renumber = |equations: [u8; 3]| equations.map(|old| numbers[usize::from(old)]);
        let columns = self
            .columns
            .iter()
            .map(|column| Column { plus: renumber(column.plus), minus: renumber(column.minus) });
        Self { equations: kept.len(), columns: columns.collect() }
    }
}

/// A cone, and what its equations mean on the board.
pub struct Problem {
    pub cone: Cone,
    sets: Vec<Constraint>,
    /// The true candidates of the open cells.
    truth: Candidates,
    /// The first columns are these. The rest stand for limits.
    false_candidates: Candidates,
}

impl Problem {
    pub fn new(candidates: &Candidates, solution: &Candidates, digits: Digits, limits: &[Limit]) -> Self {
        let houses = |digit: Digit| {
            let houses = (candidates[digit] & solution[digit]).houses();
            match (digits.contains(digit), limits) {
                (false, _) => Houses::none(),
                (true, []) => houses - implied_lines(houses),
                (true, _) => houses,
            }
        };
        Self::with(
            candidates,
            solution,
            std::array::from_fn(|digit| houses(Digit::from_index(digit))),
            limits,
        )
    }

    /// For all digits and no limits. The equations of all digits in a house add up to zero, so in each box,
    /// band and stack those of one digit follow from the rest: first its box, then the other digits'
    /// implied lines, and from those its own lines.
    pub fn with_fewest_equations(candidates: &Candidates, solution: &Candidates) -> Self {
        let truth = *candidates & *solution;
        let mut houses: [Houses; 9] = std::array::from_fn(|digit| truth[Digit::from_index(digit)].houses());
        houses = houses.map(|houses| houses - implied_lines(houses));
        for group in CHUTES.into_iter().chain(HouseKind::Box.houses().iter().map(Houses::of)) {
            let most = houses.iter_mut().max_by_key(|houses| (**houses & group).0);
            most.into_iter().for_each(|houses| *houses -= group);
        }
        Self::with(candidates, solution, houses, &[])
    }

    /// With an equation for each digit in each of its `houses`.
    fn with(candidates: &Candidates, solution: &Candidates, houses: [Houses; 9], limits: &[Limit]) -> Self {
        let truth = *candidates & *solution;
        let nowhere = [houses.iter().map(|houses| houses.len()).sum::<usize>() as u8; 3];
        // A row as long as any index of a house spares the checks.
        let (mut sets, mut numbers) = (Vec::with_capacity(243), [[nowhere[0]; 32]; 9]);
        for (digit, houses) in Digit::all().zip(houses) {
            for house in houses {
                numbers[digit.index()][house.index() % 32] = sets.len() as u8;
                sets.push(Constraint::House(house, digit));
            }
        }
        let around = |cell: Cell, digit: Digit| {
            let ([row, column, block], numbers) = (cell.houses(), &numbers[digit.index()]);
            [numbers[row.index() % 32], numbers[column.index() % 32], numbers[block.index() % 32]]
        };
        let mut of_true = [nowhere; 81];
        for digit in Digit::all() {
            truth[digit].iter().for_each(|cell| of_true[cell.index()] = around(cell, digit));
        }
        let mut columns = Vec::with_capacity(256);
        for digit in Digit::all() {
            for cell in candidates[digit] - truth[digit] {
                columns.push(Column { plus: around(cell, digit), minus: of_true[cell.index()] });
            }
        }
        // A certificate is not negative on any column, so a column that is one set's own weight
        // keeps that set from being a truth.
        let weight_of = |set: Constraint| match set {
            Constraint::House(house, digit) => Column {
                plus: [numbers[digit.index()][house.index()], nowhere[0], nowhere[0]],
                minus: nowhere,
            },
            Constraint::Cell(cell) => Column { plus: nowhere, minus: of_true[cell.index()] },
        };
        columns.extend(limits.iter().map(|&limit| match limit {
            Limit::NoTruth(set) => weight_of(set),
            Limit::NoLink(set) => Column { plus: weight_of(set).minus, minus: weight_of(set).plus },
            Limit::Keep(Candidate { cell, digit }) => {
                Column { plus: of_true[cell.index()], minus: around(cell, digit) }
            }
        }));
        Self {
            cone: Cone { equations: sets.len(), columns },
            sets,
            truth,
            false_candidates: *candidates - truth,
        }
    }

    /// In the order of their columns.
    pub fn false_candidates(&self) -> Vec<Candidate> {
        let of_digit = |digit| self.false_candidates[digit].iter().map(move |cell| Candidate { cell, digit });
        Digit::all().flat_map(of_digit).collect()
    }

    /// Of a false candidate.
    pub fn column_of(&self, Candidate { cell, digit }: Candidate) -> usize {
        let before: usize =
            Digit::all().take(digit.index()).map(|digit| self.false_candidates[digit].len()).sum();
        before + (self.false_candidates[digit] & Set(Cells::of(cell).0 - 1)).len()
    }

    pub fn equations_of(&self, digit: Digit) -> Range<usize> {
        let before = |index: usize| self.sets.partition_point(|&set| index_of(set) % 9 < index);
        before(digit.index())..before(digit.index() + 1)
    }

    /// The certificate that multipliers of the equations stand for, if it removes a candidate.
    pub fn weights(&self, multipliers: &[i64]) -> Option<Weights> {
        let padded = [multipliers, &[0]].concat();
        if self.cone.columns[..self.false_candidates.len()].iter().all(|column| column.dot(&padded) == 0) {
            return None;
        }
        let mut weights = Weights::NONE;
        self.sets.iter().zip(multipliers).for_each(|(&set, &multiplier)| weights[set] = multiplier);
        for digit in Digit::all() {
            for cell in self.truth[digit] {
                let in_houses: i64 =
                    cell.houses().iter().map(|&house| weights[Constraint::House(house, digit)]).sum();
                weights[Constraint::Cell(cell)] = -in_houses;
            }
        }
        Some(weights)
    }
}

/// The lines of each band and stack.
const CHUTES: [Houses; 6] = [Set(0o7), Set(0o70), Set(0o700), Set(0o7_000), Set(0o70_000), Set(0o700_000)];

/// The first line of each band and stack: a digit's boxes there add up to its lines, so the equation of
/// one line follows from the rest.
fn implied_lines(houses: Houses) -> Houses {
    CHUTES
        .into_iter()
        .map(|chute| (houses & chute).0)
        .map(|lines| Set::<House>(lines & lines.wrapping_neg()))
        .collect()
}
