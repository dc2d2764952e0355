//! The families and flags. Columns, help and tables all follow from these two lists.

use std::fmt;
use std::str::FromStr;

/// A group of detectors that share their work and are switched on and off together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Exocets of every kind, and what follows from them.
    Exocet,
    /// V, SK, domino and six-box loops.
    Loop,
    /// Rank-0 logic and its named shapes.
    Rank0,
    /// Symmetry of givens.
    Symmetry,
    /// The tridagon.
    Tridagon,
}

impl Family {
    /// Every family.
    pub const ALL: &[Self] = &[Self::Exocet, Self::Loop, Self::Rank0, Self::Symmetry, Self::Tridagon];

    /// The name that `--only` and `--skip` take.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Exocet => "exocet",
            Self::Loop => "loop",
            Self::Rank0 => "rank0",
            Self::Symmetry => "symmetry",
            Self::Tridagon => "tridagon",
        }
    }

    /// The column that counts the family's eliminations, if it has one.
    pub const fn eliminations_column(self) -> Option<&'static str> {
        match self {
            Self::Exocet => Some("exocet_eliminations"),
            Self::Loop => Some("loop_eliminations"),
            Self::Rank0 => Some("rank0_eliminations"),
            Self::Symmetry | Self::Tridagon => None,
        }
    }
}

/// A name that is no family's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{:?} is not a family: choose from {}", .0, Family::ALL.iter().map(|family| family.name()).collect::<Vec<_>>().join(", "))]
pub struct UnknownFamily(String);

impl FromStr for Family {
    type Err = UnknownFamily;

    fn from_str(name: &str) -> Result<Self, UnknownFamily> {
        let named = |family: &Self| family.name().eq_ignore_ascii_case(name);
        Self::ALL.iter().copied().find(named).ok_or_else(|| UnknownFamily(name.to_owned()))
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

macro_rules! flags {
    ($($flag:ident, $name:literal, $family:ident, $about:literal;)*) => {
        /// A yes-or-no column of the table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Flag {
            $(#[doc = $about] $flag,)*
        }

        impl Flag {
            /// Every flag, in the order of the table's columns.
            pub const ALL: &[Self] = &[$(Self::$flag),*];
            const FACTS: &[(&str, Family, &str)] = &[$(($name, Family::$family, $about)),*];
        }
    };
}

flags! {
    Exocet, "exocet", Exocet, "a junior, a twin, or a base whose targets lose a candidate";
    ExocetProperty, "exocet_property", Exocet, "some base has targets, if only trivial ones";
    JuniorExocet, "junior_exocet", Exocet, "a junior exocet with two plain targets";
    TwinExocet, "twin_exocet", Exocet, "a junior exocet with a twin target";
    DoubleExocet, "double_exocet", Exocet, "two exocets that share out the same four digits";
    PartialExocet, "partial_exocet", Exocet, "a junior's layout that works for some base digits only";
    ExtendedExocet, "extended_exocet", Exocet, "a partial exocet that basics complete";
    ComplementaryPairs, "complementary_pairs", Exocet, "two bases that cannot share any of their four digits";
    AbiLoop, "abi_loop", Exocet, "uniqueness rules out a pair of digits in an exocet's base";
    VLoop, "v_loop", Loop, "a ring of 16 open cells with eight links of two digits";
    SkLoop, "sk_loop", Loop, "a V loop whose box links are two disjoint pairs of digits";
    DominoLoop, "domino_loop", Loop, "a ring through four boxes with links of any sizes";
    SixBoxLoop, "six_box_loop", Loop, "a ring through six boxes with links of any sizes";
    Rank0, "rank0", Rank0, "some rank-0 logic removes a candidate";
    Fish, "fish", Rank0, "an X-wing, swordfish or jellyfish removes a candidate";
    MultiFish, "multi_fish", Rank0, "a multi-fish in lines or in a rectangle";
    MultiFishLines, "multi_fish_lines", Rank0, "a multi-fish in rows or in columns";
    MultiFishRectangle, "multi_fish_rectangle", Rank0, "a multi-fish in two rows and two columns";
    Msls, "msls", Rank0, "rank-0 logic whose truths are all cells";
    Symmetry, "symmetry", Symmetry, "a morph maps the givens onto themselves";
    Tridagon, "tridagon", Tridagon, "twelve cells in four boxes that three digits cannot fill";
}

impl Flag {
    /// The name of its column.
    pub const fn name(self) -> &'static str {
        Self::FACTS[self as usize].0
    }

    /// The family whose detectors decide it.
    pub const fn family(self) -> Family {
        Self::FACTS[self as usize].1
    }

    /// When it is true, in a few words.
    pub const fn about(self) -> &'static str {
        Self::FACTS[self as usize].2
    }

    pub(super) const fn bit(self) -> u64 {
        1 << self as u32
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
