//! The abi loop.
//!
//! If every way to lay two digits out with them in the base holds a deadly rectangle, a solution
//! with that pair in the base could have the rectangle swapped. The puzzle has one solution, so the
//! pair is not in the base.

use std::ops::ControlFlow;

use super::scenarios::template_pairs;
use crate::grid::{Cell, Cells, Digit, Digits, House};
use crate::patterns::context::Context;
use crate::patterns::evidence::{AbiLoop, Exocet, Rectangle};
use crate::patterns::finding::Evidence;
use crate::patterns::sink::Sink;

/// Reports one for each base that has it, and returns them.
pub(super) fn detect(
    context: &Context<'_>,
    exocets: &[Exocet],
    sink: &mut Sink<'_>,
) -> ControlFlow<(), Vec<AbiLoop>> {
    let mut found = Vec::new();
    let Some(givens) = context.givens().filter(|_| !exocets.is_empty()) else {
        return ControlFlow::Continue(found);
    };
    let (position, free) = (context.position(), !givens.clues());
    for (index, &exocet) in exocets.iter().enumerate() {
        if exocets[..index].iter().any(|earlier| earlier.base == exocet.base) {
            continue;
        }
        let (mut ruled_out, mut rectangles, mut left) = (Vec::new(), Vec::new(), Digits::none());
        for pair in exocet.digits.pairs() {
            let ways = || {
                template_pairs(context.templates(), exocet.base, pair)
                    .map(|way| way.map(|cells| cells & free))
            };
            let mut each = ways().peekable();
            if each.peek().is_none() {
                continue;
            }
            if each.all(|way| deadly_rectangles(way).next().is_some()) {
                ruled_out.push(Digits::from_iter(pair));
                if sink.wants_all() {
                    rectangles.extend(few_rectangles(pair, ways()));
                }
            } else {
                left |= Digits::from_iter(pair);
            }
        }
        if !ruled_out.is_empty() {
            let abi = AbiLoop { exocet, ruled_out, rectangles: sink.wants_all().then_some(rectangles) };
            sink.put(Evidence::AbiLoop(abi.clone()), position.candidates_among(!left, exocet.base))?;
            found.push(abi);
        }
    }
    ControlFlow::Continue(found)
}

/// The rectangles in two boxes that have two corners in each of the two.
fn deadly_rectangles([one, other]: [Cells; 2]) -> impl Iterator<Item = Cells> {
    one.iter().filter_map(move |corner| {
        let beside = (other & House::row(corner.row()).cells()).first()?;
        let below = (other & House::column(corner.column()).cells()).first()?;
        let opposite = Cell::at(below.row(), beside.column());
        let in_two_boxes = beside.block() == corner.block() || below.block() == corner.block();
        (in_two_boxes && one.contains(opposite)).then(|| Cells::from_iter([corner, beside, below, opposite]))
    })
}

/// Rectangles of which every way has one, and of which none can be spared.
fn few_rectangles(pair: [Digit; 2], ways: impl Iterator<Item = [Cells; 2]>) -> Vec<Rectangle> {
    let ways: Vec<Vec<Cells>> = ways.map(|way| deadly_rectangles(way).collect()).collect();
    let mut kept = ways.concat();
    kept.sort_unstable_by_key(|cells| cells.0);
    kept.dedup();
    // The rarest are dropped first.
    let mut by_use = kept.clone();
    by_use.sort_by_cached_key(|cells| ways.iter().filter(|way| way.contains(cells)).count());
    for spare in by_use {
        if ways.iter().all(|way| way.iter().any(|cells| *cells != spare && kept.contains(cells))) {
            kept.retain(|&cells| cells != spare);
        }
    }
    kept.into_iter().map(|cells| Rectangle { digits: Digits::from_iter(pair), cells }).collect()
}
