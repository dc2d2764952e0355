//! The scenario study of a V loop: one pair at a time is filled in each possible way.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::pairs::written;
use crate::figure::{Figure, letter};
use crate::grid::{Candidate, Candidates, Cells, Position};
use crate::patterns::sink::Sink;
use crate::patterns::{Evidence, Finding, Loop, Pattern};
use crate::solve::basics;
use crate::words::spaced;

/// Each pair of a V loop, filled in every way and tried with basics.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoopScenarios {
    /// The loop. Its own eliminations are made first.
    #[serde(rename = "loop")]
    pub ring: Loop,
    /// One study for each pair of the ring.
    pub scenarios: Vec<PairScenarios>,
}

/// The ways to fill one pair of cells that lead to no contradiction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PairScenarios {
    pub pair: Cells,
    /// A digit for each of them.
    pub survivors: Vec<[Candidate; 2]>,
}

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

impl Pattern for LoopScenarios {
    fn cells(&self) -> Cells {
        self.ring.cells()
    }

    fn title(&self, finding: &Finding) -> String {
        self.ring.title(finding)
    }

    fn argument(&self, _: &Finding, _: &Position) -> Vec<String> {
        let cases = self.scenarios.iter().map(|cases| {
            let fillings = cases.survivors.iter().map(|[one, other]| format!("{}{}", one.digit, other.digit));
            format!("{} can be {}", cases.pair, spaced(fillings))
        });
        let opening =
            "After the loop's eliminations each pair is filled in every way. These ways survive basics:";
        let closing = "All the ways of some one pair remove:";
        [written(&self.ring), opening.into()].into_iter().chain(cases).chain([closing.into()]).collect()
    }

    fn reason(&self) -> String {
        format!("Every way to fill one pair of the V loop {} removes these candidates.", self.cells())
    }

    fn draw(&self, finding: &Finding, position: &Position, figure: &mut Figure) {
        self.ring.draw(finding, position, figure);
        let counts = self.scenarios.iter().filter_map(|each| {
            let index = self.ring.pairs.iter().position(|&pair| pair == each.pair)?;
            Some(format!("{}:{}", letter(index), each.survivors.len()))
        });
        figure.note(format!("Ways to fill each pair that survive: {}", spaced(counts)));
    }
}
