//! X-wings, swordfish and jellyfish: n lines hold a digit only within n lines across them.

use std::ops::ControlFlow;

use crate::grid::{Candidates, Constraint, Digit, Digits, HouseKind, Houses};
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
            let mut crossed = [Houses::none(); 9];
            let narrow = (cells.houses() & along.houses()).filter(|line| {
                crossed[line.number()] = (cells & line.cells()).houses() & across.houses();
                crossed[line.number()].len() <= 4
            });
            // Each set of lines comes after the one without its first line, so it adds that line's covers to those.
            let mut covered = [Houses::none(); 512];
            let index = |lines: Houses| (lines.0 >> (9 * along as u32)) as usize % 512;
            for lines in narrow.subsets() {
                let Some(first) = lines.first() else { continue };
                let covers = covered[index(lines.without(first))] | crossed[first.number()];
                covered[index(lines)] = covers;
                if covers.len() == lines.len() && (2..=4).contains(&lines.len()) {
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
