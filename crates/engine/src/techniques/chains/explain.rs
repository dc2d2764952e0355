//! Chains as a step shows them.

use super::bits::Bits;
use super::branch::{Cause, Mode};
use super::forcing::{End, Forcing, Kind, Proof};
use super::length;
use super::nested::Nested;
use super::net::{Literal, Net, State};
use super::simple::{Simple, SimpleChains};
use crate::grid::{Constraint, Houses};
use crate::techniques::marked::constraint;
use crate::techniques::step::{Chain, Hint, Inference, Why};

fn of_length(mut hint: Hint<'_>, nodes: u32) -> Hint<'_> {
    (hint.rating, hint.nodes) = (hint.rating.plus(length::tenths(nodes)), nodes);
    hint
}

pub(super) fn simple_hint<'a, const W: usize>(
    net: &Net<W>,
    chain: &Simple<W>,
    why: &'a dyn Fn() -> Why,
) -> Hint<'a> {
    let hint = match chain.start {
        Literal { id, on: false } => Hint::placing(chain.technique, net.candidate(id), why),
        _ => Hint::removing(chain.technique, net.named(chain.removes), why),
    };
    of_length(hint, chain.nodes)
}

pub(super) fn forcing_hint<'a, const W: usize>(
    net: &Net<W>,
    mode: Mode,
    proof: &Proof,
    why: &'a dyn Fn() -> Why,
) -> Hint<'a> {
    let (technique, candidate) = (proof.technique(mode), net.candidate(proof.conclusion.id));
    let hint = match proof.conclusion.on {
        true => Hint::placing(technique, candidate, why),
        false => Hint::removing(technique, [candidate].into_iter().collect(), why),
    };
    of_length(hint, proof.nodes)
}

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
        nested: None,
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

/// Adds a node to a chain after all that leads up to it, and returns its place.
fn add<const W: usize>(
    nested: &mut Nested<'_, W>,
    (branch, literal, node): End<'_, W>,
    chain: &mut Chain,
) -> usize {
    let (net, state) = (nested.net, nested.source);
    let (candidate, holds) = (net.candidate(literal.id), literal.on);
    if let Some(place) =
        chain.inferences.iter().position(|known| (known.candidate, known.holds) == (candidate, holds))
    {
        return place;
    }
    let (mut parents, mut by, mut place) = (Vec::new(), None, None);
    if let Cause::Inner { technique, premises, signature, .. } = branch.causes[usize::from(node.cause)] {
        let (own, premises) = nested.add(technique, signature, branch.gone_before(net, premises), literal.id);
        (by, place) = (Some(technique), Some(own));
        parents.extend(premises.iter().map(Literal::off));
    } else {
        branch.parents(net, state.alive, literal, node, |parent| parents.push(parent));
    }
    let mut after: Vec<usize> =
        parents.into_iter().map(|parent| add(nested, (branch, parent, branch.node(parent)), chain)).collect();
    after.sort_unstable();
    chain.inferences.push(Inference { candidate, holds, after, by, nested: place });
    chain.inferences.len() - 1
}

/// With the support of the steps that it nests.
pub(super) fn forcing<const W: usize>(
    net: &Net<W>,
    state: &State<W>,
    search: &Forcing<W>,
    proof: &Proof,
) -> (Why, Bits<W>) {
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
    let mut nested = Nested::new(net, state);
    let chain = |end| {
        let mut chain = Chain { inferences: Vec::new() };
        add(&mut nested, end, &mut chain);
        chain
    };
    let mut chains: Vec<Chain> = ends.into_iter().map(chain).collect();
    let (support, nested) = (nested.support, nested.in_order_of_use(&mut chains));
    let reason = format!("{argument}, by chains of {} nodes in all.", proof.nodes);
    (Why { nested, ..why(chains, houses, reason) }, support)
}
