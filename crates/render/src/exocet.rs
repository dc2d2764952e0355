//! The parts of an exocet's proof that its evidence leaves out, for its words and its picture.

use trawl_engine::grid::{Candidates, Cell, Cells, Digit, House, HouseKind, Houses, Position};
use trawl_engine::patterns::{DoubleExocet, Exocet, WiderExocet};

/// The cells of the cross lines outside the base's band or stack.
pub(super) fn s_cells(exocet: &Exocet) -> Cells {
    let in_columns = exocet.cross_lines.meets(HouseKind::Column.houses());
    let chute = |cell: Cell| if in_columns { cell.row() / 3 } else { cell.column() / 3 };
    exocet.cross_lines.cells().filter(|cell| Some(chute(cell)) != exocet.base.first().map(chute))
}

/// The other cells of the targets' object pairs. They can hold no base digit.
pub(super) fn companions(exocet: &Exocet) -> Cells {
    exocet.cross_lines.cells() - s_cells(exocet) - exocet.base.common_peers() - exocet.target_cells()
}

/// The one or two houses that hold a base digit's S cells. Lines across the cross lines are plainest.
pub(super) fn cover(position: &Position, exocet: &Exocet, digit: Digit) -> Houses {
    let holding = s_cells(exocet) & position.places(digit);
    let houses = holding.houses();
    let choices = houses.iter().map(Houses::of).chain(houses.pairs().map(Houses::from_iter));
    let odd = exocet.cross_lines | HouseKind::Box.houses();
    let fitting = choices.filter(|cover| holding.is_subset(cover.cells()));
    fitting.min_by_key(|&cover| ((cover & odd).len(), cover.len())).unwrap_or_default()
}

/// Whether each of the houses can get one of these cells, no two of which see each other.
fn can_fill(houses: Houses, cells: Cells) -> bool {
    let Some(house) = houses.iter().min_by_key(|house| (house.cells() & cells).len()) else { return true };
    (house.cells() & cells)
        .iter()
        .any(|cell| can_fill(houses - Houses::from_iter(cell.houses()), cells - cell.peers()))
}

/// A few houses that cannot all get the digit if it is in the base and in no target, if there are any.
pub(super) fn starved(position: &Position, exocet: &WiderExocet, digit: Digit) -> Option<Houses> {
    let places = position.places(digit) - exocet.target_cells();
    let starves =
        |houses: Houses| (exocet.base & places).iter().all(|cell| !can_fill(houses, places - cell.peers()));
    let [rows, columns, boxes] = HouseKind::ALL.map(HouseKind::houses);
    let shrunk = |order: [Houses; 3]| {
        let drop = |kept: Houses, house: House| {
            if starves(kept.without(house)) { kept.without(house) } else { kept }
        };
        order.into_iter().flatten().fold(Houses::ALL, drop)
    };
    let orders = [[boxes, rows, columns], [boxes, columns, rows], [rows, columns, boxes]];
    orders.into_iter().filter(|_| starves(Houses::ALL)).map(shrunk).min_by_key(|houses| houses.len())
}

/// A double's eliminations, by the simplest reason for each.
pub(super) struct Reasons {
    pub in_targets: Candidates,
    /// They see a base or a pair of targets of each exocet.
    pub seen: Candidates,
    /// They lie in a cover house of both juniors, outside the S cells.
    pub in_covers: Candidates,
    pub by_templates: Candidates,
}

impl Reasons {
    pub fn of(
        position: &Position,
        DoubleExocet { exocets }: &DoubleExocet,
        eliminations: Candidates,
    ) -> Self {
        let digits = exocets[0].digits;
        let [one, other] =
            exocets.map(|exocet| exocet.base.common_peers() | exocet.target_cells().common_peers());
        let in_targets = eliminations - Candidates::product(digits, Cells::ALL);
        let seen = eliminations & Candidates::product(digits, one & other);
        let in_covers = Candidates::from_fn(|digit| {
            let [one, other] =
                exocets.each_ref().map(|exocet| cover(position, exocet, digit).cells() - s_cells(exocet));
            one & other
        });
        let rest = eliminations - in_targets - seen;
        Self { in_targets, seen, in_covers: rest & in_covers, by_templates: rest - in_covers }
    }
}
