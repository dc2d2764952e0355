//! Checks a path: each step from its own argument, in the position that those before it leave.
//!
//! ```
//! use trawl_engine::rate::{Ladder, Start};
//! use trawl_engine::verify::path::Replay;
//!
//! let puzzle = "1.......2.3..4..5...25.67....89.15......7......74.52....16.79...6..9..1.9.......8".parse()?;
//! let path = Ladder::explainer().path(&Start::new(&trawl_engine::solve::unique(&puzzle)?));
//! let mut replay = Replay::of_puzzle(&puzzle);
//! assert!(replay.check(&path.steps[1]).is_err());
//! for step in &path.steps {
//!     replay.make(step)?;
//! }
//! assert!(replay.position().open().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod braids;
mod chains;
mod counts;
mod deadly;
mod named;
mod step;
#[cfg(test)]
mod tests;
mod text;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

#[cfg(test)]
pub(crate) use braids::{is_group, kills};
pub use text::{BASICS, FROM_MARKS, Line, NO_GIVENS, SINGLES_TO_THE_END, TO_CHOOSE_FROM, Text};

use super::typed::{Claims, Statement};
use super::{Rejection, Verifier, plain};
use crate::grid::{Candidate, Candidates, Constraint, Position, Puzzle};
use crate::patterns::Defined;
use crate::techniques::Step;

/// One thing that a path says.
#[derive(Clone, Debug)]
pub enum Entry {
    /// A text gives its pattern as a statement, and not as a finding.
    Step(Box<Step>, Option<Box<Statement>>),
    /// A step on one of Berthier's scales.
    OfScale(Box<crate::braids::Step>),
    /// A single that is given without its cell or house.
    Single(Candidate),
    SinglesToTheEnd,
    /// The pencil marks are these by now.
    Grid(Box<Position>),
    /// No cell is open any more.
    Solved,
    NoSolution,
    /// What should be a step, and why it is none.
    Unread(String),
}

impl Entry {
    /// What it removes and places.
    pub fn claims(&self) -> Claims {
        let placing = |single| Claims { placed: Candidates::from_iter([single]), ..Claims::default() };
        match self {
            Self::Step(step, _) => Claims { removed: step.eliminations, placed: step.placements },
            Self::OfScale(step) => match **step {
                crate::braids::Step::Single(single) => placing(single.candidate),
                _ => Claims { removed: step.eliminations(), ..Claims::default() },
            },
            &Self::Single(single) => placing(single),
            _ => Claims::default(),
        }
    }
}

/// A path as far as it has been checked.
#[derive(Clone)]
pub struct Replay {
    position: Position,
    start: Rc<Start>,
    /// The guardians of each relation of a path on one of Berthier's scales.
    relations: HashMap<usize, Candidates>,
    /// Without these, the name of a pattern from a file is taken on trust.
    defined: Option<Defined>,
}

struct Start {
    givens: Option<Puzzle>,
    position: Position,
    /// Whether the givens, and whether the position, have exactly one solution.
    is_unique: [OnceCell<bool>; 2],
}

/// The candidates that a cell, or a digit in a house, has left.
pub(crate) fn members(position: &Position, set: Constraint) -> Vec<Candidate> {
    (set.candidates() & position.candidates()).iter().collect()
}

/// The sets in which a candidate is the only one.
fn alone_in(position: &Position, candidate: Candidate) -> impl Iterator<Item = Constraint> {
    Constraint::around(candidate).into_iter().filter(move |&set| members(position, set) == [candidate])
}

impl Replay {
    /// From the givens, with nothing done yet.
    pub fn of_puzzle(puzzle: &Puzzle) -> Self {
        Self::of_marks(&Position::new(puzzle), Some(puzzle))
    }

    /// From pencil marks, on trust that sound steps have led to them from the givens.
    pub fn of_marks(position: &Position, givens: Option<&Puzzle>) -> Self {
        let start =
            Start { givens: givens.copied(), position: position.clone(), is_unique: Default::default() };
        Self { position: position.clone(), start: Rc::new(start), relations: HashMap::new(), defined: None }
    }

