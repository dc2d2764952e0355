//! Checks that a finding has the shape that its name stands for.

use super::Rejection;
use crate::grid::{Cell, House, Morph, Outline, Position};
use crate::patterns::{Defined, Evidence, Kind};

/// Whether some morph makes one outline of the other: tries every order of the rows, and compares
/// the columns whatever their order.
pub(super) fn is_morph(one: Outline, other: Outline) -> bool {
    let row = |outline: Outline, row| {
        (outline.houses.contains(House::row(row)), (outline.cells & House::row(row).cells()).len())
    };
    let stacks = |outline: Outline, rows: [usize; 9]| {
        let mut stacks = [0, 1, 2].map(|stack| {
            let mut columns = [0, 1, 2].map(|within| 3 * stack + within).map(|column| {
                let cells = rows.map(|row| outline.cells.contains(Cell::at(row, column)));
                (outline.houses.contains(House::column(column)), cells)
            });
            columns.sort_unstable();
            (columns, [0, 3, 6].map(|top| outline.houses.contains(House::block(rows[top] / 3 * 3 + stack))))
        });
        stacks.sort_unstable();
        stacks
    };
    let unchanged = std::array::from_fn(|row| row);
    let (wanted_rows, wanted) = (unchanged.map(|number| row(other, number)), stacks(other, unchanged));
    [one, one.transposed()].into_iter().any(|one| {
        let own_rows = unchanged.map(|number| row(one, number));
        let mut orders = Morph::line_orders().map(|order| order.map(usize::from));
        orders.any(|rows| rows.map(|number| own_rows[number]) == wanted_rows && stacks(one, rows) == wanted)
    })
}

/// Accepts a finding of a pattern from a file if it meets a definition of that name, and any other finding.
pub fn as_defined(evidence: &Evidence, position: &Position, defined: &Defined) -> Result<(), Rejection> {
    let (kind, digits, outline, guardians) = match evidence {
        Evidence::FileFrame(named) => (Kind::Frame, named.frame.digits, named.frame.outline(), 0),
        Evidence::FileImpossible(found) => {
            (Kind::Impossible, found.digits, Outline::of_cells(found.cells), found.guardians.len())
        }
        _ => return Ok(()),
    };
    let name = evidence.name().unwrap_or_default();
    let named = defined.names().iter().find(|named| named.name == name);
    let named = named.ok_or_else(|| Rejection(format!("no pattern is defined as {name:?}")))?;
    let missing = outline.cells.filter(|cell| !digits.is_subset(position.digits(cell))).len();
    let is_met = named.of_kind(kind).any(|definition| {
        definition.written.digits == digits.len()
            && definition.written.max_guardians.is_none_or(|most| guardians <= most)
            && (kind == Kind::Frame || missing <= definition.written.max_missing.unwrap_or(0))
            && is_morph(definition.outline, outline)
    });
    require!(is_met, "it does not meet the definition of {name}");
    Ok(())
}
