//! Finds the eliminations that other eliminations depend on.
//!
//! Most of a position's rank-0 eliminations follow from a few first ones. Say that every certificate
//! that removes candidate B also removes candidate A. Then a search that has failed to remove A need
//! not try to remove B. A SAT solver takes thousands of conflicts to learn such a fact, and a linear
//! program gives it at once.

use std::cmp::Reverse;

use super::goal::Goal;
use crate::grid::{Candidate, Candidates};
use crate::patterns::rank0::decide::Limit;

/// Each costs a linear program, and further ones tell the solver little.
const MOST_FIRSTS: usize = 16;

/// No rank-0 logic removes one of `later` unless it removes `first`.
pub(super) struct Precedence {
    pub first: Candidate,
    pub later: Candidates,
}

/// A certificate that removes everything uses a first elimination anew for each that follows from
/// it. So the candidates with the most links to spare there are the ones worth asking about.
pub(super) fn precedences(goal: &Goal) -> Vec<Precedence> {
    let Some(total) = goal.strongest(&[]) else { return Vec::new() };
    let removable = goal.candidates - goal.staying;
    let mut firsts: Vec<Candidate> = removable.iter().collect();
    firsts.sort_by_cached_key(|&candidate| Reverse(total.surplus(candidate)));
    firsts.truncate(MOST_FIRSTS);
    let precedence = |first| {
        let without = goal.strongest(&[Limit::Keep(first)]).map(|weights| weights.proven(&goal.candidates));
        Precedence { first, later: removable - without.unwrap_or_default() }
    };
    firsts.into_iter().map(precedence).collect()
}
