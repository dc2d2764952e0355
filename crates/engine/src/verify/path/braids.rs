//! Checks the steps of Berthier's scales against their definitions.

use super::{Replay, members};
use crate::braids::{Chain, Right, Step, Variable};
use crate::grid::{Candidate, Candidates, Cells, Constraint, Digits, House};
use crate::techniques::{Locked, LockedKind};
use crate::verify::Rejection;
use crate::verify::frames::can_fill;
use crate::verify::plain::linked;
use crate::words::spaced;

/// Whether a candidate is linked to a right object: to its candidate, or to all of its group.
pub(crate) fn kills(object: &[Candidate], candidate: Candidate) -> bool {
    object.iter().all(|&own| linked(own, candidate))
}

pub(crate) fn is_group(candidates: &[Candidate]) -> bool {
    let cells: Cells = candidates.iter().map(|candidate| candidate.cell).collect();
    let houses = House::all().filter(|house| cells.is_subset(house.cells()));
    candidates.len() > 1
        && candidates.iter().all(|each| each.digit == candidates[0].digit)
        && houses.count() == 2
}

impl Replay {
    pub(super) fn of_scale(&mut self, step: &Step) -> Result<(), Rejection> {
        let (position, all) = (&self.position, self.position.candidates());
        require!(
            (step.eliminations() - all).is_empty(),
            "there is no candidate {}",
            step.eliminations() - all
        );
        let (relation, guardians) = match step {
            Step::Single(single) => {
                let (candidate, variable) = (single.candidate, single.variable);
                let is_single = self.is_placed(candidate) || members(position, variable) == [candidate];
                require!(is_single, "{candidate} is not all that {variable} has");
                return Ok(());
            }
            Step::Chain(chain) => return self.chain(chain),
            Step::Locked(locked) => return self.locked(locked),
            Step::Guardians { relation, guardians, eliminations } => {
                let left = self.guardians(*relation)?;
                require!(guardians.iter().eq(left.iter().copied()), "#{relation} has {}", spaced(&left));
                require!(guardians.cells().len() == 1, "the guardians are not in one cell");
                require!(
                    eliminations.iter().all(|each| kills(&left, each)),
                    "they do not remove {eliminations}"
                );
                return Ok(());
            }
            &Step::Pattern { relation, digits, cells, missing, guardians, .. } => {
                let (whole, work) = (Candidates::product(digits, cells), &mut 0);
                let truths: Vec<_> = cells.iter().map(|cell| (digits, Cells::of(cell))).collect();
                require!(!whole.is_empty() && cells.is_subset(position.open()), "its cells are not all open");
                for first in whole.iter().take(digits.len()) {
                    require!(!can_fill(&truths, whole, first, work)?, "{digits} can fill {cells}");
                }
                let own = position.candidates_among(!digits, cells);
                require!(guardians == own, "the guardians are {own}");
                require!(missing == whole - all, "its cells lack {}", whole - all);
                (relation, guardians)
            }
            Step::Split { relation, of, candidates, variables, guardians } => {
                let is_even = variables.len().is_multiple_of(2) && candidates.len() == variables.len() + 1;
                require!(is_even, "a split has an even number of variables, each between two candidates");
                for (at, (&variable, pair)) in variables.iter().zip(candidates.windows(2)).enumerate() {
                    let own = members(position, variable);
                    require!(own == pair || own == [pair[1], pair[0]], "{variable} has {}", spaced(&own));
                    require!(!variables[..at].contains(&variable), "{variable} comes twice");
                }
                let (whole, dropped, kept) =
                    (self.guardians(*of)?, candidates[0], candidates[variables.len()]);
                let are_two = dropped != kept && whole.contains(&dropped) && whole.contains(&kept);
                require!(are_two, "{dropped} and {kept} are not two guardians of #{of}");
                let left: Candidates = whole.into_iter().filter(|&guardian| guardian != dropped).collect();
                require!(*guardians == left, "the guardians that are left are {left}");
                (*relation, left)
            }
        };
        require!(
            self.relations.insert(relation, guardians).is_none(),
            "there is a relation #{relation} already"
        );
        Ok(())
    }

    /// Those that are left of a relation, none of which may have been placed.
    fn guardians(&self, relation: usize) -> Result<Vec<Candidate>, Rejection> {
        let all = self
            .relations
            .get(&relation)
            .ok_or_else(|| Rejection(format!("there is no relation #{relation}")))?;
        require!(!all.iter().any(|guardian| self.is_placed(guardian)), "a guardian of #{relation} is placed");
        Ok((*all & self.position.candidates()).iter().collect())
    }

