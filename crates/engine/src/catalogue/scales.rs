//! The entries of Berthier's ratings by whips, and of his levels.

use super::entry::{Entry, Heading, Type};
use crate::braids::{Limits, Scale};
use crate::patterns::{Defined, Sought};

pub(super) fn whips(name: &str) -> Entry {
    let about = Scale::WHIPS
        .map(|scale| format!("the length of {} that solves the puzzle", scale.chains().unwrap_or_default()));
    entry(name, 20, Scale::WHIPS, about)
}

pub(super) fn levels(name: &str, groups: bool, others: Sought) -> Entry {
    let cyclic = if others.cyclic { ", and of cyclic tridagons" } else { "" };
    let file = if others.defined.is_some() { ", and of the patterns from files" } else { "" };
    let whips = if groups { "g-whips" } else { "whips" };
    let about = ["tridagons", "eleven's 630"].map(|patterns| {
        format!("the level, up to 8, that solves the puzzle with {whips} on the guardians of {patterns}{cyclic}{file}")
    });
    let essence = others.defined.as_ref().map(Defined::impossible_essence).unwrap_or_default();
    entry(name, 90, Scale::levels(groups, &others), about).defined_as(&essence)
}

fn entry<const N: usize>(name: &str, cost: u32, scales: [Scale; N], about: [String; N]) -> Entry {
    let columns =
        scales.iter().zip(about).map(|(scale, about)| Heading::new(scale.column(), Type::Count, about));
    Entry::new(name, cost, columns.collect(), move |job, values| {
        let (start, limits) = (job.start(), Limits { control: job.control.clone(), ..Limits::default() });
        let all = Scale::rate_all(&scales, start.position(), start.solution(), &limits);
        values.iter_mut().zip(&all).for_each(|(value, rated)| *value = rated.ok().flatten().into());
        all.iter().try_for_each(|rated| rated.map(drop).map_err(|cause| cause.to_string()))
    })
}
