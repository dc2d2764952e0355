//! A step with its explanation, and the cheap hint that searches hand on in its place.

use std::ops::ControlFlow;

use serde::Serialize;

use super::{Rating, Technique};
use crate::grid::{Candidate, Candidates, Cells, Houses, Position};
use crate::patterns::Finding;

/// One deduction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    /// What kind of step it is.
    pub technique: Technique,
    /// How hard it is.
    pub rating: Rating,
    /// The cells that make up the pattern.
    pub cells: Cells,
    /// The houses that the argument is about.
    pub houses: Houses,
    /// The candidates that make up the pattern. An avoidable rectangle has placed digits among them.
    pub candidates: Candidates,
    /// The digits that it places. Each also leaves its peers, which `eliminations` does not list.
    pub placements: Candidates,
    /// The candidates that it proves false.
    pub eliminations: Candidates,
    /// Why, in one sentence.
    pub reason: String,
    /// The chains, if it is made of chains.
    pub chains: Vec<Chain>,
    /// The finding, if a pattern detector made it.
    pub finding: Option<Finding>,
}

/// What follows from one assumption.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Chain {
    /// The assumption first and the conclusion last. Each follows from earlier ones.
    pub inferences: Vec<Inference>,
}

/// A node of a chain: a candidate is true, or is false.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Inference {
    pub candidate: Candidate,
    /// Whether it is true.
    pub holds: bool,
    /// The places in the chain, from 0, of the inferences that it follows from.
    pub after: Vec<usize>,
    /// The technique, where it takes more than the rules of the game.
    pub by: Option<Technique>,
}

impl Step {
    /// Makes the step in a position.
    pub fn apply(&self, position: &mut Position) {
        position.eliminate(&self.eliminations);
        self.placements.iter().for_each(|placement| position.place(placement));
    }
}

pub type Flow = ControlFlow<()>;

/// Takes hints until it has had enough.
pub type Found<'a> = &'a mut dyn FnMut(Hint<'_>) -> Flow;

/// A step whose explanation is made only if someone asks for it.
pub struct Hint<'a> {
    pub technique: Technique,
    pub rating: Rating,
    pub placement: Option<Candidate>,
    pub eliminations: Candidates,
    why: &'a dyn Fn() -> Why,
}

#[derive(Default)]
pub(super) struct Why {
    pub candidates: Candidates,
    pub houses: Houses,
    pub reason: String,
    pub chains: Vec<Chain>,
    pub finding: Option<Finding>,
}

impl Why {
    pub fn new(candidates: Candidates, houses: Houses, reason: String) -> Self {
        Self { candidates, houses, reason, ..Self::default() }
    }
}

impl<'a> Hint<'a> {
    pub(super) fn placing(technique: Technique, placement: Candidate, why: &'a dyn Fn() -> Why) -> Self {
        Self { placement: Some(placement), ..Self::removing(technique, Candidates::default(), why) }
    }

    pub(super) fn removing(technique: Technique, eliminations: Candidates, why: &'a dyn Fn() -> Why) -> Self {
        Self { technique, rating: technique.rating(), placement: None, eliminations, why }
    }

    pub(super) fn rated(self, rating: Rating) -> Self {
        Self { rating, ..self }
    }

    /// Hands the hint on, unless it does nothing.
    pub(super) fn offer(self, found: Found<'_>) -> Flow {
        if self.placement.is_none() && self.eliminations.is_empty() {
            Flow::Continue(())
        } else {
            found(self)
        }
    }

    pub fn step(&self) -> Step {
        let Why { candidates, houses, reason, chains, finding } = (self.why)();
        Step {
            technique: self.technique,
            rating: self.rating,
            cells: candidates.cells(),
            houses,
            candidates,
            placements: self.placement.into_iter().collect(),
            eliminations: self.eliminations,
            reason,
            chains,
            finding,
        }
    }
}
