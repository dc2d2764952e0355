//! eleven's 630 impossible patterns, and cyclic tridagons.
//!
//! The 630 are all the minimal unfillable sets of their kind, so a puzzle is searched for such sets
//! and not for each pattern in turn. The list is needed only to name what is found.

mod list;

use std::ops::ControlFlow;

pub use list::{LIST, listed};

use super::context::Context;
use super::guardians::report_in_order;
use super::sink::Sink;
use super::{Evidence, tridagon};
use crate::grid::{Cells, Digits, Set};
use crate::solve::{GaveUp, Scope, each_unfillable};

/// Every two bands, and every two stacks. None of the 630 has under ten cells.
pub(super) const TWO_CHUTES: Scope<'static> = {
    const ALL: u128 = Cells::ALL.0;
    const BAND: u128 = (1 << 27) - 1;
    const STACK: u128 = 0o007_007_007_007_007_007_007_007_007;
    let regions = &[
        Set(ALL ^ BAND),
        Set(ALL ^ BAND << 27),
        Set(ALL ^ BAND << 54),
        Set(ALL ^ STACK),
        Set(ALL ^ STACK << 3),
        Set(ALL ^ STACK << 6),
    ];
    Scope { regions, fewest_cells: 10, ..Scope::ANYWHERE }
};

/// The fewest guardians that any of the 630 has.
pub fn fewest_guardians(context: &Context<'_>) -> Result<Option<usize>, GaveUp> {
    let (mut fewest, mut budget) = (None, context.budget());
    for digits in Digits::of_size(3) {
        // The position has a solution, so there is a guardian.
        let most = fewest.map_or(usize::MAX, |fewest| fewest - 1);
        let _ = each_unfillable(
            context.position(),
            digits,
            TWO_CHUTES,
            most,
            &mut budget,
            &mut |_, guardians| {
                fewest = Some(guardians);
                ControlFlow::Continue(guardians - 1)
            },
        )?;
    }
    Ok(fewest)
}

pub(crate) fn has_cyclic_tridagon(context: &Context<'_>) -> bool {
    Digits::of_size(3)
        .any(|digits| tridagon::cyclic(context.position(), digits, |_| ControlFlow::Break(())).is_break())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Listed,
    CyclicTridagon,
}

pub(super) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    let search = |most| {
        let (mut found, mut budget) = (Vec::new(), context.budget());
        for digits in Digits::of_size(3) {
            let _ = each_unfillable(position, digits, TWO_CHUTES, most, &mut budget, &mut |cells, _| {
                found.push((Kind::Listed, digits, cells));
                ControlFlow::Continue(most)
            })?;
            let _ = tridagon::cyclic(position, digits, |cells| {
                let is_wanted = position.candidates_among(!digits, cells).len() <= most;
                found.extend(is_wanted.then_some((Kind::CyclicTridagon, digits, cells)));
                ControlFlow::Continue(())
            });
        }
        Ok(found)
    };
    sink.attempt(|sink| {
        report_in_order(position, sink, search, |(kind, digits, cells), scenarios| match kind {
            Kind::Listed => {
                let name = &listed(cells).expect("the list is complete").name;
                let (evidence, removed) = scenarios.study(Some(name), digits, cells);
                (Evidence::ImpossiblePattern(evidence), removed)
            }
            Kind::CyclicTridagon => {
                let (evidence, removed) = scenarios.study(None, digits, cells);
                (Evidence::CyclicTridagon(evidence), removed)
            }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smallest_of_the_list_has_as_many_cells_as_the_search_asks_for() {
        assert_eq!(LIST.iter().map(|listed| listed.cells.len()).min(), Some(TWO_CHUTES.fewest_cells));
    }
}
