//! The search behind multi-fish and MSLS: given the truths in lines, choose links and cell truths.
//!
//! It grows a certificate from one candidate that it demands be removed. Whatever is undecided counts
//! as unused, and it branches only on a link that some candidate needs, so it never wanders among
//! sets that play no part.

use super::form::{Best, Found};
use super::goal::{Goal, Scope};
use crate::grid::{Candidate, Candidates, Cells, Constraint, Digit, Digits, HouseKind, Houses};
use crate::patterns::rank0::weights::Weights;

/// What is surely used, and what still may be. The second includes the first.
#[derive(Clone, Copy)]
struct Bounds<T> {
    sure: T,
    may: T,
}

#[derive(Clone, Copy)]
struct State {
    links: [Bounds<Houses>; 9],
    link_cells: Bounds<Cells>,
    truth_cells: Bounds<Cells>,
}

/// Element n holds the cells that lie in more than n of some sets.
type Tally = [Cells; 4];

#[inline]
fn tally(sets: [Cells; 4]) -> Tally {
    let [a, b, c, d] = sets;
    let (any, both) = ([a | b, c | d], [a & b, c & d]);
    [
        any[0] | any[1],
        both[0] | both[1] | (any[0] & any[1]),
        (both[0] & any[1]) | (both[1] & any[0]),
        both[0] & both[1],
    ]
}

#[inline]
fn link_tally(houses: Houses, cells: Cells) -> Tally {
    let [rows, columns, boxes] = HouseKind::ALL.map(|kind| houses.cells_of(kind));
    tally([rows, columns, boxes, cells])
}

/// The cells that lie in more sets of the first tally than of the second.
#[inline]
fn exceeds(one: &Tally, other: &Tally) -> Cells {
    (one[0] - other[0]) | (one[1] - other[1]) | (one[2] - other[2]) | (one[3] - other[3])
}

pub(super) struct Cover<'a> {
    goal: &'a Goal,
    scope: Scope,
    lines: Houses,
    /// The cells of the truth rows and of the truth columns.
    in_lines: [Cells; 2],
    line_truths: usize,
    /// The candidates that must lie in as many links as truths.
    exact: Candidates,
    /// One candidate that must lie in more, or none.
    demanded: Candidates,
}

impl<'a> Cover<'a> {
    /// The truths are the scope's digits in `lines`, and any of its truth cells.
    pub fn new(goal: &'a Goal, scope: Scope, lines: Houses) -> Self {
        let in_lines = [HouseKind::Row, HouseKind::Column].map(|kind| lines.cells_of(kind));
        Self {
            goal,
            scope,
            lines,
            in_lines,
            line_truths: 0,
            exact: goal.staying,
            demanded: Candidates::default(),
        }
    }

    /// Demands each wanted candidate in turn. Once that is exhausted it must lie in as many links as
    /// truths, which shortens the searches that follow.
    pub fn search(mut self, best: &mut Best) {
        let unused = |may| Bounds { sure: Cells::none(), may };
        let mut state = State {
            links: [Bounds { sure: Houses::none(), may: Houses::none() }; 9],
            link_cells: unused(self.scope.link_cells),
            truth_cells: unused(self.scope.truth_cells),
        };
        for digit in self.scope.digits {
            let houses = self.goal.candidates[digit].houses();
            state.links[digit.index()].may = houses - self.lines;
            self.line_truths += (houses & self.lines).len();
        }
        if self.line_truths >= best.truths || !best.spend(1) || !self.propagate(&mut state, Digits::ALL) {
            return;
        }
        // A digit outside the scope can only be removed by a cell link.
        for cell in (!self.scope.digits).iter().map(|digit| self.goal.wanted[digit]).collect::<Cells>()
            & state.link_cells.may
        {
            let mut with = state;
            with.link_cells.sure.insert(cell);
            self.grow(with, None, Digits::ALL, best);
            if best.is_spent() || state.link_cells.sure.contains(cell) {
                return;
            }
            state.link_cells.may.remove(cell);
        }
        for digit in self.scope.digits {
            let most_links = link_tally(state.links[digit.index()].may, state.link_cells.may);
            for cell in self.goal.wanted[digit]
                & exceeds(&most_links, &self.truth_tally(digit, state.truth_cells.sure))
            {
                self.demanded[digit] = Cells::of(cell);
                self.grow(state, None, Digits::ALL, best);
                if best.is_spent() {
                    return;
                }
                self.exact[digit].insert(cell);
            }
            self.demanded[digit] = Cells::none();
        }
    }

    fn truth_tally(&self, digit: Digit, cells: Cells) -> Tally {
        tally([self.in_lines[0], self.in_lines[1], cells, self.demanded[digit]])
    }

    /// `cause` is the candidate whose link was just decided, and `changed` the digits that this bears on.
    fn grow(&self, mut state: State, mut cause: Option<Candidate>, mut changed: Digits, best: &mut Best) {
        while best.spend(1) {
            if !self.propagate(&mut state, changed) {
                cause.into_iter().for_each(|cause| *best.trouble(cause) += 1);
                return;
            }
            if best.found.is_some() {
                let links = state.links.iter().map(|links| links.sure.len()).sum::<usize>()
                    + state.link_cells.sure.len();
                if links.max(self.line_truths + state.truth_cells.sure.len()) >= best.truths {
                    return;
                }
            }
            let Some((candidate, uncovered)) = self.uncovered(&state, best) else {
                return best.offer(Found {
                    digits: self.scope.digits,
                    lines: self.lines,
                    weights: self.weights(&state),
                });
            };
            let mut with = state;
            match self.link_for(&state, candidate, uncovered) {
                Constraint::House(house, digit) => {
                    with.links[digit.index()].sure.insert(house);
                    state.links[digit.index()].may.remove(house);
                    changed = Digits::of(digit);
                }
                Constraint::Cell(cell) => {
                    with.link_cells.sure.insert(cell);
                    state.link_cells.may.remove(cell);
                    changed = self.goal.digits_in(Cells::of(cell));
                }
            }
            cause = Some(candidate);
            self.grow(with, cause, changed, best);
        }
    }

