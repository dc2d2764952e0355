//! What a climb remembers of the puzzles that it has met, in a fixed amount of room.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use trawl_engine::grid::Puzzle;

/// The hash of a puzzle's form. It is saved, so it must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Key(u64);

impl Key {
    pub fn of(form: &Puzzle) -> Self {
        Self(Sha256::digest(form.to_bytes())[..8].iter().fold(0, |key, &byte| key << 8 | u64::from(byte)))
    }
}

/// The puzzles that were scored last. To forget one costs at most a second rating.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Recent {
    newer: BTreeSet<Key>,
    older: BTreeSet<Key>,
}

impl Recent {
    const HALF: usize = 1 << 15;

    pub fn has(&self, key: Key) -> bool {
        self.newer.contains(&key) || self.older.contains(&key)
    }

    pub fn add(&mut self, key: Key) {
        if self.newer.len() == Self::HALF {
            self.older = std::mem::take(&mut self.newer);
        }
        self.newer.insert(key);
    }
}

/// All the finds, as a Bloom filter of 32 MiB. None is ever forgotten, so none is found twice. After ten
/// million finds, one new puzzle in 200 is taken for a find and passed over.
pub(super) struct Found(Vec<u64>);

impl Found {
    const BITS: u32 = 28;

    pub fn new() -> Self {
        Self(vec![0; 1 << (Self::BITS - 6)])
    }

    fn places(key: Key) -> [(usize, u64); 2] {
        [key.0, key.0 << Self::BITS]
            .map(|bits| bits >> (64 - Self::BITS))
            .map(|place| (place as usize / 64, 1 << (place % 64)))
    }

    pub fn has(&self, key: Key) -> bool {
        Self::places(key).iter().all(|&(word, bit)| self.0[word] & bit != 0)
    }

    pub fn add(&mut self, key: Key) {
        Self::places(key).iter().for_each(|&(word, bit)| self.0[word] |= bit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recent_are_bounded_and_no_find_is_forgotten() {
        let mut random = fastrand::Rng::with_seed(1);
        let keys: Vec<Key> = (0..5 * Recent::HALF).map(|_| Key(random.u64(..))).collect();
        let (mut recent, mut found) = (Recent::default(), Found::new());
        let (added, others) = keys.split_at(4 * Recent::HALF);
        for &key in added {
            recent.add(key);
            found.add(key);
        }
        assert!(added.iter().filter(|&&key| recent.has(key)).eq(&added[2 * Recent::HALF..]));
        assert!(added.iter().all(|&key| found.has(key)));
        assert!(others.iter().filter(|&&key| found.has(key) || recent.has(key)).count() < 3);
    }
}
