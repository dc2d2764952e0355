//! One round of singles and groups in all the lanes of a [sieve](super::sieve).
//!
//! Its table has two vectors for each candidate, then one for each digit in a house, then one for each
//! cell. The candidates of a cell stand together, so a cell is counted while they are at hand.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::fields::{Fields, Index};
use super::guardians::Members;
use super::lanes::{Lanes, Lists, Place, Table, Tally, WIDTH, for_lists};
use crate::grid::Constraint;

/// A candidate's two vectors. A variable has only the first.
pub(super) const LEFT: bool = false;
const PLACED: bool = true;
const OWN: bool = false;

pub(super) fn place_of(candidate: Index) -> Place {
    2 * WIDTH * candidate
}

pub(super) struct Layout {
    /// For each cell and each of its candidates, the digit in its three houses and the cell.
    cells: Lists<[Place; 4]>,
    /// The candidates of each digit in a house.
    houses: Lists<Place>,
    /// What else each group's line has of its digit, and what else its box has.
    rests: Lists<Place>,
    /// Each candidate of a rest, with the number of the same group's other rest.
    locked: Vec<(Place, u16)>,
}

#[inline(always)]
fn alive<S: Simd>(table: &Table<'_, S>, relation: &Members) -> Tally<S> {
    let mut alive = Tally::new(table.simd);
    for &guardian in relation {
        alive.add(table.get::<LEFT>(place_of(guardian)));
    }
    alive
}

impl Layout {
    pub fn new(fields: &Fields) -> Self {
        let mut around = vec![[0; 4]; fields.candidates.len()];
        let (mut houses, mut place) = (Lists::new(), place_of(around.len() as Index));
        for field in fields.variables().rev() {
            let Constraint::House(house, _) = field.variable else { continue };
            houses.push(field.members.iter().map(|&member| place_of(member)));
            field.members.iter().for_each(|&own| around[usize::from(own)][house.kind() as usize] = place);
            place += WIDTH;
        }
        let (mut cells, mut around) = (Lists::new(), around.into_iter());
        for cell in fields.candidates.chunk_by(|one, other| one.cell == other.cell) {
            cells.push(around.by_ref().take(cell.len()).map(|[a, b, c, _]| [a, b, c, place]));
            place += WIDTH;
        }
        let rest = |number: usize| &fields.groups[number / 2].rest[number % 2];
        let mut order: Vec<usize> = (0..2 * fields.groups.len()).collect();
        order.sort_by_key(|&number| rest(number).len());
        let (mut rests, mut locked) = (Lists::new(), Vec::new());
        for (sorted, &number) in (0..).zip(&order) {
            rests.push(rest(number).iter().map(|&member| place_of(member)));
            locked.extend(rest(number ^ 1).iter().map(|&member| (place_of(member), sorted)));
        }
        Self { cells, houses, rests, locked }
    }

    pub fn candidates(&self) -> usize {
        self.cells.items.len()
    }

    fn first_house(&self) -> Place {
        place_of(self.candidates() as Index)
    }

    /// Gives the lanes in which it meets a contradiction, and those in which it removes something. So do
    /// its parts, the one or the other. A variable that it leaves empty shows only in the next round.
    #[inline(always)]
    pub fn round<S: Simd>(
        &self,
        table: &mut Table<'_, S>,
        relations: &[Members],
        has_rest: &mut [Lanes],
    ) -> (u8x32<S>, u8x32<S>) {
        let mut failed = self.find_crowded(table);
        failed |= self.place_singles(table);
        failed |= self.place_guardians(table, relations);
        failed |= self.find_taken(table);
        self.find_rests(table, has_rest);
        let lost = self.remove_rivals(table);
        (failed, lost | self.remove_locked(table, has_rest))
    }

    /// Gives each digit in a house the lanes in which it has two places or more.
    #[inline(always)]
    fn find_crowded<S: Simd>(&self, table: &mut Table<'_, S>) -> u8x32<S> {
        let (mut place, mut filled) = (self.first_house(), u8x32::splat(table.simd, !0));
        for_lists!(house in self.houses => {
            let (once, twice) = table.count::<LEFT>(house);
            table.set::<OWN>(place, twice);
            filled &= once;
            place += WIDTH;
        });
        !filled
    }

