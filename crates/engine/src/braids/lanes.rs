//! Vectors with a bit for each of 256 assumptions, and lists of them that are counted lane by lane.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u64x4};

pub(super) const LANES: usize = 256;

/// The bytes of a vector.
pub(super) const WIDTH: u16 = 32;

/// A bit for each of 256 candidates.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Lanes(pub [u64; 4]);

impl Lanes {
    #[inline(always)]
    pub fn of<S: Simd>(vector: u8x32<S>) -> Self {
        Self(vector.bitcast::<u64x4<S>>().into())
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u8x32<S> {
        u64x4::load_array_ref(simd, &self.0).bitcast()
    }
}

/// Where a vector is in a [`Table`], in bytes.
pub(super) type Place = u16;

/// Any place has room for two vectors, so that none needs a check or a shift.
const ROOM: usize = (1 << Place::BITS) + 2 * WIDTH as usize;

/// The memory of some tables.
pub(super) struct Tables(Vec<u8>);

impl Tables {
    pub fn new(count: usize) -> Self {
        Self(vec![0; count * ROOM + 64])
    }

    #[inline(always)]
    pub fn get<S: Simd>(&mut self, simd: S, index: usize) -> Table<'_, S> {
        let start = self.0.as_ptr().addr().wrapping_neg() % 64 + index * ROOM;
        Table { simd, bytes: self.0[start..].first_chunk_mut().expect("there are so many tables") }
    }
}

pub(super) struct Table<'a, S> {
    pub simd: S,
    bytes: &'a mut [u8; ROOM],
}

impl<S: Simd> Table<'_, S> {
    /// The vector at a place, or with `NEXT` the one after it.
    #[inline(always)]
    pub fn get<const NEXT: bool>(&self, place: Place) -> u8x32<S> {
        let start = usize::from(place) + usize::from(WIDTH) * usize::from(NEXT);
        u8x32::from_slice(self.simd, &self.bytes[start..start + usize::from(WIDTH)])
    }

    #[inline(always)]
    pub fn set<const NEXT: bool>(&mut self, place: Place, vector: u8x32<S>) {
        let start = usize::from(place) + usize::from(WIDTH) * usize::from(NEXT);
        vector.store_slice(&mut self.bytes[start..start + usize::from(WIDTH)]);
    }

    /// The lanes in which at least one of these vectors has its bit, and those in which at least two have.
    #[inline(always)]
    pub fn count<const NEXT: bool>(&self, places: &[Place]) -> (u8x32<S>, u8x32<S>) {
        let mut tally = Tally::new(self.simd);
        for &place in places {
            tally.add(self.get::<NEXT>(place));
        }
        (tally.once, tally.twice)
    }
}

/// The lanes that have been met at least once, and at least twice.
pub(super) struct Tally<S: Simd> {
    pub once: u8x32<S>,
    pub twice: u8x32<S>,
}

impl<S: Simd> Tally<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { once: u8x32::splat(simd, 0), twice: u8x32::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn add(&mut self, lanes: u8x32<S>) {
        self.twice |= self.once & lanes;
        self.once |= lanes;
    }
}

/// Lists of one to nine items, the shortest first.
pub(super) struct Lists<T> {
    pub items: Vec<T>,
    /// How many lists there are of each length.
    pub counts: [usize; 10],
}

impl<T> Lists<T> {
    pub fn new() -> Self {
        Self { items: Vec::new(), counts: [0; 10] }
    }

    pub fn push(&mut self, list: impl ExactSizeIterator<Item = T>) {
        debug_assert!(self.counts[list.len() + 1..].iter().all(|&count| count == 0));
        self.counts[list.len()] += 1;
        self.items.extend(list);
    }
}

/// A loop over [`Lists`]. It is written out for each length, so that the loops inside it are unrolled.
macro_rules! for_lists {
    ($list:ident in $lists:expr => $body:block) => {
        for_lists!($list in $lists => $body 1 2 3 4 5 6 7 8 9)
    };
    ($list:ident in $lists:expr => $body:block $($length:literal)+) => {{
        let mut items = &$lists.items[..];
        $(
            let own = items.split_off(..$length * $lists.counts[$length]).expect("they were counted");
            for $list in own.as_chunks::<$length>().0 $body
        )+
    }};
}
pub(super) use for_lists;

/// Exchanges the rows and the columns of four squares of 64 by 64 bits, which stand side by side.
#[inline(always)]
pub(super) fn transpose(rows: &mut [Lanes; 64]) {
    let mut mask = u64::MAX;
    for shift in [32, 16, 8, 4, 2, 1] {
        mask ^= mask << shift;
        for (upper, lower) in rows.chunks_exact_mut(2 * shift).map(|rows| rows.split_at_mut(shift)) {
            for (upper, lower) in upper.iter_mut().zip(lower) {
                for (upper, lower) in upper.0.iter_mut().zip(&mut lower.0) {
                    let differ = ((*upper >> shift) ^ *lower) & mask;
                    (*upper, *lower) = (*upper ^ (differ << shift), *lower ^ differ);
                }
            }
        }
    }
}
