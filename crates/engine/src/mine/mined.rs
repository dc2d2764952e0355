//! The result of mining. Its fields are those of `trawl mine --format json`.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::ranking::Ranking;
use super::search::Search;
use super::tally::{Counts, Example, Tally, median};
use crate::grid::{Cells, Houses, Outline};
use crate::patterns::{Kind, Written};

#[derive(Serialize)]
pub struct Mined {
    pub kind: Kind,
    /// The sizes of the digit sets.
    pub digits: Vec<usize>,
    pub max_guardians: Option<usize>,
    pub seed: u64,
    #[serde(flatten)]
    pub collection: Used,
    /// The puzzles in which the search met some shape,
    pub with_shape: u64,
    /// and those in which it reached the limit of work.
    pub cut: u64,
    pub different_shapes: u64,
    pub against: Option<Used>,
    pub shapes: Vec<MinedShape>,
}

/// What was used of a collection.
#[derive(Serialize)]
pub struct Used {
    pub collection: String,
    pub puzzles: u64,
    /// How many puzzles there were, if these are a sample.
    pub sampled_from: Option<u64>,
    /// The records that are no puzzle with exactly one solution.
    pub left_out: u64,
}

#[derive(Serialize)]
pub struct MinedShape {
    /// From 1.
    pub rank: usize,
    pub name: String,
    pub kind: Kind,
    pub digits: usize,
    #[serde(serialize_with = "in_capitals")]
    pub houses: Houses,
    pub cells: Cells,
    pub smallest_in: u64,
    #[serde(flatten)]
    pub counts: Counts,
    pub against: Option<Counts>,
    /// Medians over its puzzles, of the clearest occurrence in each.
    pub usual_truths: Option<usize>,
    pub usual_guardians: Option<usize>,
    pub usual_eliminations: Option<usize>,
    pub fewest_guardians: Option<usize>,
    /// Its name among eleven's 630.
    pub listed_as: Option<&'static str>,
    /// How many of its puzzles have each flag,
    pub flags: BTreeMap<String, u64>,
    /// no named pattern,
    pub without_named: u64,
    /// and an elimination by it that no named finding makes.
    pub beyond_named: u64,
    /// In how many of them all that it removes is removed by the findings of each named pattern,
    pub matched_by_named: BTreeMap<String, u64>,
    /// and by the shape of each rank.
    pub matched_by_shapes: BTreeMap<usize, u64>,
    pub example: Option<Example>,
    #[serde(skip)]
    pub written: Written,
}

/// As a shape is written everywhere else: `["R1", "R4", "R7"]`.
fn in_capitals<S: Serializer>(houses: &Houses, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(houses.iter().map(|house| house.to_string().to_uppercase()))
}

impl Mined {
    pub fn new(
        search: &Search,
        collection: Used,
        against: Option<Used>,
        ranking: &Ranking,
        tally: &Tally,
    ) -> Self {
        let (kind, is_frame) = (search.kind, search.kind == Kind::Frame);
        let shape = |index: usize| {
            let ((shape, smallest_in), profile) = (ranking.leading[index], tally.profiles[index].clone());
            let (written, size) = (shape.written(kind, search.max_guardians), median(&profile.sizes));
            MinedShape {
                rank: index + 1,
                name: written.name.clone(),
                kind,
                digits: shape.digits,
                houses: shape.outline.houses,
                cells: shape.outline.cells,
                smallest_in,
                counts: tally.counts[index],
                against: tally.against.get(index).copied(),
                usual_truths: size.filter(|_| is_frame),
                usual_guardians: size.filter(|_| !is_frame),
                usual_eliminations: median(&profile.eliminations),
                fewest_guardians: profile.sizes.keys().next().copied().filter(|_| !is_frame),
                listed_as: shape.listed_as(kind),
                flags: profile.flags,
                without_named: profile.without_named,
                beyond_named: profile.beyond_named,
                matched_by_named: profile.matched_by_named,
                matched_by_shapes: profile.matched_by_shapes,
                example: profile.example.map(|(_, example)| example),
                written,
            }
        };
        Self {
            kind,
            digits: search.digits.clone().collect(),
            max_guardians: (!is_frame).then_some(search.max_guardians),
            seed: search.seed,
            collection,
            with_shape: tally.with_shape,
            cut: tally.cut,
            different_shapes: ranking.different,
            against,
            shapes: (0..ranking.leading.len()).map(shape).collect(),
        }
    }

    /// For each shape, the puzzles that have it or one before it.
    pub fn explained(&self) -> impl Iterator<Item = u64> {
        self.shapes.iter().scan(0, |so_far, shape| {
            *so_far += shape.counts.adds;
            Some(*so_far)
        })
    }
}

impl MinedShape {
    pub fn outline(&self) -> Outline {
        Outline { houses: self.houses, cells: self.cells }
    }
}
