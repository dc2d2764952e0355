//! Rounds of singles under every assumption at once.
//!
//! No n singles do more than n rounds of them, and few assumptions reach a contradiction in a few
//! rounds. Here each candidate has a vector with one bit for each assumption: whether it is left
//! under that one. A round then serves 256 assumptions, and has no branch to guess.
//!
//! A table has two vectors for each candidate, then one for each digit in a house, then one for each
//! cell. The candidates of a cell stand together, so a cell is counted while they are at hand.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};
use fearless_simd_macros::simd;

use super::bits::{ByIndex, members, without};
use super::fields::{Fields, Index};
use super::guardians::{Guardians, Members};
use super::lanes::{LANES, Lanes, Lists, Place, Table, Tables, Tally, WIDTH, for_lists, transpose};
use crate::grid::Constraint;

/// A candidate's two vectors. A variable has only the first.
const LEFT: bool = false;
const PLACED: bool = true;
const OWN: bool = false;

fn place_of(candidate: Index) -> Place {
    2 * WIDTH * candidate
}

pub(super) struct Sieve {
    layout: Layout,
    /// For each 256 assumptions and each candidate, those that leave it.
    compatible: Vec<Lanes>,
    /// One for each 256 assumptions.
    tables: Tables,
    /// For each 256 assumptions, those that have failed, and whether a further round would change anything.
    failed: [(Lanes, bool); 3],
    all: ByIndex,
    assumed: ByIndex,
    rounds: usize,
    /// Room for the work of one round, for each of the layout's `rests`.
    has_rest: Vec<Lanes>,
}

struct Layout {
    /// For each cell and each of its candidates, the digit in its three houses and the cell.
    cells: Lists<[Place; 4]>,
    /// The candidates of each digit in a house.
    houses: Lists<Place>,
    /// What else each group's line has of its digit, and what else its box has.
    rests: Lists<Place>,
    /// Each candidate of a rest, with the number of the same group's other rest.
    locked: Vec<(Place, u16)>,
}

impl Sieve {
    pub fn new(fields: &Fields) -> Self {
        let (count, layout) = (fields.candidates.len(), Layout::new(fields));
        let mut compatible = vec![Lanes([!0; 4]); count * count.div_ceil(LANES)];
        for (chunk, compatible) in compatible.chunks_mut(count.max(1)).enumerate() {
            for field in fields.variables() {
                let mut all = Lanes::default();
                for member in field.members.iter().map(|&member| usize::from(member)) {
                    all.0[member / 64 % 4] |= u64::from(member / LANES == chunk) << (member % 64);
                }
                for &member in &field.members {
                    let own = &mut compatible[usize::from(member)].0;
                    *own = std::array::from_fn(|word| own[word] & !all.0[word]);
                }
            }
        }
        (0..count).for_each(|own| compatible[own / LANES * count + own].0[own / 64 % 4] |= 1 << (own % 64));
        Self {
            layout,
            compatible,
            tables: Tables::new(count.div_ceil(LANES)),
            failed: Default::default(),
            all: fields.all(),
            assumed: [0; 12],
            rounds: 0,
            has_rest: vec![Lanes::default(); 2 * fields.groups.len()],
        }
    }

    fn chunks(&self) -> std::ops::Range<usize> {
        0..self.layout.cells.items.len().div_ceil(LANES)
    }

    /// Assumes each of the candidates `left`.
    pub fn begin(&mut self, level: Level, left: &ByIndex) {
        (self.assumed, self.rounds) = (*left, 0);
        for chunk in self.chunks() {
            dispatch!(level, simd => self.assume(simd, chunk));
        }
    }

    /// The assumptions that empty a variable or a relation within so many rounds, if no more were made before.
    pub fn suspects(&mut self, level: Level, guardians: &Guardians, rounds: usize) -> ByIndex {
        let mut suspects = [0; 12];
        for chunk in self.chunks() {
            let more = rounds.saturating_sub(self.rounds);
            dispatch!(level, simd => self.follow(simd, chunk, guardians.least(), more));
            suspects[4 * chunk..][..4].copy_from_slice(&self.failed[chunk].0.0);
        }
        self.rounds = self.rounds.max(rounds);
        suspects
    }

