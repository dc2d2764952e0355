//! Checks a tridagon by trying every way to fill it, and not by the slopes that the detector counts.

use super::{Proven, Verifier};
use crate::grid::{Candidates, Cells, Digits, HouseKind};
use crate::patterns::Tridagon;

/// Whether the digits can fill the cells. `taken` says where they stand already.
fn can_fill(cells: Cells, digits: Digits, taken: Candidates) -> bool {
    cells.first().is_none_or(|cell| {
        digits.iter().filter(|&digit| !taken[digit].meets(cell.peers())).any(|digit| {
            can_fill(
                cells.without(cell),
                digits,
                taken | Candidates::product(Digits::of(digit), Cells::of(cell)),
            )
        })
    })
}

impl Verifier {
    pub(super) fn tridagon(&self, tridagon: &Tridagon) -> Proven {
        let Tridagon { digits, cells, guardians } = *tridagon;
        let [rows, columns, boxes] = HouseKind::ALL.map(|kind| cells.houses() & kind.houses());
        // Three cells of a box lie in seven houses just when they share no line.
        let triples = boxes
            .iter()
            .map(|block| block.cells() & cells)
            .all(|triple| triple.len() == 3 && triple.houses().len() == 7);
        require!(
            triples && [rows.len(), columns.len(), boxes.len()] == [6, 6, 4],
            "the cells are not four triples in a rectangle of boxes"
        );
        let held = self.position.candidates_among(digits, cells).len();
        require!(digits.len() == 3 && held == 36, "not all twelve cells have the three digits");
        require!(!can_fill(cells, digits, Candidates::default()), "{digits} can fill the twelve cells");
        let others = self.position.candidates_among(!digits, cells);
        require!(others == guardians, "the guardians are {others}");
        Ok(if others.cells().len() == 1 {
            Candidates::product(digits, others.cells())
        } else {
            Candidates::default()
        })
    }
}
