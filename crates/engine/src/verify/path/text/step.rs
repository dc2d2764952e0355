//! Reads a step of the ladder, or a run of basics.

use anyhow::{Context, Result, bail, ensure};

use super::chains;
use crate::grid::{Candidates, Cells, Houses};
use crate::techniques::{Rating, Step, Technique};
use crate::verify::path::Entry;
use crate::verify::typed::{Claims, Post, Printed, Statement, has_claim};
use crate::words::spaced;

/// Steps nest no deeper than patterns in chains in chains in chains.
const DEEPEST: usize = 3;

/// Text has `7.2` before the technique, and a post has `(7.2)` after it.
fn rating(word: &str) -> Option<Rating> {
    word.trim_matches(['(', ')']).parse().ok().filter(|_| word.contains('.') && !word.ends_with('.'))
}

fn technique(text: &str) -> Option<(Technique, &str)> {
    let fitting = Technique::ALL.iter().filter_map(|&own| Some((own, text.strip_prefix(own.title())?)));
    fitting.min_by_key(|(_, rest)| rest.len())
}

/// The line without its rating, and that rating.
fn unrated(line: &str) -> (String, Option<Rating>) {
    (spaced(line.split(' ').filter(|word| rating(word).is_none())), line.split(' ').find_map(rating))
}

pub(super) fn is_heading(line: &str) -> bool {
    let (line, rating) = unrated(line);
    let goes_on = |(_, rest): (Technique, &str)| rest.contains("=>") || rest.starts_with(" in r");
    rating.is_some() && technique(&line).is_some_and(goes_on)
}

/// Such as `r4c2=5, r4c23<>7`.
pub(super) fn effects(text: &str) -> Result<Claims> {
    let mut claims = Claims::default();
    claims.add(text)?;
    Ok(claims)
}

/// Such as `Naked pair 17 in r1c46 => r1c5<>17`. The digits, if it has them, begin its reason.
fn heading(line: &str) -> Result<Step> {
    let (line, rating) = unrated(line);
    let (technique, rest) = technique(&line).with_context(|| format!("{line:?} begins with no technique"))?;
    let (pattern, claims) = rest.split_once("=>").context("it has no `=>` before its effects")?;
    let ((digits, cells), claims) = (pattern.split_once(" in ").unwrap_or((pattern, "")), effects(claims)?);
    Ok(Step {
        technique,
        rating: rating.unwrap_or(technique.rating()),
        cells: cells.split_whitespace().map(str::parse::<Cells>).collect::<Result<_, _>>()?,
        houses: Houses::none(),
        candidates: Candidates::default(),
        placements: claims.placed,
        eliminations: claims.removed,
        reason: digits.trim().into(),
        chains: Vec::new(),
        nested: Vec::new(),
        finding: None,
    })
}

/// The heading, which may run over several lines, and the lines after it.
fn with_heading<'a>(lines: &'a [&'a str]) -> Result<(Step, &'a [&'a str])> {
    let arrow = lines.iter().position(|line| line.contains("=>")).unwrap_or(0);
    let goes_on = |line: &&&str| line.ends_with(',') || line.ends_with("=>");
    let count = (arrow + lines[arrow..].iter().take_while(goes_on).count() + 1).min(lines.len());
    Ok((heading(&lines[..count].join(" "))?, &lines[count..]))
}

pub(super) fn read(lines: &[&str]) -> Result<Entry> {
    let (step, body) = with_heading(lines)?;
    if step.technique.is_exotic() {
        return Ok(Entry::Step(Box::new(step), Some(Box::new(pattern(body)?))));
    }
    Ok(Entry::Step(Box::new(with_body(step, body, "#")?), None))
}

pub(super) fn begins_pattern(line: &str) -> bool {
    Printed::titled(line).is_some() || line.contains(" Truths = {")
}

/// A finding as `show` prints it, from its title or its truths on.
fn pattern(lines: &[&str]) -> Result<Statement> {
    let start = lines.iter().position(|line| begins_pattern(line)).context("its pattern is not given")?;
    ensure!(!has_claim(&lines[..start].join(" ")), "its reason has effects of its own");
    let Post { statements, loose, .. } =
        Post::read(&lines[start..].join("\n  ")).map_err(|(_, cause)| cause)?;
    match <[_; 1]>::try_from(statements) {
        Ok([(_, statement)]) if loose.is_empty() => Ok(statement),
        _ => bail!("it should have one pattern, and no other effects"),
    }
}

/// Adds its reason, its chains, and the nested steps whose numbers begin with `within`.
fn with_body(mut step: Step, lines: &[&str], within: &str) -> Result<Step> {
    ensure!(within.matches('.').count() <= DEEPEST, "its steps are nested too deeply");
    let number = |line: &str| line.strip_prefix(within)?.split_once(' ')?.0.parse::<usize>().ok();
    let (own, nested) =
        lines.split_at(lines.iter().position(|line| number(line).is_some()).unwrap_or(lines.len()));
    for lines in nested.chunk_by(|_, next| number(next).is_none()) {
        let name = format!("{within}{}", step.nested.len() + 1);
        let first =
            lines[0].strip_prefix(&format!("{name} ")).with_context(|| format!("{name} should come next"))?;
        let lines = [&[first], &lines[1..]].concat();
        let inner =
            with_heading(&lines).and_then(|(inner, body)| with_body(inner, body, &format!("{name}.")));
        step.nested.push(inner?);
    }
    let words: Vec<&str> = own.iter().flat_map(|line| line.split(' ')).collect();
    let start = words.iter().position(|word| step.technique.has_chains() && chains::begins(word));
    let (reason, chains) = words.split_at(start.unwrap_or(words.len()));
    step.reason = spaced([step.reason.as_str()].iter().chain(reason));
    ensure!(!has_claim(&step.reason), "its reason has effects of its own");
    ensure!(!chains.is_empty() || !step.technique.has_chains(), "its chains should come right under it");
    // The forum often ends a chain with its effects.
    let (chains, again) =
        chains.split_at(chains.iter().position(|&word| word == "=>").unwrap_or(chains.len()));
    let Claims { removed, placed } = effects(&again.join(" "))?;
    let others = (removed - step.eliminations) | (placed - step.placements);
    ensure!(others.is_empty(), "{others} comes after its chain, but not in its heading");
    step.chains = chains::read(chains, &step.nested, within)?;
    Ok(step)
}

/// Such as `r3c4=2, r4c1=2; Pointing 8 in r2c12 => r2c4<>8`.
pub(super) fn basics(text: &str) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for part in text.trim_end_matches('.').split(';').map(str::trim) {
        if part.contains("=>") {
            entries.push(Entry::Step(Box::new(heading(part)?), None));
            continue;
        }
        for single in part.split(',') {
            let Claims { placed, removed } = effects(single)?;
            ensure!(removed.is_empty(), "{:?} has no pattern", single.trim());
            entries.extend(placed.iter().map(Entry::Single));
        }
    }
    Ok(entries)
}
