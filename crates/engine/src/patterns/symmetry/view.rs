//! Morphs a puzzle so that its symmetry can be seen.

use crate::grid::{Morph, Order};

/// The morph after which `symmetry` takes its plainest form: a turn of the printed grid, a mirror
/// on the main diagonal, or lines swapped with those straight across.
pub(super) fn laying_bare(symmetry: &Morph) -> Morph {
    if symmetry.transpose {
        // Done twice it reorders the rows alone. Numbering each column after the row that it is
        // sent to leaves that reordering as all there is beside the transposition.
        let rows = plainest(symmetry.then(symmetry).rows);
        Morph { rows, columns: symmetry.rows.map(|row| rows[usize::from(row)]), ..Morph::IDENTITY }
    } else {
        Morph { rows: plainest(symmetry.rows), columns: plainest(symmetry.columns), ..Morph::IDENTITY }
    }
}

/// The first renumbering of lines under which `order` is nearest to running backwards.
fn plainest(order: Order) -> Order {
    let seen_through = |view: &Order| {
        let mut seen = [0; 9];
        (0..9).for_each(|line| seen[usize::from(view[line])] = view[usize::from(order[line])]);
        std::cmp::Reverse(seen)
    };
    Morph::line_orders().min_by_key(seen_through).unwrap_or(Morph::IDENTITY.rows)
}
