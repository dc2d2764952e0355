//! Reads chains, written node by node or in Eureka notation.

use anyhow::{Context, Result, bail, ensure};

use crate::grid::{Candidate, Cell, Digit};
use crate::techniques::{Chain, Inference, Step};

/// No chain has a candidate more than twice.
const MOST_NODES: usize = 2 * 729;

fn is_label(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'i', b')'])
}

/// Whether a step's chains begin with this word.
pub(super) fn begins(word: &str) -> bool {
    is_label(word) || matches!(word.as_bytes(), [b'+' | b'-' | b'(', b'1'..=b'9', ..])
}

/// `within` begins the numbers of the `nested` steps.
pub(super) fn read(words: &[&str], nested: &[Step], within: &str) -> Result<Vec<Chain>> {
    let mut chains: Vec<Chain> = Vec::new();
    for words in words.split(|word| is_label(word)).filter(|words| !words.is_empty()) {
        ensure!(chains.len() < 9, "it has more than nine chains");
        let inferences = match words[0].starts_with('(') {
            true => eureka(&words.concat())?,
            false => nodes(&words.join(" "), chains.first(), nested, within)?,
        };
        chains.push(Chain { inferences });
    }
    Ok(chains)
}

fn inference(candidate: Candidate, holds: bool, after: Vec<usize>) -> Inference {
    Inference { candidate, holds, after, by: None, nested: None }
}

fn literal(word: &str) -> Result<(Candidate, bool)> {
    let candidate = word.strip_prefix(['+', '-']).and_then(|candidate| candidate.parse().ok());
    let shown = || word.chars().take(20).collect::<String>();
    Ok((
        candidate.with_context(|| format!("{:?} is not a node such as +3r7c9", shown()))?,
        word.starts_with('+'),
    ))
}

/// A chain with the same assumption as the `first` goes on from all that one's nodes.
fn nodes(mut text: &str, first: Option<&Chain>, nested: &[Step], within: &str) -> Result<Vec<Inference>> {
    let (mut all, mut before) = (Vec::<Inference>::new(), None);
    while !text.is_empty() {
        ensure!(all.len() < 2 * MOST_NODES, "a chain has too many nodes");
        let (word, rest) = text.split_at(text.find([' ', '[']).unwrap_or(text.len()));
        let (brackets, rest) = match rest.strip_prefix('[') {
            Some(rest) => rest
                .split_once(']')
                .map(|(own, rest)| (Some(own), rest))
                .context("a bracket is not closed")?,
            None => (None, rest),
        };
        let (candidate, holds) = literal(word)?;
        let mut node = inference(candidate, holds, Vec::from_iter(before));
        if let Some(mut premises) = brackets {
            if let Some((name, rest)) = premises.split_once(':') {
                node.nested =
                    name.strip_prefix(within).and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
                let inner = node.nested.and_then(|place| nested.get(place));
                (node.by, premises) = (
                    Some(inner.with_context(|| format!("{word} has no nested step {name}"))?.technique),
                    rest,
                );
            }
            let place = |premise| {
                let own = literal(premise)?;
                let place = all.iter().position(|known| (known.candidate, known.holds) == own);
                place.with_context(|| format!("{word} rests on {premise}, which is not before it"))
            };
            node.after = premises.split_whitespace().map(place).collect::<Result<_>>()?;
        }
        text = rest.trim_start();
        before = Some(all.len());
        match first
            .filter(|first| all.is_empty() && !text.is_empty() && first.inferences.first() == Some(&node))
        {
            Some(first) => all.clone_from(&first.inferences),
            None => all.push(node),
        }
    }
    Ok(all)
}

/// Such as `(5)r1c1=r1c3-(5=9)r3c3`, without spaces. A node is true after `=`, and before `-`.
fn eureka(text: &str) -> Result<Vec<Inference>> {
    let (mut rest, is_loop) = text.strip_suffix("-loop").map_or((text, false), |rest| (rest, true));
    let (mut candidates, mut links) = (Vec::<Candidate>::new(), String::new());
    let wrong = |rest: &str| {
        format!("{:?} is not Eureka, such as (5=9)r3c3", rest.chars().take(20).collect::<String>())
    };
    loop {
        let (digits, place) = match rest.strip_prefix('(') {
            Some(inner) => inner.split_once(')').with_context(|| wrong(rest))?,
            None => ("", rest),
        };
        let (cell, later) = place.split_at(place.find(['-', '=']).unwrap_or(place.len()));
        let cell: Cell = cell.parse().ok().with_context(|| wrong(rest))?;
        links.extend(digits.matches(['-', '=']));
        for digit in digits.split(['-', '=']) {
            let digit: Option<Digit> =
                if digits.is_empty() { candidates.last().map(|last| last.digit) } else { digit.parse().ok() };
            candidates.push(Candidate { cell, digit: digit.with_context(|| wrong(rest))? });
        }
        let Some((link, later)) = later.split_at_checked(1) else { break };
        (links, rest) = (links + link, later);
    }
    let starts_true = !links.starts_with('=');
    if links.contains("--") || links.contains("==") || is_loop && (starts_true || !links.ends_with('=')) {
        bail!("its strong and weak links do not alternate");
    }
    ensure!(candidates.len() <= MOST_NODES, "a chain has too many nodes");
    // A loop is closed by the weak link from its last node.
    let start = candidates.last().copied().filter(|_| is_loop);
    let node = |(place, candidate): (usize, Candidate)| {
        inference(
            candidate,
            place.is_multiple_of(2) == (starts_true || is_loop),
            Vec::from_iter(place.checked_sub(1)),
        )
    };
    Ok(start.into_iter().chain(candidates).enumerate().map(node).collect())
}
