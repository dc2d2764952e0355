//! Judges truths and links that a user has written.

use super::typed::{Logic, Sets};
use super::{Rejection, Verifier, plain};
use crate::grid::{Candidates, Constraint};

/// Logic that is rank 0.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Verdict {
    /// As many as the links.
    pub truths: u64,
    pub pure: bool,
    /// The candidates in two truths.
    pub overlap: Candidates,
    /// The sets whose digit is placed already. They count for nothing.
    pub left_out: Vec<Constraint>,
    pub eliminations: Candidates,
}

impl Verifier {
    pub(crate) fn judge(&self, logic: &Logic) -> Result<Verdict, Rejection> {
        let live = |sets: &Sets| -> Sets {
            sets.iter().copied().filter(|&(set, times)| times > 0 && self.is_open(set)).collect()
        };
        let (truths, links) = (live(&logic.truths), live(&logic.links));
        require!(!truths.is_empty(), "no truth has a candidate");
        let eliminations =
            self.count(&truths, &links).map_err(|reason| Rejection(format!("not rank 0: {reason}")))?;
        // Basics may have removed some of the claimed candidates already.
        let unproven = (logic.claimed & self.position.candidates()) - eliminations;
        require!(unproven.is_empty(), "it is rank 0, but does not remove {unproven}");
        let placed = logic.claimed.iter().find(|claim| self.position.value(claim.cell) == Some(claim.digit));
        if let Some(placed) = placed {
            return Err(Rejection(format!("it is rank 0, but does not remove {placed}, which is placed")));
        }
        if !logic.assigned.is_empty() {
            let mut after = self.position.clone();
            after.eliminate(&eliminations);
            let placed: Candidates =
                plain::basics(&after).map(|after| after.placed().givens().collect()).unwrap_or_default();
            let unplaced = logic.assigned - placed;
            require!(unplaced.is_empty(), "it is rank 0, but basics do not then place {unplaced}");
        }
        let mut sets: Vec<Constraint> = truths.iter().map(|&(set, _)| set).collect();
        let overlap = self.overlap(&sets);
        sets.extend(links.iter().map(|&(set, _)| set));
        sets.sort();
        let once = sets.windows(2).all(|two| two[0] != two[1])
            && truths.iter().chain(&links).all(|&(_, times)| times == 1);
        Ok(Verdict {
            truths: truths.iter().fold(0, |sum: u64, &(_, times)| sum.saturating_add(times)),
            pure: once && overlap.is_empty(),
            overlap,
            left_out: logic
                .truths
                .iter()
                .chain(&logic.links)
                .map(|&(set, _)| set)
                .filter(|&set| !self.is_open(set))
                .collect(),
            eliminations,
        })
    }
}
