//! A step with its explanation, and the cheap hint that searches hand on in its place.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::{Rating, Technique};
use crate::grid::{Candidate, Candidates, Cells, Houses, Position};
use crate::patterns::Finding;

/// One deduction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The patterns and chains that its chains use. Each applies once a node's premises are gone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nested: Vec<Step>,
    /// The finding, if a pattern detector made it.
    pub finding: Option<Finding>,
}

/// What follows from one assumption.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chain {
    /// The assumption first and the conclusion last. Each follows from earlier ones.
    pub inferences: Vec<Inference>,
}

/// A node of a chain: a candidate is true, or is false.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inference {
    pub candidate: Candidate,
    /// Whether it is true.
    pub holds: bool,
    /// The places in the chain, from 0, of the inferences that it follows from.
    pub after: Vec<usize>,
    /// The technique, where it takes more than the rules of the game.
    pub by: Option<Technique>,
    /// The place of that pattern or chain among the step's nested ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nested: Option<usize>,
}

impl Chain {
    /// Whether each node follows from the one before it alone, by the rules of the game.
    pub fn is_straight(&self) -> bool {
        let mut later = self.inferences.iter().skip(1).enumerate();
        later.all(|(before, node)| node.after == [before] && node.by.is_none())
    }
}

impl Step {
    /// Whether it is rated 6.2 or more.
    pub fn is_hard(&self) -> bool {
        self.rating >= Rating::HARD
    }

    /// The nodes of its chains, and of those nested in them.
    pub fn nodes(&self) -> usize {
        let own = self.chains.iter().map(|chain| chain.inferences.len());
        own.chain(self.nested.iter().map(Self::nodes)).sum()
    }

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
    /// The length for which its chains are rated.
    pub nodes: u32,
    why: &'a dyn Fn() -> Why,
}

#[derive(Clone, Default)]
pub(super) struct Why {
    pub candidates: Candidates,
    pub houses: Houses,
    pub reason: String,
    pub chains: Vec<Chain>,
    pub nested: Vec<Step>,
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
        Self { technique, rating: technique.rating(), placement: None, eliminations, nodes: 0, why }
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
        let Why { candidates, houses, reason, chains, nested, finding } = (self.why)();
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
            nested,
            finding,
        }
    }
}
