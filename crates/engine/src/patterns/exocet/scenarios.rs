//! The scenario study: each pair of base digits in turn fills the base, and the targets in each order.

use super::base::losses_of_targets;
use crate::grid::{Candidates, Cells, Digit, Digits, Position};
use crate::patterns::evidence::{Exocet, ExocetScenarios};
use crate::solve::{Templates, basics};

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
