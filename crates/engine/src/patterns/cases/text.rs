//! A proof in words.
//!
//! The numbers of the cases carry its structure, for a post may lose its indentation. What holds only
//! in a case is never written with `=` or `<>`, which would make it a claim.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::parts::{Claim, MOST_CASES, Proof};
use super::tree::{Count, End, Group, Single, Split, Tree};
use crate::grid::{Candidates, Cells, Constraint, Digits};
use crate::words::{listed, pair, spaced};

impl Display for Group {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.digits.len() > 1 && self.cells.len() > 1 {
            true => write!(f, "{} in {}", pair(self.digits), self.cells),
            false => write!(f, "{}{}", self.digits, self.cells),
        }
    }
}

impl Display for Single {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.truth {
            Constraint::House(house, _) => write!(f, "{} ({})", self.left, house.to_string().to_uppercase()),
            Constraint::Cell(_) => write!(f, "{} (cell)", self.left),
        }
    }
}

impl Proof {
    /// A line for each case. `otherwise` says how that is known which has no tree.
    pub fn lines(&self, otherwise: &str) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.parts.is_empty() {
            lines.push(format!("Proof in {}:", counted(self.cases(), "case")));
        }
        for (part, number) in self.parts.iter().zip(1..) {
            let opening = match &part.claim {
                Claim::Removed(goals) => format!("Rule out {}.", candidates(goals)),
                Claim::Refuted(group) => format!("Rule out {group} by supposing it."),
            };
            part.tree.write(&number.to_string(), opening, &mut lines);
        }
        if !self.unproven.is_empty() {
            let unproven = listed(&self.unproven, "and");
            lines.push(format!("No proof within {MOST_CASES} cases was found for {unproven}. {otherwise}"));
        }
        lines
    }
}

impl Tree {
    fn write(&self, number: &str, mut opening: String, lines: &mut Vec<String>) {
        if !self.singles.is_empty() {
            let singles: Vec<_> = self.singles.iter().map(Single::to_string).collect();
            opening += &format!(" Then {}.", singles.join(", "));
        }
        let end = match &self.end {
            End::Empty(truth) => format!("But nothing is left for {truth}"),
            End::Gone => "That removes them".into(),
            End::Count(count @ Count { truths, links }) => {
                let truths = format!("{} {{{}}}", counted(truths.len(), "truth"), sets(truths, true));
                let links = format!("{} {{{}}}", counted(links.len(), "link"), sets(links, false));
                match count.is_short() {
                    true => format!("But {truths} have only {links}"),
                    false => format!("Now {truths} use up {links}, which removes them"),
                }
            }
            End::Rectangle(cells) => format!("That forces the rectangle {cells}"),
            End::Cases(Split::Truth(truth), _) => format!("Take each way to fill {truth}"),
            End::Cases(Split::Pair(cells), _) => format!("Take each way to fill {cells}"),
        };
        lines.push(format!("({number}) {opening} {end}."));
        if let End::Cases(_, cases) = &self.end {
            for ((group, tree), own) in cases.iter().zip(1..) {
                tree.write(&format!("{number}.{own}"), format!("Suppose {group}."), lines);
            }
        }
    }
}

fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Such as `24r4c2 7r6c89`.
fn candidates(all: &Candidates) -> String {
    let mut by_digits: Vec<Group> = Vec::new();
    for cell in all.cells() {
        let digits = all.digits_in(cell);
        match by_digits.iter_mut().find(|group| group.digits == digits) {
            Some(group) => group.cells.insert(cell),
            None => by_digits.push(Group { digits, cells: Cells::of(cell) }),
        }
    }
    spaced(by_digits.iter().flat_map(|Group { digits, cells }| {
        cells.blocks().into_iter().map(move |(rows, columns)| format!("{digits}r{rows}c{columns}"))
    }))
}

/// Such as `13C2 6C5 r5c46`. As in XSudo, truths are written in capitals. A set that counts twice stands twice.
fn sets(all: &[Constraint], are_truths: bool) -> String {
    let (mut houses, mut cells, mut again) = (BTreeMap::<_, Digits>::new(), Cells::none(), Vec::new());
    for (index, &set) in all.iter().enumerate() {
        match set {
            _ if all[..index].contains(&set) => again.push(set),
            Constraint::House(house, digit) => houses.entry(house).or_default().insert(digit),
            Constraint::Cell(cell) => cells.insert(cell),
        }
    }
    let houses = spaced(houses.iter().map(|(house, digits)| format!("{digits}{house}")));
    let houses = if are_truths { houses.to_uppercase() } else { houses };
    let again = if again.is_empty() { String::new() } else { sets(&again, are_truths) };
    spaced([houses, cells.to_string(), again].into_iter().filter(|words| !words.is_empty()))
}
