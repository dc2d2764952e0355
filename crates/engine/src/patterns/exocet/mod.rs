//! Exocets, and the logic that builds on them.

mod abi;
mod base;
mod complementary;
mod double;
mod grouped;
mod junior;
mod partial;
mod proof;
mod scenarios;
mod single;
mod targets;
#[cfg(test)]
mod tests;
mod wider;

use std::ops::ControlFlow;

pub use abi::{AbiLoop, Rectangle};
use base::{Base, direct_eliminations};
pub use complementary::ComplementaryPairs;
pub use double::DoubleExocet;
pub use partial::PartialExocet;
pub use scenarios::ExocetScenarios;
pub use single::{Exocet, ExocetKind, Target};
pub(super) use wider::detect as detect_wider;
pub use wider::{WiderExocet, WiderTarget};

use super::context::Context;
use super::sink::Sink;
use super::{Evidence, Flag};
use crate::grid::Candidates;

pub(super) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    let bases = Base::all(position, 3..=4);
    if bases.is_empty() {
        return ControlFlow::Continue(());
    }
    let layouts = junior::layouts(position, &bases);
    let mut exocets = junior::proven(position, &layouts);

    let juniors = exocets.len();
    let mut trivial = Vec::new();
    targets::each_exocet(context, &bases, |exocet| {
        let same =
            |junior: &Exocet| junior.base == exocet.base && junior.target_cells() == exocet.target_cells();
        if exocets[..juniors].iter().any(same) {
            return;
        }
        if !position.digits_in(exocet.target_cells()).is_subset(exocet.digits) {
            exocets.push(exocet);
        } else if trivial.is_empty() || sink.wants_all() {
            trivial.push(exocet);
        }
    });

    for &exocet in &exocets {
        let evidence = match exocet.kind {
            ExocetKind::Junior => Evidence::JuniorExocet(exocet),
            ExocetKind::Twin => Evidence::TwinExocet(exocet),
            _ => Evidence::Exocet(exocet),
        };
        sink.put(evidence, direct_eliminations(position, &exocet))?;
    }
    double::detect(context, &exocets, sink)?;
    let extended = partial::detect(context, &layouts, sink)?;
    complementary::detect(context, &bases, sink)?;
    let abi_loops = abi::detect(context, &exocets, sink)?;
    if sink.wants_all() {
        for exocet in exocets.iter().chain(&extended) {
            let abi = abi_loops.iter().find(|abi| abi.exocet.base == exocet.base);
            let ruled_out = abi.map(|abi| abi.ruled_out.clone()).unwrap_or_default();
            let (study, eliminations) = scenarios::study(position, exocet, ruled_out);
            sink.put(Evidence::ExocetScenarios(study), eliminations)?;
        }
    }
    if sink.wants(Flag::ExocetProperty) {
        trivial
            .into_iter()
            .try_for_each(|exocet| sink.put(Evidence::ExocetProperty(exocet), Candidates::default()))?;
    }
    ControlFlow::Continue(())
}
