//! Aligned pair and triple exclusion.
//!
//! Go through the ways to fill two or three cells. A way is out if it puts a digit twice in a house
//! or takes every candidate from a cell that sees them all, an excluder. What no way uses is false.

use arrayvec::ArrayVec;

use super::marked::{MarkedPosition, bits, peers_in_order, size};
use super::step::Why;
use super::{Flow, Found, Hint, Technique};
use crate::grid::{Candidates, Cell, Cells, Digits, Houses, Set};
use crate::words::listed;

fn several(cells: Cells) -> bool {
    cells.0 & cells.0.wrapping_sub(1) != 0
}

/// Finds exclusions in one position after another.
#[derive(Default)]
pub struct Exclusion {
    /// For pairs and for triples, the last candidates in which there was none.
    barren: [Candidates; 2],
}

impl Exclusion {
    /// `count` is two or three.
    pub fn aligned(&mut self, marked: &MarkedPosition, count: usize, found: Found<'_>) -> Flow {
        let (now, before) = (marked.position().candidates(), self.barren[count - 2]);
        let mut any = false;
        search(marked, count, ((now - before) | (before - now)).cells(), &mut |hint| {
            any = true;
            found(hint)
        })?;
        if !any {
            self.barren[count - 2] = now;
        }
        Flow::Continue(())
    }
}

/// Only the exclusions in which a `changed` cell takes part.
fn search(marked: &MarkedPosition, count: usize, changed: Cells, found: Found<'_>) -> Flow {
    let small: Cells = (2..=count).map(|size| marked.cells_with(size)).collect();
    let members = marked.position().open().filter(|cell| several(cell.peers() & small));
    for second in members {
        for first in members.iter().take_while(|&first| first < second) {
            let excluders = first.peers() & second.peers() & small;
            if !several(excluders) {
                continue;
            }
            let is_new = changed.meets(excluders.with(first).with(second));
            if count == 2 {
                if is_new {
                    exclude(marked, &[first, second], excluders, found)?;
                }
                continue;
            }
            // A third cell is small itself, and sees one of the others and two of their excluders.
            let (_, see_two) =
                excluders.iter().fold((Cells::none(), Cells::none()), |(once, twice), cell| {
                    (once | cell.peers(), twice | (once & cell.peers()))
                });
            let thirds =
                (small & see_two & if is_new { Cells::ALL } else { changed }).without(first).without(second);
            for third in peers_in_order(first, thirds).chain(peers_in_order(second, thirds - first.peers())) {
                exclude(marked, &[first, second, third], excluders & third.peers(), found)?;
            }
        }
    }
    Flow::Continue(())
}

/// The digits of each cell that some way of filling them all uses.
fn usable(marked: &MarkedPosition, cells: &[Cell], excluders: Cells) -> [u16; 3] {
    let excluders: ArrayVec<u16, 20> = excluders.iter().map(|cell| marked.digits(cell).0).collect();
    let last = cells.len() - 1;
    let all: [u16; 3] =
        std::array::from_fn(|index| cells.get(index).map_or(0, |&cell| marked.digits(cell).0));
    let barred = |from: usize, to: usize, digit: u16| if cells[from].sees(cells[to]) { digit } else { 0 };
    let left_for_last = |taken: u16| {
        excluders.iter().fold(all[last], |left, digits| match digits & !taken {
            0 => 0,
            rest if size(rest) == 1 => left & !rest,
            _ => left,
        })
    };
    let mut used = [0; 3];
    for a in bits(all[0]).map(|digit| 1 << digit) {
        if last == 1 {
            let left = left_for_last(a) & !barred(0, 1, a);
            used = [used[0] | if left == 0 { 0 } else { a }, used[1] | left, 0];
            continue;
        }
        for b in bits(all[1] & !barred(0, 1, a)).map(|digit| 1 << digit) {
            let left = left_for_last(a | b) & !barred(0, 2, a) & !barred(1, 2, b);
            if left != 0 {
                used = [used[0] | a, used[1] | b, used[2] | left];
                if used[1..] == all[1..] {
                    break;
                }
            }
        }
    }
    used
}

fn exclude(marked: &MarkedPosition, cells: &[Cell], excluders: Cells, found: Found<'_>) -> Flow {
    let used = usable(marked, cells, excluders);
    if cells.iter().zip(used).all(|(&cell, used)| marked.digits(cell).0 == used) {
        return Flow::Continue(());
    }
    let unused = |(&cell, used): (&Cell, u16)| marked.among(!Set(used), Cells::of(cell));
    let eliminations: Candidates = cells.iter().zip(used).map(unused).collect();
    let why = || {
        let cells: Cells = cells.iter().copied().collect();
        let (names, culprits) = (listed(cells, "and"), listed(eliminations.iter(), "or"));
        let reason = format!(
            "Every way to fill {names} with {culprits} repeats a digit in a house or empties {}.",
            listed(excluders, "or")
        );
        Why::new(marked.among(Digits::ALL, cells | excluders), Houses::none(), reason)
    };
    let technique = [Technique::AlignedPair, Technique::AlignedTriple][cells.len() - 2];
    found(Hint::removing(technique, eliminations, &why))
}
