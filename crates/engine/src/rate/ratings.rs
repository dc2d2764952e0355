//! ER, EP and ED.

use serde::{Deserialize, Serialize};

use super::ladder::Ladder;
use super::solver::{Choice, Solver};
use super::start::Start;
use crate::Control;
use crate::solve::Unique;
use crate::techniques::chains::hardest_simple_chain;
use crate::techniques::{Group, Rating, Technique};

/// The three ratings of a path. All are 0.0 where there is nothing to solve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ratings {
    /// The hardest step.
    pub er: Rating,
    /// The hardest step up to the first placement, or 0.0 if there is none.
    pub ep: Rating,
    /// The first step.
    pub ed: Rating,
    /// The technique of the first step that is rated `er`.
    pub er_technique: Option<Technique>,
    /// That of the first step that is rated `ep`.
    pub ep_technique: Option<Technique>,
    /// That of the first step.
    pub ed_technique: Option<Technique>,
}

impl Ratings {
    pub(super) fn record(&mut self, technique: Technique, rating: Rating, places: bool) {
        if self.er_technique.is_none() || rating > self.er {
            (self.er, self.er_technique) = (rating, Some(technique));
        }
        if self.ed_technique.is_none() {
            (self.ed, self.ed_technique) = (self.er, self.er_technique);
        }
        if places && self.ep_technique.is_none() {
            (self.ep, self.ep_technique) = (self.er, self.er_technique);
        }
    }
}

/// A kind of puzzle, short of which rating stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// ER equals EP.
    Pearl,
    /// ER equals ED.
    Diamond,
}

/// When to give up. The default is never.
///
/// ```
/// use trawl_engine::rate::{Ladder, Limits, Outcome, Start};
///
/// let puzzle = "1.......2.3..4..5...25.67....89.15......7......74.52....16.79...6..9..1.9.......8";
/// let start = Start::new(&trawl_engine::solve::unique(&puzzle.parse()?)?);
/// let limits = Limits { ceiling: Some("5.0".parse()?), ..Limits::default() };
/// assert!(matches!(Ladder::explainer().rate(&start, limits), Outcome::Unsolved(_)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// At a step rated above this.
    pub ceiling: Option<Rating>,
    /// When the puzzle turns out not to be of this kind.
    pub demand: Option<Demand>,
    /// When this is over.
    pub control: Control,
}

/// How rating a puzzle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The path reaches the solution.
    Rated(Ratings),
    /// No technique applies, or the ceiling or the demand is not met. The ratings are those so far.
    Unsolved(Ratings),
    /// The time ran out.
    TimedOut,
}

impl Outcome {
    /// The ratings, if the puzzle was solved.
    pub fn rated(self) -> Option<Ratings> {
        if let Self::Rated(ratings) = self { Some(ratings) } else { None }
    }

    /// The ratings as serate gives them: ER is 20.0 if unsolved, and all are 0.0 after a timeout.
    pub fn as_serate(self) -> Ratings {
        match self {
            Self::Rated(ratings) => ratings,
            Self::Unsolved(ratings) => Ratings { er: Rating::MAX, er_technique: None, ..ratings },
            Self::TimedOut => Ratings::default(),
        }
    }
}

/// No contradiction that nests no chain is rated higher while there are under 384 candidates: each
/// of its two chains has a node for each at most, and one more.
const UNNESTED_BOUND: (Rating, usize) = (Rating(105), 384);

impl Ladder {
    /// The ratings of [`path`](Self::path), without the cost of its explanations.
    pub fn rate(&self, start: &Start, limits: Limits) -> Outcome {
        let control = &limits.control;
        let limit = limits.ceiling.unwrap_or(Rating::MAX);
        let mut solver = Solver::new(self, start, control);
        let mut ratings = Ratings::default();
        while !solver.is_solved() {
            let chosen = solver.choose(Choice { limit, strict: false, explain: false });
            if control.is_over() {
                return Outcome::TimedOut;
            }
            let Some(chosen) = chosen.filter(|chosen| chosen.rating <= limit) else {
                return Outcome::Unsolved(ratings);
            };
            let placed = ratings.ep_technique.is_some();
            ratings.record(chosen.technique, chosen.rating, chosen.placement.is_some());
            match limits.demand {
                Some(_) if placed && ratings.er > ratings.ep => return Outcome::Unsolved(ratings),
                Some(Demand::Diamond) if ratings.er > ratings.ed => {
                    return Outcome::Unsolved(Ratings { ep: Rating(0), ep_technique: None, ..ratings });
                }
                _ => solver.make(&chosen),
            }
            if self.is_easier_from_now(&mut solver, ratings.er, chosen.technique.group()) {
                ratings.record(chosen.technique, chosen.rating, true);
                break;
            }
        }
        Outcome::Rated(ratings)
    }

    /// Whether the rest of the path is sure to reach the solution with no step rated above `er`.
    fn is_easier_from_now(&self, solver: &mut Solver<'_>, er: Rating, last: Group) -> bool {
        let Solver { marked, chains, .. } = solver;
        let candidates = || marked.position().candidates().len();
        if er >= UNNESTED_BOUND.0 && self.has(Group::Dynamic) && self.has(Group::Nested) {
            last != Group::Nested && candidates() < UNNESTED_BOUND.1 && chains.falls_without_nesting(marked)
        } else {
            matches!(last, Group::Forcing | Group::Dynamic)
                && self.has(Group::Locked)
                && self.has(Group::Chains)
                && er >= hardest_simple_chain(candidates())
                && chains.falls_to_simple_chains(marked)
        }
    }
}

/// Sudoku Explainer's ratings of a puzzle. ER is [`Rating::MAX`] if its techniques do not solve it.
///
/// [`Ladder::rate`] takes other techniques, pencil marks and limits.
pub fn rate(unique: &Unique) -> Ratings {
    Ladder::explainer().rate(&Start::new(unique), Limits::default()).as_serate()
}

/// Sudoku Explainer's ratings, or `None` as soon as ER is known to be above `ceiling`.
pub(crate) fn rate_up_to(unique: &Unique, ceiling: Rating, control: &Control) -> Option<Ratings> {
    Ladder::explainer()
        .rate(&Start::new(unique), Limits { ceiling: Some(ceiling), demand: None, control: control.clone() })
        .rated()
}
