//! The scenario study: each pair of base digits in turn fills the base and the targets.

use std::ops::ControlFlow;

use super::base::losses_of_targets;
use crate::grid::{Candidates, Cells, Digit, Digits, Position};
use crate::patterns::context::Context;
use crate::patterns::evidence::{Exocet, ExocetScenarios};
use crate::patterns::finding::Evidence;
use crate::patterns::sink::Sink;
use crate::solve::{Templates, basics};

pub(super) fn study(context: &Context<'_>, exocet: &Exocet, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    let (mut survivors, mut kept) = (Vec::new(), Candidates::default());
    for pair in exocet.digits.pairs() {
        let digits = Digits::from_iter(pair);
        let mut trial = position.clone();
        trial.eliminate(
            &(position.candidates_among(!digits, exocet.base) | losses_of_targets(position, exocet, digits)),
        );
        if let Ok(scenario) = basics(&trial) {
            survivors.push(digits);
            kept |= kept_by_templates(&scenario, exocet.base, pair);
        }
    }
    let scenarios = ExocetScenarios { exocet: *exocet, survivors };
    sink.put(Evidence::ExocetScenarios(scenarios), position.candidates() - kept)
}

/// What a scenario keeps once the pair's templates have had their say. This takes in David P
/// Bird's rules for mirror nodes, cover houses and escape cells, with no case of its own for any.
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
    templates.through(first, base).flat_map(move |one| {
        templates
            .through(second, base - one)
            .filter(move |other| !other.meets(one))
            .map(move |other| [one, other])
    })
}
