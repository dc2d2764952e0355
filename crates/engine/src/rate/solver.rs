//! A position on its way up a ladder.

use super::ladder::{Ladder, Rung};
use super::start::Start;
use crate::Control;
use crate::grid::{Candidate, Candidates};
use crate::solve::Unique;
use crate::techniques::chains::{Chains, Want};
use crate::techniques::exclusion::Exclusion;
use crate::techniques::exotic::Findings;
use crate::techniques::marked::MarkedPosition;
use crate::techniques::{
    Flow, Found, Group, Hint, Rating, Step, Technique, fish, locked, singles, subsets, uniqueness, wings,
};

pub(super) struct Solver<'a> {
    ladder: &'a Ladder,
    unique: Option<&'a Unique>,
    pub marked: MarkedPosition,
    pub chains: Chains,
    exclusion: Exclusion,
    findings: Findings,
}

/// What a step does, with the whole step if it was asked for.
pub(super) struct Move {
    pub technique: Technique,
    pub rating: Rating,
    pub placement: Option<Candidate>,
    eliminations: Candidates,
    pub step: Option<Box<Step>>,
}

/// Which step is taken next.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// No rung is tried whose steps are all rated above this.
    pub limit: Rating,
    /// Whether a step above the limit is passed over for one from a later rung.
    pub strict: bool,
    pub explain: bool,
}

impl<'a> Solver<'a> {
    pub fn new(ladder: &'a Ladder, start: &'a Start, control: &Control) -> Self {
        let unique = start.unique.as_ref().filter(|_| ladder.has(Group::Uniqueness));
        Self {
            ladder,
            unique,
            marked: MarkedPosition::new(&start.position),
            chains: Chains::new(control),
            exclusion: Exclusion::default(),
            findings: Findings::default(),
        }
    }

    pub fn is_solved(&self) -> bool {
        self.marked.position().open().is_empty()
    }

    /// Where only the best is wanted, a rung may hand on its first hint only.
    pub fn search(&mut self, rung: Rung, want: Want, found: Found<'_>) -> Flow {
        let marked = &self.marked;
        match rung {
            Rung::HiddenSingles => singles::hidden(marked, found),
            Rung::NakedSingles => singles::naked(marked, found),
            Rung::DirectLocked => locked::direct(marked, found),
            Rung::DirectHidden(size) => subsets::direct(marked, size, found),
            Rung::Locked => locked::candidates(marked, found),
            Rung::LockedSubset(size) => subsets::locked(marked, size, found),
            Rung::Naked(size) => subsets::naked(marked, size, found),
            Rung::Hidden(size) => subsets::hidden(marked, size, found),
            Rung::Fish(size) => fish::basic(marked, size, found),
            Rung::Wings(size) => wings::wings(marked, size, found),
            Rung::Loops => uniqueness::loops(marked, found),
            Rung::Rectangles => uniqueness::rectangles(marked, self.unique.map(Unique::puzzle), found),
            Rung::Bug => uniqueness::bug(marked, found),
            Rung::Aligned(size) => self.exclusion.aligned(marked, size, found),
            Rung::Chains => self.chains.simple(marked, want, found),
            Rung::Forcing(mode) => self.chains.forcing(marked, mode, want, found),
        }
    }

    pub fn search_exotic(&mut self, entry: (Rating, Technique), found: Found<'_>) -> Flow {
        self.findings.offer(&self.marked, self.unique, &self.ladder.defined, entry, found)
    }

    /// The first step of the first rung that has one, unless an exotic step is rated lower.
    pub fn choose(&mut self, Choice { limit, strict, explain }: Choice) -> Option<Move> {
        let ladder = self.ladder;
        let mut exotic = ladder.exotic().filter(|&(rating, _)| rating <= limit).peekable();
        let first = |search: &mut dyn FnMut(Found<'_>) -> Flow| {
            let mut chosen = None;
            let _ = search(&mut |hint: Hint<'_>| {
                if strict && hint.rating > limit {
                    return Flow::Continue(());
                }
                let Hint { technique, rating, placement, eliminations, .. } = hint;
                chosen = Some(Move {
                    technique,
                    rating,
                    placement,
                    eliminations,
                    step: explain.then(|| hint.step().into()),
                });
                Flow::Break(())
            });
            chosen
        };
        let mut exotic_below = |solver: &mut Self, bound: Option<Rating>| {
            std::iter::from_fn(|| exotic.next_if(|&(rating, _)| bound.is_none_or(|bound| rating < bound)))
                .find_map(|entry| first(&mut |found| solver.search_exotic(entry, found)))
        };
        for (rung, techniques) in ladder.rungs().take_while(|(_, techniques)| techniques[0].rating() <= limit)
        {
            if let Some(chosen) = exotic_below(self, Some(techniques[0].rating())) {
                return Some(chosen);
            }
            if let Some(chosen) = first(&mut |found| self.search(rung, Want::Best, found)) {
                return exotic_below(self, Some(chosen.rating)).or(Some(chosen));
            }
        }
        exotic_below(self, None)
    }

    pub fn make(&mut self, chosen: &Move) {
        self.marked.apply(chosen.placement, &chosen.eliminations);
        self.findings = Findings::default();
    }
}
