//! A digit in a cell, and sets of those.

use std::ops::{BitAnd, BitOr, BitOrAssign, Index, IndexMut, Sub};

use super::{Cell, Cells, Digit, Digits};

/// A digit in a cell, written `2r4c2`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Candidate {
    /// Where.
    pub cell: Cell,
    /// What.
    pub digit: Digit,
}

/// A set of candidates. Indexing it by a digit gives that digit's cells.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Candidates([Cells; 9]);

impl Candidates {
    /// Each of `digits` in each of `cells`.
    #[inline]
    pub fn product(digits: Digits, cells: Cells) -> Self {
        Self::from_fn(|digit| if digits.contains(digit) { cells } else { Cells::none() })
    }

    #[inline]
    pub fn from_fn(mut cells: impl FnMut(Digit) -> Cells) -> Self {
        Self(std::array::from_fn(|index| cells(Digit::from_index(index))))
    }

    /// The number of candidates.
    pub fn len(&self) -> usize {
        self.0.iter().map(|cells| cells.len()).sum()
    }

    /// Whether there is none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.cells().is_empty()
    }

    /// Whether `candidate` is in the set.
    #[inline]
    pub fn contains(&self, candidate: Candidate) -> bool {
        self[candidate.digit].contains(candidate.cell)
    }

    /// Adds a candidate.
    #[inline]
    pub fn insert(&mut self, candidate: Candidate) {
        self[candidate.digit].insert(candidate.cell);
    }

    /// The cells that have one of these candidates.
    #[inline]
    pub fn cells(&self) -> Cells {
        self.0.into_iter().collect()
    }

    /// The digits that the set has in a cell.
    #[inline]
    pub fn digits_in(&self, cell: Cell) -> Digits {
        Digits::ALL.filter(|digit| self[digit].contains(cell))
    }

    /// The candidates cell by cell, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Candidate> + use<> {
        let set = *self;
        set.cells()
            .iter()
            .flat_map(move |cell| set.digits_in(cell).iter().map(move |digit| Candidate { cell, digit }))
    }
}

impl Index<Digit> for Candidates {
    type Output = Cells;
    #[inline]
    fn index(&self, digit: Digit) -> &Cells {
        &self.0[digit.index()]
    }
}

impl IndexMut<Digit> for Candidates {
    #[inline]
    fn index_mut(&mut self, digit: Digit) -> &mut Cells {
        &mut self.0[digit.index()]
    }
}

impl FromIterator<Candidate> for Candidates {
    fn from_iter<I: IntoIterator<Item = Candidate>>(candidates: I) -> Self {
        let mut set = Self::default();
        candidates.into_iter().for_each(|candidate| set.insert(candidate));
        set
    }
}

/// Collecting sets gives their union.
impl FromIterator<Self> for Candidates {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::default(), BitOr::bitor)
    }
}

impl BitOr for Candidates {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self::from_fn(|digit| self[digit] | other[digit])
    }
}

impl BitOrAssign for Candidates {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for Candidates {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self::from_fn(|digit| self[digit] & other[digit])
    }
}

impl Sub for Candidates {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::from_fn(|digit| self[digit] - other[digit])
    }
}
