//! Claims that come with no argument that can be checked. A solution may show one false, but never true.

use super::typed::{Claims, Loose};
use super::{Rejection, Verifier, plain};
use crate::grid::{Candidates, Position};

/// Why a loose claim is not accepted.
#[derive(Debug)]
pub enum Doubt {
    False(Rejection),
    Unchecked,
}

impl Verifier {
    /// Accepts the claims if they follow by basics, once the `proven` candidates are gone.
    pub fn judge_loose(&self, loose: &Loose, proven: Candidates) -> Result<(), Doubt> {
        // What a grid only takes for granted is not proved by it.
        let is_own = |claims: &Claims| {
            let (trusted, placed) =
                (self.taken_on_trust().removed, claims.placed - self.position.candidates());
            (claims.removed & trusted).is_empty()
                && placed.iter().all(|claim| trusted.iter().all(|own| own.cell != claim.cell))
        };
        if loose.all.as_ref().is_some_and(|claims| self.follow_by_basics(claims, proven) && is_own(claims)) {
            return Ok(());
        }
        Err(self.refute(&loose.asserted).map_or(Doubt::Unchecked, Doubt::False))
    }

    pub fn follow_by_basics(&self, claims: &Claims, proven: Candidates) -> bool {
        let hold_in = |position: &Position| {
            let placed: Candidates = position.placed().givens().collect();
            (claims.removed & (position.candidates() | placed)).is_empty()
                && (claims.placed - placed).is_empty()
        };
        let mut after = self.position.clone();
        after.eliminate(&proven);
        hold_in(&self.position) || plain::basics(&after).is_some_and(|after| hold_in(&after))
    }

    /// How the claims contradict the solution, if there is exactly one.
    pub fn refute(&self, claims: &Claims) -> Option<Rejection> {
        if (claims.removed | claims.placed).is_empty() {
            return None;
        }
        let only = |start: &Position| match plain::solutions(&plain::basics(start)?, 2)[..] {
            [only] => Some(only.givens().collect()),
            _ => None,
        };
        let solve =
            || self.givens.and_then(|givens| only(&Position::new(&givens))).or_else(|| only(&self.position));
        let solution: Candidates = (*self.solution.get_or_init(solve))?;
        let (kept, lacked) = (claims.removed & solution, claims.placed - solution);
        let reasons =
            [("has", kept), ("does not have", lacked)].into_iter().filter(|(_, own)| !own.is_empty());
        let reasons: Vec<_> = reasons.map(|(verb, own)| format!("{verb} {own}")).collect();
        (!reasons.is_empty())
            .then(|| Rejection(format!("false: the only solution {}", reasons.join(", and "))))
    }

    /// What pencil marks claim beyond the basics of their puzzle.
    pub fn taken_on_trust(&self) -> Claims {
        let all =
            |position: &Position| position.candidates() | position.placed().givens().collect::<Candidates>();
        let removed = *self.trusted.get_or_init(|| {
            let start = self.givens.as_ref().and_then(|givens| plain::basics(&Position::new(givens)));
            start.map(|start| all(&start) - all(&self.position)).unwrap_or_default()
        });
        Claims { removed, placed: Candidates::default() }
    }
}
