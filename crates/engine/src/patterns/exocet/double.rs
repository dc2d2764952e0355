//! Double exocets.
//!
//! The targets of one exocet see the other's base, so the two bases share no digit and hold all
//! four between them. Each digit then passes through one base and one of its targets, and misses
//! the other base and its targets. A digit leaves every cell that no such template uses.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::base::direct_eliminations;
use super::proof::{cover, covers, draw_proven, must_reach, s_cells};
use super::single::layout;
use crate::figure::Figure;
use crate::grid::{Candidates, Cells, Position};
use crate::patterns::context::Context;
use crate::patterns::sink::Sink;
use crate::patterns::{Evidence, Exocet, ExocetKind, Finding, Pattern};
use crate::words::{eliminations, houses};

/// Two exocets whose bases hold all four digits between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DoubleExocet {
    /// Both targets of the first see both base cells of the second.
    pub exocets: [Exocet; 2],
}

pub(super) fn detect(context: &Context<'_>, exocets: &[Exocet], sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    let mut rest =
        exocets.iter().filter(|exocet| exocet.kind != ExocetKind::Twin && exocet.digits.len() == 4);
    let controls = |one: &Exocet, other: &Exocet| one.target_cells().is_subset(other.base.common_peers());
    while let Some(&one) = rest.next() {
        for &other in rest.clone().filter(|other| other.digits == one.digits && !other.base.meets(one.base)) {
            let Some(exocets) = [[one, other], [other, one]].into_iter().find(|[a, b]| controls(a, b)) else {
                continue;
            };
            // Each test is a toss-up, so none is a branch.
            let only_through = |template: Cells, used: &Exocet, missed: &Exocet| {
                let in_targets = (template & used.target_cells()).0;
                template.meets(used.base)
                    & (in_targets != 0)
                    & (in_targets & in_targets.wrapping_sub(1) == 0)
                    & !template.meets(missed.base | missed.target_cells())
            };
            let mut eliminations =
                direct_eliminations(position, &one) | direct_eliminations(position, &other);
            for digit in one.digits {
                let templates = context.templates().of(digit).iter().copied();
                let kept = templates.map(|cells| {
                    let is_kept = only_through(cells, &one, &other) | only_through(cells, &other, &one);
                    std::hint::select_unpredictable(is_kept, cells, Cells::none())
                });
                eliminations[digit] = position.places(digit) - kept.collect();
            }
            sink.put(Evidence::DoubleExocet(DoubleExocet { exocets }), eliminations)?;
        }
    }
    ControlFlow::Continue(())
}

impl Pattern for DoubleExocet {
    fn cells(&self) -> Cells {
        self.exocets.iter().map(Exocet::cells).collect()
    }

    fn footprint(&self) -> Candidates {
        self.exocets.iter().map(Exocet::footprint).collect()
    }

    fn title(&self, finding: &Finding) -> String {
        format!("{}: {}", finding.heading(), self.exocets.each_ref().map(layout).join("; "))
    }

    fn argument(&self, finding: &Finding, position: &Position) -> Vec<String> {
        let [one, other] = &self.exocets;
        let why = |exocet: &Exocet| match exocet.kind {
            ExocetKind::Junior => format!(
                "A digit of {} is needed in each of {}, and its two cover houses serve only two of them: {}.",
                exocet.base,
                houses(exocet.cross_lines),
                covers(position, exocet)
            ),
            _ => must_reach(position, &exocet.into(), exocet.digits),
        };
        let mut lines = vec![
            why(one),
            why(other),
            format!(
                "So each base has its two digits in its own targets. The targets of {} see {}, so the bases share no digit: \
             two of {} are in one exocet, and two in the other.",
                one.base, other.base, one.digits
            ),
        ];
        let Reasons { in_targets, seen, in_covers, by_templates } =
            Reasons::of(position, self, finding.eliminations);
        let reasons = [
            (in_targets, "The targets hold base digits only"),
            (seen, "A cell that sees the base or both targets of each exocet sees all four digits"),
            (
                in_covers,
                "Each digit is in one of the bases, and so in just one of that exocet's targets. Its other two cross lines \
             then take it from the two cover houses, which have none left for their other cells",
            ),
            (
                by_templates,
                "Each digit is in one base and one of its targets, and in no cell of the other exocet. \
             No way to place a digit nine times like that uses these candidates",
            ),
        ];
        let reasons = reasons.into_iter().filter(|(removed, _)| !removed.is_empty());
        lines.extend(reasons.map(|(removed, why)| format!("{why}: {}.", eliminations(&removed))));
        lines
    }

    fn reason(&self) -> String {
        format!("The bases of the two exocets in {} hold all four digits between them.", self.cells())
    }

    fn draw(&self, _: &Finding, position: &Position, figure: &mut Figure) {
        draw_proven(figure, position, &self.exocets);
    }
}

/// A double's eliminations, by the simplest reason for each.
struct Reasons {
    in_targets: Candidates,
    /// They see a base or a pair of targets of each exocet.
    seen: Candidates,
    /// They lie in a cover house of both juniors, outside the S cells.
    in_covers: Candidates,
    by_templates: Candidates,
}

impl Reasons {
    fn of(position: &Position, DoubleExocet { exocets }: &DoubleExocet, eliminations: Candidates) -> Self {
        let digits = exocets[0].digits;
        let [one, other] =
            exocets.map(|exocet| exocet.base.common_peers() | exocet.target_cells().common_peers());
        let in_targets = eliminations - Candidates::product(digits, Cells::ALL);
        let seen = eliminations & Candidates::product(digits, one & other);
        let in_covers = Candidates::from_fn(|digit| {
            let [one, other] =
                exocets.each_ref().map(|exocet| cover(position, exocet, digit).cells() - s_cells(exocet));
            one & other
        });
        let rest = eliminations - in_targets - seen;
        Self { in_targets, seen, in_covers: rest & in_covers, by_templates: rest - in_covers }
    }
}
