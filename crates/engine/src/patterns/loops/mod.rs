//! V, SK, domino and six-box loops.
//!
//! ```text
//!     . a . | . d .       x  pivot, a solved cell
//!     b x b | c x c
//!     . a . | . d .       The pairs a to h form a ring. Its open cells need as many digits as the
//!     ------+------       links can give, each once at most. So every link digit is used in the
//!     . h . | . e .       ring, and leaves the rest of its house.
//!     g x g | f x f
//!     . h . | . e .
//! ```

mod links;
mod pairs;
mod ring;
mod scenarios;
mod virus;

use std::ops::ControlFlow;

pub use pairs::{Link, Loop};
use ring::Ring;
pub use scenarios::{LoopScenarios, PairScenarios};
pub use virus::VirusChain;
pub(super) use virus::virus_chains;

use super::Evidence;
use super::context::Context;
use super::sink::Sink;
use crate::grid::{Candidates, Digits};

pub(super) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    ring::each_ring(context.position(), |ring| report(context, ring, sink))
}

fn report(context: &Context<'_>, ring: &Ring, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    let Some(covers) = links::least_covers(ring) else {
        return ControlFlow::Continue(());
    };
    let domino = if ring.is_rectangle() { Evidence::DominoLoop } else { Evidence::SixBoxLoop };
    let splits = links::v_splits(ring);
    let (pattern, links): (fn(_) -> _, Vec<Digits>) =
        match (splits.iter().find(|links| links::is_sk(links)), splits.first()) {
            (Some(links), _) => (Evidence::SkLoop, links.clone()),
            (None, Some(links)) => (Evidence::VLoop, links.clone()),
            (None, None) => (domino, covers.first_links()),
        };
    let mut removed: Candidates = ring.eliminations(position, &links);
    sink.put(pattern(ring.evidence(&links)), removed)?;
    if !splits.is_empty() && sink.wants_all() {
        scenarios::study(position, ring.evidence(&links), &removed, sink)?;
    }
    // A digit may be linked in more than one way, and each way removes it from other houses.
    for links in covers.variations_of(&links) {
        let eliminations = ring.eliminations(position, &links);
        if !(eliminations - removed).is_empty() {
            removed |= eliminations;
            sink.put(domino(ring.evidence(&links)), eliminations)?;
        }
    }
    ControlFlow::Continue(())
}
