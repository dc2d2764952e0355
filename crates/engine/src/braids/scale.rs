//! The scales on which one kind of chain solves a puzzle, with no nested assumption.

use std::cell::LazyCell;

use super::fields::Fields;
use super::walk::Walk;
use super::{Limits, Unrated, engine};
use crate::grid::{Morph, Position, Puzzle};
use crate::patterns::{Defined, Sought};
use crate::solve::after_singles;

/// A puzzle that is unsolved at this level has none.
pub const HIGHEST_LEVEL: usize = 8;

/// A rating or a level, or `None` if the scale's steps do not solve the position.
pub type Rated = Result<Option<usize>, Unrated>;

#[derive(Clone, Debug)]
pub enum Scale {
    B,
    W,
    GW,
    GB,
    /// Subsets, fish, whips, and whips on the guardians of tridagons and of the patterns that are sought.
    Level {
        groups: bool,
        sought: Sought,
    },
}

impl Scale {
    pub const WHIPS: [Self; 3] = [Self::W, Self::GW, Self::GB];

    /// The level without eleven's 630 and the level with them, each with these other patterns.
    pub fn levels(groups: bool, others: &Sought) -> [Self; 2] {
        [false, true].map(|listed| Self::Level { groups, sought: Sought { listed, ..others.clone() } })
    }

    /// Its column in a table. Each option of a level adds a word, for it changes the values.
    pub fn column(&self) -> String {
        let Self::Level { groups, sought } = self else {
            return format!("{}_rating", self.symbol().to_lowercase());
        };
        let Sought { listed, cyclic, defined, all } = sought;
        let words =
            [("cyclic_", *cyclic), ("file_", defined.is_some()), ("all_", all.is_some()), ("g_", *groups)];
        let words: String = words.into_iter().filter_map(|(word, applies)| applies.then_some(word)).collect();
        format!("{}_{words}level", if *listed { "impossible" } else { "tridagon" })
    }

    /// The chains of a rating. A level has several kinds.
    pub fn chains(&self) -> Option<&'static str> {
        match self {
            Self::B => Some("braids"),
            Self::W => Some("whips"),
            Self::GW => Some("g-whips"),
            Self::GB => Some("g-braids"),
            Self::Level { .. } => None,
        }
    }

    /// All that decides its values.
    pub fn essence(&self) -> String {
        let Self::Level { sought, .. } = self else { return self.column() };
        format!(
            "{} {:?} {:?}",
            self.column(),
            sought.all,
            sought.defined.as_ref().map(Defined::impossible_essence)
        )
    }

    /// A value with Berthier's name for the scale, as in `gW5`. A level with other patterns than his has a plus.
    pub fn named(&self, value: usize) -> String {
        let Self::Level { groups, sought } = self else { return format!("{}{value}", self.symbol()) };
        let plus = if sought.cyclic || sought.defined.is_some() || sought.all.is_some() { "+" } else { "" };
        format!("{}{plus}-OR5{}W{value}", self.symbol(), if *groups { "g" } else { "" })
    }

    /// How that name begins.
    pub fn symbol(&self) -> &'static str {
        match self {
            Self::B => "B",
            Self::W => "W",
            Self::GW => "gW",
            Self::GB => "gB",
            Self::Level { sought, .. } if sought.listed => "Imp630",
            Self::Level { .. } => "Trid",
        }
    }

    /// Rates a position on each of the scales.
    pub fn rate_all(scales: &[Self], position: &Position, solution: &Puzzle, limits: &Limits) -> Vec<Rated> {
        let position = after_singles(position).expect("the position has a solution");
        let morph = LazyCell::new(|| position.standard_morph(solution));
        let mut all: Vec<Rated> = Vec::new();
        for (at, scale) in scales.iter().enumerate() {
            let rate = |longest| {
                scale.rate_settled(&position, solution, &|| *morph, Limits { longest, ..limits.clone() })
            };
            all.push(match (&scales[..=at], all.last()) {
                // gB is at most gW, so the last and costliest length need not be tried.
                ([.., Self::GW, Self::GB], Some(&Ok(Some(gw @ 1..)))) => match rate(gw - 1) {
                    Err(Unrated::TooLong(_)) => Ok(Some(gw)),
                    rated => rated,
                },
                _ => rate(limits.longest),
            });
        }
        all
    }

    pub(super) fn has_groups(&self) -> bool {
        matches!(self, Self::GW | Self::GB | Self::Level { groups: true, .. })
    }

    /// The rating or the level of a position, whose only solution this is.
    pub fn rate(&self, position: &Position, solution: &Puzzle, limits: Limits) -> Rated {
        let position = after_singles(position).expect("the position has a solution");
        self.rate_settled(&position, solution, &|| position.standard_morph(solution), limits)
    }

    /// The same for one that has no single, with a way to its standard morph.
    fn rate_settled(
        &self,
        position: &Position,
        solution: &Puzzle,
        morph: &dyn Fn() -> Morph,
        limits: Limits,
    ) -> Rated {
        if position.open().is_empty() {
            Ok(Some(0))
        } else if matches!(self, Self::B | Self::GB) {
            // The order of braids does not matter, so the quickest is taken.
            let fields = Fields::new(position, &Morph::IDENTITY, self.has_groups());
            let mut engine = engine::new(crate::simd::level(), fields, solution, limits);
            engine.yields().then(|| engine.least_length(0, &|_| true)).transpose()
        } else {
            Walk::new(self, position.clone(), solution, morph(), limits).rate()
        }
    }
}
