//! Chains as a step shows them.

use super::branch::Cause;
use super::forcing::{End, Forcing, Kind, Proof};
use super::net::{Literal, Net, State};
use super::simple::{Simple, SimpleChains};
use crate::grid::{Constraint, Houses};
use crate::techniques::marked::constraint;
use crate::techniques::step::{Chain, Inference, Why};

fn why(chains: Vec<Chain>, houses: Houses, reason: String) -> Why {
    let candidates = chains.iter().flat_map(|chain| &chain.inferences).map(|node| node.candidate).collect();
    Why { chains, ..Why::new(candidates, houses, reason) }
}

fn truth(on: bool) -> &'static str {
    if on { "true" } else { "false" }
}

pub(super) fn simple<const W: usize>(net: &Net<W>, search: &SimpleChains<W>, chain: &Simple<W>) -> Why {
    let Literal { id, on } = chain.start;
    let hops = search.path(chain).flat_map(|hop| [Literal::off(hop.off), Literal::on(hop.on)]);
    let (first, last) = (on.then_some(chain.start), (on && !chain.is_cycle()).then_some(Literal::off(id)));
    let inference = |(place, literal): (usize, Literal)| Inference {
        candidate: net.candidate(literal.id),
        holds: literal.on,
        after: place.checked_sub(1).into_iter().collect(),
        by: None,
    };
    let inferences = first.into_iter().chain(hops).chain(last).enumerate().map(inference).collect();
    let (start, nodes) = (net.candidate(id), chain.nodes);
    let reason = match chain.is_cycle() {
        true => format!(
            "Round a cycle of {nodes} candidates through {start} every second one is true, \
             so what sees one of each half is false."
        ),
        false => {
            format!("If {start} were {}, a chain of {nodes} nodes would make it {}.", truth(on), truth(!on))
        }
    };
    why(vec![Chain { inferences }], Houses::none(), reason)
}

fn chain<const W: usize>(net: &Net<W>, state: &State<W>, end: End<'_, W>) -> Chain {
    fn add<const W: usize>(
        net: &Net<W>,
        state: &State<W>,
        (branch, literal, node): End<'_, W>,
        chain: &mut Chain,
    ) -> usize {
        let (candidate, holds) = (net.candidate(literal.id), literal.on);
        if let Some(place) =
            chain.inferences.iter().position(|known| (known.candidate, known.holds) == (candidate, holds))
        {
            return place;
        }
        let mut after = Vec::new();
        branch.parents(net, state.alive, literal, node, |parent| {
            after.push(add(net, state, (branch, parent, branch.node(parent)), chain));
        });
        after.sort_unstable();
        let by = match branch.causes[usize::from(node.cause)] {
            Cause::Inner { technique, .. } => Some(technique),
            _ => None,
        };
        chain.inferences.push(Inference { candidate, holds, after, by });
        chain.inferences.len() - 1
    }
    let mut chain = Chain { inferences: Vec::new() };
    add(net, state, end, &mut chain);
    chain
}

pub(super) fn forcing<const W: usize>(
    net: &Net<W>,
    state: &State<W>,
    search: &Forcing<W>,
    proof: &Proof,
) -> Why {
    let ends = search.ends(net, state, proof);
    let (candidate, is) = (net.candidate(proof.conclusion.id), truth(proof.conclusion.on));
    let mut houses = Houses::none();
    let argument = match proof.kind {
        Kind::EitherWay(id) => format!("Whether {} is true or false, {candidate} is {is}", net.candidate(id)),
        Kind::Cases(set) => match constraint(set) {
            Constraint::Cell(cell) => format!("Whichever digit {cell} holds, {candidate} is {is}"),
            Constraint::House(house, digit) => {
                houses.insert(house);
                format!("Wherever {digit} goes in {}, {candidate} is {is}", house.name())
            }
        },
        Kind::Contradiction => {
            let (were, torn) = (truth(!proof.conclusion.on), net.candidate(ends[0].1.id));
            format!("If {candidate} were {were}, {torn} would be both true and false")
        }
    };
    let chains = ends.into_iter().map(|end| chain(net, state, end)).collect();
    why(chains, houses, format!("{argument}, by chains of {} nodes in all.", proof.nodes))
}
