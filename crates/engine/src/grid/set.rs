//! One typed bit set, so that masks of digits, cells and houses cannot be mixed.

use std::fmt;
use std::hash::Hash;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Sub, SubAssign};

use num_traits::{One, PrimInt, Zero};

pub(super) mod sealed {
    pub trait Sealed {}
}

/// Something that the board has a fixed number of: a digit, a cell or a house.
pub trait Element: Copy + Eq + Hash + sealed::Sealed {
    /// The integer that holds one bit for each.
    type Bits: PrimInt + Hash + Default;
    /// The bits of them all.
    const ALL: Self::Bits;
    #[doc(hidden)]
    fn from_bit(bit: u32) -> Self;
    #[doc(hidden)]
    fn bit(self) -> Self::Bits;
}

/// A set of digits, cells or houses. `a - b` is the difference.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Set<T: Element>(pub T::Bits);

impl<T: Element> Set<T> {
    /// The set of everything.
    pub const ALL: Self = Self(T::ALL);

    /// The empty set.
    #[inline]
    pub fn none() -> Self {
        Self(T::Bits::zero())
    }

    /// The set of one member.
    #[inline]
    pub fn of(member: T) -> Self {
        Self(member.bit())
    }

    /// The number of members.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no member.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_zero()
    }

    /// Whether `member` is in the set.
    #[inline]
    pub fn contains(self, member: T) -> bool {
        self.meets(Self::of(member))
    }

    /// Whether the two sets share a member.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// Whether every member is in `other`.
    #[inline]
    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    /// The set with `member` added.
    #[inline]
    #[must_use]
    pub fn with(self, member: T) -> Self {
        self | Self::of(member)
    }

    /// The set with `member` taken out.
    #[inline]
    #[must_use]
    pub fn without(self, member: T) -> Self {
        self - Self::of(member)
    }

    /// Adds a member.
    #[inline]
    pub fn insert(&mut self, member: T) {
        *self = self.with(member);
    }

    /// Takes a member out.
    #[inline]
    pub fn remove(&mut self, member: T) {
        *self = self.without(member);
    }

    /// The lowest member.
    #[inline]
    pub fn first(self) -> Option<T> {
        self.iter().next()
    }

    /// The member, if there is exactly one.
    #[inline]
    pub fn single(self) -> Option<T> {
        let mut members = self.iter();
        members.next().filter(|_| members.0.is_empty())
    }

    /// The members in rising order.
    #[inline]
    pub fn iter(self) -> Members<T> {
        Members(self)
    }

    /// Every two members, the lower one first.
    pub fn pairs(self) -> impl Iterator<Item = [T; 2]> {
        let mut rest = self.iter();
        std::iter::from_fn(move || Some((rest.next()?, rest.clone())))
            .flat_map(|(first, later)| later.map(move |second| [first, second]))
    }

    /// The members that pass a test.
    #[inline]
    pub fn filter(self, mut keep: impl FnMut(T) -> bool) -> Self {
        self.iter().filter(|&member| keep(member)).collect()
    }

    /// Every subset, the empty one and the whole included.
    pub fn subsets(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |last| {
            (!last.is_empty()).then(|| Self(last.0 - T::Bits::one()) & self)
        })
        .map(move |left_out| self - left_out)
    }
}

/// The iterator over a [`Set`].
#[derive(Clone)]
pub struct Members<T: Element>(Set<T>);

impl<T: Element> Iterator for Members<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let bits = self.0.0;
        if bits.is_zero() {
            return None;
        }
        self.0.0 = bits & (bits - T::Bits::one());
        Some(T::from_bit(bits.trailing_zeros()))
    }
}

impl<T: Element> IntoIterator for Set<T> {
    type Item = T;
    type IntoIter = Members<T>;

    #[inline]
    fn into_iter(self) -> Members<T> {
        self.iter()
    }
}

impl<T: Element> FromIterator<T> for Set<T> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        members.into_iter().fold(Self::none(), Self::with)
    }
}

/// Collecting sets gives their union.
impl<T: Element> FromIterator<Self> for Set<T> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::none(), BitOr::bitor)
    }
}

impl<T: Element> Default for Set<T> {
    fn default() -> Self {
        Self::none()
    }
}

impl<T: Element + fmt::Display> fmt::Debug for Set<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(|member| member.to_string())).finish()
    }
}

impl<T: Element> BitOr for Set<T> {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<T: Element> BitAnd for Set<T> {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<T: Element> BitXor for Set<T> {
    type Output = Self;
    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl<T: Element> Sub for Set<T> {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl<T: Element> Not for Set<T> {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        Self::ALL - self
    }
}

impl<T: Element> BitOrAssign for Set<T> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<T: Element> BitAndAssign for Set<T> {
    #[inline]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<T: Element> SubAssign for Set<T> {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
