//! The scenario study: each pair of base digits in turn fills the base, and the targets in each order.

use serde::{Deserialize, Serialize};

use super::base::losses_of_targets;
use super::proof::draw_bases;
use super::single::layout;
use crate::figure::Figure;
use crate::grid::{Candidates, Cells, Digit, Digits, Position};
use crate::patterns::{AbiLoop, Exocet, Finding, Pattern};
use crate::solve::{Templates, basics};
use crate::words::{pairs, spaced};

/// An exocet's base pairs, each tried with basics in both orders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExocetScenarios {
    pub exocet: Exocet,
    /// The pairs that lead to no contradiction.
    pub survivors: Vec<Digits>,
    /// The orders in which they do: the digit of the first target, and that of the second.
    /// Older files lack them, and have each pair tried without an order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orders: Option<Vec<[Digit; 2]>>,
    /// The pairs that are not tried, for the abi loop rules them out.
    #[serde(default)]
    pub ruled_out: Vec<Digits>,
}

/// The evidence, and what every scenario that survives removes.
pub(super) fn study(
    position: &Position,
    exocet: &Exocet,
    ruled_out: Vec<Digits>,
) -> (ExocetScenarios, Candidates) {
    let (mut survivors, mut orders, mut kept) = (Vec::new(), Vec::new(), Candidates::default());
    for pair @ [one, other] in exocet.digits.pairs() {
        let digits = Digits::from_iter(pair);
        if ruled_out.contains(&digits) {
            continue;
        }
        for order in [[one, other], [other, one]] {
            let mut trial = position.clone();
            trial.eliminate(&position.candidates_among(!digits, exocet.base));
            trial.eliminate(&losses_of_targets(position, exocet, order.map(Digits::of)));
            if let Ok(scenario) = basics(&trial) {
                survivors.push(digits);
                orders.push(order);
                kept |= kept_by_templates(&scenario, exocet.base, pair);
            }
        }
    }
    survivors.dedup();
    let study = ExocetScenarios { exocet: *exocet, survivors, orders: Some(orders), ruled_out };
    (study, position.candidates() - kept)
}

/// What a scenario keeps once the pair's templates have had their say. With the targets' order fixed,
/// this takes in David P Bird's rules for mirror nodes, cover houses and escape cells.
fn kept_by_templates(scenario: &Position, base: Cells, pair: [Digit; 2]) -> Candidates {
    let (mut used, mut spare) = ([Cells::none(); 2], Cells::none());
    for [one, other] in template_pairs(&Templates::new(scenario), base, pair) {
        used = [used[0] | one, used[1] | other];
        spare |= !(one | other);
    }
    let mut kept = Candidates::from_fn(|digit| scenario.places(digit) & spare);
    [kept[pair[0]], kept[pair[1]]] = used;
    kept
}

/// Every two disjoint templates that put the pair in the base, in either order.
pub(super) fn template_pairs(
    templates: &Templates,
    base: Cells,
    [first, second]: [Digit; 2],
) -> impl Iterator<Item = [Cells; 2]> + '_ {
    let others: Vec<Cells> = templates.through(second, base).collect();
    let (mut ones, mut one, mut next) = (templates.through(first, base), Cells::none(), others.len());
    std::iter::from_fn(move || {
        loop {
            if let Some(skipped) = others[next..].iter().position(|other| !other.meets(one)) {
                next += skipped + 1;
                return Some([one, others[next - 1]]);
            }
            (one, next) = (ones.next()?, 0);
        }
    })
}

impl Pattern for ExocetScenarios {
    fn cells(&self) -> Cells {
        self.exocet.cells()
    }

    fn title(&self, finding: &Finding) -> String {
        format!("{}: {}", finding.heading(), layout(&self.exocet))
    }

    fn argument(&self, _: &Finding, position: &Position) -> Vec<String> {
        let Self { exocet, survivors, orders, ruled_out } = self;
        let mut lines = vec![
            "The targets hold the base's two digits, so each pair is tried in them, in both orders.".into(),
        ];
        if !ruled_out.is_empty() {
            lines.push(format!("The abi loop rules out {}.", pairs(ruled_out, "and")));
            lines.extend(
                AbiLoop::in_open_cells(*exocet, ruled_out, position).iter().flat_map(|abi| abi.why(position)),
            );
        }
        let [first, second] = exocet.targets.map(|target| target.cells);
        let cases = match orders {
            Some(orders) => spaced(orders.iter().map(|[one, other]| format!("{one}/{other}"))),
            None => spaced(survivors),
        };
        lines.push(format!(
            "Written as {first}/{second}, the {}cases in which basics reach no contradiction are: {cases}.",
            if ruled_out.is_empty() { "" } else { "other " }
        ));
        lines.push(
            "In each of these cases, basics or every way to place the pair's two digits remove:".into(),
        );
        lines
    }

    fn reason(&self) -> String {
        format!("Every pair of digits that can fill the exocet {} removes these candidates.", self.cells())
    }

    fn draw(&self, _: &Finding, position: &Position, figure: &mut Figure) {
        let Self { exocet, survivors, orders, ruled_out } = self;
        draw_bases(figure, position, &[exocet.into()], Cells::none());
        if !ruled_out.is_empty() {
            figure.note(format!("The abi loop rules out {}", pairs(ruled_out, "and")));
        }
        let [first, second] = exocet.targets.map(|target| target.cells);
        figure.note(match orders {
            Some(orders) => {
                let cases = spaced(orders.iter().map(|[one, other]| format!("{one}/{other}")));
                format!("Cases that survive, as {first}/{second}: {cases}")
            }
            None => format!("Base pairs that survive: {}", spaced(survivors)),
        });
    }
}
