//! From the right objects that a search has found to a chain with its variables and left candidates.

use std::ops::RangeInclusive;

use super::fields::Index;
use super::guardians::Members;
use super::packing::State;
use super::search::Ground;
use super::step::{Chain, Link, Right, Rules, Variable};
use crate::grid::Constraint;

/// A chain as the search knows it.
pub(super) struct Outline<'a> {
    /// The target, and then the right objects.
    pub objects: &'a [Index],
    /// The step that takes a relation, counted from 1, and that relation with its number.
    pub relation: Option<(usize, &'a (usize, Members))>,
}

/// A variable that will do for a step, with a left candidate. A braid needs none, and nor does a relation.
type Way = (Variable, Option<Index>);

impl<const WORDS: usize> Ground<'_, WORDS> {
    /// If it is to be a whip and its left candidates cannot all differ, the error has the first steps,
    /// counted from 1, that cannot each have their own.
    pub fn explain(
        self,
        rules: Rules,
        Outline { objects, relation }: Outline<'_>,
        length: usize,
    ) -> Result<Chain, RangeInclusive<usize>> {
        let (Self { packing, .. }, mut state) = (self, *self.state);
        let (mut ways, mut rights, mut last) = (Vec::new(), Vec::new(), objects[0]);
        for step in 1..=objects.len() {
            state.left.keep(packing.leaves(last));
            let mut next = objects.get(step).copied();
            let mut alive = next
                .and_then(|next| packing.fields.group(next))
                .map_or(next.as_slice(), |group| &group.members)
                .to_vec();
            alive.retain(|&member| packing.holds(&state.left, member));
            // A braid may take a group that has shrunk since it was queued. The single does all that it does.
            if let [single] = alive[..] {
                next = Some(single);
            }
            ways.push(match relation {
                Some((at, &(number, _))) if at == step => vec![(Variable::Relation(number), None)],
                _ => self.ways(&state, rules.whip.then_some(last), next),
            });
            rights.extend(next.map(|next| match packing.fields.group(next) {
                None => Right::Candidate(packing.fields.candidate(next)),
                Some(_) => {
                    Right::Group(alive.iter().map(|&member| packing.fields.candidate(member)).collect())
                }
            }));
            last = next.unwrap_or(last);
        }
        let mut chosen = vec![None; ways.len()];
        if let Some(last) = (0..ways.len()).find(|&step| !choose(&ways, step, &mut chosen, &mut Vec::new())) {
            chosen.fill(None);
            let first = (0..=last).rev().find(|&step| !choose(&ways, step, &mut chosen, &mut Vec::new()));
            return Err(first.unwrap_or(0) + 1..=last + 1);
        }
        let mut chosen = chosen
            .into_iter()
            .flatten()
            .map(|(variable, left)| (variable, left.map(|left| packing.fields.candidate(left))));
        let link = |(right, (variable, left))| Link { variable, right, left };
        let links: Vec<Link> = rights.into_iter().zip(&mut chosen).map(link).collect();
        let (empty, left) = chosen.next().expect("the last step has no right object");
        let groups = links.iter().any(|link| matches!(link.right, Right::Group(_)));
        let target = packing.fields.candidate(objects[0]);
        Ok(Chain { rules: Rules { groups, ..rules }, length, target, links, empty, left })
    }

    /// The variables that have only `next` in this state, or nothing if there is no next. For a whip
    /// each comes once for each of its candidates that is linked to the right object before.
    fn ways(self, state: &State<WORDS>, before: Option<Index>, next: Option<Index>) -> Vec<Way> {
        let (Self { packing, .. }, fields) = (self, &self.packing.fields);
        let (variables, kept): (Vec<Constraint>, &[Index]) = match next.map(|next| (next, fields.group(next)))
        {
            None => (
                packing
                    .of_empty(&state.left)
                    .flat_map(|member| Constraint::around(fields.candidate(member)))
                    .collect(),
                &[],
            ),
            Some((single, None)) => (Constraint::around(fields.candidate(single)).into(), next.as_slice()),
            Some((_, Some(group))) => (group.variables.into(), &group.members),
        };
        let mut ways = Vec::new();
        for variable in variables {
            let members = fields.members(variable).iter().copied();
            if members.clone().any(|member| packing.holds(&state.left, member) && !kept.contains(&member)) {
                continue;
            }
            let variable = Variable::Plain(variable);
            let Some(before) = before else { return vec![(variable, None)] };
            let is_linked = |&member: &Index| {
                packing.holds(&self.state.left, member) && !packing.holds(packing.leaves(before), member)
            };
            ways.extend(members.filter(is_linked).map(|left| (variable, Some(left))));
        }
        ways
    }
}

/// Gives a step a left candidate of its own, and other steps others if it must.
fn choose(ways: &[Vec<Way>], step: usize, chosen: &mut [Option<Way>], tried: &mut Vec<Index>) -> bool {
    for &way @ (_, left) in &ways[step] {
        if left.is_some_and(|left| tried.contains(&left)) {
            continue;
        }
        tried.extend(left);
        let holder =
            chosen.iter().position(|other| left.is_some() && other.is_some_and(|other| other.1 == left));
        if holder.is_none_or(|holder| choose(ways, holder, chosen, tried)) {
            chosen[step] = Some(way);
            return true;
        }
    }
    false
}
