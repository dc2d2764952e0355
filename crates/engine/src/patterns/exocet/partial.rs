//! Partial exocets, and the extended ones among them.

use std::ops::ControlFlow;

use super::base::direct_eliminations;
use crate::grid::{Candidate, Candidates, Digit, Position};
use crate::patterns::context::Context;
use crate::patterns::evidence::{Exocet, ExocetKind, PartialExocet};
use crate::patterns::finding::Evidence;
use crate::patterns::sink::Sink;
use crate::solve::basics;

/// Reports them, and returns the extended ones.
pub(super) fn detect(
    context: &Context<'_>,
    layouts: &[Exocet],
    sink: &mut Sink<'_>,
) -> ControlFlow<(), Vec<Exocet>> {
    let position = context.position();
    let mut extended = Vec::new();
    for layout in layouts.iter().filter(|layout| layout.kind == ExocetKind::Junior) {
        let targets = layout.target_cells();
        if !targets.iter().all(|target| layout.digits.is_subset(position.digits(target))) {
            continue;
        }
        let passes =
            |digit| context.templates().through(digit, layout.base).all(|template| template.meets(targets));
        let passing = layout.digits.filter(passes);
        if passing.len() < 2 || passing == layout.digits {
            continue;
        }
        let eliminations = direct_eliminations(position, layout);
        if !eliminations.is_empty()
            && (layout.digits - passing).iter().all(|digit| basics_show(position, layout, digit))
        {
            let exocet = Exocet { kind: ExocetKind::Extended, ..*layout };
            extended.push(exocet);
            sink.put(Evidence::ExtendedExocet(PartialExocet { exocet, passing }), eliminations)?;
        } else {
            let exocet = Exocet { kind: ExocetKind::Partial, ..*layout };
            sink.put(Evidence::PartialExocet(PartialExocet { exocet, passing }), Candidates::default())?;
        }
    }
    ControlFlow::Continue(extended)
}

/// Whether the digit in the base but in neither target leads basics to a contradiction.
fn basics_show(position: &Position, layout: &Exocet, digit: Digit) -> bool {
    (layout.base & position.places(digit)).iter().all(|cell| {
        let mut trial = position.clone();
        trial.place(Candidate { cell, digit });
        trial.remove(digit, layout.target_cells());
        basics(&trial).is_err()
    })
}
