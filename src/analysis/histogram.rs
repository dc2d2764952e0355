//! Rows boiled down to how often each combination of flags occurs.
//!
//! A few hundred combinations stand for millions of rows, so every count, overlap and denominator
//! comes from one pass over the table.

use std::hash::Hash;

use anyhow::{Result, ensure};
use polars::prelude::*;

/// A set of flags: a bit for each, in the order of the table's columns.
pub(super) type Mask = u64;

/// The flags of one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Marks {
    pub yes: Mask,
    /// Null: neither yes nor no.
    pub unknown: Mask,
}

impl Marks {
    /// Of each row of a batch.
    pub fn read(batch: &DataFrame, flags: &[String]) -> Result<Vec<Self>> {
        ensure!(flags.len() <= Mask::BITS as usize, "a table may have {} flags at most", Mask::BITS);
        let mut marks = vec![Self::default(); batch.height()];
        for (index, flag) in flags.iter().enumerate() {
            let mut rest = &mut marks[..];
            for chunk in batch.column(flag)?.bool()?.downcast_iter() {
                let (own, later) = rest.split_at_mut(chunk.len());
                rest = later;
                chunk.values().true_idx_iter().for_each(|row| own[row].yes |= 1 << index);
                if let Some(known) = chunk.validity().filter(|known| known.unset_bits() > 0) {
                    (!known).true_idx_iter().for_each(|row| own[row].unknown |= 1 << index);
                }
            }
        }
        // The bit under a null may be anything.
        marks.iter_mut().for_each(|marks| marks.yes &= !marks.unknown);
        Ok(marks)
    }

    /// Whether the row has every flag of `all` and, unless it is empty, one of `any`. `None` if
    /// any of them is null: a row counts in a share only when each of its flags was looked for.
    pub fn has(self, all: Mask, any: Mask) -> Option<bool> {
        (self.unknown & (all | any) == 0)
            .then_some(self.yes & all == all && (any == 0 || self.yes & any != 0))
    }
}

/// How many rows there are of each key and combination.
pub(super) struct Histogram<K>(PlHashMap<(K, Marks), u64>);

impl<K: Copy + Eq + Hash + Ord> Histogram<K> {
    pub fn new() -> Self {
        Self(PlHashMap::default())
    }

    pub fn add(&mut self, key: K, marks: Marks) {
        *self.0.entry((key, marks)).or_default() += 1;
    }

    /// In the order of the keys.
    pub fn sorted(self) -> Vec<(K, Marks, u64)> {
        let mut entries: Vec<_> = self.0.into_iter().map(|((key, marks), rows)| (key, marks, rows)).collect();
        entries.sort_unstable_by_key(|&(key, marks, _)| (key, marks.yes, marks.unknown));
        entries
    }
}
