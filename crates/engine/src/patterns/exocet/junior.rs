//! Junior and twin exocets, after David P Bird.
//!
//! ```text
//!         v   v       v
//!     b b . | . . . | . . .     b  base
//!     . . . | / . . | t . .     t  target
//!     . . . | t . . | / . .     /  holds no base digit
//! ```
//!
//! The three cross lines need a true base digit three times. Outside the band they offer it at
//! most twice, so an object pair holds it. Each pair has room for one base digit only.

use arrayvec::ArrayVec;

use super::base::Base;
use crate::grid::{Cells, Digits, House, HouseKind, Houses, Position};
use crate::patterns::{Exocet, ExocetKind, Target};

/// Every base in a mini-line with a target in each of two object pairs. The S cells are not
/// looked at, so the kind says only what the layout would be.
pub(super) fn layouts(position: &Position, bases: &[Base]) -> Vec<Exocet> {
    let mut layouts = Vec::new();
    for base in bases.iter().filter(|base| base.ends[0].block() == base.ends[1].block()) {
        let [first, second] = base.ends;
        if first.row() == second.row() {
            let across = [first.column(), second.column()];
            add_layouts(position, base, HouseKind::Column, first.row(), across, &mut layouts);
        } else if first.column() == second.column() {
            add_layouts(
                position,
                base,
                HouseKind::Row,
                first.column(),
                [first.row(), second.row()],
                &mut layouts,
            );
        }
    }
    layouts
}

/// `line` is the number of the base's line, and `across` are the numbers of the two lines of the
/// cross lines' kind that pass through the base.
fn add_layouts(
    position: &Position,
    base: &Base,
    cross: HouseKind,
    line: usize,
    across: [usize; 2],
    layouts: &mut Vec<Exocet>,
) {
    let (chute, with_digits) = (across[0] / 3, position.places_of_any(base.digits));
    let third = House::new(cross, 3 * chute + 3 - across[0] % 3 - across[1] % 3);
    let targets_in = |chute: usize| -> ArrayVec<_, 3> {
        let lines = (3 * chute..3 * chute + 3).map(|number| House::new(cross, number));
        lines
            .filter_map(|house| Some((house, target_in(position, base, with_digits, house, line)?)))
            .collect()
    };
    let [near, far] = [[1, 2], [0, 2], [0, 1]][chute];
    let near = targets_in(near);
    let far = if near.is_empty() { return } else { targets_in(far) };
    for &(near_line, one) in &near {
        for &(far_line, other) in &far {
            let plain = one.locked.is_none() && other.locked.is_none();
            layouts.push(Exocet {
                kind: if plain { ExocetKind::Junior } else { ExocetKind::Twin },
                base: base.cells,
                digits: base.digits,
                targets: [one, other],
                cross_lines: Houses::of(third).with(near_line).with(far_line),
            });
        }
    }
}

/// The object pair is what the cross line has in the band, less its cell in the base's line, number `beside`.
pub(super) fn target_in(
    position: &Position,
    base: &Base,
    with_digits: Cells,
    line: House,
    beside: usize,
) -> Option<Target> {
    let (third, band) = (line.members()[beside], beside / 3);
    let cells = (line.cells() & House::block(third.block()).cells()).without(third);
    let holding = cells & with_digits;
    if holding.is_empty() || !holding.is_subset(position.open()) {
        return None;
    }
    if holding != cells {
        return Some(Target { cells: holding, locked: None });
    }
    let in_mini_line = |number: usize, band: usize| -> Digits {
        let members = &House::new(line.kind(), number).members()[3 * (band % 3)..][..3];
        members.iter().map(|&cell| position.digits(cell)).collect()
    };
    let (number, next) = (line.number(), |step: usize| line.number() / 3 * 3 + (line.number() + step) % 3);
    let in_line = in_mini_line(number, band + 1) | in_mini_line(number, band + 2);
    let in_box = in_mini_line(next(1), band) | in_mini_line(next(2), band);
    let locked =
        (in_mini_line(number, band) - position.digits(third) - (in_line & in_box) - base.digits).first()?;
    Some(Target { cells, locked: Some(locked) })
}

/// The layouts whose S cells fit.
pub(super) fn proven(position: &Position, layouts: &[Exocet]) -> Vec<Exocet> {
    layouts.iter().filter(|layout| s_cells_fit(position, layout)).copied().collect()
}

/// Whether, for each base digit, the S cells that hold it fit in two houses.
fn s_cells_fit(position: &Position, layout: &Exocet) -> bool {
    // The band's lines are the base's own and those of the object pairs, which fill its boxes.
    let boxes = (layout.base | layout.target_cells()).houses() & HouseKind::Box.houses();
    let s_cells = layout.cross_lines.cells() - boxes.cells();
    layout.digits.iter().all(|digit| fits_in_houses(position.places(digit) & s_cells, 2))
}

fn fits_in_houses(cells: Cells, houses: usize) -> bool {
    cells.first().is_none_or(|cell| {
        houses > 0 && cell.houses().iter().any(|house| fits_in_houses(cells - house.cells(), houses - 1))
    })
}
