//! Short, wide and grouped exocets: the template test on other bases and other targets.

use std::ops::ControlFlow;

use super::base::{Base, direct_eliminations};
use super::{grouped, junior, scenarios, targets};
use crate::grid::{Candidates, Cells};
use crate::patterns::context::Context;
use crate::patterns::evidence::{Exocet, WiderExocet, WiderTarget};
use crate::patterns::finding::Evidence;
use crate::patterns::flag::Flag;
use crate::patterns::sink::Sink;

pub(in crate::patterns) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    let pairs = Base::all(position, 2..=2);
    let (mut short, mut removed) = (Vec::new(), Candidates::default());
    for exocet in with_targets(context, &pairs) {
        // The targets hold both digits between them, as a naked pair does.
        let seen = position.candidates_among(exocet.digits, exocet.target_cells().common_peers());
        let eliminations = direct_eliminations(position, &exocet) | seen;
        if !eliminations.is_empty() {
            sink.put(Evidence::ShortExocet((&exocet).into()), eliminations)?;
            removed |= eliminations;
            short.push(exocet);
        }
    }
    of_one_cell(context, sink)?;
    for exocet in with_targets(context, &Base::all(position, 5..=5)) {
        let eliminations = direct_eliminations(position, &exocet);
        if !eliminations.is_empty() {
            sink.put(Evidence::WideExocet((&exocet).into()), eliminations)?;
        }
    }
    if sink.wants_all() {
        // A junior whose base has narrowed to a pair may remove nothing but by its two orders.
        for exocet in junior::proven(position, &junior::layouts(position, &pairs)).iter().chain(&short) {
            let (study, eliminations) = scenarios::study(position, exocet, Vec::new());
            if !(eliminations - removed).is_empty() {
                sink.put(Evidence::ShortExocetScenarios(study), eliminations)?;
                removed |= eliminations;
            }
        }
    }
    grouped::detect(context, sink)
}

fn with_targets(context: &Context<'_>, bases: &[Base]) -> Vec<Exocet> {
    let mut all = Vec::new();
    targets::each_exocet(context, bases, |exocet| all.push(exocet));
    all
}

/// A cell that lies on every template through another holds the same digit.
fn of_one_cell(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    for cell in position.open() {
        if !sink.wants(Flag::ShortExocet) {
            break;
        }
        let (base, digits) = (Cells::of(cell), position.digits(cell));
        let mut targets =
            position.open() & position.places_of_any(!digits) & context.solution_cells_like(cell);
        for template in digits.iter().flat_map(|digit| context.templates().through(digit, base)) {
            targets &= template;
            if targets.is_empty() {
                break;
            }
        }
        for target in targets {
            let exocet = WiderExocet { base, digits, targets: vec![WiderTarget::plain(target)] };
            sink.put(Evidence::ShortExocet(exocet), position.candidates_among(!digits, Cells::of(target)))?;
        }
    }
    ControlFlow::Continue(())
}
