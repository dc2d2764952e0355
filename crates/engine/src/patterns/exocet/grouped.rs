//! Grouped exocets, champagne's extension to almost hidden sets.
//!
//! If k digits have no other place in a house than k + 1 cells, those cells have room for one more
//! digit, just as a single cell has. So they can serve as a target.

use std::ops::ControlFlow;

use super::base::Base;
use super::junior;
use crate::grid::{Candidates, Cell, Cells, House, Position};
use crate::patterns::context::Context;
use crate::patterns::sink::Sink;
use crate::patterns::{Evidence, Exocet, Flag, WiderExocet, WiderTarget};

pub(super) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    let (groups, bases) = (groups(position), Base::all(position, 3..=4));
    let twins = junior::proven(position, &junior::layouts(position, &bases));
    let (mut through, mut partners) = (Vec::new(), Vec::new());
    for base in &bases {
        if !sink.wants(Flag::GroupedExocet) {
            break;
        }
        through.clear();
        through.extend(base.digits.iter().flat_map(|digit| context.templates().through(digit, base.cells)));
        let [firsts, seconds] = base.ends.map(|end| choices(context, base, end, &groups));
        for &first in &firsts {
            partners.clone_from(&seconds);
            for template in through.iter().filter(|template| !template.meets(first.cells)) {
                partners.retain(|second| template.meets(second.cells));
                if partners.is_empty() {
                    break;
                }
            }
            for &second in &partners {
                let mut targets = vec![first, second];
                targets.sort_by_key(|target| target.cells.first());
                let is_twin = |twin: &Exocet| {
                    twin.base == base.cells
                        && twin
                            .targets
                            .iter()
                            .all(|own| targets.iter().any(|target| target.cells == own.cells))
                };
                let is_plain = (first.locked | second.locked).is_empty();
                if is_plain || first.cells.meets(second.cells) || twins.iter().any(is_twin) {
                    continue;
                }
                let exocet = WiderExocet { base: base.cells, digits: base.digits, targets };
                let eliminations = losses(position, &exocet, &through);
                if !eliminations.is_empty() {
                    sink.put(Evidence::GroupedExocet(exocet), eliminations)?;
                }
            }
        }
    }
    ControlFlow::Continue(())
}

/// Every k + 1 open cells of a house with k digits confined to them, for k of 1 and 2.
fn groups(position: &Position) -> Vec<WiderTarget> {
    let mut groups = Vec::new();
    for house in House::all() {
        let open = house.cells() & position.open();
        let rare = position.digits_in(open).filter(|digit| (position.places(digit) & open).len() <= 3);
        for locked in rare.subsets().filter(|locked| matches!(locked.len(), 1 | 2)) {
            let needed = position.places_of_any(locked) & open;
            if needed.len() == locked.len() + 1 {
                groups.push(WiderTarget { cells: needed, locked });
            } else if needed.len() == locked.len() {
                groups.extend(
                    (open - needed).iter().map(|cell| WiderTarget { cells: needed.with(cell), locked }),
                );
            }
        }
    }
    // Cells of one mini-line are met in the line and in the box.
    groups.sort_unstable_by_key(|group| (group.cells.0, group.locked.0));
    groups.dedup();
    groups
}

/// The targets that may copy one end of a base: they do so in every solution, so in the one that is known.
fn choices(context: &Context<'_>, base: &Base, end: Cell, groups: &[WiderTarget]) -> Vec<WiderTarget> {
    let like = context.solution_cells_like(end);
    let fits = |group: &&WiderTarget| {
        group.cells.meets(like) && !group.locked.meets(base.digits) && !group.cells.meets(base.cells)
    };
    let plain = (base.unseen(context.position()) & like).iter().map(WiderTarget::plain);
    plain.chain(groups.iter().filter(fits).copied()).collect()
}

/// `through` are the templates of the base digits that pass through the base.
fn losses(position: &Position, exocet: &WiderExocet, through: &[Cells]) -> Candidates {
    let cells = exocet.target_cells();
    let needed: Cells = through.iter().filter_map(|&template| (template & cells).single()).collect();
    let of_target = |target: &WiderTarget| {
        let idle = if target.locked.is_empty() { Cells::none() } else { target.cells - needed };
        position.candidates_among(!(exocet.digits | target.locked), target.cells)
            | position.candidates_among(exocet.digits, idle)
    };
    exocet.targets.iter().map(of_target).collect()
}
