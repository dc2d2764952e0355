//! Berthier's chains and ratings as text.

use trawl_engine::braids::{
    BraidRating, Chain, HIGHEST_LEVEL, Link, Path, Right, Scale, Single, Step, Variable,
};
use trawl_engine::grid::{Candidate, Constraint};
use trawl_engine::techniques::{Locked, LockedKind};
use trawl_engine::words::spaced;

use crate::path::{self, NOTHING_TO_SOLVE};
use crate::text::{eliminations, pencil_marks};

/// What a code of `rate --format` stands for on the scale of braids.
pub fn code(rating: Option<BraidRating>, code: char) -> Option<String> {
    let rated = || Some((rating?.depth, rating?.length.ok()?));
    let text = match code {
        'd' => rating.map(|rating| rating.depth.to_string()),
        'r' => rated().map(|(_, length)| length.to_string()),
        'R' => rated().map(|(depth, length)| format!("B{length}{}", "B".repeat(depth.saturating_sub(1)))),
        _ => return None,
    };
    Some(text.unwrap_or_else(|| "null".into()))
}

/// The same on other scales, with a value for each. A puzzle that could not be rated has none.
pub fn code_on(scales: &[Scale], values: &[Option<usize>], code: char) -> Option<String> {
    let word = |(at, scale): (usize, &Scale)| match values.get(at).copied().flatten() {
        Some(value) if code == 'R' => scale.named(value),
        Some(value) => value.to_string(),
        None => "null".into(),
    };
    matches!(code, 'r' | 'R').then(|| spaced(scales.iter().enumerate().map(word)))
}

/// The steps, numbered. A chain has a line for each of its variables.
pub fn steps(steps: &[Step]) -> String {
    (1..)
        .zip(steps)
        .map(|(number, each)| format!("{number:>3}. {}\n", lines(each).join("\n       ")))
        .collect()
}

/// How a path ends.
pub fn ending(scale: &Scale, Path { rating, steps, end }: &Path) -> String {
    let count = path::steps(steps.len());
    let name = scale.chains().map_or("level".into(), |_| format!("{} rating", scale.symbol()));
    match rating {
        Ok(Some(_)) if steps.is_empty() => format!("{NOTHING_TO_SOLVE}.\n"),
        Ok(Some(value)) => format!("\nSolved in {count}. The {name} is {value}.\n{}\n", end.placed()),
        Ok(None) => format!(
            "\nAfter {count} none applies, so the {name} is over {HIGHEST_LEVEL}:\n\n{}",
            pencil_marks(end)
        ),
        Err(cause) => format!("\nThe path ends after {count}, for {cause}:\n\n{}", pencil_marks(end)),
    }
}

/// Its heading, and the lines under it.
pub(crate) fn lines(step: &Step) -> Vec<String> {
    let removes = eliminations(&step.eliminations());
    match step {
        Step::Single(Single { variable, candidate }) => {
            let kind = if matches!(variable, Constraint::Cell(_)) { "Naked" } else { "Hidden" };
            vec![format!("{kind} single in {variable} => {}={}", candidate.cell, candidate.digit)]
        }
        Step::Chain(chain) => {
            let name = match chain.rules.to_string().as_str() {
                "braid" => "Braid".into(),
                "whip" => "Whip".into(),
                other => other.replace("or-", "OR-"),
            };
            [vec![format!("{name} of length {} => {removes}", chain.length)], links(chain)].concat()
        }
        Step::Locked(Locked { kind, base, cover, fins, .. }) => {
            let (subset, fish) = (
                ["pair", "triple", "quad"][base.len() - 2],
                ["X-wing", "Swordfish", "Jellyfish"][base.len() - 2],
            );
            let name = match kind {
                LockedKind::NakedSubset => format!("Naked {subset}"),
                LockedKind::HiddenSubset => format!("Hidden {subset}"),
                LockedKind::Fish => fish.into(),
                LockedKind::FinnedFish => format!("Finned {}", fish.to_lowercase().replace('x', "X")),
            };
            let fins = if fins.is_empty() { String::new() } else { format!(", but for the fins {fins}") };
            vec![
                format!("{name} => {removes}"),
                format!("the candidates of {} lie in {}{fins}", spaced(base), spaced(cover)),
            ]
        }
        Step::Pattern { relation, name, digits, cells, missing, guardians } => {
            let missing = if missing.is_empty() { String::new() } else { format!(", which lack {missing}") };
            vec![
                format!("Relation #{relation} ({name}): one of {guardians} is true"),
                format!("{digits} cannot fill {cells}{missing}"),
            ]
        }
        Step::Split { relation, of, candidates, variables, guardians } => {
            let pair = |(variable, pair): (&Constraint, &[Candidate])| {
                format!("{:<4} has only {} and {}", variable.to_string(), pair[0], pair[1])
            };
            let mut lines =
                vec![format!("Relation #{relation} (split from #{of}): one of {guardians} is true")];
            lines.extend(variables.iter().zip(candidates.windows(2)).map(pair));
            lines.push(format!(
                "so if {} is true, {} is too",
                candidates[0],
                candidates[candidates.len() - 1]
            ));
            lines
        }
        Step::Guardians { relation, guardians, .. } => {
            vec![format!("Relation #{relation} has only {guardians} => {removes}")]
        }
    }
}

fn links(Chain { target, links, empty, left, length, .. }: &Chain) -> Vec<String> {
    let line = |variable: &Variable, left: &Option<Candidate>, has: String| {
        let loses = left.map(|left| format!("loses {left}, and ")).unwrap_or_default();
        format!("{:<4} {loses}has {has}", variable.to_string())
    };
    let link = |Link { variable, right, left }: &Link| match right {
        Right::Candidate(candidate) => line(variable, left, format!("only {candidate}")),
        Right::Group(group) => line(variable, left, format!("only the group {}", spaced(group))),
    };
    let counts = if *length > links.len() + 1 {
        ", and counts twice, for only the assumption kills one of its guardians"
    } else {
        ""
    };
    let ends = [format!("assume {target}"), line(empty, left, format!("nothing{counts}"))];
    [&ends[..1], &links.iter().map(link).collect::<Vec<_>>(), &ends[1..]].concat()
}
