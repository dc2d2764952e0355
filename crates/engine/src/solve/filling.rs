//! Fillings of a frame: a candidate from each of its truths, no two in conflict.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::budget::{Budget, GaveUp};
use super::packed_truths::PackedTruths;
use crate::grid::{Candidate, Candidates, Cell, Cells, Digit, Digits, Houses, Outline, Position};

/// The most digits of a frame, of an impossible pattern, and of the sets whose potential is searched.
pub const MOST_DIGITS: usize = 5;

/// A position seen through a few digits, with some of their candidates taken as true.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Filling {
    digits: Digits,
    /// For each of the digits in order: its candidates that are in conflict with none taken,
    pub free: [Cells; MOST_DIGITS],
    /// the houses that still lack it,
    pub lacking: [Houses; MOST_DIGITS],
    /// and where it has been taken.
    pub taken: [Cells; MOST_DIGITS],
    /// The cells that hold only these digits, and of which none is taken.
    pub empty: Cells,
}

/// The unmet truth with the fewest candidates.
enum Truth {
    /// The digit of this index, in one of these cells.
    Places(usize, Cells),
    Cell(Cell),
    /// It has no candidate left.
    Dead,
    AllMet,
}

impl Filling {
    /// With nothing taken.
    pub fn new(position: &Position, digits: Digits) -> Self {
        let mut filling = Self {
            digits,
            free: Default::default(),
            lacking: Default::default(),
            taken: Default::default(),
            empty: position.open() - position.places_of_any(!digits),
        };
        for (index, digit) in digits.iter().enumerate() {
            filling.free[index] = position.places(digit) & position.open();
            filling.lacking[index] = !(position.places(digit) - position.open()).houses();
        }
        filling
    }

    /// The houses and cells that have a truth of which nothing is taken.
    pub fn unmet(&self) -> Outline {
        Outline { houses: self.lacking.into_iter().collect(), cells: self.empty }
    }

    /// How many truths these houses and cells have that are not met.
    pub fn truths(&self, outline: Outline) -> usize {
        let of_houses: usize = self.lacking.iter().map(|&houses| (houses & outline.houses).len()).sum();
        of_houses + (outline.cells & self.empty).len()
    }

    fn index(&self, digit: Digit) -> Option<usize> {
        self.digits.iter().position(|own| own == digit)
    }

    /// With nothing left that is in conflict with this candidate, which may be of any digit.
    pub fn assuming(mut self, Candidate { cell, digit }: Candidate) -> Self {
        match self.index(digit) {
            Some(index) => self.take(index, cell),
            None => self.free.iter_mut().for_each(|free| free.remove(cell)),
        }
        self
    }

    /// For each digit, the cells in which a candidate is in conflict with none that is taken.
    pub fn allowed(&self) -> Candidates {
        let full: Cells = self.taken.into_iter().collect();
        let mut allowed = Candidates::from_fn(|_| !full);
        for (digit, (&free, &taken)) in self.digits.iter().zip(self.free.iter().zip(&self.taken)) {
            allowed[digit] = free | taken;
        }
        allowed
    }

    #[inline(always)]
    pub fn take(&mut self, index: usize, cell: Cell) {
        self.free.iter_mut().for_each(|free| free.remove(cell));
        self.free[index] -= cell.peers();
        self.lacking[index] -= Houses::from_iter(cell.houses());
        self.taken[index].insert(cell);
        self.empty.remove(cell);
    }

    /// With `lenient`, truths that have no candidate left are passed over.
    #[inline(always)]
    fn tightest(&self, frame: Outline, lenient: bool) -> Truth {
        let (mut once, mut twice, mut thrice) = (Cells::none(), Cells::none(), Cells::none());
        for free in self.free {
            thrice |= twice & free;
            twice |= once & free;
            once |= free;
        }
        let cells = frame.cells & self.empty;
        if !lenient && !cells.is_subset(once) {
            return Truth::Dead;
        }
        let cells = cells & once;
        let (mut fewest, mut truth) = match [cells - twice, cells - thrice, cells].map(Cells::first) {
            [Some(cell), ..] => return Truth::Cell(cell),
            [_, Some(cell), _] => (2, Truth::Cell(cell)),
            [.., Some(cell)] => (3, Truth::Cell(cell)),
            _ => (usize::MAX, Truth::AllMet),
        };
        for (index, (&free, &lacking)) in self.free.iter().zip(&self.lacking).enumerate() {
            for house in lacking & frame.houses {
                let places = free & house.cells();
                match places.len() {
                    0 if lenient => {}
                    0 => return Truth::Dead,
                    1 => return Truth::Places(index, places),
                    count if count < fewest => (fewest, truth) = (count, Truth::Places(index, places)),
                    _ => {}
                }
            }
        }
        truth
    }

