//! Truths, links and eliminations in the syntax of Allan Barker's XSudo.

use crate::grid::{Candidates, Cells, Constraint, Digit, Digits, House, HouseKind, Houses};
use crate::patterns::Certificate;
use crate::verify::judge::Verdict;

/// Such as `r4c23<>7, r69c5<>2`: what shares a row first, then the rest by columns.
pub(crate) fn eliminations(candidates: &Candidates) -> String {
    let mut left = *candidates;
    let mut groups: Vec<(Cells, Digits)> = Vec::new();
    for line in HouseKind::Row.houses() | HouseKind::Column.houses() {
        for digit in Digit::all() {
            let cells = left[digit] & line.cells();
            if cells.len() > usize::from(line.kind() == HouseKind::Row) {
                left[digit] -= cells;
                match groups.iter_mut().find(|group| group.0 == cells) {
                    Some(group) => group.1.insert(digit),
                    None => groups.push((cells, Digits::of(digit))),
                }
            }
        }
    }
    groups.iter().map(|(cells, digits)| format!("{cells}<>{digits}")).collect::<Vec<_>>().join(", ")
}

/// Such as `r2457`, or `r39 c59`.
pub(super) fn houses(houses: Houses) -> String {
    let of_kind = |kind: HouseKind| {
        let numbers: String =
            (houses & kind.houses()).iter().map(|house| (house.number() + 1).to_string()).collect();
        (!numbers.is_empty()).then(|| format!("{}{numbers}", kind.letter()))
    };
    HouseKind::ALL.into_iter().filter_map(of_kind).collect::<Vec<_>>().join(" ")
}

/// XSudo has no weights. A set that counts more than once is followed by `*` and its weight.
fn list(certificate: &Certificate, sets: &[Constraint]) -> String {
    let (mut digits, mut rows, mut weighted) = ([Digits::none(); 27], [Digits::none(); 9], Vec::new());
    for &set in sets {
        match (set, certificate.weight(set)) {
            (Constraint::House(house, digit), 1) => digits[house.index()].insert(digit),
            (Constraint::Cell(cell), 1) => rows[cell.column()].insert(Digit::from_index(cell.row())),
            (Constraint::House(..), times) => weighted.push(format!("{set}*{times}")),
            (Constraint::Cell(cell), times) => {
                weighted.push(format!("{}n{}*{times}", cell.row() + 1, cell.column() + 1))
            }
        }
    }
    let mut words = Vec::new();
    for kind in HouseKind::ALL {
        let of = |house: House| digits[house.index()];
        let used = kind.houses().filter(|house| !of(house).is_empty());
        match used.first() {
            Some(first) if used.iter().all(|house| of(house) == of(first)) => {
                words.push(format!("{}{}", of(first), houses(used)))
            }
            _ => words.extend(used.iter().map(|house| format!("{}{house}", of(house)))),
        }
    }
    for (column, &these) in rows
        .iter()
        .enumerate()
        .filter(|&(column, these)| !these.is_empty() && !rows[..column].contains(these))
    {
        words.push(format!(
            "{these}n{}",
            Digits::ALL.filter(|other| other.index() >= column && rows[other.index()] == these)
        ));
    }
    words.extend(weighted);
    words.join(" ")
}

/// The three lines that XSudo prints.
pub(super) fn block(certificate: &Certificate, removed: &Candidates) -> [String; 3] {
    let count: u128 = certificate.truths.iter().map(|&set| u128::from(certificate.weight(set))).sum();
    [
        format!("{count} Truths = {{{}}}", list(certificate, &certificate.truths).to_uppercase()),
        format!("{count} Links = {{{}}}", list(certificate, &certificate.links).to_lowercase()),
        counted(removed),
    ]
}

/// What `verify` says of truths and links that are rank 0.
pub(crate) fn verdict(verdict: &Verdict) -> String {
    let Verdict { truths, pure, overlap, left_out, eliminations: removed } = verdict;
    let mut text =
        format!("rank 0, {truths} truths and {truths} links, {}\n", if *pure { "pure" } else { "not pure" });
    if !overlap.is_empty() {
        text += &format!("  truths overlap in {overlap}\n");
    }
    if !left_out.is_empty() {
        let sets: Vec<String> = left_out.iter().map(Constraint::to_string).collect();
        text += &format!("  left out, as they are solved: {}\n", sets.join(" "));
    }
    format!("{text}  {}\n", counted(removed))
}

fn counted(removed: &Candidates) -> String {
    match removed.len() {
        0 => "0 Eliminations".into(),
        1 => format!("1 Elimination --> {}", eliminations(removed)),
        count => format!("{count} Eliminations --> {}", eliminations(removed)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::{Verifier, typed};

    /// Posted by ronk, for champagne's puzzle H1521.
    const BLOCK: &str = "\
16 Truths = {5689N47 47N5689}
16 Links = {7r4 8r7 3c4 6c7 125b5 459b6 249b8 125b9}
16 Eliminations --> r4c23<>7, r5c69<>5, r7c13<>8, r8c69<>2, r23c4<>3, r69c5<>2, r13c7<>6, r69c8<>5";

    #[test]
    fn ronks_block_is_read_checked_and_written_back() {
        let puzzle = "98.7.....7.6...8...54......6..8..3......9..2......4..1.3.6..7......5..9......1..4";
        let (blocks, _) = typed::blocks(BLOCK).unwrap();
        let logic = &blocks[0].1;
        let verdict = Verifier::of_puzzle(&puzzle.parse().unwrap()).unwrap().judge(logic).unwrap();
        assert_eq!((verdict.truths, verdict.pure, verdict.eliminations), (16, true, logic.claimed));
        let [truths, links] =
            [&logic.truths, &logic.links].map(|sets| sets.iter().map(|&(set, _)| set).collect());
        let certificate = Certificate { truths, links, ..Certificate::default() };
        assert_eq!(block(&certificate, &verdict.eliminations).join("\n"), BLOCK);
    }
}
