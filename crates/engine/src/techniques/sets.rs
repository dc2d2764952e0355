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

/// For each mask, a bit for each set of so many bits out of nine.
struct Unions<const N: usize> {
    /// The sets that hold the mask, if it has two bits or more.
    holding: [[u64; N]; 512],
    /// The other sets that it meets.
    meeting: [[u64; N]; 512],
}

impl<const N: usize> Unions<N> {
    const fn new(count: u32) -> Self {
        let mut unions = Self { holding: [[0; N]; 512], meeting: [[0; N]; 512] };
        let (mut union, mut place) = (0_usize, 0);
        while union < 512 {
            if union.count_ones() == count {
                let mut mask = 0;
                while mask < 512 {
                    if mask & !union == 0 && mask.count_ones() > 1 {
                        unions.holding[mask][place / 64] |= 1 << (place % 64);
                    } else if mask & union != 0 {
                        unions.meeting[mask][place / 64] |= 1 << (place % 64);
                    }
                    mask += 1;
                }
                place += 1;
            }
            union += 1;
        }
        unions
    }

    /// Whether some set holds `COUNT` masks and meets one more. All the sets are counted for at once.
    #[inline(always)]
    fn any<const COUNT: usize>(&self, masks: &[u16; 9]) -> bool {
        let (mut at_least, mut more) = ([[0; N]; COUNT], [0; N]);
        for &mask in masks {
            let holding = self.holding[usize::from(mask) % 512];
            for word in 0..N {
                more[word] |= at_least[COUNT - 1][word] & holding[word];
                for fewer in (0..COUNT - 1).rev() {
                    at_least[fewer + 1][word] |= at_least[fewer][word] & holding[word];
                }
                at_least[0][word] |= holding[word];
            }
        }
        let meets = |word: usize| {
            masks.iter().fold(more[word], |more, &mask| more | self.meeting[usize::from(mask) % 512][word])
        };
        at_least[COUNT - 1] != [0; N] && (0..N).any(|word| at_least[COUNT - 1][word] & meets(word) != 0)
    }
}

static PAIRS: Unions<1> = Unions::new(2);
static TRIPLES: Unions<2> = Unions::new(3);
static QUADS: Unions<2> = Unions::new(4);

/// Every choice of `count` masks, each of two bits or more, that have `count` bits between them.
/// `found` gets the choice and the bits. Choices come in rising order, read as binary numbers.
pub(super) fn each_set(masks: &[u16; 9], count: usize, mut found: impl FnMut(u16, u16) -> Flow) -> Flow {
    let fits = |index: usize| u16::from(size(masks[index]).wrapping_sub(2) <= count - 2) << index;
    let fitting = (0..9).fold(0, |all, index| all | fits(index));
    if size(fitting) < count {
        return Flow::Continue(());
    }
    extend(masks, count, fitting, (0, 0), &mut found)
}

/// The same for two to four masks, but a choice whose bits no other mask has may be left out.
#[inline(always)]
pub(super) fn each_useful_set(masks: &[u16; 9], count: usize, found: impl FnMut(u16, u16) -> Flow) -> Flow {
    let any = match count {
        2 => PAIRS.any::<2>(masks),
        3 => TRIPLES.any::<3>(masks),
        _ => QUADS.any::<4>(masks),
    };
    if any { each_set(masks, count, found) } else { Flow::Continue(()) }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_choice_that_removes_something_is_found() {
        let (mut random, mut counts) = (fastrand::Rng::with_seed(1), [0; 5]);
        for count in (2..=4).cycle().take(3000) {
            let masks = [(); 9].map(|()| random.u16(..512) & random.u16(..512));
            let union = |chosen: u16| bits(chosen).fold(0, |union, index| union | masks[index]);
            let removes = |&chosen: &u16| union(chosen) & union(!chosen & 0o777) != 0;
            let is_set = |&chosen: &u16| {
                [size(chosen), size(union(chosen))] == [count; 2]
                    && bits(chosen).all(|at| size(masks[at]) > 1)
            };
            let mut fast = Vec::new();
            let _ = each_useful_set(&masks, count, |chosen, _| {
                fast.extend(Some(chosen).filter(removes));
                Flow::Continue(())
            });
            assert_eq!(fast, (0..512).filter(is_set).filter(removes).collect::<Vec<_>>(), "{masks:?}");
            counts[count] += fast.len();
        }
        assert!(counts[2..].iter().all(|&found| found > 10), "{counts:?}");
    }
}
