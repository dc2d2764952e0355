//! Checks each kind of sentence that a case has, against the candidates that are left in it.

use super::Checked;
use crate::grid::{Candidate, Candidates, Cells, Constraint, Digits, HouseKind, Houses, Outline};
use crate::verify::Rejection;
use crate::verify::plain::linked;

/// What a case takes to be true.
#[derive(Clone, Copy, PartialEq)]
pub enum Supposed {
    OneOf(Candidates),
    /// Two digits in two cells that see each other.
    Pair(Digits, Cells),
}

impl Supposed {
    /// Such as `24r4c2`, or `{1,3} in r5c46`.
    pub fn read(text: &str) -> Checked<Self> {
        let Some((digits, cells)) = text.split_once(" in ") else { return read(text).map(Self::OneOf) };
        let (digits, cells): (Digits, Cells) = (read(&digits.replace(['{', ',', '}'], ""))?, read(cells)?);
        let are_peers = cells.len() == 2 && cells.pairs().all(|[one, other]| one.sees(other));
        require!(digits.len() == 2 && are_peers, "{text} is not two digits in two cells of a house");
        Ok(Self::Pair(digits, cells))
    }

    pub fn leaves(self, live: Candidates) -> Candidates {
        match self {
            Self::OneOf(own) => {
                let own: Vec<Candidate> = own.iter().collect();
                live.iter().filter(|&each| own.iter().any(|&one| !linked(one, each))).collect()
            }
            Self::Pair(digits, cells) => {
                live - Candidates::product(!digits, cells) - Candidates::product(digits, cells.common_peers())
            }
        }
    }
}

pub fn read<T: std::str::FromStr>(text: &str) -> Checked<T> {
    text.parse().map_err(|_| unreadable(text))
}

pub fn unreadable(text: &str) -> Rejection {
    Rejection(format!("{:?} cannot be read", text.chars().take(60).collect::<String>()))
}

/// Such as `3 truths {13C2 r5c4}`.
fn counted_sets(text: &str) -> Checked<Vec<Constraint>> {
    let (count, list) = text.split_once('{').ok_or_else(|| unreadable(text))?;
    let sets = Constraint::parse_list(list.trim_end_matches('}')).map_err(|_| unreadable(list))?;
    require!(
        count.starts_with(&format!("{} ", sets.len())),
        "{{{list} are {}, not {}",
        sets.len(),
        count.trim()
    );
    Ok(sets)
}

/// What one tree may use, and has to show.
pub struct Task {
    /// The truths are these digits in these houses, and these cells.
    pub digits: Digits,
    pub outline: Outline,
    /// What a case may remove in place of being impossible.
    pub goals: Option<Candidates>,
    /// The cells that a deadly rectangle may have.
    pub free: Cells,
}

impl Task {
    fn truth(&self, set: Constraint) -> Checked<Candidates> {
        let is_truth = match set {
            Constraint::House(house, digit) => {
                self.outline.houses.contains(house) && self.digits.contains(digit)
            }
            Constraint::Cell(cell) => self.outline.cells.contains(cell),
        };
        require!(is_truth, "{set} is not one of the truths");
        Ok(set.candidates())
    }

    /// What is left after a single such as `3r4c5 (C5)`.
    pub fn single(&self, text: &str, live: Candidates) -> Checked<Candidates> {
        let (own, place) = text.trim_end_matches(')').split_once(" (").ok_or_else(|| unreadable(text))?;
        let own: Candidates = read(own)?;
        let first = own.iter().next().ok_or_else(|| unreadable(text))?;
        let truth = if place == "cell" {
            Constraint::Cell(first.cell)
        } else {
            Constraint::House(read(place)?, first.digit)
        };
        let others = (self.truth(truth)? & live) - own;
        require!(others.is_empty(), "{truth} can also be {others}");
        Ok(Supposed::OneOf(own).leaves(live))
    }