    /// A pattern from a file must then have the shape that its name stands for.
    #[must_use]
    pub fn held_to(self, defined: Option<Defined>) -> Self {
        Self { defined, ..self }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Accepts a step if its argument holds here and proves all its effects.
    pub fn check(&self, step: &Step) -> Result<(), Rejection> {
        self.step(step, None)
    }

    /// Checks a step, and goes on to the position that it leaves.
    pub fn make(&mut self, step: &Step) -> Result<(), Rejection> {
        self.check(step).map(|()| self.trust(step))
    }

    /// Goes on without a check.
    pub(crate) fn trust(&mut self, step: &Step) {
        step.apply(&mut self.position);
    }

    /// The same for whatever a path says.
    pub fn take(&mut self, entry: &Entry) -> Result<(), Rejection> {
        match entry {
            Entry::Step(step, statement) => self.step(step, statement.as_deref())?,
            Entry::OfScale(step) => self.of_scale(step)?,
            &Entry::Single(single) => {
                let is_single = self.is_placed(single) || alone_in(&self.position, single).next().is_some();
                require!(is_single, "{single} is no single");
            }
            Entry::SinglesToTheEnd => {
                let is_single = |position: &Position, each| alone_in(position, each).next().is_some();
                while let Some(single) =
                    self.position.candidates().iter().find(|&each| is_single(&self.position, each))
                {
                    self.position.place(single);
                }
                require!(self.position.open().is_empty(), "singles leave {} open", self.position.open());
            }
            Entry::Grid(grid) => {
                let [own, shown] = [&self.position, grid].map(marks);
                let differ = ((own - shown) | (shown - own)).cells();
                require!(differ.is_empty(), "the grid differs in {differ} from what the steps leave");
            }
            Entry::Solved => {
                require!(self.position.open().is_empty(), "it is not solved: {} open", self.position.open());
            }
            Entry::NoSolution => {
                let count = plain::basics(&self.position).map_or(0, |left| plain::count_solutions(&left, 1));
                require!(count == 0, "there is a solution");
            }
            Entry::Unread(cause) => return Err(Rejection(cause.clone())),
        }
        let Claims { removed, placed } = entry.claims();
        self.position.eliminate(&removed);
        placed.iter().for_each(|placed| self.position.place(placed));
        Ok(())
    }

    /// What the start lacks of the givens' own pencil marks.
    pub fn taken_on_trust(&self) -> Claims {
        let whole = self.start.givens.map(|givens| marks(&Position::new(&givens))).unwrap_or_default();
        Claims { removed: whole - marks(&self.start.position), ..Claims::default() }
    }

    /// How claims contradict the solution, if there is exactly one.
    pub fn refute(&self, claims: &Claims) -> Option<Rejection> {
        Verifier { givens: self.start.givens, ..Verifier::of_position(&self.start.position) }.refute(claims)
    }

    /// Written out, pencil marks do not say whether a cell's only digit is placed. So it may be placed again.
    fn is_placed(&self, candidate: Candidate) -> bool {
        self.position.value(candidate.cell) == Some(candidate.digit)
    }

    /// The position itself, or the givens' own, if it has exactly one solution. Only the count is looked at.
    fn unique(&self, of_givens: bool) -> Option<Position> {
        let Start { givens, position, is_unique } = &*self.start;
        let position = if of_givens { Position::new(givens.as_ref()?) } else { position.clone() };
        let has_one = || plain::basics(&position).is_some_and(|left| plain::count_solutions(&left, 2) == 1);
        is_unique[usize::from(!of_givens)].get_or_init(has_one).then_some(position)
    }

    /// For a pattern in the present position.
    fn verifier(&self) -> Verifier {
        let is_unique = self.unique(true).is_some().into();
        Verifier { givens: self.start.givens, is_unique, ..Verifier::of_position(&self.position) }
    }
}

/// Candidates and placed digits alike.
fn marks(position: &Position) -> Candidates {
    Candidates::from_fn(|digit| position.places(digit))
}
