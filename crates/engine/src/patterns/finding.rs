//! A finding: a pattern, its evidence and its eliminations.

use serde::{Deserialize, Serialize};

use super::evidence::{
    AbiLoop, Certificate, ComplementaryPairs, DoubleExocet, Exocet, ExocetScenarios, Frame, Impossible, Loop,
    LoopScenarios, MultiFish, NamedFrame, PartialExocet, Symmetry, Tridagon, VirusChain, WiderExocet,
};
use super::flag::{Family, Flag};
use crate::grid::{Candidates, Cells};

/// One instance of a pattern. As JSON it has `pattern`, `evidence` and `eliminations`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// Which pattern it is, and where.
    #[serde(flatten)]
    pub evidence: Evidence,
    /// The candidates that it proves false. There may be none.
    pub eliminations: Candidates,
}

macro_rules! patterns {
    ($($(#[$doc:meta])* $variant:ident($evidence:ty), $name:literal, $family:ident, [$($flag:ident),*];)*) => {
        /// A pattern with its evidence. A finding goes by the narrowest pattern that fits it.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(tag = "pattern", content = "evidence")]
        pub enum Evidence {
            $($(#[$doc])* #[serde(rename = $name)] $variant($evidence),)*
        }

        impl Evidence {
            /// Every pattern's name, with its family and the flags that it raises.
            pub const PATTERNS: &[(&str, Family, &[Flag])] = &[$(($name, Family::$family, &[$(Flag::$flag),*])),*];

            fn facts(&self) -> (&'static str, Family, &'static [Flag]) {
                match self {
                    $(Self::$variant(_) => ($name, Family::$family, &[$(Flag::$flag),*]),)*
                }
            }
        }
    };
}

patterns! {
    /// A junior exocet.
    JuniorExocet(Exocet), "junior_exocet", Exocet, [JuniorExocet, Exocet, ExocetProperty];
    /// A junior exocet with a twin.
    TwinExocet(Exocet), "twin_exocet", Exocet, [TwinExocet, Exocet];
    /// Any other base whose targets lose a candidate.
    Exocet(Exocet), "exocet", Exocet, [Exocet, ExocetProperty];
    /// Any other base with targets.
    ExocetProperty(Exocet), "exocet_property", Exocet, [ExocetProperty];
    /// A double exocet.
    DoubleExocet(DoubleExocet), "double_exocet", Exocet, [DoubleExocet];
    /// A partial exocet.
    PartialExocet(PartialExocet), "partial_exocet", Exocet, [PartialExocet];
    /// An extended exocet.
    ExtendedExocet(PartialExocet), "extended_exocet", Exocet, [ExtendedExocet, PartialExocet];
    /// Complementary pairs.
    ComplementaryPairs(ComplementaryPairs), "complementary_pairs", Exocet, [ComplementaryPairs];
    /// Two bases that can share one digit at most.
    AlmostComplementaryPairs(ComplementaryPairs), "almost_complementary_pairs", Exocet, [];
    /// The abi loop.
    AbiLoop(AbiLoop), "abi_loop", Exocet, [AbiLoop];
    /// The scenario study of an exocet.
    ExocetScenarios(ExocetScenarios), "exocet_scenarios", Exocet, [];
    /// An SK loop.
    SkLoop(Loop), "sk_loop", Loop, [SkLoop, VLoop, DominoLoop];
    /// Any other V loop.
    VLoop(Loop), "v_loop", Loop, [VLoop, DominoLoop];
    /// Any other loop through four boxes.
    DominoLoop(Loop), "domino_loop", Loop, [DominoLoop];
    /// A loop through six boxes.
    SixBoxLoop(Loop), "six_box_loop", Loop, [SixBoxLoop];
    /// The scenario study of a V loop.
    VLoopScenarios(LoopScenarios), "v_loop_scenarios", Loop, [];
    /// An open virus chain.
    VirusChain(VirusChain), "virus_chain", Loop, [];
    /// An X-wing, a swordfish or a jellyfish.
    Fish(MultiFish), "fish", Rank0, [Fish, Rank0];
    /// A multi-fish in rows or in columns.
    MultiFishLines(MultiFish), "multi_fish_lines", Rank0, [MultiFishLines, MultiFish, Rank0];
    /// A multi-fish in two rows and two columns.
    MultiFishRectangle(MultiFish), "multi_fish_rectangle", Rank0, [MultiFishRectangle, MultiFish, Rank0];
    /// A multi-sector locked set.
    Msls(Certificate), "msls", Rank0, [Msls, Rank0];
    /// Rank-0 logic from which no truth can be dropped. It is given only where no shape fits.
    Rank0(Certificate), "rank0", Rank0, [Rank0];
    /// One certificate for everything that rank-0 logic removes.
    Rank0Total(Certificate), "rank0_total", Rank0, [Rank0];
    /// A symmetry of givens.
    Symmetry(Symmetry), "symmetry", Symmetry, [Symmetry];
    /// A tridagon.
    Tridagon(Tridagon), "tridagon", Tridagon, [Tridagon];
    /// The guardian scenarios of a tridagon, where they remove more than it does by itself.
    TridagonScenarios(Impossible), "tridagon_scenarios", Tridagon, [];
    /// The own potential of a set of digits, and a tight frame for one of those candidates.
    Floors(Frame), "floors", Floors, [];
    /// One of eleven's 630.
    ImpossiblePattern(Impossible), "impossible_pattern", Impossible, [ImpossiblePattern];
    /// A cyclic tridagon.
    CyclicTridagon(Impossible), "cyclic_tridagon", Impossible, [CyclicTridagon];
    /// An exocet whose base has two digits, or one cell.
    ShortExocet(WiderExocet), "short_exocet", MoreExocets, [ShortExocet];
    /// An exocet whose base has five digits.
    WideExocet(WiderExocet), "wide_exocet", MoreExocets, [WideExocet];
    /// An exocet with a group for a target.
    GroupedExocet(WiderExocet), "grouped_exocet", MoreExocets, [GroupedExocet];
    /// The scenario study of a base with two digits, where it removes more than short exocets do.
    ShortExocetScenarios(ExocetScenarios), "short_exocet_scenarios", MoreExocets, [];
    /// A frame from a pattern file.
    FileFrame(NamedFrame), "file_frame", File, [];
    /// An impossible pattern from a pattern file.
    FileImpossible(Impossible), "file_impossible", File, [];
}

impl Evidence {
    /// The pattern's name.
    pub fn pattern(&self) -> &'static str {
        self.facts().0
    }

    /// The pattern's family.
    pub fn family(&self) -> Family {
        self.facts().1
    }

    /// The flags that a finding of this pattern raises.
    pub fn flags(&self) -> &'static [Flag] {
        self.facts().2
    }

    /// Its name among eleven's 630, or in a pattern file.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::FileFrame(named) => Some(&named.name),
            Self::ImpossiblePattern(found) | Self::FileImpossible(found) => found.name.as_deref(),
            _ => None,
        }
    }

    pub fn name_in_file(&self) -> Option<&str> {
        self.name().filter(|_| self.family() == Family::File)
    }

    /// How many guardians an impossible pattern has. The fewer, the more it says.
    pub fn guardians(&self) -> usize {
        match self {
            Self::Tridagon(tridagon) => tridagon.guardians.len(),
            Self::TridagonScenarios(found)
            | Self::ImpossiblePattern(found)
            | Self::CyclicTridagon(found)
            | Self::FileImpossible(found) => found.guardians.len(),
            _ => 0,
        }
    }

    /// The truths and links, if it is rank-0 logic.
    pub fn certificate(&self) -> Option<&Certificate> {
        match self {
            Self::Fish(fish) | Self::MultiFishLines(fish) | Self::MultiFishRectangle(fish) => {
                Some(&fish.certificate)
            }
            Self::Msls(certificate) | Self::Rank0(certificate) | Self::Rank0Total(certificate) => {
                Some(certificate)
            }
            _ => None,
        }
    }

    /// The cells that make up the pattern. Rank-0 logic and symmetry are not made of cells.
    pub fn cells(&self) -> Cells {
        let of_exocet = |exocet: &Exocet| exocet.base | exocet.target_cells();
        match self {
            Self::JuniorExocet(exocet)
            | Self::TwinExocet(exocet)
            | Self::Exocet(exocet)
            | Self::ExocetProperty(exocet)
            | Self::PartialExocet(PartialExocet { exocet, .. })
            | Self::ExtendedExocet(PartialExocet { exocet, .. })
            | Self::AbiLoop(AbiLoop { exocet, .. })
            | Self::ExocetScenarios(ExocetScenarios { exocet, .. })
            | Self::ShortExocetScenarios(ExocetScenarios { exocet, .. }) => of_exocet(exocet),
            Self::ShortExocet(exocet) | Self::WideExocet(exocet) | Self::GroupedExocet(exocet) => {
                exocet.base | exocet.target_cells()
            }
            Self::DoubleExocet(double) => double.exocets.iter().map(of_exocet).collect(),
            Self::ComplementaryPairs(pairs) | Self::AlmostComplementaryPairs(pairs) => {
                pairs.bases[0] | pairs.bases[1]
            }
            Self::SkLoop(Loop { pairs, .. })
            | Self::VLoop(Loop { pairs, .. })
            | Self::DominoLoop(Loop { pairs, .. })
            | Self::SixBoxLoop(Loop { pairs, .. })
            | Self::VLoopScenarios(LoopScenarios { ring: Loop { pairs, .. }, .. })
            | Self::VirusChain(VirusChain { pairs, .. }) => pairs.iter().copied().collect(),
            Self::Tridagon(tridagon) => tridagon.cells,
            Self::TridagonScenarios(found)
            | Self::ImpossiblePattern(found)
            | Self::CyclicTridagon(found)
            | Self::FileImpossible(found) => found.cells,
            Self::Floors(frame) | Self::FileFrame(NamedFrame { frame, .. }) => frame.cells,
            Self::Fish(_)
            | Self::MultiFishLines(_)
            | Self::MultiFishRectangle(_)
            | Self::Msls(_)
            | Self::Rank0(_)
            | Self::Rank0Total(_)
            | Self::Symmetry(_) => Cells::none(),
        }
    }
}

impl Finding {
    /// The pattern's name.
    pub fn pattern(&self) -> &'static str {
        self.evidence.pattern()
    }

    /// The number of truths of rank-0 logic, or of cells of another pattern. A symmetry has none,
    /// and a frame counts its houses and its cells.
    pub fn size(&self) -> Option<u32> {
        let size = match &self.evidence {
            Evidence::Floors(frame) | Evidence::FileFrame(NamedFrame { frame, .. }) => {
                frame.outline().parts().count()
            }
            other => other.certificate().map_or_else(|| other.cells().len(), |logic| logic.truths.len()),
        };
        (size > 0).then_some(size as u32)
    }

    /// Whether rank-0 logic is pure. Other patterns are neither.
    pub fn is_pure(&self) -> Option<bool> {
        self.evidence.certificate().map(|certificate| certificate.pure)
    }
}
