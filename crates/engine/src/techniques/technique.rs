//! The techniques, with their names, groups and ratings. Those of patterns come from the patterns' list.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Rating;
use crate::patterns::{Evidence, Family, family_of, with_pattern_techniques};

macro_rules! techniques {
    ({ $($group:ident $group_name:literal { $($variant:ident $name:literal $title:literal $tenths:literal,)* })* }
     exotic [$($exotic:ident),*] costly [$($costly:ident),*]
     $($its_group:ident $made:ident $its_name:literal $its_title:literal $its_tenths:literal
       [$first:ident $(, $pattern:ident)*];)*) => {
        /// Techniques that are switched on and off together.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Group {
            $(#[doc = concat!("`", $group_name, "`")] $group,)*
            $($exotic,)*
            $($costly,)*
        }

        impl Group {
            pub const ALL: &[Self] = &[$(Self::$group,)* $(Self::$exotic,)* $(Self::$costly,)*];

            /// The groups of the default scan's detectors, which `exotic` stands for.
            pub const EXOTIC: &[Self] = &[$(Self::$exotic),*];

            /// The groups of the costly detectors and of pattern files, which are enabled by name only.
            pub const COSTLY: &[Self] = &[$(Self::$costly),*];

            /// The name that `--enable` and `--disable` take.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$group => $group_name,)*
                    $(Self::$exotic => Family::$exotic.name(),)*
                    $(Self::$costly => Family::$costly.name(),)*
                }
            }
        }

        /// A kind of step. It is displayed as "XY-wing", and in JSON is its [`name`](Self::name).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Technique {
            $($(#[doc = $title] $variant,)*)*
            $(#[doc = $its_title] $made,)*
        }

        impl Technique {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)* $(Self::$made,)*];

            #[inline]
            const fn facts(self) -> (Group, &'static str, &'static str, u8) {
                match self {
                    $($(Self::$variant => (Group::$group, $name, $title, $tenths),)*)*
                    $(Self::$made => (Group::$its_group, $its_name, $its_title, $its_tenths),)*
                }
            }

            /// The detectors that find its patterns, if it is exotic.
            pub(super) fn family(self) -> Option<Family> {
                match self {
                    $(Self::$made => Some(family_of!($first)),)*
                    _ => None,
                }
            }

            /// The technique whose steps a pattern makes.
            pub(crate) fn of(evidence: &Evidence) -> Option<Self> {
                match evidence {
                    $(Evidence::$first(_) $(| Evidence::$pattern(_))* => Some(Self::$made),)*
                    _ => None,
                }
            }
        }
    };
}

