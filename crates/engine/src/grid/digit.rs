//! The digits 1 to 9.

use super::set::sealed::Sealed;
use super::set::{Element, Set};

/// A digit from 1 to 9.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digit(u8);

/// A set of digits.
pub type Digits = Set<Digit>;

impl Digit {
    /// The digit of this value, if it is from 1 to 9.
    #[inline]
    pub const fn new(value: u8) -> Option<Self> {
        if matches!(value, 1..=9) { Some(Self(value - 1)) } else { None }
    }

    /// All nine, in order.
    #[inline]
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..9).map(Self)
    }

    /// From 1 to 9.
    #[inline]
    pub const fn value(self) -> u8 {
        self.0 + 1
    }

    /// From 0 to 8.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn from_index(index: usize) -> Self {
        debug_assert!(index < 9);
        Self(index as u8)
    }
}

impl Digits {
    /// Every set of so many digits.
    pub(crate) fn of_size(size: usize) -> impl Iterator<Item = Self> {
        (0..512).map(Set).filter(move |digits: &Self| digits.len() == size)
    }
}

impl Sealed for Digit {}

impl Element for Digit {
    type Bits = u16;
    const ALL: u16 = 0o777;

    #[inline]
    fn from_bit(bit: u32) -> Self {
        Self(bit as u8)
    }

    #[inline]
    fn bit(self) -> u16 {
        1 << self.0
    }
}
