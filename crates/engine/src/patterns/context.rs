//! What every detector is given.

use std::cell::{OnceCell, RefCell, RefMut};

use crate::Control;
use crate::grid::{Candidates, Cell, Cells, Digit, Digits, Position, Puzzle};
use crate::solve::{
    self, Budget, Colouring, Frames, GaveUp, MOST_DIGITS, OwnPotential, Potentials, Templates, Unique,
    solutions,
};

/// A position to search, with its givens, a solution, and the templates that detectors share.
///
/// The solution only steers searches. No finding rests on it.
#[derive(Debug)]
pub struct Context<'a> {
    givens: Option<&'a Puzzle>,
    position: &'a Position,
    solution: Puzzle,
    truth: Candidates,
    control: Control,
    templates: OnceCell<Templates>,
    potentials: OnceCell<Box<RefCell<Potentials>>>,
    by_size: [OfSize; MOST_DIGITS],
}

type Unfillable = OnceCell<Result<Vec<(Digits, Cells)>, GaveUp>>;

/// What the costly detectors have worked out for the sets of one number of digits.
#[derive(Debug, Default)]
struct OfSize {
    /// With those of the smaller sets.
    potentials: OnceCell<Result<Vec<OwnPotential>, GaveUp>>,
    frames: OnceCell<RefCell<Vec<Frames>>>,
    /// Without cells that lack a digit, and with them.
    unfillable: [Unfillable; 2],
}

impl<'a> Context<'a> {
    /// The position that basics leave of a puzzle.
    pub fn new(unique: &'a Unique) -> Self {
        Self::later(unique, unique.position())
    }

    /// A position that sound steps have reached from a puzzle.
    pub fn later(unique: &'a Unique, position: &'a Position) -> Self {
        Self::with(Some(unique.puzzle()), position, *unique.solution())
    }

    /// Pencil marks as they stand, or `None` if they have no solution. Without givens there is no
    /// symmetry to find, and no argument from uniqueness is made.
    pub fn of_position(position: &'a Position) -> Option<Self> {
        Some(Self::with(None, position, solutions(position, 1).examples[0]?))
    }

    pub(crate) fn with(givens: Option<&'a Puzzle>, position: &'a Position, solution: Puzzle) -> Self {
        let (truth, templates, by_size) = (solution.givens().collect(), OnceCell::new(), Default::default());
        Self {
            givens,
            position,
            solution,
            truth,
            control: Control::default(),
            templates,
            potentials: OnceCell::new(),
            by_size,
        }
    }

    /// With a control by which the costly detectors give up.
    #[must_use]
    pub fn until(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// For one search.
    pub(crate) fn budget(&self) -> Budget {
        Budget::new(self.control.clone())
    }

    /// The position searched.
    pub fn position(&self) -> &'a Position {
        self.position
    }

    /// The givens, if the position comes from a puzzle. That puzzle has exactly one solution.
    pub fn givens(&self) -> Option<&'a Puzzle> {
        self.givens
    }

    /// The solution, digit by digit.
    pub(super) fn solution(&self) -> &Candidates {
        &self.truth
    }

    pub(super) fn true_digit(&self, cell: Cell) -> Digit {
        self.solution.get(cell).expect("a solution is full")
    }

    /// The nine cells in which the solution has the digit that it has in this one.
    pub(super) fn solution_cells_like(&self, cell: Cell) -> Cells {
        self.truth[self.true_digit(cell)]
    }

    pub(super) fn templates(&self) -> &Templates {
        self.templates.get_or_init(|| Templates::new(self.position))
    }

    /// The sets of at most so many digits that have an own potential, the smaller first.
    pub(crate) fn potentials_up_to(&self, size: usize) -> Result<&[OwnPotential], GaveUp> {
        let Some(smaller) = size.checked_sub(1) else { return Ok(&[]) };
        let found = self.by_size[smaller].potentials.get_or_init(|| {
            let mut found = self.potentials_up_to(smaller)?.to_vec();
            let new = || Box::new(RefCell::new(Potentials::new(self.position, self.templates(), self.truth)));
            self.potentials.get_or_init(new).borrow_mut().add(size, &mut found, &mut self.budget())?;
            Ok(found)
        });
        found.as_deref().map_err(|&cause| cause)
    }

    /// The sets of just so many digits that have one.
    pub(crate) fn own_potentials(&self, size: usize) -> Result<Vec<OwnPotential>, GaveUp> {
        Ok(self.potentials_up_to(size)?.iter().copied().filter(|set| set.digits.len() == size).collect())
    }

    /// Their frames. What one pattern's search learns of these serves the next.
    pub fn frames(&self, size: usize) -> Result<RefMut<'_, Vec<Frames>>, GaveUp> {
        let sets = self.potentials_up_to(size)?.iter().filter(|set| set.digits.len() == size);
        let new = || RefCell::new(sets.map(|set| Frames::new(self.position, set)).collect());
        Ok(self.by_size[size - 1].frames.get_or_init(new).borrow_mut())
    }

    /// The sets of so many digits that cannot fill the cells [`holding`](Position::holding) them, each with the
    /// [`core`](solve::core) of those cells.
    pub(crate) fn unfillable(&self, size: usize, missing: usize) -> Result<&[(Digits, Cells)], GaveUp> {
        let found = self.by_size[size - 1].unfillable[missing.min(1)].get_or_init(|| {
            let (mut found, mut budget) = (Vec::new(), self.budget());
            for digits in Digits::of_size(size) {
                let core = solve::core(self.position.holding(digits, missing), size);
                let is_crowded = || core.houses().iter().any(|house| (house.cells() & core).len() > size);
                if is_crowded() || Colouring::of(core, size, &mut budget)?.is_none() {
                    found.push((digits, core));
                }
            }
            Ok(found)
        });
        found.as_deref().map_err(|&cause| cause)
    }
}
