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
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::guardians::Scenarios;
use super::sink::Sink;
use super::{Evidence, Finding, Flag, Pattern};
use crate::figure::{Figure, Mark, Pen};
use crate::grid::{Candidates, Cells, Digits, House, Position, Set};
use crate::words::spaced;

/// Twelve cells that three digits cannot fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tridagon {
    pub digits: Digits,
    /// Three cells in each of four boxes.
    pub cells: Cells,
    /// Their other candidates, one of which is true.
    pub guardians: Candidates,
}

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

/// All the tridagons of a position, those with the fewest guardians first.
pub(super) fn all(position: &Position) -> Vec<Tridagon> {
    let candidates = position.candidates();
    let mut found = Vec::new();
    for [first, second] in Digits::ALL.pairs() {
        let both = candidates[first] & candidates[second];
        if both.len() < 12 {
            continue;
        }
        for third in Digits::ALL.iter().filter(|&third| third > second) {
            let (digits, holding) = (Digits::of(first).with(second).with(third), both & candidates[third]);
            if holding.len() >= 12 {
                let _ = each_layout(
                    |triple| triple.is_subset(holding),
                    |cells| {
                        found.push(Tridagon {
                            digits,
                            cells,
                            guardians: position.candidates_among(!digits, cells),
                        });
                        ControlFlow::Continue(())
                    },
                );
            }
        }
    }
    found.sort_by_key(|tridagon| tridagon.guardians.len());
    found
}

pub(super) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let mut scenarios = Scenarios::new(context.position());
    for tridagon @ Tridagon { digits, cells, guardians } in all(context.position()) {
        let lone = guardians.cells().single().map(Cells::of);
        let direct = Candidates::product(digits, lone.unwrap_or_default());
        if lone.is_some() || sink.wants(Flag::Tridagon) {
            sink.put(Evidence::Tridagon(tridagon), direct)?;
        }
        if sink.wants_all() {
            let (evidence, removed) = scenarios.study(None, digits, cells);
            if removed != direct {
                sink.put(Evidence::TridagonScenarios(evidence), removed)?;
            }
        }
    }
    ControlFlow::Continue(())
}

/// Hands on the cells of each cyclic tridagon: in every box they have at least ab, bc and ca.
pub(super) fn cyclic(
    position: &Position,
    digits: Digits,
    found: impl FnMut(Cells) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let all = position.holding_all(digits);
    let mut pairs = digits.iter().map(|digit| position.holding_all(digits.without(digit)) - all);
    let [ab, bc, ca] = [(); 3].map(|()| pairs.next().unwrap_or_default());
    // A cell with all three stands in for any pair, so it is enough that no two have the same pair only.
    let fits = |triple: Cells| {
        triple.is_subset(all | ab | bc | ca)
            && [ab, bc, ca].iter().all(|&pair| (pair & triple).iter().nth(1).is_none())
    };
    each_layout(fits, found)
}

/// Hands on each twelve cells that lie as a tridagon's, and whose triple in every box fits.
fn each_layout(
    fits: impl Fn(Cells) -> bool,
    mut found: impl FnMut(Cells) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let triples: [ArrayVec<(Cells, bool), 6>; 9] = std::array::from_fn(|block| {
        let corner = House::block(block).members()[0].index();
        let placed = SLOPES.iter().map(|&(cells, up)| (Set(cells << corner), up));
        placed.filter(|&(cells, _)| fits(cells)).collect()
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
                across(bottom)
                    .filter(|lower| lower.1 != upper.1)
                    .try_for_each(|lower| found(upper.0 | lower.0))?;
            }
        }
    }
    ControlFlow::Continue(())
}

impl Pattern for Tridagon {
    fn cells(&self) -> Cells {
        self.cells
    }

    fn footprint(&self) -> Candidates {
        Candidates::product(self.digits, self.cells)
    }

    fn title(&self, finding: &Finding) -> String {
        format!("{}: {} in {}", finding.heading(), self.digits, spaced(self.cells))
    }

    fn argument(&self, _: &Finding, _: &Position) -> Vec<String> {
        vec![format!("{} cannot fill these cells, so a guardian is true: {}", self.digits, self.guardians)]
    }

    fn reason(&self) -> String {
        format!("Three digits can't fill {}, so one of their other candidates is true.", self.cells)
    }

    fn draw(&self, _: &Finding, position: &Position, figure: &mut Figure) {
        let Self { digits, cells, guardians } = *self;
        figure.add(Mark::Cells(cells, Pen::Solid), format!("Twelve cells that {digits} cannot fill"));
        let held = position.candidates_among(digits, cells);
        figure.add(Mark::Candidates(held, Pen::Solid), format!("The digits {digits} in them"));
        figure.add(
            Mark::Candidates(guardians, Pen::Double),
            format!("Guardians, one of them true: {guardians}"),
        );
    }

    fn guardians(&self) -> usize {
        self.guardians.len()
    }
}
