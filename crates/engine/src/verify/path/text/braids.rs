//! Reads a step on one of Berthier's scales.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::step::effects;
use crate::braids::{Chain, Link, Right, Rules, Single, Step, Variable};
use crate::grid::{Candidate, Candidates, Cells};
use crate::techniques::{Locked, LockedKind};

const SIZES: [[&str; 2]; 3] = [["pair", "x-wing"], ["triple", "swordfish"], ["quad", "jellyfish"]];

fn rules(line: &str) -> Option<Rules> {
    line.split_once(" of length ")?.0.to_lowercase().parse().ok()
}

pub(super) fn is_chain(line: &str) -> bool {
    rules(line).is_some()
}

fn kind(line: &str) -> Option<(LockedKind, usize)> {
    let name = line.split_once(" =>")?.0.to_lowercase();
    let (first, last) = name.split_once(' ').unwrap_or(("", &name));
    let kind = match first {
        "naked" => LockedKind::NakedSubset,
        "hidden" => LockedKind::HiddenSubset,
        "finned" => LockedKind::FinnedFish,
        _ => LockedKind::Fish,
    };
    Some((kind, 2 + SIZES.iter().position(|names| names.contains(&last))?))
}

pub(super) fn is_heading(line: &str) -> bool {
    let starts = ["Naked single in ", "Hidden single in ", "Relation #"];
    is_chain(line) || kind(line).is_some() || starts.iter().any(|start| line.starts_with(start))
}

/// What stands in a line where its form has `_`.
fn parts<'a, const N: usize>(line: &'a str, form: &str) -> Result<[&'a str; N]> {
    let mut fixed = form.split('_');
    let mut rest = fixed.next().and_then(|start| line.strip_prefix(start));
    let mut next = |end: &str| {
        let (own, later) = if end.is_empty() { (rest?, "") } else { rest?.split_once(end)? };
        rest = Some(later);
        Some(own)
    };
    let own: Option<Vec<&str>> = fixed.map(&mut next).collect();
    let own = own.filter(|_| rest == Some("")).and_then(|own| own.try_into().ok());
    own.with_context(|| format!("{:?} should read {form:?}", line.chars().take(60).collect::<String>()))
}

fn list<T: FromStr<Err: std::error::Error + Send + Sync + 'static>>(text: &str) -> Result<Vec<T>> {
    Ok(text.split(' ').map(str::parse).collect::<Result<_, _>>()?)
}

fn eliminations(text: &str) -> Result<Candidates> {
    let claims = effects(text)?;
    ensure!(claims.placed.is_empty(), "only a single places a digit");
    Ok(claims.removed)
}

pub(super) fn read(lines: &[&str]) -> Result<Step> {
    Ok(match *lines {
        [first, ..] if is_chain(first) => Step::Chain(chain(lines)?),
        [first, second] if !first.starts_with("Relation") => {
            let (kind, size) = kind(first).context("it should have one line")?;
            let ([_, removed], [base, cover]) =
                (parts(first, "_ => _")?, parts(second, "the candidates of _ lie in _")?);
            let (cover, fins) = cover.split_once(", but for the fins ").unwrap_or((cover, ""));
            let (base, cover) = (list(base)?, list(cover)?);
            ensure!(base.len() == size, "its base should have {size} variables");
            Step::Locked(Locked {
                kind,
                base,
                cover,
                fins: fins.parse()?,
                eliminations: eliminations(removed)?,
            })
        }
        [only] if only.starts_with("Relation") => {
            let [relation, guardians, removed] = parts(only, "Relation #_ has only _ => _")?;
            Step::Guardians {
                relation: relation.parse()?,
                guardians: guardians.parse()?,
                eliminations: eliminations(removed)?,
            }
        }
        [only] => {
            let [_, variable, cell, digit] = parts(only, "_ single in _ => _=_")?;
            Step::Single(Single {
                variable: variable.parse()?,
                candidate: Candidate { cell: cell.parse()?, digit: digit.parse()? },
            })
        }
        [first, second] => {
            let [relation, name, guardians] = parts(first, "Relation #_ (_): one of _ is true")?;
            let [digits, cells] = parts(second, "_ cannot fill _")?;
            let (cells, missing) = cells.split_once(", which lack ").unwrap_or((cells, ""));
            Step::Pattern {
                relation: relation.parse()?,
                name: name.into(),
                digits: digits.parse()?,
                cells: list::<Cells>(cells)?.into_iter().collect(),
                missing: missing.parse()?,
                guardians: guardians.parse()?,
            }
        }
        [first, ref pairs @ .., last] => split(first, pairs, last)?,
        [] => bail!("it is empty"),
    })
}

fn split(first: &str, pairs: &[&str], last: &str) -> Result<Step> {
    let [relation, of, guardians] = parts(first, "Relation #_ (split from #_): one of _ is true")?;
    let [start, end] = parts(last, "so if _ is true, _ is too")?;
    let (mut candidates, mut variables) = (vec![start], Vec::new());
    for line in pairs {
        let [variable, one, other] = parts(line, "_ has only _ and _")?;
        ensure!(candidates.last() == Some(&one), "{variable} does not go on from the line before");
        candidates.push(other);
        variables.push(variable.parse()?);
    }
    ensure!(candidates.last() == Some(&end), "its pairs do not end in {end}");
    let candidates = list(&candidates.join(" "))?;
    Ok(Step::Split {
        relation: relation.parse()?,
        of: of.parse()?,
        candidates,
        variables,
        guardians: guardians.parse()?,
    })
}

/// Such as `r1c2 loses 3r1c2, and has only 4r1c2`: the variable, its left candidate, and what it has.
fn link(line: &str) -> Result<(Variable, Option<Candidate>, &str)> {
    if let Ok([variable, left, has]) = parts(line, "_ loses _, and has _") {
        return Ok((variable.parse()?, Some(left.parse()?), has));
    }
    let [variable, has] = parts(line, "_ has _")?;
    Ok((variable.parse()?, None, has))
}

fn chain(lines: &[&str]) -> Result<Chain> {
    let [first, assumption, ref inner @ .., last] = *lines else {
        bail!("it should have an assumption and a last variable")
    };
    let ([_, length, removed], [target]) =
        (parts(first, "_ of length _ => _")?, parts(assumption, "assume _")?);
    let target = target.parse()?;
    ensure!(eliminations(removed)?.iter().eq([target]), "it removes only its assumption, {target}");
    let single = |line: &&str| {
        let (variable, left, has) = link(line)?;
        let right = match parts(has, "only the group _") {
            Ok([group]) => Right::Group(list(group)?),
            Err(_) => Right::Candidate(parts::<1>(has, "only _")?[0].parse()?),
        };
        Ok(Link { variable, right, left })
    };
    let (empty, left, has) = link(last)?;
    ensure!(has.split(',').next() == Some("nothing"), "its last variable should have nothing");
    let (rules, links) =
        (rules(first).context("it is no chain")?, inner.iter().map(single).collect::<Result<_>>()?);
    Ok(Chain { rules, length: length.parse()?, target, links, empty, left })
}
