//! Checks a symmetry of givens.

use super::typed::Printed;
use super::{Check, Proven, Titles, Verifier};
use crate::grid::{Candidate, Cell, Morph};
use crate::patterns::{Evidence, Finding, Symmetry, SymmetryClass};

impl Check for Symmetry {
    const TITLES: Titles = &[("Symmetry of givens:", "symmetry")];

    fn proven(&self, verifier: &Verifier, _: &Finding) -> Proven {
        let Symmetry { class, morph, view, seen } = self;
        let givens = verifier.unique_givens()?;
        let fixed = Cell::all().filter(|&cell| morph.cell(cell) == cell).count();
        require!(fixed < 81, "the morph moves no cell");
        require!(morph.puzzle(givens) == *givens, "the morph does not map the givens onto themselves");
        require!(view.puzzle(givens) == *seen, "the view does not give the puzzle shown");
        let mut powers = vec![*morph];
        while let Some(next) =
            powers.last().filter(|&&last| last != Morph::IDENTITY).map(|last| last.then(morph))
        {
            powers.push(next);
        }
        let fits = match class {
            SymmetryClass::HalfTurn => (powers.len(), fixed) == (2, 1),
            SymmetryClass::Diagonal => powers.len() == 2 && morph.transpose,
            SymmetryClass::Sticks => (powers.len(), fixed) == (2, 9) && !morph.transpose,
            SymmetryClass::QuarterTurn => powers.len() == 4,
            SymmetryClass::Order3 => powers.len() == 3,
            SymmetryClass::Order6 => powers.len() == 6,
            SymmetryClass::Order9 => powers.len() == 9,
        };
        require!(fits, "the morph is not of that class");
        let clash = |one: Candidate, other: Candidate| {
            one != other
                && (one.cell == other.cell || (one.digit == other.digit && one.cell.sees(other.cell)))
        };
        Ok(verifier
            .position
            .candidates()
            .iter()
            .filter(|&one| powers.iter().any(|power| clash(one, power.candidate(one))))
            .collect())
    }

    fn read(printed: &Printed, verifier: &Verifier, _: &[Evidence]) -> Option<Evidence> {
        let class: SymmetryClass =
            serde_json::from_value(printed.title.trim().replace(" mirror", "").replace(' ', "_").into())
                .ok()?;
        let seen = verifier.givens.unwrap_or_else(|| verifier.position.placed());
        Some(Evidence::Symmetry(Symmetry { class, morph: printed.morph()?, view: Morph::IDENTITY, seen }))
    }
}
