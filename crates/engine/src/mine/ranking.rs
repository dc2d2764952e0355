//! The shapes that were met most often, counted exactly in bounded memory.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, BufReader, Read, Seek};

use super::shape::Shape;

/// About so many shapes are counted at a time, in some 100 MB at most.
pub const AT_A_TIME: u64 = 1_000_000;

#[derive(Debug, Default, PartialEq)]
pub struct Ranking {
    /// Each with how often it was met. Of two that were met as often, the simpler comes first.
    pub leading: Vec<(Shape, u64)>,
    /// How many different shapes there are.
    pub different: u64,
}

/// `keys` holds `count` keys of shapes. Most shapes are met only once, so millions of puzzles have
/// millions. The keys are then read several times, each time for the shapes of one hash.
pub fn rank(mut keys: impl Read + Seek, count: u64, top: usize, at_a_time: u64) -> io::Result<Ranking> {
    let (mut ranking, rounds) = (Ranking::default(), count.div_ceil(at_a_time));
    for round in 0..rounds {
        keys.rewind()?;
        let (mut keys, mut key, mut met) = (BufReader::new(&mut keys), [0; 16], HashMap::new());
        for _ in 0..count {
            keys.read_exact(&mut key)?;
            if u64::from(crc32fast::hash(&key)) % rounds == round {
                *met.entry(key).or_default() += 1;
            }
        }
        ranking.different += met.len() as u64;
        let mut met: Vec<([u8; 16], u64)> = met.into_iter().collect();
        let shape = |key| Shape::from_key(u128::from_le_bytes(key));
        met.sort_unstable_by_key(|&(key, times)| order((shape(key), times)));
        ranking.leading.extend(met.into_iter().take(top).map(|(key, times)| (shape(key), times)));
        ranking.leading.sort_unstable_by_key(|&each| order(each));
        ranking.leading.truncate(top);
    }
    Ok(ranking)
}

fn order((shape, times): (Shape, u64)) -> impl Ord {
    (Reverse(times), shape.digits * shape.outline.houses.len() + shape.outline.cells.len(), shape.key())
}
