//! Looks for a cheap plan: first by a beam of the most promising positions, then by altering the best plan.

use std::collections::HashSet;
use std::rc::Rc;

use fastrand::Rng;

use super::STEP_COST;
use super::options::{HardStep, Options, left};
use crate::grid::{Candidates, Position};

/// Progress is priced at about so many times what the best plan so far pays for it.
const EAGERNESS: f64 = 4.0;
/// An altered plan may cost about so much more than the one before, so that the search does not stay in a rut.
const SLACK: f64 = 10.0;
/// The search ends after so many alterations in a row that gain nothing, for each unit of effort.
const PATIENCE: u32 = 1500;

/// Hard steps, and where they lead with all the easy steps between them.
#[derive(Clone)]
struct Plan {
    steps: Vec<Rc<HardStep>>,
    cost: usize,
    position: Position,
}

impl Plan {
    fn is_solved(&self) -> bool {
        self.position.open().is_empty()
    }
}

struct Search<'a, 'b> {
    options: &'a mut Options<'b>,
    random: Rng,
    empty: Plan,
    /// The cost of the best plan so far, or else of the usual path.
    bound: usize,
}

/// The cheapest plan found. `usual` is the cost of the usual path.
pub(super) fn cheapest(
    options: &mut Options<'_>,
    usual: usize,
    effort: u32,
    seed: u64,
) -> Option<Vec<Rc<HardStep>>> {
    let (empty, half) = (Plan { steps: Vec::new(), cost: 0, position: options.first() }, options.work() / 2);
    let mut search = Search { options, random: Rng::with_seed(seed), empty, bound: usual };
    let (mut best, mut width) = (None::<Plan>, 1);
    while search.options.work() > half && !search.empty.is_solved() {
        let (plan, is_whole) =
            search.beam(search.empty.clone(), width, best.as_ref().map_or(usize::MAX, |best| best.cost));
        (best, width) = (plan.or(best), 2 * width);
        search.bound = best.as_ref().map_or(usual, |best| best.cost);
        if is_whole {
            return best.map(|best| best.steps);
        }
    }
    let (mut best, mut idle) = (best?, 0);
    let mut current = best.clone();
    while search.options.work() > 0 && idle < PATIENCE * effort {
        // The product of two even draws is small far more often than large.
        let slack = 4.0 * SLACK * search.random.f64() * search.random.f64();
        current = search.altered(&current, current.cost + 1 + slack as usize).unwrap_or(current);
        idle += 1;
        if current.cost < best.cost {
            (best, search.bound, idle) = (current.clone(), current.cost, 0);
        }
    }
    Some(best.steps)
}

impl Search<'_, '_> {
    fn then(&mut self, mut plan: Plan, step: &Rc<HardStep>) -> Plan {
        plan.position = self.options.after(&plan.position, step);
        plan.cost += step.cost;
        plan.steps.push(step.clone());
        plan
    }

    /// The cheapest end of a plan that is found below a limit, keeping only `width` plans of each length.
    /// It also says whether that left none out.
    fn beam(&mut self, start: Plan, width: usize, mut limit: usize) -> (Option<Plan>, bool) {
        let price =
            EAGERNESS * (0.5 + self.random.f64()) * self.bound as f64 / f64::from(left(&self.empty.position));
        let (mut beam, mut best, mut is_whole) = (vec![start], None, true);
        while !beam.is_empty() {
            let mut ranked = Vec::new();
            for plan in &beam {
                let Some(steps) = self.options.of(&plan.position) else { return (best, false) };
                for step in steps.iter() {
                    let chance = self.random.f64() * STEP_COST as f64 / 6.0;
                    ranked.push((
                        (plan.cost + step.cost) as f64 + price * f64::from(step.left) + chance,
                        plan,
                        step.clone(),
                    ));
                }
            }
            ranked.sort_by(|one, other| one.0.total_cmp(&other.0));
            let (mut next, mut seen) = (Vec::new(), HashSet::new());
            for (_, plan, step) in ranked {
                if plan.cost + step.cost >= limit {
                    continue;
                } else if step.left > 0 && next.len() >= width {
                    is_whole = false;
                } else if seen.insert(plan.position.candidates() - step.brings) {
                    match self.then(plan.clone(), &step) {
                        plan if plan.is_solved() => (limit, best) = (plan.cost, Some(plan)),
                        plan => next.extend((plan.cost + STEP_COST < limit).then_some(plan)),
                    }
                }
            }
            beam = next;
        }
        (best, is_whole)
    }

    /// Drops a step, moves it, or swaps it or all the rest for a chance one. What the later steps removed is
    /// then proved anew, each time by the cheapest step that brings it.
    fn altered(&mut self, plan: &Plan, limit: usize) -> Option<Plan> {
        let mut aims: Vec<Candidates> = plan.steps.iter().map(|step| step.removes).collect();
        let (mut kept, mut takes_chance) = (self.random.usize(..aims.len()), false);
        let aim = aims.remove(kept);
        match self.random.u8(..5) {
            0 | 1 => {}
            2 => {
                let place = self.random.usize(..=aims.len());
                aims.insert(place, aim);
                kept = kept.min(place);
            }
            3 => takes_chance = true,
            _ => (aims, takes_chance) = (Vec::new(), true),
        }
        let mut new = plan.steps[..kept].iter().fold(self.empty.clone(), |new, step| self.then(new, step));
        while !new.is_solved() && new.cost < limit {
            let (steps, all) = (self.options.of(&new.position)?, new.position.candidates());
            let cheapest = |aim: Candidates| {
                let bringing = steps.iter().filter(|step| (aim - step.brings).is_empty());
                bringing.min_by_key(|step| (step.cost, step.left))
            };
            let chosen = match cheapest(all).filter(|step| new.cost + step.cost < limit) {
                Some(last) => Some(last),
                None if std::mem::take(&mut takes_chance) => self.by_chance(&new.position, &steps),
                None => aims.iter().map(|&aim| aim & all).filter(|aim| !aim.is_empty()).find_map(cheapest),
            };
            let Some(chosen) = chosen else { return self.beam(new, 1, limit).0 };
            new = self.then(new, chosen);
        }
        (new.cost < limit).then_some(new)
    }

    /// One that brings much for its cost is the likeliest.
    fn by_chance<'s>(&mut self, position: &Position, steps: &'s [Rc<HardStep>]) -> Option<&'s Rc<HardStep>> {
        let whole = left(position);
        let worth = |step: &'s Rc<HardStep>| {
            let luck = self.random.f64();
            (f64::from(whole - step.left) / step.cost as f64 * luck * luck, step)
        };
        steps.iter().map(worth).max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, step)| step)
    }
}
