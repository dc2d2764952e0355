//! Checks a step of the ladder by the one general argument that fits its family.

use super::named::Named;
use super::{Replay, alone_in, chains, counts, marks};
use crate::grid::{Candidates, Cells, Constraint, Digits, Houses, Position};
use crate::techniques::{Group, Step, Technique};
use crate::verify::judge::Verdict;
use crate::verify::typed::{Claims, Statement};
use crate::verify::{Proven, Rejection, as_defined};

impl Replay {
    pub(super) fn step(&self, step: &Step, statement: Option<&Statement>) -> Result<(), Rejection> {
        let effects = step.eliminations | step.placements;
        require!(!effects.is_empty(), "it neither removes nor places anything");
        if step.technique.group() == Group::Singles
            && step.eliminations.is_empty()
            && step.placements.iter().all(|placed| self.is_placed(placed))
        {
            return Ok(());
        }
        let gone = effects - self.position.candidates();
        require!(gone.is_empty(), "there is no candidate {gone}");
        let proven = match step.technique.group() {
            _ if step.technique.is_exotic() => removing(self.pattern(step, statement)?),
            Group::Uniqueness => removing(self.deadly(step)?),
            _ => by_the_rules(&self.position, step, &mut 0)?,
        };
        is_whole(&self.position, step)?;
        covers(&proven, step.eliminations, step.placements)
    }

    fn pattern(&self, step: &Step, statement: Option<&Statement>) -> Proven {
        let verifier = self.verifier();
        let finding = match (&step.finding, statement) {
            (Some(finding), _) => verifier.check(finding).map(|()| finding.clone())?,
            (None, None) => return Err(Rejection("its pattern is not given".into())),
            (None, Some(statement)) => match verifier.judge(statement, &[])? {
                Verdict::Finding(finding) => *finding,
                Verdict::Rank0(logic) if step.technique.group() == Group::Rank0 => {
                    return Ok(logic.eliminations);
                }
                _ => return Err(Rejection(format!("{}: its pattern is another", step.technique))),
            },
        };
        let (pattern, others) = (finding.pattern(), step.cells - finding.evidence.cells());
        require!(
            Technique::of(&finding.evidence) == Some(step.technique),
            "its pattern is another: {pattern}"
        );
        require!(others.is_empty(), "it names {others}, outside its pattern");
        self.defined.iter().try_for_each(|defined| as_defined(&finding.evidence, &self.position, defined))?;
        Ok(finding.eliminations)
    }
}

fn removing(removed: Candidates) -> Claims {
    Claims { removed, ..Claims::default() }
}

/// That its fields fit the position, each other and its technique.
pub(super) fn is_whole(position: &Position, step: &Step) -> Result<(), Rejection> {
    let strays = step.candidates - (marks(position) & Candidates::product(Digits::ALL, step.cells));
    require!(strays.is_empty(), "its cells do not have {strays}");
    let (technique, has_chains) = (step.technique, !step.chains.is_empty() || !step.nested.is_empty());
    require!(technique.has_chains() || !has_chains, "{technique}: it should have no chains");
    require!(technique.is_exotic() || step.finding.is_none(), "{technique}: it should have no finding");
    Ok(())
}

pub(super) fn covers(proven: &Claims, removed: Candidates, placed: Candidates) -> Result<(), Rejection> {
    let (removed, placed) = (removed - proven.removed, placed - proven.placed);
    require!(removed.is_empty(), "its argument does not remove {removed}");
    require!(placed.is_empty(), "its argument does not place {placed}");
    Ok(())
}

/// What a step proves that needs neither a pattern's detector nor a unique solution. `work` counts nodes.
pub(super) fn by_the_rules(position: &Position, step: &Step, work: &mut u64) -> Result<Claims, Rejection> {
    use Technique::*;
    let named = Named::of(step);
    match step.technique {
        FullHouse | HiddenSingle | NakedSingle => single(position, step, named, Named::default()),
        DirectPointing | DirectClaiming | DirectHiddenPair | DirectHiddenTriple => {
            let placed: Digits = step.placements.iter().map(|placed| placed.digit).collect();
            let digits =
                if step.technique.group() == Group::Locked { named.digits } else { named.digits - placed };
            let (removed, pattern) = counts::locked(position, step, digits)?;
            let mut after = position.clone();
            after.eliminate(&removed);
            single(&after, step, named, pattern)
        }
        technique if technique.has_chains() => chains::proven(position, step, work),
        technique if matches!(technique.group(), Group::Locked | Group::Subsets | Group::Fish) => {
            let (removed, pattern) = counts::locked(position, step, named.digits)?;
            named.within(pattern).map(|()| removing(removed))
        }
        XyWing | XyzWing | AlignedPair | AlignedTriple => {
            let removed = counts::by_filling(position, step)?;
            let own =
                Named { cells: step.cells, digits: position.digits_in(step.cells), houses: Houses::none() };
            named.within(own).map(|()| removing(removed))
        }
        technique => Err(Rejection(format!("{technique}: it cannot be nested"))),
    }
}

/// `pattern` is what has made it a single, if it was none.
fn single(position: &Position, step: &Step, named: Named, mut pattern: Named) -> Result<Claims, Rejection> {
    let [single] = step.placements.iter().collect::<Vec<_>>()[..] else {
        return Err(Rejection("it should place one digit".into()));
    };
    let is_naked = step.technique == Technique::NakedSingle;
    let mut sets =
        alone_in(position, single).filter(|set| matches!(set, Constraint::Cell(_)) == is_naked).peekable();
    require!(sets.peek().is_some(), "{single} is no {} single", if is_naked { "naked" } else { "hidden" });
    pattern.houses |= counts::houses(sets);
    pattern.cells |= Cells::of(single.cell);
    pattern.digits.insert(single.digit);
    named.within(pattern).map(|()| Claims { placed: step.placements, ..Claims::default() })
}
