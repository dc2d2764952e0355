//! Complementary pairs, champagne's complementary AAHS.
//!
//! Two bases have the same four digits and no digit can be in both, so they hold all four, and a
//! cell that sees the four cells holds none of them.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::base::{Base, in_one_chute};
use crate::figure::{Figure, Mark, Pen};
use crate::grid::{Candidates, Cells, Digits, Position};
use crate::patterns::context::Context;
use crate::patterns::sink::Sink;
use crate::patterns::{Evidence, Finding, Pattern};
use crate::words::listed;

/// Two bases with the same four digits, of which they cannot share three or any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ComplementaryPairs {
    pub bases: [Cells; 2],
    /// Their four digits.
    pub digits: Digits,
    /// The digits that have no template through both.
    pub passing: Digits,
}

pub(super) fn detect(context: &Context<'_>, bases: &[Base], sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    // For each base, the next one with the same digits.
    let (mut next, mut first) = (vec![bases.len(); bases.len()], [bases.len() as u16; 512]);
    for (index, base) in bases.iter().enumerate().rev() {
        next[index] = std::mem::replace(&mut first[usize::from(base.digits.0)], index as u16).into();
    }
    for (index, one) in bases.iter().enumerate().filter(|(_, base)| base.digits.len() == 4) {
        let (digits, mut later) = (one.digits, next[index]);
        while let Some(other) = bases.get(later) {
            later = next[later];
            let cells = one.cells | other.cells;
            if one.cells.meets(other.cells) || !in_one_chute(cells) {
                continue;
            }
            let seeing = cells.common_peers() & position.open();
            if !position.digits_in(seeing).meets(digits) {
                continue;
            }
            let eliminations = position.candidates_among(digits, seeing);
            let apart = |digit| {
                let mut templates = context.templates().of(digit).iter();
                !templates.any(|template| template.meets(one.cells) & template.meets(other.cells))
            };
            let pairs =
                ComplementaryPairs { bases: [one.cells, other.cells], digits, passing: digits.filter(apart) };
            match pairs.passing.len() {
                4 => sink.put(Evidence::ComplementaryPairs(pairs), eliminations)?,
                3 => sink.put(Evidence::AlmostComplementaryPairs(pairs), Candidates::default())?,
                _ => {}
            }
        }
    }
    ControlFlow::Continue(())
}

impl Pattern for ComplementaryPairs {
    fn cells(&self) -> Cells {
        self.bases[0] | self.bases[1]
    }

    fn title(&self, finding: &Finding) -> String {
        format!("{}: {} and {} ({})", finding.heading(), self.bases[0], self.bases[1], self.digits)
    }

    fn argument(&self, _: &Finding, _: &Position) -> Vec<String> {
        let apart = format!(
            "For each of {}, no way to place all nine puts it in both bases.",
            listed(self.passing, "and")
        );
        let conclusion = match (self.digits - self.passing).single() {
            Some(shared) => format!("Only {shared} can be in both."),
            None => {
                "So the four cells hold all four digits, and a cell that sees them all holds none.".into()
            }
        };
        vec![apart, conclusion]
    }

    fn reason(&self) -> String {
        format!("The two bases in {} share no digit, so they hold all four.", self.cells())
    }

    fn draw(&self, _: &Finding, position: &Position, figure: &mut Figure) {
        for (base, label, pen) in [(self.bases[0], "B1", Pen::Solid), (self.bases[1], "B2", Pen::Dashed)] {
            figure.add_labelled(base, label, pen, format!("{label}: base {base} ({})", self.digits));
        }
        let apart = position.candidates_among(self.passing, self.cells());
        let meaning = format!("Digits that cannot be in both bases: {}", self.passing);
        figure.add(Mark::Candidates(apart, Pen::Solid), meaning);
    }
}
