//! Checks chains node by node, and what they prove together.

use super::named::{Named, candidates_in};
use super::step::{by_the_rules, covers, is_whole};
use super::{counts, members};
use crate::grid::{Candidate, Candidates, Constraint, Digits, Position};
use crate::techniques::{Chain, Group, Inference, Step, Technique};
use crate::verify::Rejection;
use crate::verify::plain::linked;
use crate::verify::typed::Claims;

/// A step may ask for any amount of work, by nesting. None of ours comes near this many nodes.
const MOST_NODES: u64 = 2_000_000;

/// A candidate, and whether it is true.
type Literal = (Candidate, bool);

fn literal(node: &Inference) -> Literal {
    (node.candidate, node.holds)
}

fn opposite((candidate, holds): Literal) -> Literal {
    (candidate, !holds)
}

fn written((candidate, holds): Literal) -> String {
    format!("{}{candidate}", if holds { '+' } else { '-' })
}

pub(super) fn proven(position: &Position, step: &Step, work: &mut u64) -> Result<Claims, Rejection> {
    let mut ends = Vec::new();
    for chain in &step.chains {
        let (Some(first), Some(last)) = (chain.inferences.first(), chain.inferences.last()) else {
            return Err(Rejection("a chain has no node".into()));
        };
        require!(first.after.is_empty() && first.by.is_none(), "a chain should begin with its assumption");
        for place in 0..chain.inferences.len() {
            *work += 1;
            require!(*work <= MOST_NODES, "it takes too long to check");
            node(position, step, chain, place, work)?;
        }
        ends.push([first, last].map(literal));
    }
    is_of_its_kind(step)?;
    let cases = cases(position, step, &ends)?;
    let by_all = |of: &dyn Fn(Literal, Candidate) -> bool| {
        let follows =
            |candidate: &Candidate| cases.iter().all(|case| case.iter().any(|&own| of(own, *candidate)));
        (step.eliminations | step.placements).iter().filter(follows).collect()
    };
    is_told_right(step, &ends)?;
    Ok(Claims {
        removed: by_all(&|(own, holds), candidate| {
            if holds { linked(own, candidate) } else { own == candidate }
        }),
        placed: by_all(&|own, candidate| own == (candidate, true)),
    })
}

fn node(
    position: &Position,
    step: &Step,
    chain: &Chain,
    place: usize,
    work: &mut u64,
) -> Result<(), Rejection> {
    let own @ Inference { candidate, holds, after, by, nested } = &chain.inferences[place];
    let name = written(literal(own));
    require!(position.candidates().contains(*candidate), "there is no candidate {candidate}");
    require!(after.iter().all(|&earlier| earlier < place), "{name} rests on a node that is not before it");
    let premises: Vec<&Inference> = after.iter().map(|&earlier| &chain.inferences[earlier]).collect();
    let gone: Candidates = premises.iter().map(|premise| premise.candidate).collect();
    let are_false = premises.iter().all(|premise| !premise.holds);
    let follows = match (by.is_some() || nested.is_some(), holds) {
        _ if place == 0 => true,
        // A weak link: a true candidate makes its rivals false.
        (false, false) => {
            matches!(premises[..], [premise] if premise.holds && linked(premise.candidate, *candidate))
        }
        // A strong link: it is the last of a cell, or of a digit in a house.
        (false, true) => {
            let others = |set| members(position, set).into_iter().filter(|other| other != candidate);
            are_false && Constraint::around(*candidate).into_iter().any(|set| others(set).eq(gone.iter()))
        }
        (true, _) => {
            let inner = nested.and_then(|nested| step.nested.get(nested));
            let inner = inner.filter(|inner| {
                Some(inner.technique) == *by && inner.technique.rating() < step.technique.rating()
            });
            let inner =
                inner.ok_or_else(|| Rejection(format!("{name} lacks a nested step of an easier kind")))?;
            let mut left = position.clone();
            left.eliminate(&gone);
            let within = |reason| Rejection(format!("the nested step that gives {name} fails: {reason}"));
            let proven = by_the_rules(&left, inner, work).map_err(within)?;
            covers(&proven, inner.eliminations - gone, inner.placements)
                .and(is_whole(&left, inner))
                .map_err(within)?;
            let removes = inner.eliminations.contains(*candidate)
                || inner.placements.iter().any(|placed| linked(placed, *candidate));
            are_false && !holds && removes && !gone.contains(*candidate)
        }
    };
    let premises: Vec<String> = premises.into_iter().map(literal).map(written).collect();
    require!(
        follows,
        "{name} does not follow from {}",
        if premises.is_empty() { "nothing".into() } else { premises.join(" ") }
    );
    Ok(())
}

