//! Denis Berthier's chains and his scales. `docs/scales.md` defines them.
//!
//! A braid of length n assumes a candidate and places n - 1 singles, after which some variable has
//! no candidate. When other candidates have gone it is still there, or a shorter one is. So the
//! order of removals does not matter to B, gB, BxB and BxBB. The other scales add rules to that search.
//!
//! ```text
//! scale, path ─> walk ─> relations
//!     │            │
//!     └─> engine <─┘ ─> sieve ─> search (braids) or whip ─> explain ─> step
//!                         │      all on fields, packing and guardians
//!                         └─> round ─> lanes
//! ```

mod bits;
#[cfg(test)]
mod check;
mod dead_ends;
mod engine;
mod explain;
mod fields;
mod guardians;
mod lanes;
mod packing;
mod path;
mod relations;
mod round;
mod scale;
#[cfg(test)]
mod scale_tests;
mod search;
mod sieve;
mod step;
#[cfg(test)]
mod tests;
mod walk;
mod whip;

use std::cell::LazyCell;

use fearless_simd::Level;
pub use path::Path;
pub use scale::{HIGHEST_LEVEL, Rated, Scale};
pub use step::{Chain, Link, Right, Rules, Single, Step, Variable};

use crate::Control;
use crate::grid::{Morph, Position, Puzzle};
use crate::solve::{GaveUp, after_singles, te_depth_of};

/// The cap on a braid's length. The longest that a published puzzle needs is 30.
pub const LONGEST: usize = 40;

/// Few puzzles of depth 2 have a higher BxB.
const USUAL_BXB: usize = 4;

/// The names of the ratings of depths 1, 2 and 3.
pub const SCALES: [&str; 3] = ["B", "BxB", "BxBB"];
/// Their columns in a table.
pub const COLUMNS: [&str; 3] = ["b_rating", "bxb", "bxbb"];

#[derive(Clone, Debug)]
pub struct Limits {
    /// No longer braid is looked for.
    pub longest: usize,
    pub control: Control,
}

impl Default for Limits {
    fn default() -> Self {
        Self { longest: LONGEST, control: Control::default() }
    }
}

/// Why a puzzle has no rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unrated {
    #[error("it needs chains longer than {0}, which is the cap")]
    TooLong(usize),
    #[error("the time ran out")]
    OutOfTime,
    #[error("its depth of trial and error is {0}, and braids rate depths up to 3")]
    TooDeep(usize),
    #[error("its impossible patterns are too many: {}", GaveUp::Work)]
    TooManyPatterns,
    #[error("it has more than {} relations", relations::MOST_RELATIONS)]
    TooManyRelations,
}

impl From<GaveUp> for Unrated {
    fn from(cause: GaveUp) -> Self {
        if cause == GaveUp::Time { Self::OutOfTime } else { Self::TooManyPatterns }
    }
}

/// A puzzle's depth of trial and error, and its rating on the scale of that depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BraidRating {
    pub depth: usize,
    pub length: Result<usize, Unrated>,
}

impl BraidRating {
    /// `solution` is the position's only one. It serves to skip searches that must fail.
    pub fn new(position: &Position, solution: &Puzzle, limits: Limits) -> Self {
        let open = after_singles(position).expect("the position has a solution");
        if open.open().is_empty() {
            return Self { depth: 0, length: Ok(0) };
        }
        let fields = fields::Fields::new(&open, &Morph::IDENTITY, false);
        let mut engine = engine::new(crate::simd::level(), fields, solution, limits.clone());
        if engine.yields() {
            return Self { depth: 1, length: engine.least_length(0, &|_| true) };
        }
        // A BxB proves that the depth is 2, so it is seldom worked out. A stop cuts that work short, and leaves it at 2.
        let depth = LazyCell::new(|| te_depth_of(position, solution, &limits.control).max(2));
        let length = engine.least_length(1, &|length| length <= USUAL_BXB || *depth == 2);
        if length.is_ok() || *depth == 2 {
            return Self { depth: 2, length };
        }
        Self::at_depth(*depth, position, solution, limits.clone())
    }

    /// The same, where the depth is known.
    pub fn at_depth(depth: usize, position: &Position, solution: &Puzzle, limits: Limits) -> Self {
        let length = match depth {
            0 => Ok(0),
            1..=3 if limits.longest == 0 => Err(Unrated::TooLong(0)),
            1..=3 => least_length(crate::simd::level(), position, solution, depth - 1, limits),
            _ => Err(Unrated::TooDeep(depth)),
        };
        Self { depth, length }
    }

    /// B, BxB and BxBB. Each is 0 for a lower depth than its own, and has no value for a higher.
    pub fn on_scales(self) -> [Option<usize>; 3] {
        [1, 2, 3].map(|depth| {
            if self.depth < depth { Some(0) } else { self.length.ok().filter(|_| self.depth == depth) }
        })
    }
}

/// The least length of braids that solves a position, under so many nested assumptions.
fn least_length(
    level: Level,
    position: &Position,
    solution: &Puzzle,
    nesting: usize,
    limits: Limits,
) -> Result<usize, Unrated> {
    let position = after_singles(position).expect("the position has a solution");
    engine::new(level, fields::Fields::new(&position, &Morph::IDENTITY, false), solution, limits)
        .least_length(nesting, &|_| true)
}
