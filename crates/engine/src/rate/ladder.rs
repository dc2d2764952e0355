//! Which techniques are tried, and in what order.

use crate::patterns::Defined;
use crate::techniques::chains::Mode;
use crate::techniques::{Group, Rating, Technique};

/// One search. It may find steps of several techniques and ratings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rung {
    HiddenSingles,
    NakedSingles,
    DirectLocked,
    DirectHidden(usize),
    Locked,
    LockedSubset(usize),
    Naked(usize),
    Hidden(usize),
    Fish(usize),
    Wings(usize),
    Loops,
    Rectangles,
    Bug,
    Aligned(usize),
    Chains,
    Forcing(Mode),
}

/// Each rung with the techniques that it finds, the easiest first.
const RUNGS: &[(Rung, &[Technique])] = {
    use Technique::*;
    &[
        (Rung::HiddenSingles, &[FullHouse, HiddenSingle]),
        (Rung::DirectLocked, &[DirectPointing, DirectClaiming]),
        (Rung::DirectHidden(2), &[DirectHiddenPair]),
        (Rung::NakedSingles, &[NakedSingle]),
        (Rung::DirectHidden(3), &[DirectHiddenTriple]),
        (Rung::Locked, &[Pointing, Claiming]),
        (Rung::LockedSubset(2), &[LockedPair]),
        (Rung::Naked(2), &[NakedPair]),
        (Rung::Fish(2), &[XWing]),
        (Rung::Hidden(2), &[HiddenPair]),
        (Rung::LockedSubset(3), &[LockedTriple]),
        (Rung::Naked(3), &[NakedTriple]),
        (Rung::Fish(3), &[Swordfish]),
        (Rung::Hidden(3), &[HiddenTriple]),
        (Rung::Wings(2), &[XyWing]),
        (Rung::Wings(3), &[XyzWing]),
        (
            Rung::Loops,
            &[
                UniqueRectangle1,
                UniqueRectangle2,
                UniqueRectangle3,
                UniqueRectangle4,
                UniqueRectangle5,
                UniqueLoop1,
                UniqueLoop2,
                UniqueLoop3,
                UniqueLoop4,
            ],
        ),
        (
            Rung::Rectangles,
            &[
                UniqueRectangle1,
                UniqueRectangle2,
                UniqueRectangle3,
                UniqueRectangle4,
                UniqueRectangle5,
                UniqueRectangle6,
                HiddenRectangle,
                AvoidableRectangle1,
                AvoidableRectangle2,
            ],
        ),
        (Rung::Naked(4), &[NakedQuad]),
        (Rung::Fish(4), &[Jellyfish]),
        (Rung::Hidden(4), &[HiddenQuad]),
        (Rung::Bug, &[Bug1, Bug2, Bug3, Bug4]),
        (Rung::Aligned(2), &[AlignedPair]),
        (Rung::Chains, &[XCycle, YCycle, XChain, MixedCycle, MixedChain]),
        (Rung::Aligned(3), &[AlignedTriple]),
        (Rung::Forcing(Mode::Nishio), &[Nishio]),
        (Rung::Forcing(Mode::Static), &[CellForcing, HouseForcing]),
        (Rung::Forcing(Mode::Dynamic(0)), &[DynamicForcing]),
        (Rung::Forcing(Mode::Dynamic(1)), &[DynamicPlus]),
        (Rung::Forcing(Mode::Dynamic(2)), &[NestedChains]),
        (Rung::Forcing(Mode::Dynamic(3)), &[NestedForcing]),
        (Rung::Forcing(Mode::Dynamic(4)), &[NestedDynamic]),
        (Rung::Forcing(Mode::Dynamic(5)), &[NestedTwice]),
    ]
};

/// The techniques that a solver may use.
///
/// Begin with [`explainer`](Self::explainer) or [`extended`](Self::extended). Neither has the
/// pattern detectors: `.with(Group::EXOTIC)` adds them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ladder {
    /// A bit for each group.
    groups: u32,
    /// Whether it has the rectangles and locked subsets that Sudoku Explainer lacks.
    extras: bool,
    /// The exotic techniques, enabled or not, in the order of their ratings.
    exotic: Vec<(Rating, Technique)>,
    /// The patterns of the group `file`.
    pub(super) defined: Defined,
}

impl Ladder {
    /// The techniques of Sudoku Explainer 1.2.1, which give its ratings.
    pub fn explainer() -> Self {
        let exotic = Technique::ALL.iter().filter(|technique| technique.is_exotic());
        let mut exotic: Vec<_> = exotic.map(|&technique| (technique.rating(), technique)).collect();
        exotic.sort_unstable();
        Self { groups: u32::MAX, extras: false, exotic, defined: Defined::default() }
            .without(Group::EXOTIC)
            .without(Group::COSTLY)
    }

    /// Those, and the rectangles and locked subsets that Sudoku Explainer lacks.
    pub fn extended() -> Self {
        Self { extras: true, ..Self::explainer() }
    }

    /// With these groups too.
    #[must_use]
    pub fn with(mut self, groups: &[Group]) -> Self {
        groups.iter().for_each(|&group| self.groups |= 1 << group as u32);
        self
    }

    /// With patterns from files as techniques, if there are any.
    pub fn with_patterns(self, defined: Defined) -> Self {
        if defined.names().is_empty() { self } else { Self { defined, ..self }.with(&[Group::File]) }
    }

    /// Without these groups. Singles stay, for they place the digits.
    #[must_use]
    pub fn without(mut self, groups: &[Group]) -> Self {
        groups.iter().for_each(|&group| self.groups &= !(1 << group as u32));
        self.with(&[Group::Singles])
    }

    /// With another rating for an exotic technique. The other techniques' ratings are fixed.
    #[must_use]
    pub fn with_rating(mut self, technique: Technique, rating: Rating) -> Self {
        self.exotic.iter_mut().filter(|entry| entry.1 == technique).for_each(|entry| entry.0 = rating);
        self.exotic.sort_unstable();
        self
    }

    /// Whether a group is enabled.
    pub fn has(&self, group: Group) -> bool {
        self.groups >> group as u32 & 1 == 1
    }

    /// Whether it can make a step of this technique.
    pub fn finds(&self, technique: Technique) -> bool {
        self.rungs().any(|(_, techniques)| techniques.contains(&technique))
            || self.exotic().any(|(_, exotic)| exotic == technique)
    }

    pub(super) fn rungs(&self) -> impl Iterator<Item = (Rung, &'static [Technique])> {
        RUNGS.iter().copied().filter(|(rung, techniques)| {
            self.has(techniques[0].group())
                && (self.extras || !matches!(rung, Rung::LockedSubset(_) | Rung::Rectangles))
        })
    }

    pub(super) fn exotic(&self) -> impl Iterator<Item = (Rating, Technique)> {
        self.exotic.iter().copied().filter(|(_, technique)| self.has(technique.group()))
    }
}
