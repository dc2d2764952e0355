//! X-wings, swordfish and jellyfish: n lines hold a digit only within n lines across them.

use std::ops::ControlFlow;

use crate::grid::{Candidates, Constraint, Digit, Digits, HouseKind};
use crate::patterns::rank0::weights::Weights;
use crate::patterns::sink::Sink;
use crate::patterns::{Evidence, MultiFish};

/// Reports each fish that removes something that no smaller one does, and returns all they remove.
pub(super) fn detect(
    candidates: &Candidates,
    removable: &Candidates,
    sink: &mut Sink<'_>,
) -> ControlFlow<(), Candidates> {
    let mut removed = Candidates::default();
    for digit in Digit::all().filter(|&digit| !removable[digit].is_empty()) {
        let cells = candidates[digit];
        let mut fish = Vec::new();
        for (along, across) in [(HouseKind::Row, HouseKind::Column), (HouseKind::Column, HouseKind::Row)] {
            let narrow = (cells.houses() & along.houses()).filter(|line| (cells & line.cells()).len() <= 4);
            for lines in narrow.subsets().filter(|lines| (2..=4).contains(&lines.len())) {
                let covers = (cells & lines.cells_of(along)).houses() & across.houses();
                if covers.len() == lines.len() {
                    fish.push((lines, covers));
                }
            }
        }
        fish.sort_by_key(|(lines, _)| lines.len());
        for (lines, covers) in fish {
            let lost = (cells & covers.cells()) - lines.cells();
            if !lost.is_subset(removed[digit]) {
                removed[digit] |= lost;
                let mut weights = Weights::NONE;
                lines.iter().for_each(|line| weights[Constraint::House(line, digit)] = -1);
                covers.iter().for_each(|line| weights[Constraint::House(line, digit)] = 1);
                let pattern =
                    |certificate| Evidence::Fish(MultiFish::new(Digits::of(digit), lines, certificate));
                weights.report(candidates, pattern, sink)?;
            }
        }
    }
    ControlFlow::Continue(removed)
}
