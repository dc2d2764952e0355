//! What the list says of each family and flag.

use std::fmt;
use std::str::FromStr;

use super::{Family, Flag};

impl Family {
    /// The families of the default scan. The others are costly, and run only when they are named.
    pub const DEFAULT: &[Self] = Self::ALL.split_at(Self::Floors as usize).0;

    pub const COUNT: usize = Self::ALL.len();

    /// The name that `--only` and `--skip` take, or `--with` if it is costly.
    pub const fn name(self) -> &'static str {
        Self::FACTS[self as usize].name
    }

    /// Those that `--with` adds.
    pub fn costly() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&family| Self::FACTS[family as usize].costly.is_some())
    }

    /// What a costly one finds, for the help.
    pub fn about(self) -> &'static str {
        Self::FACTS[self as usize].costly.unwrap_or_default()[0]
    }

    /// What columns a costly one adds, for the help.
    pub fn adds(self) -> &'static str {
        Self::FACTS[self as usize].costly.unwrap_or_default()[1]
    }

    pub fn flags(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.iter().copied().filter(move |flag| flag.family() == self)
    }

    /// The column that counts the family's eliminations, if it has one.
    pub const fn eliminations_column(self) -> Option<&'static str> {
        Self::FACTS[self as usize].count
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
}

/// The flags that findings have raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Raised([bool; Flag::FACTS.len()]);

impl Default for Raised {
    fn default() -> Self {
        Self([false; Flag::FACTS.len()])
    }
}

impl Raised {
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
