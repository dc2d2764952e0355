//! The abi loop.
//!
//! If every way to lay two digits out with them in the base holds a deadly rectangle, a solution
//! with that pair in the base could have the rectangle swapped. The puzzle has one solution, so the
//! pair is not in the base.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::proof::draw_bases;
use super::scenarios::template_pairs;
use super::single::layout;
use crate::figure::{Figure, Mark, Pen};
use crate::grid::{Candidates, Cell, Cells, Digit, Digits, House, Houses, Outline, Position};
use crate::patterns::cases::{Proof, Truths};
use crate::patterns::context::Context;
use crate::patterns::sink::Sink;
use crate::patterns::{Evidence, Exocet, Finding, Pattern};
use crate::solve::Templates;
use crate::words::{self, listed, pairs};

/// Pairs of digits that would force a deadly rectangle if they filled an exocet's base.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AbiLoop {
    pub exocet: Exocet,
    pub ruled_out: Vec<Digits>,
    /// However a pair fills the base, it fills one of its rectangles too. Older files lack them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rectangles: Option<Vec<Rectangle>>,
}

/// Four cells in two rows, two columns and two boxes, whose two digits could be swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rectangle {
    pub digits: Digits,
    /// The corners. None is a given.
    pub cells: Cells,
}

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

impl AbiLoop {
    fn rectangles_of(&self, pair: Digits) -> Vec<Cells> {
        self.rectangles.iter().flatten().filter(|each| each.digits == pair).map(|each| each.cells).collect()
    }

    /// For pairs that are known to be ruled out, where the givens are not at hand. `None` unless
    /// rectangles of open cells are enough.
    pub(super) fn in_open_cells(exocet: Exocet, ruled_out: &[Digits], position: &Position) -> Option<Self> {
        let (templates, mut rectangles) = (Templates::new(position), Vec::new());
        for pair in ruled_out.iter().filter_map(|pair| pair.pairs().next()) {
            let ways = || {
                template_pairs(&templates, exocet.base, pair)
                    .map(|way| way.map(|cells| cells & position.open()))
            };
            ways().try_for_each(|way| deadly_rectangles(way).next().map(drop))?;
            rectangles.extend(few_rectangles(pair, ways()));
        }
        Some(Self { exocet, ruled_out: ruled_out.to_vec(), rectangles: Some(rectangles) })
    }

    /// Why its pairs are ruled out.
    pub(super) fn why(&self, position: &Position) -> Vec<String> {
        let mut lines = Vec::new();
        if self.rectangles.is_some() {
            lines.push("The truths are the two digits of a pair, in every house.".into());
            lines.extend(self.proof(position).lines("Every way to place such a pair fills a rectangle."));
        } else {
            let pairs = pairs(&self.ruled_out, "or");
            lines.push(format!(
                "With {pairs} in the base, every way to place the two digits fills a rectangle."
            ));
        }
        lines.push("Such a rectangle lies in two boxes and has no given, so its digits could be swapped for a second solution.".into());
        lines
    }

    fn proof(&self, position: &Position) -> Proof {
        let (mut proof, board) = (Proof::default(), Outline { houses: Houses::ALL, cells: Cells::none() });
        for &pair in &self.ruled_out {
            proof.add_pair(&Truths::new(pair, board, self.rectangles_of(pair)), position, self.exocet.base);
        }
        proof
    }
}

impl Pattern for AbiLoop {
    fn cells(&self) -> Cells {
        self.exocet.cells()
    }

    fn title(&self, finding: &Finding) -> String {
        format!("{}: base {} is not {}", finding.heading(), self.exocet.base, pairs(&self.ruled_out, "or"))
    }

    fn argument(&self, finding: &Finding, position: &Position) -> Vec<String> {
        let mut lines = vec![format!("The exocet has {}.", layout(&self.exocet))];
        lines.extend(self.why(position));
        if !finding.eliminations.is_empty() {
            lines.push("A base digit that is left with no partner is false.".into());
        }
        lines
    }

    fn reason(&self) -> String {
        format!("A pair of digits in the base of the exocet {} would force a deadly rectangle.", self.cells())
    }

    fn draw(&self, _: &Finding, position: &Position, figure: &mut Figure) {
        draw_bases(figure, position, &[(&self.exocet).into()], Cells::none());
        let mut held = Candidates::default();
        for &pair in &self.ruled_out {
            let own = self.rectangles_of(pair);
            held |= own.iter().map(|&cells| position.candidates_among(pair, cells)).collect();
            let corners = |cells: &Cells| cells.first().zip(cells.iter().last()).map(<[Cell; 2]>::from);
            let names = listed(&own, "or");
            let mark = if own.is_empty() {
                Mark::Note
            } else {
                Mark::Rectangles(own.iter().filter_map(corners).collect())
            };
            figure.add(mark, format!("{} in the base forces a deadly rectangle {names}", words::pair(pair)));
        }
        let own = Candidates::product(Digits::ALL, self.cells());
        figure.add(Mark::Candidates(held - own, Pen::Double), "The pairs' digits in the other corners");
    }
}
