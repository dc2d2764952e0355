//! The pattern detectors as techniques.

use super::marked::MarkedPosition;
use super::step::Why;
use super::{Flow, Found, Hint, Rating, Technique};
use crate::grid::{Digits, Houses};
use crate::patterns::{Context, Defined, Detectors, Family, Finding};
use crate::solve::Unique;

/// The findings in one position. A detector runs when one of its techniques is first asked for.
#[derive(Default)]
pub struct Findings {
    searched: Vec<Family>,
    found: Vec<Finding>,
}

impl Findings {
    /// Without `unique` no argument from uniqueness is made.
    pub fn offer(
        &mut self,
        marked: &MarkedPosition,
        unique: Option<&Unique>,
        defined: &Defined,
        (rating, wanted): (Rating, Technique),
        found: Found<'_>,
    ) -> Flow {
        let position = marked.position();
        if let Some(family) = wanted.family().filter(|family| !self.searched.contains(family)) {
            self.searched.push(family);
            let context = unique
                .map(|unique| Context::later(unique, position))
                .or_else(|| Context::of_position(position));
            let mut keep = |finding| {
                self.found.push(finding);
                Flow::Continue(())
            };
            let defined = if family == Family::File { defined.clone() } else { Defined::default() };
            context
                .map(|context| Detectors { families: vec![family], defined }.findings(&context, &mut keep));
        }
        self.found.iter().filter(|finding| Technique::of(&finding.evidence) == Some(wanted)).try_for_each(
            |finding| {
                let why = || Why {
                    finding: Some(finding.clone()),
                    ..Why::new(
                        marked.among(Digits::ALL, finding.evidence.cells()),
                        Houses::none(),
                        finding.evidence.reason(),
                    )
                };
                Hint::removing(wanted, finding.eliminations & position.candidates(), &why)
                    .rated(rating)
                    .offer(found)
            },
        )
    }
}
