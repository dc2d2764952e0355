//! The hard steps that apply in a position, and what each of them brings.

use std::collections::HashMap;
use std::rc::Rc;

use super::STEP_COST;
use crate::Control;
use crate::grid::{Candidate, Candidates, Digit, House, Position};
use crate::rate::ladder::{Ladder, Rung};
use crate::rate::solver::{Choice, Solver};
use crate::rate::start::Start;
use crate::solve::basics;
use crate::techniques::chains::Want;
use crate::techniques::{Flow, Found, Group, Hint, Rating, Step, Technique};

// Work is counted in the time that it takes to follow one branch of a chain.
/// What a search may spend, for each unit of effort.
const WORK: i64 = 1_500_000;
/// To look up a position that is known.
const RECALLING: i64 = 5;
/// To take a position's easy steps.
const EASING: i64 = 50;
/// To find its patterns and simple chains.
const FINDING: i64 = 1000;

/// The steps of so many positions are kept, at some 50 kB each.
const MOST_KEPT: usize = 3000;

/// Nested chains are slow to find and long to read, so they are looked for only where fewer other steps apply.
const ENOUGH: usize = 10;

/// The search that finds a step.
#[derive(Clone, Copy)]
enum Source {
    Rung(Rung),
    Exotic((Rating, Technique)),
}

/// What tells a step from the others of its search: its technique, placement and eliminations, and its cost.
type Key = (Technique, Option<Candidate>, Candidates, usize);

/// A hard step, without its explanation.
pub(super) struct HardStep {
    source: Source,
    key: Key,
    pub cost: usize,
    /// The candidates that are gone after it.
    pub removes: Candidates,
    /// Those that are gone after the basics that follow it, too.
    pub brings: Candidates,
    /// What is [`left`] then.
    pub left: u32,
}

pub(super) struct Options<'a> {
    ladder: &'a Ladder,
    start: &'a Start,
    ceiling: Rating,
    control: &'a Control,
    work: i64,
    found: HashMap<Position, Rc<[Rc<HardStep>]>>,
    eased: HashMap<Position, Position>,
}

/// How much is left to do. Each cell, and each digit in a house, counts by the number of its candidates.
/// To lose one counts for more the fewer there are, for that is how strong links and singles come about.
pub(super) fn left(position: &Position) -> u32 {
    const WEIGHTS: [u32; 10] = [0, 0, 100, 151, 193, 229, 262, 293, 321, 348];
    let in_houses =
        |digit| House::all().map(move |house| WEIGHTS[(position.places(digit) & house.cells()).len()]);
    let in_cells = position.open().iter().map(|cell| WEIGHTS[position.digits(cell).len()]);
    in_cells.chain(Digit::all().flat_map(in_houses)).sum()
}

fn key(hint: &Hint<'_>) -> Key {
    (hint.technique, hint.placement, hint.eliminations, STEP_COST + hint.nodes as usize)
}

fn made(position: &Position, (_, placement, eliminations, _): &Key) -> Position {
    let mut position = position.clone();
    position.eliminate(eliminations);
    placement.iter().for_each(|&placement| position.place(placement));
    position
}

fn search(solver: &mut Solver<'_>, source: Source, found: Found<'_>) {
    let _ = match source {
        Source::Rung(rung) => solver.search(rung, Want::Each, found),
        Source::Exotic(entry) => solver.search_exotic(entry, found),
    };
}

impl<'a> Options<'a> {
    /// No step is rated above the ceiling.
    pub fn new(
        ladder: &'a Ladder,
        start: &'a Start,
        ceiling: Rating,
        effort: u32,
        control: &'a Control,
    ) -> Self {
        let work = WORK * i64::from(effort);
        Self { ladder, start, ceiling, control, work, found: HashMap::new(), eased: HashMap::new() }
    }

    /// What may still be spent.
    pub fn work(&self) -> i64 {
        if self.control.is_over() { 0 } else { self.work }
    }

