//! X-wing, swordfish and jellyfish: in so many lines a digit is confined to as many cross lines.

use arrayvec::ArrayVec;

use super::marked::{MarkedPosition, Marks, bits, house_set};
use super::sets::{Lock, each_useful_set, houses};
use super::step::Why;
use super::{Flow, Found, Hint, Technique};
use crate::grid::{Digit, House, HouseKind, Houses};
use crate::words::listed;

/// Every fish of a size that removes something: in columns first, then by lines, then by digit.
#[inline]
pub(super) fn each(marks: &Marks, count: usize, mut found: impl FnMut(Lock, Digit) -> Flow) -> Flow {
    for (along, across) in [(HouseKind::Column, HouseKind::Row), (HouseKind::Row, HouseKind::Column)] {
        // A digit has at most one fish for each choice of four lines out of nine.
        let mut fish = ArrayVec::<(u16, Digit, u16), { 9 * 126 }>::new();
        for digit in Digit::all() {
            let places = |kind, line| marks.places(House::new(kind, line), digit);
            each_useful_set(&std::array::from_fn(|line| places(along, line)), count, |base, cover| {
                if bits(cover).any(|line| places(across, line) & !base != 0) {
                    fish.push((base, digit, cover));
                }
                Flow::Continue(())
            })?;
        }
        fish.sort_unstable();
        for &(base, digit, cover) in &fish {
            let sets =
                |kind, lines| bits(lines).map(|line| house_set(House::new(kind, line), digit)).collect();
            found(Lock { base: sets(along, base), cover: sets(across, cover) }, digit)?;
        }
    }
    Flow::Continue(())
}

pub fn basic(marked: &MarkedPosition, count: usize, found: Found<'_>) -> Flow {
    let technique = [Technique::XWing, Technique::Swordfish, Technique::Jellyfish][count - 2];
    each(&marked.marks, count, |lock, digit| {
        let why = || {
            let (base, cover) = (houses(&lock.base), houses(&lock.cover));
            let (lines, crossing) = (lines(base), lines(cover));
            let reason =
                format!("In {lines} every {digit} lies in {crossing}, which can hold no other {digit}.");
            Why::new(lock.candidates(marked), base | cover, reason)
        };
        found(Hint::removing(technique, lock.eliminations(marked), &why))
    })
}

fn lines(houses: Houses) -> String {
    let kind = houses.first().map_or("line", |house| house.kind().name());
    format!("{kind}s {}", listed(houses.iter().map(|house| house.number() + 1), "and"))
}
