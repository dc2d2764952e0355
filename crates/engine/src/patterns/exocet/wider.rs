//! Short, wide and grouped exocets: the template test on other bases and other targets.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::base::{Base, direct_eliminations};
use super::proof::{by_templates, draw_bases};
use super::{grouped, junior, scenarios, targets};
use crate::figure::Figure;
use crate::grid::{Candidates, Cell, Cells, Digits, Position};
use crate::patterns::context::Context;
use crate::patterns::sink::Sink;
use crate::patterns::{Evidence, Exocet, Finding, Flag, Pattern, Target};
use crate::words::listed;

/// A short, wide or grouped exocet: a base of one or two cells, and as many targets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WiderExocet {
    /// One open cell, or two that share a house.
    pub base: Cells,
    /// Their candidates.
    pub digits: Digits,
    /// Where the base's digits must turn up again.
    pub targets: Vec<WiderTarget>,
}

/// Cells with room for one base digit: one cell, or a group of k + 1 with k other digits locked in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WiderTarget {
    /// One to three cells of one house.
    pub cells: Cells,
    /// The digits that have no other place in that house.
    #[serde(default)]
    pub locked: Digits,
}

impl WiderExocet {
    /// The cells of all targets.
    pub fn target_cells(&self) -> Cells {
        self.targets.iter().map(|target| target.cells).collect()
    }
}

impl WiderTarget {
    pub fn plain(cell: Cell) -> Self {
        Self { cells: Cells::of(cell), locked: Digits::none() }
    }
}

impl From<&Exocet> for WiderExocet {
    fn from(exocet: &Exocet) -> Self {
        let widen = |Target { cells, locked }| WiderTarget { cells, locked: Digits::from_iter(locked) };
        Self { base: exocet.base, digits: exocet.digits, targets: exocet.targets.map(widen).into() }
    }
}

pub(in crate::patterns) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    let pairs = Base::all(position, 2..=2);
    let (mut short, mut removed) = (Vec::new(), Candidates::default());
    for exocet in with_targets(context, &pairs) {
        // The targets hold both digits between them, as a naked pair does.
        let seen = position.candidates_among(exocet.digits, exocet.target_cells().common_peers());
        let eliminations = direct_eliminations(position, &exocet) | seen;
        if !eliminations.is_empty() {
            sink.put(Evidence::ShortExocet((&exocet).into()), eliminations)?;
            removed |= eliminations;
            short.push(exocet);
        }
    }
    of_one_cell(context, sink)?;
    for exocet in with_targets(context, &Base::all(position, 5..=5)) {
        let eliminations = direct_eliminations(position, &exocet);
        if !eliminations.is_empty() {
            sink.put(Evidence::WideExocet((&exocet).into()), eliminations)?;
        }
    }
    if sink.wants_all() {
        // A junior whose base has narrowed to a pair may remove nothing but by its two orders.
        for exocet in junior::proven(position, &junior::layouts(position, &pairs)).iter().chain(&short) {
            let (study, eliminations) = scenarios::study(position, exocet, Vec::new());
            if !(eliminations - removed).is_empty() {
                sink.put(Evidence::ShortExocetScenarios(study), eliminations)?;
                removed |= eliminations;
            }
        }
    }
    grouped::detect(context, sink)
}

fn with_targets(context: &Context<'_>, bases: &[Base]) -> Vec<Exocet> {
    let mut all = Vec::new();
    targets::each_exocet(context, bases, |exocet| all.push(exocet));
    all
}

/// A cell that lies on every template through another holds the same digit.
fn of_one_cell(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    for cell in position.open() {
        if !sink.wants(Flag::ShortExocet) {
            break;
        }
        let (base, digits) = (Cells::of(cell), position.digits(cell));
        let mut targets =
            position.open() & position.places_of_any(!digits) & context.solution_cells_like(cell);
        for template in digits.iter().flat_map(|digit| context.templates().through(digit, base)) {
            targets &= template;
            if targets.is_empty() {
                break;
            }
        }
        for target in targets {
            let exocet = WiderExocet { base, digits, targets: vec![WiderTarget::plain(target)] };
            sink.put(Evidence::ShortExocet(exocet), position.candidates_among(!digits, Cells::of(target)))?;
        }
    }
    ControlFlow::Continue(())
}

impl Pattern for WiderExocet {
    fn cells(&self) -> Cells {
        self.base | self.target_cells()
    }

    fn title(&self, finding: &Finding) -> String {
        let Self { base, digits, targets } = self;
        let target = |WiderTarget { cells, locked }: &WiderTarget| match locked.is_empty() {
            true => cells.to_string(),
            false => format!("{cells} ({locked} locked)"),
        };
        let noun = if targets.len() == 1 { "target" } else { "targets" };
        format!(
            "{}: base {base} ({digits}), {noun} {}",
            finding.heading(),
            listed(targets.iter().map(target), "and")
        )
    }

    fn argument(&self, finding: &Finding, position: &Position) -> Vec<String> {
        let mut lines = by_templates(position, self);
        let of_base = finding.eliminations & Candidates::product(self.digits, !self.base);
        if !(of_base.cells() - self.target_cells()).is_empty() {
            lines.push("A cell that sees both targets sees both digits.".into());
        }
        let idle = of_base.cells() & self.target_cells();
        if !idle.is_empty() {
            lines.push(format!(
                "The other target cells take both digits without {idle}, so no base digit is there."
            ));
        }
        lines
    }

    fn reason(&self) -> String {
        format!("What is true in the base is true in a target too, in the exocet {}.", self.cells())
    }

    fn draw(&self, _: &Finding, position: &Position, figure: &mut Figure) {
        draw_bases(figure, position, std::slice::from_ref(self), Cells::none());
    }
}
