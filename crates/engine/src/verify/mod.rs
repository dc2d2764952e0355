//! Checks a finding from its evidence alone.
//!
//! The code here is small and plain on purpose. It shares no search with the detectors, works out
//! the position for itself, and accepts nothing on the strength of a solution.
//!
//! ```
//! use trawl_engine::verify::Verifier;
//!
//! // Fata Morgana, by tarek.
//! let puzzle = "........3..1..56...9..4..7......9.5.7.......8.5.4.2....8..2..9...35..1..6........";
//! let verifier = Verifier::of_puzzle(&puzzle.parse()?)?;
//! let mut finding: trawl_engine::patterns::Finding = serde_json::from_str(
//!     r#"{"pattern": "junior_exocet", "eliminations": ["2r4c2", "4r4c2"], "evidence": {
//!         "kind": "junior", "base": ["r5c4", "r5c6"], "digits": "136",
//!         "targets": [{"cells": ["r4c2"]}, {"cells": ["r6c8"]}], "cross_lines": ["c2", "c5", "c8"]}}"#,
//! )?;
//! assert!(verifier.check(&finding).is_ok());
//! finding.eliminations.insert("1r4c2".parse()?);
//! assert!(verifier.check(&finding).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// Rejects the finding, with this reason, unless the condition holds.
macro_rules! require {
    ($condition:expr, $($reason:tt)*) => {
        if !$condition {
            return Err($crate::verify::Rejection(format!($($reason)*)));
        }
    };
}

mod cases;
mod exocet;
mod frames;
mod impossible;
pub mod judge;
mod loops;
mod loose;
pub mod path;
pub mod plain;
mod rank0;
mod scenarios;
mod shapes;
mod symmetry;
pub mod typed;
mod wider;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

pub use loose::Doubt;
pub use shapes::as_defined;
use typed::Printed;

use crate::grid::{Candidate, Candidates, Cells, Digit, Position, Puzzle};
use crate::patterns::{Evidence, Finding, with_patterns};

/// Why a finding does not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Rejection(String);

/// What a finding's evidence proves false.
type Proven = Result<Candidates, Rejection>;

/// How each printed title begins, and the name of its pattern.
type Titles = &'static [(&'static str, &'static str)];

/// The check of one type of evidence, for every pattern that has it.
trait Check {
    /// Rank-0 logic has none, for it is read from its truths and links.
    const TITLES: Titles = &[];

    /// `finding` is the one that holds it.
    fn proven(&self, verifier: &Verifier, finding: &Finding) -> Proven;

    /// The evidence that a text with one of its titles stands for, given the findings above it. Exocets
    /// need none, for they are read as the forum writes them.
    fn read(_: &Printed, _: &Verifier, _earlier: &[Evidence]) -> Option<Evidence> {
        None
    }
}

/// A position against which findings are checked.
#[derive(Debug)]
pub struct Verifier {
    position: Position,
    givens: Option<Puzzle>,
    is_unique: OnceCell<bool>,
    /// The digits of the only solution, by which a claim that is not proven may be seen to be false.
    solution: OnceCell<Option<Candidates>>,
    /// The candidates that the position lacks, though basics leave them in its puzzle.
    trusted: OnceCell<Candidates>,
    templates: [OnceCell<Vec<Cells>>; 9],
    scenarios: RefCell<HashMap<Candidate, Option<Candidates>>>,
}

impl Verifier {
    /// For the position that basics leave of a puzzle.
    pub fn of_puzzle(puzzle: &Puzzle) -> Result<Self, Rejection> {
        let position = plain::basics(&Position::new(puzzle));
        let position =
            position.ok_or_else(|| Rejection("basics show that the puzzle has no solution".into()))?;
        Ok(Self {
            givens: Some(*puzzle),
            trusted: Candidates::default().into(),
            ..Self::of_position(&position)
        })
    }

    /// For pencil marks as they stand.
    pub fn of_position(position: &Position) -> Self {
        Self {
            position: position.clone(),
            givens: None,
            is_unique: OnceCell::new(),
            solution: OnceCell::new(),
            trusted: OnceCell::new(),
            templates: Default::default(),
            scenarios: Default::default(),
        }
    }

    /// For pencil marks, on trust that sound steps have led to them from this puzzle. It is `None`
    /// unless they have all its givens placed.
    pub fn later(puzzle: &Puzzle, position: &Position) -> Option<Self> {
        let has_givens = puzzle.givens().all(|given| position.value(given.cell) == Some(given.digit));
        has_givens.then(|| Self { givens: Some(*puzzle), ..Self::of_position(position) })
    }

    pub fn givens(&self) -> Option<&Puzzle> {
        self.givens.as_ref()
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Accepts a finding if its evidence meets the pattern's definition and proves every one of
    /// its eliminations.
    pub fn check(&self, finding: &Finding) -> Result<(), Rejection> {
        let unproven = finding.eliminations - self.proven(finding)?;
        require!(unproven.is_empty(), "the evidence does not remove {unproven}");
        Ok(())
    }

    fn proven(&self, finding: &Finding) -> Proven {
        macro_rules! by_its_check {
            ($($variant:ident)*) => {
                match &finding.evidence { $(Evidence::$variant(evidence) => evidence.proven(self, finding),)* }
            };
        }
        with_patterns!(by_its_check)
    }

    fn templates(&self, digit: Digit) -> impl Iterator<Item = Cells> + '_ {
        self.templates[digit.index()].get_or_init(|| plain::templates(&self.position, digit)).iter().copied()
    }

    /// The givens, for an argument that needs exactly one solution. Only the count is looked at.
    fn unique_givens(&self) -> Result<&Puzzle, Rejection> {
        let givens =
            self.givens.as_ref().ok_or_else(|| Rejection("the pattern needs a puzzle's givens".into()))?;
        let unique = *self.is_unique.get_or_init(|| {
            plain::basics(&Position::new(givens)).is_some_and(|start| plain::count_solutions(&start, 2) == 1)
        });
        require!(unique, "the pattern needs a puzzle with exactly one solution");
        Ok(givens)
    }
}
