//! The families and flags. Columns, help and tables all follow from these two lists.

use std::fmt;
use std::str::FromStr;

macro_rules! families {
    ($($(#[$doc:meta])* $family:ident, $name:literal, $column:expr;)*) => {
        /// A group of detectors that share their work and are switched on and off together.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Family {
            $($(#[$doc])* $family,)*
        }

        impl Family {
            pub const ALL: &[Self] = &[$(Self::$family),*];
            const FACTS: &[(&str, Option<&str>)] = &[$(($name, $column)),*];
        }
    };
}

families! {
    /// Exocets of every kind, and what follows from them.
    Exocet, "exocet", Some("exocet_eliminations");
    /// V, SK, domino and six-box loops.
    Loop, "loop", Some("loop_eliminations");
    /// Rank-0 logic and its named shapes.
    Rank0, "rank0", Some("rank0_eliminations");
    /// Symmetry of givens.
    Symmetry, "symmetry", None;
    /// The tridagon.
    Tridagon, "tridagon", None;
    /// The own potential of each set of up to four digits, with a tight frame.
    Floors, "floors", None;
    /// The same for the sets of five.
    Floors5, "floors-5", None;
    /// eleven's 630 impossible patterns, and cyclic tridagons.
    Impossible, "impossible", None;
    /// Short, wide and grouped exocets.
    MoreExocets, "more-exocets", None;
    /// Patterns from a file. The library has none, and finds nothing for this family.
    File, "file", None;
}

impl Family {
    /// The families of the default scan. The others are costly, and run only when they are named.
    pub const DEFAULT: &[Self] = Self::ALL.split_at(Self::Floors as usize).0;

    pub const COUNT: usize = Self::ALL.len();

    /// The name that `--only` and `--skip` take, or `--with` if it is costly.
    pub const fn name(self) -> &'static str {
        Self::FACTS[self as usize].0
    }

    /// Those that `--with` adds.
    pub fn costly() -> impl Iterator<Item = Self> {
        [Self::Floors, Self::Floors5, Self::Impossible, Self::MoreExocets].into_iter()
    }

    /// What a costly one finds, for the help.
    pub fn about(self) -> &'static str {
        match self {
            Self::Floors => "What each set of up to four digits can prove by itself; see `trawl help floors`",
            Self::Floors5 => "The same, and the sets of five digits too",
            Self::Impossible => {
                "Sets of cells that three digits cannot fill (eleven's 630, and cyclic tridagons), and what follows from them"
            }
            Self::MoreExocets => "Short, wide and grouped exocets",
            _ => "",
        }
    }

    pub fn flags(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.iter().copied().filter(move |flag| flag.family() == self)
    }

    /// The column that counts the family's eliminations, if it has one.
    pub const fn eliminations_column(self) -> Option<&'static str> {
        Self::FACTS[self as usize].1
    }
}

/// A name that is no family's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{:?} is not a family: choose from {}", .0, Family::DEFAULT.iter().map(|family| family.name()).collect::<Vec<_>>().join(", "))]
pub struct UnknownFamily(String);

impl FromStr for Family {
    type Err = UnknownFamily;

    fn from_str(name: &str) -> Result<Self, UnknownFamily> {
        let named = |family: &Self| family.name().eq_ignore_ascii_case(name);
        Self::DEFAULT.iter().copied().find(named).ok_or_else(|| UnknownFamily(name.to_owned()))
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
        pub enum Flag {
            $(#[doc = $about] $flag,)*
        }

        impl Flag {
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
    ImpossiblePattern, "impossible_pattern", Impossible, "one of eleven's 630 sets of cells that three digits cannot fill";
    CyclicTridagon, "cyclic_tridagon", Impossible, "a tridagon whose cells may each lack one of the three digits";
    ShortExocet, "short_exocet", MoreExocets, "an exocet whose base has two digits, or one cell";
    WideExocet, "wide_exocet", MoreExocets, "an exocet whose base has five digits";
    GroupedExocet, "grouped_exocet", MoreExocets, "an exocet with a group of two or three cells for a target";
}

impl Flag {
    /// The flags of [`Family::DEFAULT`], in the order of the table's columns.
    pub const DEFAULT: &[Self] = Self::ALL.split_at(Self::ImpossiblePattern as usize).0;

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
}

/// The flags that findings have raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Raised([bool; Flag::FACTS.len()]);

impl Raised {
    pub const NONE: Self = Self([false; Flag::FACTS.len()]);

    pub fn add(&mut self, flags: &[Flag]) {
        flags.iter().for_each(|&flag| self.0[flag as usize] = true);
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.0[flag as usize]
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