    /// Draws what the counts force. False if they cannot be met. Only the `changed` digits have
    /// anything new to give.
    fn propagate(&self, state: &mut State, changed: Digits) -> bool {
        match self.lines.is_empty() && self.scope.link_cells.is_empty() {
            true => self.propagate_as::<true>(state, changed),
            false => self.propagate_as::<false>(state, changed),
        }
    }

    /// An MSLS has no truths in lines and no cell links, and knowing that halves the work.
    fn propagate_as<const MSLS: bool>(&self, state: &mut State, mut changed: Digits) -> bool {
        let unless_msls = |cells: Cells| if MSLS { Cells::none() } else { cells };
        let [in_rows, in_columns] = self.in_lines.map(unless_msls);
        let mut round = Digits::none();
        loop {
            if round.is_empty() {
                round = changed & self.scope.digits;
            }
            let Some(digit) = round.first() else { return true };
            round.remove(digit);
            changed.remove(digit);
            let State { links, link_cells, truth_cells } = state;
            let links = &mut links[digit.index()];
            *link_cells = Bounds { sure: unless_msls(link_cells.sure), may: unless_msls(link_cells.may) };
            truth_cells.may -= link_cells.sure;
            link_cells.may -= truth_cells.sure;
            if link_cells.sure.meets(truth_cells.sure) {
                return false;
            }
            let (cells, exact) = (self.goal.candidates[digit], self.exact[digit]);
            let demanded = self.demanded[digit];
            let truth_tally = |cells| tally([in_rows, in_columns, cells, demanded]);
            let (most_links, least_truths) =
                (link_tally(links.may, link_cells.may), truth_tally(truth_cells.sure));
            let (least_links, most_truths) =
                (link_tally(links.sure, link_cells.sure), truth_tally(truth_cells.may));
            if exceeds(&least_truths, &most_links).meets(cells)
                || exceeds(&least_links, &most_truths).meets(exact)
            {
                return false;
            }
            // A lean candidate needs every link left to it. A full one needs every truth.
            let lean = cells - exceeds(&most_links, &least_truths);
            let full = exact - exceeds(&most_truths, &least_links);
            let open = (
                links.may - links.sure,
                link_cells.may - link_cells.sure,
                truth_cells.may - truth_cells.sure,
            );
            if !(lean | full).meets(exceeds(&most_links, &least_links) | open.2) {
                continue;
            }
            let (lean_houses, full_houses) = (lean.houses() & open.0, full.houses() & open.0);
            let decided = (lean | full) & (open.1 | open.2);
            if lean_houses.meets(full_houses) {
                return false;
            }
            links.sure |= lean_houses;
            links.may -= full_houses;
            link_cells.sure |= lean & open.1;
            link_cells.may -= full & open.1;
            truth_cells.sure |= full & open.2;
            truth_cells.may -= lean & open.2;
            if !(lean_houses | full_houses).is_empty() {
                changed.insert(digit);
            }
            changed |= self.goal.digits_in(decided);
        }
    }

    /// A candidate in more truths than links, and the cells where its digit is in that state.
    /// Those that have led to dead ends go first: otherwise the search would cover the easy parts
    /// in every way, and meet the same dead end after each.
    fn uncovered(&self, state: &State, best: &mut Best) -> Option<(Candidate, Cells)> {
        let (mut found, mut highest) = (None, 0);
        for digit in self.scope.digits {
            let (links, cells) = (state.links[digit.index()], state.link_cells);
            let truths = self.truth_tally(digit, state.truth_cells.sure);
            let uncovered =
                exceeds(&truths, &link_tally(links.sure, cells.sure)) & self.goal.candidates[digit];
            let wide = link_tally(links.may - links.sure, cells.may - cells.sure)[2];
            for cell in uncovered {
                let candidate = Candidate { cell, digit };
                let urgency = (1 + *best.trouble(candidate)) << u32::from(!wide.contains(cell));
                if urgency > highest {
                    (found, highest) = (Some((candidate, uncovered)), urgency);
                }
            }
        }
        found
    }

    /// The undecided link of a candidate that covers the most and asks for the fewest new truths.
    fn link_for(&self, state: &State, candidate: Candidate, uncovered: Cells) -> Constraint {
        let Candidate { cell, digit } = candidate;
        let links = state.links[digit.index()];
        let outside = self.exact[digit] - self.in_lines[0] - self.in_lines[1] - state.truth_cells.sure;
        let houses = cell.houses().into_iter().filter(|&house| (links.may - links.sure).contains(house));
        let house = houses.max_by_key(|house| {
            (house.cells() & uncovered).len() as i32 - 2 * (house.cells() & outside).len() as i32
        });
        house.map_or(Constraint::Cell(cell), |house| Constraint::House(house, digit))
    }

    fn weights(&self, state: &State) -> Weights {
        let mut weights = Weights::NONE;
        for digit in self.scope.digits {
            for line in self.lines & self.goal.candidates[digit].houses() {
                weights[Constraint::House(line, digit)] = -1;
            }
            state.links[digit.index()]
                .sure
                .iter()
                .for_each(|house| weights[Constraint::House(house, digit)] = 1);
        }
        state.truth_cells.sure.iter().for_each(|cell| weights[Constraint::Cell(cell)] = -1);
        state.link_cells.sure.iter().for_each(|cell| weights[Constraint::Cell(cell)] = 1);
        weights
    }
}