with_pattern_techniques!(techniques! {
    Singles "singles" {
        FullHouse "full_house" "Full house" 10,
        HiddenSingle "hidden_single" "Hidden single" 12,
        NakedSingle "naked_single" "Naked single" 23,
    }
    Locked "locked" {
        DirectPointing "direct_pointing" "Direct pointing" 17,
        DirectClaiming "direct_claiming" "Direct claiming" 19,
        Pointing "pointing" "Pointing" 26,
        Claiming "claiming" "Claiming" 28,
    }
    Subsets "subsets" {
        DirectHiddenPair "direct_hidden_pair" "Direct hidden pair" 20,
        DirectHiddenTriple "direct_hidden_triple" "Direct hidden triple" 25,
        LockedPair "locked_pair" "Locked pair" 30,
        NakedPair "naked_pair" "Naked pair" 30,
        HiddenPair "hidden_pair" "Hidden pair" 34,
        LockedTriple "locked_triple" "Locked triple" 36,
        NakedTriple "naked_triple" "Naked triple" 36,
        HiddenTriple "hidden_triple" "Hidden triple" 40,
        NakedQuad "naked_quad" "Naked quad" 50,
        HiddenQuad "hidden_quad" "Hidden quad" 54,
    }
    Fish "fish" {
        XWing "x_wing" "X-wing" 32,
        Swordfish "swordfish" "Swordfish" 38,
        Jellyfish "jellyfish" "Jellyfish" 52,
    }
    Wings "wings" {
        XyWing "xy_wing" "XY-wing" 42,
        XyzWing "xyz_wing" "XYZ-wing" 44,
    }
    Uniqueness "uniqueness" {
        UniqueRectangle1 "unique_rectangle_1" "Unique rectangle type 1" 45,
        UniqueRectangle2 "unique_rectangle_2" "Unique rectangle type 2" 45,
        UniqueRectangle3 "unique_rectangle_3" "Unique rectangle type 3" 45,
        UniqueRectangle4 "unique_rectangle_4" "Unique rectangle type 4" 45,
        UniqueRectangle5 "unique_rectangle_5" "Unique rectangle type 5" 45,
        UniqueRectangle6 "unique_rectangle_6" "Unique rectangle type 6" 46,
        HiddenRectangle "hidden_rectangle" "Hidden rectangle" 47,
        AvoidableRectangle1 "avoidable_rectangle_1" "Avoidable rectangle type 1" 45,
        AvoidableRectangle2 "avoidable_rectangle_2" "Avoidable rectangle type 2" 46,
        UniqueLoop1 "unique_loop_1" "Unique loop type 1" 46,
        UniqueLoop2 "unique_loop_2" "Unique loop type 2" 46,
        UniqueLoop3 "unique_loop_3" "Unique loop type 3" 46,
        UniqueLoop4 "unique_loop_4" "Unique loop type 4" 46,
        Bug1 "bug_1" "BUG+1" 56,
        Bug2 "bug_2" "BUG type 2" 57,
        Bug3 "bug_3" "BUG type 3" 58,
        Bug4 "bug_4" "BUG type 4" 57,
    }
    Exclusion "exclusion" {
        AlignedPair "aligned_pair" "Aligned pair exclusion" 62,
        AlignedTriple "aligned_triple" "Aligned triple exclusion" 75,
    }
    Chains "chains" {
        XCycle "x_cycle" "X cycle" 65,
        YCycle "y_cycle" "Y cycle" 65,
        XChain "x_chain" "X chain" 66,
        MixedCycle "mixed_cycle" "Mixed cycle" 70,
        MixedChain "mixed_chain" "Mixed chain" 70,
    }
    Forcing "forcing" {
        Nishio "nishio" "Nishio" 75,
        CellForcing "cell_forcing" "Cell forcing chains" 80,
        HouseForcing "house_forcing" "House forcing chains" 80,
    }
    Dynamic "dynamic" {
        DynamicForcing "dynamic_forcing" "Dynamic forcing chains" 85,
        DynamicPlus "dynamic_plus" "Dynamic forcing chains with patterns" 90,
    }
    Nested "nested" {
        NestedChains "nested_chains" "Dynamic forcing chains nesting chains" 95,
        NestedForcing "nested_forcing" "Dynamic forcing chains nesting forcing chains" 100,
        NestedDynamic "nested_dynamic" "Dynamic forcing chains nesting dynamic chains" 105,
        NestedTwice "nested_twice" "Dynamic forcing chains nested twice" 110,
    }
});

impl Group {
    /// The groups that a name stands for: one, or all of `exotic`.
    pub fn named(name: &str) -> Result<&'static [Self], UnknownName> {
        let plain = plain(name);
        let one = Self::ALL.iter().find(|group| group.name() == plain).map(std::slice::from_ref);
        one.or((plain == "exotic").then_some(Self::EXOTIC)).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|group| group.name()).collect();
            UnknownName(format!("{name:?} is not a family: choose from {} or exotic", names.join(", ")))
        })
    }
}

impl Technique {
    pub const fn group(self) -> Group {
        self.facts().0
    }

    /// The name that `--technique` takes, such as `xy_wing`.
    pub const fn name(self) -> &'static str {
        self.facts().1
    }

    /// Its name in a sentence, such as "XY-wing".
    pub const fn title(self) -> &'static str {
        self.facts().2
    }

    /// The least rating of its steps. For one of an [exotic](Group::EXOTIC) group this is a default.
    pub const fn rating(self) -> Rating {
        Rating(self.facts().3)
    }

    /// Whether it is a single, locked candidates or a subset.
    pub fn is_basic(self) -> bool {
        matches!(self.group(), Group::Singles | Group::Locked | Group::Subsets)
    }

    /// Whether its steps are made of chains.
    pub fn has_chains(self) -> bool {
        matches!(self.group(), Group::Chains | Group::Forcing | Group::Dynamic | Group::Nested)
    }

    /// Whether it is one of the pattern detectors.
    pub fn is_exotic(self) -> bool {
        self.family().is_some()
    }
}

/// A name that is not known. The message lists those that are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownName(String);

fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}

impl FromStr for Technique {
    type Err = UnknownName;

    /// Takes the name or the title, in either case, with hyphens or spaces for underscores.
    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let asked = plain(name);
        let all = Self::ALL.iter().copied();
        all.clone().find(|known| known.name() == asked || plain(known.title()) == asked).ok_or_else(|| {
            let names: Vec<_> = all.map(Self::name).collect();
            UnknownName(format!("{name:?} is not a technique: choose from {}", names.join(", ")))
        })
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.title())
    }
}

impl Serialize for Technique {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Technique {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        name.parse().map_err(|_| de::Error::custom(format!("{name:?} is not a technique")))
    }
}
