//! Symmetry of givens.
//!
//! A morph that maps the givens onto themselves maps a solution to a solution, so it maps the only
//! solution onto itself. A candidate is true just when its images are, and so one that clashes with
//! an image of its own is false.

mod search;
mod view;

use std::ops::ControlFlow;

use super::context::Context;
use super::evidence::{Symmetry, SymmetryClass};
use super::finding::Evidence;
use super::sink::Sink;
use crate::grid::{Candidate, Cell, Morph};

/// Reports one morph for each cycle of symmetries, the classes that remove candidates first.
pub(super) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let Some(givens) = context.givens() else {
        return ControlFlow::Continue(());
    };
    let mut cycles: Vec<(SymmetryClass, Vec<Morph>)> = Vec::new();
    for morph in search::automorphisms(givens) {
        let powers: Vec<Morph> = std::iter::successors(Some(morph), |power| Some(power.then(&morph)))
            .take_while(|&power| power != Morph::IDENTITY)
            .collect();
        if !cycles.iter().any(|(_, known)| known.len() == powers.len() && known.contains(&morph)) {
            cycles.extend(class_of(&morph, powers.len() + 1).map(|class| (class, powers)));
        }
    }
    cycles.sort_by_key(|&(class, _)| class);
    for (class, powers) in cycles {
        let clashes = |candidate: &Candidate| {
            powers.iter().map(|power| power.candidate(*candidate)).any(|image| {
                if image.digit == candidate.digit {
                    image.cell.sees(candidate.cell)
                } else {
                    image.cell == candidate.cell
                }
            })
        };
        let eliminations = context.position().candidates().iter().filter(clashes).collect();
        let view = view::laying_bare(&powers[0]);
        sink.put(
            Evidence::Symmetry(Symmetry { class, morph: powers[0], view, seen: view.puzzle(givens) }),
            eliminations,
        )?;
    }
    ControlFlow::Continue(())
}

/// No solved grid has a symmetry of another order. If one did, a power of it would be of order 2
/// or 3 and be reported.
fn class_of(morph: &Morph, order: usize) -> Option<SymmetryClass> {
    Some(match order {
        2 if morph.transpose => SymmetryClass::Diagonal,
        2 if Cell::all().filter(|&cell| morph.cell(cell) == cell).count() == 1 => SymmetryClass::HalfTurn,
        2 => SymmetryClass::Sticks,
        3 => SymmetryClass::Order3,
        4 => SymmetryClass::QuarterTurn,
        6 => SymmetryClass::Order6,
        9 => SymmetryClass::Order9,
        _ => return None,
    })
}
