//! What locked candidates, subsets and fish have in common.
//!
//! Some constraints, the base, have all their candidates within as many others, the cover. Each
//! cover constraint then has its true candidate in the base, and loses the rest.

use arrayvec::ArrayVec;

use super::Flow;
use super::marked::{MarkedPosition, SetIndex, bits, constraint, size};
use crate::grid::{Candidates, Constraint, Houses};

#[derive(Clone)]
pub(super) struct Lock {
    pub base: ArrayVec<SetIndex, 4>,
    pub cover: ArrayVec<SetIndex, 4>,
}

impl Lock {
    pub fn candidates(&self, marked: &MarkedPosition) -> Candidates {
        within(&self.base) & marked.position().candidates()
    }

    pub fn eliminations(&self, marked: &MarkedPosition) -> Candidates {
        (within(&self.cover) - within(&self.base)) & marked.position().candidates()
    }
}

fn within(sets: &[SetIndex]) -> Candidates {
    sets.iter().map(|&set| constraint(set).candidates()).collect()
}

pub(super) fn houses(sets: &[SetIndex]) -> Houses {
    let house = |&set: &SetIndex| match constraint(set) {
        Constraint::House(house, _) => Some(house),
        Constraint::Cell(_) => None,
    };
    sets.iter().filter_map(house).collect()
}

/// Every choice of `count` masks, each of two bits or more, that have `count` bits between them.
/// `found` gets the choice and the bits. Choices come in rising order, read as binary numbers.
#[inline]
pub(super) fn each_set(masks: &[u16; 9], count: usize, mut found: impl FnMut(u16, u16) -> Flow) -> Flow {
    let fits = |index: usize| u16::from(size(masks[index]).wrapping_sub(2) <= count - 2) << index;
    let fitting = (0..9).fold(0, |all, index| all | fits(index));
    if size(fitting) < count {
        return Flow::Continue(());
    }
    extend(masks, count, fitting, (0, 0), &mut found)
}

fn extend(
    masks: &[u16; 9],
    count: usize,
    left: u16,
    (chosen, union): (u16, u16),
    found: &mut impl FnMut(u16, u16) -> Flow,
) -> Flow {
    for index in bits(left) {
        let (chosen, union) = (chosen | 1 << index, union | masks[index]);
        if size(union) > count {
            continue;
        }
        if size(chosen) < count {
            extend(masks, count, left & ((1 << index) - 1), (chosen, union), found)?;
        } else if size(union) == count {
            found(chosen, union)?;
        }
    }
    Flow::Continue(())
}
