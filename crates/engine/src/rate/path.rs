//! Steps with their explanations: a whole path, the next one, or all that apply.

use serde::{Deserialize, Serialize};

use super::ladder::Ladder;
use super::ratings::Ratings;
use super::solver::{Choice, Solver};
use super::start::Start;
use crate::Control;
use crate::grid::Position;
use crate::techniques::chains::Want;
use crate::techniques::{Flow, Group, Hint, Rating, Step, Technique};

/// The steps from a start, each the easiest that applies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Path {
    /// In order. [`Step::apply`] on the start's position gives each later position.
    pub steps: Vec<Step>,
    /// Whether they reach the solution. If not, no technique of the ladder applies after them.
    pub solved: bool,
    pub ratings: Ratings,
    /// How many of them are [hard](Step::is_hard).
    pub hard_steps: usize,
    /// The [nodes](Step::nodes) of them all.
    pub nodes: usize,
    /// Whether they end short of the solution only because the time ran out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub timed_out: bool,
}

impl Path {
    pub(super) fn of(start: &Start, steps: Vec<Step>, control: &Control) -> Self {
        let (mut position, mut ratings) = (start.position.clone(), Ratings::default());
        for step in &steps {
            step.apply(&mut position);
            ratings.record(step.technique, step.rating, !step.placements.is_empty());
        }
        let (hard_steps, nodes) =
            (steps.iter().filter(|step| step.is_hard()).count(), steps.iter().map(Step::nodes).sum());
        let solved = position.open().is_empty();
        Self { steps, solved, ratings, hard_steps, nodes, timed_out: !solved && control.is_over() }
    }
}

/// Steps that all apply in `position`, which is `after` so many steps of the path.
#[derive(Serialize, Deserialize)]
pub struct Choices {
    pub position: Position,
    pub after: usize,
    pub steps: Vec<Step>,
}

impl Choices {
    pub fn at(start: &Start, steps: Vec<Step>) -> Self {
        Self { position: start.position.clone(), after: 0, steps }
    }
}

const EXPLAINED: Choice = Choice { limit: Rating::MAX, strict: false, explain: true };

impl Ladder {
    /// The steps of the path, each found when it is asked for.
    pub fn steps<'a>(&'a self, start: &'a Start) -> impl Iterator<Item = Step> {
        self.steps_until(start, Control::default())
    }

    pub fn steps_until<'a>(&'a self, start: &'a Start, control: Control) -> impl Iterator<Item = Step> {
        let mut solver = Solver::new(self, start, &control);
        std::iter::from_fn(move || {
            let chosen = if solver.is_solved() { None } else { solver.choose(EXPLAINED) }?;
            // A search that was cut short may have missed an easier step.
            if control.is_over() {
                return None;
            }
            solver.make(&chosen);
            chosen.step.map(|step| *step)
        })
    }

    /// The whole path.
    pub fn path(&self, start: &Start) -> Path {
        self.path_until(start, &Control::default(), |_| true)
    }

    /// `found` is shown each step at once, and says whether to go on.
    pub fn path_until(&self, start: &Start, control: &Control, found: impl FnMut(&Step) -> bool) -> Path {
        Path::of(start, self.steps_until(start, control.clone()).take_while(found).collect(), control)
    }

    /// All steps that apply at the start, in the ladder's order. Of a technique's steps with one effect
    /// only the best is given. Nested chains are tried only until something is found.
    pub fn all_steps(&self, start: &Start) -> Vec<Step> {
        self.all_steps_until(start, &Control::default())
    }

    pub fn all_steps_until(&self, start: &Start, control: &Control) -> Vec<Step> {
        self.collect(&mut Solver::new(self, start, control), None)
    }

    /// The steps of one technique at the first position of the path where it applies.
    pub fn steps_of(&self, start: &Start, technique: Technique, control: &Control) -> Option<Choices> {
        let mut solver = Solver::new(self, start, control);
        let mut after = 0;
        while !solver.is_solved() && !control.is_over() {
            let steps = self.collect(&mut solver, Some(technique));
            if !steps.is_empty() {
                return Some(Choices { position: solver.marked.position().clone(), after, steps });
            }
            let chosen = solver.choose(Choice { explain: false, ..EXPLAINED })?;
            solver.make(&chosen);
            after += 1;
        }
        None
    }

    /// The position left when no step up to a rating remains.
    pub fn after(&self, start: &Start, limit: Rating, control: &Control) -> Position {
        let mut solver = Solver::new(self, start, control);
        while !solver.is_solved()
            && !control.is_over()
            && let Some(chosen) = solver.choose(Choice { limit, strict: true, explain: false })
        {
            solver.make(&chosen);
        }
        solver.marked.position().clone()
    }

    fn collect(&self, solver: &mut Solver<'_>, only: Option<Technique>) -> Vec<Step> {
        let wanted = |technique: Technique| only.is_none_or(|only| only == technique);
        let mut steps: Vec<Step> = Vec::new();
        let keep = |steps: &mut Vec<Step>, hint: Hint<'_>| {
            let effect = (hint.technique, hint.placement, hint.eliminations);
            let same =
                |step: &Step| (step.technique, step.placements.iter().next(), step.eliminations) == effect;
            if wanted(hint.technique) && !steps.iter().any(same) {
                steps.push(hint.step());
            }
            Flow::Continue(())
        };
        for (rung, techniques) in
            self.rungs().filter(|(_, techniques)| techniques.iter().copied().any(wanted))
        {
            if steps.is_empty() || techniques[0].group() != Group::Nested {
                let _ = solver.search(rung, Want::Each, &mut |hint| keep(&mut steps, hint));
            }
        }
        for entry in self.exotic().filter(|&(_, technique)| wanted(technique)) {
            let _ = solver.search_exotic(entry, &mut |hint| keep(&mut steps, hint));
        }
        steps
    }
}
