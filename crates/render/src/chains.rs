//! Chains as text: node by node, or in the forum's Eureka notation.

use trawl_engine::techniques::{Chain, Inference, Step};
use trawl_engine::words::spaced;

use crate::path::in_short;

/// How the chains that have no branches are written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Notation {
    Nodes,
    Eureka,
}

fn literal(node: &Inference) -> String {
    format!("{}{}", if node.holds { '+' } else { '-' }, node.candidate)
}

/// A node lists its premises unless that is just the one before it. The nodes that `told` has are left
/// out, but for the first and the last. `within` begins the numbers of its nested steps.
fn nodes(chain: &Chain, told: Option<&Chain>, within: &str) -> String {
    let all = &chain.inferences;
    let is_told = |node: &Inference| {
        let mut known = told.into_iter().flat_map(|told| &told.inferences);
        known.any(|known| (known.candidate, known.holds) == (node.candidate, node.holds))
    };
    let is_shown =
        |&(place, node): &(usize, &Inference)| place == 0 || place + 1 == all.len() || !is_told(node);
    let mut before = 0;
    spaced(all.iter().enumerate().filter(is_shown).map(|(place, node)| {
        let premises = spaced(node.after.iter().map(|&earlier| literal(&all[earlier])));
        let is_next = node.after == [std::mem::replace(&mut before, place)];
        match node.nested {
            Some(nested) => format!("{}[#{within}{}: {premises}]", literal(node), nested + 1),
            None if place == 0 || is_next => literal(node),
            None => format!("{}[{premises}]", literal(node)),
        }
    }))
}

/// Such as `(5)r1c1 = r1c3 - (5=9)r3c3`. A link within a cell stands in the brackets. A digit is
/// not repeated, but at the end of a chain that has several.
fn eureka(nodes: &[Inference]) -> String {
    let (mut text, has_several_digits) =
        (String::new(), nodes.iter().any(|node| node.candidate.digit != nodes[0].candidate.digit));
    let mut before: Option<&Inference> = None;
    for cell in nodes.chunk_by(|one, other| one.candidate.cell == other.candidate.cell) {
        let link = |node: &Inference| if node.holds { '=' } else { '-' };
        text.extend(before.map(|_| format!(" {} ", link(&cell[0]))));
        let is_last = cell.last().zip(nodes.last()).is_some_and(|(own, last)| std::ptr::eq(own, last));
        if before.is_none() || cell.len() > 1 || is_last && has_several_digits {
            let later: String =
                cell[1..].iter().map(|node| format!("{}{}", link(node), node.candidate.digit)).collect();
            text += &format!("({}{later})", cell[0].candidate.digit);
        }
        text += &cell[0].candidate.cell.to_string();
        before = cell.last();
    }
    text
}

/// One chain by itself. The forum leaves out the candidate that it removes, and marks a cycle as a loop.
fn eureka_alone(chain: &Chain) -> String {
    match &chain.inferences[..] {
        [first, inner @ .., last] if first.holds && !last.holds => eureka(inner),
        [first, rest @ ..] if first.holds => format!("{} - loop", eureka(rest)),
        all => eureka(all),
    }
}

/// A line for each chain. The second side of a contradiction does not repeat the first.
fn cases(step: &Step, notation: Notation, within: &str) -> Vec<String> {
    // In Eureka, a node by itself is true.
    let is_eureka = |chain: &Chain| {
        notation == Notation::Eureka && chain.is_straight() && chain.inferences.iter().any(|node| node.holds)
    };
    let start = |chain: &Chain| chain.inferences.first().map(literal);
    let case = |(label, chain): (char, &Chain)| {
        let told = step.chains.first().filter(|first| label != 'a' && start(first) == start(chain));
        format!(
            "{label}) {}",
            if is_eureka(chain) { eureka(&chain.inferences) } else { nodes(chain, told, within) }
        )
    };
    match &step.chains[..] {
        [only] if is_eureka(only) => vec![eureka_alone(only)],
        [only] => vec![nodes(only, None, within)],
        all => ('a'..).zip(all).map(case).collect(),
    }
}

/// A nested step, and under it its own lines.
fn nested_lines(step: &Step, notation: Notation, number: &str) -> Vec<String> {
    let own = lines_within(step, notation, &format!("{number}.")).into_iter().map(|line| format!("  {line}"));
    [format!("#{number} {}", in_short(step))].into_iter().chain(own).collect()
}

fn lines_within(step: &Step, notation: Notation, within: &str) -> Vec<String> {
    let nested = (1..)
        .zip(&step.nested)
        .flat_map(|(number, own)| nested_lines(own, notation, &format!("{within}{number}")));
    cases(step, notation, within).into_iter().chain(nested).collect()
}

/// A step's chains, then the steps that they nest. What belongs to one of those is indented.
pub(crate) fn lines(step: &Step, notation: Notation) -> Vec<String> {
    lines_within(step, notation, "")
}

/// One chain of a step, whole.
pub(crate) fn case(step: &Step, index: usize) -> String {
    nodes(&step.chains[index], None, "")
}

/// The lines of the nested steps that one chain uses.
pub(crate) fn nested(step: &Step, case: usize) -> Vec<String> {
    let is_used = |place: &usize| step.chains[case].inferences.iter().any(|node| node.nested == Some(*place));
    let lines = |place: usize| nested_lines(&step.nested[place], Notation::Nodes, &(place + 1).to_string());
    (0..step.nested.len()).filter(is_used).flat_map(lines).collect()
}
