//! Which rows have equal keys. polars would copy every key of every row to find that out, which takes
//! more memory than the rows do.

use std::hash::Hash;

use anyhow::Result;
use polars::prelude::*;

use super::sort::ranked_if_lists;
use crate::limits::Room;

/// For each row, a number that those with equal keys share. Nulls are equal.
pub(crate) struct Numbering {
    /// They count up from 0, in the order of their first rows.
    pub numbers: Vec<IdxSize>,
    pub count: usize,
    _room: Room,
}

impl Numbering {
    pub fn new(keys: &[Series], height: usize) -> Result<Self> {
        let room = Room::new(height * size_of::<IdxSize>())?;
        let mut all = Self { numbers: vec![0; height], count: height.min(1), _room: room };
        // Adding 0 makes -0 into 0.
        let bits = |real: f64| if real.is_nan() { u64::MAX } else { (real + 0.0).to_bits() };
        for key in keys {
            if all.count == height {
                break;
            }
            let key = ranked_if_lists(key.clone())?;
            match key.dtype() {
                DataType::Boolean => all.split(key.bool()?.iter()),
                DataType::Float64 => all.split(key.f64()?.iter().map(|real| real.map(bits))),
                DataType::String => all.split(key.str()?.iter()),
                _ => all.split(key.cast(&DataType::Int64)?.i64()?.iter()),
            }?;
        }
        let _room = Room::new(all.count * size_of::<Option<IdxSize>>())?;
        let (mut in_order, mut next) = (vec![None; all.count], 0..);
        for number in &mut all.numbers {
            *number = *in_order[*number as usize].get_or_insert_with(|| next.next().unwrap_or(0));
        }
        Ok(all)
    }

    /// Of the rows with one number, those whose value differs from the first get new numbers.
    fn split<T: Copy + Eq + Hash>(&mut self, values: impl Iterator<Item = T>) -> Result<()> {
        let mut room = Room::new(self.count * size_of::<Option<T>>())?;
        let (mut firsts, mut others, mut last) = (vec![None; self.count], PlHashMap::default(), None);
        for (number, value) in self.numbers.iter_mut().zip(values) {
            let key = (*number, value);
            match last {
                Some((same, new)) if same == key => *number = new,
                _ if *firsts[*number as usize].get_or_insert(value) == value => {}
                _ => {
                    if others.len() == others.capacity() {
                        // The table doubles, and the old one is kept until it has been copied.
                        room.grow(2 * others.len() * size_of::<(IdxSize, T, IdxSize)>())?;
                    }
                    let new = (self.count + others.len()) as IdxSize;
                    *number = *others.entry(key).or_insert(new);
                    last = Some((key, *number));
                }
            }
        }
        self.count += others.len();
        Ok(())
    }

    /// The first row with each number.
    pub fn firsts(&self) -> Result<IdxCa> {
        let _room = Room::new(self.count * size_of::<IdxSize>())?;
        let mut firsts = Vec::with_capacity(self.count);
        for (&number, row) in self.numbers.iter().zip(0..) {
            firsts.extend((number as usize == firsts.len()).then_some(row));
        }
        Ok(crate::frame::indices(firsts))
    }
}

/// The rows that have each number, of `count` numbers.
pub(super) struct Members {
    rows: Vec<IdxSize>,
    /// Where the rows of each number begin, and last where they all end.
    starts: Vec<IdxSize>,
    _room: Room,
}

impl Members {
    /// Takes each row with its number, in order.
    pub fn new(numbered: impl Iterator<Item = (IdxSize, IdxSize)> + Clone, count: usize) -> Result<Self> {
        let mut room = Room::new(count * size_of::<IdxSize>())?;
        // One place late, so that filling in the rows moves each start to where it belongs.
        let mut starts: Vec<IdxSize> = vec![0; count + 2];
        numbered.clone().for_each(|(_, number)| starts[number as usize + 2] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        room.grow(starts[count + 1] as usize * size_of::<IdxSize>())?;
        let mut rows = vec![0; starts[count + 1] as usize];
        for (row, number) in numbered {
            let next = &mut starts[number as usize + 1];
            rows[*next as usize] = row;
            *next += 1;
        }
        starts.pop();
        Ok(Self { rows, starts, _room: room })
    }

    pub fn of(&self, number: IdxSize) -> &[IdxSize] {
        &self.rows[self.starts[number as usize] as usize..self.starts[number as usize + 1] as usize]
    }

    /// As polars takes them.
    pub fn into_groups(self) -> Result<(GroupsType, Room)> {
        let count = self.starts.len() - 1;
        let room = Room::new(size_of_val(&self.rows[..]) + count * size_of::<IdxItem>())?;
        let group = |rows: &[IdxSize]| (rows.first().copied().unwrap_or(0), rows.iter().copied().collect());
        Ok((GroupsType::Idx((0..count as IdxSize).map(|number| group(self.of(number))).collect()), room))
    }
}
