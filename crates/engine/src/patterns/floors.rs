//! The digit sets that have an own potential, each with a tight frame, and the frames of pattern files.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::cases::{Proof, Truths};
use super::context::Context;
use super::sink::Sink;
use super::{Evidence, Finding, Pattern};
use crate::figure::{Figure, Mark, Pen};
use crate::grid::{Candidate, Candidates, Cells, Digits, House, Houses, Outline, Position};
use crate::solve::{Frames, GaveUp};
use crate::words::spaced;

/// Digits in houses and cells, tight for a candidate that no fewer digits remove.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub digits: Digits,
    /// Each digit is true once in each of these.
    pub houses: Houses,
    /// Open cells that hold only those digits.
    pub cells: Cells,
    /// A candidate that it removes, and no longer does without any one house or cell.
    pub tight_for: Candidate,
}

impl Frame {
    pub fn new(digits: Digits, Outline { houses, cells }: Outline, tight_for: Candidate) -> Self {
        Self { digits, houses, cells, tight_for }
    }

    pub fn outline(&self) -> Outline {
        Outline { houses: self.houses, cells: self.cells }
    }

    /// Such as "11 truths, 136R147 r23c1".
    fn truths(&self, position: &Position) -> String {
        let unplaced = |house: House| self.digits - position.digits_in(house.cells() - position.open());
        let count = self.cells.len() + self.houses.iter().map(|house| unplaced(house).len()).sum::<usize>();
        let houses = self.houses.iter().map(|house| format!("{}{house}", unplaced(house)).to_uppercase());
        format!("{count} truths {{{}}}", format!("{} {}", spaced(houses), self.cells).trim())
    }

    fn proof(&self, position: &Position, removed: &Candidates) -> Vec<String> {
        let truths = Truths::new(self.digits, self.outline(), Vec::new());
        Proof::of_removals(&truths, position, removed)
            .lines("A search of every way to fill the truths removes them.")
    }

    fn draw_truths(&self, position: &Position, figure: &mut Figure) {
        figure.outline(self.outline(), &self.digits.to_string());
        let held = position.candidates() & self.footprint();
        figure.add(Mark::Candidates(held, Pen::Solid), "Candidates of the truths");
    }
}

/// A frame of a pattern file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedFrame {
    /// Its name in the file.
    pub name: String,
    /// Where it lies.
    #[serde(flatten)]
    pub frame: Frame,
}

/// So many tight frames are tried for the one that is shown.
const TRIES: usize = 8;

pub(super) fn up_to_four(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    (1..=4).try_for_each(|size| sink.attempt(|sink| detect(context, size, sink)))
}

pub(super) fn of_five(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    sink.attempt(|sink| detect(context, 5, sink))
}

/// The sets that remove most come first.
fn detect(context: &Context<'_>, size: usize, sink: &mut Sink<'_>) -> Result<ControlFlow<()>, GaveUp> {
    let (mut sets, mut budget) = (context.own_potentials(size)?, context.budget());
    sets.sort_by_key(|set| std::cmp::Reverse(set.own.len()));
    for set in sets {
        let (outline, tight_for) = Frames::new(context.position(), &set).smallest(TRIES, 0, &mut budget)?;
        if sink.put(Evidence::Floors(Frame::new(set.digits, outline, tight_for)), set.own).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

impl Pattern for Frame {
    fn cells(&self) -> Cells {
        self.cells
    }

    fn footprint(&self) -> Candidates {
        Candidates::product(self.digits, self.houses.cells() | self.cells)
    }

    fn title(&self, finding: &Finding) -> String {
        format!("{} {}: an own potential of {}", finding.heading(), self.digits, finding.eliminations.len())
    }

    fn argument(&self, _: &Finding, position: &Position) -> Vec<String> {
        let mut lines = vec![
            format!("A tight frame: {} in {}.", self.digits, self.outline()),
            format!("With its {} it rules out {}.", self.truths(position), self.tight_for),
        ];
        lines.extend(self.proof(position, &Candidates::from_iter([self.tight_for])));
        lines.push(format!("What the floors {} remove, and those of fewer digits do not:", self.digits));
        lines
    }

    fn reason(&self) -> String {
        format!("Every combination of {} rules these candidates out.", self.digits)
    }

    fn draw(&self, _: &Finding, position: &Position, figure: &mut Figure) {
        self.draw_truths(position, figure);
        figure.note(format!("This frame removes {}; the floors remove all", self.tight_for));
    }

    fn size(&self) -> usize {
        self.outline().parts().count()
    }
}

impl Pattern for NamedFrame {
    fn cells(&self) -> Cells {
        self.frame.cells
    }

    fn footprint(&self) -> Candidates {
        self.frame.footprint()
    }

    fn title(&self, finding: &Finding) -> String {
        format!("{} {}: {} in {}", finding.heading(), self.name, self.frame.digits, self.frame.outline())
    }

    fn argument(&self, finding: &Finding, position: &Position) -> Vec<String> {
        let mut lines = vec![
            format!("It has {}.", self.frame.truths(position)),
            format!("For {} it needs every house, cell and digit.", self.frame.tight_for),
        ];
        lines.extend(self.frame.proof(position, &finding.eliminations));
        lines
    }

    fn reason(&self) -> String {
        format!(
            "Every way to fill {} with {} rules these candidates out.",
            self.frame.outline(),
            self.frame.digits
        )
    }

    fn draw(&self, _: &Finding, position: &Position, figure: &mut Figure) {
        self.frame.draw_truths(position, figure);
    }

    fn size(&self) -> usize {
        self.frame.size()
    }

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }
}
