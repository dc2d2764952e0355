//! Solving with the simplest step that there is, again and again.
//!
//! An elimination can take away a left candidate that another whip needed, so the order of equally
//! simple steps can change a rating. They are taken in the order that they have in a standard morph.

use std::cell::OnceCell;

use super::engine::{self, Engine};
use super::fields::Fields;
use super::relations::{Relations, in_order};
use super::scale::{HIGHEST_LEVEL, Scale};
use super::step::{LOOKING, Rules, Step};
use super::{LONGEST, Limits, Unrated};
use crate::grid::{Morph, Position, Puzzle};
use crate::patterns::{Context, Lookout};
use crate::solve::after_singles;
use crate::techniques::Locked;
use crate::techniques::marked::MarkedPosition;

/// No chain is as long.
const ENDLESS: usize = 1000;

pub(super) struct Walk<'a> {
    scale: &'a Scale,
    solution: &'a Puzzle,
    limits: Limits,
    morph: Morph,
    engine: Box<dyn Engine>,
    /// Only a level keeps it up to date.
    position: Position,
    marked: OnceCell<MarkedPosition>,
    lookout: Lookout,
    pub relations: Relations,
    /// All but the singles and what gives relations.
    pub steps: Vec<Step>,
    /// Chains up to this length are applied all at once, and are not among the steps.
    unlisted: usize,
    /// Up to this n, the position at hand has no subset, fish or plain whip.
    barren: usize,
    /// The highest n so far.
    highest: usize,
}

/// What came of trying one n.
#[expect(clippy::large_enum_variant, reason = "there is one at a time")]
enum Tried {
    Step(Step),
    NewRelations,
    Nothing,
}

impl<'a> Walk<'a> {
    /// The position is open and has no single. `solution` is its only one, and `morph` its standard one.
    pub fn new(
        scale: &'a Scale,
        position: Position,
        solution: &'a Puzzle,
        morph: Morph,
        limits: Limits,
    ) -> Self {
        let engine = engine::new(
            crate::simd::level(),
            Fields::new(&position, &morph, scale.has_groups()),
            solution,
            limits.clone(),
        );
        let (marked, lookout, relations, steps) = Default::default();
        Self {
            scale,
            solution,
            limits,
            morph,
            engine,
            position,
            marked,
            lookout,
            relations,
            steps,
            unlisted: 0,
            barren: 0,
            highest: 0,
        }
    }

    /// The same as [`run`](Self::run), where the steps are not wanted.
    ///
    /// A braid of length 2 is a whip: if its two variables had but one left candidate between them, the
    /// target alone would empty the second. So the order of such whips does not matter.
    pub fn rate(mut self) -> Result<Option<usize>, Unrated> {
        if matches!(self.scale, Scale::W | Scale::GW) {
            self.unlisted = self.limits.longest.min(2);
        }
        self.run()
    }

    /// Goes on as far as it can, and gives the highest n if the position is then solved.
    pub fn run(&mut self) -> Result<Option<usize>, Unrated> {
        let is_level = matches!(self.scale, Scale::Level { .. });
        if !is_level && !self.engine.yields() {
            return Ok(None);
        }
        let longest = if is_level { self.limits.longest.min(HIGHEST_LEVEL) } else { self.limits.longest };
        loop {
            // A length does all that the shorter do, so those need a turn only while they may be the highest.
            for n in self.highest.min(self.unlisted).max(1)..=self.unlisted {
                let removed = self.engine.remove_by_braids(n);
                self.in_time()?;
                let Some(is_solved) = removed else { continue };
                self.highest = self.highest.max(n);
                if is_solved {
                    return Ok(Some(self.highest));
                }
            }
            match self.simplest(longest)? {
                Tried::Step(step) => {
                    let eliminations = step.eliminations();
                    self.steps.push(step);
                    (self.marked, self.barren) = Default::default();
                    if self.engine.remove(&eliminations) {
                        return Ok(Some(self.highest));
                    } else if is_level {
                        self.position.eliminate(&eliminations);
                        self.position = after_singles(&self.position).expect("the position has a solution");
                        self.relations.update(&self.position);
                    }
                }
                Tried::NewRelations => {}
                Tried::Nothing if is_level && longest == HIGHEST_LEVEL => return Ok(None),
                // Braids would solve it, but there may be no whip of any length.
                Tried::Nothing
                    if matches!(self.scale, Scale::W | Scale::GW)
                        && longest == LONGEST
                        && matches!(self.try_at(ENDLESS)?, Tried::Nothing) =>
                {
                    return self.in_time().map(|()| None);
                }
                Tried::Nothing => return Err(Unrated::TooLong(longest)),
            }
        }
    }

    fn simplest(&mut self, longest: usize) -> Result<Tried, Unrated> {
        if let Some(step) = self.relations.in_one_cell(&self.position, &self.morph) {
            return Ok(Tried::Step(step));
        }
        if let Some(mut relations) = self.relations.changed() {
            self.engine.relate(&mut relations);
        }
        for n in self.unlisted + 1..=longest {
            let tried = self.try_at(n)?;
            self.in_time()?;
            if !matches!(tried, Tried::Nothing) {
                self.highest = self.highest.max(n);
                return Ok(tried);
            }
        }
        Ok(Tried::Nothing)
    }

    /// A search that ran out of time may have missed a step.
    fn in_time(&self) -> Result<(), Unrated> {
        if self.limits.control.is_over() { Err(Unrated::OutOfTime) } else { Ok(()) }
    }

    fn try_at(&mut self, n: usize) -> Result<Tried, Unrated> {
        let Self { engine, relations, position, marked, morph, .. } = self;
        let mut chain =
            |whip, groups, relation| engine.chain(Rules { whip, groups, relation }, n).map(Step::Chain);
        let step = match *self.scale {
            Scale::B => chain(false, false, false),
            Scale::GB => chain(false, true, false),
            Scale::W => chain(true, false, false),
            Scale::GW => chain(true, false, false).or_else(|| chain(true, true, false)),
            Scale::Level { groups, ref sought } => {
                if (2..=4).contains(&n) && n > self.barren {
                    let all =
                        Locked::all(marked.get_or_init(|| MarkedPosition::new(position)), n).into_iter();
                    if let Some(locked) =
                        all.min_by_key(|each| (each.kind, in_order(&each.eliminations, morph)))
                    {
                        return Ok(Tried::Step(Step::Locked(locked)));
                    }
                }
                if n == LOOKING {
                    let context = Context::with(None, position, *self.solution).until(&self.limits.control);
                    let new = self.lookout.new_ones(sought, &context)?;
                    if !new.is_empty() {
                        relations.record(new, position, self.steps.len())?;
                        return Ok(Tried::NewRelations);
                    }
                }
                if n > self.barren
                    && let Some(step) = chain(true, false, false)
                {
                    return Ok(Tried::Step(step));
                }
                self.barren = self.barren.max(n);
                if n.is_multiple_of(2)
                    && relations.split(position, morph, n, self.steps.len(), &self.limits.control)?
                {
                    return Ok(Tried::NewRelations);
                }
                chain(true, false, true).or_else(|| {
                    groups.then(|| chain(true, true, false).or_else(|| chain(true, true, true)))?
                })
            }
        };
        Ok(step.map_or(Tried::Nothing, Tried::Step))
    }
}