    fn chain(&self, Chain { rules, length, target, links, empty, left }: &Chain) -> Result<(), Rejection> {
        let rights = links.iter().map(|link| match &link.right {
            Right::Candidate(candidate) => (link.variable, link.left, vec![*candidate], false),
            Right::Group(group) => (link.variable, link.left, group.clone(), true),
        });
        let (mut objects, mut variables, mut lefts) = (vec![vec![*target]], Vec::new(), Vec::new());
        let (mut counted, mut relations) = (0, 0);
        let is_alive =
            |objects: &[Vec<Candidate>], candidate| !objects.iter().any(|object| kills(object, candidate));
        for (variable, left, right, has_group) in rights.chain([(*empty, *left, Vec::new(), false)]) {
            let own = match variable {
                Variable::Plain(variable) => members(&self.position, variable),
                Variable::Relation(number) => self.guardians(number)?,
            };
            let alive: Vec<Candidate> =
                own.iter().copied().filter(|&each| is_alive(&objects, each)).collect();
            require!(!own.is_empty(), "{variable} has no candidates");
            require!(
                alive == right,
                "{variable} is left with {}",
                if alive.is_empty() { "nothing".into() } else { spaced(&alive) }
            );
            let is_allowed = !has_group || rules.groups && is_group(&right) && !objects.contains(&right);
            require!(is_allowed, "{} is no new group of a {rules}", spaced(&right));
            let is_met = objects.iter().any(|object| object.len() == 1 && own.contains(&object[0]));
            // Only a variable that gave a group may come again, and not at once.
            let mut earlier = (1..).zip(&variables).filter(|(_, other)| **other == variable);
            let may_come = earlier.all(|(at, _)| objects[at].len() > 1 && at < variables.len() && !has_group);
            require!(may_come && !is_met, "{variable} has its candidate already");
            let before = &objects[objects.len() - 1];
            if let Variable::Relation(_) = variable {
                let goes_on = own.len() <= 5 && !has_group && own.iter().any(|&each| kills(before, each));
                require!(
                    goes_on,
                    "{variable} should have five guardians at most, one of them linked to {}",
                    spaced(before)
                );
                let needs_target = right.is_empty()
                    && objects.len() > 1
                    && own.iter().any(|&each| is_alive(&objects[1..], each));
                (counted, relations) = (counted + usize::from(needs_target), relations + 1);
            } else {
                let goes_on = left
                    .is_some_and(|left| own.contains(&left) && kills(before, left) && !lefts.contains(&left));
                require!(
                    goes_on || !rules.whip && left.is_none(),
                    "{variable} should lose a new candidate to {}",
                    spaced(before)
                );
                lefts.extend(left);
            }
            let is_own = |left| own.contains(&left) && kills(before, left);
            require!(
                left.is_none_or(is_own),
                "{variable} does not lose that candidate to {}",
                spaced(before)
            );
            counted += 1;
            variables.push(variable);
            objects.push(right);
        }
        require!(counted == *length, "its length is {counted}");
        require!(relations == usize::from(rules.relation), "a {rules} does not have {relations} relations");
        Ok(())
    }

    /// The base has as many true candidates as the cover has room for, unless a fin is true.
    fn locked(&self, Locked { kind, base, cover, fins, eliminations }: &Locked) -> Result<(), Rejection> {
        let all = |sets: &[Constraint]| {
            sets.iter().flat_map(|&each| members(&self.position, each)).collect::<Vec<_>>()
        };
        require!(
            base.len() == cover.len() && (2..=4).contains(&base.len()),
            "base and cover should each have two to four variables"
        );
        let (in_base, in_cover) = (Candidates::from_iter(all(base)), Candidates::from_iter(all(cover)));
        let is_open = |&variable: &Constraint| !members(&self.position, variable).is_empty();
        require!(
            all(base).len() == in_base.len() && base.iter().all(is_open),
            "the variables of the base overlap, or are decided"
        );
        let cells =
            |sets: &[Constraint]| sets.iter().filter(|set| matches!(set, Constraint::Cell(_))).count();
        let (naked, hidden) = (*kind == LockedKind::NakedSubset, *kind == LockedKind::HiddenSubset);
        let digits: Digits = in_base.iter().map(|each| each.digit).collect();
        let is_of_kind = [cells(base), cells(cover)]
            == [naked, hidden].map(|all| usize::from(all) * base.len())
            && (naked || hidden || digits.len() == 1)
            && fins.is_empty() != (*kind == LockedKind::FinnedFish);
        require!(is_of_kind, "it is another kind of pattern");
        require!(in_base - in_cover == *fins, "the cover leaves out {}", in_base - in_cover);
        let in_a_line = base.iter().any(|line| (*fins - line.candidates()).is_empty());
        let in_a_box = (0..9).any(|block| fins.cells().is_subset(House::block(block).cells()));
        require!(in_a_line && in_a_box, "the fins are not in one line and one box");
        let is_false = |each| (in_cover - in_base).contains(each) && fins.iter().all(|fin| linked(fin, each));
        require!(eliminations.iter().all(is_false), "it does not remove {eliminations}");
        Ok(())
    }
}
