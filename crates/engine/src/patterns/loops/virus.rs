//! Open virus chains, after champagne.
//!
//! Two cells with four candidates that hold neither of two digits hold the other two. A second
//! such pair in the same house then lacks those, and holds its own other two, and so on.

use std::ops::ControlFlow;

use super::ring::pair_beside;
use crate::grid::{Candidates, Cells, Digits, Position};
use crate::patterns::evidence::{Link, VirusChain};
use crate::patterns::finding::Evidence;
use crate::patterns::sink::Sink;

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
