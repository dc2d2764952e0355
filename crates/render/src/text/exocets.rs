//! The proofs of exocets and of what builds on them.

use trawl_engine::grid::{Candidates, Digit, Digits, HouseKind, Houses, Position};
use trawl_engine::patterns::{
    AbiLoop, DoubleExocet, Exocet, ExocetKind, ExocetScenarios, PartialExocet, Target, WiderExocet,
    WiderTarget,
};
use trawl_engine::techniques::listed;

use super::eliminations;
use super::xsudo::houses;
use crate::evidence::spaced;
use crate::exocet::{Reasons, companions, cover, starved};

/// Such as `base r5c46 (136), targets r4c2 r6c8`.
pub(super) fn layout(exocet: &Exocet) -> String {
    let target = |target: Target| match target.locked {
        Some(locked) => format!("{} (twin, {locked} locked)", target.cells),
        None => target.cells.to_string(),
    };
    format!("base {} ({}), targets {}", exocet.base, exocet.digits, spaced(exocet.targets.map(target)))
}

pub(super) fn wider_layout(WiderExocet { base, digits, targets }: &WiderExocet) -> String {
    let target = |WiderTarget { cells, locked }: &WiderTarget| match locked.is_empty() {
        true => cells.to_string(),
        false => format!("{cells} ({locked} locked)"),
    };
    let noun = if targets.len() == 1 { "target" } else { "targets" };
    format!("base {base} ({digits}), {noun} {}", listed(targets.iter().map(target), "and"))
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

fn covers(position: &Position, exocet: &Exocet) -> String {
    by_digit(exocet.digits, |digit| cover(position, exocet, digit))
}

/// Why each of these digits, true in the base, is true in a target.
fn must_reach(position: &Position, exocet: &WiderExocet, digits: Digits) -> String {
    let houses = by_digit(digits, |digit| starved(position, exocet, digit).unwrap_or_default());
    format!(
        "Put a base digit in {} and in no target. Then one of these houses is left with no place for it: {houses}.",
        exocet.base
    )
}

/// From "a true base digit is in a target" to what the targets hold.
fn conclusion(exocet: &WiderExocet) -> Vec<String> {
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

pub(super) fn junior(position: &Position, exocet: &Exocet) -> Vec<String> {
    let lines = listed(exocet.cross_lines, "and");
    let chute = if exocet.cross_lines.meets(HouseKind::Column.houses()) { "band" } else { "stack" };
    let companions = match companions(exocet) {
        cells if cells.is_empty() => String::new(),
        cells => format!(" and {}, which cannot hold it", listed(cells, "and")),
    };
    let mut text = vec![
        format!("Take a digit that is true in the base. Each of the cross lines {lines} needs it once."),
        format!(
            "Outside the base's {chute} they have it only in its cover houses: {}.",
            covers(position, exocet)
        ),
        format!("Two houses serve two lines at most, so some cross line has it inside the {chute}."),
        format!("There the base sees all their cells but the targets{companions}."),
    ];
    text.extend(conclusion(&exocet.into()));
    text
}

pub(super) fn general(position: &Position, exocet: &WiderExocet) -> Vec<String> {
    [must_reach(position, exocet, exocet.digits)].into_iter().chain(conclusion(exocet)).collect()
}

pub(super) fn wider(position: &Position, exocet: &WiderExocet, removed: Candidates) -> Vec<String> {
    let mut lines = general(position, exocet);
    let of_base = removed & Candidates::product(exocet.digits, !exocet.base);
    if !(of_base.cells() - exocet.target_cells()).is_empty() {
        lines.push("A cell that sees both targets sees both digits.".into());
    }
    let idle = of_base.cells() & exocet.target_cells();
    if !idle.is_empty() {
        lines.push(format!(
            "The other target cells take both digits without {idle}, so no base digit is there."
        ));
    }
    lines
}

pub(super) fn partial(position: &Position, PartialExocet { exocet, passing }: &PartialExocet) -> Vec<String> {
    let (rest, wider) = (listed(exocet.digits - *passing, "or"), exocet.into());
    let mut lines = vec![must_reach(position, &wider, *passing)];
    if exocet.kind == ExocetKind::Extended {
        lines.push(format!("With {rest} in the base and in no target, basics reach a contradiction."));
        lines.extend(conclusion(&wider));
    } else {
        lines.push(format!("That does not hold for {rest}, so this is no exocet."));
    }
    lines
}

pub(super) fn double(position: &Position, double: &DoubleExocet, removed: Candidates) -> Vec<String> {
    let [one, other] = &double.exocets;
    let why = |exocet: &Exocet| match exocet.kind {
        ExocetKind::Junior => format!(
            "A digit of {} is needed in each of {}, and its two cover houses serve only two of them: {}.",
            exocet.base,
            houses(exocet.cross_lines),
            covers(position, exocet)
        ),
        _ => must_reach(position, &exocet.into(), exocet.digits),
    };
    let mut lines = vec![
        why(one),
        why(other),
        format!(
            "So each base has its two digits in its own targets. The targets of {} see {}, so the bases share no digit: \
             two of {} are in one exocet, and two in the other.",
            one.base, other.base, one.digits
        ),
    ];
    let Reasons { in_targets, seen, in_covers, by_templates } = Reasons::of(position, double, removed);
    let reasons = [
        (in_targets, "The targets hold base digits only"),
        (seen, "A cell that sees the base or both targets of each exocet sees all four digits"),
        (
            in_covers,
            "Each digit is in one of the bases, and so in just one of that exocet's targets. Its other two cross lines \
             then take it from the two cover houses, which have none left for their other cells",
        ),
        (
            by_templates,
            "Each digit is in one base and one of its targets, and in no cell of the other exocet. \
             No way to place a digit nine times like that uses these candidates",
        ),
    ];
    let reasons = reasons.into_iter().filter(|(removed, _)| !removed.is_empty());
    lines.extend(reasons.map(|(removed, why)| format!("{why}: {}.", eliminations(&removed))));
    lines
}

pub(super) fn abi_loop(abi: &AbiLoop, removed: Candidates) -> Vec<String> {
    let mut lines = vec![format!("The exocet has {}.", layout(&abi.exocet))];
    for &pair in &abi.ruled_out {
        let own: Vec<_> = abi
            .rectangles
            .iter()
            .flatten()
            .filter(|each| each.digits == pair)
            .map(|each| each.cells)
            .collect();
        let which = match own.len() {
            0 => "a rectangle".into(),
            1 => format!("the rectangle {}", own[0]),
            _ => format!("one of the rectangles {}", listed(own, "or")),
        };
        lines.push(format!(
            "With {pair} in the base, every way to place all {} fills {which} with them.",
            listed(pair.iter().map(|digit| format!("{digit}s")), "and")
        ));
    }
    lines.push("Such a rectangle lies in two boxes and has no given, so its digits could be swapped for a second solution.".into());
    if !removed.is_empty() {
        lines.push("A base digit that is left with no partner is false.".into());
    }
    lines
}

pub(super) fn scenarios(
    ExocetScenarios { exocet, survivors, orders, ruled_out }: &ExocetScenarios,
) -> Vec<String> {
    let mut lines =
        vec!["The targets hold the base's two digits, so each pair is tried in them, in both orders.".into()];
    if !ruled_out.is_empty() {
        lines.push(format!("The abi loop rules out {}.", listed(ruled_out, "and")));
    }
    let [first, second] = exocet.targets.map(|target| target.cells);
    let cases = match orders {
        Some(orders) => spaced(orders.iter().map(|[one, other]| format!("{one}/{other}"))),
        None => spaced(survivors),
    };
    lines.push(format!(
        "Written as {first}/{second}, the {}cases in which basics reach no contradiction are: {cases}.",
        if ruled_out.is_empty() { "" } else { "other " }
    ));
    lines.push("In each of these cases, basics or every way to place the pair's two digits remove:".into());
    lines
}