    /// The assumptions among `left` that fail in any number of rounds. What has followed from one in a
    /// larger position follows here too, so the rounds go on from there if they can.
    pub fn refuted(&mut self, level: Level, guardians: &Guardians, left: &ByIndex) -> ByIndex {
        if without(*left, self.assumed) == [0; 12] {
            let gone = without(self.assumed, *left);
            (self.assumed, self.rounds) = (*left, 0);
            for chunk in self.chunks() {
                dispatch!(level, simd => self.remove(simd, chunk, gone));
            }
        } else {
            self.begin(level, left);
        }
        self.suspects(level, guardians, usize::MAX)
    }

    /// For each assumption, the candidates that the rounds so far have left.
    #[simd]
    pub fn leaves<S: Simd>(&mut self, simd: S) -> Vec<ByIndex> {
        let count = self.layout.cells.items.len();
        let mut leaves = vec![[0; 12]; count];
        for (chunk, leaves) in leaves.chunks_mut(LANES).enumerate() {
            let table = self.tables.get(simd, chunk);
            for word in 0..count.div_ceil(64) {
                let mut rows = [Lanes::default(); 64];
                for (row, candidate) in rows.iter_mut().zip(64 * word..count) {
                    *row = Lanes::of(table.get::<LEFT>(place_of(candidate as Index)));
                }
                transpose(&mut rows);
                for (lane, leaves) in leaves.iter_mut().enumerate() {
                    leaves[word] = rows[lane % 64].0[lane / 64 % 4];
                }
            }
        }
        leaves
    }

    #[simd]
    fn assume<S: Simd>(&mut self, simd: S, chunk: usize) {
        let count = self.layout.cells.items.len();
        let (mut table, mut place) = (self.tables.get(simd, chunk), 0);
        for compatible in &self.compatible[chunk * count..][..count] {
            table.set::<LEFT>(place, compatible.load(simd));
            place += 2 * WIDTH;
        }
        self.failed[chunk].0 = Lanes::default();
        self.remove(simd, chunk, without(self.all, self.assumed));
    }

    #[inline(always)]
    fn remove<S: Simd>(&mut self, simd: S, chunk: usize, gone: ByIndex) {
        let mut table = self.tables.get(simd, chunk);
        for candidate in members(gone) {
            table.set::<LEFT>(place_of(candidate), u8x32::splat(simd, 0));
        }
        self.failed[chunk].1 = true;
    }

    #[simd]
    fn follow<S: Simd>(&mut self, simd: S, chunk: usize, relations: &[Members], rounds: usize) {
        let assumed = Lanes(self.assumed.as_chunks().0[chunk]).load(simd);
        let Self { layout, tables, has_rest, failed, .. } = self;
        let (table, (kept, moves)) = (&mut tables.get(simd, chunk), &mut failed[chunk]);
        let mut failed = kept.load(simd);
        for _ in 0..rounds {
            if !*moves {
                break;
            }
            failed |= layout.find_crowded(table) | layout.place_singles(table);
            failed |= layout.place_guardians(table, relations);
            failed |= layout.find_taken(table);
            layout.find_rests(table, has_rest);
            let lost = layout.remove_rivals(table) | layout.remove_locked(table, has_rest);
            *moves = (lost & assumed & !failed).simd_ne(0).any_true();
        }
        failed |= layout.find_empty(table);
        for relation in relations {
            failed |= !alive(table, relation).once;
        }
        *kept = Lanes::of(failed & assumed);
    }
}

#[inline(always)]
fn alive<S: Simd>(table: &Table<'_, S>, relation: &Members) -> Tally<S> {
    let mut alive = Tally::new(table.simd);
    for &guardian in relation {
        alive.add(table.get::<LEFT>(place_of(guardian)));
    }
    alive
}

/// The parts of a round, in their order. Each returns the lanes in which it meets a contradiction,
/// or if it removes candidates those in which it does.
impl Layout {
    fn new(fields: &Fields) -> Self {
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

    fn first_house(&self) -> Place {
        place_of(self.cells.items.len() as Index)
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
            let gone = left & taken ^ table.get::<PLACED>(place);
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

    #[inline(always)]
    fn find_empty<S: Simd>(&self, table: &Table<'_, S>) -> u8x32<S> {
        let (mut first, mut filled) = (0, u8x32::splat(table.simd, !0));
        for_lists!(house in self.houses => {
            filled &= table.count::<LEFT>(house).0;
        });
        for_lists!(cell in self.cells => {
            let places = std::array::from_fn::<_, 9, _>(|at| first + place_of(at as Index));
            filled &= table.count::<LEFT>(&places[..cell.len()]).0;
            first += place_of(cell.len() as Index);
        });
        !filled
    }
}
