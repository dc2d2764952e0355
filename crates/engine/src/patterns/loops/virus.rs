//! Open virus chains, after champagne.
//!
//! Two cells with four candidates that hold neither of two digits hold the other two. A second
//! such pair in the same house then lacks those, and holds its own other two, and so on.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::pairs::{draw_links, draw_pairs};
use super::ring::pair_beside;
use crate::figure::{Figure, Mark, Pen, letter};
use crate::grid::{Candidates, Cells, Digits, Position};
use crate::patterns::sink::Sink;
use crate::patterns::{Evidence, Finding, Link, Pattern};
use crate::words::spaced;

/// An open chain of pairs: if the first holds neither digit of `ends[0]`, the last holds both of
/// `ends[1]`, and the other way round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VirusChain {
    /// Pairs of open cells with four candidates each.
    pub pairs: Vec<Cells>,
    /// Link n joins pair n to the next.
    pub links: Vec<Link>,
    /// The digits of the first and the last pair that are in no link.
    pub ends: [Digits; 2],
}

const FEWEST_PAIRS: usize = 3;

type Pair = (Cells, Digits);

/// Reports the chains of three pairs or more that can be extended at neither end and are no loop.
pub fn virus_chains(position: &Position, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let beside_pivots = (!position.open())
        .iter()
        .flat_map(|pivot| [0, 1].map(|line| pair_beside(pivot, pivot.houses()[line])));
    let pairs: Vec<Pair> = beside_pivots
        .filter(|cells| cells.is_subset(position.open()))
        .map(|cells| (cells, position.digits_in(cells)))
        .filter(|(_, digits)| digits.len() == 4)
        .collect();
    for &(cells, digits) in &pairs {
        for outer in digits.pairs().map(Digits::from_iter) {
            let mut chain =
                VirusChain { pairs: vec![cells], links: Vec::new(), ends: [outer, digits - outer] };
            extend(&pairs, &mut chain, sink)?;
        }
    }
    ControlFlow::Continue(())
}

/// The link by which `next` can follow a pair that holds `digits`.
fn link(from: Cells, digits: Digits, next: &Pair) -> Option<Link> {
    let houses = from.first()?.houses().into_iter();
    let mut shared = houses.filter(|house| (from | next.0).is_subset(house.cells()));
    shared
        .next()
        .filter(|_| !from.meets(next.0) && digits.is_subset(next.1))
        .map(|house| Link { house, digits })
}

fn extend(pairs: &[Pair], chain: &mut VirusChain, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let (first, last, [outer, digits]) = (chain.pairs[0], chain.pairs[chain.pairs.len() - 1], chain.ends);
    let used: Cells = chain.pairs.iter().copied().collect();
    let unused = || pairs.iter().filter(|pair| !pair.0.meets(used));
    let mut longest = true;
    for next in unused() {
        if let Some(link) = link(last, digits, next) {
            longest = false;
            chain.pairs.push(next.0);
            chain.links.push(link);
            chain.ends[1] = next.1 - digits;
            extend(pairs, chain, sink)?;
            chain.pairs.pop();
            chain.links.pop();
            chain.ends[1] = digits;
        }
    }
    longest &= unused().all(|next| link(first, outer, next).is_none());
    // Each chain is met from both ends.
    if longest
        && chain.pairs.len() >= FEWEST_PAIRS
        && first.0 < last.0
        && link(last, digits, &(first, outer)).is_none()
    {
        sink.put(Evidence::VirusChain(chain.clone()), Candidates::default())?;
    }
    ControlFlow::Continue(())
}

impl Pattern for VirusChain {
    fn cells(&self) -> Cells {
        self.pairs.iter().copied().collect()
    }

    fn title(&self, finding: &Finding) -> String {
        format!("{} of {} pairs", finding.heading(), self.pairs.len())
    }

    fn argument(&self, _: &Finding, _: &Position) -> Vec<String> {
        let [first, last] = self.ends;
        let links = self.links.iter().map(|link| format!("({}{})", link.digits, link.house));
        let pairs = self.pairs.iter().zip(links.chain([format!("({last})")]));
        vec![
            format!("({first}) {}", spaced(pairs.map(|(pair, link)| format!("{pair} {link}")))),
            format!(
                "If the first pair has neither of {first}, the last is {last}; \
             if the last has neither of {last}, the first is {first}."
            ),
        ]
    }

    fn reason(&self) -> String {
        "It removes nothing.".into()
    }

    fn draw(&self, _: &Finding, position: &Position, figure: &mut Figure) {
        let Self { pairs, links, ends } = self;
        draw_pairs(figure, pairs);
        draw_links(figure, position, links, pairs.windows(2).map(|two| two[0] | two[1]));
        let loose = [pairs.first(), pairs.last()].into_iter().flatten().zip(*ends);
        let loose = loose.map(|(&pair, digits)| position.candidates_among(digits, pair)).collect();
        let last = letter(pairs.len().saturating_sub(1));
        let meaning = format!("Ends: if A holds neither of {}, {last} holds both of {}", ends[0], ends[1]);
        figure.add(Mark::Candidates(loose, Pen::Double), meaning);
    }
}
