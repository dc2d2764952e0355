//! Which eliminations cannot be had without which others.
//!
//! Most eliminations follow from a few first ones. A SAT solver takes thousands of conflicts to find
//! that out, and a linear program says it at once.

use std::cmp::Reverse;

use super::board::Board;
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
pub(super) fn precedences(board: &Board) -> Vec<Precedence> {
    let Some(total) = board.strongest(&[]) else { return Vec::new() };
    let removable = board.candidates - board.staying;
    let mut firsts: Vec<Candidate> = removable.iter().collect();
    firsts.sort_by_cached_key(|&candidate| Reverse(total.surplus(candidate)));
    firsts.truncate(MOST_FIRSTS);
    let precedence = |first| {
        let without = board.strongest(&[Limit::Keep(first)]).map(|weights| weights.proven(&board.candidates));
        Precedence { first, later: removable - without.unwrap_or_default() }
    };
    firsts.into_iter().map(precedence).collect()
}
