//! A path of singles and braids. It always takes a shortest braid, and so attains the B rating.

use serde::Serialize;

use super::{Limits, Unrated, engine};
use crate::grid::{Candidate, Candidates, Constraint, Position, Puzzle};

/// The last candidate of a variable.
#[derive(Clone, Copy, Serialize)]
pub struct Single {
    pub variable: Constraint,
    pub candidate: Candidate,
}

#[derive(Serialize)]
#[serde(tag = "technique", rename_all = "lowercase")]
pub enum Step {
    Single(Single),
    Braid {
        length: usize,
        /// The candidate that is assumed, and so removed.
        target: Candidate,
        singles: Vec<Single>,
        /// The variable that is left with no candidate.
        empty: Constraint,
    },
}

impl Step {
    /// A single counts as 0.
    pub fn length(&self) -> usize {
        match self {
            Self::Single(_) => 0,
            Self::Braid { length, .. } => *length,
        }
    }
}

#[derive(Serialize)]
pub struct Path {
    pub b_rating: usize,
    pub steps: Vec<Step>,
}

/// The path of a position of depth 0 or 1, whose only solution this is.
pub fn path(start: &Position, solution: &Puzzle, limits: Limits) -> Result<Path, Unrated> {
    let (mut position, mut steps) = (start.clone(), Vec::new());
    while !position.open().is_empty() {
        if let Some(single) = position.candidates().iter().find_map(|candidate| single(&position, candidate))
        {
            position.place(single.candidate);
            steps.push(Step::Single(single));
        } else {
            let braid =
                engine::new(crate::simd::level(), &position, solution, limits.clone()).shortest_braid()?;
            steps.push(explain(position.clone(), &braid).expect("the search finds braids"));
            position.eliminate(&Candidates::from_iter([braid[0]]));
        }
    }
    Ok(Path { b_rating: steps.iter().map(Step::length).max().unwrap_or(0), steps })
}

/// A variable's candidates, a placed one too.
fn left(position: &Position, variable: Constraint) -> usize {
    match variable {
        Constraint::Cell(cell) => position.digits(cell).len(),
        Constraint::House(house, digit) => (position.places(digit) & house.cells()).len(),
    }
}

fn single(position: &Position, candidate: Candidate) -> Option<Single> {
    let variable =
        Constraint::around(candidate).into_iter().find(|&variable| left(position, variable) == 1)?;
    position.digits(candidate.cell).contains(candidate.digit).then_some(Single { variable, candidate })
}

/// Finds the variables of a braid by playing it through.
fn explain(mut position: Position, braid: &[Candidate]) -> Option<Step> {
    let (&target, rest) = braid.split_first()?;
    let before = position.candidates();
    position.place(target);
    let mut singles = Vec::new();
    for &candidate in rest {
        singles.push(single(&position, candidate)?);
        position.place(candidate);
    }
    let empty =
        before.iter().flat_map(Constraint::around).find(|&variable| left(&position, variable) == 0)?;
    Some(Step::Braid { length: braid.len(), target, singles, empty })
}
