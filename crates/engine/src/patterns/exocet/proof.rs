//! What the words and figures of all exocets share, with the parts of a proof that evidence leaves out.

use crate::figure::{Figure, Mark, Pen};
use crate::grid::{Candidates, Cell, Cells, Digit, Digits, House, HouseKind, Houses, Position};
use crate::patterns::{Exocet, WiderExocet, WiderTarget};
use crate::words::{houses, listed, spaced};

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

/// Such as `1 in r19; 3 and 6 in r29`.
fn by_digit(digits: Digits, of: impl Fn(Digit) -> Houses) -> String {
    let mut groups: Vec<(Digits, Houses)> = Vec::new();
    for (digit, own) in digits.iter().map(|digit| (digit, of(digit))) {
        match groups.iter_mut().find(|group| group.1 == own) {
            Some(group) => group.0.insert(digit),
            None => groups.push((Digits::of(digit), own)),
        }
    }
    let group = |&(digits, own): &(Digits, Houses)| {
        format!("{} in {}", listed(digits, "and"), if own.is_empty() { "none".into() } else { houses(own) })
    };
    groups.iter().map(group).collect::<Vec<_>>().join("; ")
}

pub(super) fn covers(position: &Position, exocet: &Exocet) -> String {
    by_digit(exocet.digits, |digit| cover(position, exocet, digit))
}

/// Why each of these digits, true in the base, is true in a target.
pub(super) fn must_reach(position: &Position, exocet: &WiderExocet, digits: Digits) -> String {
    let houses = by_digit(digits, |digit| starved(position, exocet, digit).unwrap_or_default());
    format!(
        "Put a base digit in {} and in no target. Then one of these houses is left with no place for it: {houses}.",
        exocet.base
    )
}

/// From "a true base digit is in a target" to what the targets hold.
pub(super) fn conclusion(exocet: &WiderExocet) -> Vec<String> {
    let group = |WiderTarget { cells, locked }: &WiderTarget| {
        let verb = if locked.len() == 1 { "has" } else { "have" };
        format!(
            "{} {verb} no other place in the house of {cells}, so those cells have room for one base digit.",
            listed(*locked, "and")
        )
    };
    let mut lines: Vec<String> =
        exocet.targets.iter().filter(|target| !target.locked.is_empty()).map(group).collect();
    lines.push(match (exocet.base.len(), lines.is_empty()) {
        (1, _) => "So the target holds the same digit as the base.".into(),
        (_, true) => "So both digits of the base are in the two targets, which can hold no other.".into(),
        (_, false) => {
            "So both digits of the base are in the targets, which can hold only those and the locked ones."
                .into()
        }
    });
    lines
}

pub(super) fn by_templates(position: &Position, exocet: &WiderExocet) -> Vec<String> {
    [must_reach(position, exocet, exocet.digits)].into_iter().chain(conclusion(exocet)).collect()
}

/// The bases and targets, with the base digits in them and in `s_cells`.
pub(super) fn draw_bases(figure: &mut Figure, position: &Position, exocets: &[WiderExocet], s_cells: Cells) {
    let (mut held, mut locked) = (Candidates::default(), Candidates::default());
    for (index, exocet) in exocets.iter().enumerate() {
        let number = if exocets.len() > 1 { (index + 1).to_string() } else { String::new() };
        let (base, target) = (format!("B{number}"), format!("T{number}"));
        figure.add_labelled(
            exocet.base,
            &base,
            Pen::Solid,
            format!("{base}: base {} ({})", exocet.base, exocet.digits),
        );
        let noun = if exocet.targets.len() == 1 { "target" } else { "targets" };
        let names = listed(exocet.targets.iter().map(|each| each.cells), "and");
        figure.add_labelled(exocet.target_cells(), &target, Pen::Dashed, format!("{target}: {noun} {names}"));
        held |= position.candidates_among(exocet.digits, exocet.base | exocet.target_cells() | s_cells);
        locked |=
            exocet.targets.iter().map(|each| position.candidates_among(each.locked, each.cells)).collect();
    }
    let place = if s_cells.is_empty() { "base and targets" } else { "base, targets and cover houses" };
    figure.add(Mark::Candidates(held, Pen::Solid), format!("Base digits in the {place}"));
    figure.add(Mark::Candidates(locked, Pen::Dashed), "Digits locked in a target of several cells");
}

/// With the cross lines and cover houses of those that have a junior's layout.
pub(super) fn draw_proven(figure: &mut Figure, position: &Position, exocets: &[Exocet]) {
    let wider: Vec<WiderExocet> = exocets.iter().map(Into::into).collect();
    draw_bases(figure, position, &wider, exocets.iter().map(s_cells).collect());
    let lines: Houses = exocets.iter().map(|exocet| exocet.cross_lines).collect();
    let meaning = format!("Cross lines {}: each needs a true base digit once", spaced(lines));
    figure.add(Mark::Houses(lines, Pen::Shade), meaning);
    let (mut covers, mut names) = (Houses::none(), Vec::new());
    for house in House::all() {
        let covered =
            |exocet: &Exocet| exocet.digits.filter(|digit| cover(position, exocet, digit).contains(house));
        let digits: Digits = exocets.iter().map(covered).collect();
        if !digits.is_empty() {
            covers.insert(house);
            names.push(format!("{digits}{house}"));
            figure.label_house(house, format!("{digits}{house}"), Pen::Dashed);
        }
    }
    let meaning = format!("Cover houses, two at most for each base digit: {}", spaced(names));
    figure.add(Mark::Houses(covers, Pen::Dashed), meaning);
    let empty: Cells = exocets.iter().map(companions).collect();
    figure.add_labelled(empty, "/", Pen::Shade, "/: can hold no base digit".into());
}
