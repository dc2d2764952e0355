//! Tridagons.
//!
//! ```text
//!     x . . | x . .      Three digits in three cells of a box run in one of two cyclic orders.
//!     . x . | . x .      Two boxes that share rows, or columns, must shift the digits against each
//!     . . x | . . x      other, which keeps the order as read along those lines. Reading a box by
//!     ------+------      rows or by columns gives the same order if its cells slope down, and the
//!     x . . | . . x      opposite if they slope up. Round four boxes with an odd number sloping up,
//!     . x . | . x .      the order comes back reversed, so the three digits cannot fill the cells.
//!     . . x | x . .
//! ```

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::context::Context;
use super::evidence::Tridagon;
use super::finding::Evidence;
use super::flag::Flag;
use super::sink::Sink;
use crate::grid::{Candidates, Cells, Digits, House, Position, Set};

/// Three cells of the first box on distinct rows and columns, and whether they slope up.
const SLOPES: [(u128, bool); 6] = [
    (0o004_002_001, false),
    (0o001_004_002, false),
    (0o002_001_004, false),
    (0o001_002_004, true),
    (0o004_001_002, true),
    (0o002_004_001, true),
];

const TWO_OF_THREE: [[usize; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

pub(super) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    let candidates = position.candidates();
    for [first, second] in Digits::ALL.pairs() {
        let both = candidates[first] & candidates[second];
        if both.len() < 12 {
            continue;
        }
        for third in Digits::ALL.iter().filter(|&third| third > second) {
            let cells = both & candidates[third];
            if cells.len() >= 12 {
                tridagons(position, Digits::of(first).with(second).with(third), cells, sink)?;
            }
        }
    }
    ControlFlow::Continue(())
}

fn tridagons(position: &Position, digits: Digits, holding: Cells, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let triples: [ArrayVec<(Cells, bool), 6>; 9] = std::array::from_fn(|block| {
        let corner = House::block(block).members()[0].index();
        let placed = SLOPES.iter().map(|&(cells, up)| (Set(cells << corner), up));
        placed.filter(|(cells, _): &(Cells, bool)| cells.is_subset(holding)).collect()
    });
    for [top, bottom] in TWO_OF_THREE {
        for [left, right] in TWO_OF_THREE {
            let across = |band: usize| {
                let others = &triples[3 * band + right];
                let join = |one: (Cells, bool), other: (Cells, bool)| (one.0 | other.0, one.1 != other.1);
                triples[3 * band + left]
                    .iter()
                    .flat_map(move |&one| others.iter().map(move |&other| join(one, other)))
            };
            for upper in across(top) {
                for lower in across(bottom).filter(|lower| lower.1 != upper.1) {
                    let cells = upper.0 | lower.0;
                    let guardians = position.candidates_among(!digits, cells);
                    let lone = guardians.cells().single().map(Cells::of);
                    if lone.is_some() || sink.wants(Flag::Tridagon) {
                        let eliminations = Candidates::product(digits, lone.unwrap_or_default());
                        sink.put(Evidence::Tridagon(Tridagon { digits, cells, guardians }), eliminations)?;
                    }
                }
            }
        }
    }
    ControlFlow::Continue(())
}