    /// How many more links there are than truths, and the candidates that are in more links than truths.
    fn count(&self, truths: &str, links: &str, live: Candidates) -> Checked<(isize, Candidates)> {
        let (truths, links) = (counted_sets(truths)?, counted_sets(links)?);
        truths.iter().try_for_each(|&truth| self.truth(truth).map(drop))?;
        let mut wasteful = Candidates::default();
        for each in live.iter() {
            let times = |sets: &[Constraint]| {
                sets.iter().filter(|set| Constraint::around(each).contains(set)).count()
            };
            require!(times(&links) >= times(&truths), "the links do not cover {each}");
            if times(&links) > times(&truths) {
                wasteful.insert(each);
            }
        }
        Ok((links.len() as isize - truths.len() as isize, wasteful))
    }

    fn removes(&self, live: Candidates) -> Checked {
        let left = self.goals.ok_or_else(|| Rejection("it must end in a contradiction".into()))? & live;
        require!(left.is_empty(), "it does not remove {left}");
        Ok(())
    }

    fn rectangle(&self, corners: Cells, live: Candidates) -> Checked {
        let [rows, columns, boxes] = HouseKind::ALL.map(|kind| corners.houses() & kind.houses());
        let is_rectangle =
            corners.len() == 4 && [rows, columns, boxes].iter().all(|houses| houses.len() == 2);
        require!(is_rectangle && corners.is_subset(self.free), "{corners} is not a deadly rectangle");
        let fill =
            |lines: Houses| self.digits.iter().all(|digit| (live[digit] & lines.cells()).is_subset(corners));
        require!(fill(rows) || fill(columns), "the pair need not fill {corners}");
        Ok(())
    }

    /// The last sentence of a case that is not split.
    pub fn closes(&self, text: &str, live: Candidates) -> Checked {
        let two = |start: &str, joint: &str| text.strip_prefix(start)?.split_once(joint);
        if let Some(truth) = text.strip_prefix("But nothing is left for ") {
            let left = self.truth(read(truth)?)? & live;
            require!(left.is_empty(), "{truth} can still be {left}");
            Ok(())
        } else if let Some((truths, links)) = two("But ", " have only ") {
            require!(self.count(truths, links, live)?.0 < 0, "there are links enough for the truths");
            Ok(())
        } else if let Some((truths, links)) = two("Now ", " use up ") {
            let (rank, wasteful) =
                self.count(truths, links.trim_end_matches(", which removes them"), live)?;
            require!(rank == 0, "the links are not as many as the truths");
            self.removes(live - wasteful)
        } else if let Some(corners) = text.strip_prefix("That forces the rectangle ") {
            self.rectangle(read(corners)?, live)
        } else if text == "That removes them" {
            self.removes(live)
        } else {
            Err(unreadable(text))
        }
    }

    /// That the cases leave out no way to fill a truth, or two cells.
    pub fn covers(&self, filled: &str, cases: &[Supposed], live: Candidates) -> Checked {
        if let Ok(truth) = filled.parse() {
            let has =
                |each| cases.iter().any(|case| matches!(case, Supposed::OneOf(own) if own.contains(each)));
            let missed: Candidates = (self.truth(truth)? & live).iter().filter(|&each| !has(each)).collect();
            require!(missed.is_empty(), "no case has {missed}");
            return Ok(());
        }
        let cells: Cells = read(filled)?;
        let [one, other] = cells.iter().collect::<Vec<_>>()[..] else { return Err(unreadable(filled)) };
        require!(one.sees(other), "{cells} are not in one house");
        for first in (self.truth(Constraint::Cell(one))? & live).iter() {
            for second in (self.truth(Constraint::Cell(other))? & live).iter() {
                let pair = Supposed::Pair(Digits::of(first.digit).with(second.digit), cells);
                require!(
                    first.digit == second.digit || cases.contains(&pair),
                    "no case has {first} with {second}"
                );
            }
        }
        Ok(())
    }
}
