//! The branches of a search for a whip that have led nowhere.
//!
//! Many orders of the same right objects end with the same one, and then go on alike. A branch is
//! known by a hash of 64 bits, and a later one may take its place in the table.

use super::fields::Index;

/// 8 MiB. More does not speed up even the longest g-whips.
const PLACES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct DeadEnds {
    /// Empty until the first is added, for most puzzles need no long whip.
    hashes: Vec<u64>,
    /// The number of the search, which is part of each hash.
    search: u64,
}

fn scrambled(number: u64) -> u64 {
    fastrand::Rng::with_seed(number).u64(..)
}

impl DeadEnds {
    /// For a new search.
    pub fn forget(&mut self) {
        self.search += 1;
    }

    /// That of the set of these objects and the last of them.
    pub fn hash(&self, objects: &[Index]) -> u64 {
        let of_set = objects.iter().fold(0, |hash, &object| hash ^ scrambled(object.into()));
        of_set ^ scrambled(self.search << 16 | u64::from(objects[objects.len() - 1]))
    }

    pub fn has(&self, hash: u64) -> bool {
        self.hashes.get(hash as usize % PLACES) == Some(&hash)
    }

    pub fn add(&mut self, hash: u64) {
        if self.hashes.is_empty() {
            self.hashes = vec![0; PLACES];
        }
        self.hashes[hash as usize % PLACES] = hash;
    }
}