    /// Where the first hard step is taken.
    pub fn first(&self) -> Position {
        self.ease(self.start.position(), None)
    }

    /// Where the hard step after this one is taken.
    pub fn after(&mut self, position: &Position, step: &HardStep) -> Position {
        let made = made(position, &step.key);
        if let Some(eased) = self.eased.get(&made) {
            return eased.clone();
        }
        self.work -= EASING;
        let eased = self.ease(&made, None);
        self.eased.insert(made, eased.clone());
        eased
    }

    /// Takes all the easy steps, and writes them out if there is a list for them.
    fn ease(&self, position: &Position, mut steps: Option<&mut Vec<Step>>) -> Position {
        let (start, limit) = (self.start.at(position), self.ceiling.min(Rating(Rating::HARD.0 - 1)));
        let mut solver = Solver::new(self.ladder, &start, &Control::default());
        while !solver.is_solved()
            && let Some(chosen) = solver.choose(Choice { limit, strict: true, explain: steps.is_some() })
        {
            solver.make(&chosen);
            steps.iter_mut().zip(chosen.step).for_each(|(steps, step)| steps.push(*step));
        }
        solver.marked.position().clone()
    }

    /// The cheapest step for each effect, or `None` once the work is spent.
    pub fn of(&mut self, position: &Position) -> Option<Rc<[Rc<HardStep>]>> {
        self.work -= RECALLING;
        if self.work() > 0 && !self.found.contains_key(position) {
            if self.found.len() >= MOST_KEPT {
                (self.found, self.eased) = Default::default();
            }
            let steps = self.find(position);
            self.found.insert(position.clone(), steps.into_iter().map(Rc::new).collect());
        }
        // A search that the control has cut short is not to be used.
        self.found.get(position).filter(|_| self.work() > 0).cloned()
    }

    fn find(&mut self, position: &Position) -> Vec<HardStep> {
        let (start, ceiling, all) = (self.start.at(position), self.ceiling, position.candidates());
        let (mut solver, mut steps) =
            (Solver::new(self.ladder, &start, self.control), Vec::<HardStep>::new());
        let exotic = self.ladder.exotic().map(|entry| (Source::Exotic(entry), entry.0, entry.1));
        let rungs = self.ladder.rungs().map(|(rung, own)| (Source::Rung(rung), own[0].rating(), own[0]));
        for (source, _, first) in exotic.chain(rungs).filter(|own| (Rating::HARD..=ceiling).contains(&own.1))
        {
            let enough = if first == Technique::NestedChains { ENOUGH } else { 1 };
            if first.group() == Group::Nested && steps.len() >= enough {
                break;
            }
            search(&mut solver, source, &mut |hint| {
                let key @ (.., cost) = key(&hint);
                let after = made(position, &key);
                let removes = all - after.candidates();
                let same = steps.iter().position(|known| known.removes == removes);
                if hint.rating <= ceiling
                    && same.is_none_or(|same| cost < steps[same].cost)
                    && let Ok(after) = basics(&after)
                {
                    same.map(|same| steps.swap_remove(same));
                    steps.push(HardStep {
                        source,
                        key,
                        cost,
                        removes,
                        brings: all - after.candidates(),
                        left: left(&after),
                    });
                }
                Flow::Continue(())
            });
        }
        self.work -= FINDING + solver.chains.work() as i64;
        steps
    }

    /// The whole path that has these hard steps.
    pub fn written_out(&self, plan: &[Rc<HardStep>]) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut position = self.ease(self.start.position(), Some(&mut steps));
        for step in plan {
            let start = self.start.at(&position);
            search(&mut Solver::new(self.ladder, &start, &Control::default()), step.source, &mut |hint| {
                if key(&hint) != step.key {
                    return Flow::Continue(());
                }
                steps.push(hint.step());
                Flow::Break(())
            });
            position = self.ease(&made(&position, &step.key), Some(&mut steps));
        }
        steps
    }
}
