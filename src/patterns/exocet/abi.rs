//! The abi loop.
//!
//! If every way to lay two digits out with them in the base holds a deadly rectangle, a solution
//! with that pair in the base could have the rectangle swapped. The puzzle has one solution, so the
//! pair is not in the base.

use std::ops::ControlFlow;

use super::scenarios::template_pairs;
use crate::grid::{Cell, Cells, Digits, House};
use crate::patterns::context::Context;
use crate::patterns::evidence::{AbiLoop, Exocet};
use crate::patterns::finding::Evidence;
use crate::patterns::sink::Sink;

pub(super) fn detect(context: &Context<'_>, exocets: &[Exocet], sink: &mut Sink<'_>) -> ControlFlow<()> {
    let Some(givens) = context.givens().filter(|_| !exocets.is_empty()) else {
        return ControlFlow::Continue(());
    };
    let (position, free) = (context.position(), !givens.clues());
    for (index, &exocet) in exocets.iter().enumerate() {
        if exocets[..index].iter().any(|earlier| earlier.base == exocet.base) {
            continue;
        }
        let (mut ruled_out, mut left) = (Vec::new(), Digits::none());
        for pair in exocet.digits.pairs() {
            let mut ways = template_pairs(context.templates(), exocet.base, pair).peekable();
            if ways.peek().is_none() {
                continue;
            }
            if ways.all(|[one, other]| has_deadly_rectangle(one & free, other & free)) {
                ruled_out.push(Digits::from_iter(pair));
            } else {
                left |= Digits::from_iter(pair);
            }
        }
        if !ruled_out.is_empty() {
            let eliminations = position.candidates_among(!left, exocet.base);
            sink.put(Evidence::AbiLoop(AbiLoop { exocet, ruled_out }), eliminations)?;
        }
    }
    ControlFlow::Continue(())
}

/// Whether two cells of each are the corners of a rectangle in two boxes.
fn has_deadly_rectangle(one: Cells, other: Cells) -> bool {
    one.iter().any(|corner| {
        let [Some(beside), Some(below)] = [House::row(corner.row()), House::column(corner.column())]
            .map(|line| (other & line.cells()).first())
        else {
            return false;
        };
        (beside.block() == corner.block() || below.block() == corner.block())
            && one.contains(Cell::at(below.row(), beside.column()))
    })
}
