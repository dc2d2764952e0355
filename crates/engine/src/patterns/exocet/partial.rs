//! Partial exocets, and the extended ones among them.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::base::direct_eliminations;
use super::proof::{conclusion, draw_bases, must_reach};
use super::single::layout;
use crate::figure::Figure;
use crate::grid::{Candidate, Candidates, Cells, Digit, Digits, Position};
use crate::patterns::context::Context;
use crate::patterns::sink::Sink;
use crate::patterns::{Evidence, Exocet, ExocetKind, Finding, Pattern};
use crate::solve::basics;
use crate::words::listed;

/// A partial or an extended exocet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartialExocet {
    /// The layout.
    #[serde(flatten)]
    pub exocet: Exocet,
    /// The base digits that pass the template test.
    pub passing: Digits,
}

/// Reports them, and returns the extended ones.
pub(super) fn detect(
    context: &Context<'_>,
    layouts: &[Exocet],
    sink: &mut Sink<'_>,
) -> ControlFlow<(), Vec<Exocet>> {
    let position = context.position();
    let mut extended = Vec::new();
    for layout in layouts.iter().filter(|layout| layout.kind == ExocetKind::Junior) {
        let targets = layout.target_cells();
        if !targets.iter().all(|target| layout.digits.is_subset(position.digits(target))) {
            continue;
        }
        let passes = |digit| {
            let mut templates = context.templates().of(digit).iter();
            templates.all(|template| !template.meets(layout.base) | template.meets(targets))
        };
        let passing = layout.digits.filter(passes);
        if passing.len() < 2 || passing == layout.digits {
            continue;
        }
        let eliminations = direct_eliminations(position, layout);
        if !eliminations.is_empty()
            && (layout.digits - passing).iter().all(|digit| basics_show(position, layout, digit))
        {
            let exocet = Exocet { kind: ExocetKind::Extended, ..*layout };
            extended.push(exocet);
            sink.put(Evidence::ExtendedExocet(PartialExocet { exocet, passing }), eliminations)?;
        } else {
            let exocet = Exocet { kind: ExocetKind::Partial, ..*layout };
            sink.put(Evidence::PartialExocet(PartialExocet { exocet, passing }), Candidates::default())?;
        }
    }
    ControlFlow::Continue(extended)
}

/// Whether the digit in the base but in neither target leads basics to a contradiction.
fn basics_show(position: &Position, layout: &Exocet, digit: Digit) -> bool {
    (layout.base & position.places(digit)).iter().all(|cell| {
        let mut trial = position.clone();
        trial.place(Candidate { cell, digit });
        trial.remove(digit, layout.target_cells());
        basics(&trial).is_err()
    })
}

impl Pattern for PartialExocet {
    fn cells(&self) -> Cells {
        self.exocet.cells()
    }

    fn footprint(&self) -> Candidates {
        self.exocet.footprint()
    }

    fn title(&self, finding: &Finding) -> String {
        format!("{}: {}", finding.heading(), layout(&self.exocet))
    }

    fn argument(&self, _: &Finding, position: &Position) -> Vec<String> {
        let Self { exocet, passing } = self;
        let (rest, wider) = (listed(exocet.digits - *passing, "or"), exocet.into());
        let mut lines = vec![must_reach(position, &wider, *passing)];
        if exocet.kind == ExocetKind::Extended {
            lines.push(format!("With {rest} in the base and in no target, basics reach a contradiction."));
            lines.extend(conclusion(&wider));
        } else {
            lines.push(format!("That does not hold for {rest}, so this is no exocet."));
        }
        lines
    }

    fn reason(&self) -> String {
        self.exocet.reason()
    }

    fn draw(&self, _: &Finding, position: &Position, figure: &mut Figure) {
        draw_bases(figure, position, &[(&self.exocet).into()], Cells::none());
        let rest = self.exocet.digits - self.passing;
        let others = if self.exocet.kind == ExocetKind::Extended { "and basics for" } else { "but not for" };
        figure.note(format!("Templates show it for {}, {others} {rest}", self.passing));
    }
}
