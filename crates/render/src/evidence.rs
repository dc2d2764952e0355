//! What the words and the picture of a finding both need of its evidence.

use std::fmt::Display;

use trawl_engine::grid::{Constraint, Digit, Houses, Morph};
use trawl_engine::patterns::MultiFish;

pub(super) fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// The houses of a fish's links.
pub(super) fn fish_cover(fish: &MultiFish) -> Houses {
    let house = |link: &Constraint| if let Constraint::House(house, _) = *link { Some(house) } else { None };
    fish.certificate.links.iter().filter_map(house).collect()
}

/// `start`, and what a permutation makes of it until it comes back.
pub(super) fn cycle<T: Copy + PartialEq>(start: T, next: impl Fn(T) -> T) -> Vec<T> {
    std::iter::successors(Some(start), |&last| Some(next(last)).filter(|&image| image != start)).collect()
}

/// How a morph relabels the digits, such as `(19)`, `(28)`, `(5)`.
pub(super) fn digit_cycles(morph: &Morph) -> impl Iterator<Item = String> {
    Digit::all()
        .map(|digit| cycle(digit, |digit| morph.digit(digit)))
        .filter(|cycle| cycle.iter().min() == cycle.first())
        .map(|cycle| format!("({})", cycle.iter().map(Digit::to_string).collect::<String>()))
}