    /// Also gives each cell the lanes in which one of its candidates is placed.
    #[inline(always)]
    fn place_singles<S: Simd>(&self, table: &mut Table<'_, S>) -> u8x32<S> {
        let (mut first, mut failed) = (0, u8x32::splat(table.simd, 0));
        for_lists!(cell in self.cells => {
            let places = std::array::from_fn::<_, 9, _>(|at| first + place_of(at as Index));
            let (once, twice) = table.count::<LEFT>(&places[..cell.len()]);
            let mut taken = Tally::new(table.simd);
            for (&place, &[a, b, c, _]) in places.iter().zip(cell) {
                let crowded = twice & table.get::<OWN>(a) & table.get::<OWN>(b) & table.get::<OWN>(c);
                let placed = table.get::<LEFT>(place) & !crowded;
                table.set::<PLACED>(place, placed);
                taken.add(placed);
            }
            table.set::<OWN>(cell[0][3], taken.once);
            failed |= taken.twice | !once;
            first += place_of(cell.len() as Index);
        });
        failed
    }

    #[inline(always)]
    fn place_guardians<S: Simd>(&self, table: &mut Table<'_, S>, relations: &[Members]) -> u8x32<S> {
        let mut failed = u8x32::splat(table.simd, 0);
        for relation in relations {
            let twice = alive(table, relation).twice;
            for &guardian in relation {
                let (place, cell) = (place_of(guardian), self.cells.items[usize::from(guardian)][3]);
                let placed = table.get::<LEFT>(place) & !twice & !table.get::<PLACED>(place);
                failed |= placed & table.get::<OWN>(cell);
                table.set::<PLACED>(place, table.get::<PLACED>(place) | placed);
                table.set::<OWN>(cell, table.get::<OWN>(cell) | placed);
            }
        }
        failed
    }

    /// Gives each digit in a house the lanes in which it is placed.
    #[inline(always)]
    fn find_taken<S: Simd>(&self, table: &mut Table<'_, S>) -> u8x32<S> {
        let (mut place, mut failed) = (self.first_house(), u8x32::splat(table.simd, 0));
        for_lists!(house in self.houses => {
            let (once, twice) = table.count::<PLACED>(house);
            table.set::<OWN>(place, once);
            failed |= twice;
            place += WIDTH;
        });
        failed
    }

    #[inline(always)]
    fn find_rests<S: Simd>(&self, table: &Table<'_, S>, has_rest: &mut [Lanes]) {
        let mut number = 0;
        for_lists!(rest in self.rests => {
            has_rest[number] = Lanes::of(table.count::<LEFT>(rest).0);
            number += 1;
        });
    }

    #[inline(always)]
    fn remove_rivals<S: Simd>(&self, table: &mut Table<'_, S>) -> u8x32<S> {
        let (mut place, mut lost) = (0, u8x32::splat(table.simd, 0));
        for &[a, b, c, cell] in &self.cells.items {
            let taken =
                table.get::<OWN>(a) | table.get::<OWN>(b) | table.get::<OWN>(c) | table.get::<OWN>(cell);
            let left = table.get::<LEFT>(place);
            // What is placed is left, and is taken.
            let gone = (left & taken) ^ table.get::<PLACED>(place);
            table.set::<LEFT>(place, left ^ gone);
            lost |= gone;
            place += 2 * WIDTH;
        }
        lost
    }

    /// With nothing left in the rest of its line, a group kills the rest of its box, and the other way round.
    #[inline(always)]
    fn remove_locked<S: Simd>(&self, table: &mut Table<'_, S>, has_rest: &[Lanes]) -> u8x32<S> {
        let mut lost = u8x32::splat(table.simd, 0);
        for &(place, other) in &self.locked {
            let left = table.get::<LEFT>(place);
            let gone = left & !has_rest[usize::from(other)].load(table.simd);
            table.set::<LEFT>(place, left ^ gone);
            lost |= gone;
        }
        lost
    }

    /// The lanes in which a variable or a relation has no candidate.
    #[inline(always)]
    pub fn find_empty<S: Simd>(&self, table: &Table<'_, S>, relations: &[Members]) -> u8x32<S> {
        let (mut first, mut filled) = (0, u8x32::splat(table.simd, !0));
        for_lists!(house in self.houses => {
            filled &= table.count::<LEFT>(house).0;
        });
        for_lists!(cell in self.cells => {
            let places = std::array::from_fn::<_, 9, _>(|at| first + place_of(at as Index));
            filled &= table.count::<LEFT>(&places[..cell.len()]).0;
            first += place_of(cell.len() as Index);
        });
        for relation in relations {
            filled &= alive(table, relation).once;
        }
        !filled
    }
}