/// That its other fields and its sentence speak of these chains.
fn is_told_right(step: &Step, ends: &[[Literal; 2]]) -> Result<(), Rejection> {
    let nodes: Candidates =
        step.chains.iter().flat_map(|chain| &chain.inferences).map(|node| node.candidate).collect();
    require!(
        step.candidates.is_empty() || step.candidates == nodes,
        "its candidates are not those of its chains"
    );
    let told = ends.iter().flatten().map(|end| end.0).collect::<Candidates>() | step.eliminations;
    let strays = candidates_in(&step.reason) - if is_cycle(step) { nodes } else { told };
    require!(strays.is_empty(), "it names {strays}, outside its argument");
    let words: Vec<&str> = step.reason.split([' ', ',', '.']).collect();
    for words in words.windows(4).filter(|words| matches!(words[2], "true" | "false") && words[3] != "or") {
        let holds = words[2] == "true";
        let is_right = match (words[0].parse(), words[1]) {
            // Eureka leaves out the assumption of a chain that removes it.
            (Ok(own), "were") => {
                ends.iter().any(|end| end[0] == (own, holds)) || holds && step.eliminations.contains(own)
            }
            (Ok(own), "is") => ends.iter().all(|end| end[1] == (own, holds)),
            (_, "it") => holds == step.eliminations.is_empty(),
            _ => true,
        };
        require!(is_right, "its sentence says \"{}\", and its chains do not", words[..3].join(" "));
    }
    let houses = counts::houses(ends.iter().flat_map(|[first, _]| Constraint::around(first.0)));
    Named::of(step).within(Named { cells: (nodes | told).cells(), digits: Digits::ALL, houses })
}

fn is_cycle(step: &Step) -> bool {
    matches!(step.technique, Technique::XCycle | Technique::YCycle | Technique::MixedCycle)
}

/// That its chains take no freedom which its technique lacks.
fn is_of_its_kind(step: &Step) -> Result<(), Rejection> {
    use Technique::*;
    let technique = step.technique;
    let nodes = || step.chains.iter().flat_map(|chain| &chain.inferences);
    let is_simple = technique.group() == Group::Chains;
    require!(
        is_simple == (step.chains.len() == 1),
        "{technique}: it should have {}",
        if is_simple { "one chain" } else { "several chains" }
    );
    let may_branch = !is_simple && !matches!(technique, CellForcing | HouseForcing);
    require!(may_branch || step.chains.iter().all(Chain::is_straight), "{technique}: a chain may not branch");
    let digits: Digits = nodes().map(|node| node.candidate.digit).collect();
    require!(
        digits.len() == 1 || !matches!(technique, XCycle | XChain | Nishio),
        "{technique}: it may have only one digit"
    );
    require!(
        step.nested.is_empty() || technique.rating() >= DynamicPlus.rating(),
        "{technique}: it may nest nothing"
    );
    let is_used = |place| nodes().any(|node| node.nested == Some(place));
    require!((0..step.nested.len()).all(is_used), "no node rests on one of its nested steps");
    Ok(())
}

/// Sets of literals, such that all the literals of at least one set hold. `ends` are each chain's first and last.
fn cases(position: &Position, step: &Step, ends: &[[Literal; 2]]) -> Result<Vec<Vec<Literal>>, Rejection> {
    let lasts = || ends.iter().map(|&[_, last]| vec![last]).collect();
    match *ends {
        // Either the start is true, and so all that follows, or it is false, and the loop runs backwards.
        [[first, last]] if is_cycle(step) => {
            let nodes = &step.chains[0].inferences;
            require!(first == last && nodes.len() > 1, "the cycle does not close");
            Ok(vec![nodes.iter().map(literal).collect(), nodes.iter().map(literal).map(opposite).collect()])
        }
        [[first, last]] => Ok(vec![vec![opposite(first)], vec![last]]),
        [[first, last], [other, end]] if first == other => {
            require!(
                last == opposite(end),
                "{} and {} do not contradict each other",
                written(last),
                written(end)
            );
            Ok(vec![vec![opposite(first)]])
        }
        [[first, _], [other, _]] if first == opposite(other) => Ok(lasts()),
        [[(first, _), _], ..] => {
            let mut assumed: Vec<Literal> = ends.iter().map(|&[first, _]| first).collect();
            assumed.sort_unstable();
            let are_all =
                |set| members(position, set).into_iter().map(|each| (each, true)).eq(assumed.iter().copied());
            require!(
                Constraint::around(first).into_iter().any(are_all),
                "its cases are not all those of a cell, or of a digit in a house"
            );
            Ok(lasts())
        }
        [] => Err(Rejection("it has no chain".into())),
    }
}
