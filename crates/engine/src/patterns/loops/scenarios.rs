//! The scenario study of a V loop: one pair at a time is filled in each possible way.

use std::ops::ControlFlow;

use crate::grid::{Candidate, Candidates, Cells, Position};
use crate::patterns::evidence::{Loop, LoopScenarios, PairScenarios};
use crate::patterns::finding::Evidence;
use crate::patterns::sink::Sink;
use crate::solve::basics;

pub(super) fn study(
    position: &Position,
    ring: Loop,
    removed: &Candidates,
    sink: &mut Sink<'_>,
) -> ControlFlow<()> {
    let mut start = position.clone();
    start.eliminate(removed);
    let mut eliminations = Candidates::default();
    let mut scenarios = Vec::new();
    for &pair in &ring.pairs {
        let (mut survivors, mut kept) = (Vec::new(), Candidates::default());
        for filling in fillings(&start, pair) {
            let mut trial = start.clone();
            filling.into_iter().for_each(|candidate| trial.place(candidate));
            if let Ok(scenario) = basics(&trial) {
                survivors.push(filling);
                kept |= Candidates::from_fn(|digit| scenario.places(digit));
            }
        }
        eliminations |= position.candidates() - kept;
        scenarios.push(PairScenarios { pair, survivors });
    }
    sink.put(Evidence::VLoopScenarios(LoopScenarios { ring, scenarios }), eliminations)
}

fn fillings(position: &Position, pair: Cells) -> impl Iterator<Item = [Candidate; 2]> + '_ {
    pair.pairs().flat_map(move |[first, second]| {
        position.digits(first).iter().flat_map(move |digit| {
            let others = position.digits(second).without(digit).iter();
            others.map(move |other| {
                [Candidate { cell: first, digit }, Candidate { cell: second, digit: other }]
            })
        })
    })
}