    /// Some way to meet every truth of the frame, going on from here.
    pub fn fill(&self, frame: Outline, budget: &mut Budget) -> Result<Option<Self>, GaveUp> {
        let mut filling = *self;
        Ok(dispatch!(crate::simd::level(), simd => search(simd, &mut filling, frame, budget))?
            .then_some(filling))
    }

    /// With as many more truths met, of any house and cell, as a greedy choice can.
    pub fn extended(mut self, random: &mut fastrand::Rng) -> Self {
        dispatch!(crate::simd::level(), simd => extend(simd, &mut self, random));
        self
    }

    /// Learns that the frame removes a candidate, so that later searches are shorter. If that is of
    /// another digit, every filling takes its cell, which is then as good as a truth.
    fn learn(&mut self, frame: &mut Outline, Candidate { cell, digit }: Candidate) {
        match self.index(digit) {
            Some(index) => self.free[index].remove(cell),
            None => {
                self.empty.insert(cell);
                frame.cells.insert(cell);
            }
        }
    }

    /// Those of `candidates` that are in conflict with every filling of the frame, as all of `sure` are.
    pub fn removed(
        &self,
        mut frame: Outline,
        sure: &Candidates,
        candidates: Candidates,
        budget: &mut Budget,
    ) -> Result<Candidates, GaveUp> {
        if candidates.is_empty() {
            return Ok(candidates);
        }
        let (mut removed, mut start) = (candidates, *self);
        sure.iter().for_each(|candidate| start.learn(&mut frame, candidate));
        let to_learn: Cells = (!self.digits).iter().map(|digit| candidates[digit]).collect();
        let cells = (frame.cells & start.empty) | (to_learn & frame.houses.cells());
        let packed = PackedTruths::new(&start, Outline { cells, ..frame });
        for candidate in candidates.iter() {
            if !removed.contains(candidate) {
                continue;
            }
            let assumed = start.assuming(candidate);
            let filling = match &packed {
                Some(packed) => packed.fill(crate::simd::level(), &assumed, frame, None, budget)?,
                None => assumed.fill(frame, budget)?,
            };
            let Some(filling) = filling else {
                start.learn(&mut frame, candidate);
                continue;
            };
            removed = removed - filling.allowed();
        }
        Ok(removed)
    }
}

/// Leaves the filling in `filling` if there is one, and anything if not.
#[simd]
fn search<S: Simd>(
    simd: S,
    filling: &mut Filling,
    frame: Outline,
    budget: &mut Budget,
) -> Result<bool, GaveUp> {
    loop {
        budget.step()?;
        // The first choice is tried on a copy. If it fails, it is struck out here.
        let (index, cell, is_forced) = match filling.tightest(frame, false) {
            Truth::Dead => return Ok(false),
            Truth::AllMet => return Ok(true),
            Truth::Places(index, cells) => (index, cells.first().expect("it is not dead"), cells.len() == 1),
            Truth::Cell(cell) => {
                let mut digits = (0..MOST_DIGITS).filter(|&index| filling.free[index].contains(cell));
                (digits.next().expect("it is not dead"), cell, digits.next().is_none())
            }
        };
        if is_forced {
            filling.take(index, cell);
            continue;
        }
        let mut trial = *filling;
        trial.take(index, cell);
        if search(simd, &mut trial, frame, budget)? {
            // What was struck out is in conflict with what its truth took in the end.
            *filling = trial;
            return Ok(true);
        }
        filling.free[index].remove(cell);
    }
}

#[simd]
fn extend<S: Simd>(_: S, filling: &mut Filling, random: &mut fastrand::Rng) {
    let everything = Outline { houses: Houses::ALL, cells: Cells::ALL };
    loop {
        let choice = match filling.tightest(everything, true) {
            Truth::Places(index, cells) => {
                cells.iter().nth(random.usize(..cells.len())).map(|cell| (index, cell))
            }
            Truth::Cell(cell) => {
                filling.free.iter().position(|free| free.contains(cell)).map(|index| (index, cell))
            }
            Truth::Dead | Truth::AllMet => None,
        };
        let Some((index, cell)) = choice else { return };
        filling.take(index, cell);
    }
}
