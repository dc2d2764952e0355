//! Double exocets.
//!
//! The targets of one exocet see the other's base, so the two bases share no digit and hold all
//! four between them. Each digit then passes through one base and one of its targets, and misses
//! the other base and its targets. A digit leaves every cell that no such template uses.

use std::ops::ControlFlow;

use super::base::direct_eliminations;
use crate::grid::Cells;
use crate::patterns::context::Context;
use crate::patterns::evidence::{DoubleExocet, Exocet, ExocetKind};
use crate::patterns::finding::Evidence;
use crate::patterns::sink::Sink;

pub(super) fn detect(context: &Context<'_>, exocets: &[Exocet], sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    let mut rest =
        exocets.iter().filter(|exocet| exocet.kind != ExocetKind::Twin && exocet.digits.len() == 4);
    let controls = |one: &Exocet, other: &Exocet| one.target_cells().is_subset(other.base.common_peers());
    while let Some(&one) = rest.next() {
        for &other in rest.clone().filter(|other| other.digits == one.digits && !other.base.meets(one.base)) {
            let Some(exocets) = [[one, other], [other, one]].into_iter().find(|[a, b]| controls(a, b)) else {
                continue;
            };
            let only_through = |template: Cells, used: &Exocet, missed: &Exocet| {
                template.meets(used.base)
                    && (template & used.target_cells()).single().is_some()
                    && !template.meets(missed.base | missed.target_cells())
            };
            let mut eliminations =
                direct_eliminations(position, &one) | direct_eliminations(position, &other);
            for digit in one.digits {
                let templates = context.templates().of(digit).iter().copied();
                let kept = templates
                    .filter(|&cells| only_through(cells, &one, &other) || only_through(cells, &other, &one));
                eliminations[digit] = position.places(digit) - kept.collect();
            }
            sink.put(Evidence::DoubleExocet(DoubleExocet { exocets }), eliminations)?;
        }
    }
    ControlFlow::Continue(())
}
