//! Truths, links and eliminations in the syntax of Allan Barker's XSudo.

use trawl_engine::grid::{Candidates, Constraint, Digit, Digits, House, HouseKind};
use trawl_engine::patterns::Certificate;
use trawl_engine::words::{eliminations, houses};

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

pub(super) fn counted(removed: &Candidates) -> String {
    match removed.len() {
        0 => "0 Eliminations".into(),
        1 => format!("1 Elimination --> {}", eliminations(removed)),
        count => format!("{count} Eliminations --> {}", eliminations(removed)),
    }
}

#[cfg(test)]
mod tests {
    use trawl_engine::verify::Verifier;
    use trawl_engine::verify::judge::Verdict;
    use trawl_engine::verify::typed::{Argument, Post};

    use super::*;

    /// Posted by ronk, for champagne's puzzle H1521.
    const BLOCK: &str = "\
16 Truths = {5689N47 47N5689}
16 Links = {7r4 8r7 3c4 6c7 125b5 459b6 249b8 125b9}
16 Eliminations --> r4c23<>7, r5c69<>5, r7c13<>8, r8c69<>2, r23c4<>3, r69c5<>2, r13c7<>6, r69c8<>5";

    #[test]
    fn ronks_block_is_read_checked_and_written_back() {
        let puzzle = "98.7.....7.6...8...54......6..8..3......9..2......4..1.3.6..7......5..9......1..4";
        let (_, statement) = &Post::read(BLOCK).unwrap().statements[0];
        let verdict = Verifier::of_puzzle(&puzzle.parse().unwrap()).unwrap().judge(statement, &[]).unwrap();
        let (Argument::Logic { truths, links }, Verdict::Rank0(verdict)) = (&statement.argument, verdict)
        else {
            panic!()
        };
        assert_eq!(
            (verdict.truths, verdict.pure, verdict.eliminations),
            (16, true, statement.claims.removed)
        );
        let [truths, links] = [truths, links].map(|sets| sets.iter().map(|&(set, _)| set).collect());
        let certificate = Certificate { truths, links, ..Certificate::default() };
        assert_eq!(block(&certificate, &verdict.eliminations).join("\n"), BLOCK);
    }
}
