//! What can be said of a file's patterns without a puzzle.

use std::collections::HashMap;

use serde::Serialize;

use super::definition::{Definition, Kind, Written};
use crate::grid::{Cell, Outline};
use crate::patterns::impossible::listed;
use crate::solve::{Budget, Colouring, GaveUp};

/// Its fields are those of `trawl patterns --format json`.
#[derive(Serialize)]
pub struct Review<'a> {
    /// Its place in the list, from 1.
    pub number: usize,
    #[serde(flatten)]
    pub written: &'a Written,
    #[serde(skip)]
    pub outline: Outline,
    /// The number and name of the first pattern that it is a morph of.
    pub morph_of: Option<(usize, &'a str)>,
    /// `None` for a frame.
    pub minimal: Option<bool>,
    /// A cell without which it is still impossible.
    pub spare_cell: Option<Cell>,
    /// Its name among the 630.
    pub listed_as: Option<&'static str>,
}

pub fn review(definitions: &[Definition]) -> Result<Vec<Review<'_>>, GaveUp> {
    let (mut firsts, mut budget) = (HashMap::new(), Budget::default());
    let mut reviews = Vec::new();
    for (number, Definition { written, outline, .. }) in (1..).zip(definitions) {
        let shape = (written.kind, written.digits, outline.canonical());
        let first = *firsts.entry(shape).or_insert((number, written.name.as_str()));
        let is_impossible = written.kind == Kind::Impossible;
        let spare_cell = if is_impossible {
            Colouring::spare_cell(outline.cells, written.digits, &mut budget)?
        } else {
            None
        };
        let may_be_listed = is_impossible && written.digits == 3 && spare_cell.is_none();
        reviews.push(Review {
            number,
            written,
            outline: *outline,
            morph_of: (first.0 != number).then_some(first),
            minimal: is_impossible.then_some(spare_cell.is_none()),
            spare_cell,
            listed_as: may_be_listed
                .then(|| listed(outline.cells))
                .flatten()
                .map(|listed| listed.name.as_str()),
        });
    }
    Ok(reviews)
}
